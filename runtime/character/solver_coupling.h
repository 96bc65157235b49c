// Putting a plan to the solver, and reading back what the solver added to it.
#ifndef ND_SOLVER_COUPLING_H
#define ND_SOLVER_COUPLING_H

#include "move_plan.h"

// Gives the body the velocity and acceleration that take it where the plan ends.
void nd_submit_plan(nd_scene *scene, const nd_character *before, nd_move_plan *plan);

// Changes the body's contacts so that none resists the plan itself.
void nd_couple_plan(nd_scene *scene, nd_move_plan *plan);

// Mends the plan by what the solver did otherwise. It only reads the scene.
void nd_reconcile_plan(const nd_character *before, nd_move_plan *plan);

// What a character's weight does to dynamic ground, beyond what the solver has done. Newtons.
nd_vec3 nd_weight_on_ground(nd_move_plan *plan);

#endif
