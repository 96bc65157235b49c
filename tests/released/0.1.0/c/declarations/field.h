// Checks what nadir/field.h declared in 0.1.0, itself and through the headers that it included.
#ifndef RELEASED_FIELD_H
#define RELEASED_FIELD_H

#include "body.h"

FIRST_FIELD(nd_field, index, uint32_t);
NEXT_FIELD(nd_field, index, generation, uint32_t);

TYPE(enum, nd_field_kind);
VALUE(ND_FIELD_SPHERICAL, 0);
VALUE(ND_FIELD_UNIFORM, 1);
VALUE(ND_FIELD_CAPSULE, 2);

FIRST_FIELD(nd_field_def, kind, nd_field_kind);
NEXT_FIELD(nd_field_def, kind, volume, nd_shape *);
NEXT_FIELD(nd_field_def, volume, carrier, nd_body);
NEXT_FIELD(nd_field_def, carrier, pose, nd_pose);
NEXT_FIELD(nd_field_def, pose, scale, float);
NEXT_FIELD(nd_field_def, scale, strength, float);
NEXT_FIELD(nd_field_def, strength, falloff_radius, float);
NEXT_FIELD(nd_field_def, falloff_radius, outward, bool);
NEXT_FIELD(nd_field_def, outward, priority, double);
NEXT_FIELD(nd_field_def, priority, planet, nd_planet);

FUNCTION(nd_field_def, nd_field_defaults, (void));
FUNCTION(bool, nd_field_create, (nd_world *, const nd_field_def *, nd_field *, nd_error *));
FUNCTION(bool, nd_field_destroy, (nd_world *, nd_field, nd_error *));
FUNCTION(bool, nd_field_get_def, (const nd_world *, nd_field, nd_field_def *, nd_error *));
FUNCTION(bool, nd_field_set_def, (nd_world *, nd_field, const nd_field_def *, nd_error *));
FUNCTION(bool, nd_field_sample,
         (const nd_world *, nd_field, nd_point, nd_vec3 *, bool *, nd_error *));
FUNCTION(bool, nd_planet_create, (nd_world *, nd_planet *, nd_error *));
FUNCTION(bool, nd_planet_destroy, (nd_world *, nd_planet, nd_error *));
FUNCTION(bool, nd_planet_is_valid, (const nd_world *, nd_planet));

FIRST_FIELD(nd_gravity, acceleration, nd_vec3);
NEXT_FIELD(nd_gravity, acceleration, field, nd_field);

FUNCTION(bool, nd_body_get_gravity, (const nd_world *, nd_body, nd_gravity *, nd_error *));
FUNCTION(bool, nd_world_gravity_at, (const nd_world *, nd_point, nd_gravity *, nd_error *));

#endif
