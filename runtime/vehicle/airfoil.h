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
    float separation; // From 0 to 1.
} nd_polar_point;

// Returns an angle of any size as one from -pi to pi.
float nd_wrap_angle(float angle);

// `angle` is the angle of attack. `deflection` replaces the one in the settings.
nd_polar_point nd_polar_at(const nd_wing_settings *wing, float angle, float deflection);

#endif
