// The allocator from which the simulation gets its memory. Each thread has its own setting.
#ifndef ND_THREAD_ALLOCATOR_H
#define ND_THREAD_ALLOCATOR_H

#include <stddef.h>

// `function` is as for nd_play_allocator. If it is NULL, memory comes from malloc.
typedef struct nd_allocator {
    void *(*function)(void *context, void *block, size_t old_size, size_t size);
    void *context;
} nd_allocator;

// A world's worker threads take this from the thread that starts them. Each block remembers its
// own allocator, so any thread may free it.
extern _Thread_local nd_allocator nd_thread_allocator;

#endif
