// Defines the joint type, with its properties and methods, and the type of a six_dof joint's axis.
#include "joint.h"

#include "arguments.h"
#include "pose.h"
#include "quat.h"
#include "registration.h"

// One axis of a six_dof joint. Its user value is the joint, which keeps the world alive.
typedef struct script_joint_axis {
    script_joint joint;
    int axis;
} script_joint_axis;

static void get_def(lua_State *L, const script_joint *joint, nd_joint_def *def) {
    if (joint->owner->destroyed ||
        !nd_joint_get_def(joint->owner->world, joint->handle, def, NULL)) {
        script_fail(L, "the joint has been destroyed or has broken (check .valid first)");
    }
}

// Returns the joint at stack position 1, and fills in its `def`. Raises if the joint no longer
// exists.
static const script_joint *self(lua_State *L, nd_joint_def *def) {
    const script_joint *joint = script_check_self(L, SCRIPT_JOINT);
    get_def(L, joint, def);
    return joint;
}

// Like `self`, for either a joint or one of its axes.
static script_joint_axis self_or_axis(lua_State *L, nd_joint_def *def) {
    const script_joint_axis *axis = script_to_object(L, 1, SCRIPT_JOINT_AXIS);
    if (!axis) {
        return (script_joint_axis){*self(L, def), WHOLE_JOINT};
    }
    get_def(L, &axis->joint, def);
    return *axis;
}

static void get_setting(lua_State *L, int which) {
    nd_joint_def def;
    script_joint_axis target = self_or_axis(L, &def);
    if (which < JOINT_NUMBER_COUNT) {
        script_push_joint_number(L, &def.settings, target.axis, (script_joint_setting)which);
    } else if (which == JOINT_COLLIDE) {
        lua_pushboolean(L, def.settings.collide);
    } else if (which == JOINT_TARGET_ROTATION) {
        script_push_quat(L, def.settings.target_rotation);
    } else if (def.type != ND_JOINT_SIX_DOF) {
        lua_pushnil(L);
    } else {
        script_joint_axis *axis = script_new_object(L, SCRIPT_JOINT_AXIS, sizeof *axis, 1);
        *axis = (script_joint_axis){target.joint, which - JOINT_FIRST_AXIS};
        lua_pushvalue(L, 1);
        lua_setiuservalue(L, -2, 1);
    }
}

static void store_settings(lua_State *L, script_joint joint, const nd_joint_settings *settings) {
    nd_error error;
    script_check_ok(L, nd_joint_set_settings(joint.owner->world, joint.handle, settings, &error),
                    &error);
}

static void set_setting(lua_State *L, int which) {
    nd_joint_def def;
    script_joint_axis target = self_or_axis(L, &def);
    script_require_writable(L);
    script_read_joint_setting(L, 3, def.type, target.axis, (script_joint_setting)which,
                              &def.settings);
    store_settings(L, target.joint, &def.settings);
}

static void get_locked(lua_State *L, int tag) {
    (void)tag;
    nd_joint_def def;
    int axis = self_or_axis(L, &def).axis;
    lua_pushboolean(L, def.settings.axes[axis].locked);
}

static void set_locked(lua_State *L, int tag) {
    (void)tag;
    nd_joint_def def;
    script_joint_axis target = self_or_axis(L, &def);
    script_require_writable(L);
    def.settings.axes[target.axis].locked = script_check_boolean(L, 3, "locked");
    store_settings(L, target.joint, &def.settings);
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
    TORQUE,
    ANGLE,
    SPIN,
    ROTATION
};

static void get_measure(lua_State *L, int tag) {
    nd_joint_def def;
    script_joint_axis target = self_or_axis(L, &def);
    nd_joint_state state;
    nd_error error;
    script_check_ok(
        L, nd_joint_get_state(target.joint.owner->world, target.joint.handle, &state, &error),
        &error);
    if (target.axis != WHOLE_JOINT) {
        lua_pushnumber(L, (tag == POSITION ? state.positions : state.speeds)[target.axis]);
    } else if (tag == ROTATION) {
        script_push_quat(L, state.rotation);
    } else {
        lua_pushnumber(L, (double[]){state.position, state.speed, state.force, state.torque,
                                     state.angle, state.spin}[tag - POSITION]);
    }
}

static void get_identity(lua_State *L, int tag) {
    nd_joint_def def;
    self(L, &def);
    if (tag == TYPE) {
        lua_pushstring(L, script_joint_types[def.type]);
    } else if (tag == B && def.a.generation == 0) {
        lua_pushnil(L);
    } else {
        lua_getiuservalue(L, 1, OBJECT_WORLD);
        script_push_body(L, -1, tag == A && def.a.generation != 0 ? def.a : def.b);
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
        {"type", get_identity, NULL, TYPE},
        {"a", get_identity, NULL, A},
        {"b", get_identity, NULL, B},
        {"point_a", get_anchor, NULL, A},
        {"point_b", get_anchor, NULL, B},
        {"position", get_measure, NULL, POSITION},
        {"speed", get_measure, NULL, SPEED},
        {"force", get_measure, NULL, FORCE},
        {"torque", get_measure, NULL, TORQUE},
        {"angle", get_measure, NULL, ANGLE},
        {"spin", get_measure, NULL, SPIN},
        {"rotation", get_measure, NULL, ROTATION},
        {0},
    };
    static const script_property axis_properties[] = {
        {"locked", get_locked, set_locked, 0},
        {"position", get_measure, NULL, POSITION},
        {"speed", get_measure, NULL, SPEED},
        {0},
    };
    script_define_class(L, SCRIPT_JOINT,
                        &(script_class){"joint", (luaL_Reg[]){{"destroy", joint_destroy}, {0}},
                                        (luaL_Reg[]){{"__tostring", joint_tostring}, {0}},
                                        .properties = properties});
    script_define_class(L, SCRIPT_JOINT_AXIS,
                        &(script_class){"joint axis", .properties = axis_properties});
    for (int which = 0; which < JOINT_SETTING_COUNT; which++) {
        script_property setting = {script_joint_fields[which], get_setting, set_setting, which};
        script_add_property(L, SCRIPT_JOINT, setting);
        if (which < JOINT_AXIS_SETTING_COUNT) {
            script_add_property(L, SCRIPT_JOINT_AXIS, setting);
        }
    }
}
