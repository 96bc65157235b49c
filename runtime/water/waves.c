// Makes and samples the sine waves of a water.
#include "waves.h"

// The main wave, and the two of the chop. The ratios are far from any simple fraction, so that the
// pattern does not visibly repeat.
static const struct train {
    float length;       // As a fraction of the main wave's.
    float chop_share;   // The train's part of the chop.
    float along, aside; // Its direction, relative to the main wave's.
} trains[ND_WAVE_TRAINS] = {{1, 0, 1, 0}, {0.61f, 0.62f, 0.8f, 0.6f}, {0.37f, 0.38f, 0.6f, -0.8f}};

void nd_make_waves(const nd_water_settings *settings, nd_wave_clock clock, const nd_pose *frame,
                   float time, nd_point origin, nd_wave waves[ND_WAVE_TRAINS]) {
    nd_vec3 along = nd_project_on_plane(settings->wave_direction, clock.up);
    // A direction within a milliradian of the vertical has no level part to speak of.
    along = nd_length_squared(along) > 1e-6f ? nd_normalize_or(along, ND_ZERO)
                                             : nd_perpendicular(clock.up);
    nd_vec3 aside = nd_cross(along, clock.up);
    nd_point at = nd_to_local(frame, origin);
    for (int i = 0; i < ND_WAVE_TRAINS; i++) {
        const struct train *train = &trains[i];
        float k = 2 * (float)ND_PI / (settings->wave_length * train->length),
              share = i == 0 ? 1 - settings->wave_chop : settings->wave_chop * train->chop_share;
        nd_vec3 wavenumber =
            nd_add_scaled(nd_scale(along, k * train->along), aside, k * train->aside);
        double phase = wavenumber.x * at.x + wavenumber.y * at.y + wavenumber.z * at.z -
                       sqrtf(k) * (clock.reading + clock.rate * time);
        waves[i] = (nd_wave){
            nd_rotate(frame->rotation, wavenumber), share * settings->wave_height / 2,
            (float)(phase - 2 * ND_PI * floor(phase / (2 * ND_PI))), sqrtf(k) * clock.rate};
    }
}

nd_wave_sample nd_sample_waves(const nd_wave waves[ND_WAVE_TRAINS], nd_vec3 at, nd_vec3 up,
                               float depth, float width) {
    nd_wave_sample sum = {0};
    for (const nd_wave *wave = waves; wave < waves + ND_WAVE_TRAINS; wave++) {
        if (wave->amplitude == 0) {
            continue;
        }
        double sine, cosine;
        nd_sin_cos(nd_dot(wave->wavenumber, at) + wave->phase, &sine, &cosine);
        float k = nd_length(wave->wavenumber), s = (float)sine, c = (float)cosine;
        nd_vec3 along = nd_scale(nd_project_on_plane(wave->wavenumber, up), 1 / k);
        // The mean of a sine wave over a width w is less by sinc(k w / 2). This Gaussian agrees
        // with that for small widths, and has no side lobes.
        float amplitude = wave->amplitude * (float)nd_exp(-(k * width) * (k * width) / 24),
              speed = amplitude * wave->frequency * (float)nd_exp(-k * nd_max(depth, 0));
        sum.height += amplitude * c;
        sum.slope = nd_add_scaled(sum.slope, along, -amplitude * k * s);
        sum.velocity = nd_add_scaled(sum.velocity, nd_add_scaled(nd_scale(along, c), up, s), speed);
        sum.spin = nd_add_scaled(sum.spin, nd_cross(along, up), speed * k * c);
        sum.acceleration = nd_add_scaled(
            sum.acceleration, nd_add_scaled(nd_scale(along, s), up, -c), speed * wave->frequency);
    }
    return sum;
}
