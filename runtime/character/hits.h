// What a character's plan runs into, and which of those hits raise ND_EVENT_IMPACT.
//
// The solver never sees these collisions, so its contact events cannot say how hard they were.
#ifndef ND_HITS_H
#define ND_HITS_H

#include "move_state.h"

// Notes that a surface has taken `speed` m/s from the character, along the contact's normal.
void nd_record_hit(nd_move_state *state, nd_character_contact contact, float speed);

// Raises an event for each hit that is new, if the character reports impacts. `before` is the
// character at the start of the tick.
void nd_add_impact_events(nd_scene *scene, const nd_character *before, const nd_move_state *state);

#endif
