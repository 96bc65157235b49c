// Worker processes: further copies of the running program, each started afresh to do one task. To
// use this header, link the CMake target nadir_process. Use it from the main thread only.
//
// The parent sends the task as bytes, through a pipe of its own, and reads the worker's standard
// output. The worker shares the parent's standard input and standard error. It ignores Ctrl-C,
// which is for the parent to act on. On Linux and Windows it is killed when the parent ends.
#ifndef ND_WORKER_PROCESS_H
#define ND_WORKER_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct nd_worker nd_worker;

// How a worker ended.
typedef struct nd_worker_exit {
    int status;         // What it exited with, unless a signal ended it.
    const char *signal; // A description of the signal that ended it, or NULL.
} nd_worker_exit;

// For the parent.

// Starts a worker, which waits for its task. On failure, returns NULL and sets `cause`.
nd_worker *nd_worker_start(const char **cause);

// Sends a worker its one task, without blocking. Returns NULL on success, or else the cause of the
// failure. A worker that has died is no failure here: nd_worker_close() reports that.
const char *nd_worker_send_task(nd_worker *worker, const char *task, size_t size);

// Waits until some worker has written output or ended, but no longer than `seconds`.
void nd_wait_for_workers(double seconds);

// Takes the output that has arrived since the last call. The bytes are valid until the next call of
// nd_wait_for_workers() or nd_worker_close().
const char *nd_worker_take_output(nd_worker *worker, size_t *size);

// Whether the process has ended, and all of its output has arrived.
bool nd_worker_has_ended(const nd_worker *worker);

// Kills the worker if it is still running, waits for it to end, and frees it.
nd_worker_exit nd_worker_close(nd_worker *worker);

// For the worker.

// Call this first in main(). If the arguments show that nd_worker_start() started this process, it
// sets the process up as a worker, and returns the descriptor that the task comes through.
// Otherwise it returns -1.
int nd_become_worker(int argc, char **argv);

// Blocks until more of the task arrives, and returns the number of bytes read. At the task's end it
// returns 0 and closes the descriptor.
size_t nd_read_task(int descriptor, char *buffer, size_t size);

#endif
