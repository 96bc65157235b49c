// The functions of "nadir.native" that describe values, and that deal in names: of input controls,
// and for error messages. Each is described in scripts/types/internal/native.lua.
#include "arguments.h"
#include "functions.h"
#include "heap.h"
#include "nadir/view.h"
#include "name_suggestions.h"
#include "registration.h"

static int native_type(lua_State *L) {
    if (lua_isnone(L, 1)) {
        script_fail(L, "needs a value");
    }
    lua_pushstring(L, script_type_name(L, 1));
    return 1;
}

static int native_age(lua_State *L) {
    luaL_checkany(L, 1);
    lua_pushinteger(L, (lua_Integer)vm_age(L, 1));
    return 1;
}

// Reads the list of strings at stack position `index`. They are returned as an array that ends with
// NULL, in a userdata that is left on the stack.
static const char **read_names(lua_State *L, int index) {
    lua_Integer count = script_check_list(L, index, "names");
    const char **names = lua_newuserdatauv(L, ((size_t)count + 1) * sizeof(char *), 0);
    for (lua_Integer i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, i + 1);
        names[i] = script_check_string(L, -1, "each name");
    }
    names[count] = NULL;
    return names;
}

static int native_unknown_name_message(lua_State *L) {
    const char *kind = script_check_string(L, 1, "kind");
    script_push_unknown_name(L, kind, 2, read_names(L, 3));
    return 1;
}

static int native_nearest_name(lua_State *L) {
    const char *word = script_check_string(L, 1, "word");
    lua_pushstring(L, script_nearest_name(word, read_names(L, 2)));
    return 1;
}

static int native_control_names(lua_State *L) {
    lua_newtable(L);
    for (int i = 0; nd_control_name(i); i++) {
        lua_pushstring(L, nd_control_name(i));
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

void script_open_native_names(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"type", native_type},
        {"age", native_age},
        {"unknown_name_message", native_unknown_name_message},
        {"nearest_name", native_nearest_name},
        {"control_names", native_control_names},
        {0},
    };
    script_set_functions(L, functions);
}
