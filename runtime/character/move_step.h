// Moves a character one short step, with collisions: over stairs, along walls and onto new ground.
#ifndef ND_MOVE_STEP_H
#define ND_MOVE_STEP_H

#include "move_state.h"

// The longest step that cannot tunnel, relative to any nearby body, as a fraction of the radius.
#define ND_MAX_MOVE_FRACTION 0.5f

// Lets `duration` seconds pass, in which the ground carries the character and it moves by `travel`
// itself. `start_velocity` is its velocity at the start of the step.
void nd_move_step(nd_move_state *state, nd_vec3 travel, nd_vec3 start_velocity, float duration);

// Stands a character that was just created or teleported on any ground that is at its feet.
void nd_find_initial_ground(nd_move_state *state);

#endif
