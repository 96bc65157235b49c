// Converts between layer names and masks, and implements the methods that say what collides:
// `world:set_collision`, `world:collides` and `world:ignore_collision`.
#include "layers.h"

#include "arguments.h"
#include "callbacks.h"
#include "handles.h"
#include "registration.h"

int script_check_layer(lua_State *L, int index, const char *name, nd_world *world) {
    nd_error error;
    int layer = nd_world_add_layer(world, script_check_string(L, index, name), &error);
    script_check_ok(L, layer >= 0, &error);
    return layer;
}

static uint32_t check_layer_bit(lua_State *L, int index, const char *name, nd_world *world) {
    if (lua_type(L, index) != LUA_TSTRING) {
        script_fail_type(L, index, name, "a layer's name or a list of them");
    }
    return 1u << script_check_layer(L, index, name, world);
}

uint32_t script_check_layers(lua_State *L, int index, const char *name, nd_world *world) {
    if (!lua_istable(L, index)) {
        return check_layer_bit(L, index, name, world);
    }
    uint32_t layers = 0;
    lua_Integer count = script_check_list(L, index, name);
    for (lua_Integer i = 1; i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, i);
        layers |= check_layer_bit(L, -1, name, world);
    }
    return layers;
}

void script_push_layers(lua_State *L, const nd_world *world, uint32_t layers) {
    if (layers == UINT32_MAX) {
        lua_pushnil(L);
        return;
    }
    lua_newtable(L);
    for (int layer = 0; nd_world_layer_name(world, layer); layer++) {
        if (layers >> layer & 1) {
            lua_pushstring(L, nd_world_layer_name(world, layer));
            lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        }
    }
}

static int world_set_collision(lua_State *L) {
    nd_world *world = script_check_world(L, 1)->world;
    script_require_writable(L);
    script_limit_arguments(L, 4);
    const char *first = script_check_string(L, 2, "each layer"),
               *second = script_check_string(L, 3, "each layer");
    bool collide = script_check_boolean(L, 4, "the third argument");
    nd_error error;
    int a = nd_world_add_layer(world, first, &error),
        b = a < 0 ? a : nd_world_add_layer(world, second, &error);
    script_check_ok(L, b >= 0 && nd_world_set_collision(world, a, b, collide, &error), &error);
    return 0;
}

static int world_collides(lua_State *L) {
    const nd_world *world = script_check_world(L, 1)->world;
    int a = nd_world_find_layer(world, script_check_string(L, 2, "each layer"));
    lua_pushboolean(
        L, nd_world_layers_collide(
               world, a, nd_world_find_layer(world, script_check_string(L, 3, "each layer"))));
    return 1;
}

// In a level's `build`, tells the Lua library of the call, so that a reload can match it. Returns
// whether the call is to be applied now.
static bool declare_pair(lua_State *L, const script_world *world, nd_body a, nd_body b,
                         bool ignore) {
    if (world->stepping || !script_push_world_callback(L, 1, WORLD_ON_CREATE)) {
        return true;
    }
    lua_pushliteral(L, "ignore_collision");
    script_push_body(L, 1, a);
    script_push_body(L, 1, b);
    lua_pushboolean(L, ignore);
    lua_call(L, 4, 1);
    return lua_toboolean(L, -1);
}

static int world_ignore_collision(lua_State *L) {
    const script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    script_limit_arguments(L, 4);
    lua_settop(L, 4);
    bool ignore = lua_isnil(L, 4) || script_check_boolean(L, 4, "ignore");
    lua_pushvalue(L, 2);
    nd_body a = script_check_body_in_world(L, world, "a");
    lua_pushvalue(L, 3);
    nd_body b = script_check_body_in_world(L, world, "b");
    if (a.index == b.index || declare_pair(L, world, a, b, ignore)) {
        nd_error error;
        script_check_ok(L, nd_world_ignore_collision(world->world, a, b, ignore, &error), &error);
    }
    return 0;
}

void script_open_layers(lua_State *L) {
    script_add_methods(L, SCRIPT_WORLD,
                       (luaL_Reg[]){{"set_collision", world_set_collision},
                                    {"collides", world_collides},
                                    {"ignore_collision", world_ignore_collision},
                                    {0}});
}
