// Builds and drives the cars in Nadir, through the public C API and with default settings.
#include "nadir_cars.h"

#include "cars.h"

#include <math.h>
#include <stdlib.h>

typedef struct bench_car {
    nd_wheel wheels[4];
    nd_drivetrain drivetrain;
} bench_car;

static bench_car add_car(nd_world *world, nd_body body) {
    bench_car car;
    for (int i = 0; i < 4; i++) {
        nd_wheel_settings wheel = nd_wheel_defaults();
        wheel.at = (nd_vec3){i % 2 ? BENCH_WHEEL_X : -BENCH_WHEEL_X, -BENCH_WHEEL_DROP,
                             i < 2 ? -BENCH_WHEEL_Z : BENCH_WHEEL_Z};
        wheel.radius = BENCH_WHEEL_RADIUS;
        wheel.width = BENCH_WHEEL_WIDTH;
        wheel.travel = BENCH_WHEEL_TRAVEL;
        wheel.anti_roll = 0.5f;
        wheel.steer = i < 2 ? BENCH_CAR_STEER : 0;
        bench_require(nd_wheel_create(world, body, &wheel, &car.wheels[i], &bench_error));
    }
    nd_drivetrain_settings engine = nd_drivetrain_defaults();
    engine.max_torque = BENCH_CAR_TORQUE;
    engine.differential = ND_DIFFERENTIAL_LIMITED;
    bench_require(nd_drivetrain_create(world, body, &engine, &car.drivetrain, &bench_error) &&
                  nd_drivetrain_set_wheels(world, car.drivetrain, car.wheels + 2, 2, &bench_error));
    return car;
}

void bench_add_cars(bench_simulation *s) {
    s->cars = calloc((size_t)s->body_count, sizeof *s->cars);
    bench_require(s->cars);
    for (int i = 0; i < s->body_count; i++) {
        s->cars[i] = add_car(s->world, s->bodies[i]);
    }
}

void bench_drive_cars(const bench_simulation *s) {
    for (int i = 0; i < s->body_count; i++) {
        nd_vec3 v = bench_body_state(s->world, s->bodies[i]).velocity.linear;
        nd_drivetrain drivetrain = s->cars[i].drivetrain;
        nd_drivetrain_settings engine;
        bench_require(nd_drivetrain_get(s->world, drivetrain, &engine, NULL, &bench_error));
        engine.throttle = bench_car_throttle(sqrtf(v.x * v.x + v.y * v.y + v.z * v.z));
        bench_require(nd_drivetrain_set(s->world, drivetrain, &engine, &bench_error));
    }
}

bool bench_car_is_grounded(const bench_simulation *s, int index) {
    bool grounded = false;
    for (int k = 0; k < 4; k++) {
        nd_wheel_state wheel;
        bench_require(nd_wheel_get(s->world, s->cars[index].wheels[k], NULL, &wheel, &bench_error));
        grounded |= wheel.grounded;
    }
    return grounded;
}
