// The clock, processor count, null stream and threads on Windows.
#include "clock.h"
#include "null_stream.h"
#include "processor.h"
#include "thread.h"

#include <math.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

_Static_assert(sizeof(HANDLE) <= sizeof(nd_native_storage), "a thread must fit");
_Static_assert(sizeof(SRWLOCK) <= sizeof(nd_native_storage), "a mutex must fit");
_Static_assert(sizeof(CONDITION_VARIABLE) <= sizeof(nd_native_storage), "a condition must fit");

static void *native(nd_native_storage *storage) {
    return storage->bytes;
}

// Rounds up, so that a caller with a fraction of a millisecond left does not spin.
static DWORD to_milliseconds(double seconds) {
    return (DWORD)ceil(1000 * nd_clamp_wait(seconds));
}

double nd_clock_seconds(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

void nd_sleep(double seconds) {
    Sleep(to_milliseconds(seconds));
}

// An affinity mask covers one group of 64 processors. It is 0 if the process spans several groups.
int nd_processor_count(void) {
    DWORD_PTR allowed, present;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed != 0) {
        return __builtin_popcountll(allowed);
    }
    DWORD active = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return active > 0 ? (int)active : 1;
}

FILE *nd_open_null_stream(void) {
    return fopen("NUL", "w");
}

static DWORD WINAPI run_thread(void *argument) {
    nd_thread *thread = argument;
    thread->function(thread->argument);
    return 0;
}

bool nd_thread_start(nd_thread *thread, nd_thread_function *function, void *argument) {
    thread->function = function;
    thread->argument = argument;
    HANDLE *handle = native(&thread->native);
    *handle = CreateThread(NULL, 0, run_thread, thread, 0, NULL);
    return *handle != NULL;
}

void nd_thread_join(nd_thread *thread) {
    const HANDLE *handle = native(&thread->native);
    WaitForSingleObject(*handle, INFINITE);
    CloseHandle(*handle);
}

void nd_thread_yield(void) {
    SwitchToThread();
}

void nd_mutex_init(nd_mutex *mutex) {
    InitializeSRWLock(native(&mutex->native));
}

// A slim reader/writer lock owns no resources.
void nd_mutex_destroy(nd_mutex *mutex) {
    (void)mutex;
}

void nd_mutex_lock(nd_mutex *mutex) {
    AcquireSRWLockExclusive(native(&mutex->native));
}

void nd_mutex_unlock(nd_mutex *mutex) {
    ReleaseSRWLockExclusive(native(&mutex->native));
}

void nd_condition_init(nd_condition *condition) {
    InitializeConditionVariable(native(&condition->native));
}

// A Windows condition variable owns no resources.
void nd_condition_destroy(nd_condition *condition) {
    (void)condition;
}

void nd_condition_broadcast(nd_condition *condition) {
    WakeAllConditionVariable(native(&condition->native));
}

void nd_condition_wait(nd_condition *condition, nd_mutex *mutex) {
    SleepConditionVariableSRW(native(&condition->native), native(&mutex->native), INFINITE, 0);
}

void nd_condition_timed_wait(nd_condition *condition, nd_mutex *mutex, double seconds) {
    SleepConditionVariableSRW(native(&condition->native), native(&mutex->native),
                              to_milliseconds(seconds), 0);
}
