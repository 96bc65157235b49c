// Solves half-spaces by Seidel's incremental method. When the best vector so far violates a new
// constraint, the next best lies on that constraint's plane, which leaves the same problem in one
// dimension fewer.
#include "half_space.h"

// A constraint counts as met if it is violated by less than this times (1 + |offset|), which allows
// for rounding.
#define TOLERANCE 1e-6f
// Planes are parallel if the sine of the angle between them is under this.
#define PARALLEL_SINE 1e-3f

typedef struct problem {
    const nd_half_space *spaces;
    uint32_t dropped; // A bit for each half-space that has been dropped.
} problem;

// How far `x` is outside half-space i. Returns 0 if that half-space is met or has been dropped.
static float violation(const problem *p, int i, nd_vec3 x) {
    nd_half_space space = p->spaces[i];
    float amount = space.offset - nd_dot(space.normal, x);
    return p->dropped >> i & 1 || amount < TOLERANCE * (1 + fabsf(space.offset)) ? 0 : amount;
}

// Sets `*x` to the shortest vector on the line where planes `first` and `second` meet, subject to
// the half-spaces before `second`. Returns false if there is none.
static bool solve_on_line(const problem *p, int first, int second, nd_vec3 *x) {
    nd_half_space a = p->spaces[first], b = p->spaces[second];
    nd_vec3 direction = nd_cross(a.normal, b.normal);
    float sine = nd_length(direction);
    if (sine < PARALLEL_SINE) {
        return nd_dot(a.normal, b.normal) > 0;
    }
    direction = nd_scale(direction, 1 / sine);
    nd_vec3 line_origin = nd_scale(nd_add(nd_scale(nd_cross(b.normal, direction), a.offset),
                                          nd_scale(nd_cross(direction, a.normal), b.offset)),
                                   1 / sine);
    float low = -FLT_MAX, high = FLT_MAX;
    for (int k = 0; k < second; k++) {
        float slope = nd_dot(p->spaces[k].normal, direction);
        if (fabsf(slope) < PARALLEL_SINE || p->dropped >> k & 1) {
            if (violation(p, k, line_origin) > PARALLEL_SINE * nd_length(line_origin)) {
                return false;
            }
            continue;
        }
        float bound = (p->spaces[k].offset - nd_dot(p->spaces[k].normal, line_origin)) / slope;
        low = slope > 0 ? nd_max(low, bound) : low;
        high = slope < 0 ? nd_min(high, bound) : high;
    }
    *x = nd_add_scaled(line_origin, direction, nd_clamp(0, low, high));
    return low <= high + 10 * TOLERANCE;
}

uint32_t nd_solve_half_spaces(const nd_half_space *spaces, int count, float limit,
                              nd_vec3 *shortest) {
    problem p = {spaces, 0};
    *shortest = ND_ZERO;
    for (int i = 0; i < count; i++) {
        if (violation(&p, i, *shortest) == 0) {
            continue;
        }
        nd_vec3 x = nd_scale(spaces[i].normal, spaces[i].offset);
        bool feasible = true;
        for (int k = 0; k < i && feasible; k++) {
            feasible = violation(&p, k, x) == 0 || solve_on_line(&p, i, k, &x);
        }
        if (feasible && nd_length(x) <= limit) {
            *shortest = x;
        } else {
            p.dropped |= 1u << i;
        }
    }
    return p.dropped;
}
