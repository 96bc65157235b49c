// The worker pool, with work stealing. Each thread gets a queue of consecutive blocks and takes
// from its front. When that is empty, the thread steals from the back of the other queues. A thread
// thus tends to get the same items in each loop, which are still in its cache.
#include "pool.h"

#include "array.h"
#include "clock.h"
#include "nadir/world.h"
#include "processor.h"
#include "thread.h"
#include "thread_allocator.h"

#include <stdatomic.h>

// A waiting thread polls this many times in a spin loop before it starts to yield its core.
#define SPIN_POLLS 256
// An idle worker goes to sleep after this many seconds. That is longer than the serial gaps within
// a large tick, and a small part of a frame.
#define IDLE_SECONDS 0.001

typedef struct worker {
    // The blocks left in this thread's queue. The low 32 bits are the first block and the high 32
    // bits are one past the last, so one compare-and-swap takes a block from either end.
    _Alignas(ND_CACHE_LINE) _Atomic uint64_t queue;
    nd_pool *pool;
    nd_thread thread;
} worker;

struct nd_pool {
    // The current loop. A worker reads these only after taking a block, when they cannot change.
    nd_task *task;
    void *context;
    uint32_t count, grain;

    uint32_t thread_count;  // Includes the caller.
    atomic_uint generation; // Goes up with each loop, and at shutdown. Idle workers poll it.
    atomic_uint sleepers;   // The number of workers that have gone to sleep since the last wake-up.
    atomic_bool shutting_down;

    _Alignas(ND_CACHE_LINE) atomic_uint unfinished_blocks;

    _Alignas(ND_CACHE_LINE) nd_mutex mutex;
    nd_condition wake_up;
    nd_allocator allocator; // That of the thread which started the workers.
    bool start_attempted;
    uint32_t started_count;         // The number of threads that really started, with the caller.
    worker workers[ND_MAX_THREADS]; // The first is the caller, and has no thread of its own.
};

// Takes a block from the front of the thread's own queue, or from the back of another thread's.
// Returns false if the queue is empty.
static bool take_block(worker *from, bool own, uint32_t *number) {
    uint64_t queue = atomic_load_explicit(&from->queue, memory_order_relaxed);
    while ((uint32_t)queue < queue >> 32) {
        uint64_t rest = own ? queue + 1 : queue - ((uint64_t)1 << 32);
        if (atomic_compare_exchange_weak(&from->queue, &queue, rest)) {
            *number = (uint32_t)(own ? queue : rest >> 32);
            return true;
        }
    }
    return false;
}

static nd_block make_block(uint32_t number, uint32_t count, uint32_t grain, uint32_t thread) {
    uint32_t begin = number * grain;
    return (nd_block){begin, count - begin < grain ? count : begin + grain, number, thread};
}

// Runs blocks on thread `self` until every queue is empty.
static void run_blocks(nd_pool *pool, uint32_t self) {
    uint32_t done = 0, number;
    for (uint32_t i = 0; i < pool->thread_count; i++) {
        while (take_block(&pool->workers[(self + i) % pool->thread_count], i == 0, &number)) {
            pool->task(pool->context, make_block(number, pool->count, pool->grain, self));
            done++;
        }
    }
    if (done > 0) {
        atomic_fetch_sub(&pool->unfinished_blocks, done);
    }
}

// Waits until the pool's generation differs from `seen`: first spinning, then yielding, then
// asleep.
static void wait_for_work(nd_pool *pool, unsigned seen) {
    double deadline = 0;
    for (uint32_t polls = 0; atomic_load(&pool->generation) == seen; polls++) {
        if (polls < SPIN_POLLS) {
            nd_spin_pause();
        } else if (polls == SPIN_POLLS) {
            deadline = nd_clock_seconds() + IDLE_SECONDS;
        } else if (nd_clock_seconds() < deadline) {
            nd_thread_yield();
        } else {
            nd_mutex_lock(&pool->mutex);
            // This is `if`, not the usual `while`. A late broadcast, for a loop that this worker
            // has already run, also zeroes `sleepers`. The worker must add itself to that count
            // again before each wait, or the next loop would not wake it.
            atomic_fetch_add(&pool->sleepers, 1);
            if (atomic_load(&pool->generation) == seen) {
                nd_condition_wait(&pool->wake_up, &pool->mutex);
            }
            nd_mutex_unlock(&pool->mutex);
        }
    }
}

static void worker_main(void *argument) {
    worker *self = argument;
    nd_pool *pool = self->pool;
    nd_thread_allocator = pool->allocator;
    for (;;) {
        unsigned seen = atomic_load(&pool->generation);
        if (atomic_load(&pool->shutting_down)) {
            return;
        }
        run_blocks(pool, (uint32_t)(self - pool->workers));
        wait_for_work(pool, seen);
    }
}

// Tells the workers of a new loop or of shutdown. The mutex is taken only if some are asleep.
static void notify_workers(nd_pool *pool) {
    atomic_fetch_add(&pool->generation, 1);
    if (atomic_load(&pool->sleepers) > 0) {
        nd_mutex_lock(&pool->mutex);
        atomic_store(&pool->sleepers, 0);
        nd_condition_broadcast(&pool->wake_up);
        nd_mutex_unlock(&pool->mutex);
    }
}

// If the system cannot create a thread, loops still finish: the other threads steal its blocks.
static void start_workers(nd_pool *pool) {
    pool->start_attempted = true;
    pool->allocator = nd_thread_allocator;
    for (; pool->started_count < pool->thread_count; pool->started_count++) {
        worker *next = &pool->workers[pool->started_count];
        next->pool = pool;
        if (!nd_thread_start(&next->thread, worker_main, next)) {
            return;
        }
    }
}

nd_pool *nd_pool_create(int threads) {
    nd_pool *pool = nd_allocate(sizeof *pool);
    if (pool) {
        pool->thread_count = (uint32_t)threads;
        pool->started_count = 1;
        nd_mutex_init(&pool->mutex);
        nd_condition_init(&pool->wake_up);
    }
    return pool;
}

void nd_pool_destroy(nd_pool *pool) {
    if (!pool) {
        return;
    }
    atomic_store(&pool->shutting_down, true);
    notify_workers(pool);
    for (uint32_t i = 1; i < pool->started_count; i++) {
        nd_thread_join(&pool->workers[i].thread);
    }
    nd_condition_destroy(&pool->wake_up);
    nd_mutex_destroy(&pool->mutex);
    nd_deallocate(pool);
}

void nd_pool_run(nd_pool *pool, uint32_t count, uint32_t grain, nd_task *task, void *context) {
    uint32_t blocks = nd_block_count(count, grain), threads = pool->thread_count;
    if (blocks < 2 || threads == 1) {
        for (uint32_t number = 0; number < blocks; number++) {
            task(context, make_block(number, count, grain, 0));
        }
        return;
    }
    if (!pool->start_attempted) {
        start_workers(pool);
    }
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->grain = grain;
    atomic_store_explicit(&pool->unfinished_blocks, blocks, memory_order_relaxed);
    for (uint64_t i = 0; i < threads; i++) {
        uint64_t first = blocks * i / threads, end = blocks * (i + 1) / threads;
        atomic_store_explicit(&pool->workers[i].queue, first | end << 32, memory_order_release);
    }
    notify_workers(pool);

    run_blocks(pool, 0);
    for (uint32_t polls = 0; atomic_load(&pool->unfinished_blocks) > 0; polls++) {
        if (polls < SPIN_POLLS) {
            nd_spin_pause();
        } else {
            nd_thread_yield();
        }
    }
}
