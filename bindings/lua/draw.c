// The draw type.
#include "draw.h"

#include "arguments.h"
#include "callbacks.h"
#include "color.h"
#include "functions.h"
#include "outline.h"
#include "pose.h"
#include "registration.h"
#include "shape.h"
#include "vec3.h"

#include <math.h>

// An arrow's head is this share of its length, up to this many metres.
#define HEAD_SHARE 0.2
#define LONGEST_HEAD 0.4

#define BAR_COLOR ((nd_color){0.2f, 0.55f, 0.85f})

static nd_overlay *self(lua_State *L) {
    nd_overlay *overlay = *(nd_overlay **)script_check_self(L, SCRIPT_DRAW);
    if (!overlay || !script_context_of(L)->read_only) {
        script_fail(L, "can only be called while a draw function runs");
    }
    return overlay;
}

// The last argument, which may be left out.
static nd_color take_color(lua_State *L, int index) {
    script_limit_arguments(L, index);
    return lua_isnoneornil(L, index) ? (nd_color){1, 1, 1} : script_check_color(L, index, "color");
}

static void require_room(lua_State *L, bool ok) {
    if (!ok) {
        script_fail(L, "out of memory");
    }
}

static int draw_line(lua_State *L) {
    nd_overlay *overlay = self(L);
    nd_point from = script_check_vec3(L, 2, "from"), to = script_check_vec3(L, 3, "to");
    require_room(L, nd_overlay_line(overlay, from, to, take_color(L, 4)));
    return 0;
}

static int draw_arrow(lua_State *L) {
    draw_line(L);
    nd_point to = script_check_vec3(L, 3, "to"),
             back = script_add_scaled(script_check_vec3(L, 2, "from"), to, -1);
    double head = fmin(HEAD_SHARE * sqrt(script_dot(back, back)), LONGEST_HEAD);
    if (head == 0) {
        return 0;
    }
    back = script_normalize(L, back, "the arrow");
    nd_point side = script_normalize(
        L, script_cross(back, fabs(back.y) < 0.9 ? (nd_point){0, 1, 0} : (nd_point){1, 0, 0}),
        "the arrow");
    for (int barb = 0; barb < 4; barb++, side = script_cross(back, side)) {
        require_room(
            L, nd_overlay_line(self(L), to,
                               script_add_scaled(script_add_scaled(to, back, head), side, head / 3),
                               take_color(L, 4)));
    }
    return 0;
}

static const char *check_text(lua_State *L) {
    if (!lua_isstring(L, 2)) {
        script_fail_type(L, 2, "text", "a string");
    }
    return lua_tostring(L, 2);
}

static int draw_label(lua_State *L) {
    nd_overlay *overlay = self(L);
    const char *text = check_text(L);
    nd_point place = script_check_vec3(L, 3, "position");
    require_room(L, nd_overlay_tag(overlay, text, place, take_color(L, 4)));
    return 0;
}

static int draw_bar(lua_State *L) {
    nd_overlay *overlay = self(L);
    const char *text = check_text(L);
    float share = (float)fmin(fmax(script_check_number(L, 3, "share"), 0), 1);
    nd_color color = take_color(L, 4);
    require_room(L,
                 nd_overlay_bar(overlay, text, share, lua_isnoneornil(L, 4) ? BAR_COLOR : color));
    return 0;
}

// text(text [, color]) or text(text, x, y [, color])
static int draw_text(lua_State *L) {
    nd_overlay *overlay = self(L);
    const char *text = check_text(L);
    if (lua_type(L, 3) != LUA_TNUMBER) {
        require_room(L, nd_overlay_print(overlay, text, take_color(L, 3)));
        return 0;
    }
    double x = script_check_number(L, 3, "x"), y = script_check_number(L, 4, "y");
    nd_color color = take_color(L, 5);
    if (fabs(x) < 1e6 && fabs(y) < 1e6) { // Anything else is off every screen.
        require_room(L, nd_overlay_text(overlay, text, (float)x, (float)y, color));
    }
    return 0;
}

static int draw_shape(lua_State *L) {
    self(L);
    script_limit_arguments(L, 3);
    script_check_fields(L, 3, (const char *[]){"position", "rotation", "scale", "color", NULL});
    nd_pose pose = {.rotation.w = 1};
    script_read_pose(L, 3, &pose);
    double scale = script_get_field(L, 3, "scale") ? script_check_number(L, -1, "scale") : 1;
    nd_color color =
        script_get_field(L, 3, "color") ? script_check_color(L, -1, "color") : (nd_color){1, 1, 1};
    script_draw_outline(L, self(L), script_check_shape(L, 2, "the first argument"), pose, scale,
                        color);
    return 0;
}

static int draw_plot(lua_State *L) {
    self(L);
    script_limit_arguments(L, 4);
    return script_forward_to_callback(L, SCRIPT_CALLBACK_PLOT);
}

static int draw_trail(lua_State *L) {
    self(L);
    script_limit_arguments(L, 4);
    return script_forward_to_callback(L, SCRIPT_CALLBACK_TRAIL);
}

static int see_through(lua_State *L) {
    nd_overlay_see_through(self(L), lua_toboolean(L, 2));
    return 0;
}

static int alert(lua_State *L) {
    require_room(L, nd_overlay_alert(self(L), check_text(L)));
    return 0;
}

// stroke(draw, x1, y1, x2, y2, width, color, alpha)
static int stroke(lua_State *L) {
    nd_overlay *overlay = self(L);
    float ends[4];
    for (int i = 0; i < 4; i++) {
        ends[i] = script_check_float(L, 2 + i, "each coordinate");
    }
    require_room(L, nd_overlay_stroke(overlay, ends, script_check_float(L, 6, "width"),
                                      script_check_color(L, 7, "color"),
                                      script_check_float(L, 8, "alpha")));
    return 0;
}

static int draw_collect(lua_State *L) {
    nd_overlay **holder = script_check_self(L, SCRIPT_DRAW);
    nd_overlay_destroy(*holder);
    *holder = NULL;
    return 0;
}

nd_overlay *script_check_draw(lua_State *L, int index) {
    nd_overlay *overlay = *(nd_overlay **)script_check_object(L, index, SCRIPT_DRAW, "draw");
    require_room(L, overlay);
    return overlay;
}

static int clear_draw(lua_State *L) {
    nd_overlay_clear(script_check_draw(L, 1));
    return 0;
}

static int new_draw(lua_State *L) {
    nd_overlay **holder = script_new_object(L, SCRIPT_DRAW, sizeof(nd_overlay *), 0);
    *holder = nd_overlay_create();
    require_room(L, *holder);
    return 1;
}

void script_open_draw(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"line", draw_line}, {"arrow", draw_arrow}, {"shape", draw_shape},
        {"plot", draw_plot}, {"text", draw_text},   {"label", draw_label},
        {"bar", draw_bar},   {"trail", draw_trail}, {0}};
    script_define_class(L, SCRIPT_DRAW,
                        &(script_class){"draw", methods, (luaL_Reg[]){{"__gc", draw_collect}, {0}},
                                        .properties = NULL});
    script_set_native_function(L, "stroke", "plot", stroke);
    script_set_functions(L, (luaL_Reg[]){{"see_through", see_through},
                                         {"alert", alert},
                                         {"new_draw", new_draw},
                                         {"clear_draw", clear_draw},
                                         {0}});
}
