// Casts a ray against one shape.
#ifndef ND_SHAPE_RAY_H
#define ND_SHAPE_RAY_H

#include "shape_data.h"

// `direction` must have unit length. On a hit within `*distance`, sets `*distance`, `*normal`
// and `*subshape`, and returns true. A ray does not hit the back of a triangle, or a convex shape
// that it starts inside.
bool nd_shape_raycast_subshape(const nd_shape *shape, const nd_pose *pose, nd_point origin,
                               nd_vec3 direction, double *distance, nd_vec3 *normal,
                               uint32_t *subshape);

// The same, for a caller that does not need the subshape.
static inline bool nd_shape_raycast(const nd_shape *shape, const nd_pose *pose, nd_point origin,
                                    nd_vec3 direction, double *distance, nd_vec3 *normal) {
    uint32_t subshape;
    return nd_shape_raycast_subshape(shape, pose, origin, direction, distance, normal, &subshape);
}

// A box around a ray, with room for the rounding of its origin to floats.
static inline nd_bounds nd_ray_bounds(nd_point origin, nd_vec3 direction, double distance) {
    nd_vec3 start = nd_to_vec3(origin);
    return nd_bounds_sweep(nd_bounds_grow((nd_bounds){start, start},
                                          4 * FLT_EPSILON * nd_max_component(nd_abs(start))),
                           nd_scale(direction, (float)distance));
}

#endif
