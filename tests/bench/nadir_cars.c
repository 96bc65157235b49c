// Runs the cars in Nadir, through the public C API and with default settings.
#include "cars.h"
#include "heap.h"

#include <math.h>
#include <stdlib.h>

typedef struct car {
    nd_body body;
    nd_wheel wheels[4];
    nd_drivetrain drivetrain;
} car;

typedef struct simulation {
    nd_world *world;
    int count;
    car cars[];
} simulation;

static car add_car(nd_world *world, nd_shape *hull, const float at[3]) {
    car added = {.body = bench_add_body(world, ND_BODY_DYNAMIC, hull,
                                        (nd_point){at[0], at[1] + BENCH_CAR_START, at[2]})};
    nd_body_settings settings;
    bench_require(nd_body_get_settings(world, added.body, &settings, &bench_error));
    settings.mass = BENCH_CAR_MASS;
    bench_require(nd_body_set_settings(world, added.body, &settings, &bench_error));
    for (int i = 0; i < 4; i++) {
        nd_wheel_settings wheel = nd_wheel_defaults();
        wheel.at = (nd_vec3){i % 2 ? BENCH_WHEEL_X : -BENCH_WHEEL_X, -BENCH_WHEEL_DROP,
                             i < 2 ? -BENCH_WHEEL_Z : BENCH_WHEEL_Z};
        wheel.radius = BENCH_WHEEL_RADIUS;
        wheel.width = BENCH_WHEEL_WIDTH;
        wheel.travel = BENCH_WHEEL_TRAVEL;
        wheel.anti_roll = 0.5f;
        wheel.steer = i < 2 ? BENCH_CAR_STEER : 0;
        bench_require(nd_wheel_create(world, added.body, &wheel, &added.wheels[i], &bench_error));
    }
    nd_drivetrain_settings engine = nd_drivetrain_defaults();
    engine.max_torque = BENCH_CAR_TORQUE;
    engine.differential = ND_DIFFERENTIAL_LIMITED;
    bench_require(
        nd_drivetrain_create(world, added.body, &engine, &added.drivetrain, &bench_error) &&
        nd_drivetrain_set_wheels(world, added.drivetrain, added.wheels + 2, 2, &bench_error));
    return added;
}

static void *create(const bench_scene *scene, int threads, int lanes) {
    nd_world_def def = {
        {0, -BENCH_GRAVITY, 0}, BENCH_RATE, .sleep = false, .threads = threads, .lanes = lanes};
    simulation *s = calloc(1, sizeof *s + (size_t)scene->body_count * sizeof(car));
    nd_world *world = nd_world_create(&def, &bench_error);
    nd_shape *hull =
        nd_box_create((nd_vec3){BENCH_CAR_WIDTH, BENCH_CAR_HEIGHT, BENCH_CAR_LENGTH}, &bench_error);
    bench_require(
        s && world && hull &&
        nd_world_set_collision(world, ND_LAYER_DEFAULT, ND_LAYER_DEFAULT, false, &bench_error));
    bench_add_ground(world,
                     nd_mesh_create((const nd_vec3 *)scene->vertices, scene->vertex_count,
                                    (const uint32_t *)scene->triangles, scene->triangle_count,
                                    &bench_error),
                     (nd_point){0});
    for (s->world = world; s->count < scene->body_count; s->count++) {
        s->cars[s->count] = add_car(world, hull, scene->bodies[s->count].position);
    }
    nd_shape_release(hull);
    return s;
}

static float speed_of(const nd_world *world, nd_body body) {
    nd_body_state state;
    bench_require(nd_body_get_state(world, body, &state, &bench_error));
    nd_vec3 v = state.velocity.linear;
    return sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
}

static void step(void *opaque) {
    const simulation *s = opaque;
    for (const car *each = s->cars; each < s->cars + s->count; each++) {
        nd_drivetrain_settings engine;
        bench_require(nd_drivetrain_get(s->world, each->drivetrain, &engine, NULL, &bench_error));
        engine.throttle = bench_car_throttle(speed_of(s->world, each->body));
        bench_require(nd_drivetrain_set(s->world, each->drivetrain, &engine, &bench_error));
    }
    bench_require(nd_world_step(s->world, &bench_error));
}

static void read_cars(void *opaque, bench_outcome *outcomes) {
    const simulation *s = opaque;
    for (int i = 0; i < s->count; i++) {
        outcomes[i] = (bench_outcome){.speed = speed_of(s->world, s->cars[i].body)};
        for (int k = 0; k < 4; k++) {
            nd_wheel_state wheel;
            bench_require(nd_wheel_get(s->world, s->cars[i].wheels[k], NULL, &wheel, &bench_error));
            outcomes[i].grounded |= wheel.grounded;
        }
    }
}

static void destroy(void *opaque) {
    nd_world_destroy(((simulation *)opaque)->world);
    free(opaque);
}

const bench_engine bench_nadir_cars = {"Nadir", create, step, .read = read_cars,
                                       .destroy = destroy};
