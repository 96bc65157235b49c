// Shades the sky, with the sun and the stars.

in vec3 sight; // The view direction, in world axes, not normalised.

out vec4 pixel;

const float STAR_CELLS = 42.0; // The number of cells of the star grid per radian.

// Hashes a cell's coordinates to three pseudo-random numbers from 0 to 1.
vec3 hash_cell(vec3 cell) {
    uvec3 bits = uvec3(cell + 1000.0);
    for (int i = 0; i < 3; i++) {
        bits = (bits ^ (bits.yzx >> 13u)) * 2654435761u + bits.zxy;
    }
    return vec3(bits >> 8u) / 16777216.0;
}

// Returns the starlight from a direction. The sky is a sphere that passes through a 3D grid, and
// each cell holds at most one star. A star near its cell's edge is dropped, since the edge would
// cut it off. A star is never much smaller than a pixel, so that it does not flicker.
vec3 starlight(vec3 direction) {
    vec3 at = direction * STAR_CELLS, cell = floor(at), random = hash_cell(cell);
    vec3 star = normalize(cell + 0.25 + 0.5 * random) * STAR_CELLS;
    float inside = step(length(star - cell - 0.5), 0.35);
    float size = max(0.05, 0.7 * length(fwidth(at))), star_distance = length(at - star) / size;
    float brightness = 0.04 + pow(fract(random.x * 91.0), 5.0);
    vec3 tint = mix(vec3(0.7, 0.8, 1.0), vec3(1.0, 0.85, 0.7), fract(random.y * 57.0));
    return inside * brightness * exp(-2.0 * star_distance * star_distance) * tint;
}

void main() {
    vec3 direction = normalize(sight);
    float glow = pow(max(dot(direction, toward_sun), 0.0), 600.0);
    vec3 light = sky_color(direction) + SUN * glow + (stars ? starlight(direction) : vec3(0.0));
    pixel = vec4(to_srgb(light), 1.0);
}
