// A thruster's flame: white in its core, and fading toward its outline and its tip.

in vec3 position;
in vec3 normal;
in vec3 local_normal;
flat in vec3 color;

out vec4 pixel;

void main() {
    float core = max(dot(normalize(normal), -normalize(position)), 0.0);
    float root = 0.5 + 0.5 * local_normal.y;
    vec3 glow = mix(color, vec3(1.0), 0.8 * pow(core, 6.0) * root * color.b);
    pixel = vec4(to_srgb(glow), core * (0.45 + 0.55 * root));
}
