// A character's posture: which way is up, which way it faces, and whether it crouches.
#ifndef ND_POSTURE_H
#define ND_POSTURE_H

#include "move_state.h"

// Samples gravity at the character, and sets its vertical from that, or from its ground if it
// sticks to surfaces.
void nd_update_vertical(nd_move_state *state);

// Turns the capsule's axis toward the vertical, and its heading toward the controls' direction.
void nd_turn_body(nd_move_state *state, float duration);

// If a character was placed at a slant and overlaps something, stands it upright about its lowest
// point.
void nd_set_upright(nd_move_state *state);

// Returns `rotation`, turned so that its up axis is `up`. One that is upside down is first rolled
// over, and so keeps its heading.
nd_quat nd_upright_rotation(nd_quat rotation, nd_vec3 up);

// Crouches or stands as the controls ask. A character stands up only where there is room.
void nd_crouch_or_stand(nd_move_state *state);

#endif
