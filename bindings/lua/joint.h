// Converting a joint's settings to and from Lua values. Each setting is both a field of the table
// that `world:joint` takes and a property of the joint.
#ifndef SCRIPT_JOINT_H
#define SCRIPT_JOINT_H

#include "handles.h"

typedef enum script_joint_setting {
    // Each axis of a six_dof joint has these too.
    JOINT_MIN,
    JOINT_MAX,
    JOINT_MOTOR_SPEED,
    JOINT_MOTOR_FORCE,
    JOINT_SPRING_FREQUENCY,
    JOINT_SPRING_DAMPING,
    JOINT_SPRING_TARGET,
    JOINT_SPRING_STIFFNESS,
    JOINT_SPRING_DAMPER,
    JOINT_FRICTION,
    JOINT_AXIS_SETTING_COUNT,

    JOINT_TWIST_MIN = JOINT_AXIS_SETTING_COUNT,
    JOINT_TWIST_MAX,
    JOINT_LENGTH,
    JOINT_STEER,
    JOINT_STEER_FORCE,
    JOINT_BREAK_FORCE,
    JOINT_BREAK_TORQUE,
    JOINT_NUMBER_COUNT, // The settings before this are numbers.

    JOINT_COLLIDE = JOINT_NUMBER_COUNT,
    JOINT_TARGET_ROTATION,
    JOINT_FIRST_AXIS,
    JOINT_SETTING_COUNT = JOINT_FIRST_AXIS + ND_JOINT_AXES,
} script_joint_setting;

// In place of the index of a six_dof joint's axis: the joint as a whole.
#define WHOLE_JOINT (-1)

// The fields of the table that `world:joint` takes, ending with NULL. The settings come first, in
// the order of script_joint_setting.
extern const char *const script_joint_fields[];

// The name of each nd_joint_type, ending with NULL.
extern const char *const script_joint_types[];

// Returns the member that holds a setting which is a number.
float *script_joint_number(nd_joint_settings *settings, int axis, script_joint_setting which);

// Reads the value at stack position `index` into `settings`. For a limit, nil means no limit. For a
// breaking or steering force, nil means an infinite one.
void script_read_joint_setting(lua_State *L, int index, nd_joint_type type, int axis,
                               script_joint_setting which, nd_joint_settings *settings);

// Reads whichever settings the table at stack position `table` has, and marks those in `given`.
void script_read_joint_settings(lua_State *L, int table, nd_joint_type type,
                                nd_joint_settings *settings, bool given[JOINT_SETTING_COUNT]);

// Pushes a setting that is a number, or nil for a limit that is off and for an infinite force.
void script_push_joint_number(lua_State *L, nd_joint_settings *settings, int axis,
                              script_joint_setting which);

#endif
