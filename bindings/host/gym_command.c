// nadir gym: hands its options to scripts/nadir/gym_command.lua.
#include "commands.h"
#include "interpreter.h"

typedef struct gym_run {
    const host_options *options;
    int status;
} gym_run;

static int run_trials(lua_State *L) {
    gym_run *run = lua_touserdata(L, 1);
    host_push_library_function(L, "nadir.gym_command", "run");
    lua_pushstring(L, run->options->path_count > 0 ? run->options->paths[0] : NULL);
    lua_pushstring(L, run->options->filter);
    lua_pushboolean(L, run->options->json);
    lua_call(L, 3, 1);
    run->status = (int)lua_tointeger(L, -1);
    return 0;
}

int host_run_gym(const host_options *options) {
    gym_run run = {.options = options};
    return host_with_interpreter(options, run_trials, &run) ? run.status : EXIT_FAILED;
}
