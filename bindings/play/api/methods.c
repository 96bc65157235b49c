// The public functions that only pass their arguments to scripts/nadir/embed/methods.lua.
#include "bridge.h"
#include "entry.h"
#include "values.h"

// The most arguments that nd_play_call takes. A replay reads them as one Lua expression list, which
// cannot be much longer.
#define MAX_ARGUMENTS 100

bool nd_play_open(nd_play *play, const char *level) {
    return PLAY_INVOKE(play, "open", NULL, play_string(level));
}

bool nd_play_set_action(nd_play *play, int32_t player, const char *action, double value) {
    return PLAY_INVOKE(play, "set_action", NULL, play_integer(player), play_string(action),
                       play_number(value));
}

bool nd_play_send_control(nd_play *play, int32_t player, const char *control, double value) {
    return PLAY_INVOKE(play, "send_control", NULL, play_integer(player), play_string(control),
                       play_number(value));
}

bool nd_play_set_view(nd_play *play, int32_t player, const nd_quat *rotation) {
    nd_value view = {0};
    if (rotation) {
        view = (nd_value){.type = ND_VALUE_ROTATION, .rotation = *rotation};
    }
    return PLAY_INVOKE(play, "set_view", NULL, play_integer(player), view);
}

bool nd_play_get_state(nd_play *play, const char *path, nd_value *value) {
    return PLAY_INVOKE(play, "get_state", value, play_string(path));
}

bool nd_play_set_state(nd_play *play, const char *path, const nd_value *value) {
    return PLAY_INVOKE(play, "set_state", NULL, play_string(path), play_or_nil(value));
}

typedef struct code_call {
    const char *method, *code;
    const nd_value *arguments;
    uint32_t count;
    nd_value *result;
} code_call;

static void call_code(lua_State *L, void *argument) {
    const code_call *call = argument;
    if (call->count > MAX_ARGUMENTS || (call->count > 0 && !call->arguments)) {
        luaL_error(L, "%s: there must be an array of at most %d arguments", call->method,
                   MAX_ARGUMENTS);
    }
    play_push_method(L, call->method);
    lua_pushstring(L, call->code);
    for (uint32_t i = 0; i < call->count; i++) {
        play_push_value(L, &call->arguments[i]);
    }
    lua_call(L, (int)call->count + 1, 1);
    play_give_result(L, call->result);
}

bool nd_play_call(nd_play *play, const char *code, const nd_value *arguments, uint32_t count,
                  nd_value *result) {
    return play_run(play, call_code, &(code_call){"call", code, arguments, count, result});
}

bool nd_play_query(nd_play *play, const char *code, const nd_value *arguments, uint32_t count,
                   nd_value *result) {
    return play_run(play, call_code, &(code_call){"query", code, arguments, count, result});
}

typedef struct definition {
    const char *name;
    nd_play_function *function;
    void *context;
} definition;

static void define(lua_State *L, void *argument) {
    const definition *defined = argument;
    play_push_method(L, "define");
    lua_pushstring(L, defined->name);
    play_push_host_function(L, defined->function, defined->context);
    lua_call(L, 2, 0);
}

bool nd_play_define(nd_play *play, const char *name, nd_play_function *function, void *context) {
    return function ? play_run(play, define, &(definition){name, function, context})
                    : play_fail(play, "define: the function must not be NULL");
}

bool nd_play_get_tunable(nd_play *play, const char *name, nd_value *value) {
    return PLAY_INVOKE(play, "get_tunable", value, play_string(name));
}

bool nd_play_set_tunable(nd_play *play, const char *name, const nd_value *value) {
    return PLAY_INVOKE(play, "set_tunable", NULL, play_string(name), play_or_nil(value));
}

bool nd_play_load_tuning(nd_play *play, const char *path) {
    return PLAY_INVOKE(play, "load_tuning", NULL, play_string(path));
}

bool nd_play_list_tunables(nd_play *play, nd_value *list) {
    return play_invoke(play, "list_tunables", NULL, 0, list);
}

bool nd_play_reload(nd_play *play) {
    return play_invoke(play, "reload", NULL, 0, NULL);
}

bool nd_play_reload_if_saved(nd_play *play, bool *reloaded) {
    nd_value result = {0};
    bool ok = play_invoke(play, "reload_if_saved", NULL, 0, &result);
    if (reloaded) {
        *reloaded = result.number != 0;
    }
    return ok;
}

uint64_t nd_play_checkpoint(nd_play *play) {
    nd_value number = {0};
    play_invoke(play, "checkpoint", NULL, 0, &number);
    return (uint64_t)number.integer;
}

bool nd_play_restore(nd_play *play, uint64_t checkpoint) {
    if (!PLAY_INVOKE(play, "restore", NULL, play_integer((int64_t)checkpoint))) {
        return false;
    }
    // The events of the ticks that have been taken back did not happen.
    while (play->new_event_count > 0 &&
           play->new_events[play->new_event_count - 1].tick > play->info.tick) {
        play->new_event_count--;
    }
    return true;
}

bool nd_play_drop_checkpoint(nd_play *play, uint64_t checkpoint) {
    return PLAY_INVOKE(play, "drop_checkpoint", NULL, play_integer((int64_t)checkpoint));
}

bool nd_play_record(nd_play *play, const char *path) {
    return PLAY_INVOKE(play, "record", NULL, play_string(path));
}
