// The engines, gearboxes and differentials of one hull, in one substep.
#ifndef ND_DRIVETRAIN_STEP_H
#define ND_DRIVETRAIN_STEP_H

#include "wheel_contact.h"

// The largest torque for each kilogram of a hull. It keeps the products that follow finite.
#define ND_MAX_SPECIFIC_TORQUE 1e12f

// Changes gear if it is time to, and adds each engine's torque to its wheels' contacts.
void nd_run_engines(const nd_wheel_store *store, const nd_hull *hull, float inverse_mass,
                    float substep);

// Evens out the spins of each drivetrain's wheels, as far as its differential can. The torque that
// this takes is kept as each wheel's `transfer`, which the next substep's tyres feel.
void nd_solve_differentials(const nd_wheel_store *store, const nd_hull *hull, float substep);

#endif
