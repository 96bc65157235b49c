// Choosing the points that a patch keeps.
#include "patch.h"

// Points nearer than this, in metres, are one point.
#define SAME_PLACE 5e-4f
// Points whose gaps differ by less than this, in metres, are equally deep.
#define SAME_DEPTH 5e-4f

void nd_patch_add(nd_patch *patch, nd_contact_point point) {
    for (int i = 0; i < patch->count; i++) {
        if (nd_distance_squared(patch->points[i].position, point.position) <
            SAME_PLACE * SAME_PLACE) {
            patch->points[i] = point.gap < patch->points[i].gap ? point : patch->points[i];
            return;
        }
    }
    if (patch->count == ND_PATCH_ROOM) {
        nd_patch_reduce(patch);
    }
    patch->points[patch->count++] = point;
}

void nd_patch_reverse(nd_patch *patch) {
    patch->normal = nd_negate(patch->normal);
    for (int i = 0; i < patch->count; i++) {
        patch->points[i].position =
            nd_add_scaled(patch->points[i].position, patch->normal, patch->points[i].gap);
    }
}

// Twice the area of the triangle, negative if it runs clockwise about the normal.
static float signed_area(nd_vec3 normal, nd_vec3 a, nd_vec3 b, nd_vec3 c) {
    return nd_dot(normal, nd_cross(nd_sub(b, a), nd_sub(c, a)));
}

// How much `candidate` would add to the first `kept` points: length for the first two, area after.
static float worth(const nd_patch *patch, int kept, nd_vec3 middle, nd_vec3 candidate) {
    nd_vec3 normal = patch->normal;
    nd_vec3 a = patch->points[0].position, b = patch->points[1].position,
            c = patch->points[2].position;
    if (kept < 2) {
        return nd_distance_squared(kept == 0 ? middle : a, candidate);
    }
    if (kept == 2) {
        return fabsf(signed_area(normal, a, b, candidate));
    }
    normal = signed_area(normal, a, b, c) > 0 ? nd_negate(normal) : normal;
    return nd_largest((nd_vec3){signed_area(normal, a, b, candidate),
                                signed_area(normal, b, c, candidate),
                                signed_area(normal, c, a, candidate)});
}

void nd_patch_reduce(nd_patch *patch) {
    if (patch->count <= ND_PATCH_POINTS) {
        return;
    }
    nd_vec3 middle = ND_ZERO;
    for (int i = 0; i < patch->count; i++) {
        middle = nd_add_scaled(middle, patch->points[i].position, 1 / (float)patch->count);
    }
    // The first point is the outermost of the deepest. Each later one widens the patch the most.
    float deep = nd_patch_least_gap(patch) + SAME_DEPTH;
    for (int kept = 0; kept < ND_PATCH_POINTS; kept++) {
        int best = kept;
        float most = -FLT_MAX;
        for (int i = kept; i < patch->count; i++) {
            float value = worth(patch, kept, middle, patch->points[i].position);
            if (value > most && (kept > 0 || patch->points[i].gap <= deep)) {
                most = value;
                best = i;
            }
        }
        nd_contact_point chosen = patch->points[best];
        patch->points[best] = patch->points[kept];
        patch->points[kept] = chosen;
    }
    patch->count = ND_PATCH_POINTS;
}
