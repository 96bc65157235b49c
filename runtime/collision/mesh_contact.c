// Colliding a convex shape with each triangle near it, throwing out contacts with edges that are
// not edges of the surface as a whole, and gathering the rest into patches.
#include "mesh_contact.h"

#include "tree_search.h"

// Normals whose dot product is above this, about 1.8 degrees, share a patch.
#define SAME_NORMAL 0.9995f
// A normal this near a triangle's own, about 0.1 degrees, is the face's.
#define FACE_NORMAL 0.999998f
// A slope, rise over run, that is still level.
#define LEVEL 2e-3f

static bool rises(nd_vec3 step, nd_vec3 normal) {
    float rise = nd_dot(step, normal);
    return rise > 0 && rise * rise > LEVEL * LEVEL * nd_length_squared(step);
}

// A contact on an edge or corner is real only if the mesh falls away from it all round, seen along
// the normal. Otherwise a neighbouring triangle is nearer to the other shape, and has the contact.
static bool is_outermost(const nd_mesh *mesh, const nd_triangle *triangle, nd_vec3 normal) {
    const nd_vec3 *vertices = mesh->vertices.items;
    uint32_t top = triangle->corners[0], partner = ND_NONE;
    for (int k = 1; k < 3; k++) {
        top = nd_dot(nd_sub(vertices[triangle->corners[k]], vertices[top]), normal) > 0
                  ? triangle->corners[k]
                  : top;
    }
    for (int k = 0; k < 3; k++) {
        uint32_t corner = triangle->corners[k];
        if (corner != top && !rises(nd_sub(vertices[top], vertices[corner]), normal)) {
            partner = corner; // The contact is on the edge from `top` to here.
        }
    }
    for (uint32_t i = mesh->fan_starts.items[top]; i < mesh->fan_starts.items[top + 1]; i++) {
        const uint32_t *corners = mesh->triangles.items[mesh->fans.items[i]].corners;
        if (partner != ND_NONE && corners[0] != partner && corners[1] != partner &&
            corners[2] != partner) {
            continue;
        }
        for (int k = 0; k < 3; k++) {
            if (rises(nd_sub(vertices[corners[k]], vertices[top]), normal)) {
                return false;
            }
        }
    }
    return true;
}

// The contact with the triangle's face alone, for when its best axis is no real one. A corner that
// has sunk into level ground at a seam would otherwise be held by neither triangle. Points much
// deeper than the true overlap are left out: they come from a wall below a ledge that the shape
// rests on, and would throw it off.
static void find_face_points(nd_encounter *encounter, nd_patch *patch) {
    float deepest = 4 * nd_min(encounter->axis.gap, 0) - encounter->graze;
    encounter->axis =
        (nd_axis){encounter->moving->planes[0].normal, .kind = ND_AXIS_FACE_A, .face = 0};
    nd_encounter_points(encounter, patch);
    int kept = 0;
    for (int i = 0; i < patch->count; i++) {
        patch->points[kept] = patch->points[i];
        kept += patch->points[i].gap >= deepest;
    }
    patch->count = kept;
}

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
        collision->patches[collision->count++] = *found;
    } else if (shallowest) {
        *shallowest = *found;
    }
}

void nd_collide_mesh(const nd_collision_query *query, nd_quat mesh_to_convex,
                     nd_encounter *encounter, nd_collision *collision) {
    const nd_mesh *mesh = &query->shape_a->mesh;
    const nd_shape *shape = query->shape_b;
    nd_mat3 rotation = nd_matrix(mesh_to_convex);

    // The shape's origin in the mesh's frame, as the sum of two floats so that none of it is lost.
    nd_point exact = nd_to_local(&query->pose_a, query->pose_b.position);
    nd_vec3 origin = nd_round_point(exact),
            remainder = nd_between(nd_offset((nd_point){0, 0, 0}, origin), exact);

    nd_bounds box = nd_shape_bounds(shape, nd_quat_inverse(mesh_to_convex));
    box = nd_bounds_sweep(nd_bounds_grow(box, query->margin),
                          nd_unrotate(query->pose_a.rotation, query->travel));
    nd_box_search search;
    nd_box_search_begin(&search, &mesh->tree,
                        (nd_bounds){nd_add(box.low, origin), nd_add(box.high, origin)});
    for (uint32_t index; nd_box_search_next(&search, &index);) {
        const nd_triangle *triangle = &mesh->triangles.items[index];
        nd_vec3 normal = nd_apply(&rotation, triangle->normal), corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = nd_apply(
                &rotation,
                nd_sub(nd_sub(mesh->vertices.items[triangle->corners[k]], origin), remainder));
        }
        float level = nd_dot(normal, corners[0]);
        float height =
            -nd_convex_extent(&shape->convex, nd_negate(normal)) - shape->convex.radius - level;
        bool behind = nd_dot(normal, shape->center) < level;
        if (behind || height - nd_max(nd_dot(normal, encounter->travel), 0) > query->margin) {
            continue;
        }
        nd_place_triangle(encounter->moving, corners, normal);
        if (!nd_encounter_approach(encounter)) {
            continue;
        }
        nd_patch found;
        float facing = nd_dot(encounter->axis.normal, normal);
        if (facing > FACE_NORMAL ||
            (facing > -LEVEL &&
             is_outermost(mesh, triangle,
                          nd_apply_transposed(&rotation, encounter->axis.normal)))) {
            nd_encounter_points(encounter, &found);
        } else {
            find_face_points(encounter, &found);
        }
        if (found.count > 0) {
            merge(collision, &found);
        }
    }
}
