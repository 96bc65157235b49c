// Finds a vessel by following joints and supporting contacts, and pushes it as one rigid body.
#include "vessel.h"

#include "rigid_body.h"

// Bodies touch if their gap is under this many metres.
#define TOUCHING_GAP 0.01f
// A contact supports a body if its normal is within 60 degrees of up.
#define SUPPORT_COSINE 0.5f
// A contact with less friction than this is ice, and holds nothing in place.
#define GRIP_FRICTION 0.1f
// This fraction of the summed moments of inertia is added to each, so that rounding cannot make the
// inertia of a long thin vessel singular.
#define INERTIA_FLOOR 1e-5f

static bool contains(const nd_vessel *vessel, uint32_t body) {
    for (int i = 0; i < vessel->count; i++) {
        if (vessel->bodies[i] == body) {
            return true;
        }
    }
    return false;
}

void nd_add_to_vessel(nd_vessel *vessel, uint32_t body) {
    if (contains(vessel, body)) {
        return;
    }
    if (vessel->count == ND_MAX_VESSEL_BODIES) {
        vessel->anchored = true;
    } else {
        vessel->bodies[vessel->count++] = body;
    }
}

// Takes in a body that holds one of the vessel's, or ND_NONE for the world. Characters are left
// out.
static void add_holder(const nd_scene *scene, nd_vessel *vessel, uint32_t body) {
    if (body != ND_NONE && scene->bodies.items[body].character != ND_NONE) {
        return;
    }
    if (body != ND_NONE && nd_is_dynamic(&scene->bodies.items[body]) &&
        nd_bitset_has(&scene->awake, body)) {
        nd_add_to_vessel(vessel, body);
    } else {
        vessel->anchored = true;
    }
}

// Whether the two bodies of a link touch. If `up` is not NULL, the link's own body must also rest
// on the other with a grip.
static bool touches(const nd_scene *scene, uint32_t link, const nd_vec3 *up) {
    for (uint32_t i = scene->pairs.items[link / 2].first_manifold; i != ND_NONE;
         i = scene->manifolds.items[i].next) {
        const nd_manifold *manifold = &scene->manifolds.items[i];
        bool counts =
            !up || (nd_dot(manifold->normal, link % 2 ? *up : nd_negate(*up)) > SUPPORT_COSINE &&
                    manifold->friction >= GRIP_FRICTION);
        for (int k = 0; counts && k < nd_group_points(scene->groups.items[i]); k++) {
            if (manifold->points[k].gap < TOUCHING_GAP) {
                return true;
            }
        }
    }
    return false;
}

// A breadth-first search from `first`, through joints and the contacts that `touches` accepts.
static void find_holders(const nd_scene *scene, uint32_t first, const nd_vec3 *up,
                         nd_vessel *found) {
    found->anchored = false;
    found->count = 1;
    found->bodies[0] = first;
    for (int i = 0; i < found->count; i++) {
        const nd_rigid_body *body = &scene->bodies.items[found->bodies[i]];
        for (uint32_t end = body->first_joint; end != ND_NONE; end = nd_next_joint(scene, end)) {
            add_holder(scene, found, nd_joint_other(scene, end));
        }
        for (uint32_t link = body->first_link; link != ND_NONE;
             link = scene->links.items[link].next) {
            if (touches(scene, link, up)) {
                add_holder(scene, found, nd_link_other(scene, link));
            }
        }
    }
}

void nd_find_vessel(const nd_scene *scene, uint32_t ground, nd_vec3 up, nd_vessel *vessel) {
    find_holders(scene, ground, &up, vessel);
}

bool nd_is_aboard(const nd_scene *scene, const nd_vessel *vessel, uint32_t body) {
    if (!nd_is_dynamic(&scene->bodies.items[body])) {
        return false;
    }
    nd_vessel holders;
    find_holders(scene, body, NULL, &holders);
    for (int i = 0; i < holders.count; i++) {
        if (contains(vessel, holders.bodies[i])) {
            return true;
        }
    }
    return false;
}

static nd_vec3 arm_of(const nd_vessel_mass *mass, const nd_rigid_body *body) {
    return nd_sub(nd_displacement(mass->origin, body->pose.position), mass->center);
}

nd_vessel_mass nd_weigh_vessel(const nd_scene *scene, const nd_vessel *vessel, nd_point origin,
                               float rider_mass) {
    nd_vessel_mass total = {origin, .mass = rider_mass};
    for (int i = 0; i < vessel->count; i++) {
        const nd_rigid_body *body = &scene->bodies.items[vessel->bodies[i]];
        total.mass += body->mass;
        total.center = nd_add_scaled(total.center, arm_of(&total, body), body->mass / total.mass);
    }
    nd_sym3 inertia =
        nd_add_inertia((nd_sym3){0}, (nd_sym3){0}, total.center, rider_mass / total.mass);
    for (int i = 0; i < vessel->count; i++) {
        const nd_rigid_body *body = &scene->bodies.items[vessel->bodies[i]];
        inertia = nd_add_inertia(inertia,
                                 nd_sym_rotate(&nd_inertia_of(body)->tensor, body->pose.rotation),
                                 arm_of(&total, body), body->mass / total.mass);
    }
    float least = INERTIA_FLOOR * (inertia.xx + inertia.yy + inertia.zz);
    total.inverse_inertia = nd_sym_inverse(
        nd_add_inertia(inertia, (nd_sym3){least, least, least, 0, 0, 0}, ND_ZERO, 1));
    return total;
}

nd_vec3 nd_push_vessel(nd_scene *scene, const nd_vessel *vessel, const nd_vessel_mass *mass,
                       nd_wrench wrench, bool instant) {
    float scale = (instant ? 1 : (float)scene->rate) / mass->mass;
    nd_vec3 linear = nd_scale(wrench.linear, scale),
            moment = nd_sub(nd_scale(wrench.angular, scale), nd_cross(mass->center, linear)),
            angular = nd_sym_apply(&mass->inverse_inertia, moment);
    for (int i = 0; i < vessel->count; i++) {
        nd_vec3 arm = arm_of(mass, &scene->bodies.items[vessel->bodies[i]]);
        nd_accelerate(scene, vessel->bodies[i],
                      (nd_velocity){nd_add(linear, nd_cross(angular, arm)), angular}, instant);
    }
    return nd_sub(linear, nd_cross(angular, mass->center));
}
