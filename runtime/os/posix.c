// The clock, processor count, null stream and threads on Linux and other POSIX systems.
#include "clock.h"
#include "null_stream.h"
#include "processor.h"
#include "thread.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

_Static_assert(sizeof(pthread_t) <= sizeof(nd_native_storage), "a thread must fit");
_Static_assert(sizeof(pthread_mutex_t) <= sizeof(nd_native_storage), "a mutex must fit");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(nd_native_storage), "a condition must fit");

static void *native(nd_native_storage *storage) {
    return storage->bytes;
}

static struct timespec to_timespec(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timespec){.tv_sec = whole, .tv_nsec = (long)(1e9 * (seconds - (double)whole))};
}

double nd_clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void nd_sleep(double seconds) {
    struct timespec remaining = to_timespec(nd_clamp_wait(seconds));
    while (nanosleep(&remaining, &remaining) != 0 && errno == EINTR) {
        // A signal interrupted the sleep, so sleep for the time that remains.
    }
}

int nd_processor_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

// A small stream in memory works where /dev/null does not: with no file system, or with no file
// descriptor to spare. Writes past its end are dropped.
FILE *nd_open_null_stream(void) {
    return fmemopen(NULL, 256, "w+");
}

static void *run_thread(void *argument) {
    nd_thread *thread = argument;
    thread->function(thread->argument);
    return NULL;
}

bool nd_thread_start(nd_thread *thread, nd_thread_function *function, void *argument) {
    thread->function = function;
    thread->argument = argument;
    return pthread_create(native(&thread->native), NULL, run_thread, thread) == 0;
}

void nd_thread_join(nd_thread *thread) {
    const pthread_t *handle = native(&thread->native);
    pthread_join(*handle, NULL);
}

void nd_thread_yield(void) {
    sched_yield();
}

void nd_mutex_init(nd_mutex *mutex) {
    pthread_mutex_init(native(&mutex->native), NULL);
}

void nd_mutex_destroy(nd_mutex *mutex) {
    pthread_mutex_destroy(native(&mutex->native));
}

void nd_mutex_lock(nd_mutex *mutex) {
    pthread_mutex_lock(native(&mutex->native));
}

void nd_mutex_unlock(nd_mutex *mutex) {
    pthread_mutex_unlock(native(&mutex->native));
}

// Timed waits follow the monotonic clock, so that setting the date does not affect them. macOS
// cannot choose a clock, and has a wait with a relative timeout instead.
void nd_condition_init(nd_condition *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#ifndef __APPLE__
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    pthread_cond_init(native(&condition->native), &attributes);
    pthread_condattr_destroy(&attributes);
}

void nd_condition_destroy(nd_condition *condition) {
    pthread_cond_destroy(native(&condition->native));
}

void nd_condition_broadcast(nd_condition *condition) {
    pthread_cond_broadcast(native(&condition->native));
}

void nd_condition_wait(nd_condition *condition, nd_mutex *mutex) {
    pthread_cond_wait(native(&condition->native), native(&mutex->native));
}

void nd_condition_timed_wait(nd_condition *condition, nd_mutex *mutex, double seconds) {
#ifdef __APPLE__
    struct timespec timeout = to_timespec(nd_clamp_wait(seconds));
    pthread_cond_timedwait_relative_np(native(&condition->native), native(&mutex->native),
                                       &timeout);
#else
    struct timespec deadline = to_timespec(nd_clock_seconds() + nd_clamp_wait(seconds));
    pthread_cond_timedwait(native(&condition->native), native(&mutex->native), &deadline);
#endif
}
