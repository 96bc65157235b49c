// Joints between two bodies, or between a body and the world. Destroying either body destroys the
// joint.
#ifndef NADIR_JOINT_H
#define NADIR_JOINT_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

// A handle to a joint, with the same rules as nd_body.
typedef struct nd_joint {
    uint32_t index;
    uint32_t generation;
} nd_joint;

// Most types have one coordinate, called the joint's position, on which limits, a motor, a spring
// and friction act. A joint's axis is the X axis of its frames. The comments give each type's
// position.
typedef enum nd_joint_type {
    ND_JOINT_FIXED, // Allows no relative motion.
    // The angle between A's axis and B's, on which only an upper limit acts. The motor and the
    // spring drive the joint to `target_rotation`.
    ND_JOINT_BALL,
    ND_JOINT_HINGE,  // The angle about the axis: from -pi to pi, unless its limits go further.
    ND_JOINT_SLIDER, // The offset along the axis.
    // The distance between the two frames. It is held at `length`, unless the limits, the motor,
    // the spring or friction is on.
    ND_JOINT_DISTANCE,
    ND_JOINT_SIX_DOF, // Has no position. Each of its six `axes` has settings of its own.
    // The travel of the suspension, along the Y axis of A's frame. The limits and the spring act on
    // it, and it is rigid with neither. The wheel, B, steers about that axis too. It spins about
    // its X axis, where the motor and friction act.
    ND_JOINT_WHEEL,
} nd_joint_type;

// A six_dof joint's axes are the offsets along the X, Y and Z of A's frame, and then the angles
// about them.
#define ND_JOINT_AXES 6

// One axis of a six_dof joint. The fields mean what they do in nd_joint_settings.
typedef struct nd_joint_axis {
    bool locked; // A locked axis is held at 0, and its other fields do nothing.
    bool limited;
    float low, high;
    float motor_speed, motor_force;
    float spring_frequency, spring_damping, spring_target;
    float spring_stiffness, spring_damper;
    float friction;
} nd_joint_axis;

// A joint's adjustable settings. Where the position is an angle, speeds are in rad/s and forces are
// torques.
typedef struct nd_joint_settings {
    bool limited; // Whether the position is kept from `low` to `high`.
    float low, high;
    // The target speed and maximum force. A force of 0 is off. For a ball joint, the speed is the
    // most at which it turns toward its target, and 0 is no limit.
    float motor_speed, motor_force;
    // Hz, for the two bodies alone. For a wheel, it is for A's mass shared among its wheels. 0
    // turns the spring off.
    float spring_frequency;
    float spring_damping; // The damping ratio: 1 is critical damping.
    float spring_target;  // The position at which the spring is at rest.
    float length;         // For a distance joint, in metres.
    // The joint is destroyed if its load exceeds either. Both are infinite by default.
    float break_force, break_torque;
    bool collide; // Whether the two bodies still collide with each other.

    // A spring in N/m and N s/m, in place of a frequency and a damping ratio.
    float spring_stiffness, spring_damper;
    float friction; // The force that resists any motion.

    // For a ball joint: whether B's twist about the axis is kept from `twist_low` to `twist_high`.
    bool twist_limited;
    float twist_low, twist_high;
    // For a ball joint: the centre of its cone in A's frame, from which the tilt and the twist are
    // measured. All zeros counts as the X axis.
    nd_vec3 cone_axis;
    // For a ball joint: the `rotation` of nd_joint_state that the motor and the spring drive to.
    // All zeros counts as no rotation.
    nd_quat target_rotation;

    // For a wheel: the angle to steer to, clockwise about Y, and the most torque to use for that.
    // The torque is infinite by default, and with 0 the wheel swivels freely.
    float steer, steer_force;

    nd_joint_axis axes[ND_JOINT_AXES]; // For a six_dof joint. All are locked by default.
} nd_joint_settings;

// What a joint is created from. Start from nd_joint_defaults().
typedef struct nd_joint_def {
    nd_joint_type type;
    nd_body a, b;             // `a` may be all zeros, to attach `b` to the world.
    nd_pose frame_a, frame_b; // The joint's frame on each body, relative to that body's origin.
    nd_joint_settings settings;
} nd_joint_def;

typedef struct nd_joint_state {
    float position, speed;
    float force, torque; // The peak load in the last tick in which the joint was awake.
    // How far B has turned about the axis, counting whole turns, and how fast it is turning. For a
    // ball joint, this is its twist.
    double angle;
    float spin;
    // How far B is turned from the pose in which the two frames agree, in A's own axes.
    nd_quat rotation;
    float positions[ND_JOINT_AXES], speeds[ND_JOINT_AXES]; // For a six_dof joint.
} nd_joint_state;

nd_joint_def nd_joint_defaults(nd_joint_type type);

// Returns the joint frame for a body at `pose`, from an anchor point and a unit axis that are both
// in world space.
nd_pose nd_joint_frame(nd_pose pose, nd_point anchor, nd_vec3 axis);
// The same, for a wheel or a six_dof joint: the frame's Y axis is as near to `up` as it can be.
nd_pose nd_joint_frame_with_up(nd_pose pose, nd_point anchor, nd_vec3 axis, nd_vec3 up);

bool nd_joint_create(nd_world *world, const nd_joint_def *def, nd_joint *joint, nd_error *error);
bool nd_joint_destroy(nd_world *world, nd_joint joint, nd_error *error);
bool nd_joint_get_def(const nd_world *world, nd_joint joint, nd_joint_def *def, nd_error *error);
bool nd_joint_set_settings(nd_world *world, nd_joint joint, const nd_joint_settings *settings,
                           nd_error *error);
bool nd_joint_get_state(const nd_world *world, nd_joint joint, nd_joint_state *state,
                        nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
