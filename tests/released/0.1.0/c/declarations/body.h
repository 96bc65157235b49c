// Checks what nadir/body.h declared in 0.1.0, itself and through the headers that it included.
#ifndef RELEASED_BODY_H
#define RELEASED_BODY_H

#include "shape.h"
#include "world.h"

FIRST_FIELD(nd_body, index, uint32_t);
NEXT_FIELD(nd_body, index, generation, uint32_t);

FIRST_FIELD(nd_planet, generation, uint32_t);

TYPE(enum, nd_body_type);
VALUE(ND_BODY_STATIC, 0);
VALUE(ND_BODY_KINEMATIC, 1);
VALUE(ND_BODY_DYNAMIC, 2);

TYPE(enum, nd_force_mode);
VALUE(ND_FORCE, 0);
VALUE(ND_ACCELERATION, 1);
VALUE(ND_IMPULSE, 2);
VALUE(ND_VELOCITY_CHANGE, 3);

TYPE(enum, nd_combine);
VALUE(ND_COMBINE_DEFAULT, 0);
VALUE(ND_COMBINE_AVERAGE, 1);
VALUE(ND_COMBINE_MINIMUM, 2);
VALUE(ND_COMBINE_MULTIPLY, 3);
VALUE(ND_COMBINE_MAXIMUM, 4);

FIRST_FIELD(nd_body_settings, type, nd_body_type);
NEXT_FIELD(nd_body_settings, type, shape, nd_shape *);
NEXT_FIELD(nd_body_settings, shape, visual, nd_shape *);
NEXT_FIELD(nd_body_settings, visual, mass, float);
NEXT_FIELD(nd_body_settings, mass, density, float);
NEXT_FIELD(nd_body_settings, density, friction, float);
NEXT_FIELD(nd_body_settings, friction, restitution, float);
NEXT_FIELD(nd_body_settings, restitution, drag, float);
NEXT_FIELD(nd_body_settings, drag, angular_drag, float);
NEXT_FIELD(nd_body_settings, angular_drag, gravity_scale, float);
NEXT_FIELD(nd_body_settings, gravity_scale, layer, int);
NEXT_FIELD(nd_body_settings, layer, color, nd_color);
NEXT_FIELD(nd_body_settings, color, planet, nd_planet);
NEXT_FIELD(nd_body_settings, planet, friction_combine, nd_combine);
NEXT_FIELD(nd_body_settings, friction_combine, restitution_combine, nd_combine);
NEXT_FIELD(nd_body_settings, restitution_combine, lock_position, uint8_t);
NEXT_FIELD(nd_body_settings, lock_position, lock_rotation, uint8_t);
NEXT_FIELD(nd_body_settings, lock_rotation, sensor, bool);
NEXT_FIELD(nd_body_settings, sensor, bullet, bool);
NEXT_FIELD(nd_body_settings, bullet, hidden, bool);
NEXT_FIELD(nd_body_settings, hidden, custom_center, bool);
NEXT_FIELD(nd_body_settings, custom_center, center_of_mass, nd_vec3);

FIRST_FIELD(nd_velocity, linear, nd_vec3);
NEXT_FIELD(nd_velocity, linear, angular, nd_vec3);

FIRST_FIELD(nd_body_def, settings, nd_body_settings);
NEXT_FIELD(nd_body_def, settings, pose, nd_pose);
NEXT_FIELD(nd_body_def, pose, velocity, nd_velocity);

FIRST_FIELD(nd_body_state, pose, nd_pose);
NEXT_FIELD(nd_body_state, pose, velocity, nd_velocity);
NEXT_FIELD(nd_body_state, velocity, center, nd_point);
NEXT_FIELD(nd_body_state, center, mass, float);
NEXT_FIELD(nd_body_state, mass, awake, bool);

FUNCTION(nd_body_def, nd_body_defaults, (nd_body_type));
FUNCTION(bool, nd_body_create, (nd_world *, const nd_body_def *, nd_body *, nd_error *));
FUNCTION(bool, nd_body_destroy, (nd_world *, nd_body, nd_error *));
FUNCTION(bool, nd_body_is_valid, (const nd_world *, nd_body));
FUNCTION(bool, nd_body_next, (const nd_world *, nd_body *));
FUNCTION(bool, nd_body_get_settings, (const nd_world *, nd_body, nd_body_settings *, nd_error *));
FUNCTION(bool, nd_body_set_settings, (nd_world *, nd_body, const nd_body_settings *, nd_error *));
FUNCTION(bool, nd_body_get_state, (const nd_world *, nd_body, nd_body_state *, nd_error *));
FUNCTION(bool, nd_body_get_blended_pose, (const nd_world *, nd_body, float, nd_pose *, nd_error *));
FUNCTION(bool, nd_body_set_pose, (nd_world *, nd_body, nd_pose, nd_error *));
FUNCTION(bool, nd_body_set_velocity, (nd_world *, nd_body, nd_velocity, nd_error *));
FUNCTION(bool, nd_body_wake, (nd_world *, nd_body, nd_error *));
FUNCTION(bool, nd_body_move_to, (nd_world *, nd_body, nd_pose, nd_error *));
FUNCTION(bool, nd_body_add_force, (nd_world *, nd_body, nd_vec3, nd_force_mode, nd_error *));
FUNCTION(bool, nd_body_add_force_at,
         (nd_world *, nd_body, nd_vec3, nd_point, nd_force_mode, nd_error *));
FUNCTION(bool, nd_body_add_torque, (nd_world *, nd_body, nd_vec3, nd_force_mode, nd_error *));
FUNCTION(bool, nd_world_morph, (nd_world *, nd_shape *, nd_error *));
FUNCTION(bool, nd_body_point_velocity,
         (const nd_world *, nd_body, nd_point, nd_vec3 *, nd_error *));

#endif
