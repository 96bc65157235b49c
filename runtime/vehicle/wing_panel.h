// The force of the air on each half of a wing, and how that force changes with the half's velocity.
//
// Each half feels the air at its own middle. That gives a wing its roll damping, its ailerons and
// the effect of its dihedral.
#ifndef ND_WING_PANEL_H
#define ND_WING_PANEL_H

#include "maths.h"
#include "nadir/wing.h"

// The axes of the airflow at a panel.
enum {
    ND_LIFT_AXIS,
    ND_FLOW_AXIS, // The way that the panel moves through the air, leaving out the part along its
                  // span.
    ND_SPAN_AXIS,
    ND_PANEL_AXES
};

// Vectors are in the body's frame.
typedef struct nd_wing_panel {
    nd_vec3 arm;      // From the centre of mass.
    nd_vec3 velocity; // Through the air.
    nd_vec3 force;
    nd_vec3 axes[ND_PANEL_AXES];
    // How much the force falls for each m/s that the velocity gains along each axis.
    nd_vec3 damping[ND_PANEL_AXES];
    float angle_of_attack, deflection, separation;
} nd_wing_panel;

// Fills in a wing's left and right panels. `center` is the body's centre of mass, and `motion` is
// its velocity through the air, both in its own frame.
void nd_make_panels(nd_wing_panel panels[2], const nd_wing_settings *wing, nd_vec3 center,
                    nd_velocity motion, float density);

#endif
