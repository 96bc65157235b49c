// Checks what nadir/joint.h declared in 0.1.0, itself and through the headers that it included.
#ifndef RELEASED_JOINT_H
#define RELEASED_JOINT_H

#include "body.h"

FIRST_FIELD(nd_joint, index, uint32_t);
NEXT_FIELD(nd_joint, index, generation, uint32_t);

TYPE(enum, nd_joint_type);
VALUE(ND_JOINT_FIXED, 0);
VALUE(ND_JOINT_BALL, 1);
VALUE(ND_JOINT_HINGE, 2);
VALUE(ND_JOINT_SLIDER, 3);
VALUE(ND_JOINT_DISTANCE, 4);

FIRST_FIELD(nd_joint_settings, limited, bool);
NEXT_FIELD(nd_joint_settings, limited, low, float);
NEXT_FIELD(nd_joint_settings, low, high, float);
NEXT_FIELD(nd_joint_settings, high, motor_speed, float);
NEXT_FIELD(nd_joint_settings, motor_speed, motor_force, float);
NEXT_FIELD(nd_joint_settings, motor_force, spring_frequency, float);
NEXT_FIELD(nd_joint_settings, spring_frequency, spring_damping, float);
NEXT_FIELD(nd_joint_settings, spring_damping, spring_target, float);
NEXT_FIELD(nd_joint_settings, spring_target, length, float);
NEXT_FIELD(nd_joint_settings, length, break_force, float);
NEXT_FIELD(nd_joint_settings, break_force, break_torque, float);
NEXT_FIELD(nd_joint_settings, break_torque, collide, bool);

FIRST_FIELD(nd_joint_def, type, nd_joint_type);
NEXT_FIELD(nd_joint_def, type, a, nd_body);
NEXT_FIELD(nd_joint_def, a, b, nd_body);
NEXT_FIELD(nd_joint_def, b, frame_a, nd_pose);
NEXT_FIELD(nd_joint_def, frame_a, frame_b, nd_pose);
NEXT_FIELD(nd_joint_def, frame_b, settings, nd_joint_settings);

FIRST_FIELD(nd_joint_state, position, float);
NEXT_FIELD(nd_joint_state, position, speed, float);
NEXT_FIELD(nd_joint_state, speed, force, float);
NEXT_FIELD(nd_joint_state, force, torque, float);

FUNCTION(nd_joint_def, nd_joint_defaults, (nd_joint_type));
FUNCTION(nd_pose, nd_joint_frame, (nd_pose, nd_point, nd_vec3));
FUNCTION(bool, nd_joint_create, (nd_world *, const nd_joint_def *, nd_joint *, nd_error *));
FUNCTION(bool, nd_joint_destroy, (nd_world *, nd_joint, nd_error *));
FUNCTION(bool, nd_joint_get_def, (const nd_world *, nd_joint, nd_joint_def *, nd_error *));
FUNCTION(bool, nd_joint_set_settings,
         (nd_world *, nd_joint, const nd_joint_settings *, nd_error *));
FUNCTION(bool, nd_joint_get_state, (const nd_world *, nd_joint, nd_joint_state *, nd_error *));

#endif
