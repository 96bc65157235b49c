// Shades a shape, and draws a one-metre grid on it to show size and speed.

in vec3 position;
in vec3 normal;
in vec3 local_position;
in vec3 local_normal;
flat in vec4 color;
flat in float radius; // Of a ball, a capsule or a cylinder's side. It is 0 on a flat face.

out vec4 pixel;

const float QUARTER_TURN = 1.5707963;

// Returns how much of the pixel each of three lines covers, given the distance to it and the
// pixel's size across it, in metres. Lines fade out where a pixel spans a quarter of a metre.
vec3 line_coverage(vec3 line_distance, vec3 pixel_size) {
    return clamp((0.012 - line_distance) / (pixel_size + 1e-5) + 0.75, 0.0, 1.0) *
           clamp(1.0 - 4.0 * pixel_size, 0.0, 1.0);
}

// The lines where the planes at whole metres along each axis cut the surface.
vec3 plane_lines() {
    return line_coverage(abs(fract(local_position + 0.5) - 0.5), fwidth(local_position));
}

// A flat face has no lines for the axis that it mostly faces.
vec3 flat_grid(vec3 planes) {
    vec3 facing = abs(local_normal);
    return planes * step(facing, vec3(max(facing.x, max(facing.y, facing.z)) - 1e-4));
}

// Returns the normal of the grid's plane that is nearest to the direction `n`, among the planes
// that fan out from the axis `major` towards the axis `minor`, `cells` to a quarter turn.
vec3 nearest_fan_plane(vec3 n, vec3 major, vec3 minor, float cells) {
    float cell = round(atan(dot(n, minor), dot(n, major)) * cells / QUARTER_TURN);
    float angle = cell * QUARTER_TURN / max(cells, 1.0);
    return cos(angle) * minor - sin(angle) * major;
}

// A round surface has the grid of an equiangular cube map, whose lines meet along the cube's edges.
// A straight side keeps the lines that run along it, and has a ring at each metre.
vec3 round_grid(vec3 planes, vec3 step_x, vec3 step_y) {
    vec3 n = local_normal, facing = abs(n);
    vec3 major = facing.y > max(facing.x, facing.z) ? vec3(0.0, 1.0, 0.0)
                 : facing.x > facing.z              ? vec3(1.0, 0.0, 0.0)
                                                    : vec3(0.0, 0.0, 1.0);
    float cells = 2.0 * round(radius * QUARTER_TURN / 2.0); // Even, to put a line on each edge.
    vec3 outward = major * sign(n);
    mat3 fans = mat3(nearest_fan_plane(n, outward, major.zxy, cells),
                     nearest_fan_plane(n, outward, major.yzx, cells), vec3(0.0));
    vec3 lines = line_coverage(abs(n * fans) * radius, abs(step_x * fans) + abs(step_y * fans));
    if (facing.y < 1e-6) {
        return vec3(major.x > 0.0 ? lines.y : lines.x, planes.y, 0.0);
    }
    return vec3(lines.xy, 0.0);
}

void main() {
    vec3 planes = plane_lines(), step_x = dFdx(local_position), step_y = dFdy(local_position);
    vec3 lines = radius > 0.0 ? round_grid(planes, step_x, step_y) : flat_grid(planes);
    vec3 painted = color.rgb * (1.0 - 0.28 * max(lines.x, max(lines.y, lines.z)));
    pixel = finish_pixel(position, reflected_light(position, normalize(normal), painted), color.a);
}
