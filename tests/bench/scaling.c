// Times a pile with ten times the bodies, and a small pile among 100,000 idle bodies.
#include "scaling.h"

#include "heap.h"
#include "scene.h"
#include "timing.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define MANY_BODIES 100000
#define LAYERS 16
#define MAX_TIME_RATIO 13
#define MAX_MEMORY_RATIO 11

#define ACTIVE_BODIES 100
#define ACTIVE_TICKS 120 // The bodies keep falling and tumbling for this many ticks.
#define IDLE_ROUNDS 101
#define MAX_IDLE_RATIO 1.05

static nd_world_def def_of(int threads, int lanes, bool sleep) {
    nd_world_def def = nd_world_defaults();
    def.threads = threads;
    def.lanes = lanes;
    def.sleep = sleep;
    return def;
}

// A pile that runs in a child process, so that the child's peak memory is the pile's.
typedef struct pile_process {
    pid_t process;
    int socket;
} pile_process;

// Starts the child. It sends one number when it is ready. After that, for each number that it
// receives, it runs BENCH_TURN_TICKS ticks and replies with the time that they took.
static pile_process start_pile(nd_world_def def, int count) {
    int ends[2];
    fflush(stdout);
    pid_t child = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 ? fork() : -1;
    bench_require(child >= 0);
    close(ends[child == 0 ? 0 : 1]);
    if (child > 0) {
        return (pile_process){child, ends[0]};
    }
    nd_world *world = bench_make_heap(def, count, LAYERS);
    double time = 0;
    while (write(ends[1], &time, sizeof time) == sizeof time &&
           read(ends[1], &time, sizeof time) == sizeof time) {
        time = bench_take_ticks(world, BENCH_TURN_TICKS);
    }
    _exit(0);
}

static double read_time(pile_process pile) {
    double time = 0;
    bench_require(read(pile.socket, &time, sizeof time) == sizeof time);
    return time;
}

// Stops the child, and returns its peak memory in megabytes.
static double stop_pile(pile_process pile) {
    struct rusage usage = {0};
    bench_require(shutdown(pile.socket, SHUT_RDWR) == 0 &&
                  wait4(pile.process, NULL, 0, &usage) > 0);
    close(pile.socket);
    return (double)usage.ru_maxrss / 1024;
}

// The two piles are stepped alternately, so that both are exposed to the same noise.
bool bench_scale(int threads, int lanes) {
    const int counts[2] = {MANY_BODIES / 10, MANY_BODIES};
    pile_process piles[2];
    double times[2] = {0}, megabytes[2];
    for (int i = 0; i < 2; i++) {
        piles[i] = start_pile(def_of(threads, lanes, false), counts[i]);
        read_time(piles[i]);
    }
    for (int turn = 0; turn < 2 * BENCH_TICKS / BENCH_TURN_TICKS; turn++) {
        bench_require(write(piles[turn % 2].socket, times, sizeof *times) == sizeof *times);
        times[turn % 2] += read_time(piles[turn % 2]) / BENCH_TICKS;
    }
    printf("scale\n");
    for (int i = 0; i < 2; i++) {
        megabytes[i] = stop_pile(piles[i]);
        printf("  %6d bodies: %.1f ms a tick, %.0f MB\n", counts[i], times[i], megabytes[i]);
    }
    return bench_at_most("times the time", times[1] / times[0], MAX_TIME_RATIO) &
           bench_at_most("times the memory", megabytes[1] / megabytes[0], MAX_MEMORY_RATIO);
}

// Adds idle cubes around the bin, on ground of their own, and steps until they are asleep.
static void add_idle_bodies(nd_world *world, nd_body_type type) {
    nd_shape *cube = nd_box_create((nd_vec3){1, 1, 1}, &bench_error);
    bench_require(cube);
    bench_add_static_box(world, (nd_vec3){700, 1, 700}, (nd_point){0, -3, 0});
    for (int i = 0, added = 0; added < MANY_BODIES; i++) {
        int x = i % 320 - 160, z = i / 320 - 160;
        if (abs(x) > 5 || abs(z) > 5) {
            bench_create_body(world, bench_body_def(type, cube, (nd_point){2 * x, -2, 2 * z}));
            added++;
        }
    }
    nd_shape_release(cube);
    bench_take_ticks(world, 2 * BENCH_RATE);
    bench_require(nd_world_count_awake(world) <= ACTIVE_BODIES);
}

// Resets the small pile, whose bodies are the first dynamic ones in each world, to its starting
// poses.
static void drop_again(nd_world *world, const nd_pose *poses) {
    nd_body body = {0};
    for (int i = 0; i < ACTIVE_BODIES && nd_body_next(world, &body);) {
        nd_body_state state = bench_body_state(world, body);
        if (state.mass > 0) {
            bench_require(nd_body_set_pose(world, body, poses[i++], &bench_error) &&
                          nd_body_set_velocity(world, body, (nd_velocity){0}, &bench_error));
        }
    }
}

static void save_poses(const nd_world *world, nd_pose *poses) {
    for (nd_body body = {0}; nd_body_next(world, &body);) {
        nd_body_state state = bench_body_state(world, body);
        if (state.mass > 0) {
            *poses++ = state.pose;
        }
    }
}

bool bench_idle(int threads, int lanes) {
    nd_world *worlds[3];
    nd_pose poses[ACTIVE_BODIES] = {0};
    for (int i = 0; i < 3; i++) {
        worlds[i] = bench_make_heap(def_of(threads, lanes, true), ACTIVE_BODIES, 4);
    }
    save_poses(worlds[0], poses);
    add_idle_bodies(worlds[1], ND_BODY_STATIC);
    add_idle_bodies(worlds[2], ND_BODY_DYNAMIC);
    double times[3][IDLE_ROUNDS], ratios[2][IDLE_ROUNDS];
    for (int round = 0; round < IDLE_ROUNDS; round++) {
        for (int i = 0; i < 3; i++) {
            drop_again(worlds[i], poses);
            times[i][round] = bench_take_ticks(worlds[i], ACTIVE_TICKS) / ACTIVE_TICKS;
        }
        ratios[0][round] = times[1][round] / times[0][round];
        ratios[1][round] = times[2][round] / times[0][round];
    }
    for (int i = 0; i < 3; i++) {
        nd_world_destroy(worlds[i]);
    }
    printf("idle\n  %d bodies tumble in %.3f ms a tick\n", ACTIVE_BODIES,
           bench_median(times[0], IDLE_ROUNDS));
    return bench_at_most("times that among 100,000 static bodies",
                         bench_median(ratios[0], IDLE_ROUNDS), MAX_IDLE_RATIO) &
           bench_at_most("times that among 100,000 sleeping bodies",
                         bench_median(ratios[1], IDLE_ROUNDS), MAX_IDLE_RATIO);
}
