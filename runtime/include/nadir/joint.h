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

// Each type but the fixed joint has one coordinate, called its position, on which limits, a motor
// and a spring act. A joint's axis is the X axis of its frames. The comments give each type's
// position.
typedef enum nd_joint_type {
    ND_JOINT_FIXED,  // Allows no relative motion.
    ND_JOINT_BALL,   // The angle between A's axis and B's. Only an upper limit can act on it.
    ND_JOINT_HINGE,  // The angle about the axis, from -pi to pi.
    ND_JOINT_SLIDER, // The offset along the axis.
    // The distance between the two frames. It is held at `length`, unless the limits, the motor or
    // the spring is on.
    ND_JOINT_DISTANCE,
} nd_joint_type;

// A joint's adjustable settings. Where the position is an angle, speeds are in rad/s and the
// motor's force is a torque.
typedef struct nd_joint_settings {
    bool limited; // Whether the position is kept from `low` to `high`.
    float low, high;
    float motor_speed, motor_force; // The target speed and maximum force. A force of 0 is off.
    float spring_frequency;         // Hz. 0 turns the spring off.
    float spring_damping;           // The damping ratio: 1 is critical damping.
    float spring_target;            // The position at which the spring is at rest.
    float length;                   // For a distance joint, in metres.
    // The joint is destroyed if its load exceeds either. Both are infinite by default.
    float break_force, break_torque;
    bool collide; // Whether the two bodies still collide with each other.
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
} nd_joint_state;

nd_joint_def nd_joint_defaults(nd_joint_type type);

// Returns the joint frame for a body at `pose`, from an anchor point and a unit axis that are both
// in world space.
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
