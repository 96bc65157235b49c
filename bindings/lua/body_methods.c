// The body type's methods. Most come in two forms: one takes and gives vectors, and one, ending in
// _xyz, takes and gives plain numbers and so allocates nothing.
#include "arguments.h"
#include "pose.h"
#include "quat.h"
#include "registration.h"

typedef struct call {
    lua_State *L;
    const script_body *body;
    bool plain;
    int next; // The argument to read.
} call;

static call begin(lua_State *L, bool plain) {
    return (call){L, script_check_body(L, 1, "self"), plain, 2};
}

static nd_point take_vector(call *c, const char *name) {
    int index = c->next;
    c->next += c->plain ? 3 : 1;
    return c->plain ? script_check_xyz(c->L, index, name) : script_check_vec3(c->L, index, name);
}

// The last argument of a push.
static nd_force_mode take_mode(const call *c) {
    static const char *const modes[] = {"force", "acceleration", "impulse", "velocity_change",
                                        NULL};
    script_require_writable(c->L);
    script_limit_arguments(c->L, c->next);
    return lua_isnoneornil(c->L, c->next)
               ? ND_FORCE
               : (nd_force_mode)script_check_option(c->L, c->next, "mode", modes);
}

static int give(const call *c, nd_point value) {
    if (c->plain) {
        return script_push_xyz(c->L, value);
    }
    script_push_vec3(c->L, value);
    return 1;
}

static int add_force(call c) {
    nd_vec3 force = script_narrow(take_vector(&c, "force"));
    nd_error error;
    script_check_ok(
        c.L, nd_body_add_force(c.body->owner->world, c.body->handle, force, take_mode(&c), &error),
        &error);
    return 0;
}

static int add_force_at(call c) {
    nd_vec3 force = script_narrow(take_vector(&c, "force"));
    nd_point point = take_vector(&c, "point");
    nd_error error;
    script_check_ok(c.L,
                    nd_body_add_force_at(c.body->owner->world, c.body->handle, force, point,
                                         take_mode(&c), &error),
                    &error);
    return 0;
}

static int add_torque(call c) {
    nd_vec3 torque = script_narrow(take_vector(&c, "torque"));
    nd_error error;
    script_check_ok(
        c.L,
        nd_body_add_torque(c.body->owner->world, c.body->handle, torque, take_mode(&c), &error),
        &error);
    return 0;
}

static int point_velocity(call c) {
    nd_point point = take_vector(&c, "point");
    nd_vec3 velocity;
    nd_error error;
    script_check_ok(
        c.L, nd_body_point_velocity(c.body->owner->world, c.body->handle, point, &velocity, &error),
        &error);
    return give(&c, script_widen(velocity));
}

static int to_world(call c) {
    nd_pose pose = script_body_pose(c.L, c.body);
    return give(&c, script_add_scaled(pose.position,
                                      script_rotate(pose.rotation, take_vector(&c, "point"), false),
                                      1));
}

static int to_local(call c) {
    nd_pose pose = script_body_pose(c.L, c.body);
    return give(&c, script_rotate(pose.rotation,
                                  script_add_scaled(take_vector(&c, "point"), pose.position, -1),
                                  true));
}

#define BOTH_FORMS(name)                                                                           \
    static int body_##name(lua_State *L) {                                                         \
        return name(begin(L, false));                                                              \
    }                                                                                              \
    static int body_##name##_xyz(lua_State *L) {                                                   \
        return name(begin(L, true));                                                               \
    }

BOTH_FORMS(add_force)
BOTH_FORMS(add_force_at)
BOTH_FORMS(add_torque)
BOTH_FORMS(point_velocity)
BOTH_FORMS(to_world)
BOTH_FORMS(to_local)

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
    if (body->owner->listening) { // First, as it alone can run out of memory.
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
