// The characters' phases of a tick. Each function is an entry of nd_character_subsystem, and its
// `subsystem_state` is an nd_character_store.
//
// Each character plans its whole tick against the bodies that it cannot push. Its rigid body then
// follows that plan through the solver, which adds the effects of dynamic bodies and joints.
#ifndef ND_CHARACTER_STEP_H
#define ND_CHARACTER_STEP_H

#include "move_state.h"

// A character can jump, land, be crushed and hit several things in one tick.
#define ND_EVENTS_PER_CHARACTER (3 + ND_MAX_HITS)

// Plans each character's move, and gives its body the velocity that follows the plan. Fails only
// for lack of memory, and has then changed nothing.
bool nd_plan_characters(void *subsystem_state, const nd_step *step);

// Restores the velocities that nd_plan_characters changed, if it has run in this tick.
void nd_cancel_plans(void *subsystem_state, const nd_step *step);

// Edits the characters' contacts, before the solver runs, so that none resists a plan.
void nd_couple_characters(void *subsystem_state, const nd_step *step);

// After the solver: corrects the plans, moves the bodies to where the plans end, raises the
// characters' events and puts their weight on dynamic ground.
void nd_finish_characters(void *subsystem_state, const nd_step *step);

#endif
