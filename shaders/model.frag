// Shades a model's surface with its material.

in vec3 position;
in vec3 normal;
in vec2 uv;
in vec4 color;
flat in float instance_alpha;

uniform vec4 base_color;
uniform sampler2D base_texture;
uniform vec3 emission;
uniform sampler2D emission_texture;
uniform float alpha_cutoff; // A pixel with less alpha than this is not drawn.
uniform bool blended; // Whether the material's alpha makes it translucent.
uniform bool unlit;

out vec4 pixel;

void main() {
    vec4 base = base_color * color * texture(base_texture, uv);
    vec3 n = normal * inversesqrt(max(dot(normal, normal), 1e-12)) * (gl_FrontFacing ? 1.0 : -1.0);
    vec3 light = unlit ? base.rgb : reflected_light(position, n, base.rgb);
    light += emission * texture(emission_texture, uv).rgb;
    if (base.a < alpha_cutoff) {
        discard;
    }
    pixel = finish_pixel(position, max(light, 0.0), instance_alpha * (blended ? base.a : 1.0));
}
