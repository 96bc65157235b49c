// The fragment shader for the shadow map. It is empty, because that pass writes only depth.

void main() {}
