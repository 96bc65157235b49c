// Makes one triangle that covers the whole screen, on the far plane. It needs no vertex buffer.

uniform mat4 from_clip; // The inverse of the camera's view-projection matrix.

out vec3 sight; // The view direction, in world axes, not normalised.

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    sight = (from_clip * vec4(corner, 0.0, 1.0)).xyz;
    gl_Position = vec4(corner, 1.0, 1.0);
}
