// Worker processes on every system, through libuv's default event loop.
//
// A worker's command line is: PROGRAM --internal-worker TASK_DESCRIPTOR PARENT_PROCESS_ID
#include "worker_process.h"

#include "clock.h"
#include "console.h"
#include "file_system.h"
#include "libuv_error.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#define WORKER_FLAG "--internal-worker"
#define OUTPUT_SIZE 65536 // Bytes that are read at a time. This is the capacity of a pipe on Linux.

enum {
    READ_END,
    WRITE_END
};

struct nd_worker {
    uv_process_t process;
    uv_pipe_t task_pipe, output_pipe;
    int open_handles; // The worker is freed when libuv has closed all three.

    // The parent keeps the read end of the task's pipe open until it has written the whole task.
    // Otherwise, writing to a worker that has died would end the parent with SIGPIPE.
    uv_file task_read_end;
    uv_write_t task_request;
    char *task;

    bool is_running, is_output_open;
    nd_worker_exit exit;
    size_t output_size;
    char output[OUTPUT_SIZE];
};

// Set by a callback to end nd_wait_for_workers(), which clears it.
static bool has_event;
static uv_timer_t wait_timer;

static void close_descriptor(uv_file *descriptor) {
    if (*descriptor >= 0) {
        uv_fs_t request;
        uv_fs_close(NULL, &request, *descriptor, NULL);
        uv_fs_req_cleanup(&request);
        *descriptor = -1;
    }
}

// If the program was started with a standard stream closed, the next descriptor to be opened would
// take its number, and be passed to workers as that stream. An empty pipe fills each such gap.
static void fill_closed_standard_streams(void) {
    for (uv_file stream = 0; stream <= 2; stream++) {
        uv_fs_t request;
        uv_file ends[2];
        if (uv_fs_fstat(NULL, &request, stream, NULL) == UV_EBADF && uv_pipe(ends, 0, 0) == 0) {
            close_descriptor(&ends[WRITE_END]);
        }
        uv_fs_req_cleanup(&request);
    }
}

// Returns NULL if the loop cannot be created, which happens when no descriptor is left.
static uv_loop_t *event_loop(void) {
    if (!wait_timer.loop) {
        fill_closed_standard_streams();
        if (uv_default_loop()) {
            uv_timer_init(uv_default_loop(), &wait_timer);
        }
    }
    return wait_timer.loop;
}

static void on_handle_closed(uv_handle_t *handle) {
    nd_worker *worker = handle->data;
    if (--worker->open_handles == 0) {
        free(worker->task);
        free(worker);
    }
}

static void close_task_pipe(nd_worker *worker) {
    if (!uv_is_closing((uv_handle_t *)&worker->task_pipe)) {
        uv_close((uv_handle_t *)&worker->task_pipe, on_handle_closed);
    }
    close_descriptor(&worker->task_read_end);
}

static void on_process_exit(uv_process_t *process, int64_t status, int signal_number) {
    nd_worker *worker = process->data;
    worker->exit.status = (int)status;
#ifdef _WIN32
    worker->exit.signal = signal_number ? "Killed" : NULL;
#else
    worker->exit.signal = signal_number ? strsignal(signal_number) : NULL;
#endif
    worker->is_running = false;
    has_event = true;
}

static void give_output_space(uv_handle_t *pipe, size_t suggested_size, uv_buf_t *space) {
    (void)suggested_size;
    nd_worker *worker = pipe->data;
    *space = uv_buf_init(worker->output + worker->output_size,
                         (unsigned)(OUTPUT_SIZE - worker->output_size));
}

// UV_ENOBUFS means that `output` is full. The rest stays in the pipe until `output` has been taken.
static void on_output(uv_stream_t *pipe, ssize_t size, const uv_buf_t *space) {
    (void)space;
    nd_worker *worker = pipe->data;
    if (size >= 0) {
        worker->output_size += (size_t)size;
    } else if (size != UV_ENOBUFS) {
        worker->is_output_open = false;
        uv_read_stop(pipe);
    }
    has_event = true;
}

// Creates a pipe. The parent's end goes into `pipe`, and the worker's into `worker_end`.
static int open_pipe(uv_pipe_t *pipe, int parent_side, uv_file *worker_end) {
    uv_file ends[2];
    int result = uv_pipe(ends, parent_side == READ_END ? UV_NONBLOCK_PIPE : 0,
                         parent_side == WRITE_END ? UV_NONBLOCK_PIPE : 0);
    if (result == 0) {
        *worker_end = ends[1 - parent_side];
        result = uv_pipe_open(pipe, ends[parent_side]);
    }
    return result;
}

// The file to start. If a rebuild has replaced the program, Linux can still start the one that is
// running, which is sure to be whole and to understand this parent.
static const char *program_file(nd_path *path) {
    bool exists = nd_executable_path(path) && nd_stat(path->text).type != ND_FILE_MISSING;
    return exists ? path->text : "/proc/self/exe";
}

// In the worker, the task's descriptor has the same number as in the parent. A fixed number could
// hide a descriptor that the user has passed down, as in `nadir test /dev/fd/3 3<a.lua`.
static int spawn(nd_worker *worker, uv_file output_write_end) {
    uv_file task = worker->task_read_end;
    uv_stdio_container_t *streams = calloc((size_t)task + 1, sizeof *streams); // All UV_IGNORE.
    if (!streams) {
        return UV_ENOMEM;
    }
    streams[0] = (uv_stdio_container_t){UV_INHERIT_FD, .data.fd = 0};
    streams[1] = (uv_stdio_container_t){UV_INHERIT_FD, .data.fd = output_write_end};
    streams[2] = (uv_stdio_container_t){UV_INHERIT_FD, .data.fd = 2};
    streams[task] = (uv_stdio_container_t){UV_INHERIT_FD, .data.fd = task};

    char descriptor[16], parent[16];
    snprintf(descriptor, sizeof descriptor, "%d", task);
    snprintf(parent, sizeof parent, "%d", uv_os_getpid());
    nd_path path;
    uv_process_options_t options = {
        .exit_cb = on_process_exit,
        .file = program_file(&path),
        .args = (char *[]){"nadir", WORKER_FLAG, descriptor, parent, NULL},
        .stdio_count = task + 1,
        .stdio = streams,
    };
    int result = uv_spawn(event_loop(), &worker->process, &options);
    free(streams);
    worker->process.data = worker; // The handle must be closed even if the spawn failed.
    worker->open_handles++;
    worker->is_running = result == 0;
    return result;
}

nd_worker *nd_worker_start(const char **cause) {
    nd_worker *worker = event_loop() ? calloc(1, sizeof *worker) : NULL;
    if (!worker) {
        *cause = nd_libuv_error(event_loop() ? UV_ENOMEM : UV_EMFILE);
        return NULL;
    }
    uv_pipe_init(event_loop(), &worker->task_pipe, false);
    uv_pipe_init(event_loop(), &worker->output_pipe, false);
    worker->task_pipe.data = worker->output_pipe.data = worker;
    worker->open_handles = 2;
    worker->task_read_end = -1;

    uv_file output_write_end = -1;
    int result = open_pipe(&worker->task_pipe, WRITE_END, &worker->task_read_end);
    if (result == 0) {
        result = open_pipe(&worker->output_pipe, READ_END, &output_write_end);
    }
    if (result == 0) {
        result = spawn(worker, output_write_end);
    }
    close_descriptor(&output_write_end);
    if (result == 0) {
        result = uv_read_start((uv_stream_t *)&worker->output_pipe, give_output_space, on_output);
    }
    if (result != 0) {
        nd_worker_close(worker);
        *cause = nd_libuv_error(result);
        return NULL;
    }
    worker->is_output_open = true;
    return worker;
}

static void on_task_written(uv_write_t *request, int result) {
    (void)result;
    close_task_pipe(request->handle->data);
}

// Closing the pipe tells the worker that the task is whole. Nearly every task fits in the pipe at
// once. The event loop writes the rest of one that does not.
const char *nd_worker_send_task(nd_worker *worker, const char *task, size_t size) {
    uv_stream_t *pipe = (uv_stream_t *)&worker->task_pipe;
    uv_buf_t bytes = uv_buf_init((char *)task, (unsigned)size);
    int result = uv_try_write(pipe, &bytes, 1);
    size_t written = result > 0 ? (size_t)result : 0;
    if (written == size) {
        close_task_pipe(worker);
        return NULL;
    }
    worker->task = malloc(size - written);
    if (!worker->task) {
        return nd_libuv_error(UV_ENOMEM);
    }
    memcpy(worker->task, task + written, size - written);
    bytes = uv_buf_init(worker->task, (unsigned)(size - written));
    return nd_libuv_error(uv_write(&worker->task_request, pipe, &bytes, 1, on_task_written));
}

static void on_wait_timeout(uv_timer_t *timer) {
    (void)timer;
    has_event = true;
}

// The timer repeats. libuv may fire a timer just before it blocks, and would then block with no
// timeout if no other were due.
void nd_wait_for_workers(double seconds) {
    uv_loop_t *loop = event_loop();
    if (!loop) {
        return;
    }
    uint64_t milliseconds = (uint64_t)(1000 * nd_clamp_wait(seconds));
    uv_update_time(loop);
    uv_timer_start(&wait_timer, on_wait_timeout, milliseconds, 1);
    do {
        uv_run(loop, has_event ? UV_RUN_NOWAIT : UV_RUN_ONCE);
    } while (!has_event);
    uv_timer_stop(&wait_timer);
    has_event = false;
}

const char *nd_worker_take_output(nd_worker *worker, size_t *size) {
    *size = worker->output_size;
    worker->output_size = 0;
    return worker->output;
}

bool nd_worker_has_ended(const nd_worker *worker) {
    return !worker->is_running && !worker->is_output_open;
}

nd_worker_exit nd_worker_close(nd_worker *worker) {
    if (worker->is_running) {
        uv_process_kill(&worker->process, SIGKILL);
    }
    while (worker->is_running) {
        uv_run(event_loop(), UV_RUN_ONCE);
    }
    close_task_pipe(worker);
    uv_close((uv_handle_t *)&worker->output_pipe, on_handle_closed);
    if (worker->process.data) {
        uv_close((uv_handle_t *)&worker->process, on_handle_closed);
    }
    return worker->exit; // The worker is freed the next time that the loop runs.
}

// On Windows, libuv puts each child in a job object that is killed along with the parent.
int nd_become_worker(int argc, char **argv) {
    if (argc != 4 || strcmp(argv[1], WORKER_FLAG) != 0) {
        return -1;
    }
    nd_ignore_interrupt();
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (uv_os_getppid() != strtol(argv[3], NULL, 10)) {
        exit(EXIT_FAILURE); // The parent has ended already.
    }
    return (int)strtol(argv[2], NULL, 10);
}

size_t nd_read_task(int descriptor, char *buffer, size_t size) {
    uv_fs_t request;
    uv_buf_t space = uv_buf_init(buffer, (unsigned)size);
    int result = uv_fs_read(NULL, &request, descriptor, &space, 1, -1, NULL);
    uv_fs_req_cleanup(&request);
    if (result <= 0) {
        close_descriptor(&descriptor);
    }
    return result > 0 ? (size_t)result : 0;
}
