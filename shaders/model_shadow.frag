// Cuts the holes of a model's material out of its shadow.

in vec2 uv;
in vec4 color;

uniform vec4 base_color;
uniform sampler2D base_texture;
uniform float alpha_cutoff;

void main() {
    if (base_color.a * color.a * texture(base_texture, uv).a < alpha_cutoff) {
        discard;
    }
}
