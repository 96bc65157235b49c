// Seidel's incremental method: when the best vector so far breaks a new bound, the next best lies
// on that bound's plane, which leaves the same problem with one dimension fewer.
#include "half_space.h"

// A bound is met if it is broken by less than this, plus this share of its size.
#define TOLERANCE 1e-6f
// Planes are parallel if the sine of the angle between them is under this.
#define PARALLEL 1e-3f

typedef struct problem {
    const nd_half_space *spaces;
    uint32_t dropped;
} problem;

static float shortfall(const problem *p, int i, nd_vec3 x) {
    nd_half_space space = p->spaces[i];
    float amount = space.least - nd_dot(space.normal, x);
    return p->dropped >> i & 1 || amount < TOLERANCE * (1 + fabsf(space.least)) ? 0 : amount;
}

// On the line where planes `first` and `second` meet, within the bounds before `second`.
static bool solve_on_line(const problem *p, int first, int second, nd_vec3 *x) {
    nd_half_space a = p->spaces[first], b = p->spaces[second];
    nd_vec3 along = nd_cross(a.normal, b.normal);
    float sine = nd_length(along);
    if (sine < PARALLEL) {
        return nd_dot(a.normal, b.normal) > 0;
    }
    along = nd_scale(along, 1 / sine);
    nd_vec3 base = nd_scale(nd_add(nd_scale(nd_cross(b.normal, along), a.least),
                                   nd_scale(nd_cross(along, a.normal), b.least)),
                            1 / sine);
    float low = -FLT_MAX, high = FLT_MAX;
    for (int k = 0; k < second; k++) {
        float rate = nd_dot(p->spaces[k].normal, along);
        if (fabsf(rate) < PARALLEL || p->dropped >> k & 1) {
            if (shortfall(p, k, base) > PARALLEL * nd_length(base)) {
                return false;
            }
            continue;
        }
        float bound = (p->spaces[k].least - nd_dot(p->spaces[k].normal, base)) / rate;
        low = rate > 0 ? nd_max(low, bound) : low;
        high = rate < 0 ? nd_min(high, bound) : high;
    }
    *x = nd_add_scaled(base, along, nd_clamp(0, low, high));
    return low <= high + 10 * TOLERANCE;
}

uint32_t nd_shortest_within(const nd_half_space *spaces, int count, float limit,
                            nd_vec3 *shortest) {
    problem p = {spaces, 0};
    *shortest = ND_ZERO;
    for (int i = 0; i < count; i++) {
        if (shortfall(&p, i, *shortest) == 0) {
            continue;
        }
        nd_vec3 x = nd_scale(spaces[i].normal, spaces[i].least);
        bool possible = true;
        for (int k = 0; k < i && possible; k++) {
            possible = shortfall(&p, k, x) == 0 || solve_on_line(&p, i, k, &x);
        }
        if (possible && nd_length(x) <= limit) {
            *shortest = x;
        } else {
            p.dropped |= 1u << i;
        }
    }
    return p.dropped;
}
