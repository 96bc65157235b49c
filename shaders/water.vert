// Raises the vertices of a water's mesh by its waves.

layout(location = 0) in vec3 vertex_position; // Relative to the camera.
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec3 vertex_up;

uniform mat4 to_clip;

out vec3 position;
out vec3 rest_position;
out vec3 normal;
out vec3 up;

const float EDGES_PER_DISTANCE = 14.0; // As in water_mesh.h.

void main() {
    float spacing = length(vertex_position) / EDGES_PER_DISTANCE;
    rest_position = vertex_position;
    position = vertex_position + vertex_up * sample_waves(vertex_position, spacing, TRAIN_COUNT).w;
    normal = vertex_normal;
    up = vertex_up;
    gl_Position = to_clip * vec4(position, 1.0);
}
