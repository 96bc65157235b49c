// Joints between two bodies, or between a body and the world. One ends when either body does.
#ifndef NADIR_JOINT_H
#define NADIR_JOINT_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

// A handle, with the same rules as a body's.
typedef struct nd_joint {
    uint32_t index;
    uint32_t generation;
} nd_joint;

// Each leaves B one measure of freedom against A, its "position", which limits, a motor and a
// spring act on. The axis is the X of the joint's frames.
typedef enum nd_joint_type {
    ND_JOINT_FIXED,    // None.
    ND_JOINT_BALL,     // The angle between the two axes. It takes an upper limit only.
    ND_JOINT_HINGE,    // The angle about the axis, from -pi to pi.
    ND_JOINT_SLIDER,   // The offset along the axis.
    ND_JOINT_DISTANCE, // The distance between the frames: `length`, unless one of those three is
                       // on.
} nd_joint_type;

// Forces are torques where the position is an angle.
typedef struct nd_joint_settings {
    bool limited;
    float low, high;
    float motor_speed, motor_force; // The motor is off while its force is 0.
    float spring_frequency;         // Hz. The spring is off while this is 0.
    float spring_damping;           // 1 is critical.
    float spring_target;
    float length;
    float break_force, break_torque; // Past either, the joint is destroyed. Infinite by default.
    bool collide;                    // Whether the two bodies still touch each other.
} nd_joint_settings;

typedef struct nd_joint_def {
    nd_joint_type type;
    nd_body a, b;             // `a` may be all zeros, for the world.
    nd_pose frame_a, frame_b; // Each relative to its body's origin.
    nd_joint_settings settings;
} nd_joint_def;

typedef struct nd_joint_state {
    float position, speed;
    float force, torque; // The most it bore in the last tick that it was awake.
} nd_joint_state;

nd_joint_def nd_joint_defaults(nd_joint_type type);

// The frame that a body at `pose` has for an anchor and a unit axis in the world.
nd_pose nd_joint_frame(nd_pose pose, nd_point anchor, nd_vec3 axis);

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
