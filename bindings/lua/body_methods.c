// The methods that act on a body. Most come in two forms: one takes and returns vec3 values, and
// one whose name ends in _xyz takes and returns plain numbers, so that it allocates nothing.
#include "arguments.h"
#include "pose.h"
#include "quat.h"
#include "registration.h"

// A call of a method in either form, while its arguments are being read.
typedef struct method_call {
    lua_State *L;
    const script_body *body;
    bool is_xyz;
    int next_argument; // The stack position of the first argument that has not been read.
} method_call;

static method_call begin_call(lua_State *L, bool is_xyz) {
    return (method_call){L, script_check_body(L, 1, "self"), is_xyz, 2};
}

static nd_point read_vector(method_call *call, const char *name) {
    int index = call->next_argument;
    call->next_argument += call->is_xyz ? 3 : 1;
    return call->is_xyz ? script_check_xyz(call->L, index, name)
                        : script_check_vec3(call->L, index, name);
}

// Reads the optional last argument of a method that applies a force or a torque. It also makes the
// checks that all those methods share.
static nd_force_mode read_force_mode(const method_call *call) {
    static const char *const modes[] = {"force", "acceleration", "impulse", "velocity_change",
                                        NULL};
    script_require_writable(call->L);
    script_limit_arguments(call->L, call->next_argument);
    return lua_isnoneornil(call->L, call->next_argument)
               ? ND_FORCE
               : (nd_force_mode)script_check_option(call->L, call->next_argument, "mode", modes);
}

// A force acts through one tick of physics. A paused tick has none, so its forces are dropped: they
// would otherwise add up until play resumed. An impulse acts at once, and is kept.
static bool is_dropped(const method_call *call, nd_force_mode mode) {
    const script_world *world = call->body->owner;
    bool is_paused = world->paused && world->tick_kind != TICK_ADVANCES;
    return is_paused && (mode == ND_FORCE || mode == ND_ACCELERATION);
}

static int return_vector(const method_call *call, nd_point value) {
    if (call->is_xyz) {
        return script_push_xyz(call->L, value);
    }
    script_push_vec3(call->L, value);
    return 1;
}

static int add_force(method_call call) {
    nd_vec3 force = script_narrow(read_vector(&call, "force"));
    nd_force_mode mode = read_force_mode(&call);
    nd_error error;
    script_check_ok(
        call.L,
        is_dropped(&call, mode) ||
            nd_body_add_force(call.body->owner->world, call.body->handle, force, mode, &error),
        &error);
    return 0;
}

static int add_force_at(method_call call) {
    nd_vec3 force = script_narrow(read_vector(&call, "force"));
    nd_point point = read_vector(&call, "point");
    nd_force_mode mode = read_force_mode(&call);
    nd_error error;
    script_check_ok(call.L,
                    is_dropped(&call, mode) ||
                        nd_body_add_force_at(call.body->owner->world, call.body->handle, force,
                                             point, mode, &error),
                    &error);
    return 0;
}

static int add_torque(method_call call) {
    nd_vec3 torque = script_narrow(read_vector(&call, "torque"));
    nd_force_mode mode = read_force_mode(&call);
    nd_error error;
    script_check_ok(
        call.L,
        is_dropped(&call, mode) ||
            nd_body_add_torque(call.body->owner->world, call.body->handle, torque, mode, &error),
        &error);
    return 0;
}

static int point_velocity(method_call call) {
    nd_point point = read_vector(&call, "point");
    nd_vec3 velocity;
    nd_error error;
    script_check_ok(call.L,
                    nd_body_point_velocity(call.body->owner->world, call.body->handle, point,
                                           &velocity, &error),
                    &error);
    return return_vector(&call, script_widen(velocity));
}

static int to_world(method_call call) {
    nd_pose pose = script_body_pose(call.L, call.body);
    return return_vector(
        &call,
        script_add_scaled(pose.position,
                          script_rotate(pose.rotation, read_vector(&call, "point"), false), 1));
}

static int to_local(method_call call) {
    nd_pose pose = script_body_pose(call.L, call.body);
    return return_vector(
        &call,
        script_rotate(pose.rotation,
                      script_add_scaled(read_vector(&call, "point"), pose.position, -1), true));
}

// Defines body_NAME and body_NAME_xyz, which both call NAME.
#define DEFINE_BOTH_FORMS(name)                                                                    \
    static int body_##name(lua_State *L) {                                                         \
        return name(begin_call(L, false));                                                         \
    }                                                                                              \
    static int body_##name##_xyz(lua_State *L) {                                                   \
        return name(begin_call(L, true));                                                          \
    }

DEFINE_BOTH_FORMS(add_force)
DEFINE_BOTH_FORMS(add_force_at)
DEFINE_BOTH_FORMS(add_torque)
DEFINE_BOTH_FORMS(point_velocity)
DEFINE_BOTH_FORMS(to_world)
DEFINE_BOTH_FORMS(to_local)

static int body_move_to(lua_State *L) {
    const script_body *body = script_check_body(L, 1, "self");
    script_require_writable(L);
    script_limit_arguments(L, 3);
    nd_pose pose = script_body_pose(L, body);
    pose.position = script_check_vec3(L, 2, "position");
    if (!lua_isnoneornil(L, 3)) {
        pose.rotation = script_check_quat(L, 3, "rotation");
    }
    nd_error error;
    script_check_ok(L, nd_body_move_to(body->owner->world, body->handle, pose, &error), &error);
    return 0;
}

static int body_destroy(lua_State *L) {
    const script_body *body = script_check_body(L, 1, "self");
    script_require_writable(L);
    lua_settop(L, 1);
    lua_getiuservalue(L, 1, OBJECT_WORLD);
    // The next events may still refer to the body. Keeping it for them is the only step that can
    // run out of memory, so it comes before anything changes.
    if (body->owner->listening) {
        lua_getiuservalue(L, 2, WORLD_DESTROYED_BODIES);
        lua_pushvalue(L, 1);
        lua_rawseti(L, -2, body->handle.generation);
    }
    nd_error error;
    script_check_ok(L, nd_body_destroy(body->owner->world, body->handle, &error), &error);
    lua_getiuservalue(L, 2, WORLD_BODIES);
    lua_pushnil(L);
    lua_rawseti(L, -2, (lua_Integer)body->handle.index + 1);
    lua_getiuservalue(L, 2, WORLD_FIND_CACHE);
    if (lua_getiuservalue(L, 1, OBJECT_NAME) == LUA_TSTRING) {
        lua_pushnil(L);
        lua_rawset(L, -3);
    }
    return 0;
}

void script_open_body_methods(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"add_force", body_add_force},
        {"add_force_xyz", body_add_force_xyz},
        {"add_force_at", body_add_force_at},
        {"add_force_at_xyz", body_add_force_at_xyz},
        {"add_torque", body_add_torque},
        {"add_torque_xyz", body_add_torque_xyz},
        {"point_velocity", body_point_velocity},
        {"point_velocity_xyz", body_point_velocity_xyz},
        {"to_world", body_to_world},
        {"to_world_xyz", body_to_world_xyz},
        {"to_local", body_to_local},
        {"to_local_xyz", body_to_local_xyz},
        {"move_to", body_move_to},
        {"destroy", body_destroy},
        {0},
    };
    script_add_methods(L, SCRIPT_BODY, methods);
}
