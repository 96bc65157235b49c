// This file is put before the fragment shaders of shapes, models and flames, after common.glsl. It
// holds the sunlight, the shadows, and the dimming of what is seen through water.

uniform mat4 to_sun; // From a position to the shadow map's clip space.
uniform sampler2DShadow shadow_map;
// The blob shadow's centre in xyz, and its radius in w. A radius of 0 turns it off.
uniform vec4 drop;
uniform vec3 drop_up; // From the blob shadow's centre to its caster.

const int NO_WATER = 0, OUTSIDE_WATER = 1, IN_WATER = 2;
uniform int water_view; // Where the camera is, once the water has been drawn. Before that, NO_WATER.
uniform sampler2D water_depth; // The depth of the nearest face of water, for OUTSIDE_WATER.

// Returns how much sunlight reaches a point, from 0 to 1, by four samples of the shadow map
// (percentage-closer filtering). The lookup is moved 7 cm along the normal `n`, to prevent shadow
// acne. Shadows fade out towards the edge of the map.
float sun_visibility(vec3 position, vec3 n) {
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
float drop_shadow(vec3 position, vec3 n) {
    if (drop.w <= 0.0) {
        return 0.0;
    }
    vec3 up = normalize(drop_up), offset = position - drop.xyz;
    float height = dot(offset, up), radial_distance = length(offset - height * up);
    return (1.0 - smoothstep(0.45 * drop.w, drop.w, radial_distance)) *
           (1.0 - smoothstep(drop.w, 2.0 * drop.w, abs(height))) * step(height, length(drop_up)) *
           smoothstep(0.0, 0.3, dot(n, up));
}

// Returns the light that leaves a surface of a colour, whose unit normal is `n`.
vec3 reflected_light(vec3 position, vec3 n, vec3 color) {
    vec3 view_direction = normalize(position);
    vec3 sun = SUN * max(dot(n, toward_sun), 0.0) * sun_visibility(position, n);
    vec3 ambient = mix(vec3(0.20, 0.18, 0.16), vec3(0.28, 0.34, 0.44), n.y * 0.5 + 0.5);
    ambient = stars ? vec3(0.20, 0.23, 0.34) * (0.7 - 0.4 * dot(n, view_direction)) : ambient;
    // A Blinn-Phong highlight.
    float specular = 0.12 * pow(max(dot(n, normalize(toward_sun - view_direction)), 0.0), 48.0);
    return (color * (ambient + sun) + specular * sun) * (1.0 - 0.65 * drop_shadow(position, n));
}

// Returns how much of this fragment shows through the water in front of it, from 0 to 1.
// Translucent things are drawn after the water, and fade into it by this much.
float water_transmittance(vec3 position) {
    float view_distance = length(position);
    if (water_view == IN_WATER) {
        float to_surface = water_surface.w / max(dot(position / view_distance, water_surface.xyz), 1e-4);
        return underwater_transmittance(min(view_distance, to_surface));
    }
    if (water_view == OUTSIDE_WATER) {
        float face = texelFetch(water_depth, ivec2(gl_FragCoord.xy), 0).r;
        float path = view_distance * (1.0 - linear_depth(face) / linear_depth(gl_FragCoord.z));
        return path > 0.0 ? surface_transmittance(path) : 1.0;
    }
    return 1.0;
}

// Returns the pixel for a surface that gives off `light`, as it is seen through fog and water.
vec4 finish_pixel(vec3 position, vec3 light, float alpha) {
    float view_distance = length(position);
    vec3 seen = mix(light, sky_color(position / view_distance), fog_at(view_distance));
    return vec4(to_srgb(seen), alpha * water_transmittance(position));
}
