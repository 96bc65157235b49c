// The bodies around a character while its move is planned: how it treats each, and where each will
// be.
#ifndef ND_NEIGHBOURS_H
#define ND_NEIGHBOURS_H

#include "move_state.h"

// How a character treats a body that it runs into.
typedef enum nd_mass_class {
    ND_MASS_IMMOVABLE, // Static, kinematic, or heavy and underfoot. The character gives way.
    ND_MASS_HEAVY,     // A dynamic body that can be both climbed and pushed.
    // Another character, or a light dynamic body with no joints. It is pushed and not climbed.
    ND_MASS_LIGHT,
} nd_mass_class;

nd_mass_class nd_mass_class_of(const nd_move_state *state, uint32_t body);

// Whether a body is too light to carry the character along when it is stood on.
bool nd_is_light_ground(const nd_move_state *state, uint32_t body);

// Whether a body is too small and light to block even a kinematic character.
bool nd_is_debris(const nd_move_state *state, uint32_t body);

// Whether a body is on one of the character's ground layers.
static inline bool nd_can_stand_on(const nd_move_state *state, uint32_t body) {
    int layer = state->scene->bodies.items[body].settings.layer;
    return state->character.settings.ground_layers >> layer & 1;
}

// Returns the pose that a body's centre of mass is predicted to have at the state's `time`.
nd_pose nd_predicted_pose(const nd_move_state *state, uint32_t body);

// Returns the predicted velocity of the point of a body that is at `offset` from the foot.
nd_vec3 nd_predicted_velocity(const nd_move_state *state, uint32_t body, nd_vec3 offset);

// Whether the character collides with a body.
bool nd_can_touch(const nd_move_state *state, uint32_t body);

// Returns a box in the world around a capsule that is relative to the foot.
nd_bounds nd_capsule_bounds(const nd_move_state *state, nd_capsule capsule);

typedef void nd_neighbour_visitor(void *context, uint32_t body, const nd_subshape *subshape);

// Visits the subshapes within `capsule` that the character could collide with. `capsule` is
// relative to the foot. If `fall_distance` is not NULL, the capsule is the path of a sphere that
// falls against the vertical, and the visitor may shorten that distance as it goes.
void nd_visit_neighbours(const nd_move_state *state, nd_capsule capsule, const float *fall_distance,
                         nd_neighbour_visitor *visitor, void *context);

// Whether `capsule`, which is relative to the foot, overlaps no bodies but light ones.
bool nd_has_room(const nd_move_state *state, nd_capsule capsule);

// Whether the character's capsule overlaps no body at all: not a light one, nor another character.
bool nd_overlaps_nothing(const nd_move_state *state);

// Returns the character's highest speed, in m/s, relative to any body that it could meet within
// `duration` at `velocity`, which is in its moving frame. Returns 0 if there is no such body.
float nd_max_relative_speed(const nd_move_state *state, nd_vec3 velocity, float duration);

// Records the impulse of an inelastic impact with a body that the character runs into at `speed`,
// along `-contact.normal`. Returns the speed that the character loses, which is all of it if the
// body is not dynamic.
float nd_add_impact(nd_move_state *state, nd_character_contact contact, float speed);

#endif
