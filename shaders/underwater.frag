// Covers the view of a camera that is in water, with a haze and the underside of the surface.

in vec3 sight; // The view direction, in world axes. Its part along the camera's axis is 1.

uniform sampler2D scene_depth;

out vec4 pixel;

void main() {
    vec3 direction = normalize(sight), up = water_surface.xyz;
    float rise = dot(direction, up);
    float depth = texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r;
    float to_scene = length(sight) * linear_depth(depth);
    float to_surface = water_surface.w / max(rise, 1e-4);
    float path = min(min(to_scene, to_surface), water_size);
    float clear = underwater_transmittance(path);

    // The surface lets the outside through only steeply overhead, which is Snell's window.
    vec3 at = direction * to_surface;
    vec3 slope = sample_waves(at, length(fwidth(at)), WAVE_COUNT).xyz;
    float window = smoothstep(0.1, 0.9, dot(direction, normalize(up - 2.0 * slope)));
    clear *= to_surface < to_scene ? window : 1.0;

    pixel = vec4(to_srgb(from_srgb(water_color.rgb) * (0.7 + 0.45 * rise)),
                 (1.0 - clear) * water_color.a);
}
