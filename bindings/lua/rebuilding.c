// Records the poses that a `build` declares while it runs again after a reload, and uses them for
// the poses and the queries that the script sees.
#include "rebuilding.h"

#include "functions.h"
#include "registration.h"
#include "vec3.h"

// The registry's key for a table that has, under each body's generation:
//   true     if the body is from before the reload, and has not been declared again yet
//   a pose   if the body has been declared again
//   nothing  if the body is new, or the script has moved it since
// For a character, the pose of its feet is under the negated generation instead.
#define DECLARED_POSES "nadir.declared"

// Queries ignore a body that play has moved further than this, in metres, from its declared
// position. The allowance is for a body that has only settled.
#define MAX_DISPLACEMENT 0.1

// A tick that `build` itself runs sees the world as it really is.
static bool is_rebuilding(lua_State *L, const script_world *world) {
    return script_context_of(L)->rebuilding_world == world && !world->stepping;
}

// Takes the world whose `build` is about to run again, or nil when that has ended.
static int set_rebuilding(lua_State *L) {
    const script_world *world = lua_isnoneornil(L, 1) ? NULL : script_check_world(L, 1);
    lua_newtable(L);
    for (nd_body body = {0}; world && nd_body_next(world->world, &body);) {
        lua_pushboolean(L, true);
        lua_rawseti(L, -2, body.generation);
    }
    lua_setfield(L, LUA_REGISTRYINDEX, DECLARED_POSES);
    script_context_of(L)->rebuilding_world = world;
    return 0;
}

void script_set_declared_pose(lua_State *L, const script_body *body, bool feet,
                              const nd_pose *pose) {
    if (!is_rebuilding(L, body->owner)) {
        return;
    }
    lua_Integer generation = body->handle.generation;
    lua_getfield(L, LUA_REGISTRYINDEX, DECLARED_POSES);
    lua_pushnil(L);
    lua_rawseti(L, -2, feet ? generation : -generation);
    if (pose) {
        *(nd_pose *)lua_newuserdatauv(L, sizeof *pose, 0) = *pose;
    } else {
        lua_pushnil(L);
    }
    lua_rawseti(L, -2, feet ? -generation : generation);
    lua_pop(L, 1);
}

void script_use_declared_pose(lua_State *L, const script_body *body, bool feet, nd_pose *pose) {
    if (is_rebuilding(L, body->owner)) {
        lua_getfield(L, LUA_REGISTRYINDEX, DECLARED_POSES);
        if (lua_rawgeti(L, -1, (feet ? -1 : 1) * (lua_Integer)body->handle.generation) ==
            LUA_TUSERDATA) {
            *pose = *(const nd_pose *)lua_touserdata(L, -1);
        }
        lua_pop(L, 2);
    }
}

// Returns whether queries must ignore a body. The table DECLARED_POSES is on top of the stack.
static bool is_hidden(lua_State *L, const nd_world *world, nd_body body) {
    bool hidden = lua_rawgeti(L, -1, body.generation) == LUA_TBOOLEAN;
    const nd_pose *declared = lua_touserdata(L, -1);
    nd_pose live;
    if (declared && nd_body_get_blended_pose(world, body, 1, &live, NULL)) {
        nd_point offset = script_add_scaled(live.position, declared->position, -1);
        hidden = script_dot(offset, offset) > MAX_DISPLACEMENT * MAX_DISPLACEMENT;
    }
    lua_pop(L, 1);
    return hidden;
}

void script_ignore_undeclared_bodies(lua_State *L, const script_world *world, nd_filter *filter) {
    if (!is_rebuilding(L, world)) {
        return;
    }
    size_t capacity = (size_t)filter->ignore_count + nd_world_describe(world->world).bodies;
    nd_body *ignored = lua_newuserdatauv(L, capacity * sizeof *ignored, 0);
    for (uint32_t i = 0; i < filter->ignore_count; i++) {
        ignored[i] = filter->ignore[i];
    }
    lua_getfield(L, LUA_REGISTRYINDEX, DECLARED_POSES);
    for (nd_body body = {0};
         filter->ignore_count < capacity && nd_body_next(world->world, &body);) {
        if (is_hidden(L, world->world, body)) {
            ignored[filter->ignore_count++] = body;
        }
    }
    lua_pop(L, 1);
    filter->ignore = ignored;
}

void script_open_rebuilding(lua_State *L) {
    script_set_functions(L, (luaL_Reg[]){{"set_rebuilding", set_rebuilding}, {0}});
}
