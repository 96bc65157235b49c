// Ten times the bodies, and a hundred thousand that do nothing.
#include "scaling.h"

#include "heap.h"
#include "scene.h"
#include "timing.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define MANY 100000
#define LAYERS 16
#define MOST_TIME 13
#define MOST_MEMORY 11

#define ACTIVE_BODIES 100
#define ACTIVE_TICKS 120 // They fall and tumble for all of these.
#define IDLE_ROUNDS 101
#define MOST_IDLE_COST 1.05

static nd_world_def def_of(int threads, int lanes, bool sleep) {
    nd_world_def def = nd_world_defaults();
    def.threads = threads;
    def.lanes = lanes;
    def.sleep = sleep;
    return def;
}

// A pile in a process of its own, whose peak memory is then the pile's.
typedef struct far_heap {
    pid_t process;
    int socket;
} far_heap;

// It takes a turn for each number that it is sent, and answers with the time.
static far_heap start_heap(nd_world_def def, int count) {
    int ends[2];
    fflush(stdout);
    pid_t child = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 ? fork() : -1;
    bench_require(child >= 0);
    close(ends[child == 0 ? 0 : 1]);
    if (child > 0) {
        return (far_heap){child, ends[0]};
    }
    nd_world *world = bench_make_heap(def, count, LAYERS);
    double time = 0;
    while (write(ends[1], &time, sizeof time) == sizeof time &&
           read(ends[1], &time, sizeof time) == sizeof time) {
        time = bench_take_ticks(world, BENCH_TURN_TICKS);
    }
    _exit(0);
}

static double hear_from(far_heap heap) {
    double time = 0;
    bench_require(read(heap.socket, &time, sizeof time) == sizeof time);
    return time;
}

// Returns its peak memory in megabytes.
static double stop_heap(far_heap heap) {
    struct rusage usage = {0};
    bench_require(shutdown(heap.socket, SHUT_RDWR) == 0 &&
                  wait4(heap.process, NULL, 0, &usage) > 0);
    close(heap.socket);
    return (double)usage.ru_maxrss / 1024;
}

// The two piles take turns, so that each meets the same noise.
bool bench_scale(int threads, int lanes) {
    const int counts[2] = {MANY / 10, MANY};
    far_heap heaps[2];
    double times[2] = {0}, megabytes[2];
    for (int i = 0; i < 2; i++) {
        heaps[i] = start_heap(def_of(threads, lanes, false), counts[i]);
        hear_from(heaps[i]);
    }
    for (int turn = 0; turn < 2 * BENCH_TICKS / BENCH_TURN_TICKS; turn++) {
        bench_require(write(heaps[turn % 2].socket, times, sizeof *times) == sizeof *times);
        times[turn % 2] += hear_from(heaps[turn % 2]) / BENCH_TICKS;
    }
    printf("scale\n");
    for (int i = 0; i < 2; i++) {
        megabytes[i] = stop_heap(heaps[i]);
        printf("  %6d bodies: %.1f ms a tick, %.0f MB\n", counts[i], times[i], megabytes[i]);
    }
    return bench_at_most("times the time", times[1] / times[0], MOST_TIME) &
           bench_at_most("times the memory", megabytes[1] / megabytes[0], MOST_MEMORY);
}

// They stand round the bin on ground of their own, and all that can has fallen asleep.
static void add_bystanders(nd_world *world, nd_body_type type) {
    nd_shape *cube = nd_box_create((nd_vec3){1, 1, 1}, &bench_error);
    bench_add_ground(world, nd_box_create((nd_vec3){700, 1, 700}, &bench_error),
                     (nd_point){0, -3, 0});
    for (int i = 0, made = 0; made < MANY; i++) {
        int x = i % 320 - 160, z = i / 320 - 160;
        if (abs(x) > 5 || abs(z) > 5) {
            bench_add_body(world, type, cube, (nd_point){2 * x, -2, 2 * z});
            made++;
        }
    }
    nd_shape_release(cube);
    bench_take_ticks(world, 2 * BENCH_RATE);
    bench_require(nd_world_count_awake(world) <= ACTIVE_BODIES);
}

// Puts the small pile, which is the first in each world, back where it began.
static void drop_again(nd_world *world, const nd_pose *poses) {
    nd_body body = {0};
    for (int i = 0; i < ACTIVE_BODIES && nd_body_next(world, &body);) {
        nd_body_state state;
        bench_require(nd_body_get_state(world, body, &state, &bench_error));
        if (state.mass > 0) {
            bench_require(nd_body_set_pose(world, body, poses[i++], &bench_error) &&
                          nd_body_set_velocity(world, body, (nd_velocity){0}, &bench_error));
        }
    }
}

static void note_poses(const nd_world *world, nd_pose *poses) {
    for (nd_body body = {0}; nd_body_next(world, &body);) {
        nd_body_state state;
        bench_require(nd_body_get_state(world, body, &state, &bench_error));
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
    note_poses(worlds[0], poses);
    add_bystanders(worlds[1], ND_BODY_STATIC);
    add_bystanders(worlds[2], ND_BODY_DYNAMIC);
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
                         bench_median(ratios[0], IDLE_ROUNDS), MOST_IDLE_COST) &
           bench_at_most("times that among 100,000 sleeping bodies",
                         bench_median(ratios[1], IDLE_ROUNDS), MOST_IDLE_COST);
}
