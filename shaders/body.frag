// Lights a surface by the sun and the sky, with a metre grid to judge size and speed by.

in vec3 position;
in vec3 normal;
in vec3 local_position;
in vec3 local_normal;
flat in vec3 color;

uniform mat4 to_sun;
uniform sampler2DShadow shadow_map;
uniform vec4 drop; // The middle of the drop shadow, and its radius.
uniform vec3 drop_up;

out vec4 pixel;

const float FOG_DISTANCE = 600.0;

// How much of the pixel lies on a grid line. The axis that the surface faces has no lines.
float grid() {
    vec3 facing = abs(local_normal);
    vec3 lined = step(facing, vec3(max(facing.x, max(facing.y, facing.z)) - 1e-4));
    vec3 width = fwidth(local_position) + 1e-5;
    vec3 away = abs(fract(local_position + 0.5) - 0.5);
    vec3 line = lined * clamp((0.012 - away) / width + 0.75, 0.0, 1.0) * clamp(1.0 - 4.0 * width, 0.0, 1.0);
    return max(line.x, max(line.y, line.z));
}

// The lookup is lifted off the surface, which would otherwise shadow itself.
float sunlight(vec3 n) {
    vec3 at = (to_sun * vec4(position + 0.07 * n, 1.0)).xyz;
    float edge = smoothstep(0.85, 1.0, max(abs(at.x), max(abs(at.y), abs(at.z))));
    at = at * 0.5 + vec3(0.5, 0.5, 0.49995);
    float texel = 0.5 / float(textureSize(shadow_map, 0).x);
    float lit = texture(shadow_map, at + vec3(texel, 0.4 * texel, 0.0)) +
                texture(shadow_map, at - vec3(texel, 0.4 * texel, 0.0)) +
                texture(shadow_map, at + vec3(-0.4 * texel, texel, 0.0)) +
                texture(shadow_map, at - vec3(-0.4 * texel, texel, 0.0));
    return mix(lit / 4.0, 1.0, edge);
}

// It lies on what faces its caster, near the height of its middle.
float drop_shadow(vec3 n) {
    if (drop.w <= 0.0) {
        return 0.0;
    }
    vec3 up = normalize(drop_up), offset = position - drop.xyz;
    float above = dot(offset, up), across = length(offset - above * up);
    return (1.0 - smoothstep(0.45 * drop.w, drop.w, across)) *
           (1.0 - smoothstep(drop.w, 2.0 * drop.w, abs(above))) * step(above, length(drop_up)) *
           smoothstep(0.0, 0.3, dot(n, up));
}

void main() {
    vec3 n = normalize(normal);
    float range = length(position);
    vec3 sight = position / range;

    vec3 sun = SUN * max(dot(n, toward_sun), 0.0) * sunlight(n);
    vec3 ambient = mix(vec3(0.20, 0.18, 0.16), vec3(0.28, 0.34, 0.44), n.y * 0.5 + 0.5);
    ambient = stars ? vec3(0.20, 0.23, 0.34) * (0.7 - 0.4 * dot(n, sight)) : ambient;
    float gloss = 0.12 * pow(max(dot(n, normalize(toward_sun - sight)), 0.0), 48.0);
    vec3 lit = color * (1.0 - 0.28 * grid()) * (ambient + sun) + gloss * sun;
    lit *= 1.0 - 0.65 * drop_shadow(n);

    float fog = stars ? 0.0 : 1.0 - exp(-range * range / (FOG_DISTANCE * (FOG_DISTANCE / 4.0 + range)));
    pixel = vec4(to_srgb(mix(lit, sky_color(sight), fog)), 1.0);
}
