// Reads the fields of text, rectangles and images, and places each on the screen by its anchor.
#include "screen_items.h"

#include "arguments.h"
#include "color.h"
#include "draw_target.h"
#include "image.h"
#include "object.h"

#include <math.h>

// The largest position or size, in UI units. It is far beyond any screen.
#define MAX_LENGTH 1e6
// From text to the sides of its background, and half this to the top and bottom. It is also the
// radius of the corners. As a fraction of the text's size.
#define BACKGROUND_PADDING 0.4f

#define PLACE_FIELDS "x", "y", "anchor", "margin", "color"

static const char *const TEXT_FIELDS[] = {PLACE_FIELDS, "size",       "wrap",
                                          "shadow",     "background", NULL};

// Row by row, so that an index gives the fractions of a box's width and height.
static const char *const ANCHORS[] = {"top_left",     "top",   "top_right",   "left",
                                      "center",       "right", "bottom_left", "bottom",
                                      "bottom_right", NULL};

const char *script_check_draw_text(lua_State *L) {
    if (!lua_isstring(L, 2)) {
        script_fail_type(L, 2, "text", "a string");
    }
    return lua_tostring(L, 2);
}

// Checks the table of fields that is a method's last argument. If that is nil, it becomes empty.
static void check_optional_fields(lua_State *L, int index, const char *const *names) {
    script_limit_arguments(L, index);
    if (lua_isnoneornil(L, index)) {
        lua_settop(L, index - 1);
        lua_newtable(L);
    }
    script_check_fields(L, index, names);
}

static float read_position(lua_State *L, int fields, const char *name, float otherwise) {
    return script_get_field(L, fields, name)
               ? (float)fmin(fmax(script_check_number(L, -1, name), -MAX_LENGTH), MAX_LENGTH)
               : otherwise;
}

static float read_length(lua_State *L, int fields, const char *name, float otherwise) {
    float length = read_position(L, fields, name, otherwise);
    if (length < 0) {
        script_fail(L, "%s must be 0 or more, got %g", name, (double)length);
    }
    return length;
}

static nd_rgba read_color(lua_State *L, int fields) {
    return script_get_field(L, fields, "color") ? script_check_rgba(L, -1, "color")
                                                : (nd_rgba){1, 1, 1, 1};
}

// A point of a box, as fractions of its width and height from the top left corner.
typedef struct anchor {
    float x, y;
} anchor;

static anchor read_anchor(lua_State *L, int fields) {
    int index =
        script_get_field(L, fields, "anchor") ? script_check_option(L, -1, "anchor", ANCHORS) : 0;
    int row = index / 3, column = index % 3;
    return (anchor){(float)column / 2, (float)row / 2};
}

// Moves a box so that its anchor is at `x` and `y`. Their default is the same anchor of the screen,
// less the margin.
static nd_screen_box place(lua_State *L, const script_draw *draw, int fields, nd_screen_box box) {
    anchor at = read_anchor(L, fields);
    float margin = read_position(L, fields, "margin", 0);
    box.x = read_position(L, fields, "x", margin + at.x * (draw->width - 2 * margin)) -
            at.x * box.width;
    box.y = read_position(L, fields, "y", margin + at.y * (draw->height - 2 * margin)) -
            at.y * box.height;
    return box;
}

// Text that has been read and placed.
typedef struct placed_text {
    const char *text;
    nd_text_style style;
    nd_screen_box box;   // Of the text itself.
    nd_screen_box outer; // Of its background, or the same as `box` if it has none.
    nd_rgba background;
} placed_text;

// Reads the arguments of draw:text and draw:measure.
static placed_text read_text(lua_State *L, const script_draw *draw) {
    placed_text read = {.text = script_check_draw_text(L)};
    check_optional_fields(L, 3, TEXT_FIELDS);
    float size =
        script_get_field(L, 3, "size") ? script_check_float(L, -1, "size") : ND_DEFAULT_TEXT_SIZE;
    if (size < 0 || size > ND_MAX_TEXT_SIZE) {
        script_fail(L, "size must be from 0 to %d, got %g", ND_MAX_TEXT_SIZE, (double)size);
    }
    float padding = 0;
    if (script_get_field(L, 3, "background")) {
        read.background = script_check_rgba(L, -1, "background");
        padding = BACKGROUND_PADDING * size;
    }
    read.style = (nd_text_style){
        size, read_length(L, 3, "wrap", 0), read_anchor(L, 3).x, read_color(L, 3),
        script_get_field(L, 3, "shadow") ? script_check_boolean(L, -1, "shadow") : padding == 0};
    read.box = nd_overlay_measure_text(draw->overlay, read.text, &read.style);
    read.outer = place(
        L, draw, 3, (nd_screen_box){0, 0, read.box.width + 2 * padding, read.box.height + padding});
    read.box.x = read.outer.x + padding;
    read.box.y = read.outer.y + padding / 2;
    return read;
}

int script_draw_styled_text(lua_State *L) {
    script_draw *draw = script_draw_self(L);
    placed_text read = read_text(L, draw);
    if (read.background.alpha > 0) {
        float radius = BACKGROUND_PADDING * read.style.size;
        script_check_overlay_memory(
            L, nd_overlay_rect(draw->overlay, read.outer, radius, read.background));
    }
    if (read.style.size > 0) {
        script_check_overlay_memory(
            L, nd_overlay_styled_text(draw->overlay, read.text, read.box, &read.style));
    }
    return 0;
}

static int draw_measure(lua_State *L) {
    nd_screen_box box = read_text(L, script_draw_self(L)).outer;
    lua_pushnumber(L, box.width);
    lua_pushnumber(L, box.height);
    return 2;
}

static int draw_rect(lua_State *L) {
    script_draw *draw = script_draw_self(L);
    script_limit_arguments(L, 2);
    script_check_fields(L, 2, (const char *[]){PLACE_FIELDS, "width", "height", "radius", NULL});
    float margins = 2 * read_position(L, 2, "margin", 0);
    nd_screen_box box = {.width = read_length(L, 2, "width", fmaxf(draw->width - margins, 0)),
                         .height = read_length(L, 2, "height", fmaxf(draw->height - margins, 0))};
    box = place(L, draw, 2, box);
    float radius = read_length(L, 2, "radius", 0);
    script_check_overlay_memory(L, nd_overlay_rect(draw->overlay, box, radius, read_color(L, 2)));
    return 0;
}

static int draw_image(lua_State *L) {
    script_draw *draw = script_draw_self(L);
    nd_hud_image *image = script_check_image(L, 2, "the first argument");
    check_optional_fields(L, 3, (const char *[]){PLACE_FIELDS, "width", "height", NULL});
    // If only one side is given, the other keeps the image's proportions.
    nd_screen_box box = nd_hud_image_box(image);
    float aspect = box.width / box.height;
    box.width = read_length(L, 3, "width", read_length(L, 3, "height", box.height) * aspect);
    box.height = read_length(L, 3, "height", box.width / aspect);
    box = place(L, draw, 3, box);
    nd_error error;
    script_check_ok(L, nd_overlay_image(draw->overlay, image, box, read_color(L, 3), &error),
                    &error);
    return 0;
}

void script_open_screen_items(lua_State *L) {
    script_add_methods(
        L, SCRIPT_DRAW,
        (luaL_Reg[]){{"rect", draw_rect}, {"image", draw_image}, {"measure", draw_measure}, {0}});
}
