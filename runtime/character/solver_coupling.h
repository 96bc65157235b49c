// Couples a character's plan to the rigid-body solver, and reads back what the solver added to it.
#ifndef ND_SOLVER_COUPLING_H
#define ND_SOLVER_COUPLING_H

#include "move_plan.h"

// Gives the character's body the velocity and acceleration that take it to where the plan ends.
void nd_submit_plan(nd_scene *scene, const nd_character *before, nd_move_plan *plan);

// Changes the body's contacts so that none resists the plan itself.
void nd_couple_plan(nd_scene *scene, nd_move_plan *plan);

// Corrects the plan by however the solver's result differs from it. This only reads the scene, and
// what nd_submit_plan left in `plans`, which are those of all the characters.
void nd_reconcile_plan(const nd_character *before, nd_move_plan *plan, const nd_move_plan *plans);

// Returns the force, in newtons, that a character's weight puts on dynamic ground beyond what the
// solver has applied.
nd_vec3 nd_weight_on_ground(nd_move_plan *plan);

#endif
