// Decides whether a character wades or swims, and what the water around it is like.
//
// A swimmer's moving frame is the water, so flow and waves carry it as a platform would.
// velocity_model.c moves it within that frame.
#ifndef ND_SWIMMING_H
#define ND_SWIMMING_H

#include "move_state.h"

// Samples the water at the character, and starts or stops it swimming. A swimmer's frame follows
// the water over `duration` seconds.
void nd_update_swimming(nd_move_state *state, float duration);

// Returns how far the character may go through water in this tick, in metres, if it starts with
// `velocity` and is expected to move by `travel`. The world must have water.
float nd_distance_in_water(const nd_move_state *state, nd_vec3 velocity, nd_vec3 travel);

// Whether the character swims too deep to stand up on any ground that it touches.
bool nd_is_out_of_depth(const nd_move_state *state);

// Whether the character swims with its head out of the water.
bool nd_is_at_surface(const nd_move_state *state);

#endif
