// The same pile is stepped in several worlds by turns, a few ticks at a time, so that each meets
// the same noise.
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

#define LEAST_GAIN 1.7
// A tick has not collapsed while it is within this of one thread's.
#define MOST_SLOWDOWN 1.5
#define MOST_POOL_COST 1.05
#define MOST_IDLE_SHARE 0.01

enum {
    ONE,
    TWO,
    TOO_MANY,
    BESIDE_LOAD,
    WAYS
};

static nd_world *make(int count, int layers, int threads, int lanes) {
    nd_world_def def = nd_world_defaults();
    def.sleep = false;
    def.threads = threads;
    def.lanes = lanes;
    return bench_make_heap(def, count, layers);
}

// It takes a core whenever it is not stopped.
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

static double processor_milliseconds(void) {
    return 1e3 * (double)clock() / CLOCKS_PER_SEC;
}

static bool measure_pile(int lanes) {
    int cores = (int)sysconf(_SC_NPROCESSORS_ONLN);
    cores = cores < ND_MAX_THREADS / 4 ? cores : ND_MAX_THREADS / 4;
    const int threads[WAYS] = {1, 2, 4 * cores, cores};
    pid_t load = start_load();
    nd_world *worlds[WAYS];
    double times[WAYS] = {0};
    for (int way = 0; way < WAYS; way++) {
        worlds[way] = make(PILE_BODIES, PILE_LAYERS, threads[way], lanes);
    }
    for (int turn = 0; turn < WAYS * BENCH_TICKS / BENCH_TURN_TICKS; turn++) {
        kill(load, turn % WAYS == BESIDE_LOAD ? SIGCONT : SIGSTOP);
        times[turn % WAYS] += bench_take_ticks(worlds[turn % WAYS], BENCH_TURN_TICKS);
    }
    kill(load, SIGKILL);
    waitpid(load, NULL, 0);

    double start = bench_milliseconds(), used = processor_milliseconds();
    nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
    double share = (processor_milliseconds() - used) / (bench_milliseconds() - start);
    for (int way = 0; way < WAYS; way++) {
        nd_world_destroy(worlds[way]);
    }
    printf("  the pile takes %.1f ms a tick on one thread\n", times[ONE] / BENCH_TICKS);
    return bench_at_least("times as fast on two", times[ONE] / times[TWO], LEAST_GAIN) &
           bench_at_most("times as long with four threads for each core",
                         times[TOO_MANY] / times[ONE], MOST_SLOWDOWN) &
           bench_at_most("times as long with a thread for each core, and one core busy",
                         times[BESIDE_LOAD] / times[ONE], MOST_SLOWDOWN) &
           bench_at_most("of a core goes to their workers in the second after", share,
                         MOST_IDLE_SHARE);
}

static bool measure_tiny_world(int lanes) {
    nd_world *alone = make(10, 1, 1, lanes), *pooled = make(10, 1, 8, lanes);
    double ratios[TINY_ROUNDS];
    for (int round = 0; round < TINY_ROUNDS; round++) {
        double time = bench_take_ticks(alone, BENCH_TICKS);
        ratios[round] = bench_take_ticks(pooled, BENCH_TICKS) / time;
    }
    nd_world_destroy(alone);
    nd_world_destroy(pooled);
    return bench_at_most("times as long for ten bodies on eight threads",
                         bench_median(ratios, TINY_ROUNDS), MOST_POOL_COST);
}

bool bench_threads(int lanes) {
    printf("threads\n");
    return measure_pile(lanes) & measure_tiny_world(lanes);
}
