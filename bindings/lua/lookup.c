// Implements `world:bodies`, `world:joints` and `world:find`.
#include "arguments.h"
#include "callbacks.h"
#include "component.h"
#include "registration.h"

#include <stdlib.h>

// Sorts handles oldest first. A later object always has a higher generation.
static int compare_age(const void *a, const void *b) {
    uint32_t first = ((const nd_body *)a)->generation, second = ((const nd_body *)b)->generation;
    return (first > second) - (first < second);
}

static int world_bodies(lua_State *L) {
    const nd_world *world = script_check_world(L, 1)->world;
    size_t capacity = nd_world_describe(world).bodies, count = 0;
    nd_body *handles = lua_newuserdatauv(L, capacity * sizeof *handles, 0);
    lua_createtable(L, (int)capacity, 0);
    for (nd_body body = {0}; count < capacity && nd_body_next(world, &body);) {
        handles[count++] = body;
    }
    qsort(handles, count, sizeof *handles, compare_age);
    for (size_t i = 0; i < count; i++) {
        script_push_body(L, 1, handles[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

// Pushes a list of the joints of the world at stack position 1, oldest first.
static void list_joints(lua_State *L) {
    lua_getiuservalue(L, 1, WORLD_JOINTS);
    size_t capacity = lua_rawlen(L, -1), count = 0;
    nd_body *handles = lua_newuserdatauv(L, capacity * sizeof *handles, 0);
    for (size_t i = 0; i < capacity; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -2, (lua_Integer)i + 1);
        const script_joint *joint = lua_touserdata(L, -1);
        if (joint && script_joint_is_valid(joint)) {
            handles[count++] = (nd_body){joint->handle.index, joint->handle.generation};
        }
    }
    qsort(handles, count, sizeof *handles, compare_age);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, -3, (lua_Integer)handles[i].index + 1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int world_joints(lua_State *L) {
    script_check_world(L, 1);
    list_joints(L);
    return 1;
}

// Pushes the oldest joint that has the name at stack position 2, or nil.
static void find_joint(lua_State *L) {
    list_joints(L);
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        lua_getiuservalue(L, -1, OBJECT_NAME);
        bool has_name = lua_rawequal(L, -1, 2);
        lua_pop(L, 1);
        if (has_name) {
            break;
        }
    }
}

// Pushes the oldest body that has the name at stack position 2, or nil. The stack must hold exactly
// three values.
static void find_body(lua_State *L, const nd_world *world) {
    nd_body oldest = {0};
    for (nd_body body = {0}; nd_body_next(world, &body);) {
        script_push_body(L, 1, body);
        if (lua_isuserdata(L, -1) && lua_getiuservalue(L, -1, OBJECT_NAME) &&
            lua_rawequal(L, -1, 2) &&
            (oldest.generation == 0 || body.generation < oldest.generation)) {
            oldest = body;
        }
        lua_settop(L, 3);
    }
    if (oldest.generation == 0) {
        lua_pushnil(L);
    } else {
        script_push_body(L, 1, oldest);
    }
}

// Looks among the bodies, then the joints, then the components, then what the Lua library makes.
// The cache of bodies goes at stack position 3, and the body at 4.
static int world_find(lua_State *L) {
    const nd_world *world = script_check_world(L, 1)->world;
    script_check_string(L, 2, "name");
    lua_settop(L, 2);
    lua_getiuservalue(L, 1, WORLD_FIND_CACHE);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, 3) == LUA_TNIL) {
        lua_settop(L, 3);
        find_body(L, world);
        lua_pushvalue(L, 2);
        lua_pushvalue(L, 4);
        lua_rawset(L, 3);
    }
    if (lua_isnil(L, 4)) {
        find_joint(L);
        if (lua_isnil(L, -1)) {
            script_find_component(L);
        }
        if (lua_isnil(L, -1)) {
            lua_settop(L, 2);
            return script_forward_to_callback(L, SCRIPT_CALLBACK_FIND_SCRIPTED);
        }
        return 1;
    }
    // A vehicle or a character shares its name with its body. The script named the former, so
    // return that.
    if (lua_getiuservalue(L, 4, BODY_OWNER) == LUA_TNIL) {
        lua_settop(L, 4);
    }
    return 1;
}

void script_open_lookup(lua_State *L) {
    script_add_methods(
        L, SCRIPT_WORLD,
        (luaL_Reg[]){
            {"bodies", world_bodies}, {"joints", world_joints}, {"find", world_find}, {0}});
}
