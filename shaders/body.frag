// Lights a surface with the sun and the sky, and draws a one-metre grid on it to show size and
// speed.

in vec3 position;
in vec3 normal;
in vec3 local_position;
in vec3 local_normal;
flat in vec3 color;

uniform mat4 to_sun; // From a position to the shadow map's clip space.
uniform sampler2DShadow shadow_map;
// The blob shadow's centre in xyz, and its radius in w. A radius of 0 turns it off.
uniform vec4 drop;
uniform vec3 drop_up; // From the blob shadow's centre to its caster.

out vec4 pixel;

// Returns how much of the pixel a grid line covers, from 0 to 1. The axis that the surface mostly
// faces has no lines. Lines are antialiased, and fade out where a pixel spans a quarter of a metre.
float grid_coverage() {
    vec3 facing = abs(local_normal);
    vec3 has_lines = step(facing, vec3(max(facing.x, max(facing.y, facing.z)) - 1e-4));
    vec3 pixel_size = fwidth(local_position) + 1e-5;
    vec3 line_distance = abs(fract(local_position + 0.5) - 0.5);
    vec3 line = has_lines * clamp((0.012 - line_distance) / pixel_size + 0.75, 0.0, 1.0) *
                clamp(1.0 - 4.0 * pixel_size, 0.0, 1.0);
    return max(line.x, max(line.y, line.z));
}

// Returns how much sunlight reaches this point, from 0 to 1, by four samples of the shadow map
// (percentage-closer filtering). The lookup is moved 7 cm along the normal `n`, to prevent shadow
// acne. Shadows fade out towards the edge of the map.
float sun_visibility(vec3 n) {
    vec3 at = (to_sun * vec4(position + 0.07 * n, 1.0)).xyz;
    float edge_fade = smoothstep(0.85, 1.0, max(abs(at.x), max(abs(at.y), abs(at.z))));
    // From clip space to texture coordinates, with a depth bias of 3 cm.
    at = at * 0.5 + vec3(0.5, 0.5, 0.49995);
    float texel = 0.5 / float(textureSize(shadow_map, 0).x);
    float lit = texture(shadow_map, at + vec3(texel, 0.4 * texel, 0.0)) +
                texture(shadow_map, at - vec3(texel, 0.4 * texel, 0.0)) +
                texture(shadow_map, at + vec3(-0.4 * texel, texel, 0.0)) +
                texture(shadow_map, at - vec3(-0.4 * texel, texel, 0.0));
    return mix(lit / 4.0, 1.0, edge_fade);
}

// Returns the strength of the blob shadow, from 0 to 1. The shadow falls only on surfaces that face
// the caster, lie below it, and are near the height of the shadow's centre.
float drop_shadow(vec3 n) {
    if (drop.w <= 0.0) {
        return 0.0;
    }
    vec3 up = normalize(drop_up), offset = position - drop.xyz;
    float height = dot(offset, up), radial_distance = length(offset - height * up);
    return (1.0 - smoothstep(0.45 * drop.w, drop.w, radial_distance)) *
           (1.0 - smoothstep(drop.w, 2.0 * drop.w, abs(height))) * step(height, length(drop_up)) *
           smoothstep(0.0, 0.3, dot(n, up));
}

void main() {
    vec3 n = normalize(normal);
    float view_distance = length(position);
    vec3 view_direction = position / view_distance;

    vec3 sun = SUN * max(dot(n, toward_sun), 0.0) * sun_visibility(n);
    vec3 ambient = mix(vec3(0.20, 0.18, 0.16), vec3(0.28, 0.34, 0.44), n.y * 0.5 + 0.5);
    ambient = stars ? vec3(0.20, 0.23, 0.34) * (0.7 - 0.4 * dot(n, view_direction)) : ambient;
    // A Blinn-Phong highlight.
    float specular = 0.12 * pow(max(dot(n, normalize(toward_sun - view_direction)), 0.0), 48.0);
    vec3 lit = color * (1.0 - 0.28 * grid_coverage()) * (ambient + sun) + specular * sun;
    lit *= 1.0 - 0.65 * drop_shadow(n);

    pixel = vec4(to_srgb(mix(lit, sky_color(view_direction), fog_at(view_distance))), 1.0);
}
