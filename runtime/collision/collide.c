// Collides each pair of pieces, and gathers their contacts into patches by their normals.
#include "collide.h"

#include "triangle_contact.h"

// Normals whose dot product is above this, about 1.8 degrees, share a patch.
#define SAME_NORMAL 0.9995f

typedef struct gathering {
    const nd_collision_query *query;
    nd_collision *collision;
} gathering;

// `found` is just past the collision's patches, unless they are all in use.
static void merge(nd_collision *collision, const nd_patch *found) {
    nd_patch *end = collision->patches + collision->count, *shallowest = NULL;
    float gap = nd_patch_least_gap(found), widest = gap;
    for (nd_patch *patch = collision->patches; patch < end; patch++) {
        float least = nd_patch_least_gap(patch);
        if (nd_dot(patch->normal, found->normal) > SAME_NORMAL) {
            if (gap < least) {
                patch->normal = found->normal;
                patch->time = found->time;
            }
            for (int i = 0; i < found->count; i++) {
                nd_patch_add(patch, found->points[i]);
            }
            return;
        }
        shallowest = least > widest ? patch : shallowest;
        widest = nd_max(widest, least);
    }
    if (collision->count < ND_MAX_PATCHES) {
        collision->count++;
    } else if (shallowest) {
        *shallowest = *found;
    }
}

static bool gather(void *context, nd_part_pair *pair) {
    const nd_collision_query *query = ((gathering *)context)->query;
    nd_collision *collision = ((gathering *)context)->collision;
    nd_patch spare,
        *found = collision->count < ND_MAX_PATCHES ? &collision->patches[collision->count] : &spare;
    found->count = 0;
    if (pair->surface) {
        nd_collide_triangle(query, pair, found);
    } else if (nd_encounter_approach(&pair->encounter)) {
        nd_encounter_points(&pair->encounter, found);
    }
    if (nd_is_convex(query->shape_a) && nd_is_convex(query->shape_b)) {
        collision->clearance = pair->encounter.first_gap;
    }
    if (found->count > 0) {
        found->normal = nd_apply(&pair->to_world, found->normal);
        for (int i = 0; i < found->count; i++) {
            found->points[i].position =
                nd_add(pair->offset, nd_apply(&pair->to_world, found->points[i].position));
        }
        merge(collision, found);
    }
    return true;
}

void nd_collide(const nd_collision_query *query, nd_collision *collision) {
    collision->count = 0;
    collision->clearance = 0;
    nd_visit_part_pairs(query, gather, &(gathering){query, collision});
    for (int i = 0; i < collision->count; i++) {
        nd_patch_reduce(&collision->patches[i]);
    }
}
