// A libFuzzer target for the recording reader. It passes each input to recording.lua. The reader is
// written in Lua, which the compiler cannot instrument, so a line hook reports the coverage.
#include "host.h"

#include <stdio.h>
#include <stdlib.h>

#define COUNTERS 16384

// libFuzzer treats each byte in this section as a coverage counter.
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t counters[COUNTERS];

static lua_State *state;

// Counts edges from one line to the next, by hashing both into an index, as AFL does. Halving the
// previous hash gives an edge and its reverse different counters. A file is identified by the
// length of its name, which is cheap and the same in every run.
static void count_edge(lua_State *L, lua_Debug *frame) {
    static size_t previous;
    lua_getinfo(L, "S", frame);
    size_t here = frame->srclen * 7919 + (size_t)frame->currentline * 131;
    counters[(here ^ previous) % COUNTERS]++;
    previous = here / 2;
}

static void abort_on_error(int status) {
    if (status != LUA_OK) {
        fprintf(stderr, "%s\n", luaL_tolstring(state, -1, NULL));
        abort();
    }
}

// Opens the Lua state, and leaves the function that recording.lua returns at stack index 1.
static void open_state(void) {
    static host_state host;
    state = luaL_newstate();
    lua_pushcfunction(state, host_open);
    lua_pushlightuserdata(state, &host);
    abort_on_error(lua_pcall(state, 1, 0, 0));
    abort_on_error(luaL_loadfile(state, FUZZ_SCRIPT));
    abort_on_error(lua_pcall(state, 0, 1, 0));
    lua_sethook(state, count_edge, LUA_MASKLINE, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!state) {
        open_state();
    }
    lua_pushvalue(state, 1);
    lua_pushlstring(state, (const char *)data, size);
    abort_on_error(lua_pcall(state, 1, 0, 0));
    return 0;
}
