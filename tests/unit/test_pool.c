// The worker pool and its outbox. The linker sends the pool's locks and waits through this file.
#include "outbox.h"
#include "platform.h"
#include "support.h"

#include <pthread.h>
#include <stdatomic.h>

// Only a worker that is lost takes this long to join in.
#define PATIENCE_SECONDS 30

static void write_multiples_of_three(void *outbox, nd_block block) {
    for (uint32_t i = block.begin; i < block.end; i++) {
        if (i % 3 == 0) {
            nd_outbox_write(outbox, block, &i, sizeof i);
        }
    }
}

static void a_parallel_loop_visits_each_item_once_and_reports_in_order(void **state) {
    (void)state;
    for (int threads = 1; threads <= 9; threads += 2) {
        nd_pool *pool = nd_pool_create(threads);
        nd_outbox outbox = {0};
        for (int loop = 0; loop < 300; loop++) {
            uint32_t count = random_below(20000), grain = 1 + random_below(200), expected = 0;
            assert_true(nd_outbox_open(&outbox, (uint32_t)threads, nd_block_count(count, grain)));
            nd_pool_run(pool, count, grain, write_multiples_of_three, &outbox);
            assert_true(nd_outbox_close(&outbox));
            for (const uint32_t *item; (item = nd_outbox_read(&outbox, sizeof *item));
                 expected += 3) {
                assert_int_equal(*item, expected);
            }
            assert_int_equal(expected, (count + 2) / 3 * 3);
        }
        nd_outbox_free(&outbox);
        nd_pool_destroy(pool);
    }
}

static _Atomic(pthread_cond_t *) bed;
static atomic_uint waits; // Since the worker last had a block.
static _Thread_local bool dawdling;

static void wait_for(atomic_uint *count, unsigned wanted) {
    double deadline = nd_clock_seconds() + PATIENCE_SECONDS;
    while (atomic_load(count) < wanted && nd_clock_seconds() < deadline) {
        nd_yield_core();
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
int __real_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex);
int __real_pthread_mutex_lock(pthread_mutex_t *mutex);
int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex);
int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex);

int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    atomic_store(&bed, condition);
    atomic_fetch_add(&waits, 1);
    return __real_pthread_cond_wait(condition, mutex);
}

// A caller that dawdles is held up before it calls the sleepers. Meanwhile the worker wakes by
// itself, as any may, does the loop, and falls asleep again.
int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex) {
    int result = __real_pthread_mutex_lock(mutex);
    if (dawdling) {
        dawdling = false;
        atomic_store(&waits, 0);
        pthread_cond_broadcast(atomic_load(&bed));
        pthread_mutex_unlock(mutex);
        wait_for(&waits, 1);
        result = __real_pthread_mutex_lock(mutex);
    }
    return result;
}
// NOLINTEND(bugprone-reserved-identifier)

// The caller holds its block until a worker has taken the other.
static void meet(void *by_workers, nd_block block) {
    if (block.worker == 0) {
        wait_for(by_workers, 1);
    } else {
        atomic_store(&waits, 0);
        atomic_fetch_add((atomic_uint *)by_workers, 1);
    }
}

static bool worker_joins_in(nd_pool *pool) {
    atomic_uint by_workers = 0;
    nd_pool_run(pool, 2, 1, meet, &by_workers);
    return atomic_load(&by_workers) > 0;
}

static void a_worker_that_is_called_for_a_loop_that_it_has_done_still_joins_the_next(void **state) {
    (void)state;
    nd_pool *pool = nd_pool_create(2);
    assert_true(worker_joins_in(pool));
    wait_for(&waits, 1);
    dawdling = true;
    assert_true(worker_joins_in(pool));
    wait_for(&waits, 2);
    assert_true(worker_joins_in(pool));
    nd_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parallel_loop_visits_each_item_once_and_reports_in_order),
        cmocka_unit_test(a_worker_that_is_called_for_a_loop_that_it_has_done_still_joins_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
