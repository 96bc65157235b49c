// Writes a saved depth back into the depth buffer. WebGL 2 cannot blit to a multisampled one.

uniform sampler2D scene_depth;

void main() {
    gl_FragDepth = texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r;
}
