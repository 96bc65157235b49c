// The world's methods for its table of which layers collide.
#include "arguments.h"
#include "handles.h"
#include "types.h"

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
    script_require(L, b >= 0 && nd_world_set_collision(world, a, b, collide, &error), &error);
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

void script_open_layers(lua_State *L) {
    script_extend_class(
        L, SCRIPT_WORLD,
        (luaL_Reg[]){{"set_collision", world_set_collision}, {"collides", world_collides}, {0}});
}
