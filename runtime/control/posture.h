// How a character holds itself: which way is up, which way it faces, and whether it crouches.
#ifndef ND_POSTURE_H
#define ND_POSTURE_H

#include "mover.h"

// Reads gravity where the mover is, and sets its vertical from that or from its ground.
void nd_find_vertical(nd_mover *m);

// Turns the body toward its vertical, and its heading toward where it is going.
void nd_turn_body(nd_mover *m, float duration);

// For one that has just been put in the ground at a slant: stands it upright on the same feet.
void nd_stand_up_in_place(nd_mover *m);

// It stands up only where there is room.
void nd_crouch_or_stand(nd_mover *m);

#endif
