// Adds, removes and changes bodies between ticks. The caller has checked the arguments.
#ifndef ND_RIGID_BODY_H
#define ND_RIGID_BODY_H

#include "scene.h"

// The limit on a force or an impulse per kilogram. Anything larger would break the speed limit many
// times over, and clamping it keeps the products that follow finite.
#define ND_MAX_SPECIFIC_FORCE 1e15f

// Returns the inverse inertia that the body would have with a mass of 1 kg, in world axes. It is
// zero about any locked axis.
nd_sym3 nd_specific_inverse_inertia(const nd_rigid_body *body);

// Returns the new body's index. The caller must have reserved room.
uint32_t nd_add_body(nd_scene *scene, const nd_body_def *def, uint32_t generation);
void nd_remove_body(nd_scene *scene, uint32_t body);

void nd_change_settings(nd_scene *scene, uint32_t body, const nd_body_settings *settings);
// Replaces a body's shape with one that has the same centre. The body keeps its pairs, and the
// caller must refit its box.
void nd_swap_shape(nd_scene *scene, uint32_t body, nd_shape *shape);
void nd_teleport(nd_scene *scene, uint32_t body, nd_pose origin);

// Wakes the dynamic bodies that share a pair or a joint with this one, and makes the narrow phase
// collide all its pairs again.
void nd_wake_neighbours(nd_scene *scene, uint32_t body);

// Makes the narrow phase collide two bodies again, and wakes them, if they have a pair.
void nd_recheck_pair(nd_scene *scene, uint32_t first, uint32_t second);

// Call this after changing a body's velocity or forces. It applies the axis locks, wakes the body,
// and marks it dirty so that its box is refitted.
void nd_activate_body(nd_scene *scene, uint32_t body);

// Adds `change` to a dynamic body's velocity if `instant` is set, and otherwise to its acceleration
// in the next tick.
void nd_accelerate(nd_scene *scene, uint32_t body, nd_velocity change, bool instant);
// Applies an impulse if `instant` is set, and otherwise a force during the next tick. `arm` runs
// from the centre of mass to the point of application.
void nd_apply_force_at(nd_scene *scene, uint32_t body, nd_vec3 force, nd_vec3 arm, bool instant);

#endif
