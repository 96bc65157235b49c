// Reads a joint's settings from Lua values, and pushes them.
#include "joint.h"

#include "arguments.h"
#include "decimal.h"
#include "quat.h"

#include <math.h>

#define AXIS_FIELDS                                                                                \
    "min", "max", "motor_speed", "motor_force", "spring_frequency", "spring_damping",              \
        "spring_target", "spring_stiffness", "spring_damper", "friction"

// clang-format off
const char *const script_joint_fields[] = {
    AXIS_FIELDS,
    "twist_min", "twist_max", "length", "steer", "steer_force", "break_force", "break_torque",
    "collide", "target_rotation",
    "linear_x", "linear_y", "linear_z", "angular_x", "angular_y", "angular_z",
    "type", "name", "a", "b", "anchor", "anchor_b", "axis", "cone_axis", "suspension_axis", "frame", NULL,
};
// clang-format on
static const char *const axis_fields[] = {AXIS_FIELDS, NULL};
const char *const script_joint_types[] = {"fixed",    "ball",    "hinge", "slider",
                                          "distance", "six_dof", "wheel", NULL};

// The members that a joint's settings and each of its axes both have, in the order of AXIS_FIELDS.
#define AXIS_MEMBERS(s)                                                                            \
    &(s)->low, &(s)->high, &(s)->motor_speed, &(s)->motor_force, &(s)->spring_frequency,           \
        &(s)->spring_damping, &(s)->spring_target, &(s)->spring_stiffness, &(s)->spring_damper,    \
        &(s)->friction

float *script_joint_number(nd_joint_settings *s, int axis, script_joint_setting which) {
    if (axis != WHOLE_JOINT && which < JOINT_TWIST_MIN) {
        return (float *[]){AXIS_MEMBERS(&s->axes[axis])}[which];
    }
    return (float *[]){AXIS_MEMBERS(s), &s->twist_low,   &s->twist_high,  &s->length,
                       &s->steer,       &s->steer_force, &s->break_force, &s->break_torque}[which];
}

static bool is_twist(script_joint_setting which) {
    return which == JOINT_TWIST_MIN || which == JOINT_TWIST_MAX;
}

// Returns the flag that turns a limit on, or NULL if the setting is not a limit.
static bool *limit_flag(nd_joint_settings *settings, int axis, script_joint_setting which) {
    return is_twist(which)       ? &settings->twist_limited
           : which > JOINT_MAX   ? NULL
           : axis == WHOLE_JOINT ? &settings->limited
                                 : &settings->axes[axis].limited;
}

// The C API has one flag for both limits. So one that a script leaves out, while it gives the
// other, is as wide as can be: half a turn for an angle.
static void read_limit(lua_State *L, int index, nd_joint_type type, int axis,
                       script_joint_setting which, nd_joint_settings *settings) {
    script_joint_setting lower = is_twist(which) ? JOINT_TWIST_MIN : JOINT_MIN;
    bool is_angle = type == ND_JOINT_BALL || type == ND_JOINT_HINGE || axis >= ND_JOINT_AXES / 2,
         is_size = lower == JOINT_MIN && (type == ND_JOINT_BALL || type == ND_JOINT_DISTANCE),
         *limited = limit_flag(settings, axis, which);
    float most = is_angle ? (float)SCRIPT_PI : (float)ND_MAX_SIZE, least = is_size ? 0 : -most,
          *low = script_joint_number(settings, axis, lower),
          *high = script_joint_number(settings, axis, lower + 1);
    *low = *limited ? *low : least;
    *high = *limited ? *high : most;
    *(which == lower ? low : high) = !lua_isnil(L, index)
                                         ? script_check_float(L, index, script_joint_fields[which])
                                     : which == lower ? least
                                                      : most;
    *limited = !lua_isnil(L, index) || *low != least || *high != most;
}

// Raises if a setting belongs to another type of joint.
static void check_type_has(lua_State *L, nd_joint_type type, script_joint_setting which) {
    nd_joint_type owner = which == JOINT_LENGTH                                ? ND_JOINT_DISTANCE
                          : which == JOINT_STEER || which == JOINT_STEER_FORCE ? ND_JOINT_WHEEL
                          : is_twist(which) || which == JOINT_TARGET_ROTATION  ? ND_JOINT_BALL
                          : which >= JOINT_FIRST_AXIS                          ? ND_JOINT_SIX_DOF
                                                                               : type;
    if (owner != type) {
        script_fail(L, "only a %s joint has %s%s", script_joint_types[owner],
                    which == JOINT_LENGTH ? "a " : "", script_joint_fields[which]);
    }
}

static void read_number(lua_State *L, int index, nd_joint_type type, int axis,
                        script_joint_setting which, nd_joint_settings *settings) {
    if (limit_flag(settings, axis, which)) {
        read_limit(L, index, type, axis, which, settings);
    } else {
        *script_joint_number(settings, axis, which) =
            which >= JOINT_STEER_FORCE && lua_isnil(L, index)
                ? INFINITY
                : script_check_float(L, index, script_joint_fields[which]);
    }
}

// Reads whichever of the first `count` settings a table has. They must all be numbers.
static void read_numbers(lua_State *L, int table, nd_joint_type type, int axis,
                         script_joint_setting count, nd_joint_settings *settings, bool *given) {
    for (script_joint_setting which = 0; which < count; which++) {
        given[which] = script_get_field(L, table, script_joint_fields[which]);
        if (given[which]) {
            check_type_has(L, type, which);
            read_number(L, lua_gettop(L), type, axis, which, settings);
        }
    }
    if (given[JOINT_MOTOR_SPEED] && !given[JOINT_MOTOR_FORCE]) {
        script_fail(L,
                    "motor_speed needs motor_force, the most force or torque that the motor has");
    }
}

// Reads an axis of a six_dof joint: "locked", "free" or a table of its settings.
static void read_axis(lua_State *L, int index, int axis, nd_joint_settings *settings) {
    static const char *const states[] = {"free", "locked", NULL};
    const char *name = script_joint_fields[JOINT_FIRST_AXIS + axis];
    if (lua_type(L, index) != LUA_TSTRING && !lua_istable(L, index)) {
        script_fail(L, "%s must be \"locked\", \"free\" or a table such as { min = -1, max = 1 }",
                    name);
    }
    settings->axes[axis] = nd_joint_defaults(ND_JOINT_SIX_DOF).settings.axes[axis];
    settings->axes[axis].locked =
        !lua_istable(L, index) && script_check_option(L, index, name, states);
    if (lua_istable(L, index)) {
        bool given[JOINT_AXIS_SETTING_COUNT];
        script_check_fields(L, index, axis_fields);
        read_numbers(L, index, ND_JOINT_SIX_DOF, axis, JOINT_AXIS_SETTING_COUNT, settings, given);
    }
}

void script_read_joint_setting(lua_State *L, int index, nd_joint_type type, int axis,
                               script_joint_setting which, nd_joint_settings *settings) {
    const char *name = script_joint_fields[which];
    check_type_has(L, type, which);
    if (which < JOINT_NUMBER_COUNT) {
        read_number(L, index, type, axis, which, settings);
    } else if (which == JOINT_COLLIDE) {
        settings->collide = script_check_boolean(L, index, name);
    } else if (which == JOINT_TARGET_ROTATION) {
        settings->target_rotation = script_check_quat(L, index, name);
    } else {
        read_axis(L, index, (int)which - JOINT_FIRST_AXIS, settings);
    }
}

void script_read_joint_settings(lua_State *L, int table, nd_joint_type type,
                                nd_joint_settings *settings, bool given[JOINT_SETTING_COUNT]) {
    read_numbers(L, table, type, WHOLE_JOINT, JOINT_NUMBER_COUNT, settings, given);
    for (script_joint_setting which = JOINT_NUMBER_COUNT; which < JOINT_SETTING_COUNT; which++) {
        given[which] = script_get_field(L, table, script_joint_fields[which]);
        if (given[which]) {
            script_read_joint_setting(L, lua_gettop(L), type, WHOLE_JOINT, which, settings);
        }
    }
}

void script_push_joint_number(lua_State *L, nd_joint_settings *settings, int axis,
                              script_joint_setting which) {
    const bool *limited = limit_flag(settings, axis, which);
    float number = *script_joint_number(settings, axis, which);
    if ((limited && !*limited) || isinf(number)) {
        lua_pushnil(L);
    } else {
        lua_pushnumber(L, script_float_as_decimal(number));
    }
}
