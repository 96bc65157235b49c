// How a character steps onto ground, rides on it as it moves, and leaves it.
#ifndef ND_MOVING_GROUND_H
#define ND_MOVING_GROUND_H

#include "move_state.h"

// Makes `contact` the character's ground. Its velocity is converted to that ground's moving frame,
// and turned into the ground's plane with the same heading.
void nd_set_ground(nd_move_state *state, nd_character_contact contact);

// Returns the velocity at which the ground at `contact` would carry the character.
nd_vec3 nd_ground_velocity(const nd_move_state *state, nd_character_contact contact);

// Advances the state's time by `duration` seconds, and moves and turns the character with its
// ground. In the air, the character keeps the velocity of the ground that it last stood on.
void nd_ride_ground(nd_move_state *state, float duration);

// Updates `frame_velocity` to follow the ground over `duration` seconds, and leaves ground that has
// been destroyed.
void nd_match_ground_velocity(nd_move_state *state, float duration);

// Sets the character's `support` from the ground that it stands on, or has left.
void nd_update_support(nd_move_state *state);

// Puts the character in the air. It may still jump for `coyote_time` seconds.
void nd_leave_ground(nd_move_state *state, float coyote_time);

// Turns a character that is fixed to a heavier body by as much as that body has turned in this
// tick, about the character's own axis. Call it after the solver.
void nd_turn_with_carrier(nd_move_state *state);

#endif
