// The distance algorithm of Gilbert, Johnson and Keerthi (GJK), in doubles.
//
// Overlapping cores need no second algorithm such as EPA. They are pulled just apart along the best
// axis so far, their nearest points there give a better axis, and this repeats until the gap stops
// improving.
#include "gjk.h"

#include <string.h>

// The gap to which overlapping cores are pulled apart, in metres. GJK needs them clearly apart.
#define PULL_GAP 2e-3f
// An improvement in the gap of less than this, in metres, is not worth another round.
#define MIN_IMPROVEMENT 1e-6f
// An overlap deeper than this, in metres, may be only a local optimum. The search is then repeated
// from the axis between shrunken cylinders.
#define RECHECK_DEPTH 1e-3f
// The fraction of a cylinder's radius or half height, whichever is less, that shrinking removes.
#define SHRINK_FRACTION 0.2f
// Limits on the rounds of pulling apart, and on GJK's iterations within a round.
#define MAX_PULLS 12
#define MAX_ITERATIONS 40

// A point of the Minkowski difference: a point of B minus a point of A.
typedef struct simplex_vertex {
    nd_point position;
    nd_vec3 on_a;  // The point of A.
    double weight; // The barycentric weight of this vertex in the point nearest the origin.
} simplex_vertex;

static double dot(nd_point a, nd_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static nd_point subtract(nd_point a, nd_point b) {
    return (nd_point){a.x - b.x, a.y - b.y, a.z - b.z};
}
static nd_point cross(nd_point a, nd_point b) {
    return (nd_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static nd_point weighted_sum(const simplex_vertex *vertices, int count) {
    nd_point sum = {0, 0, 0};
    for (const simplex_vertex *v = vertices; v < vertices + count; v++) {
        sum = (nd_point){sum.x + v->weight * v->position.x, sum.y + v->weight * v->position.y,
                         sum.z + v->weight * v->position.z};
    }
    return sum;
}

// Sets the weights of one to three vertices to those of the point nearest the origin on their line
// or plane. Returns false if that point is outside their segment or triangle.
static bool set_barycentric_weights(simplex_vertex *v, int count) {
    nd_point edge = subtract(v[count > 1].position, v[0].position);
    nd_point normal = count == 3 ? cross(edge, subtract(v[2].position, v[0].position)) : edge;
    double total = 0;
    for (int i = 0; i < count; i++) {
        v[i].weight = count == 1 ? 1
                      : count == 2
                          ? (i ? -1 : 1) * dot(v[1 - i].position, edge)
                          : dot(normal, cross(v[(i + 1) % 3].position, v[(i + 2) % 3].position));
        total += v[i].weight;
        if (!(v[i].weight > 0)) {
            return false;
        }
    }
    for (int i = 0; i < count; i++) {
        v[i].weight /= total;
    }
    return true;
}

// Reduces the simplex and the `added` vertex to the feature that is nearest the origin. The cores
// are apart, so that feature is a triangle, edge or vertex that includes `added`. Returns its
// number of vertices, or 0 if its squared distance is no less than `*min_squared`.
static int add_to_simplex(simplex_vertex simplex[3], int count, simplex_vertex added,
                          double *min_squared) {
    simplex_vertex best[3];
    int best_count = 0;
    for (unsigned subset = 0; subset < 1u << count && subset < 7; subset++) {
        simplex_vertex candidate[3] = {added};
        int size = 1;
        for (int i = 0; i < count; i++) {
            if (subset >> i & 1) {
                candidate[size++] = simplex[i];
            }
        }
        nd_point nearest = set_barycentric_weights(candidate, size) ? weighted_sum(candidate, size)
                                                                    : (nd_point){FLT_MAX, 0, 0};
        if (dot(nearest, nearest) < *min_squared) {
            *min_squared = dot(nearest, nearest);
            best_count = size;
            memcpy(best, candidate, sizeof best);
        }
    }
    memcpy(simplex, best, (size_t)best_count * sizeof *best);
    return best_count;
}

// Runs GJK with B moved by `shift`, which must separate the cores. `normal` is the first search
// direction. The result describes the cores without the shift.
static nd_gjk_result find_nearest(const nd_convex *a, const nd_convex *b, nd_vec3 shift,
                                  nd_vec3 normal) {
    simplex_vertex simplex[3];
    int count = 0;
    double min_squared = FLT_MAX;
    for (int step = 0; step < MAX_ITERATIONS; step++) {
        nd_vec3 on_a = nd_support_point(a, normal), on_b = nd_support_point(b, nd_negate(normal));
        simplex_vertex added = {
            nd_offset(nd_offset(nd_offset((nd_point){0, 0, 0}, on_b), shift), nd_negate(on_a)),
            on_a, 0};
        int remaining = add_to_simplex(simplex, count, added, &min_squared);
        if (remaining == 0) {
            break;
        }
        count = remaining;
        normal = nd_normalize_or(nd_to_vec3(weighted_sum(simplex, count)), normal);
    }
    nd_gjk_result found = {.normal = normal, .gap = nd_gap_along(a, b, normal)};
    for (int i = 0; i < count; i++) {
        found.on_a = nd_add_scaled(found.on_a, simplex[i].on_a, (float)simplex[i].weight);
    }
    found.on_b = nd_add(found.on_a, nd_sub(nd_to_vec3(weighted_sum(simplex, count)), shift));
    return found;
}

// Repeatedly pulls the cores apart and measures them, starting from the axis `guess`.
static nd_gjk_result improve_axis(const nd_convex *a, const nd_convex *b, nd_vec3 guess) {
    nd_gjk_result best = {.normal = guess, .gap = nd_gap_along(a, b, guess)};
    for (int pull = 0; pull < MAX_PULLS; pull++) {
        float pull_distance = nd_max(PULL_GAP - best.gap, 0);
        nd_gjk_result found = find_nearest(a, b, nd_scale(best.normal, pull_distance), best.normal);
        bool improved = found.gap > best.gap + MIN_IMPROVEMENT;
        best = found.gap > best.gap
                   ? found
                   : (nd_gjk_result){best.normal, best.gap, found.on_a, found.on_b};
        if (!improved || pull_distance == 0) {
            break;
        }
    }
    return best;
}

// Returns a smaller copy of a cylinder, with its vertices in `ends`. Any other shape is returned
// unchanged.
static nd_convex shrunk(const nd_convex *convex, nd_vec3 ends[2]) {
    nd_convex small = *convex;
    if (convex->cylinder_radius > 0) {
        float length = nd_length(nd_sub(convex->vertices[1], convex->vertices[0]));
        float amount = SHRINK_FRACTION * nd_min(convex->cylinder_radius, length / 2);
        ends[0] = nd_lerp(convex->vertices[0], convex->vertices[1], amount / length);
        ends[1] = nd_lerp(convex->vertices[1], convex->vertices[0], amount / length);
        small.vertices = ends;
        small.cylinder_radius -= amount;
    }
    return small;
}

// improve_axis can stop at a local optimum. Shrunken cores that do not overlap have only one best
// axis, which is near the true one, so it makes a good second starting point.
nd_gjk_result nd_gjk_refine_axis(const nd_convex *a, const nd_convex *b, nd_vec3 guess) {
    nd_gjk_result first = improve_axis(a, b, guess);
    if (first.gap > -RECHECK_DEPTH) {
        return first;
    }
    nd_vec3 ends[2][2];
    nd_convex small_a = shrunk(a, ends[0]), small_b = shrunk(b, ends[1]);
    nd_gjk_result second =
        improve_axis(a, b, find_nearest(&small_a, &small_b, ND_ZERO, guess).normal);
    return second.gap > first.gap ? second : first;
}
