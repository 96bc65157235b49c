// The joint type's settings, which are both fields of its table and properties.
#ifndef SCRIPT_JOINT_H
#define SCRIPT_JOINT_H

#include "handles.h"

typedef enum script_joint_setting {
    JOINT_MIN,
    JOINT_MAX,
    JOINT_MOTOR_SPEED,
    JOINT_MOTOR_FORCE,
    JOINT_SPRING_FREQUENCY,
    JOINT_SPRING_DAMPING,
    JOINT_SPRING_TARGET,
    JOINT_LENGTH,
    JOINT_BREAK_FORCE,
    JOINT_BREAK_TORQUE,
    JOINT_COLLIDE,
    JOINT_SETTING_COUNT,
} script_joint_setting;

// The settings in that order, then the other fields. Both lists end with NULL.
extern const char *const script_joint_fields[];
extern const char *const script_joint_types[];

// A nil limit or breaking load is none.
void script_read_joint_setting(lua_State *L, int index, nd_joint_type type,
                               script_joint_setting which, nd_joint_settings *settings);

#endif
