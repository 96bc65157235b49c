// Casts a wheel's shape down its strut, against one shape.
//
// The wheel is an ellipsoid: a circle as seen along the axle, with a rounded tread. Its contact
// point therefore moves smoothly as it leans. Stretched along the axle it is a sphere, so a cast
// against a face or an edge has a closed form.
#ifndef ND_WHEEL_CAST_H
#define ND_WHEEL_CAST_H

#include "shape_data.h"

// A wheel ignores ground whose normal is farther from the strut than this cosine (78 degrees). That
// is a wall, which the strut could not push against.
#define ND_MIN_STRUT_COSINE 0.2f

typedef struct nd_wheel_shape {
    nd_vec3 strut, axle; // Perpendicular unit vectors. The cast goes opposite to `strut`.
    float radius, half_width;
} nd_wheel_shape;

typedef struct nd_wheel_hit {
    // How far the hub moves before the wheel touches. It is negative, by up to the radius, if the
    // wheel starts in the ground.
    float distance;
    nd_vec3 normal;
    uint32_t subshape;
} nd_wheel_hit;

// Returns the vector from the point of a wheel that touches a plane to the wheel's hub.
static inline nd_vec3 nd_contact_to_hub(const nd_wheel_shape *wheel, nd_vec3 normal) {
    float squared = wheel->radius * wheel->radius, lean = nd_dot(normal, wheel->axle),
          flattening = (squared - wheel->half_width * wheel->half_width) * lean,
          inverse_height = 1 / sqrtf(nd_max(squared - flattening * lean, 1e-6f * squared));
    return nd_add_scaled(nd_scale(normal, squared * inverse_height), wheel->axle,
                         -flattening * inverse_height);
}

// Casts a wheel whose hub starts at `hub`. If it hits within `hit->distance`, replaces `*hit` and
// returns true.
bool nd_cast_wheel(const nd_shape *shape, const nd_pose *pose, nd_point hub,
                   const nd_wheel_shape *wheel, nd_wheel_hit *hit);

#endif
