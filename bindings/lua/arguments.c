// Checked reads of numbers, strings, lists and colours.
#include "arguments.h"

#include "names.h"
#include "vec3.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *script_type_name(lua_State *L, int index) {
    if (lua_type(L, index) == LUA_TNONE) {
        return "nothing";
    }
    // The name stays on the stack, which is harmless on the way to an error.
    return luaL_getmetafield(L, index, "__name") == LUA_TSTRING ? lua_tostring(L, -1)
                                                                : luaL_typename(L, index);
}

void script_fail_type(lua_State *L, int index, const char *name, const char *wanted) {
    script_fail(L, "%s must be %s, got %s", name, wanted, script_type_name(L, index));
}

double script_check_number(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TNUMBER) {
        script_fail_type(L, index, name, "a number");
    }
    double number = lua_tonumber(L, index);
    if (!isfinite(number)) {
        script_fail(L, "%s must be finite, got %s", name, isnan(number) ? "NaN" : "infinity");
    }
    return number;
}

float script_check_float(lua_State *L, int index, const char *name) {
    return (float)script_check_number(L, index, name);
}

lua_Integer script_check_integer(lua_State *L, int index, const char *name, lua_Integer low,
                                 lua_Integer high) {
    double number = script_check_number(L, index, name);
    int whole;
    lua_Integer integer = lua_tointegerx(L, index, &whole);
    if (!whole || integer < low || integer > high) {
        script_fail(L, "%s must be a whole number from %lld to %lld, got %.14g", name,
                    (long long)low, (long long)high, number);
    }
    return integer;
}

bool script_check_boolean(lua_State *L, int index, const char *name) {
    if (!lua_isboolean(L, index)) {
        script_fail_type(L, index, name, "true or false");
    }
    return lua_toboolean(L, index);
}

const char *script_check_string(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TSTRING) {
        script_fail_type(L, index, name, "a string");
    }
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length) {
        script_fail(L, "%s must not hold a zero byte", name);
    }
    return text;
}

void script_check_function(lua_State *L, int index, const char *name) {
    if (!lua_isfunction(L, index)) {
        script_fail_type(L, index, name, "a function");
    }
}

int script_check_option(lua_State *L, int index, const char *name, const char *const *options) {
    const char *text = script_check_string(L, index, name);
    for (int i = 0; options[i]; i++) {
        if (strcmp(text, options[i]) == 0) {
            return i;
        }
    }
    script_fail_unknown_name(L, name, index, options);
}

static lua_Integer count_entries(lua_State *L, int index) {
    lua_Integer count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        count++;
    }
    return count;
}

lua_Integer script_check_list(lua_State *L, int index, const char *name) {
    index = lua_absindex(L, index);
    if (!lua_istable(L, index)) {
        script_fail_type(L, index, name, "a list");
    }
    lua_Integer length = (lua_Integer)lua_rawlen(L, index);
    if (count_entries(L, index) != length) {
        script_fail(L, "%s must be a list, with the keys 1, 2, 3 and so on and no gaps", name);
    }
    return length;
}

void script_limit_list(lua_State *L, int index, const char *name, lua_Integer most) {
    if (lua_istable(L, index) && lua_rawlen(L, index) > (lua_Unsigned)most) {
        script_fail(L, "%s must number at most %lld, got %llu", name, (long long)most,
                    (unsigned long long)lua_rawlen(L, index));
    }
}

void script_check_tuple(lua_State *L, int index, const char *name, const char *letters, int count,
                        double *numbers) {
    index = lua_absindex(L, index);
    lua_Integer entries = count_entries(L, index);
    if (entries != count) {
        script_fail(L, "%s must have %d numbers, got %lld", name, count, (long long)entries);
    }
    bool listed = lua_rawlen(L, index) > 0;
    for (int i = 0; i < count; i++) {
        if (listed) {
            lua_rawgeti(L, index, i + 1);
        } else {
            lua_pushlstring(L, letters + i, 1);
            lua_rawget(L, index);
        }
        numbers[i] = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
        if (!isfinite(numbers[i])) {
            int value = lua_gettop(L);
            script_check_number(L, value, lua_pushfstring(L, "%s's %c", name, letters[i]));
        }
        lua_pop(L, 1);
    }
}

nd_color script_check_color(lua_State *L, int index, const char *name) {
    double parts[3];
    const nd_point *vector = script_to_object(L, index, SCRIPT_VEC3);
    if (vector) {
        memcpy(parts, vector, sizeof parts);
    } else if (lua_istable(L, index)) {
        script_check_tuple(L, index, name, "rgb", 3, parts);
    } else if (lua_type(L, index) == LUA_TSTRING) {
        const char *text = script_check_string(L, index, name);
        if (text[0] != '#' || strlen(text) != 7 ||
            strspn(text + 1, "0123456789abcdefABCDEF") != 6) {
            script_fail(L, "%s must look like \"#ff8800\", got \"%s\"", name, text);
        }
        long packed = strtol(text + 1, NULL, 16);
        for (int i = 0; i < 3; i++) {
            parts[i] = (double)(packed >> (16 - 8 * i) & 255) / 255;
        }
    } else {
        script_fail_type(L, index, name, "{r, g, b} or a string like \"#ff8800\"");
    }
    for (int i = 0; i < 3; i++) {
        if (parts[i] < 0 || parts[i] > 1) {
            script_fail(L, "each part of %s must be from 0 to 1, got %g", name, parts[i]);
        }
    }
    return (nd_color){(float)parts[0], (float)parts[1], (float)parts[2]};
}

// Rounds to seven significant digits, and keeps that if it is still the same float.
double script_float_as_decimal(float value) {
    double size = fabsf(value), scale = 1;
    if (size < 1e-15 || size > 1e7) {
        return value;
    }
    while (size * scale < 1e6) {
        scale *= 10;
    }
    double rounded = round(value * scale) / scale;
    return (float)rounded == value ? rounded : value;
}

void script_limit_arguments(lua_State *L, int most) {
    int extra = lua_gettop(L) - most;
    if (extra > 0) {
        script_fail(L, "got %d argument%s too many", extra, extra == 1 ? "" : "s");
    }
}
