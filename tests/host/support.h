// What the tests of libnadir-play share.
#ifndef HOST_TEST_SUPPORT_H
#define HOST_TEST_SUPPORT_H

#include <nadir/play.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// Both need a variable `play`.
#define OK(call)                                                                                   \
    do {                                                                                           \
        if (!(call)) {                                                                             \
            fail_msg("%s: %s", #call, nd_play_error(play));                                        \
        }                                                                                          \
    } while (0)
#define FAILS(call, text)                                                                          \
    do {                                                                                           \
        assert_false(call);                                                                        \
        if (!strstr(nd_play_error(play), text)) {                                                  \
            fail_msg("wanted '%s', got: %s", text, nd_play_error(play));                           \
        }                                                                                          \
    } while (0)

#define NUMBER(n) (&(nd_value){.type = ND_VALUE_NUMBER, .number = (n)})
#define STRING(s) (&(nd_value){.type = ND_VALUE_STRING, .text = (s)})

// These fill in the size of `def`, and fail the test on any error.
nd_play *create_play(nd_play_def def);
nd_play *open_play(nd_play_def def, const char *level);
double query_number(nd_play *play, const char *code);

// A loader for the test project. Its context is a loader_state, and may be NULL.
typedef struct loader_state {
    const char *scoring; // If set, the text of parts/scoring.lua.
} loader_state;
const void *load_from_project(void *context, const char *path, size_t *size);

// Opens `race` for two players.
nd_play *open_race(nd_play_def def);
// Sets the actions that a player of `race` has in a tick. They change every RACE_INPUT_TICKS.
#define RACE_INPUT_TICKS(player) (25 + 6 * (uint64_t)(player))
bool set_race_input(nd_play *play, int player, uint64_t tick);

// Counts the memory in use, and checks the sizes that it is told. It refuses the allocation that
// `countdown` reaches 0 at, and all later ones.
typedef struct counting_heap {
    long bytes, blocks, peak_bytes, countdown;
} counting_heap;
void *allocate_and_count(void *context, void *block, size_t old_size, size_t size);

#endif
