// A wing's polar: its lift and drag coefficients over the whole circle of angles of attack.
#ifndef ND_AIRFOIL_H
#define ND_AIRFOIL_H

#include "nadir/wing.h"

typedef struct nd_polar_point {
    float lift;
    float pressure_drag; // The drag coefficient, less `zero_lift_drag`.
    // How fast those two grow with the angle. Where the flow has separated, the lift's slope is an
    // upper bound, which is never negative, and the drag's is taken as 0.
    float lift_slope, drag_slope;
} nd_polar_point;

// Returns an angle of any size as one from -pi to pi.
float nd_wrap_angle(float angle);

// Returns how far the flow has separated, from 0 to 1. In both functions, `angle` is the angle of
// attack, and `deflection` replaces the one in the settings.
float nd_separation_at(const nd_wing_settings *wing, float angle, float deflection);
nd_polar_point nd_polar_at(const nd_wing_settings *wing, float angle, float deflection,
                           float separation);

#endif
