// The matrices and frustums of one camera, and of the shadow map that follows it. Every position is
// relative to the camera.
#ifndef ND_CAMERA_MATRICES_H
#define ND_CAMERA_MATRICES_H

#include "nadir/view.h"

#include <cglm/types.h>

// The camera's clip planes, in metres.
#define ND_NEAR_PLANE 0.1f
#define ND_FAR_PLANE 4000.0f

#define ND_SHADOW_TEXELS 2048 // The shadow map's width and height.

// The direction from any point to the sun.
#define ND_TOWARD_SUN ((vec3){-0.55f, 0.72f, 0.423f})

// What has at least this alpha casts a shadow. The shadow map cannot hold a partial one, and this
// leaves none under what is half transparent.
#define ND_SHADOW_ALPHA 0.6f

// Six planes, with unit normals that point inward.
typedef struct nd_frustum {
    vec4 planes[6];
} nd_frustum;

typedef struct nd_camera_matrices {
    mat4 to_clip, from_clip;
    mat4 to_sun; // To the shadow map's clip space.
    nd_frustum view, sun;
} nd_camera_matrices;

// `aspect` is the picture's width over its height.
void nd_compute_camera_matrices(const nd_frame *frame, float aspect, nd_camera_matrices *out);

// Whether a sphere may overlap a frustum. It is false for a sphere that is not a number.
static inline bool nd_sphere_in_frustum(const nd_frustum *frustum, const vec3 center,
                                        float radius) {
    bool inside = true;
    for (int i = 0; i < 6; i++) {
        const float *plane = frustum->planes[i];
        inside &= plane[0] * center[0] + plane[1] * center[1] + plane[2] * center[2] + plane[3] >=
                  -radius;
    }
    return inside;
}

#endif
