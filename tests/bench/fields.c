// Times 10,000 bodies that orbit 1,000 centres, ten to each. The variants differ only in their
// gravity fields.
#include "fields.h"

#include "nadir/nadir.h"
#include "scene.h"
#include "timing.h"

#include <math.h>
#include <stdio.h>

#define CENTERS 1000
#define BODIES_EACH 10
#define SPACING 60.0
#define FULL_RADIUS 5.0f // Gravity is 9.81 m/s^2 at this radius, and falls off beyond it.
// The most that a tick may slow down, as a ratio, with a hundred times as many fields when the
// extra ones are near no body.
#define MAX_GROWTH 1.3

typedef struct variant {
    const char *name;
    int near; // Number of fields that contain each body.
    int far;  // Number of fields that contain no body, placed between and around the others.
} variant;

static const variant variants[] = {
    {"no fields", 0, 0},
    {"1,000 fields, 1 at each body", 1, 0},
    {"100,000 fields, 1 at each body", 1, 99000},
    {"8,000 fields, 8 at each body", 8, 0},
};
#define VARIANTS ((int)(sizeof variants / sizeof *variants))

static nd_point on_grid(int number, int side, double offset) {
    int column = number % side, row = number / side % side, layer = number / (side * side);
    return (nd_point){SPACING * (column + offset), SPACING * (row + offset),
                      SPACING * (layer + offset)};
}

static double orbit_radius(int body) {
    return 6.0 + body % BODIES_EACH;
}

static void add_fields(nd_world *world, variant v) {
    nd_field_def def = nd_field_defaults();
    def.volume = nd_sphere_create(20, NULL);
    def.falloff_radius = FULL_RADIUS;
    for (int i = 0; i < v.near * CENTERS + v.far; i++) {
        bool near = i < v.near * CENTERS;
        def.pose.position =
            near ? on_grid(i % CENTERS, 10, 0) : on_grid(i - v.near * CENTERS, 46, 0.5);
        def.priority = i;
        nd_field_create(world, &def, &(nd_field){0}, NULL);
    }
    nd_shape_release(def.volume);
}

// Returns milliseconds per tick, and raises `*drift` to the largest relative error in an orbit's
// radius.
static double run(variant v, int threads, int lanes, double *drift) {
    static nd_body bodies[CENTERS * BODIES_EACH];
    nd_world_def def = nd_world_defaults();
    def.threads = threads;
    def.lanes = lanes;
    def.sleep = false;
    def.gravity.y = -1e-3f;
    nd_world *world = nd_world_create(&def, NULL);
    add_fields(world, v);
    nd_body_def body = nd_body_defaults(ND_BODY_DYNAMIC);
    body.settings.shape = nd_sphere_create(0.2f, NULL);
    for (int i = 0; i < CENTERS * BODIES_EACH; i++) {
        body.pose.position = on_grid(i / BODIES_EACH, 10, 0);
        body.pose.position.x += orbit_radius(i);
        body.velocity.linear.z = FULL_RADIUS * (float)sqrt(9.81 / orbit_radius(i));
        nd_body_create(world, &body, &bodies[i], NULL);
    }
    nd_shape_release(body.settings.shape);
    nd_world_step(world, NULL); // The first tick builds the trees, so it is not timed.

    double start = bench_milliseconds();
    for (int tick = 0; tick < BENCH_TICKS; tick++) {
        nd_world_step(world, NULL);
    }
    double per_tick = (bench_milliseconds() - start) / BENCH_TICKS;
    for (int i = 0; v.near > 0 && i < CENTERS * BODIES_EACH; i++) {
        nd_body_state state;
        nd_body_get_state(world, bodies[i], &state, NULL);
        nd_point center = on_grid(i / BODIES_EACH, 10, 0);
        double radius = hypot(state.center.x - center.x, state.center.z - center.z);
        *drift = fmax(*drift, fabs(radius / orbit_radius(i) - 1));
    }
    nd_world_destroy(world);
    return per_tick;
}

bool bench_fields(int rounds, int threads, int lanes) {
    double times[VARIANTS][BENCH_MAX_ROUNDS], medians[VARIANTS], drift = 0;
    for (int i = 0; i < rounds * VARIANTS; i++) {
        times[i % VARIANTS][i / VARIANTS] = run(variants[i % VARIANTS], threads, lanes, &drift);
    }
    printf("fields, %d thread%s\n", threads, threads == 1 ? "" : "s");
    for (int i = 0; i < VARIANTS; i++) {
        medians[i] = bench_median(times[i], rounds);
        printf("  %-32s %6.2f ms a tick\n", variants[i].name, medians[i]);
    }
    double growth = medians[2] / medians[1];
    printf("  100 times the fields: %.2f x the time, target %.1f x: %s; orbits are off by %.2f%%\n",
           growth, MAX_GROWTH, growth <= MAX_GROWTH ? "met" : "MISSED", 100 * drift);
    return growth <= MAX_GROWTH && drift < 0.01;
}
