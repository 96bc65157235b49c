#version 330 core
// This file is put before every shader. It holds the light, the sky and colour conversion.
// Positions are relative to the camera, in world axes. Lighting is computed in linear colour.

uniform vec3 toward_sun; // The direction from any point to the sun.
uniform bool stars; // True for a starry sky, and false for daytime.

// The colours of sunlight, and of the daytime sky overhead and at the horizon.
const vec3 SUN = vec3(1.0, 0.93, 0.80);
const vec3 ZENITH = vec3(0.10, 0.27, 0.62);
const vec3 HORIZON = vec3(0.60, 0.72, 0.84);

vec3 from_srgb(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

vec3 to_srgb(vec3 color) {
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
}

// Returns the sky's colour in a unit direction, without the sun or stars. Fog has this colour too.
vec3 sky_color(vec3 direction) {
    if (stars) { // The night sky is near black, with a faint band like the Milky Way.
        float band = dot(direction, vec3(0.42, 0.8, 0.43));
        return vec3(0.002, 0.003, 0.010) + vec3(0.016, 0.011, 0.036) * exp(-9.0 * band * band);
    }
    float height = max(direction.y, 0.0);
    return mix(HORIZON, ZENITH, 1.35 * height / (0.35 + height));
}
