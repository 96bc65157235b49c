// A pool of worker threads that share out loops.
//
// A loop is cut into the same blocks at any thread count. The caller works too, and waits only for
// blocks that another thread has begun, so a worker that is asleep or has no core delays nothing.
#ifndef ND_POOL_H
#define ND_POOL_H

#include <stdint.h>

typedef struct nd_pool nd_pool;

// The items from `begin` up to `end` of a loop.
typedef struct nd_block {
    uint32_t begin, end;
    uint32_t number; // Which block of the loop this is.
    uint32_t worker; // Which thread has it; the caller is 0. No result may depend on this.
} nd_block;

typedef void nd_task(void *context, nd_block block);

// Threads start with the first loop that is long enough to share.
nd_pool *nd_pool_create(int threads);
void nd_pool_destroy(nd_pool *pool);

// Runs `task` over `count` items in blocks of `grain`, and returns when all are done.
void nd_pool_run(nd_pool *pool, uint32_t count, uint32_t grain, nd_task *task, void *context);

static inline uint32_t nd_block_count(uint32_t count, uint32_t grain) {
    return (count + grain - 1) / grain;
}

#endif
