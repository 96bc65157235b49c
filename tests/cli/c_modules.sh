#!/usr/bin/env bash
# Lua C modules, which call the program's own copy of Lua.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# loads_module [LINKER OPTION...]: builds a module that makes a table, and has a level use it.
loads_module() {
    cat >twice.c <<'END'
#include <lauxlib.h>
static int twice(lua_State *L) {
    lua_newtable(L);
    lua_pushnumber(L, 2 * luaL_checknumber(L, 1));
    lua_setfield(L, -2, "value");
    return 1;
}
int luaopen_twice(lua_State *L) {
    luaL_checkversion(L);
    lua_pushcfunction(L, twice);
    return 1;
}
END
    local flags
    read -ra flags <<<"$(pkg-config --cflags lua5.4)"
    cc -shared -fPIC "${flags[@]}" twice.c -o twice.so "$@" || fail "the module does not build"
    cat >level.lua <<'END'
local twice = require "twice"
local older, newer = twice(1), twice(21)
assert(next { [newer] = true, [older] = true } == older)
print("value", newer.value)
return { build = function() end }
END
    LUA_CPATH="./?.so" nadir 0 run level.lua --headless --trusted --seconds 0.1
    holds out 'value.42'
}

test_a_trusted_script_loads_a_c_module() {
    loads_module
}

test_a_module_that_is_linked_to_the_systems_lua_loads_too() {
    loads_module -Wl,--no-as-needed -llua5.4
}

run_tests
