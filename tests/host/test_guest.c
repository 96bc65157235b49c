// libnadir-play leaves its host's process alone, whatever scripts do.
#include "support.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

// Sets `place` to "main.lua:LINE:", for the line of the test level that has a marker.
static void find_fault(const char *marker, char place[32]) {
    size_t size = 0;
    const char *text = load_from_project(NULL, "levels/main.lua", &size);
    int line = 1;
    for (const char *end = memmem(text, size, marker, strlen(marker)); text < end; text++) {
        line += *text == '\n';
    }
    snprintf(place, 32, "main.lua:%d:", line);
}

static void an_error_has_its_line_and_the_play_goes_on(void **state) {
    (void)state;
    char place[32];
    find_fault("FAULT error", place);
    for (int undo = 0; undo < 2; undo++) {
        nd_play *play = open_play((nd_play_def){.undo_errors = undo}, PROJECT);
        OK(nd_play_step(play, 5) && nd_play_set_state(play, "fault", STRING("error")));
        FAILS(nd_play_step(play, 5), place);
        FAILS(nd_play_call(play, "state.ticks = state.ticks + 100; error {}", NULL, 0, NULL),
              "table");
        OK(nd_play_set_state(play, "fault", NULL) && nd_play_step(play, 5));
        assert_int_equal(nd_play_describe(play)->tick, 10);
        assert_float_equal(query_number(play, "state.ticks"), undo ? 10 : 111, 0);
        nd_play_destroy(play);
    }
}

static void an_endless_loop_is_stopped_at_its_line(void **state) {
    (void)state;
    char place[32];
    find_fault("FAULT loop", place);
    nd_play *play = open_play((nd_play_def){.time_limit = 0.5}, PROJECT);
    OK(nd_play_set_state(play, "fault", STRING("loop")));
    FAILS(nd_play_step(play, 1), "is there an endless loop? (time_limit sets the limit)");
    assert_non_null(strstr(nd_play_error(play), place));
    FAILS(nd_play_query(
              play, "repeat pcall(coroutine.wrap(function() repeat until false end)) until false",
              NULL, 0, NULL),
          "endless loop");
    FAILS(nd_play_call(
              play, "error(setmetatable({}, { __tostring = function() repeat until false end }))",
              NULL, 0, NULL),
          "error");
    OK(nd_play_set_state(play, "fault", NULL) && nd_play_step(play, 5));
    nd_play_destroy(play);
}

static void a_script_cannot_take_all_the_memory_or_stack_or_leave_the_sandbox(void **state) {
    (void)state;
    nd_play *play = open_play((nd_play_def){.memory_limit = 8}, PROJECT);
    FAILS(nd_play_call(play, "local t = {} for i = 1, 1e9 do t[i] = { i } end", NULL, 0, NULL),
          "may use 8 MB (memory_limit");
    FAILS(
        nd_play_call(play, "local function f() return coroutine.wrap(f)() end f()", NULL, 0, NULL),
        "stack overflow");
    FAILS(nd_play_call(play, "os.tmpname()", NULL, 0, NULL), "without `trusted`");
    OK(nd_play_step(play, 1));
    nd_play_destroy(play);
    play = open_play((nd_play_def){.trusted = true}, PROJECT);
    OK(nd_play_call(play, "debug.getinfo(1)", NULL, 0, NULL));
    FAILS(nd_play_call(play, "os.exit(3)", NULL, 0, NULL), "cannot end its host");
    nd_play_destroy(play);
}

static void append_line(void *context, nd_log_kind kind, const char *line) {
    char *log = context;
    snprintf(log + strlen(log), 256 - strlen(log), "%s%s|", kind == ND_LOG_NOTICE ? "!" : "", line);
}

// Prints, runs the same tick again, and then has Nadir give a notice.
static bool make_noise(nd_play *play) {
    uint64_t start = 0;
    return nd_play_record(play, "/dev/null") && nd_play_set_action(play, 1, "jump", 1) &&
           (start = nd_play_checkpoint(play)) && nd_play_step(play, 1) &&
           nd_play_restore(play, start) && nd_play_step(play, 1) &&
           nd_play_call(play, "io.write('a', 1); io.write('\\n'); warn '@on'; warn 'x'", NULL, 0,
                        NULL) &&
           nd_play_set_state(play, "fault", STRING("error")) && !nd_play_step(play, 1);
}

static void output_goes_to_the_log_or_nowhere_and_no_signal_is_handled(void **state) {
    (void)state;
    char log[256] = "";
    void (*handlers[NSIG])(int) = {0};
    for (int number = 1; number < SIGRTMIN - 2; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        handlers[number] = action.sa_handler;
    }
    FILE *caught = tmpfile();
    int out = dup(STDOUT_FILENO), err = dup(STDERR_FILENO);
    assert_true(caught && out >= 0 && err >= 0);
    fflush(NULL);
    dup2(fileno(caught), STDOUT_FILENO), dup2(fileno(caught), STDERR_FILENO);
    nd_play *silent = open_play((nd_play_def){0}, PROJECT);
    nd_play *logged = open_play((nd_play_def){.log = append_line, .context = log}, PROJECT);
    bool ok = make_noise(silent) && make_noise(logged);
    fflush(NULL);
    dup2(out, STDOUT_FILENO), dup2(err, STDERR_FILENO);
    close(out), close(err);

    assert_true(ok);
    assert_int_equal(lseek(fileno(caught), 0, SEEK_END), 0);
    fclose(caught);
    const char expected[] = "jump\t1|a1|!the recording ends";
    assert_memory_equal(log, expected, sizeof expected - 1);
    for (int number = 1; number < SIGRTMIN - 2; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        assert_true(handlers[number] == action.sa_handler);
    }
    nd_play_destroy(silent), nd_play_destroy(logged);
}

static void the_hosts_rounding_mode_changes_nothing_and_is_kept(void **state) {
    (void)state;
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        fesetround(i ? FE_UPWARD : FE_TONEAREST);
        nd_play *play = open_play((nd_play_def){0}, PROJECT);
        OK(nd_play_step(play, 100));
        int mode = fegetround();
        fesetround(FE_TONEAREST);
        assert_int_equal(mode, i ? FE_UPWARD : FE_TONEAREST);
        hashes[i] = nd_play_hash(play);
        nd_play_destroy(play);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_definition_may_be_of_a_later_version_and_bad_values_are_named(void **state) {
    (void)state;
    struct {
        nd_play_def def;
        int64_t later_field;
    } later = {{.size = sizeof later}, 0};
    nd_error error;
    nd_play *play = nd_play_create(&later.def, &error);
    assert_non_null(play);
    FAILS(nd_play_step(play, 1), "no level is open");
    FAILS(nd_play_read_frame(play, 0, 1), "no level is open");
    FAILS(nd_play_remove_body(play, (nd_body){0}), "body");
    nd_play_destroy(play);
    later.later_field = 1;
    assert_null(nd_play_create(&later.def, &error));
    assert_non_null(strstr(error.message, "a later Nadir"));

    const struct {
        nd_play_def def;
        const char *cause;
    } cases[] = {{{0}, "size is not set"},
                 {{sizeof(nd_play_def), .rate = 5}, "rate must be from 10 to 1000"},
                 {{sizeof(nd_play_def), .time_limit = -2}, "time_limit"},
                 {{sizeof(nd_play_def), .threads = -1}, "threads"},
                 {{sizeof(nd_play_def), .project = PROJECT "/none"}, "is not a folder"},
                 {{sizeof(nd_play_def), .script_folder = PROJECT "/none"}, "script_folder"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_null(nd_play_create(&cases[i].def, &error));
        assert_non_null(strstr(error.message, cases[i].cause));
    }
}

// A change to any of these breaks programs that are already built, and needs a new ABI version.
static void the_layouts_are_those_of_abi_version_1(void **state) {
    (void)state;
    assert_int_equal(nd_play_abi_version(), 1);
    if (sizeof(void *) != 8) {
        skip();
    }
    assert_int_equal(sizeof(nd_play_body), 112);
    assert_int_equal(sizeof(nd_play_event), 96);
    assert_int_equal(sizeof(nd_value), 88);
    assert_int_equal(sizeof(nd_error), 260);
    assert_int_equal(offsetof(nd_play_def, load), 80);
    assert_int_equal(offsetof(nd_play_body_def, fields), 128);
    assert_int_equal(offsetof(nd_play_info, is_recording), 22);
    assert_int_equal(offsetof(nd_play_frame, fov_deg), 72);
}

static void the_simulations_memory_comes_from_the_hosts_allocator_too(void **state) {
    (void)state;
    counting_heap heap = {0};
    nd_play *play =
        open_play((nd_play_def){.allocate = allocate_and_count, .context = &heap}, NULL);
    const char *code =
        "state.ground = nadir.heightfield { columns = 1000, rows = 1000, heights = math.min }";
    OK(nd_play_call(play, "collectgarbage()", NULL, 0, NULL));
    long before = heap.bytes;
    OK(nd_play_call(play, code, NULL, 0, NULL) &&
       nd_play_call(play, "collectgarbage()", NULL, 0, NULL));
    assert_true(heap.bytes - before > 3900000); // A million floats, which Lua does not hold.
    nd_play_destroy(play);
    assert_true(heap.bytes == 0 && heap.blocks == 0);
}

static void running_out_of_memory_anywhere_is_an_error_and_leaks_nothing(void **state) {
    (void)state;
    bool is_done = false;
    for (long allowed = 2; !is_done; allowed += 1 + allowed / 24) {
        counting_heap heap = {.countdown = allowed};
        nd_play_def def = {sizeof def, .report_events = true, .context = &heap,
                           .allocate = allocate_and_count};
        nd_error error = {0};
        nd_play *play = nd_play_create(&def, &error);
        is_done = play && nd_play_open(play, PROJECT) && nd_play_checkpoint(play) &&
                  nd_play_spawn(play, "vehicles.racer", NULL, 1, NULL, NULL) &&
                  nd_play_step(play, 2) && nd_play_read_frame(play, 0.1, 1);
        if (!is_done && !strstr(play ? nd_play_error(play) : error.message, "memory")) {
            fail_msg("after %ld: %s", allowed, play ? nd_play_error(play) : error.message);
        }
        nd_play_destroy(play);
        assert_true(heap.bytes == 0 && heap.blocks == 0);
    }
}

#define PLAYS 8
#define ROUNDS 4

// Four plays that one thread takes turns with. Each has its own part of the input.
typedef struct share {
    nd_play **plays;
    int first;
    bool ok;
} share;

static bool play_round(nd_play *play, int number) {
    bool ok = true;
    for (int i = 0; ok && i < 10; i++) {
        uint64_t tick = nd_play_describe(play)->tick + 1000 * (uint64_t)number;
        ok = set_race_input(play, 1, tick) && nd_play_step(play, 1) &&
             nd_play_read_frame(play, 0.02, 1);
    }
    return ok && nd_play_restore(play, nd_play_checkpoint(play));
}

static void *play_share(void *argument) {
    share *self = argument;
    for (int i = self->first; i < self->first + PLAYS / 2; i++) {
        if (!self->plays[i]) {
            self->plays[i] = nd_play_create(NULL, NULL);
            self->ok &=
                nd_play_open(self->plays[i], PROJECT) &&
                nd_play_call(self->plays[i], "nadir.load_mesh 'parts/wedge.obj'", NULL, 0, NULL) &&
                nd_play_open(self->plays[i], "race");
        }
        self->ok &= play_round(self->plays[i], i);
    }
    return NULL;
}

// Each round has two new threads, so the plays also move from thread to thread.
static void eight_plays_on_two_threads_each_give_the_hash_of_one_alone(void **state) {
    (void)state;
    nd_play *plays[PLAYS] = {0};
    share shares[] = {{plays, 0, true}, {plays, PLAYS / 2, true}};
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t threads[2];
        for (int i = 0; i < 2; i++) {
            assert_int_equal(pthread_create(&threads[i], NULL, play_share, &shares[i]), 0);
        }
        pthread_join(threads[0], NULL), pthread_join(threads[1], NULL);
    }
    assert_true(shares[0].ok && shares[1].ok);
    assert_int_not_equal(nd_play_hash(plays[0]), nd_play_hash(plays[1]));
    for (int i = 0; i < PLAYS; i++) {
        nd_play *play = open_play((nd_play_def){0}, "race");
        for (int round = 0; round < ROUNDS; round++) {
            OK(play_round(play, i));
        }
        assert_int_equal(nd_play_hash(play), nd_play_hash(plays[i]));
        nd_play_destroy(play), nd_play_destroy(plays[i]);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_has_its_line_and_the_play_goes_on),
        cmocka_unit_test(an_endless_loop_is_stopped_at_its_line),
        cmocka_unit_test(a_script_cannot_take_all_the_memory_or_stack_or_leave_the_sandbox),
        cmocka_unit_test(output_goes_to_the_log_or_nowhere_and_no_signal_is_handled),
        cmocka_unit_test(the_hosts_rounding_mode_changes_nothing_and_is_kept),
        cmocka_unit_test(a_definition_may_be_of_a_later_version_and_bad_values_are_named),
        cmocka_unit_test(the_layouts_are_those_of_abi_version_1),
        cmocka_unit_test(the_simulations_memory_comes_from_the_hosts_allocator_too),
        cmocka_unit_test(running_out_of_memory_anywhere_is_an_error_and_leaks_nothing),
        cmocka_unit_test(eight_plays_on_two_threads_each_give_the_hash_of_one_alone),
    };
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
