// Moving a character a short way: with its ground, over steps, along walls, and onto new ground.
#ifndef ND_MOVE_STEP_H
#define ND_MOVE_STEP_H

#include "move_state.h"

// The longest safe stride, against anything near, as a share of the radius.
#define ND_MAX_MOVE_FRACTION 0.5f

// Lets `duration` pass, in which the ground carries the character and it moves by `travel` itself.
// Its velocity was `earlier` when the stride began.
void nd_move_step(nd_move_state *m, nd_vec3 travel, nd_vec3 earlier, float duration);

// For a character that has just been put somewhere: stands it on any ground that is at its feet.
void nd_find_initial_ground(nd_move_state *m);

// Takes in any change in the velocity of the ground, and lets go of ground that is gone.
void nd_match_ground_velocity(nd_move_state *m, float duration);

// `coyote_time` is how long it may still jump.
void nd_leave_ground(nd_move_state *m, float coyote_time);

#endif
