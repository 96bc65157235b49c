// Settles a character that has just been created or teleported.
#ifndef ND_PLACEMENT_H
#define ND_PLACEMENT_H

#include "move_state.h"

// Stands the character upright, moves it out of any scenery that it overlaps, and looks for its
// ground.
void nd_settle_character(nd_move_state *state);

#endif
