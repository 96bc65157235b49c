// Finds the contact with one face. Without it, a corner that has sunk into level ground at a seam
// would be supported by neither side.
#include "face_contact.h"

#include "clip.h"
#include "cylinder_feature.h"

// A round shape is right over an edge if it is within this of being as deep in the edge as under
// the face's plane, in metres.
#define OVER_EDGE_DEPTH 5e-5f

// A round shape touches a plane at one point or along one line, which may be over neither of two
// adjoining faces. That happens over a crack, and in an impact, where each face's contact is found
// at a slightly different time. So near its edge, a face holds up such a shape anyway.
static void add_lowest_points(const nd_moving_pair *pair, float gap, nd_contact_patch *patch) {
    const nd_convex *b = pair->fixed;
    nd_vec3 up = patch->normal;
    float tolerance = pair->time > 0 && gap < 0 ? pair->graze_depth : OVER_EDGE_DEPTH;
    if (nd_gap_along(&pair->moving->convex, b, up) - b->radius < gap - tolerance) {
        return;
    }
    nd_cylinder_feature feature;
    b = b->cylinder_radius > 0 ? nd_cylinder_support_feature(b, nd_negate(up), &feature) : b;
    float top = nd_support_distance(&pair->moving->convex, up);
    for (int i = 0; i < b->vertex_count; i++) {
        nd_vec3 lowest = nd_add_scaled(b->vertices[i], up, -b->radius);
        if (nd_dot(lowest, up) - top < gap + tolerance) {
            nd_patch_add_point(patch, (nd_contact_point){lowest, nd_dot(lowest, up) - top});
        }
    }
}

void nd_find_face_contact(const nd_moving_pair *pair, int face, nd_vec3 normal, float gap,
                          nd_contact_patch *patch) {
    float closing = nd_max(nd_dot(normal, pair->travel), 0);
    nd_find_contact_points(&pair->moving->convex, pair->fixed,
                           &(nd_axis){normal, .kind = ND_AXIS_FACE_A, .face = face},
                           pair->margin + closing * nd_max(1 - pair->time, 0), patch);
    if (patch->count == 0 && pair->fixed->face_count == 0) {
        add_lowest_points(pair, gap, patch);
    }
    patch->time = pair->time;
    for (int i = 0; i < patch->count; i++) {
        patch->points[i].gap += closing * pair->time;
    }
}

void nd_tilt_contact(const nd_moving_pair *pair, nd_vec3 normal, nd_contact_patch *patch) {
    const nd_convex *b = pair->fixed;
    nd_vec3 change = nd_sub(patch->normal, normal), shift = nd_scale(change, b->radius);
    // A cylinder is round only where its side faces the normal, within 45 degrees.
    if (b->cylinder_radius > 0 && nd_length_squared(nd_radial_part(b, normal)) > 0.5f) {
        shift = nd_scale(nd_radial_part(b, change), b->cylinder_radius);
    }
    // The gaps are those at the start of the tick, so they depend on the normal too.
    float extra_gap = pair->time * (nd_max(nd_dot(normal, pair->travel), 0) -
                                    nd_max(nd_dot(patch->normal, pair->travel), 0));
    patch->normal = normal;
    for (int i = 0; i < patch->count; i++) {
        patch->points[i].position = nd_add(patch->points[i].position, shift);
        patch->points[i].gap += extra_gap;
    }
}
