// Reads a colour from a table, a vec3 or a hexadecimal string.
#include "color.h"

#include "arguments.h"
#include "object.h"

#include <stdlib.h>
#include <string.h>

// Whether the table at `index` has a fourth number, as a list or by name.
static bool has_alpha(lua_State *L, int index) {
    index = lua_absindex(L, index);
    lua_pushliteral(L, "a");
    bool is_named = lua_rawget(L, index) != LUA_TNIL;
    lua_pop(L, 1);
    return is_named || lua_rawlen(L, index) > 3;
}

nd_rgba script_check_rgba(lua_State *L, int index, const char *name) {
    double channels[4] = {0, 0, 0, 1};
    const nd_point *vector = script_to_object(L, index, SCRIPT_VEC3);
    if (vector) {
        memcpy(channels, vector, sizeof *vector);
    } else if (lua_istable(L, index)) {
        script_check_tuple(L, index, name, "rgba", has_alpha(L, index) ? 4 : 3, channels);
    } else if (lua_type(L, index) == LUA_TSTRING) {
        const char *text = script_check_string(L, index, name);
        size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
        if ((digits != 6 && digits != 8) || text[1 + digits] != '\0') {
            script_fail(L, "%s must look like \"#ff8800\", or \"#ff880080\" with alpha, got \"%s\"",
                        name, text);
        }
        for (size_t i = 0; i < digits / 2; i++) {
            const char pair[] = {text[1 + 2 * i], text[2 + 2 * i], '\0'};
            channels[i] = (double)strtol(pair, NULL, 16) / 255;
        }
    } else {
        script_fail_type(L, index, name, "{r, g, b} or a string like \"#ff8800\"");
    }
    for (int i = 0; i < 4; i++) {
        if (channels[i] < 0 || channels[i] > 1) {
            script_fail(L, "each part of %s must be from 0 to 1, got %g", name, channels[i]);
        }
    }
    return (nd_rgba){(float)channels[0], (float)channels[1], (float)channels[2],
                     (float)channels[3]};
}

void script_read_color(lua_State *L, int index, const char *name, nd_color *color,
                       float *transparency) {
    nd_rgba read = script_check_rgba(L, index, name);
    *color = (nd_color){.red = read.red, .green = read.green, .blue = read.blue};
    *transparency = 1 - read.alpha;
}

nd_color script_check_color(lua_State *L, int index, const char *name) {
    nd_color color;
    script_read_color(L, index, name, &color, &(float){0});
    return color;
}
