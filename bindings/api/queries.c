// The world's methods that look for bodies: by name, all of them, and along a ray.
#include "arguments.h"
#include "fields.h"
#include "handles.h"
#include "types.h"
#include "vec3.h"

#include <stdlib.h>

// A filter that ignores no more bodies than this allocates nothing.
#define FEW_IGNORED 8

static int by_age(const void *a, const void *b) {
    uint32_t first = ((const nd_body *)a)->generation, second = ((const nd_body *)b)->generation;
    return (first > second) - (first < second);
}

static int world_bodies(lua_State *L) {
    const nd_world *world = script_check_world(L, 1)->world;
    size_t room = nd_world_describe(world).bodies, count = 0;
    nd_body *handles = lua_newuserdatauv(L, room * sizeof *handles, 0);
    lua_createtable(L, (int)room, 0);
    for (nd_body body = {0}; count < room && nd_body_next(world, &body);) {
        handles[count++] = body;
    }
    qsort(handles, count, sizeof *handles, by_age);
    for (size_t i = 0; i < count; i++) {
        script_push_body(L, 1, handles[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

// Pushes the oldest body with the name at index 2, or nil.
static void search_by_name(lua_State *L, const nd_world *world) {
    nd_body oldest = {0};
    for (nd_body body = {0}; nd_body_next(world, &body);) {
        script_push_body(L, 1, body);
        if (lua_isuserdata(L, -1) && lua_getiuservalue(L, -1, BODY_NAME) &&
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

static int world_find(lua_State *L) {
    const nd_world *world = script_check_world(L, 1)->world;
    script_check_string(L, 2, "name");
    lua_settop(L, 2);
    lua_getiuservalue(L, 1, WORLD_FOUND);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, 3) == LUA_TNIL) {
        lua_settop(L, 3);
        search_by_name(L, world);
        lua_pushvalue(L, 2);
        lua_pushvalue(L, 4);
        lua_rawset(L, 3);
    }
    // A vehicle shares its name with its body, and it is the vehicle that was given it.
    if (script_get_hook(L, 1, "owners")) {
        lua_pushvalue(L, 4);
        if (lua_gettable(L, -2) == LUA_TNIL) {
            lua_settop(L, 4);
        }
    }
    return 1;
}

// A layer that no body has had yet matches nothing.
static uint32_t read_layer(lua_State *L, const nd_world *world) {
    int layer = nd_world_find_layer(world, script_check_string(L, -1, "each layer"));
    return layer < 0 ? 0 : 1u << layer;
}

// The body on top of the stack, or the body of the vehicle there.
static nd_body read_ignored(lua_State *L, const script_world *world) {
    int top = lua_gettop(L);
    if (lua_istable(L, top)) {
        lua_getfield(L, top, "body");
    }
    const script_body *body = script_check_body(L, lua_gettop(L), "each thing to ignore");
    if (body->owner != world) {
        script_fail(L, "a body to ignore belongs to another world");
    }
    lua_settop(L, top);
    return body->handle;
}

// `layers` and `ignore` each take one thing or a list. Longer lists go in memory left on the stack.
static nd_filter read_filter(lua_State *L, int index, const script_world *world,
                             nd_body few[FEW_IGNORED]) {
    nd_filter filter = {UINT32_MAX, few, 0};
    if (lua_isnoneornil(L, index)) {
        return filter;
    }
    script_check_fields(L, index, (const char *[]){"layers", "ignore", NULL});
    if (script_get_field(L, index, "layers")) {
        bool listed = lua_istable(L, -1);
        filter.layers = listed ? 0 : read_layer(L, world->world);
        for (lua_Integer i = listed ? script_check_list(L, -1, "layers") : 0; i > 0;
             i--, lua_pop(L, 1)) {
            lua_rawgeti(L, -1, i);
            filter.layers |= read_layer(L, world->world);
        }
    }
    if (!script_get_field(L, index, "ignore")) {
        return filter;
    }
    int list = lua_gettop(L);
    if (!lua_istable(L, list) || script_get_field(L, list, "body")) {
        few[filter.ignore_count++] = read_ignored(L, world);
        return filter;
    }
    filter.ignore_count = (uint32_t)script_check_list(L, list, "ignore");
    nd_body *ignored = filter.ignore_count > FEW_IGNORED
                           ? lua_newuserdatauv(L, filter.ignore_count * sizeof *ignored, 0)
                           : few;
    for (uint32_t i = 0; i < filter.ignore_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        ignored[i] = read_ignored(L, world);
    }
    filter.ignore = ignored;
    return filter;
}

// The distance is at `index`, and the filter after it. Pushes the body that is hit, or nil.
static bool cast(lua_State *L, nd_point origin, nd_point direction, int index, nd_hit *hit) {
    const script_world *world = script_check_world(L, 1);
    script_limit_arguments(L, index + 1);
    nd_ray ray = {origin, script_narrow(script_normalize(L, direction, "direction")),
                  script_check_number(L, index, "distance")};
    nd_body few[FEW_IGNORED];
    nd_filter filter = read_filter(L, index + 1, world, few);
    nd_error error;
    script_require(L, nd_world_raycast(world->world, ray, &filter, hit, &error), &error);
    if (hit->body.generation == 0) {
        lua_pushnil(L);
        return false;
    }
    script_push_body(L, 1, hit->body);
    return true;
}

static int world_raycast(lua_State *L) {
    script_check_world(L, 1);
    nd_point origin = script_check_vec3(L, 2, "origin");
    nd_hit hit;
    if (cast(L, origin, script_check_vec3(L, 3, "direction"), 4, &hit)) {
        lua_createtable(L, 0, 4);
        lua_insert(L, -2);
        lua_setfield(L, -2, "body");
        script_push_vec3(L, hit.point);
        lua_setfield(L, -2, "point");
        script_push_vec3(L, script_widen(hit.normal));
        lua_setfield(L, -2, "normal");
        lua_pushnumber(L, hit.distance);
        lua_setfield(L, -2, "distance");
    }
    return 1;
}

static int world_raycast_xyz(lua_State *L) {
    script_check_world(L, 1);
    nd_point origin = script_check_xyz(L, 2, "origin");
    nd_hit hit;
    if (!cast(L, origin, script_check_xyz(L, 5, "direction"), 8, &hit)) {
        return 1;
    }
    lua_pushnumber(L, hit.distance);
    return 2 + script_push_xyz(L, script_widen(hit.normal));
}

void script_open_queries(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"bodies", world_bodies},
        {"find", world_find},
        {"raycast", world_raycast},
        {"raycast_xyz", world_raycast_xyz},
        {0},
    };
    script_extend_class(L, SCRIPT_WORLD, methods);
}
