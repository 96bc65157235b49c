// Bounded least squares, through its dual, which has three unknowns however many actuators there
// are. Given a price p, an actuator takes clamp(readiness * dot(effect, p)). The right price makes
// what is left of the demand equal SLACK * p. That is the lowest point of a convex function made of
// quadratic pieces, so Newton's method with an exact line search ends there in a few steps.
#include "control_allocation.h"

// How much cheaper effort is than error. It also keeps a layout that lacks a direction solvable.
#define SLACK 1e-7
// The demand is met to within this share of itself.
#define PRECISION 1e-7
#define MOST_STEPS 24
#define HALVINGS 50

typedef struct problem {
    nd_actuator *actuators;
    uint32_t count;
    nd_vec3 demand;
} problem;

static double dot(nd_point a, nd_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static nd_point widen(nd_vec3 v) {
    return (nd_point){v.x, v.y, v.z};
}
static nd_point plus(nd_point a, nd_point b, double times) {
    return (nd_point){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static double wish_of(const nd_actuator *a, nd_point price) {
    return a->readiness * dot(widen(a->effect), price);
}

// Sets the actuators for a price, and returns how far that is from right: the downhill gradient.
static nd_point shortfall(const problem *p, nd_point price) {
    nd_point left = plus(widen(p->demand), price, -SLACK);
    for (nd_actuator *a = p->actuators; a < p->actuators + p->count; a++) {
        double wish = wish_of(a, price), setting = wish < a->low    ? a->low
                                                   : wish > a->high ? a->high
                                                                    : wish;
        a->setting = (float)setting;
        left = plus(left, widen(a->effect), -setting);
    }
    return left;
}

// Only actuators that are within their limits answer a change of price.
static nd_point newton_step(const problem *p, nd_point price, nd_point left) {
    nd_point x = {SLACK, 0, 0}, y = {0, SLACK, 0}, z = {0, 0, SLACK};
    for (const nd_actuator *a = p->actuators; a < p->actuators + p->count; a++) {
        double wish = wish_of(a, price);
        if (wish >= a->low && wish <= a->high) {
            nd_point effect = widen(a->effect);
            x = plus(x, effect, a->readiness * effect.x);
            y = plus(y, effect, a->readiness * effect.y);
            z = plus(z, effect, a->readiness * effect.z);
        }
    }
    // Elimination, as L D L^T. Cramer's rule would lose the slack among far larger products.
    double yx = x.y / x.x, zx = x.z / x.x, second = y.y - yx * x.y, zy = (y.z - yx * x.z) / second,
           third = z.z - zx * x.z - zy * zy * second, v = left.y - yx * left.x;
    nd_point step = {.z = (left.z - zx * left.x - zy * v) / third};
    step.y = v / second - zy * step.z;
    step.x = left.x / x.x - yx * step.y - zx * step.z;
    return step;
}

void nd_allocate_demand(nd_actuator *actuators, uint32_t count, nd_vec3 demand) {
    problem p = {actuators, count, demand};
    double enough = PRECISION * PRECISION * (1 + nd_length_squared(demand));
    nd_point price = {0, 0, 0}, left = shortfall(&p, price);
    for (int steps = 0; steps < MOST_STEPS && dot(left, left) > enough; steps++) {
        nd_point step = newton_step(&p, price, left);
        double low = 0, high = 1;
        left = shortfall(&p, plus(price, step, high));
        // It went past the lowest point on its line. Stopping just beyond that lets the next step
        // see whichever limit was crossed there.
        bool overshot = dot(left, step) < 0 && dot(left, left) > enough;
        for (int i = 0; overshot && i < HALVINGS && high - low > 1e-4 * high; i++) {
            double middle = low > 0 ? (low + high) / 2 : high / 8;
            *(dot(shortfall(&p, plus(price, step, middle)), step) > 0 ? &low : &high) = middle;
        }
        price = plus(price, step, high);
        left = overshot ? shortfall(&p, price) : left;
    }
}
