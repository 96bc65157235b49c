// What the surface under a character does to it: a conveyor carries it, and ice limits its
// traction. Ground that has no surface does neither, whatever its body's friction.
#ifndef ND_GROUND_SURFACE_H
#define ND_GROUND_SURFACE_H

#include "move_state.h"
#include "surface.h"

// Returns the velocity of any conveyor at a contact, along the ground and relative to its body.
nd_vec3 nd_conveyor_velocity(const nd_scene *scene, const nd_character_contact *contact);

// Whether the body at a contact has a surface anywhere. It must not have been destroyed.
static inline bool nd_may_have_surface(const nd_scene *scene, const nd_character_contact *contact) {
    return scene->totals.surfaced > 0 &&
           nd_has_surfaces(&scene->bodies.items[contact->body.index].settings);
}

// The same as nd_traction, for ground that may have a surface.
float nd_surface_traction(const nd_move_state *state);

// Returns the most that the ground's friction can accelerate a character that stands on it, in
// m/s^2. That is FLT_MAX unless the ground is slippery.
static inline float nd_traction(const nd_move_state *state) {
    return nd_may_have_surface(state->scene, &state->character.ground) ? nd_surface_traction(state)
                                                                       : FLT_MAX;
}

#endif
