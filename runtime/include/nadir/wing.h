// Wings, and the air that they fly through. A wing is destroyed with the body that it is on.
#ifndef NADIR_WING_H
#define NADIR_WING_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ND_MAX_WINGS 1000000
#define ND_MAX_BODY_WINGS 256 // Wings on one body.

// The air, which is the same throughout a world. Only wings feel it.
typedef struct nd_air {
    nd_vec3 wind;  // The air's velocity, in m/s. Zero by default.
    float density; // In kg/m^3. 1.225 by default, and 0 is a vacuum.
} nd_air;

nd_air nd_world_get_air(const nd_world *world);
// A change wakes the bodies that have wings.
bool nd_world_set_air(nd_world *world, nd_air air, nd_error *error);

// A handle to a wing, with the same rules as nd_body.
typedef struct nd_wing {
    uint32_t index;
    uint32_t generation;
} nd_wing;

// A whole wing, from tip to tip, with a symmetric section. Vectors are in the body's frame, and
// angles are in radians. The wing's right is cross(forward, normal).
typedef struct nd_wing_settings {
    nd_vec3 at;      // The middle of the span, a quarter of the chord behind the leading edge.
    nd_vec3 normal;  // The way that positive lift points.
    nd_vec3 forward; // The way that the leading edge faces. Only its part across `normal` counts.
    float area;      // In m^2.
    float aspect_ratio;   // The square of the span, over the area.
    float incidence;      // How far the leading edge is raised.
    float dihedral;       // How far each tip is raised.
    float stall_angle;    // The angle of attack at which the flow starts to separate.
    float zero_lift_drag; // The drag coefficient when there is no lift.
    float efficiency;     // Oswald's span efficiency, which divides the induced drag.
    float flap;           // The fraction of the chord that the control surface takes up.
    float deflection;     // The control surface's angle. A positive one adds lift.
    float aileron;        // Added to the left half's deflection, and taken from the right half's.
} nd_wing_settings;

// What a wing did in the last tick in which its body was awake.
typedef struct nd_wing_state {
    nd_body body;
    nd_vec3 force;         // In newtons, in world axes.
    float lift, drag;      // The parts of the force across and along the airflow, in newtons.
    float airspeed;        // In m/s.
    float angle_of_attack; // From -pi to pi, with the incidence.
    float stall;           // From 0, where the flow is attached, to 1, where all has separated.
} nd_wing_state;

typedef struct nd_wing_coefficients {
    float lift, drag;
} nd_wing_coefficients;

nd_wing_settings nd_wing_defaults(void);
// Mounts a wing on a dynamic body.
bool nd_wing_create(nd_world *world, nd_body body, const nd_wing_settings *settings, nd_wing *wing,
                    nd_error *error);
bool nd_wing_destroy(nd_world *world, nd_wing wing, nd_error *error);
// Either `settings` or `state` may be NULL.
bool nd_wing_get(const nd_world *world, nd_wing wing, nd_wing_settings *settings,
                 nd_wing_state *state, nd_error *error);
bool nd_wing_set(nd_world *world, nd_wing wing, const nd_wing_settings *settings, nd_error *error);
// Iterates over a world's wings, as nd_body_next does over its bodies.
bool nd_wing_next(const nd_world *world, nd_wing *wing);

// Finds a point of a wing's polar: its coefficients at an angle of attack, with its present
// `deflection`. A force is its coefficient times area * density * airspeed^2 / 2.
bool nd_wing_get_coefficients(const nd_world *world, nd_wing wing, float angle_of_attack,
                              nd_wing_coefficients *coefficients, nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
