// Shades the overlay with a glyph from the atlas, or with a solid colour if `atlas_position` is
// negative.

in vec2 atlas_position;
in vec4 color;

uniform sampler2D atlas;

out vec4 pixel;

void main() {
    float coverage = max(texture(atlas, atlas_position).r, step(atlas_position.x, -0.5));
    pixel = vec4(color.rgb, color.a * coverage);
}
