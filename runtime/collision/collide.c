// Sends a pair of shapes to the routine for its kinds. All work is done in the frame of B.
#include "collide.h"

#include "mesh_contact.h"

// A passing overlap up to this deep, in metres, is not a hit. It is well above the depth at which
// bodies rest on each other. Small shapes get a tenth of their thickness instead.
#define GRAZE 0.003f

static void collide_convex(const nd_collision_query *query, nd_quat a_to_b, nd_encounter *encounter,
                           nd_collision *collision) {
    nd_mat3 rotation = nd_matrix(a_to_b);
    nd_vec3 position = nd_unrotate(query->pose_b.rotation,
                                   nd_between(query->pose_b.position, query->pose_a.position));
    nd_place_convex(encounter->moving, &query->shape_a->convex, &rotation, position);
    if (nd_encounter_approach(encounter)) {
        nd_encounter_points(encounter, &collision->patches[0]);
        collision->count = collision->patches[0].count > 0;
    }
    collision->clearance = encounter->first_gap;
}

void nd_collide(const nd_collision_query *query, nd_collision *collision) {
    nd_mat3 b_to_world = nd_matrix(query->pose_b.rotation);
    nd_quat a_to_b =
        nd_quat_multiply(nd_quat_inverse(query->pose_b.rotation), query->pose_a.rotation);
    nd_placed_convex placed;
    nd_encounter encounter = {
        .fixed = &query->shape_b->convex,
        .moving = &placed,
        .travel = nd_apply_transposed(&b_to_world, nd_negate(query->travel)),
        .margin = query->margin,
        .graze = nd_min(GRAZE, query->shape_b->inner_radius / 5),
    };
    collision->count = 0;
    collision->clearance = 0;
    if (query->shape_a->kind == ND_SHAPE_MESH) {
        nd_collide_mesh(query, a_to_b, &encounter, collision);
    } else {
        collide_convex(query, a_to_b, &encounter, collision);
    }
    for (nd_patch *patch = collision->patches; patch < collision->patches + collision->count;
         patch++) {
        nd_patch_reduce(patch);
        patch->normal = nd_apply(&b_to_world, patch->normal);
        for (int i = 0; i < patch->count; i++) {
            patch->points[i].position = nd_apply(&b_to_world, patch->points[i].position);
        }
    }
}
