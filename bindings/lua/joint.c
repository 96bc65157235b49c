// Defines the joint type, with its properties and methods.
#include "joint.h"

#include "arguments.h"
#include "decimal.h"
#include "pose.h"
#include "quat.h"
#include "registration.h"

#include <math.h>

const char *const script_joint_fields[] = {
    "min",
    "max",
    "motor_speed",
    "motor_force",
    "spring_frequency",
    "spring_damping",
    "spring_target",
    "length",
    "break_force",
    "break_torque",
    "collide",
    "type",
    "name",
    "a",
    "b",
    "anchor",
    "anchor_b",
    "axis",
    NULL,
};
const char *const script_joint_types[] = {"fixed", "ball", "hinge", "slider", "distance", NULL};

// Returns the member that holds a setting, for any setting but JOINT_COLLIDE.
static float *number_field(nd_joint_settings *s, script_joint_setting which) {
    float *numbers[] = {&s->low,
                        &s->high,
                        &s->motor_speed,
                        &s->motor_force,
                        &s->spring_frequency,
                        &s->spring_damping,
                        &s->spring_target,
                        &s->length,
                        &s->break_force,
                        &s->break_torque};
    return numbers[which];
}

// Returns the value of JOINT_MIN or JOINT_MAX that does not restrict the joint. The C API has one
// flag for both limits, so this stands in for a limit that a script leaves out while it gives the
// other.
static float widest_limit(nd_joint_type type, script_joint_setting which) {
    float widest =
        type == ND_JOINT_BALL || type == ND_JOINT_HINGE ? (float)SCRIPT_PI : (float)ND_MAX_SIZE;
    return which == JOINT_MAX                                   ? widest
           : type == ND_JOINT_BALL || type == ND_JOINT_DISTANCE ? 0
                                                                : -widest;
}

void script_read_joint_setting(lua_State *L, int index, nd_joint_type type,
                               script_joint_setting which, nd_joint_settings *settings) {
    const char *name = script_joint_fields[which];
    if (which == JOINT_COLLIDE) {
        settings->collide = script_check_boolean(L, index, name);
    } else if (which == JOINT_MIN || which == JOINT_MAX) {
        settings->low = settings->limited ? settings->low : widest_limit(type, JOINT_MIN);
        settings->high = settings->limited ? settings->high : widest_limit(type, JOINT_MAX);
        *number_field(settings, which) =
            lua_isnil(L, index) ? widest_limit(type, which) : script_check_float(L, index, name);
        settings->limited = !lua_isnil(L, index) ||
                            settings->low != widest_limit(type, JOINT_MIN) ||
                            settings->high != widest_limit(type, JOINT_MAX);
    } else if (which == JOINT_LENGTH && type != ND_JOINT_DISTANCE) {
        script_fail(L, "only a distance joint has a length");
    } else {
        *number_field(settings, which) = which >= JOINT_BREAK_FORCE && lua_isnil(L, index)
                                             ? INFINITY
                                             : script_check_float(L, index, name);
    }
}

// Returns the joint at stack position 1, and fills in its `def`. Raises if the joint no longer
// exists.
static const script_joint *self(lua_State *L, nd_joint_def *def) {
    const script_joint *joint = script_check_self(L, SCRIPT_JOINT);
    if (joint->owner->destroyed ||
        !nd_joint_get_def(joint->owner->world, joint->handle, def, NULL)) {
        script_fail(L, "the joint has been destroyed or has broken (check .valid first)");
    }
    return joint;
}

static void get_setting(lua_State *L, int tag) {
    script_joint_setting which = (script_joint_setting)tag;
    nd_joint_def def;
    self(L, &def);
    if (which == JOINT_COLLIDE) {
        lua_pushboolean(L, def.settings.collide);
    } else if ((which <= JOINT_MAX && !def.settings.limited) ||
               isinf(*number_field(&def.settings, which))) {
        lua_pushnil(L);
    } else {
        lua_pushnumber(L, script_float_as_decimal(*number_field(&def.settings, which)));
    }
}

static void set_setting(lua_State *L, int which) {
    nd_joint_def def;
    const script_joint *joint = self(L, &def);
    script_require_writable(L);
    script_read_joint_setting(L, 3, def.type, (script_joint_setting)which, &def.settings);
    nd_error error;
    script_check_ok(
        L, nd_joint_set_settings(joint->owner->world, joint->handle, &def.settings, &error),
        &error);
}

// The tags of the read-only properties.
//
// For a joint between a body and the world, the C API has the world as `a` and the body as `b`.
// Scripts see it the other way round: the body is `a`, and `b` is nil.
enum {
    TYPE,
    A,
    B,
    POSITION,
    SPEED,
    FORCE,
    TORQUE
};

static void get_state(lua_State *L, int tag) {
    nd_joint_def def;
    const script_joint *joint = self(L, &def);
    if (tag == TYPE) {
        lua_pushstring(L, script_joint_types[def.type]);
    } else if (tag == B && def.a.generation == 0) {
        lua_pushnil(L);
    } else if (tag == A || tag == B) {
        lua_getiuservalue(L, 1, OBJECT_WORLD);
        script_push_body(L, -1, tag == A && def.a.generation != 0 ? def.a : def.b);
    } else {
        nd_joint_state state;
        nd_error error;
        script_check_ok(L, nd_joint_get_state(joint->owner->world, joint->handle, &state, &error),
                        &error);
        lua_pushnumber(
            L, (float[]){state.position, state.speed, state.force, state.torque}[tag - POSITION]);
    }
}

// Pushes the position in the world of the anchor on side A or B, as scripts name the sides.
static void get_anchor(lua_State *L, int tag) {
    nd_joint_def def;
    const script_joint *joint = self(L, &def);
    bool is_side_a = (tag == A) == (def.a.generation != 0);
    script_body body = {joint->owner, is_side_a ? def.a : def.b};
    nd_pose frame = is_side_a ? def.frame_a : def.frame_b;
    script_push_vec3(L, (body.handle.generation != 0
                             ? script_pose_to_world(script_body_pose(L, &body), frame)
                             : frame)
                            .position);
}

static void get_valid(lua_State *L, int tag) {
    (void)tag;
    lua_pushboolean(L, script_joint_is_valid(script_check_self(L, SCRIPT_JOINT)));
}

static int joint_destroy(lua_State *L) {
    nd_joint_def def;
    const script_joint *joint = self(L, &def);
    script_require_writable(L);
    nd_error error;
    script_check_ok(L, nd_joint_destroy(joint->owner->world, joint->handle, &error), &error);
    return 0;
}

static int joint_tostring(lua_State *L) {
    const script_joint *joint = script_check_self(L, SCRIPT_JOINT);
    lua_pushfstring(L, "joint %I%s", (lua_Integer)joint->handle.generation,
                    script_joint_is_valid(joint) ? "" : " (destroyed)");
    return 1;
}

void script_open_joint(lua_State *L) {
    static const script_property properties[] = {
        {"valid", get_valid, NULL, 0},
        {"name", script_get_user_value, NULL, OBJECT_NAME},
        {"world", script_get_user_value, NULL, OBJECT_WORLD},
        {"type", get_state, NULL, TYPE},
        {"a", get_state, NULL, A},
        {"b", get_state, NULL, B},
        {"point_a", get_anchor, NULL, A},
        {"point_b", get_anchor, NULL, B},
        {"position", get_state, NULL, POSITION},
        {"speed", get_state, NULL, SPEED},
        {"force", get_state, NULL, FORCE},
        {"torque", get_state, NULL, TORQUE},
        {"min", get_setting, set_setting, JOINT_MIN},
        {"max", get_setting, set_setting, JOINT_MAX},
        {"motor_speed", get_setting, set_setting, JOINT_MOTOR_SPEED},
        {"motor_force", get_setting, set_setting, JOINT_MOTOR_FORCE},
        {"spring_frequency", get_setting, set_setting, JOINT_SPRING_FREQUENCY},
        {"spring_damping", get_setting, set_setting, JOINT_SPRING_DAMPING},
        {"spring_target", get_setting, set_setting, JOINT_SPRING_TARGET},
        {"length", get_setting, set_setting, JOINT_LENGTH},
        {"break_force", get_setting, set_setting, JOINT_BREAK_FORCE},
        {"break_torque", get_setting, set_setting, JOINT_BREAK_TORQUE},
        {"collide", get_setting, set_setting, JOINT_COLLIDE},
        {0},
    };
    script_define_class(L, SCRIPT_JOINT,
                        &(script_class){"joint", (luaL_Reg[]){{"destroy", joint_destroy}, {0}},
                                        (luaL_Reg[]){{"__tostring", joint_tostring}, {0}},
                                        .properties = properties});
}
