// Worker processes, for the test runner and sweeps. See runtime/os/worker_process.h.
#include "host.h"
#include "processor.h"

#define WORKER_TYPE "nadir.worker"

// A worker's userdata holds a pointer, which is NULL once the worker has been closed.
static nd_worker **check_open_worker(lua_State *L) {
    nd_worker **slot = luaL_checkudata(L, 1, WORKER_TYPE);
    luaL_argcheck(L, *slot, 1, "the worker has been closed");
    return slot;
}

static int start_worker(lua_State *L) {
    nd_worker **slot = lua_newuserdatauv(L, sizeof(nd_worker *), 0);
    host_state *host = host_state_of(L);
    const char *cause = "";
    *slot = host->early_worker ? host->early_worker : nd_worker_start(&cause);
    host->early_worker = NULL;
    if (!*slot) {
        script_fail(L, "cannot start a process: %s", cause);
    }
    luaL_setmetatable(L, WORKER_TYPE);
    return 1;
}

static int worker_send_task(lua_State *L) {
    size_t size;
    const char *task = luaL_checklstring(L, 2, &size);
    const char *cause = nd_worker_send_task(*check_open_worker(L), task, size);
    if (cause) {
        script_fail(L, "cannot send a process its task: %s", cause);
    }
    return 0;
}

static int worker_read(lua_State *L) {
    nd_worker *worker = *check_open_worker(L);
    bool has_ended = nd_worker_has_ended(worker);
    size_t size;
    const char *output = nd_worker_take_output(worker, &size);
    lua_pushlstring(L, output, size);
    lua_pushboolean(L, has_ended);
    return 2;
}

static int worker_close(lua_State *L) {
    nd_worker **slot = check_open_worker(L);
    nd_worker_exit exit = nd_worker_close(*slot);
    *slot = NULL;
    if (exit.signal) {
        lua_pushfstring(L, "was ended by a signal (%s)", exit.signal);
    } else {
        lua_pushfstring(L, "exited with status %d", exit.status);
    }
    lua_pushboolean(L, !exit.signal && exit.status == 0);
    return 2;
}

// A worker is still open here only if an error ended the run.
static int worker_finalize(lua_State *L) {
    return *(nd_worker **)luaL_checkudata(L, 1, WORKER_TYPE) ? worker_close(L) : 0;
}

static int wait_for_workers(lua_State *L) {
    nd_wait_for_workers(luaL_checknumber(L, 1));
    return 0;
}

static int read_task(lua_State *L) {
    int descriptor = (int)luaL_checkinteger(L, 1);
    luaL_Buffer task;
    luaL_buffinit(L, &task);
    size_t size;
    do {
        size = nd_read_task(descriptor, luaL_prepbuffsize(&task, BUFSIZ), BUFSIZ);
        luaL_addsize(&task, size);
    } while (size > 0);
    luaL_pushresult(&task);
    return 1;
}

static int count_processors(lua_State *L) {
    lua_pushinteger(L, nd_processor_count());
    return 1;
}

void host_open_workers(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"send_task", worker_send_task},
        {"read", worker_read},
        {"close", worker_close},
        {"__gc", worker_finalize},
        {0},
    };
    luaL_newmetatable(L, WORKER_TYPE);
    script_set_functions(L, methods);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);

    static const luaL_Reg functions[] = {
        {"start_worker", start_worker},
        {"wait_for_workers", wait_for_workers},
        {"read_task", read_task},
        {"count_processors", count_processors},
        {0},
    };
    script_set_functions(L, functions);
}
