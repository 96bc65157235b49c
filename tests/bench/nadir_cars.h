// Gives a simulation's bodies wheels and drivetrains, and drives them.
#ifndef BENCH_NADIR_CARS_H
#define BENCH_NADIR_CARS_H

#include "nadir_simulation.h"

// Makes a car of each body, and allocates `s->cars`.
void bench_add_cars(bench_simulation *s);
// Sets each car's throttle for the next tick.
void bench_drive_cars(const bench_simulation *s);
bool bench_car_is_grounded(const bench_simulation *s, int index);

#endif
