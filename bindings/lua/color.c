// Reads a colour from a table, a vec3 or a hexadecimal string.
#include "color.h"

#include "arguments.h"
#include "object.h"

#include <stdlib.h>
#include <string.h>

nd_color script_check_color(lua_State *L, int index, const char *name) {
    double channels[3];
    const nd_point *vector = script_to_object(L, index, SCRIPT_VEC3);
    if (vector) {
        memcpy(channels, vector, sizeof channels);
    } else if (lua_istable(L, index)) {
        script_check_tuple(L, index, name, "rgb", 3, channels);
    } else if (lua_type(L, index) == LUA_TSTRING) {
        const char *text = script_check_string(L, index, name);
        if (text[0] != '#' || strlen(text) != 7 ||
            strspn(text + 1, "0123456789abcdefABCDEF") != 6) {
            script_fail(L, "%s must look like \"#ff8800\", got \"%s\"", name, text);
        }
        long packed = strtol(text + 1, NULL, 16);
        for (int i = 0; i < 3; i++) {
            channels[i] = (double)(packed >> (16 - 8 * i) & 255) / 255;
        }
    } else {
        script_fail_type(L, index, name, "{r, g, b} or a string like \"#ff8800\"");
    }
    for (int i = 0; i < 3; i++) {
        if (channels[i] < 0 || channels[i] > 1) {
            script_fail(L, "each part of %s must be from 0 to 1, got %g", name, channels[i]);
        }
    }
    return (nd_color){(float)channels[0], (float)channels[1], (float)channels[2]};
}
