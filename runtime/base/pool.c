// The worker pool. Each thread is dealt a run of blocks, takes from its front, and then steals from
// the back of the others', so that from loop to loop a thread tends to meet the same data.
#include "pool.h"

#include "array.h"
#include "nadir/world.h"
#include "platform.h"

#include <pthread.h>
#include <stdatomic.h>

// An idle thread polls this often before it starts to offer its core to others.
#define EAGER_POLLS 256
// An idle worker sleeps after this long: more than the serial gaps within a large tick, and a
// small part of a frame.
#define IDLE_SECONDS 0.001

typedef struct worker {
    // The blocks left in this thread's run: the first in the low half, the end in the high half.
    _Alignas(ND_CACHE_LINE) _Atomic uint64_t run;
    nd_pool *pool;
    pthread_t thread;
} worker;

struct nd_pool {
    // The current loop. A worker reads it only while it holds a block, when it cannot change.
    nd_task *task;
    void *context;
    uint32_t count, grain;
    uint32_t threads;
    atomic_uint loops; // How many have been posted.
    atomic_uint sleepers;
    atomic_bool closing;

    _Alignas(ND_CACHE_LINE) atomic_uint unfinished; // Blocks of the current loop.

    _Alignas(ND_CACHE_LINE) pthread_mutex_t mutex;
    pthread_cond_t posted;
    bool launched;
    uint32_t running; // Threads that really started, the caller's included.
    worker workers[ND_MAX_THREADS];
};

static bool take_block(worker *from, bool own, uint32_t *number) {
    uint64_t run = atomic_load_explicit(&from->run, memory_order_relaxed);
    while ((uint32_t)run < run >> 32) {
        uint64_t rest = own ? run + 1 : run - ((uint64_t)1 << 32);
        if (atomic_compare_exchange_weak(&from->run, &run, rest)) {
            *number = (uint32_t)(own ? run : rest >> 32);
            return true;
        }
    }
    return false;
}

static nd_block block_of(uint32_t number, uint32_t count, uint32_t grain, uint32_t thread) {
    uint32_t begin = number * grain;
    return (nd_block){begin, count - begin < grain ? count : begin + grain, number, thread};
}

static void work(nd_pool *pool, uint32_t self) {
    uint32_t done = 0, number;
    for (uint32_t i = 0; i < pool->threads; i++) {
        while (take_block(&pool->workers[(self + i) % pool->threads], i == 0, &number)) {
            pool->task(pool->context, block_of(number, pool->count, pool->grain, self));
            done++;
        }
    }
    if (done > 0) {
        atomic_fetch_sub(&pool->unfinished, done);
    }
}

static void wait_for_loop(nd_pool *pool, unsigned seen) {
    double deadline = 0;
    for (uint32_t polls = 0; atomic_load(&pool->loops) == seen; polls++) {
        if (polls < EAGER_POLLS) {
            nd_spin_pause();
        } else if (polls == EAGER_POLLS) {
            deadline = nd_clock_seconds() + IDLE_SECONDS;
        } else if (nd_clock_seconds() < deadline) {
            nd_yield_core();
        } else {
            pthread_mutex_lock(&pool->mutex);
            // One wait only: the call for a loop that it has seen already may wake it, and it
            // must then be counted as a sleeper again.
            atomic_fetch_add(&pool->sleepers, 1);
            if (atomic_load(&pool->loops) == seen) {
                pthread_cond_wait(&pool->posted, &pool->mutex);
            }
            pthread_mutex_unlock(&pool->mutex);
        }
    }
}

static void *worker_main(void *argument) {
    worker *self = argument;
    nd_pool *pool = self->pool;
    for (;;) {
        unsigned seen = atomic_load(&pool->loops);
        if (atomic_load(&pool->closing)) {
            return NULL;
        }
        work(pool, (uint32_t)(self - pool->workers));
        wait_for_loop(pool, seen);
    }
}

static void post(nd_pool *pool) {
    atomic_fetch_add(&pool->loops, 1);
    if (atomic_load(&pool->sleepers) > 0) {
        pthread_mutex_lock(&pool->mutex);
        atomic_store(&pool->sleepers, 0);
        pthread_cond_broadcast(&pool->posted);
        pthread_mutex_unlock(&pool->mutex);
    }
}

// If the system refuses a thread, the others steal its blocks.
static void launch(nd_pool *pool) {
    pool->launched = true;
    for (; pool->running < pool->threads; pool->running++) {
        worker *next = &pool->workers[pool->running];
        next->pool = pool;
        if (pthread_create(&next->thread, NULL, worker_main, next) != 0) {
            return;
        }
    }
}

nd_pool *nd_pool_create(int threads) {
    nd_pool *pool = nd_allocate(sizeof *pool);
    if (pool) {
        pool->threads = (uint32_t)threads;
        pool->running = 1;
        pthread_mutex_init(&pool->mutex, NULL);
        pthread_cond_init(&pool->posted, NULL);
    }
    return pool;
}

void nd_pool_destroy(nd_pool *pool) {
    if (!pool) {
        return;
    }
    atomic_store(&pool->closing, true);
    post(pool);
    for (uint32_t i = 1; i < pool->running; i++) {
        pthread_join(pool->workers[i].thread, NULL);
    }
    pthread_cond_destroy(&pool->posted);
    pthread_mutex_destroy(&pool->mutex);
    nd_deallocate(pool);
}

void nd_pool_run(nd_pool *pool, uint32_t count, uint32_t grain, nd_task *task, void *context) {
    uint32_t blocks = nd_block_count(count, grain);
    if (blocks < 2 || pool->threads == 1) {
        for (uint32_t number = 0; number < blocks; number++) {
            task(context, block_of(number, count, grain, 0));
        }
        return;
    }
    if (!pool->launched) {
        launch(pool);
    }
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->grain = grain;
    atomic_store_explicit(&pool->unfinished, blocks, memory_order_relaxed);
    for (uint64_t i = 0; i < pool->threads; i++) {
        uint64_t first = blocks * i / pool->threads, end = blocks * (i + 1) / pool->threads;
        atomic_store_explicit(&pool->workers[i].run, first | end << 32, memory_order_release);
    }
    post(pool);

    work(pool, 0);
    for (uint32_t polls = 0; atomic_load(&pool->unfinished) > 0; polls++) {
        if (polls < EAGER_POLLS) {
            nd_spin_pause();
        } else {
            nd_yield_core();
        }
    }
}
