// The working data of one tick: each awake hull, and each of its wheels against the ground.
#ifndef ND_WHEEL_CONTACT_H
#define ND_WHEEL_CONTACT_H

#include "wheel_store.h"

// A wheel is solved against ground that is within this many radii of it, since it may land there
// within the tick.
#define ND_NEAR_GROUND 0.25f

typedef struct nd_hull {
    uint32_t body;
    uint32_t count; // The number of wheels.
    struct nd_wheel_contact *contacts;
    bool has_joints;
    bool on_dynamic_ground; // If so, the hull is not solved in parallel with others.
    bool stays_awake;       // Whether a wheel is turning, or is about to.
} nd_hull;

// One wheel through one tick. Vectors are in world axes.
typedef struct nd_wheel_contact {
    nd_wheel_record *wheel;
    float share;   // The fraction of the hull's mass that the wheel's spring is sized for.
    float inertia; // About the axle.
    float stiffness, damper; // Of the strut.
    float bar; // The stiffness of the anti-roll bar, whose other end is on `opposite`.
    const nd_wheel_record *opposite;
    float torque; // The drive torque in this substep, without the differential's transfer.

    // What wheel_ground.c finds. The ground's normal is as if the ground did not turn in the tick.
    uint32_t ground; // The body that the wheel may touch in this tick, or ND_NONE.
    uint32_t subshape;
    bool found_ground;
    bool ground_moves, ground_turns;
    float start_compression, end_compression; // The second is a prediction.
    nd_vec3 middle_normal, normal_change, end_normal;
    float rise;            // How fast the ground comes up along its normal, in m/s.
    nd_vec3 belt_velocity; // The velocity of a conveyor's surface.
    float friction, rolling_resistance;
    nd_vec3 from_ground; // From the ground's centre to the hull's, when the tick starts.
    // The impulse on the ground for each unit of impulse on the hull, in kg. It is 0 unless the
    // ground is dynamic.
    float reaction;

    // What wheel_solver.c works out in each substep.
    nd_vec3 normal, forward, right;
    nd_vec3 arm, ground_arm; // From each body's centre to the contact point.
    float cosine;            // Between the normal and the strut.
    nd_vec3 displacement;    // Of the contact point over the ground, before the substep.
    float carcass;           // The stiffness of the tyre, or 0 if it has no grip.
    // The change in the contact point's velocity for a unit impulse, along the normal; and along,
    // across, and from one to the other of the tyre's two directions.
    float normal_response, tyre_response[3];
    float ground_response; // The most that the ground adds to any of those.
    // How much of the last velocity error the last solve corrected, from 0 for a slack spring to 1
    // for a rigid constraint.
    float rigidity;
    float load;       // The normal impulse.
    float impulse[2]; // The tyre's impulse.
} nd_wheel_contact;

#endif
