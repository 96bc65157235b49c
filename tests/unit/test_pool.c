// Tests of the worker pool, and of the order in which a parallel loop's results are read.
//
// The linker's --wrap option routes the pool's pthread locks and waits through this file, so that a
// test can force one exact interleaving of two threads.
#include "clock.h"
#include "ordered_results.h"
#include "support.h"
#include "thread.h"

#include <pthread.h>
#include <stdatomic.h>

// The longest that a test waits for a worker. Only a worker that missed its wake-up takes so long.
#define TIMEOUT_SECONDS 30

static void write_multiples_of_three(void *results, nd_block block) {
    for (uint32_t i = block.begin; i < block.end; i++) {
        if (i % 3 == 0) {
            nd_results_write(results, block, &i, sizeof i);
        }
    }
}

static void a_parallel_loop_visits_each_item_once_and_reports_in_order(void **state) {
    (void)state;
    for (int threads = 1; threads <= 9; threads += 2) {
        nd_pool *pool = nd_pool_create(threads);
        nd_ordered_results results = {0};
        for (int loop = 0; loop < 300; loop++) {
            uint32_t count = random_below(20000), grain = 1 + random_below(200), expected = 0;
            assert_true(
                nd_results_begin(&results, (uint32_t)threads, nd_block_count(count, grain)));
            nd_pool_run(pool, count, grain, write_multiples_of_three, &results);
            assert_true(nd_results_end(&results));
            for (const uint32_t *item; (item = nd_results_read(&results, sizeof *item));
                 expected += 3) {
                assert_int_equal(*item, expected);
            }
            assert_int_equal(expected, (count + 2) / 3 * 3);
        }
        nd_results_free(&results);
        nd_pool_destroy(pool);
    }
}

static _Atomic(pthread_cond_t *)
    pool_condition;       // The condition variable that the worker sleeps on.
static atomic_uint waits; // How often the worker has gone to sleep since it last ran a block.
static _Thread_local bool delay_next_lock;

static void wait_for_count(atomic_uint *count, unsigned wanted) {
    double deadline = nd_clock_seconds() + TIMEOUT_SECONDS;
    while (atomic_load(count) < wanted && nd_clock_seconds() < deadline) {
        nd_thread_yield();
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
int __real_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex);
int __real_pthread_mutex_lock(pthread_mutex_t *mutex);
int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex);
int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex);

int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    atomic_store(&pool_condition, condition);
    atomic_fetch_add(&waits, 1);
    return __real_pthread_cond_wait(condition, mutex);
}

// With `delay_next_lock` set, the calling thread is held up just before it wakes the workers.
// Meanwhile the worker gets a spurious wake-up, runs the whole loop, and goes back to sleep. The
// caller's broadcast then arrives late.
int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex) {
    int result = __real_pthread_mutex_lock(mutex);
    if (delay_next_lock) {
        delay_next_lock = false;
        atomic_store(&waits, 0);
        pthread_cond_broadcast(atomic_load(&pool_condition));
        pthread_mutex_unlock(mutex);
        wait_for_count(&waits, 1);
        result = __real_pthread_mutex_lock(mutex);
    }
    return result;
}
// NOLINTEND(bugprone-reserved-identifier)

// The body of a loop of two blocks. The caller stays in its block until a worker has run one.
static void wait_for_worker(void *worker_blocks, nd_block block) {
    if (block.worker == 0) {
        wait_for_count(worker_blocks, 1);
    } else {
        atomic_store(&waits, 0);
        atomic_fetch_add((atomic_uint *)worker_blocks, 1);
    }
}

static bool worker_takes_part(nd_pool *pool) {
    atomic_uint worker_blocks = 0;
    nd_pool_run(pool, 2, 1, wait_for_worker, &worker_blocks);
    return atomic_load(&worker_blocks) > 0;
}

static void a_worker_that_gets_a_late_wake_up_still_runs_the_next_loop(void **state) {
    (void)state;
    nd_pool *pool = nd_pool_create(2);
    assert_true(worker_takes_part(pool));
    wait_for_count(&waits, 1);
    delay_next_lock = true;
    assert_true(worker_takes_part(pool));
    wait_for_count(&waits, 2);
    assert_true(worker_takes_part(pool));
    nd_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parallel_loop_visits_each_item_once_and_reports_in_order),
        cmocka_unit_test(a_worker_that_gets_a_late_wake_up_still_runs_the_next_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
