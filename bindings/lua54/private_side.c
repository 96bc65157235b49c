// Runs the script runtime for the module. It borrows the Lua state of an nd_play that opens no
// level, and so gets the same built-in scripts, limits and thread settings as a C host.
#include "private_side.h"

#include "embedded.h"
#include "entry.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct runtime {
    module_endpoint endpoint; // First, so that the endpoint's address is the runtime's.
    // The host's endpoint, and a stand-in for it that gives the thread back around each call.
    module_endpoint *host, host_wrapper;
    nd_play *play;
    int depth; // How many of the host's calls have not returned.
} runtime;

static runtime *runtime_of_wrapper(const module_endpoint *wrapper) {
    return (runtime *)wrapper->peer;
}

static bool answer_host(module_endpoint *endpoint, int *count) {
    runtime *self = (runtime *)endpoint;
    if (self->depth++ == 0) {
        self->play->limits.c_stack_start = (uintptr_t)__builtin_frame_address(0);
    }
    play_take_thread(self->play);
    bool ok = module_answer(endpoint, count);
    play_return_thread(self->play);
    self->depth--;
    return ok;
}

static bool call_host(module_endpoint *wrapper, int *count) {
    const runtime *self = runtime_of_wrapper(wrapper);
    play_return_thread(self->play);
    bool ok = self->host->answer(self->host, count);
    play_take_thread(self->play);
    return ok;
}

static module_scalar read_host(const module_endpoint *wrapper, int index) {
    const module_endpoint *host = runtime_of_wrapper(wrapper)->host;
    return host->read(host, index);
}

static void pop_host(module_endpoint *wrapper, int count) {
    module_endpoint *host = runtime_of_wrapper(wrapper)->host;
    host->pop(host, count);
}

// A script's `print` goes where the host's own does.
static void write_line(void *context, nd_log_kind kind, const char *line) {
    (void)context;
    FILE *stream = kind == ND_LOG_PRINT ? stdout : stderr;
    fprintf(stream, "%s\n", line);
    fflush(stream);
}

static void connect_to_host(lua_State *L, void *endpoint) {
    lua_getglobal(L, "require");
    lua_pushliteral(L, "nadir.remote.runtime");
    lua_call(L, 1, 1);
    lua_pushlightuserdata(L, endpoint);
    lua_pushcclosure(L, module_send, 1);
    lua_call(L, 1, 1);
    ((module_endpoint *)endpoint)->handler = luaL_ref(L, LUA_REGISTRYINDEX);
}

bool module_open_runtime(module_endpoint *host, nd_error *error) {
    nd_play *play = nd_play_create(
        &(nd_play_def){sizeof(nd_play_def), .trusted = true, .log = write_line}, error);
    if (!play) {
        return false;
    }
    runtime *self = malloc(sizeof *self);
    if (!self || !play_run(play, connect_to_host, self)) {
        snprintf(error->message, sizeof error->message, "%s",
                 self ? nd_play_error(play) : "out of memory");
        nd_play_destroy(play);
        free(self);
        return false;
    }
    *self = (runtime){
        .endpoint = {&self->host_wrapper, play->L, self->endpoint.handler, answer_host, module_read,
                     module_pop},
        .host = host,
        .host_wrapper = {&self->endpoint, NULL, LUA_NOREF, call_host, read_host, pop_host},
        .play = play,
    };
    host->peer = &self->endpoint;
    return true;
}

void module_close_runtime(module_endpoint *host) {
    runtime *self = (runtime *)host->peer;
    // `os.exit(code, true)` in a callback closes the host while the private state is running.
    if (!self || self->depth > 0) {
        return;
    }
    host->peer = self->endpoint.peer = NULL;
    nd_play_destroy(self->play);
    free(self);
}

const char *module_find_script(const char *name, size_t *size) {
    const script_embedded_file *file = script_find_embedded(script_embedded_files, name);
    *size = file ? (size_t)(file->end - file->start) : 0;
    return file ? file->start : NULL;
}
