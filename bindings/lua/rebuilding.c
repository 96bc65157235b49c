// The poses that the running `build` has declared.
#include "rebuilding.h"

#include "functions.h"
#include "registration.h"
#include "vec3.h"

// In the registry, by generation: true for a body that was there before and has not been declared
// again, or its pose if it has. A character's feet are under the negative.
#define DECLARED "nadir.declared"

// A body that play has taken further than this from where it was declared, in metres, is not there.
#define STRAY 0.1

static bool is_rebuilt(lua_State *L, const script_world *world) {
    return script_context_of(L)->rebuilding_world == world && !world->stepping;
}

static int set_rebuilding(lua_State *L) {
    const script_world *world = lua_isnoneornil(L, 1) ? NULL : script_check_world(L, 1);
    lua_newtable(L);
    for (nd_body body = {0}; world && nd_body_next(world->world, &body);) {
        lua_pushboolean(L, true);
        lua_rawseti(L, -2, body.generation);
    }
    lua_setfield(L, LUA_REGISTRYINDEX, DECLARED);
    script_context_of(L)->rebuilding_world = world;
    return 0;
}

void script_set_declared_pose(lua_State *L, const script_body *body, bool feet,
                              const nd_pose *pose) {
    if (!is_rebuilt(L, body->owner)) {
        return;
    }
    lua_Integer generation = body->handle.generation;
    lua_getfield(L, LUA_REGISTRYINDEX, DECLARED);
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
    if (is_rebuilt(L, body->owner)) {
        lua_getfield(L, LUA_REGISTRYINDEX, DECLARED);
        if (lua_rawgeti(L, -1, (feet ? -1 : 1) * (lua_Integer)body->handle.generation) ==
            LUA_TUSERDATA) {
            *pose = *(const nd_pose *)lua_touserdata(L, -1);
        }
        lua_pop(L, 2);
    }
}

// With that table on top of the stack.
static bool is_hidden(lua_State *L, const nd_world *world, nd_body body) {
    bool hidden = lua_rawgeti(L, -1, body.generation) == LUA_TBOOLEAN;
    const nd_pose *declared = lua_touserdata(L, -1);
    nd_pose live;
    if (declared && nd_body_get_blended_pose(world, body, 1, &live, NULL)) {
        nd_point away = script_add_scaled(live.position, declared->position, -1);
        hidden = script_dot(away, away) > STRAY * STRAY;
    }
    lua_pop(L, 1);
    return hidden;
}

void script_ignore_undeclared_bodies(lua_State *L, const script_world *world, nd_filter *filter) {
    if (!is_rebuilt(L, world)) {
        return;
    }
    size_t room = (size_t)filter->ignore_count + nd_world_describe(world->world).bodies;
    nd_body *ignored = lua_newuserdatauv(L, room * sizeof *ignored, 0);
    for (uint32_t i = 0; i < filter->ignore_count; i++) {
        ignored[i] = filter->ignore[i];
    }
    lua_getfield(L, LUA_REGISTRYINDEX, DECLARED);
    for (nd_body body = {0}; filter->ignore_count < room && nd_body_next(world->world, &body);) {
        if (is_hidden(L, world->world, body)) {
            ignored[filter->ignore_count++] = body;
        }
    }
    lua_pop(L, 1);
    filter->ignore = ignored;
}

void script_open_rebuilding(lua_State *L) {
    script_set_functions(L, (luaL_Reg[]){{"rebuilding", set_rebuilding}, {0}});
}
