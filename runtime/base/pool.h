// A pool of worker threads that runs parallel-for loops.
//
// A loop is cut into the same blocks at any thread count. The calling thread runs blocks too, and
// waits only for blocks that another thread has started, so a worker that is asleep or has no core
// does not delay the loop.
#ifndef ND_POOL_H
#define ND_POOL_H

#include <stdint.h>

typedef struct nd_pool nd_pool;

// One piece of a loop: the items from `begin` up to, but not including, `end`.
typedef struct nd_block {
    uint32_t begin, end;
    uint32_t number; // The block's index within the loop.
    // The index of the thread that runs the block, where the caller is 0. It varies from run to
    // run, so no result may depend on it.
    uint32_t worker;
} nd_block;

// The body of a loop. It is called once for each block, on any of the pool's threads.
typedef void nd_task(void *context, nd_block block);

// `threads` includes the calling thread. The worker threads are not started until a loop has more
// than one block. Returns NULL if there is no memory.
nd_pool *nd_pool_create(int threads);
void nd_pool_destroy(nd_pool *pool);

// Runs `task` over `count` items, in blocks of `grain` items, and returns when all are done.
void nd_pool_run(nd_pool *pool, uint32_t count, uint32_t grain, nd_task *task, void *context);

// The number of blocks that nd_pool_run() cuts a loop into.
static inline uint32_t nd_block_count(uint32_t count, uint32_t grain) {
    return (count + grain - 1) / grain;
}

#endif
