// Settles a character that has just been created or teleported.
#ifndef ND_PLACEMENT_H
#define ND_PLACEMENT_H

#include "move_state.h"

// Stands the character upright, moves it out of any scenery that it overlaps, and looks for its
// ground.
void nd_settle_character(nd_move_state *state);

// Pushes the capsule out of the scenery. Returns false if obstacles oppose each other, or if the
// capsule would move farther than `limit` metres.
bool nd_push_clear(nd_move_state *state, float limit);

#endif
