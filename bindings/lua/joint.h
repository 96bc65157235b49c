// Converting a joint's settings from Lua values. Each setting is both a field of the table that
// `world:joint` takes and a property of the joint.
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

// The fields of the table that `world:joint` takes, ending with NULL. The settings come first, in
// the order of script_joint_setting.
extern const char *const script_joint_fields[];

// The name of each nd_joint_type, ending with NULL.
extern const char *const script_joint_types[];

// Reads the value at stack position `index` into `settings`. For a limit, nil means no limit. For a
// breaking force or torque, nil means that it cannot break the joint.
void script_read_joint_setting(lua_State *L, int index, nd_joint_type type,
                               script_joint_setting which, nd_joint_settings *settings);

#endif
