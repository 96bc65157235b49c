// The distance algorithm of Gilbert, Johnson and Keerthi, in doubles.
//
// Overlap needs no second algorithm. The cores are pulled just apart along the best direction so
// far, where their nearest points give a better one, and so on until nothing is gained.
#include "gjk.h"

#include <string.h>

// In metres: how far apart the cores are pulled, and the gain that is not worth another round.
#define PULL 2e-3f
#define NO_GAIN 1e-6f
// An overlap of more than this, in metres, gets a second opinion, from cylinders with this share of
// their size taken off.
#define DOUBTFUL 1e-3f
#define SHRINK 0.2f
#define MAX_PULLS 12
#define MAX_STEPS 40

// A point of B less a point of A.
typedef struct corner {
    nd_point at;
    nd_vec3 on_a;
    double weight;
} corner;

static double dot(nd_point a, nd_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static nd_point minus(nd_point a, nd_point b) {
    return (nd_point){a.x - b.x, a.y - b.y, a.z - b.z};
}
static nd_point cross(nd_point a, nd_point b) {
    return (nd_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static nd_point blend(const corner *corners, int count) {
    nd_point sum = {0, 0, 0};
    for (const corner *c = corners; c < corners + count; c++) {
        sum = (nd_point){sum.x + c->weight * c->at.x, sum.y + c->weight * c->at.y,
                         sum.z + c->weight * c->at.z};
    }
    return sum;
}

// Weighs up to three corners so as to be nearest the origin. False if that falls outside them.
static bool weigh(corner *c, int count) {
    nd_point edge = minus(c[count > 1].at, c[0].at);
    nd_point normal = count == 3 ? cross(edge, minus(c[2].at, c[0].at)) : edge;
    double total = 0;
    for (int i = 0; i < count; i++) {
        c[i].weight = count == 1   ? 1
                      : count == 2 ? (i ? -1 : 1) * dot(c[1 - i].at, edge)
                                   : dot(normal, cross(c[(i + 1) % 3].at, c[(i + 2) % 3].at));
        total += c[i].weight;
        if (!(c[i].weight > 0)) {
            return false;
        }
    }
    for (int i = 0; i < count; i++) {
        c[i].weight /= total;
    }
    return true;
}

// The cores are apart, so the nearest point is on a face, edge or corner that holds the new corner.
// Returns how many corners are left, or 0 if none of those is nearer than `*least`.
static int take_corner(corner simplex[3], int count, corner added, double *least) {
    corner best[3];
    int best_count = 0;
    for (unsigned subset = 0; subset < 1u << count && subset < 7; subset++) {
        corner tried[3] = {added};
        int size = 1;
        for (int i = 0; i < count; i++) {
            if (subset >> i & 1) {
                tried[size++] = simplex[i];
            }
        }
        nd_point nearest = weigh(tried, size) ? blend(tried, size) : (nd_point){FLT_MAX, 0, 0};
        if (dot(nearest, nearest) < *least) {
            *least = dot(nearest, nearest);
            best_count = size;
            memcpy(best, tried, sizeof best);
        }
    }
    memcpy(simplex, best, (size_t)best_count * sizeof *best);
    return best_count;
}

// With B moved by `shift`, which must part the cores. `normal` starts the search.
static nd_witness find_nearest(const nd_convex *a, const nd_convex *b, nd_vec3 shift,
                               nd_vec3 normal) {
    corner simplex[3];
    int count = 0;
    double least = FLT_MAX;
    for (int step = 0; step < MAX_STEPS; step++) {
        nd_vec3 on_a = nd_convex_farthest(a, normal),
                on_b = nd_convex_farthest(b, nd_negate(normal));
        corner added = {
            nd_offset(nd_offset(nd_offset((nd_point){0, 0, 0}, on_b), shift), nd_negate(on_a)),
            on_a, 0};
        int left = take_corner(simplex, count, added, &least);
        if (left == 0) {
            break;
        }
        count = left;
        normal = nd_normalize_or(nd_round_point(blend(simplex, count)), normal);
    }
    nd_witness found = {.normal = normal, .gap = nd_gap_along(a, b, normal)};
    for (int i = 0; i < count; i++) {
        found.on_a = nd_add_scaled(found.on_a, simplex[i].on_a, (float)simplex[i].weight);
    }
    found.on_b = nd_add(found.on_a, nd_sub(nd_round_point(blend(simplex, count)), shift));
    return found;
}

static nd_witness climb(const nd_convex *a, const nd_convex *b, nd_vec3 guess) {
    nd_witness best = {.normal = guess, .gap = nd_gap_along(a, b, guess)};
    for (int pull = 0; pull < MAX_PULLS; pull++) {
        float short_by = nd_max(PULL - best.gap, 0);
        nd_witness found = find_nearest(a, b, nd_scale(best.normal, short_by), best.normal);
        bool gained = found.gap > best.gap + NO_GAIN;
        best = found.gap > best.gap ? found
                                    : (nd_witness){best.normal, best.gap, found.on_a, found.on_b};
        if (!gained || short_by == 0) {
            break;
        }
    }
    return best;
}

static nd_convex shrunk(const nd_convex *convex, nd_vec3 ends[2]) {
    nd_convex small = *convex;
    if (convex->girth > 0) {
        float length = nd_length(nd_sub(convex->vertices[1], convex->vertices[0]));
        float by = SHRINK * nd_min(convex->girth, length / 2);
        ends[0] = nd_lerp(convex->vertices[0], convex->vertices[1], by / length);
        ends[1] = nd_lerp(convex->vertices[1], convex->vertices[0], by / length);
        small.vertices = ends;
        small.girth -= by;
    }
    return small;
}

// Climbing can stop at a way out that is only the best of those around it. Smaller cores that do
// not overlap have just one answer, and it is near the right one.
nd_witness nd_refine_axis(const nd_convex *a, const nd_convex *b, nd_vec3 guess) {
    nd_witness first = climb(a, b, guess);
    if (first.gap > -DOUBTFUL) {
        return first;
    }
    nd_vec3 ends[2][2];
    nd_convex small_a = shrunk(a, ends[0]), small_b = shrunk(b, ends[1]);
    nd_witness second = climb(a, b, find_nearest(&small_a, &small_b, ND_ZERO, guess).normal);
    return second.gap > first.gap ? second : first;
}
