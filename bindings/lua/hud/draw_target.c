// Gives scripts the size of a draw object's screen, and the pointer's place on it.
#include "draw_target.h"

#include "arguments.h"
#include "functions.h"
#include "object.h"

script_draw *script_draw_self(lua_State *L) {
    script_draw *draw = script_check_self(L, SCRIPT_DRAW);
    if (!draw->overlay || !script_context_of(L)->read_only) {
        script_fail(L, "can only be called while a draw function runs");
    }
    return draw;
}

void script_check_overlay_memory(lua_State *L, bool ok) {
    if (!ok) {
        script_fail(L, "out of memory");
    }
}

// `tag` is 0 for the width and 1 for the height. A draw object that a script has kept does not tell
// a tick the screen's size, since no recording would have it.
static void get_size(lua_State *L, int tag) {
    script_draw *draw = lua_touserdata(L, 1);
    if (!script_context_of(L)->read_only) {
        script_fail(L, "the size can only be read while a draw function runs: use input:screen()");
    }
    draw->screen_was_read = true;
    lua_pushnumber(L, tag ? draw->height : draw->width);
}

static void get_player(lua_State *L, int tag) {
    (void)tag;
    const script_draw *draw = lua_touserdata(L, 1);
    if (draw->player) {
        lua_pushinteger(L, draw->player);
    } else {
        lua_pushnil(L);
    }
}

static int draw_pointer(lua_State *L) {
    script_draw *draw = script_draw_self(L);
    script_limit_arguments(L, 1);
    draw->screen_was_read = true;
    if (!draw->has_pointer) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushnumber(L, draw->pointer_x);
    lua_pushnumber(L, draw->pointer_y);
    return 2;
}

// Takes (draw, width, height, pointer_x, pointer_y, player). The last three may be nil.
static int set_draw_screen(lua_State *L) {
    script_draw *draw = script_check_object(L, 1, SCRIPT_DRAW, "draw");
    draw->width = script_check_float(L, 2, "width");
    draw->height = script_check_float(L, 3, "height");
    draw->pointer_x = (float)luaL_optnumber(L, 4, -1);
    draw->pointer_y = (float)luaL_optnumber(L, 5, -1);
    draw->has_pointer = draw->pointer_x >= 0 && draw->pointer_x < draw->width &&
                        draw->pointer_y >= 0 && draw->pointer_y < draw->height;
    draw->player = (int)luaL_optinteger(L, 6, 0);
    return 0;
}

// Returns whether the screen has been read since the last call.
static int take_screen_reads(lua_State *L) {
    script_draw *draw = script_check_object(L, 1, SCRIPT_DRAW, "draw");
    lua_pushboolean(L, draw->screen_was_read);
    draw->screen_was_read = false;
    return 1;
}

void script_open_draw_target(lua_State *L) {
    static const script_property properties[] = {{"width", get_size, NULL, 0},
                                                 {"height", get_size, NULL, 1},
                                                 {"player", get_player, NULL, 0},
                                                 {0}};
    script_add_properties(L, SCRIPT_DRAW, properties);
    script_add_methods(L, SCRIPT_DRAW, (luaL_Reg[]){{"pointer", draw_pointer}, {0}});
    script_set_functions(L, (luaL_Reg[]){{"set_draw_screen", set_draw_screen},
                                         {"take_screen_reads", take_screen_reads},
                                         {0}});
}
