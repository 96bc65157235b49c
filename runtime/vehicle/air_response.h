// Finds how the air changes one body's velocity over a tick, given the panels of all its wings.
#ifndef ND_AIR_RESPONSE_H
#define ND_AIR_RESPONSE_H

#include "wing_panel.h"

// Everything is in the body's frame, as it will be half-way through the tick.
typedef struct nd_air_problem {
    nd_wing_panel *panels;
    uint32_t panel_count;
    float dt;
    // A change of angular velocity turns the body, in this tick, by that change times this time.
    float turn_time;
    float inverse_mass;
    // The inverse mass and the inverse inertia of 1 kg of the body. Both must be positive definite.
    nd_sym3 linear_mobility, angular_mobility;
    nd_velocity motion;   // The velocity through the air at the start of the tick.
    nd_velocity applied;  // The change in velocity that gravity and other known forces will make.
    nd_velocity reaction; // The change that contacts and joints made in the last tick.
    bool jointed;
} nd_air_problem;

// Returns the change in velocity, and sets each panel's `force` to its mean over the tick.
nd_velocity nd_solve_air_response(const nd_air_problem *problem);

#endif
