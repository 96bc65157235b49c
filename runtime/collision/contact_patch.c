// Adds points to a contact patch, and reduces the patch to the best four.
#include "contact_patch.h"

// Points closer than this, in metres, are merged, since a second would add no support.
#define MERGE_DISTANCE 5e-4f
// Points whose gaps differ by less than this, in metres, count as equally deep, so that rounding
// does not decide which is kept.
#define DEPTH_TOLERANCE 5e-4f
// A point whose gap exceeds the deepest's by this, in metres, counts for half as much in a
// reduction. Otherwise the wide underside of a stool would displace the feet that it stands on.
#define HALF_WEIGHT_GAP 2e-3f
// Scores within this fraction of each other are a tie, which the earlier point wins. Mirror-image
// points, as on a tilted cylinder's rim, would otherwise be chosen by rounding.
#define TIE_FRACTION 2e-3f

void nd_patch_add_point(nd_contact_patch *patch, nd_contact_point point) {
    for (int i = 0; i < patch->count; i++) {
        if (nd_distance_squared(patch->points[i].position, point.position) <
            MERGE_DISTANCE * MERGE_DISTANCE) {
            patch->points[i] = point.gap < patch->points[i].gap ? point : patch->points[i];
            return;
        }
    }
    if (patch->count == ND_PATCH_CAPACITY) {
        nd_patch_reduce(patch);
    }
    patch->points[patch->count++] = point;
}

void nd_patch_reverse(nd_contact_patch *patch) {
    patch->normal = nd_negate(patch->normal);
    for (int i = 0; i < patch->count; i++) {
        patch->points[i].position =
            nd_add_scaled(patch->points[i].position, patch->normal, patch->points[i].gap);
    }
}

bool nd_patch_drop_deeper(nd_contact_patch *patch, float min_gap) {
    int count = patch->count;
    patch->count = 0;
    for (int i = 0; i < count; i++) {
        patch->points[patch->count] = patch->points[i];
        patch->count += patch->points[i].gap >= min_gap;
    }
    return patch->count < count;
}

// Twice the area of a triangle, negative if it runs clockwise about the normal.
static float signed_area(nd_vec3 normal, nd_vec3 a, nd_vec3 b, nd_vec3 c) {
    return nd_dot(normal, nd_cross(nd_sub(b, a), nd_sub(c, a)));
}

// How much `candidate` would add to the first `kept` points: a squared distance when choosing the
// first two points, and an area after that.
static float score(const nd_contact_patch *patch, int kept, nd_vec3 centroid, nd_vec3 candidate) {
    nd_vec3 normal = patch->normal;
    nd_vec3 a = patch->points[0].position, b = patch->points[1].position,
            c = patch->points[2].position;
    if (kept < 2) {
        return nd_distance_squared(kept == 0 ? centroid : a, candidate);
    }
    if (kept == 2) {
        return fabsf(signed_area(normal, a, b, candidate));
    }
    normal = signed_area(normal, a, b, c) > 0 ? nd_negate(normal) : normal;
    return nd_max_component((nd_vec3){signed_area(normal, a, b, candidate),
                                      signed_area(normal, b, c, candidate),
                                      signed_area(normal, c, a, candidate)});
}

// `favour_deep` weights the points by their gaps: see HALF_WEIGHT_GAP.
static void reduce(nd_contact_patch *patch, bool favour_deep) {
    if (patch->count <= ND_MAX_PATCH_POINTS) {
        return;
    }
    nd_vec3 centroid = ND_ZERO;
    for (int i = 0; i < patch->count; i++) {
        centroid = nd_add_scaled(centroid, patch->points[i].position, 1 / (float)patch->count);
    }
    // The first point kept is the outermost of the deepest. Each later one enlarges the patch the
    // most.
    float min_gap = nd_patch_min_gap(patch);
    for (int kept = 0; kept < ND_MAX_PATCH_POINTS; kept++) {
        int best = kept;
        float best_score = -FLT_MAX;
        for (int i = kept; i < patch->count; i++) {
            float excess = patch->points[i].gap - min_gap,
                  value = score(patch, kept, centroid, patch->points[i].position);
            value /= favour_deep ? HALF_WEIGHT_GAP * HALF_WEIGHT_GAP + excess * excess : 1;
            if (value > best_score + TIE_FRACTION * fabsf(best_score) &&
                (kept > 0 || excess <= DEPTH_TOLERANCE)) {
                best_score = value;
                best = i;
            }
        }
        nd_contact_point chosen = patch->points[best];
        patch->points[best] = patch->points[kept];
        patch->points[kept] = chosen;
    }
    patch->count = ND_MAX_PATCH_POINTS;
}

void nd_patch_reduce(nd_contact_patch *patch) {
    reduce(patch, true);
}

void nd_patch_reduce_face(nd_contact_patch *patch) {
    reduce(patch, false);
}
