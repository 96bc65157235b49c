// Transforms the overlay's vertices. `to_clip` is the camera's matrix for lines in the world, and
// an orthographic matrix for text and panels on the screen.

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec2 vertex_atlas;
layout(location = 2) in vec4 vertex_color;

uniform mat4 to_clip;

out vec2 atlas_position;
out vec4 color;

void main() {
    atlas_position = vertex_atlas;
    color = vertex_color;
    gl_Position = to_clip * vec4(vertex_position, 1.0);
}
