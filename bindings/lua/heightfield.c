// Implements `nadir.heightfield` and `shape:set_heights`.
#include "arguments.h"
#include "decimal.h"
#include "functions.h"
#include "handles.h"
#include "lua_memory.h"
#include "registration.h"
#include "shape.h"

#include <math.h>

// Reads a grid's heights from the list or the function at stack position `index`. They are returned
// in a userdata that is left on the stack.
static const float *read_heights(lua_State *L, int index, nd_grid grid) {
    lua_Integer count = (lua_Integer)grid.columns * grid.rows;
    bool is_list = !lua_isfunction(L, index);
    if (is_list && !lua_istable(L, index)) {
        script_fail_type(L, index, "heights", "a list or a function(x, z)");
    }
    if (is_list && (lua_Integer)lua_rawlen(L, index) != count) {
        script_fail(L,
                    "heights must hold %u columns times %u rows, which is %lld numbers, got %lld",
                    grid.columns, grid.rows, (long long)count, (long long)lua_rawlen(L, index));
    }
    float *heights = lua_newuserdatauv(L, (size_t)count * sizeof *heights, 0);
    double cell = script_float_as_decimal(grid.cell);
    for (lua_Integer i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_Integer column = i % grid.columns, row = i / grid.columns;
        double x = ((double)column - (grid.columns - 1) / 2.0) * cell,
               z = ((double)row - (grid.rows - 1) / 2.0) * cell;
        if (is_list) {
            lua_rawgeti(L, index, i + 1);
        } else {
            lua_pushvalue(L, index);
            lua_pushnumber(L, x);
            lua_pushnumber(L, z);
            lua_call(L, 2, 1);
        }
        if (lua_type(L, -1) != LUA_TNUMBER || !isfinite(lua_tonumber(L, -1))) {
            int value = lua_gettop(L);
            script_check_number(L, value,
                                is_list ? lua_pushfstring(L, "heights[%I]", i + 1)
                                        : lua_pushfstring(L, "heights(%f, %f)", x, z));
        }
        heights[i] = (float)lua_tonumber(L, -1);
    }
    return heights;
}

static int heightfield_new(lua_State *L) {
    script_limit_arguments(L, 1);
    script_check_fields(L, 1, (const char *[]){"columns", "rows", "cell", "heights", NULL});
    nd_grid grid = {.cell = 1};
    lua_getfield(L, 1, "columns");
    grid.columns = (uint32_t)script_check_integer(L, -1, "columns", 2, ND_MAX_HEIGHTFIELD_SIDE);
    lua_getfield(L, 1, "rows");
    grid.rows = (uint32_t)script_check_integer(L, -1, "rows", 2, ND_MAX_HEIGHTFIELD_SIDE);
    if (script_get_field(L, 1, "cell")) {
        grid.cell = script_check_float(L, -1, "cell");
    }
    lua_getfield(L, 1, "heights");
    const float *heights = read_heights(L, lua_gettop(L), grid);
    nd_error error;
    script_new_shape(L);
    return script_adopt_shape(
        L, nd_heightfield_create(grid.columns, grid.rows, grid.cell, heights, &error), &error);
}

static int shape_set_heights(lua_State *L) {
    script_check_self(L, SCRIPT_SHAPE);
    script_require_writable(L);
    script_limit_arguments(L, 2);
    nd_grid grid = nd_heightfield_grid(script_check_shape(L, 1, "self"));
    if (!grid.heights) {
        script_fail(L, "only a heightfield has heights");
    }
    const float *heights = read_heights(L, 2, grid);
    script_push_weak_table(L, SCRIPT_WORLDS, "k");
    nd_error error;
    lua_pushvalue(L, 1);
    script_adopt_shape(L, nd_heightfield_morph(script_check_shape(L, 1, "self"), heights, &error),
                       &error);
    lua_pop(L, 1);
    // A shape belongs to no world, so every world is given the new version.
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        const script_world *world = lua_touserdata(L, -2);
        script_check_ok(L,
                        world->destroyed ||
                            nd_world_morph(world->world, script_check_shape(L, 1, "self"), &error),
                        &error);
    }
    return 0;
}

void script_open_heightfield(lua_State *L) {
    script_add_methods(L, SCRIPT_SHAPE, (luaL_Reg[]){{"set_heights", shape_set_heights}, {0}});
    script_set_functions(L, (luaL_Reg[]){{"heightfield", heightfield_new}, {0}});
}
