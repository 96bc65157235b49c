// Shades the overlay with an image, with a glyph from the atlas, or with a solid colour if
// `atlas_position` is negative.

in vec2 atlas_position;
in vec4 color;

uniform sampler2D atlas; // The glyphs, or an image in premultiplied alpha.
uniform bool is_image;

out vec4 pixel;

void main() {
    vec4 texel = texture(atlas, atlas_position);
    float coverage = max(texel.r, step(atlas_position.x, -0.5));
    vec4 image = vec4(texel.rgb / max(texel.a, 1e-4), texel.a);
    pixel = color * (is_image ? image : vec4(1.0, 1.0, 1.0, coverage));
}
