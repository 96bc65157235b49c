// What a scene stores for each joint.
#ifndef ND_JOINT_RECORD_H
#define ND_JOINT_RECORD_H

#include "nadir/joint.h"

// A joint measures B against A by six coordinates: three of translation, then three of rotation.
// joint_geometry.h says what they are for each type. A ball and a distance joint have their own.
enum {
    ND_DISTANCE = 0,
    ND_FIRST_ANGLE = 3,
    ND_TWIST = ND_FIRST_ANGLE, // The angle about the joint's axis.
    ND_SWING,                  // A ball joint's tilt, or a wheel's steering.
    ND_BALL_DRIVE,             // Stands for a ball joint's whole rotation, and so has three rows.
};

// What a row of a joint does to its coordinate.
typedef enum nd_row_law {
    ND_LAW_LOCK,
    ND_LAW_LIMIT,
    ND_LAW_SPRING,
    ND_LAW_MOTOR,    // Holds a speed, with a limited force.
    ND_LAW_SERVO,    // Moves toward a position, with a limited force.
    ND_LAW_FRICTION, // Holds still, with a limited force.
    ND_LAW_SWAY,     // Steadies a taut distance joint sideways: see linkage_stiffness.h.
    ND_LAWS,
    ND_LAW_WEAK_FRICTION = ND_LAWS, // A ball joint's friction, with no rows: see ball_friction.h.
} nd_row_law;

// Which rows a joint has. Joints with the same layout can be solved side by side in SIMD lanes.
typedef struct nd_joint_layout {
    uint8_t type;                // An nd_joint_type.
    uint8_t middle_axis;         // The second of the joint's three Euler angles: 0, 1 or 2.
    uint8_t laws[ND_JOINT_AXES]; // For each coordinate, bit n is set if it has a row of law n.
} nd_joint_layout;

// A six_dof joint has the most rows: a limit, a spring, a motor and friction on each axis.
#define ND_MAX_JOINT_ROWS (4 * ND_JOINT_AXES)

// Follows a limit or a length that scripts change, so that a winch gives its load a real velocity.
typedef struct nd_moving_bound {
    float value, step; // The bound in the last tick, and how much it had changed by then.
} nd_moving_bound;

// The fields that every tick reads come first.
typedef struct nd_joint_record {
    uint32_t generation; // 0 in a free record.
    uint32_t bodies[2];  // A and B. A is ND_NONE for a joint to the world.
    // The next joint in A's list and in B's. In a free record, `next[0]` is the next free one.
    uint32_t next[2];
    nd_joint_layout layout;
    bool breakable;      // Whether the settings have a finite breaking force or torque.
    bool running;        // Whether it has a motor with a speed, which keeps its bodies awake.
    bool broken;         // Set by the solver, which removes the joint before the tick ends.
    float force, torque; // The peak load in the last tick.
    nd_pose frames[2];
    float impulses[ND_MAX_JOINT_ROWS];        // Each row's impulse in the last substep.
    float angles[3], turns[3];                // Each angle from -pi to pi, and its whole turns.
    nd_quat cone;                             // For a ball joint: turns X to the `cone_axis`.
    nd_moving_bound bounds[ND_JOINT_AXES][2]; // Each coordinate's lower and upper bound.
    nd_joint_settings settings;
} nd_joint_record;

#endif
