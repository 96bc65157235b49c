// Adding, removing and changing bodies between ticks. Arguments have been checked already.
#ifndef ND_RIGID_BODY_H
#define ND_RIGID_BODY_H

#include "scene.h"

// Per kilogram. A push above this would break the speed limit many times over, and leaving that out
// keeps the products that follow finite.
#define ND_MAX_SPECIFIC_FORCE 1e15f

// The mass that these settings give a dynamic body.
double nd_settings_mass(const nd_body_settings *settings);

// For one kilogram, in world axes, with nothing left about an axis that is locked.
nd_sym3 nd_specific_inverse_inertia(const nd_rigid_body *body);

// Room must have been reserved. Returns the new body's index.
uint32_t nd_add_body(nd_scene *scene, const nd_body_def *def, uint32_t generation);
void nd_remove_body(nd_scene *scene, uint32_t body);

void nd_change_settings(nd_scene *scene, uint32_t body, const nd_body_settings *settings);
// For a shape with the same centre. The body keeps its pairs, and its box is the caller's to refit.
void nd_swap_shape(nd_scene *scene, uint32_t body, nd_shape *shape);
void nd_teleport(nd_scene *scene, uint32_t body, nd_pose origin);

// Wakes the dynamic bodies near this one or joined to it, and has them collided with it afresh.
void nd_wake_neighbours(nd_scene *scene, uint32_t body);

// Wakes a body whose velocity or forces have changed.
void nd_activate_body(nd_scene *scene, uint32_t body);

// Adds to a dynamic body's velocity at once, or else to its acceleration in the next tick.
void nd_accelerate(nd_scene *scene, uint32_t body, nd_velocity change, bool at_once);
// The same from an impulse or a force, at `arm` from its centre.
void nd_apply_force_at(nd_scene *scene, uint32_t body, nd_vec3 push, nd_vec3 arm, bool at_once);

#endif
