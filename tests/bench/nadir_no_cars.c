// Takes the place of nadir_cars.c for an earlier commit that has no wheels.
#include "nadir_cars.h"

#include <stdlib.h>

// The program prints no time, which nadir-bench reports as a scene that the commit cannot run.
void bench_add_cars(bench_simulation *s) {
    (void)s;
    exit(2);
}

void bench_drive_cars(const bench_simulation *s) {
    (void)s;
}

bool bench_car_is_grounded(const bench_simulation *s, int index) {
    (void)s;
    (void)index;
    return false;
}
