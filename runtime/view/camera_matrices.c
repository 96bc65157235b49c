// Computes the projections of a camera and of its shadow map.
#include "camera_matrices.h"

#include <cglm/cglm.h>

// The shadow map covers a box that is aligned with the sunlight. These are in metres.
#define SHADOW_RADIUS 48.0f // Half the box's width, across the light.
#define SHADOW_AHEAD 32.0f  // How far the box's centre is in front of the camera.
#define SHADOW_DEPTH 300.0f // Half the box's length, along the light.

// Computes the shadow map's view-projection matrix. Its position in the world is snapped to whole
// texels, so that the edges of shadows do not shimmer as the camera moves.
static void compute_shadow_matrix(nd_point camera, vec3 forward, mat4 to_sun) {
    mat4 view, projection;
    vec3 center;
    glm_lookat(ND_TOWARD_SUN, GLM_VEC3_ZERO, GLM_YUP, view);
    glm_vec3_zero(view[3]);
    glm_mat4_mulv3(view, forward, 0, center);
    glm_vec3_scale(center, SHADOW_AHEAD, center);
    for (int axis = 0; axis < 2; axis++) {
        double from_origin =
            view[0][axis] * camera.x + view[1][axis] * camera.y + view[2][axis] * camera.z;
        center[axis] -=
            (float)remainder(from_origin + center[axis], 2.0 * SHADOW_RADIUS / ND_SHADOW_TEXELS);
    }
    glm_ortho(center[0] - SHADOW_RADIUS, center[0] + SHADOW_RADIUS, center[1] - SHADOW_RADIUS,
              center[1] + SHADOW_RADIUS, -center[2] - SHADOW_DEPTH, -center[2] + SHADOW_DEPTH,
              projection);
    glm_mat4_mul(projection, view, to_sun);
}

void nd_compute_camera_matrices(const nd_frame *frame, float aspect, nd_camera_matrices *out) {
    nd_quat q = frame->camera.rotation;
    versor rotation = {q.x, q.y, q.z, q.w};
    vec3 forward;
    mat4 view, projection;
    glm_quat_rotatev(rotation, (vec3){0, 0, -1}, forward);
    glm_quat_mat4t(rotation, view);
    glm_perspective(glm_rad(frame->fov_deg), aspect, ND_NEAR_PLANE, ND_FAR_PLANE, projection);
    glm_mat4_mul(projection, view, out->to_clip);
    glm_mat4_inv(out->to_clip, out->from_clip);
    compute_shadow_matrix(frame->camera.position, forward, out->to_sun);
    glm_frustum_planes(out->to_clip, out->view.planes);
    glm_frustum_planes(out->to_sun, out->sun.planes);
}
