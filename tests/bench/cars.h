// The car and the driver of the `cars` scene, which are the same in every engine.
#ifndef BENCH_CARS_H
#define BENCH_CARS_H

// The car, in metres and kilograms. Its rear wheels are driven, through an automatic gearbox.
#define BENCH_CAR_WIDTH 1.6f
#define BENCH_CAR_HEIGHT 0.5f
#define BENCH_CAR_LENGTH 4.0f
#define BENCH_CAR_MASS 1300.0f
#define BENCH_CAR_TORQUE 260.0f
#define BENCH_CAR_START 1.5f // How far above the ground it starts.
// The hub of the front right wheel at full droop is at (X, -DROP, -Z).
#define BENCH_WHEEL_X 0.82f
#define BENCH_WHEEL_DROP 0.4f
#define BENCH_WHEEL_Z 1.35f
#define BENCH_WHEEL_RADIUS 0.35f
#define BENCH_WHEEL_WIDTH 0.245f
#define BENCH_WHEEL_TRAVEL 0.3f
#define BENCH_CAR_STEER 0.4f // In radians.

// Returns the throttle with which each driver holds about 5 m/s.
static inline float bench_car_throttle(float speed) {
    return speed > 6 ? 0 : speed < 4 ? 1 : (6 - speed) / 2;
}

#endif
