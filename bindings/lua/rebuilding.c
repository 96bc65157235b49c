// Records the poses that a `build` declares while it runs again after a reload, and uses them for
// the poses and the queries that the script sees.
#include "rebuilding.h"

#include "functions.h"
#include "registration.h"
#include "vec3.h"

// The address of this is the registry's key for a table that has, under each body's generation:
//   true     if the body is from before the reload, and has not been declared again yet
//   a pose   if the body has been declared again
//   nothing  if the body is new, or the script has moved it since
// For a character, the pose of its feet is under the negated generation instead.
static const char DECLARED_POSES;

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
    lua_rawsetp(L, LUA_REGISTRYINDEX, &DECLARED_POSES);
    script_context_of(L)->rebuilding_world = world;
    return 0;
}

void script_set_declared_pose(lua_State *L, const script_body *body, bool feet,
                              const nd_pose *pose) {
    if (!is_rebuilding(L, body->owner)) {
        return;
    }
    lua_Integer generation = body->handle.generation;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &DECLARED_POSES);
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
        lua_rawgetp(L, LUA_REGISTRYINDEX, &DECLARED_POSES);
        if (lua_rawgeti(L, -1, (feet ? -1 : 1) * (lua_Integer)body->handle.generation) ==
            LUA_TUSERDATA) {
            *pose = *(const nd_pose *)lua_touserdata(L, -1);
        }
        lua_pop(L, 2);
    }
}

// The `accepts` function of a query's filter. Its context is the Lua thread that makes the query.
// Nothing here allocates or raises, so the query is never left half done.
static bool is_as_declared(nd_body body, void *context) {
    lua_State *L = context;
    const script_world *world = script_context_of(L)->rebuilding_world;
    if (!world) { // A finalizer has stepped the world since the filter was made.
        return true;
    }
    lua_rawgetp(L, LUA_REGISTRYINDEX, &DECLARED_POSES);
    bool is_found = lua_rawgeti(L, -1, body.generation) != LUA_TBOOLEAN;
    const nd_pose *declared = lua_touserdata(L, -1);
    nd_pose live;
    if (declared && nd_body_get_blended_pose(world->world, body, 1, &live, NULL)) {
        nd_point offset = script_add_scaled(live.position, declared->position, -1);
        is_found = script_dot(offset, offset) <= MAX_DISPLACEMENT * MAX_DISPLACEMENT;
    }
    lua_pop(L, 2);
    return is_found;
}

void script_ignore_undeclared_bodies(lua_State *L, const script_world *world, nd_filter *filter) {
    if (is_rebuilding(L, world)) {
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        filter->accepts = is_as_declared;
        filter->context = L;
    }
}

void script_open_rebuilding(lua_State *L) {
    script_set_functions(L, (luaL_Reg[]){{"set_rebuilding", set_rebuilding}, {0}});
}
