#version 330 core
// This file is put before every shader. It holds the light, the sky, fog, waves and colours.
// Positions are relative to the camera, in world axes. Lighting is computed in linear colour.

uniform vec3 toward_sun; // The direction from any point to the sun.
uniform bool stars; // True for a starry sky, and false for daytime.

// The colours of sunlight, and of the daytime sky overhead and at the horizon.
const vec3 SUN = vec3(1.0, 0.93, 0.80);
const vec3 ZENITH = vec3(0.10, 0.27, 0.62);
const vec3 HORIZON = vec3(0.60, 0.72, 0.84);

vec3 from_srgb(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

vec3 to_srgb(vec3 color) {
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
}

// Returns the sky's colour in a unit direction, without the sun or stars. Fog has this colour too.
vec3 sky_color(vec3 direction) {
    if (stars) { // The night sky is near black, with a faint band like the Milky Way.
        float band = dot(direction, vec3(0.42, 0.8, 0.43));
        return vec3(0.002, 0.003, 0.010) + vec3(0.016, 0.011, 0.036) * exp(-9.0 * band * band);
    }
    float height = max(direction.y, 0.0);
    return mix(HORIZON, ZENITH, 1.35 * height / (0.35 + height));
}

const float FOG_DISTANCE = 600.0; // The distance in metres at which the fog is 55% opaque.

// Returns how opaque the fog is in front of something, from 0 to 1. It thickens with the square of
// the distance nearby, and linearly far away.
float fog_at(float view_distance) {
    float optical_depth =
        view_distance * view_distance / (FOG_DISTANCE * (FOG_DISTANCE / 4.0 + view_distance));
    return stars ? 0.0 : 1.0 - exp(-optical_depth);
}

// The rest is for the shaders of water.

const int TRAIN_COUNT = 3, WAVE_COUNT = 7; // The real waves come first, and then the ripples.
uniform vec4 waves[WAVE_COUNT]; // Each wave's wavenumber in xyz, and its phase at the camera in w.
uniform float amplitudes[WAVE_COUNT];
uniform vec4 water_color; // In sRGB, with alpha.
uniform float water_size; // No line through the water is longer than this.
uniform vec2 clip_planes; // The distances of the near and the far one.
// For a camera in water: the direction of up in xyz, and the camera's depth in w.
uniform vec4 water_surface;

// Each returns the fraction of light that comes through `path` metres of water: to a camera that is
// outside the water, and to one that is in it.
float surface_transmittance(float path) {
    return 0.55 * exp(-path / 4.0);
}

float underwater_transmittance(float path) {
    return 0.75 * exp(-path / 12.0);
}

// Returns the height of the first `count` waves in w, and its gradient in xyz. Waves that are too
// short to be sampled every `spacing` metres fade out.
vec4 sample_waves(vec3 at, float spacing, int count) {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < count; i++) {
        float phase = dot(waves[i].xyz, at) + waves[i].w;
        float amplitude =
            amplitudes[i] * (1.0 - smoothstep(1.0, 2.2, length(waves[i].xyz) * spacing));
        sum += amplitude * vec4(-sin(phase) * waves[i].xyz, cos(phase));
    }
    return sum;
}

// Converts a value of the depth buffer to a distance along the camera's axis.
float linear_depth(float depth) {
    return clip_planes.x * clip_planes.y / mix(clip_planes.y, clip_planes.x, depth);
}
