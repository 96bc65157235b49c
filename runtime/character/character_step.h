// The characters' phases of a tick.
//
// Each character plans its whole tick against what it gives way to. Its body then follows that plan
// through the solver, which adds what dynamic bodies and joints do to it, and it to them.
#ifndef ND_CHARACTER_STEP_H
#define ND_CHARACTER_STEP_H

#include "move_plan.h"
#include "workspace.h"

// Scratch memory: a plan for each character.
typedef ND_ARRAY(nd_move_plan) nd_plans;

typedef struct nd_crowd_tick {
    nd_tick tick;
    const nd_field_store *sky;
    nd_character_store *crowd;
    nd_plans *plans;
} nd_crowd_tick;

// Before pairs are found. Fails only for lack of memory, and then has changed nothing.
bool nd_plan_characters(nd_crowd_tick t);
// Takes that back, if the tick cannot go on.
void nd_cancel_plans(nd_crowd_tick t);

// Between the narrow phase and the solver.
void nd_couple_characters(nd_crowd_tick t);

// After the solver: moves their bodies, and adds their weights and their events.
void nd_finish_characters(nd_crowd_tick t);

#endif
