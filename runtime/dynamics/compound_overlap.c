// Contacts are found for the motion with which a tick begins. When a long compound hits the ground
// at one part, its other parts swing off that motion, and can sink in where it has no contact.
// Soft contacts would take many ticks to undo that. So the overlap is measured after the solver,
// and the body is moved out, with no change to its velocity.
#include "compound_overlap.h"

#include "scenery.h"
#include "sweep.h"

// The depth at which a body is left, in metres. It is well above that at which bodies rest.
#define ALLOWED_DEPTH 3e-3f
// A manifold is of the surface that the body is in if their normals are within about 25 degrees.
#define SAME_SURFACE_COSINE 0.9f

// Whether a pair has a contact with about this normal. Any other surface is left to the next tick,
// which must still find the impact there.
static bool has_contact(const nd_scene *scene, const nd_pair *pair, nd_vec3 normal) {
    for (uint32_t m = pair->first_manifold; m != ND_NONE; m = scene->manifolds.items[m].next) {
        if (nd_dot(scene->manifolds.items[m].normal, normal) > SAME_SURFACE_COSINE) {
            return true;
        }
    }
    return false;
}

nd_vec3 nd_find_compound_lift(const nd_scene *scene, uint32_t index) {
    const nd_rigid_body *body = &scene->bodies.items[index];
    float turned = scene->motions.items[index].last.rotation_distance;
    nd_vec3 lift = ND_ZERO;
    if (turned < scene->contact_margin || body->first_joint != ND_NONE ||
        body->settings.lock_position != 0) {
        return lift;
    }
    for (uint32_t link = body->first_link; link != ND_NONE; link = scene->links.items[link].next) {
        const nd_pair *pair = &scene->pairs.items[link / 2];
        const nd_rigid_body *ground = &scene->bodies.items[pair->a];
        if (pair->first_manifold == ND_NONE || ground->settings.type != ND_BODY_STATIC) {
            continue;
        }
        nd_scenery scenery;
        nd_collision_query query = {ground->settings.shape, body->settings.shape,
                                    nd_origin_pose(ground, ground->pose),
                                    nd_origin_pose(body, body->pose),
                                    .neighbours = nd_pair_neighbours(&scenery, scene, pair)};
        query.pose_b.position = nd_offset(query.pose_b.position, lift);
        nd_shape_hit hit;
        if (nd_sweep(query, ALLOWED_DEPTH, &hit) && has_contact(scene, pair, hit.normal)) {
            lift = nd_add_scaled(lift, hit.normal, -hit.gap - ALLOWED_DEPTH);
        }
    }
    // An overlap that is deeper than the turn can explain, as after a teleport, is pushed out
    // gently.
    return nd_limit_length(lift, turned);
}
