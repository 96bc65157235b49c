// Checks the types of values on the Lua stack, and reads them.
#include "arguments.h"

#include "name_suggestions.h"
#include "quick_reads.h"

#include <math.h>
#include <string.h>

double script_check_number(lua_State *L, int index, const char *name) {
    const vm_value *value = vm_value_at(L, index);
    if (!value || (value->tag & VM_TYPE_BITS) != LUA_TNUMBER) {
        script_fail_type(L, index, name, "a number");
    }
    double number =
        value->tag == VM_FLOAT_TAG ? value->payload.number : (double)value->payload.integer;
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
    int is_whole;
    lua_Integer integer = lua_tointegerx(L, index, &is_whole);
    if (!is_whole || integer < low || integer > high) {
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

void script_limit_list(lua_State *L, int index, const char *name, lua_Integer max_length) {
    if (lua_istable(L, index) && lua_rawlen(L, index) > (lua_Unsigned)max_length) {
        script_fail(L, "%s must number at most %lld, got %llu", name, (long long)max_length,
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
    bool is_list = lua_rawlen(L, index) > 0;
    for (int i = 0; i < count; i++) {
        if (is_list) {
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

void script_limit_arguments(lua_State *L, int max_count) {
    int extra = lua_gettop(L) - max_count;
    if (extra > 0) {
        script_fail(L, "got %d argument%s too many", extra, extra == 1 ? "" : "s");
    }
}

void script_check_fields(lua_State *L, int index, const char *const *names) {
    if (!lua_istable(L, index)) {
        script_fail(L, "expected a table of named fields, got %s", script_type_name(L, index));
    }
    index = lua_absindex(L, index);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        size_t length = 0;
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tolstring(L, -2, &length) : "";
        const char *const *name = names;
        while (*name && (key[0] != (*name)[0] || strcmp(key, *name) != 0)) {
            name++;
        }
        if (!*name || strlen(*name) != length) {
            script_fail_unknown_name(L, "field", -2, names);
        }
    }
}

bool script_get_field(lua_State *L, int table, const char *name) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (lua_getfield(L, table, name) == LUA_TNIL) {
        lua_pop(L, 1);
        return false;
    }
    return true;
}

void script_push_name_field(lua_State *L, int table) {
    if (lua_getfield(L, table, "name") != LUA_TNIL) {
        script_check_string(L, -1, "name");
    }
}
