// The sky and the sun in it.

in vec3 sight;

out vec4 pixel;

void main() {
    vec3 direction = normalize(sight);
    float glow = pow(max(dot(direction, toward_sun), 0.0), 600.0);
    pixel = vec4(to_srgb(sky_color(direction) + SUN * glow), 1.0);
}
