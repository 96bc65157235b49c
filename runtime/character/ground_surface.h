// What the surface under a character does to it: a conveyor carries it, and ice limits its
// traction. Ground that has no surface does neither, whatever its body's friction.
#ifndef ND_GROUND_SURFACE_H
#define ND_GROUND_SURFACE_H

#include "move_state.h"
#include "surface.h"

// Returns the velocity of any conveyor at a contact, along the ground and relative to its body.
static inline nd_vec3 nd_conveyor_velocity(const nd_scene *scene,
                                           const nd_character_contact *contact) {
    const nd_rigid_body *body = &scene->bodies.items[contact->body.index];
    return nd_project_on_plane(nd_surface_at(scene, body, contact->subshape).velocity,
                               contact->normal);
}

// Whether the body at a contact has a surface anywhere. It must not have been destroyed.
static inline bool nd_may_have_surface(const nd_scene *scene, const nd_character_contact *contact) {
    return nd_has_surfaces(&scene->bodies.items[contact->body.index].settings);
}

// Returns the most that the ground's friction can accelerate a character that stands on it, in
// m/s^2. That is FLT_MAX unless the ground is slippery.
float nd_traction(const nd_move_state *state);

#endif
