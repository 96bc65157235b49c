// Transforms one instance of a mesh. Bodies, flames and the shadow map all use this shader. For the
// shadow map, `to_clip` is the sun's matrix.

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in float vertex_radius; // 0 if flat. Negative on a sphere's lower half.
layout(location = 3) in vec3 body_position; // Relative to the camera.
layout(location = 4) in vec4 body_rotation; // A unit quaternion.
layout(location = 5) in vec4 body_scale; // w moves a sphere's halves apart, to make a capsule.
layout(location = 6) in vec4 body_color; // In sRGB, with alpha.

uniform mat4 to_clip;

out vec3 position;
out vec3 normal;
out vec3 local_position;
out vec3 local_normal;
flat out vec4 color;
flat out float radius;

// Rotates `v` by the unit quaternion `q`.
vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

void main() {
    local_position = vertex_position * body_scale.xyz + vec3(0.0, vertex_radius * body_scale.w, 0.0);
    // Only a faceted ball has a radius above 1. Its grid follows a sphere, and not its facets.
    local_normal = vertex_radius > 1.0 ? vertex_position / vertex_radius : vertex_normal;
    position = body_position + rotate(body_rotation, local_position);
    normal = rotate(body_rotation, vertex_normal);
    color = vec4(from_srgb(body_color.rgb), body_color.a);
    radius = abs(vertex_radius) * body_scale.x;
    gl_Position = to_clip * vec4(position, 1.0);
}
