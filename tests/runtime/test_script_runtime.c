// The script runtime in a host that is not the nadir program. This file links none of bindings/app.
#include "script_runtime.h"
#include "support.h"
#include "thread.h"

#include <stdio.h>

// One Lua state, which calls one function of plays.lua.
typedef struct host {
    const char *function;
    bool succeeded;
    char result[1024]; // What the function returned as text, or its error.
    script_context context;
    nd_thread thread;
} host;

static int open_and_call(lua_State *L) {
    host *self = lua_touserdata(L, 1);
    script_runtime_open(L, &self->context, &(script_runtime_def){.script_folder = SCRIPT_FOLDER});
    if (luaL_loadfile(L, TEST_FOLDER "/plays.lua") != LUA_OK) {
        lua_error(L);
    }
    lua_pushliteral(L, TEST_FOLDER);
    lua_call(L, 1, 1);
    lua_getfield(L, -1, self->function);
    lua_call(L, 0, 1);
    return 1;
}

static void run_host(void *argument) {
    host *self = argument;
    lua_State *L = luaL_newstate();
    lua_pushcfunction(L, open_and_call);
    lua_pushlightuserdata(L, self);
    self->succeeded = lua_pcall(L, 1, 1, 0) == LUA_OK;
    snprintf(self->result, sizeof self->result, "%s", luaL_tolstring(L, -1, NULL));
    lua_close(L);
}

static void assert_succeeded(const host *self) {
    if (!self->succeeded) {
        fail_msg("%s", self->result);
    }
}

// The test's initial state is the name of a function in plays.lua, which raises if it fails.
static void run_lua_test(void **state) {
    host self = {.function = *state};
    run_host(&self);
    assert_succeeded(&self);
}

static void states_on_two_threads_each_give_the_hash_of_one_alone(void **state) {
    (void)state;
    host alone = {.function = "hash_of_race"}, together[] = {alone, alone};
    run_host(&alone);
    assert_succeeded(&alone);
    for (int i = 0; i < 2; i++) {
        assert_true(nd_thread_start(&together[i].thread, run_host, &together[i]));
    }
    for (int i = 0; i < 2; i++) {
        nd_thread_join(&together[i].thread);
    }
    for (int i = 0; i < 2; i++) {
        assert_succeeded(&together[i]);
        assert_string_equal(together[i].result, alone.result);
    }
}

#define LUA_TEST(function)                                                                         \
    { .name = #function, .test_func = run_lua_test, .initial_state = #function }

int main(void) {
    const struct CMUnitTest tests[] = {
        LUA_TEST(every_shipped_level_plays_with_no_module_of_the_program),
        LUA_TEST(two_plays_that_take_turns_each_go_as_they_would_alone),
        LUA_TEST(tuning_reloading_and_rewinding_one_play_leaves_the_other_alone),
        LUA_TEST(an_error_in_one_play_has_its_line_and_leaves_the_other_running),
        LUA_TEST(the_host_decides_what_scripts_may_read),
        cmocka_unit_test(states_on_two_threads_each_give_the_hash_of_one_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
