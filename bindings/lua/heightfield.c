// Implements `nadir.heightfield` and `shape:set_heights`.
#include "arguments.h"
#include "decimal.h"
#include "functions.h"
#include "handles.h"
#include "lua_memory.h"
#include "registration.h"
#include "shape.h"
#include "surface.h"

#include <math.h>

// A field that gives a value for each sample or for each cell: a list, or a function(x, z).
typedef struct grid_field {
    const char *name;
    int index; // The field's position on the stack.
    bool is_list;
    uint32_t columns, rows, count;
    double spacing;
} grid_field;

// Checks the type and the length of a field. `items` is what the error message calls its values.
static grid_field check_grid_field(lua_State *L, int index, const char *name, const char *items,
                                   nd_grid grid) {
    grid_field field = {name,
                        index,
                        !lua_isfunction(L, index),
                        grid.columns,
                        grid.rows,
                        grid.columns * grid.rows,
                        script_float_as_decimal(grid.cell)};
    if (field.is_list && !lua_istable(L, index)) {
        script_fail_type(L, index, name, "a list or a function(x, z)");
    }
    if (field.is_list && lua_rawlen(L, index) != field.count) {
        script_fail(L, "%s must hold %u columns times %u rows, which is %u %s, got %lld", name,
                    grid.columns, grid.rows, field.count, items, (long long)lua_rawlen(L, index));
    }
    return field;
}

// Pushes the x and the z of a sample, or of a cell's centre.
static void push_place(lua_State *L, const grid_field *field, uint32_t i) {
    uint32_t column = i % field->columns, row = i / field->columns;
    lua_pushnumber(L, (column - (field->columns - 1) / 2.0) * field->spacing);
    lua_pushnumber(L, (row - (field->rows - 1) / 2.0) * field->spacing);
}

static void push_grid_value(lua_State *L, const grid_field *field, uint32_t i) {
    if (field->is_list) {
        lua_rawgeti(L, field->index, i + 1);
    } else {
        lua_pushvalue(L, field->index);
        push_place(L, field, i);
        lua_call(L, 2, 1);
    }
}

// Returns what an error message calls one of a field's values.
static const char *name_grid_value(lua_State *L, const grid_field *field, uint32_t i) {
    push_place(L, field, i);
    return field->is_list ? lua_pushfstring(L, "%s[%I]", field->name, (lua_Integer)i + 1)
                          : lua_pushfstring(L, "%s(%f, %f)", field->name, lua_tonumber(L, -2),
                                            lua_tonumber(L, -1));
}

// This and the next two read the field at stack position `index`. Each returns an array in a
// userdata that is left on the stack.
static const float *read_heights(lua_State *L, int index, nd_grid grid) {
    grid_field field = check_grid_field(L, index, "heights", "numbers", grid);
    float *heights = lua_newuserdatauv(L, field.count * sizeof *heights, 0);
    for (uint32_t i = 0; i < field.count; i++, lua_pop(L, 1)) {
        push_grid_value(L, &field, i);
        if (lua_type(L, -1) != LUA_TNUMBER || !isfinite(lua_tonumber(L, -1))) {
            int value = lua_gettop(L);
            script_check_number(L, value, name_grid_value(L, &field, i));
        }
        heights[i] = (float)lua_tonumber(L, -1);
    }
    return heights;
}

static nd_surface **read_surfaces(lua_State *L, int index, nd_grid cells) {
    grid_field field = check_grid_field(L, index, "surfaces", "cells", cells);
    nd_surface **surfaces = script_new_surface_array(L, field.count);
    for (uint32_t i = 0; i < field.count; i++) {
        push_grid_value(L, &field, i);
        script_store_surface(L, i);
    }
    return surfaces;
}

static const bool *read_holes(lua_State *L, int index, nd_grid cells) {
    grid_field field = check_grid_field(L, index, "holes", "cells", cells);
    bool *holes = lua_newuserdatauv(L, field.count * sizeof *holes, 0);
    for (uint32_t i = 0; i < field.count; i++, lua_pop(L, 1)) {
        push_grid_value(L, &field, i);
        int value = lua_gettop(L);
        if (!lua_isboolean(L, value) && !lua_isnil(L, value)) {
            script_check_boolean(L, value, name_grid_value(L, &field, i));
        }
        holes[i] = lua_toboolean(L, value);
    }
    return holes;
}

static int heightfield_new(lua_State *L) {
    script_limit_arguments(L, 1);
    script_check_fields(
        L, 1, (const char *[]){"columns", "rows", "cell", "heights", "surfaces", "holes", NULL});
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
    nd_grid cells = {grid.columns - 1, grid.rows - 1, .cell = grid.cell};
    nd_surface **surfaces =
        script_get_field(L, 1, "surfaces") ? read_surfaces(L, lua_gettop(L), cells) : NULL;
    const bool *holes =
        script_get_field(L, 1, "holes") ? read_holes(L, lua_gettop(L), cells) : NULL;
    nd_error error;
    script_new_shape(L);
    return script_adopt_shape(L,
                              nd_heightfield_create_with_surfaces(grid.columns, grid.rows,
                                                                  grid.cell, heights, surfaces,
                                                                  holes, &error),
                              &error);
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
