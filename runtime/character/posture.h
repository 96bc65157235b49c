// How a character holds itself: which way is up, which way it faces, and whether it crouches.
#ifndef ND_POSTURE_H
#define ND_POSTURE_H

#include "move_state.h"

// Reads gravity where the mover is, and sets its vertical from that or from its ground.
void nd_update_vertical(nd_move_state *m);

// Turns the body toward its vertical, and its heading toward where it is going.
void nd_turn_body(nd_move_state *m, float duration);

// For one that has just been put in the ground at a slant: stands it upright on the same feet.
void nd_set_upright(nd_move_state *m);

// It stands up only where there is room.
void nd_crouch_or_stand(nd_move_state *m);

#endif
