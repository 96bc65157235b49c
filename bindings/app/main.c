// The nadir program's entry point. It opens a Lua state and runs scripts/nadir/cli/main.lua, or in
// a worker process, scripts/nadir/cli/worker.lua.
#include "host.h"

#include <stdio.h>
#include <string.h>

static void push_arguments(lua_State *L, char **argv) {
    lua_newtable(L);
    for (int i = 1; argv[0] && argv[i]; i++) {
        lua_pushstring(L, argv[i]);
        lua_rawseti(L, -2, i);
    }
}

// Takes the host_state, argv, and the descriptor of a worker's task or -1. Returns the exit status.
static int run(lua_State *L) {
    bool is_worker = lua_tointeger(L, 3) >= 0;
    host_open(L);
    lua_getglobal(L, "require");
    lua_pushstring(L, is_worker ? "nadir.cli.worker" : "nadir.cli.main");
    lua_call(L, 1, 1);
    if (is_worker) {
        lua_pushvalue(L, 3);
    } else {
        push_arguments(L, lua_touserdata(L, 2));
    }
    if (lua_pcall(L, 1, 1, 0) != LUA_OK) {
        host_explain_memory_error(L);
        lua_error(L);
    }
    return 1;
}

// If the command will need a worker, starts one now, so that the two processes start up at the same
// time. A failure is reported later, when the command tries again.
static nd_worker *start_worker_early(int argc, char **argv) {
    const char *cause;
    bool has_workers = argc > 1 && (strcmp(argv[1], "test") == 0 || strcmp(argv[1], "sweep") == 0);
    return has_workers ? nd_worker_start(&cause) : NULL;
}

int main(int argc, char **argv) {
    int task_descriptor = nd_become_worker(argc, argv);
    // Output is line-buffered even in a pipe, so that the reader sees each print as it happens.
    setvbuf(stdout, NULL, _IOLBF, 0);

    static host_state host;
    host.early_worker = start_worker_early(argc, argv);
    lua_State *L = luaL_newstate();
    if (!L) {
        fputs("nadir: out of memory\n", stderr);
        return 1;
    }
    lua_pushcfunction(L, run);
    lua_pushlightuserdata(L, &host);
    lua_pushlightuserdata(L, (void *)argv);
    lua_pushinteger(L, task_descriptor);
    bool ok = lua_pcall(L, 3, 1, 0) == LUA_OK;
    int status = ok ? (int)lua_tointeger(L, -1) : 1;
    if (!ok) {
        fprintf(stderr, "nadir: %s\n",
                lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1)
                                               : "a script raised an error that is not a string");
    }
    lua_close(L);
    if (host.early_worker) {
        nd_worker_close(host.early_worker);
    }
    return status;
}
