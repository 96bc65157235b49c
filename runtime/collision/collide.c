// Collides each pair of subshapes, and merges their contacts into patches by normal and surface.
#include "collide.h"

#include "containment.h"
#include "seam.h"
#include "triangle_contact.h"

// Contacts share a patch if their normals are within this cosine (about 1.8 degrees).
#define SAME_NORMAL_COSINE 0.9995f
// Once this many patches are in use, contacts share a patch whatever their surfaces. That keeps a
// body that lies on many surfaces supported all over, and leaves patches for other normals.
#define MAX_SPLIT_PATCHES 8

// Two parts that are about to hit may share a patch if their gaps differ by less than this, in
// metres, as those of a table that is dropped flat do.
#define SAME_GAP_TOLERANCE 2e-3f
// A gap that a part's travel will close counts as this fraction closed already. It is under 1, so
// that of the parts that will hit, the nearer come first.
#define TRAVEL_WEIGHT 0.95f

// A sphere, capsule or cylinder counts as curved ground from this radius up, in metres.
#define MIN_GROUND_RADIUS 1.0f
// Curved ground is treated as flat for as far as it drops away by less than this, in metres.
#define MAX_GROUND_DROP 2e-3f
// A point that widens a contact must be within this of the body, in metres, to allow for rounding.
#define ON_BODY_TOLERANCE 1e-4f

// Where a patch came from, which decides what may share it and what may replace it.
typedef struct patch_source {
    uint32_t part; // The part of B that has the patch's deepest point.
    float gap;     // The gap at that point.
    float closing; // How much the part's travel takes off that gap.
    float top_gap; // The gap at the patch's shallowest point.
    bool rolls;    // Whether a part turns so fast that any of its points may become the deepest.
} patch_source;

typedef struct collector {
    const nd_collision_query *query;
    nd_collision *collision;
    int capacity;            // The most patches that the collision may have.
    bool has_deep_triangles; // Whether any triangle is left for collide_deep_triangle.
    // One entry for each patch, and one more for the contact that is being merged.
    patch_source sources[ND_MAX_PATCHES + 1];
} collector;

// Whether one patch can stand for two contacts. It keeps only its deepest point and its outermost
// ones, so between different parts it could lose the point that hits next.
static bool can_share(const collector *c, const patch_source *first, const patch_source *second) {
    return first->part == second->part ||
           nd_max(first->top_gap, second->top_gap) - nd_min(first->gap, second->gap) <
               SAME_GAP_TOLERANCE ||
           (nd_max(first->gap, second->gap) < c->query->margin &&
            (!(first->rolls || second->rolls) || c->collision->count == c->capacity));
}

// Returns the index of the patch that a contact belongs in, or -1 if it needs one of its own.
static int find_patch(const collector *c, nd_vec3 normal, nd_surface_entries surfaces,
                      patch_source source) {
    const nd_collision *collision = c->collision;
    int parallel = -1;
    for (int i = 0; i < collision->count; i++) {
        if (nd_dot(collision->patches[i].normal, normal) > SAME_NORMAL_COSINE &&
            can_share(c, &c->sources[i], &source)) {
            if (nd_same_entries(collision->surfaces[i], surfaces)) {
                return i;
            }
            parallel = i;
        }
    }
    return collision->count < MAX_SPLIT_PATCHES ? -1 : parallel;
}

// Returns the index of the source that is least likely to matter, of those of a full collision and
// the one after them. For a convex B, that is the shallowest. For a compound, a part's deepest
// patch counts as nearer by its travel, and the part's other patches by as much.
static int find_least_needed(const collector *c) {
    int least = c->capacity;
    float highest = -FLT_MAX;
    for (int i = c->capacity; i >= 0; i--) {
        const patch_source *source = &c->sources[i];
        float part_gap = source->gap;
        for (int k = 0; k <= c->capacity && source->closing > 0; k++) {
            part_gap =
                c->sources[k].part == source->part ? nd_min(part_gap, c->sources[k].gap) : part_gap;
        }
        float rank = source->gap - TRAVEL_WEIGHT * nd_clamp(part_gap, 0, source->closing);
        least = rank > highest ? i : least;
        highest = nd_max(highest, rank);
    }
    return least;
}

// Merges `found` into a patch with the same normal and surfaces, or else keeps it as a new patch.
// If every patch is in use, `found` replaces the least needed, unless it is needed less still.
//
// While there is room, `found` must be the first unused entry of the collision's patches.
static void merge_patch(collector *c, const nd_contact_patch *found, nd_surface_entries surfaces,
                        patch_source source) {
    nd_collision *collision = c->collision;
    int index = find_patch(c, found->normal, surfaces, source);
    if (index >= 0) {
        nd_contact_patch *patch = &collision->patches[index];
        source.top_gap = c->sources[index].top_gap =
            nd_max(source.top_gap, c->sources[index].top_gap);
        if (source.gap < c->sources[index].gap) {
            patch->normal = found->normal;
            patch->time = found->time;
            c->sources[index] = source;
        }
        for (int i = 0; i < found->count; i++) {
            nd_patch_add_point(patch, found->points[i]);
        }
        return;
    }
    c->sources[collision->count] = source;
    if (collision->count < c->capacity) {
        collision->surfaces[collision->count++] = surfaces;
        return;
    }
    index = find_least_needed(c);
    if (index < c->capacity) {
        collision->patches[index] = *found;
        collision->surfaces[index] = surfaces;
        c->sources[index] = source;
    }
}

// A flat face touches a large sphere at one point, which moves quickly as the body tilts. The
// solver holds that point fixed for a tick, so it lags, and rocks the body harder and harder. To
// prevent that, each point is surrounded by up to four more on the body's surface.
static void widen_on_curved_ground(const nd_moving_pair *pair, float body_radius,
                                   nd_contact_patch *patch) {
    const nd_convex *ground = &pair->moving->convex, *body = pair->fixed;
    float radius = ground->radius + ground->cylinder_radius;
    if (patch->count == 0 || patch->count > 2 || ground->face_count > 0 ||
        body->vertex_count == 1 || radius < nd_max(MIN_GROUND_RADIUS, body_radius)) {
        return;
    }
    // A cylinder's cap is flat.
    if (ground->cylinder_radius > 0 &&
        nd_length_squared(nd_radial_part(ground, patch->normal)) < 1 - SAME_NORMAL_COSINE) {
        return;
    }
    // Capsules and cylinders are straight along local Y.
    nd_vec3 tangent = nd_project_on_plane(ND_UP, patch->normal);
    tangent = nd_length_squared(tangent) > 0.01f ? nd_normalize_or(tangent, ND_UP)
                                                 : nd_perpendicular(patch->normal);
    for (int i = 4 * patch->count; i-- > 0; tangent = nd_cross(patch->normal, tangent)) {
        nd_contact_point point = patch->points[i / 4];
        // At a distance w from its top, a sphere of radius r has dropped by w^2 / 2r.
        float width = sqrtf(2 * MAX_GROUND_DROP * radius);
        for (int halvings = 0; halvings < 4; halvings++, width /= 2) {
            nd_vec3 candidate = nd_add_scaled(point.position, tangent, width);
            if (nd_convex_contains(body, candidate, ON_BODY_TOLERANCE)) {
                nd_patch_add_point(patch, (nd_contact_point){candidate, point.gap});
                break;
            }
        }
    }
}

ND_INLINE patch_source source_of(const collector *c, const nd_subshape_pair *pair,
                                 const nd_contact_patch *found) {
    patch_source source = {pair->part_b, .gap = nd_patch_min_gap(found)};
    if (nd_is_convex(c->query->shape_b)) {
        return source;
    }
    source.closing = nd_max(nd_dot(found->normal, pair->convexes.travel), 0);
    source.top_gap = source.gap;
    for (int i = 0; i < found->count; i++) {
        source.top_gap = nd_max(source.top_gap, found->points[i].gap);
    }
    source.rolls = pair->convexes.margin - c->query->margin > SAME_GAP_TOLERANCE;
    return source;
}

// Merges a pair's contact into the collision, in world axes. `found` is as for merge_patch.
ND_INLINE void add_contact(collector *c, const nd_subshape_pair *pair, nd_contact_patch *found) {
    if (found->count > 0 && nd_may_have_seam(c->query, pair) &&
        nd_smooth_seam(c->query, pair, found) && found->count == 0) {
        c->collision->nears_seam = true;
        c->collision->clearance = 0;
    }
    if (found->count > 0) {
        patch_source source = source_of(c, pair, found);
        found->normal = nd_apply(&pair->to_world, found->normal);
        for (int i = 0; i < found->count; i++) {
            found->points[i].position =
                nd_add(pair->offset, nd_apply(&pair->to_world, found->points[i].position));
        }
        const nd_collision_query *query = c->query;
        nd_surface_entries surfaces = {
            query->is_uniform_a ? 0 : nd_surface_entry(query->shape_a, nd_subshape_of_a(pair)),
            query->is_uniform_b ? 0 : nd_surface_entry(query->shape_b, pair->part_b)};
        merge_patch(c, found, surfaces, source);
    }
}

// Returns an empty patch to fill in: the collision's first unused one, or else `spare`.
static nd_contact_patch *next_patch(nd_collision *collision, nd_contact_patch *spare) {
    nd_contact_patch *patch =
        collision->count < ND_MAX_PATCHES ? &collision->patches[collision->count] : spare;
    patch->count = 0;
    return patch;
}

static bool collide_pair(void *context, nd_subshape_pair *pair) {
    collector *c = context;
    const nd_collision_query *query = c->query;
    nd_contact_patch spare, *found = next_patch(c->collision, &spare);
    if (pair->triangle_shape) {
        c->has_deep_triangles |= !nd_collide_triangle(query, pair, found);
    } else if (nd_advance_to_contact(&pair->convexes)) {
        nd_find_speculative_points(&pair->convexes, found);
        widen_on_curved_ground(&pair->convexes, query->shape_b->outer_radius, found);
    }
    if (nd_is_convex(query->shape_a) && nd_is_convex(query->shape_b)) {
        c->collision->clearance = pair->convexes.initial_gap;
        if (found->count == 0) {
            c->collision->clearance_normal =
                nd_apply(&pair->to_world, nd_normal_into_fixed(&pair->convexes));
        }
    }
    add_contact(c, pair, found);
    return true;
}

static bool collide_deep_triangle(void *context, nd_subshape_pair *pair) {
    collector *c = context;
    nd_contact_patch spare, *found = next_patch(c->collision, &spare);
    nd_collide_deep_triangle(pair, c->collision->patches, c->collision->count, found);
    add_contact(c, pair, found);
    return true;
}

void nd_collide(const nd_collision_query *query, nd_collision *collision) {
    collision->count = 0;
    collision->clearance = 0;
    collision->nears_seam = false;
    collector c; // Its sources are left uninitialised, because zeroing them would cost time.
    c.query = query;
    c.collision = collision;
    c.capacity = nd_is_convex(query->shape_b) ? ND_MAX_CONVEX_PATCHES : ND_MAX_PATCHES;
    c.has_deep_triangles = false;
    nd_visit_subshape_pairs(query, collide_pair, &c);
    if (c.has_deep_triangles) {
        nd_visit_subshape_pairs(query, collide_deep_triangle, &c);
    }
    for (int i = 0; i < collision->count; i++) {
        nd_patch_reduce(&collision->patches[i]);
    }
}
