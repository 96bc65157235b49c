// Defines the draw type, whose userdata is a script_draw. hud/ adds its members for the screen.
#include "draw.h"

#include "arguments.h"
#include "callbacks.h"
#include "color.h"
#include "functions.h"
#include "hud/draw_target.h"
#include "hud/image.h"
#include "hud/screen_items.h"
#include "outline.h"
#include "pose.h"
#include "registration.h"
#include "shape.h"
#include "vec3.h"

#include <math.h>

// The length of an arrow's head: this fraction of the arrow's length, up to a maximum in metres.
#define ARROW_HEAD_FRACTION 0.2
#define MAX_ARROW_HEAD 0.4

// Text further than this many pixels from the corner is off any screen, so it is skipped.
#define MAX_TEXT_OFFSET 1e6

#define BAR_COLOR ((nd_color){.red = 0.2f, .green = 0.55f, .blue = 0.85f})

// The screen's size until a host sets it, in UI units.
#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 720

static nd_overlay *self(lua_State *L) {
    return script_draw_self(L)->overlay;
}

// Reads a colour, and gives its alpha to what is drawn next. The default is white.
static nd_color use_color(lua_State *L, int index) {
    nd_rgba color =
        lua_isnoneornil(L, index) ? (nd_rgba){1, 1, 1, 1} : script_check_rgba(L, index, "color");
    nd_overlay_set_alpha(self(L), color.alpha);
    return (nd_color){.red = color.red, .green = color.green, .blue = color.blue};
}

// Like use_color, for a colour that is the method's last argument.
static nd_color read_optional_color(lua_State *L, int index) {
    script_limit_arguments(L, index);
    return use_color(L, index);
}

static int draw_line(lua_State *L) {
    nd_overlay *overlay = self(L);
    nd_point from = script_check_vec3(L, 2, "from"), to = script_check_vec3(L, 3, "to");
    script_check_overlay_memory(L, nd_overlay_line(overlay, from, to, read_optional_color(L, 4)));
    return 0;
}

static int draw_arrow(lua_State *L) {
    draw_line(L);
    nd_point to = script_check_vec3(L, 3, "to"),
             back = script_add_scaled(script_check_vec3(L, 2, "from"), to, -1);
    double head = fmin(ARROW_HEAD_FRACTION * sqrt(script_dot(back, back)), MAX_ARROW_HEAD);
    if (head == 0) {
        return 0;
    }
    back = script_normalize(L, back, "the arrow");
    // The head is four barbs around the shaft. The first lies in any direction across the shaft.
    nd_point side = script_normalize(
        L, script_cross(back, fabs(back.y) < 0.9 ? (nd_point){0, 1, 0} : (nd_point){1, 0, 0}),
        "the arrow");
    for (int barb = 0; barb < 4; barb++, side = script_cross(back, side)) {
        script_check_overlay_memory(
            L, nd_overlay_line(self(L), to,
                               script_add_scaled(script_add_scaled(to, back, head), side, head / 3),
                               read_optional_color(L, 4)));
    }
    return 0;
}

static int draw_label(lua_State *L) {
    nd_overlay *overlay = self(L);
    const char *text = script_check_draw_text(L);
    nd_point position = script_check_vec3(L, 3, "position");
    script_check_overlay_memory(L,
                                nd_overlay_tag(overlay, text, position, read_optional_color(L, 4)));
    return 0;
}

static int draw_bar(lua_State *L) {
    nd_overlay *overlay = self(L);
    const char *text = script_check_draw_text(L);
    float fraction = (float)fmin(fmax(script_check_number(L, 3, "share"), 0), 1);
    nd_color color = read_optional_color(L, 4);
    script_check_overlay_memory(
        L, nd_overlay_bar(overlay, text, fraction, lua_isnoneornil(L, 4) ? BAR_COLOR : color));
    return 0;
}

// Whether a value is a table of fields, and not a colour such as {1, 0, 0} or {r = 1, g = 0, b =
// 0}.
static bool is_table_of_fields(lua_State *L, int index) {
    if (!lua_istable(L, index)) {
        return false;
    }
    bool is_color = lua_geti(L, index, 1) != LUA_TNIL;
    is_color |= lua_getfield(L, index, "r") != LUA_TNIL;
    lua_pop(L, 2);
    return !is_color;
}

// Implements draw:text(text, fields), draw:text(text [, color]) and draw:text(text, x, y [,
// color]).
static int draw_text(lua_State *L) {
    if (is_table_of_fields(L, 3)) {
        return script_draw_styled_text(L);
    }
    nd_overlay *overlay = self(L);
    const char *text = script_check_draw_text(L);
    if (lua_type(L, 3) != LUA_TNUMBER) {
        script_check_overlay_memory(L, nd_overlay_print(overlay, text, read_optional_color(L, 3)));
        return 0;
    }
    double x = script_check_number(L, 3, "x"), y = script_check_number(L, 4, "y");
    nd_color color = read_optional_color(L, 5);
    if (fabs(x) < MAX_TEXT_OFFSET && fabs(y) < MAX_TEXT_OFFSET) {
        script_check_overlay_memory(L, nd_overlay_text(overlay, text, (float)x, (float)y, color));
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
    lua_getfield(L, 3, "color");
    nd_color color = use_color(L, -1);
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

static int set_see_through(lua_State *L) {
    nd_overlay_see_through(self(L), lua_toboolean(L, 2));
    return 0;
}

static int draw_alert(lua_State *L) {
    script_check_overlay_memory(L, nd_overlay_alert(self(L), script_check_draw_text(L)));
    return 0;
}

// Takes (draw, x1, y1, x2, y2, width, color, alpha).
static int draw_screen_line(lua_State *L) {
    nd_overlay *overlay = self(L);
    float ends[4];
    for (int i = 0; i < 4; i++) {
        ends[i] = script_check_float(L, 2 + i, "each coordinate");
    }
    script_check_overlay_memory(
        L, nd_overlay_stroke(overlay, ends, script_check_float(L, 6, "width"), use_color(L, 7),
                             script_check_float(L, 8, "alpha") *
                                 script_check_rgba(L, 7, "color").alpha));
    return 0;
}

static int draw_collect(lua_State *L) {
    script_draw *draw = script_check_self(L, SCRIPT_DRAW);
    nd_overlay_destroy(draw->overlay);
    draw->overlay = NULL;
    return 0;
}

nd_overlay *script_check_draw(lua_State *L, int index) {
    nd_overlay *overlay =
        ((script_draw *)script_check_object(L, index, SCRIPT_DRAW, "draw"))->overlay;
    script_check_overlay_memory(L, overlay);
    return overlay;
}

static int clear_draw(lua_State *L) {
    nd_overlay_clear(script_check_draw(L, 1));
    return 0;
}

static int new_draw(lua_State *L) {
    script_draw *draw = script_new_object(L, SCRIPT_DRAW, sizeof *draw, 0);
    *draw = (script_draw){nd_overlay_create(), .width = DEFAULT_WIDTH, .height = DEFAULT_HEIGHT};
    script_check_overlay_memory(L, draw->overlay);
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
    script_open_draw_target(L);
    script_open_screen_items(L);
    script_open_image(L);
    script_set_native_function(L, "draw_screen_line", "plot", draw_screen_line);
    script_set_functions(L, (luaL_Reg[]){{"set_see_through", set_see_through},
                                         {"draw_alert", draw_alert},
                                         {"new_draw", new_draw},
                                         {"clear_draw", clear_draw},
                                         {0}});
}
