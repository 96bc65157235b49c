// Gives libFuzzer's inputs to recording.lua. The reader is Lua, so a line hook reports coverage.
#include "host.h"

#include <stdio.h>
#include <stdlib.h>

#define COUNTERS 16384

// libFuzzer reads this section as it does the compiler's own counters.
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t counters[COUNTERS];

static lua_State *state;

// It counts each step from one line to another. The length of a file's name stands for the file.
static void count_line(lua_State *L, lua_Debug *frame) {
    static size_t last;
    lua_getinfo(L, "S", frame);
    size_t here = frame->srclen * 7919 + (size_t)frame->currentline * 131;
    counters[(here ^ last) % COUNTERS]++;
    last = here / 2;
}

static void require_ok(int status) {
    if (status != LUA_OK) {
        fprintf(stderr, "%s\n", luaL_tolstring(state, -1, NULL));
        abort();
    }
}

// Leaves the script's function on the stack.
static void open_state(void) {
    static script_context context;
    state = luaL_newstate();
    lua_pushcfunction(state, host_open);
    lua_pushlightuserdata(state, &context);
    require_ok(lua_pcall(state, 1, 0, 0));
    require_ok(luaL_loadfile(state, FUZZ_SCRIPT));
    require_ok(lua_pcall(state, 0, 1, 0));
    lua_sethook(state, count_line, LUA_MASKLINE, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!state) {
        open_state();
    }
    lua_pushvalue(state, 1);
    lua_pushlstring(state, (const char *)data, size);
    require_ok(lua_pcall(state, 1, 0, 0));
    return 0;
}
