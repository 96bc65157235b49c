// Searches for the subshape that is nearest to a contact point, within a growing radius.
#include "contact_subshape.h"

#include "subshape_search.h"

// The search starts this far outside the body, in metres, because a triangle has no back.
#define LIFT 1e-3f
// The first radius of the search, in metres. Bodies may have moved since they touched, so a search
// that finds nothing is repeated with a radius that is larger by the factor, up to the given times.
#define FIRST_RADIUS 0.01f
#define RADIUS_FACTOR 4.0f
#define MAX_SEARCHES 6

typedef struct nearest_subshape {
    const nd_shape *shape;
    uint32_t entry; // The only entry in the map of surfaces that is wanted, or ND_NONE for any.
    uint32_t index; // The nearest subshape so far, or ND_NONE.
    float gap;      // Its gap, or else the radius of the search.
} nearest_subshape;

static void measure(void *context, const nd_subshape *subshape) {
    nearest_subshape *nearest = context;
    nd_closest_point closest;
    if ((nearest->entry == ND_NONE ||
         nearest->entry == nd_surface_entry(nearest->shape, subshape->index)) &&
        nd_subshape_closest_point(subshape, (nd_capsule){.radius = LIFT}, nearest->gap, &closest) &&
        closest.gap < nearest->gap) {
        nearest->gap = closest.gap;
        nearest->index = subshape->index;
    }
}

static uint32_t find_nearest(const nd_rigid_body *body, nd_point point, nd_vec3 normal,
                             uint32_t entry) {
    nearest_subshape nearest = {body->settings.shape, entry, ND_NONE, 0};
    if (nd_is_convex(nearest.shape)) {
        return 0;
    }
    nd_pose pose = nd_origin_pose(body, body->pose);
    float radius = FIRST_RADIUS;
    for (int i = 0; i < MAX_SEARCHES && nearest.index == ND_NONE; i++) {
        nearest.gap = radius;
        // A point that has sunk behind its triangle is lifted farther by each search.
        nd_vec3 lift = nd_scale(normal, nd_is_triangle_shape(nearest.shape) ? radius / 2 : LIFT);
        nd_visit_subshapes(nearest.shape, &pose, nd_offset(point, lift),
                           &(nd_subshape_search){.capsule.radius = radius + LIFT,
                                                 .visit = measure,
                                                 .context = &nearest});
        radius *= RADIUS_FACTOR;
    }
    return nearest.index;
}

uint32_t nd_subshape_at_point(const nd_rigid_body *body, nd_point point, nd_vec3 normal) {
    return find_nearest(body, point, normal, ND_NONE);
}

uint32_t nd_subshape_at_contact(const nd_scene *scene, uint32_t manifold, int point,
                                uint32_t body) {
    const nd_manifold *m = &scene->manifolds.items[manifold];
    const nd_rigid_body *record = &scene->bodies.items[body];
    bool is_a = body == m->a;
    // A manifold's points are on B, and its gaps lead to A.
    nd_point at = nd_offset(
        scene->bodies.items[m->b].pose.position,
        nd_add_scaled(m->points[point].position, m->normal, is_a ? -m->points[point].gap : 0));
    // On the border of two surfaces, the one that the manifold feels is the one to report.
    uint32_t entry = ND_NONE;
    if (m->has_surfaces) {
        nd_surface_entries entries = scene->manifold_surfaces.items[manifold].entries;
        entry = is_a ? entries.a : entries.b;
    }
    nd_vec3 normal = is_a ? m->normal : nd_negate(m->normal);
    uint32_t found = find_nearest(record, at, normal, entry);
    return found != ND_NONE || entry == ND_NONE ? found : nd_subshape_at_point(record, at, normal);
}
