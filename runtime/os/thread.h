// Threads, mutexes and condition variables.
//
// The caller provides the memory for each object, and must not move or copy one that is in use.
#ifndef ND_THREAD_H
#define ND_THREAD_H

#include <stdbool.h>
#include <stddef.h>

// Room for one of the system's own objects, so that this header needs none of the system's
// headers. The largest is the mutex of macOS, at 64 bytes. Each implementation asserts the fit.
typedef struct nd_native_storage {
    _Alignas(max_align_t) unsigned char bytes[64];
} nd_native_storage;

typedef void nd_thread_function(void *argument);

typedef struct nd_thread {
    nd_native_storage native;
    nd_thread_function *function;
    void *argument;
} nd_thread;

// A mutex is not recursive: the thread that holds it must not lock it again.
typedef struct nd_mutex {
    nd_native_storage native;
} nd_mutex;

typedef struct nd_condition {
    nd_native_storage native;
} nd_condition;

// Runs `function(argument)` on a new thread, which must later be joined. Returns false if the
// system cannot create a thread.
bool nd_thread_start(nd_thread *thread, nd_thread_function *function, void *argument);

// Waits for the thread's function to return, and frees the thread's resources.
void nd_thread_join(nd_thread *thread);

// Lets another thread that is ready to run have the calling thread's core.
void nd_thread_yield(void);

void nd_mutex_init(nd_mutex *mutex);
void nd_mutex_destroy(nd_mutex *mutex);
void nd_mutex_lock(nd_mutex *mutex);
void nd_mutex_unlock(nd_mutex *mutex);

void nd_condition_init(nd_condition *condition);
void nd_condition_destroy(nd_condition *condition);

// Wakes every thread that is waiting on the condition variable.
void nd_condition_broadcast(nd_condition *condition);

// Unlocks `mutex`, sleeps until a broadcast, and locks `mutex` again. A wait may also end for no
// reason (a spurious wake-up), so the caller must check again for what it is waiting for.
void nd_condition_wait(nd_condition *condition, nd_mutex *mutex);

// Like nd_condition_wait(), but also ends after `seconds`, as limited by nd_clamp_wait(). To learn
// whether a deadline has passed, read nd_clock_seconds() afterwards.
void nd_condition_timed_wait(nd_condition *condition, nd_mutex *mutex, double seconds);

#endif
