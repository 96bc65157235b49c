// Times the same pile at several thread counts. The worlds are stepped alternately, a few ticks at
// a time, so that all are exposed to the same noise.
#include "threads.h"

#include "heap.h"
#include "scene.h"
#include "timing.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define PILE_BODIES 10000
#define PILE_LAYERS 16
#define TINY_ROUNDS 201

#define MIN_SPEEDUP 1.7
// With too many threads or a busy core, a tick may take at most this many times as long as on one
// thread.
#define MAX_SLOWDOWN 1.5
#define MAX_POOL_OVERHEAD 1.05
#define MAX_IDLE_CPU_FRACTION 0.01

enum {
    ONE_THREAD,
    TWO_THREADS,
    OVERSUBSCRIBED,
    WITH_BUSY_CORE,
    CONFIG_COUNT
};

static nd_world *make_pile(int count, int layers, int threads, int lanes) {
    nd_world_def def = nd_world_defaults();
    def.sleep = false;
    def.threads = threads;
    def.lanes = lanes;
    return bench_make_heap(def, count, layers);
}

// Starts a child process that keeps one core busy. The child starts stopped, and runs only between
// SIGCONT and SIGSTOP.
static pid_t start_load(void) {
    fflush(stdout);
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        while (getppid() == parent) {
        }
        _exit(0);
    }
    bench_require(child > 0 && kill(child, SIGSTOP) == 0);
    return child;
}

static bool measure_pile(int lanes) {
    int cores = (int)sysconf(_SC_NPROCESSORS_ONLN);
    cores = cores < ND_MAX_THREADS / 4 ? cores : ND_MAX_THREADS / 4;
    const int threads[CONFIG_COUNT] = {1, 2, 4 * cores, cores};
    pid_t load = start_load();
    nd_world *worlds[CONFIG_COUNT];
    double times[CONFIG_COUNT] = {0};
    for (int config = 0; config < CONFIG_COUNT; config++) {
        worlds[config] = make_pile(PILE_BODIES, PILE_LAYERS, threads[config], lanes);
    }
    for (int turn = 0; turn < CONFIG_COUNT * BENCH_TICKS / BENCH_TURN_TICKS; turn++) {
        kill(load, turn % CONFIG_COUNT == WITH_BUSY_CORE ? SIGCONT : SIGSTOP);
        times[turn % CONFIG_COUNT] +=
            bench_take_ticks(worlds[turn % CONFIG_COUNT], BENCH_TURN_TICKS);
    }
    kill(load, SIGKILL);
    waitpid(load, NULL, 0);

    double start = bench_milliseconds(), used = bench_processor_milliseconds();
    nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
    double idle_fraction = (bench_processor_milliseconds() - used) / (bench_milliseconds() - start);
    for (int config = 0; config < CONFIG_COUNT; config++) {
        nd_world_destroy(worlds[config]);
    }
    printf("  the pile takes %.1f ms a tick on one thread\n", times[ONE_THREAD] / BENCH_TICKS);
    return bench_at_least("times as fast on two", times[ONE_THREAD] / times[TWO_THREADS],
                          MIN_SPEEDUP) &
           bench_at_most("times as long with four threads for each core",
                         times[OVERSUBSCRIBED] / times[ONE_THREAD], MAX_SLOWDOWN) &
           bench_at_most("times as long with a thread for each core, and one core busy",
                         times[WITH_BUSY_CORE] / times[ONE_THREAD], MAX_SLOWDOWN) &
           bench_at_most("of a core goes to their workers in the second after", idle_fraction,
                         MAX_IDLE_CPU_FRACTION);
}

static bool measure_tiny_world(int lanes) {
    nd_world *alone = make_pile(10, 1, 1, lanes), *pooled = make_pile(10, 1, 8, lanes);
    double ratios[TINY_ROUNDS];
    for (int round = 0; round < TINY_ROUNDS; round++) {
        double time = bench_take_ticks(alone, BENCH_TICKS);
        ratios[round] = bench_take_ticks(pooled, BENCH_TICKS) / time;
    }
    nd_world_destroy(alone);
    nd_world_destroy(pooled);
    return bench_at_most("times as long for ten bodies on eight threads",
                         bench_median(ratios, TINY_ROUNDS), MAX_POOL_OVERHEAD);
}

bool bench_threads(int lanes) {
    printf("threads\n");
    return measure_pile(lanes) & measure_tiny_world(lanes);
}
