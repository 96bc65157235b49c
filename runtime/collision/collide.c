// Collides each pair of pieces, and gathers their contacts into patches by their normals.
#include "collide.h"

#include "containment.h"
#include "triangle_contact.h"

// Normals whose dot product is above this, about 1.8 degrees, share a patch.
#define SAME_NORMAL 0.9995f

// Round ground of this radius in metres, or more, is taken as flat for as far as it falls away by
// less than this many. A point is on a body's flat if it is within this many of the body.
#define GLOBE_RADIUS 1.0f
#define GLOBE_SAG 2e-3f
#define ON_FLAT 1e-4f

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

// A flat side touches a globe at one point, which races about as the body tilts. Held fixed through
// a tick, that point lags, and rocks the body ever harder. So it is widened into a small flat.
static void widen_on_globe(const nd_encounter *encounter, float reach, nd_patch *patch) {
    const nd_convex *globe = &encounter->moving->convex, *body = encounter->fixed;
    float radius = globe->radius + globe->girth;
    if (patch->count == 0 || patch->count > 2 || globe->face_count > 0 || body->vertex_count == 1 ||
        radius < nd_max(GLOBE_RADIUS, reach)) {
        return;
    }
    nd_vec3 along = nd_reject(ND_UP, patch->normal); // A round body is flat along its axis.
    along = nd_length_squared(along) > 0.01f ? nd_normalize_or(along, ND_UP)
                                             : nd_perpendicular(patch->normal);
    for (int i = 4 * patch->count; i-- > 0; along = nd_cross(patch->normal, along)) {
        nd_contact_point point = patch->points[i / 4];
        float width = sqrtf(2 * GLOBE_SAG * radius);
        for (int halvings = 0; halvings < 4; halvings++, width /= 2) {
            nd_vec3 beside = nd_add_scaled(point.position, along, width);
            if (nd_convex_contains(body, beside, ON_FLAT)) {
                nd_patch_add(patch, (nd_contact_point){beside, point.gap});
                break;
            }
        }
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
        widen_on_globe(&pair->encounter, query->shape_b->outer_radius, found);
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
