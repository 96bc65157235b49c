// Shades the outside of a water. It reflects the sky and the sun, and hides what is behind it the
// more, the farther the eye looks through it.

in vec3 position;
in vec3 rest_position; // Where this point would be without the waves.
in vec3 normal;
in vec3 up;

uniform sampler2D scene_depth;

out vec4 pixel;

void main() {
    float view_distance = length(position);
    vec3 view_direction = position / view_distance, n = normalize(normal);
    vec3 slope = sample_waves(rest_position, length(fwidth(rest_position)), WAVE_COUNT).xyz;
    n = normalize(n - (slope - n * dot(slope, n)) * max(dot(n, normalize(up)), 0.1));

    float behind = linear_depth(texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r);
    float thickness = view_distance * (behind / linear_depth(gl_FragCoord.z) - 1.0);
    float opacity = 1.0 - surface_transmittance(clamp(thickness, 0.0, water_size));

    // Schlick's approximation of the Fresnel term, held down so that far water keeps some colour.
    float mirror = 0.02 + 0.6 * pow(1.0 - abs(dot(n, view_direction)), 5.0);
    vec3 bounce = reflect(view_direction, n);
    float glint = pow(max(dot(bounce, toward_sun), 0.0), 300.0);
    vec3 lit = from_srgb(water_color.rgb) * (0.3 + SUN * max(dot(n, toward_sun), 0.0));
    lit = min(mix(lit, sky_color(bounce), mirror) + SUN * glint, 1.0);

    float fog = fog_at(view_distance);
    float clear = (1.0 - opacity) * (1.0 - mirror) * (1.0 - glint) * (1.0 - fog);
    pixel = vec4(to_srgb(mix(lit, sky_color(view_direction), fog)), (1.0 - clear) * water_color.a);
}
