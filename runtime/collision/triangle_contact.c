// Colliding a convex shape with one triangle of a surface, and throwing out contacts with edges
// that are not edges of the surface as a whole.
#include "triangle_contact.h"

#include "surface.h"

// A normal this near a triangle's own, about 0.1 degrees, is the face's.
#define FACE_NORMAL 0.999998f
// A triangle within about 25 degrees of an old contact continues it.
#define SAME_HOLD 0.9f
// A slope, rise over run, that is still level.
#define LEVEL 2e-3f

static bool rises(nd_vec3 step, nd_vec3 normal) {
    float rise = nd_dot(step, normal);
    return rise > 0 && rise * rise > LEVEL * LEVEL * nd_length_squared(step);
}

// Whether no triangle at `top` rises above it. With a partner, only those that have both count.
static bool falls_away(const nd_shape *surface, uint32_t top, uint32_t partner, nd_vec3 normal) {
    nd_vec3 summit = nd_surface_vertex(surface, top);
    uint32_t corners[3];
    for (uint32_t i = 0; nd_surface_fan(surface, top, &i, corners);) {
        if (partner != ND_NONE && corners[0] != partner && corners[1] != partner &&
            corners[2] != partner) {
            continue;
        }
        for (int k = 0; k < 3; k++) {
            if (rises(nd_sub(nd_surface_vertex(surface, corners[k]), summit), normal)) {
                return false;
            }
        }
    }
    return true;
}

// A contact on an edge or corner is real only if the mesh falls away from it all round, seen along
// the normal. Otherwise a neighbouring triangle is nearer to the other shape, and has the contact.
static bool is_outermost(const nd_part_pair *pair) {
    const nd_shape *surface = pair->surface;
    const nd_vec3 *points = pair->encounter.moving->vertices;
    nd_vec3 normal = pair->encounter.axis.normal;
    int highest = 0, level = -1;
    for (int k = 1; k < 3; k++) {
        highest = nd_dot(nd_sub(points[k], points[highest]), normal) > 0 ? k : highest;
    }
    for (int k = 0; k < 3; k++) {
        if (k != highest && !rises(nd_sub(points[highest], points[k]), normal)) {
            level = k; // The contact is on the edge from the highest corner to here.
        }
    }
    // The triangles across the two edges at that corner settle most cases.
    for (int side = 0; side < 2 && surface->kind == ND_SHAPE_MESH; side++) {
        int edge = (highest + 2 * side) % 3, far = (highest + 1 + side) % 3;
        nd_vec3 wing = surface->mesh.wings.items[pair->triangle].across[edge];
        if (nd_is_zero(wing) || (level >= 0 && level != far)) {
            continue;
        }
        bool higher = rises(
            nd_add(nd_apply(&pair->surface_to_part, wing), nd_sub(points[edge], points[highest])),
            normal);
        if (higher || level == far) {
            return !higher;
        }
    }
    nd_triangle triangle = nd_surface_triangle(surface, pair->triangle);
    return falls_away(surface, triangle.corners[highest],
                      level < 0 ? ND_NONE : triangle.corners[level],
                      nd_apply_transposed(&pair->surface_to_part, normal));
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

// A centre that is behind a triangle has usually come from behind, and is let through. But not if a
// heightfield has just risen past it, nor if it was pressed in from the front, as a thin board can
// be.
static bool has_sunk(const nd_collision_query *query, const nd_part_pair *pair) {
    const nd_convex *triangle = &pair->encounter.moving->convex;
    nd_plane plane = triangle->planes[0];
    bool held = nd_dot(nd_apply(&pair->to_world, plane.normal), query->held) > SAME_HOLD;
    nd_vec3 out =
        pair->surface->kind == ND_SHAPE_HEIGHTFIELD ? pair->surface_to_part.y : plane.normal;
    float depth = -nd_plane_distance(plane, pair->center);
    return (held || query->surge > 0) && depth < query->surge + query->held_depth &&
           nd_face_covers(triangle, 0,
                          nd_add_scaled(pair->center, out, depth / nd_dot(plane.normal, out)));
}

// The face's points, however deep. If none is under the face, the lowest point of the shape stands
// in.
static void find_sunken_points(nd_encounter *encounter, nd_patch *patch) {
    nd_plane plane = encounter->moving->planes[0];
    encounter->time = 0;
    encounter->axis = (nd_axis){plane.normal, .kind = ND_AXIS_FACE_A, .face = 0};
    nd_encounter_points(encounter, patch);
    if (patch->count == 0) {
        nd_vec3 lowest =
            nd_add_scaled(nd_convex_farthest(encounter->fixed, nd_negate(plane.normal)),
                          plane.normal, -encounter->fixed->radius);
        nd_patch_add(patch, (nd_contact_point){lowest, nd_plane_distance(plane, lowest)});
    }
}

void nd_collide_triangle(const nd_collision_query *query, nd_part_pair *pair, nd_patch *patch) {
    nd_encounter *encounter = &pair->encounter;
    nd_vec3 normal = encounter->moving->planes[0].normal;
    patch->count = 0;
    if (nd_is_behind(pair)) {
        if (has_sunk(query, pair)) {
            find_sunken_points(encounter, patch);
        }
        return;
    }
    if (!nd_encounter_approach(encounter)) {
        return;
    }
    float facing = nd_dot(encounter->axis.normal, normal);
    if (facing > FACE_NORMAL || (facing > -LEVEL && is_outermost(pair))) {
        nd_encounter_points(encounter, patch);
    } else {
        find_face_points(encounter, patch);
    }
}
