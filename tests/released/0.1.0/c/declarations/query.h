// Checks what nadir/query.h declared in 0.1.0, itself and through the headers that it included.
#ifndef RELEASED_QUERY_H
#define RELEASED_QUERY_H

#include "body.h"

FIRST_FIELD(nd_cast, origin, nd_point);
NEXT_FIELD(nd_cast, origin, direction, nd_vec3);
NEXT_FIELD(nd_cast, direction, distance, double);
NEXT_FIELD(nd_cast, distance, shape, const nd_shape *);
NEXT_FIELD(nd_cast, shape, rotation, nd_quat);

FIRST_FIELD(nd_filter, layers, uint32_t);
NEXT_FIELD(nd_filter, layers, ignore, const nd_body *);
NEXT_FIELD(nd_filter, ignore, ignore_count, uint32_t);
NEXT_FIELD(nd_filter, ignore_count, sensors, bool);

FIRST_FIELD(nd_hit, body, nd_body);
NEXT_FIELD(nd_hit, body, point, nd_point);
NEXT_FIELD(nd_hit, point, normal, nd_vec3);
NEXT_FIELD(nd_hit, normal, distance, double);

FUNCTION(bool, nd_world_cast, (const nd_world *, nd_cast, const nd_filter *, nd_hit *, nd_error *));
FUNCTION(bool, nd_world_cast_all,
         (const nd_world *, nd_cast, const nd_filter *, nd_hit *, uint32_t, uint32_t *,
          nd_error *));
FUNCTION(bool, nd_world_overlap,
         (const nd_world *, const nd_shape *, nd_pose, const nd_filter *, nd_hit *, uint32_t,
          uint32_t *, nd_error *));

FIRST_FIELD(nd_body_contact, other, nd_body);
NEXT_FIELD(nd_body_contact, other, point, nd_point);
NEXT_FIELD(nd_body_contact, point, normal, nd_vec3);
NEXT_FIELD(nd_body_contact, normal, force, float);

FUNCTION(bool, nd_body_contacts,
         (const nd_world *, nd_body, nd_body_contact *, uint32_t, uint32_t *, nd_error *));

FIRST_FIELD(nd_explosion, position, nd_point);
NEXT_FIELD(nd_explosion, position, radius, float);
NEXT_FIELD(nd_explosion, radius, impulse, float);

FUNCTION(bool, nd_world_explode, (nd_world *, nd_explosion, const nd_filter *, nd_error *));

#endif
