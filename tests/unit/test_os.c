// Tests of the operating system layer: threads, timed waits and shared libraries.
#include "clock.h"
#include "shared_library.h"
#include "support.h"
#include "thread.h"

#include <math.h>
#include <string.h>

typedef struct shared_flag {
    nd_mutex mutex;
    nd_condition changed;
    bool set;
} shared_flag;

static void set_flag(void *argument) {
    shared_flag *flag = argument;
    nd_mutex_lock(&flag->mutex);
    flag->set = true;
    nd_condition_broadcast(&flag->changed);
    nd_mutex_unlock(&flag->mutex);
}

// The other thread cannot set the flag until a wait releases the mutex.
static void a_broadcast_ends_a_wait_with_an_infinite_timeout(void **state) {
    (void)state;
    shared_flag flag = {0};
    nd_mutex_init(&flag.mutex);
    nd_condition_init(&flag.changed);
    nd_mutex_lock(&flag.mutex);
    nd_thread thread;
    assert_true(nd_thread_start(&thread, set_flag, &flag));
    for (int waits = 0; waits < 10 && !flag.set; waits++) { // Allows for spurious wake-ups.
        nd_condition_timed_wait(&flag.changed, &flag.mutex, INFINITY);
    }
    assert_true(flag.set);
    nd_mutex_unlock(&flag.mutex);
    nd_thread_join(&thread);
    nd_condition_destroy(&flag.changed);
    nd_mutex_destroy(&flag.mutex);
}

// Only lower bounds on time are checked, and a busy machine cannot break those. A wait that
// measured its deadline on the wrong clock would return at once, or never.
static void a_wait_with_no_broadcast_blocks_until_its_timeout(void **state) {
    (void)state;
    nd_mutex mutex;
    nd_condition never;
    nd_mutex_init(&mutex);
    nd_condition_init(&never);
    nd_mutex_lock(&mutex);
    nd_condition_timed_wait(&never, &mutex, -1);
    nd_condition_timed_wait(&never, &mutex, NAN);
    double start = nd_clock_seconds();
    for (int waits = 0; waits < 5; waits++) {
        nd_condition_timed_wait(&never, &mutex, 0.02);
    }
    assert_true(nd_clock_seconds() - start >= 0.02);
    nd_mutex_unlock(&mutex);
    nd_condition_destroy(&never);
    nd_mutex_destroy(&mutex);
}

static void a_library_that_cannot_be_loaded_is_named_in_the_error(void **state) {
    (void)state;
    nd_load_error error;
    assert_null(nd_shared_library_open("nadir-no-such-library", &error));
    assert_non_null(strstr(error.message, "nadir-no-such-library"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_broadcast_ends_a_wait_with_an_infinite_timeout),
        cmocka_unit_test(a_wait_with_no_broadcast_blocks_until_its_timeout),
        cmocka_unit_test(a_library_that_cannot_be_loaded_is_named_in_the_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
