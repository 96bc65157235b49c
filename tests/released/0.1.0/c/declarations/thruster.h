// Checks what nadir/thruster.h declared in 0.1.0, itself and through the headers that it included.
#ifndef RELEASED_THRUSTER_H
#define RELEASED_THRUSTER_H

#include "body.h"

FIRST_FIELD(nd_thruster, index, uint32_t);
NEXT_FIELD(nd_thruster, index, generation, uint32_t);

FIRST_FIELD(nd_hover, index, uint32_t);
NEXT_FIELD(nd_hover, index, generation, uint32_t);

FIRST_FIELD(nd_thruster_settings, at, nd_vec3);
NEXT_FIELD(nd_thruster_settings, at, direction, nd_vec3);
NEXT_FIELD(nd_thruster_settings, direction, max_force, float);
NEXT_FIELD(nd_thruster_settings, max_force, throttle, float);
NEXT_FIELD(nd_thruster_settings, throttle, health, float);

FIRST_FIELD(nd_thruster_state, body, nd_body);
NEXT_FIELD(nd_thruster_state, body, hover, nd_hover);
NEXT_FIELD(nd_thruster_state, hover, max_force, float);
NEXT_FIELD(nd_thruster_state, max_force, force, float);
NEXT_FIELD(nd_thruster_state, force, gap, float);

FUNCTION(nd_thruster_settings, nd_thruster_defaults, (void));
FUNCTION(bool, nd_thruster_create,
         (nd_world *, nd_body, const nd_thruster_settings *, nd_thruster *, nd_error *));
FUNCTION(bool, nd_thruster_destroy, (nd_world *, nd_thruster, nd_error *));
FUNCTION(bool, nd_thruster_get,
         (const nd_world *, nd_thruster, nd_thruster_settings *, nd_thruster_state *, nd_error *));
FUNCTION(bool, nd_thruster_set,
         (nd_world *, nd_thruster, const nd_thruster_settings *, nd_error *));
FUNCTION(bool, nd_thruster_next, (const nd_world *, nd_thruster *));

TYPE(enum, nd_hover_mode);
VALUE(ND_HOVER_COORDINATED, 0);
VALUE(ND_HOVER_INDEPENDENT, 1);

FIRST_FIELD(nd_hover_settings, mode, nd_hover_mode);
NEXT_FIELD(nd_hover_settings, mode, height, float);
NEXT_FIELD(nd_hover_settings, height, range, float);
NEXT_FIELD(nd_hover_settings, range, frequency, float);
NEXT_FIELD(nd_hover_settings, frequency, damping, float);
NEXT_FIELD(nd_hover_settings, damping, stabiliser, float);
NEXT_FIELD(nd_hover_settings, stabiliser, magnet, float);
NEXT_FIELD(nd_hover_settings, magnet, downforce, float);
NEXT_FIELD(nd_hover_settings, downforce, strength, float);
NEXT_FIELD(nd_hover_settings, strength, bank, float);
NEXT_FIELD(nd_hover_settings, bank, pitch, float);
NEXT_FIELD(nd_hover_settings, pitch, ground_layers, uint32_t);
NEXT_FIELD(nd_hover_settings, ground_layers, enabled, bool);
NEXT_FIELD(nd_hover_settings, enabled, integrator, bool);
NEXT_FIELD(nd_hover_settings, integrator, push_ground, bool);

FIRST_FIELD(nd_hover_state, body, nd_body);
NEXT_FIELD(nd_hover_state, body, ground, nd_body);
NEXT_FIELD(nd_hover_state, ground, gap, float);
NEXT_FIELD(nd_hover_state, gap, ground_normal, nd_vec3);
NEXT_FIELD(nd_hover_state, ground_normal, ground_velocity, nd_vec3);

FUNCTION(nd_hover_settings, nd_hover_defaults, (void));
FUNCTION(bool, nd_hover_create,
         (nd_world *, nd_body, const nd_hover_settings *, nd_hover *, nd_error *));
FUNCTION(bool, nd_hover_destroy, (nd_world *, nd_hover, nd_error *));
FUNCTION(bool, nd_hover_get,
         (const nd_world *, nd_hover, nd_hover_settings *, nd_hover_state *, nd_error *));
FUNCTION(bool, nd_hover_set, (nd_world *, nd_hover, const nd_hover_settings *, nd_error *));
FUNCTION(bool, nd_hover_set_thrusters,
         (nd_world *, nd_hover, const nd_thruster *, uint32_t, nd_error *));
FUNCTION(bool, nd_hover_next_thruster, (const nd_world *, nd_hover, nd_thruster *));

#endif
