// Shades a thruster's flame. It is white at its core, and fades towards its outline and its tip.

in vec3 position;
in vec3 normal;
in vec3 local_normal;
flat in vec4 color;

out vec4 pixel;

void main() {
    float core = max(dot(normalize(normal), -normalize(position)), 0.0); // 0 at the outline.
    float near_nozzle = 0.5 + 0.5 * local_normal.y; // 1 at the nozzle, and 0 at the tip.
    // A damaged thruster's flame has less blue, so it also has less of a white core.
    vec3 glow = mix(color.rgb, vec3(1.0), 0.8 * pow(core, 6.0) * near_nozzle * color.b);
    pixel = vec4(to_srgb(glow), core * (0.45 + 0.55 * near_nozzle) * water_transmittance(position));
}
