// Casts rays at the static and kinematic neighbours of a body.
#include "scenery.h"

#include "contact_graph.h"
#include "nearby_bodies.h"
#include "shape_ray.h"

static bool is_scenery(const nd_rigid_body *body) {
    return !nd_is_dynamic(body) && !body->settings.sensor && body->character == ND_NONE;
}

static bool cast_at_neighbours(const nd_neighbours *neighbours, nd_point origin, nd_vec3 direction,
                               double *distance, nd_vec3 *normal) {
    const nd_scenery *scenery = (const nd_scenery *)neighbours;
    const nd_scene *scene = scenery->scene;
    nd_body_search search;
    nd_body_search_begin(&search, scene, NULL, nd_ray_bounds(origin, direction, *distance));
    bool found = false;
    for (uint32_t index; nd_body_search_next(&search, &index);) {
        const nd_rigid_body *body = &scene->bodies.items[index];
        if (index != scenery->body && is_scenery(body) &&
            scenery->admits(scene, index, scenery->context)) {
            nd_pose pose = nd_origin_pose(body, body->pose);
            found |=
                nd_shape_raycast(body->settings.shape, &pose, origin, direction, distance, normal);
        }
    }
    return found;
}

static bool any_neighbour_near(const nd_neighbours *neighbours, nd_point center, float radius) {
    const nd_scenery *scenery = (const nd_scenery *)neighbours;
    nd_body_search search;
    nd_body_search_begin(&search, scenery->scene, NULL,
                         nd_bounds_grow(nd_ray_bounds(center, ND_ZERO, 0), radius));
    for (uint32_t index; nd_body_search_next(&search, &index);) {
        if (index != scenery->body && is_scenery(&scenery->scene->bodies.items[index])) {
            return true;
        }
    }
    return false;
}

const nd_neighbours *nd_scenery_neighbours(nd_scenery *scenery) {
    scenery->neighbours.raycast = cast_at_neighbours;
    scenery->neighbours.any_near = any_neighbour_near;
    return is_scenery(&scenery->scene->bodies.items[scenery->body]) ? &scenery->neighbours : NULL;
}

static bool collides_with_b(const nd_scene *scene, uint32_t other, const void *pair) {
    return nd_should_collide(scene, other, ((const nd_pair *)pair)->b);
}

const nd_neighbours *nd_pair_neighbours(nd_scenery *scenery, const nd_scene *scene,
                                        const nd_pair *pair) {
    bool found = false;
    const nd_rigid_body *b = &scene->bodies.items[pair->b];
    for (uint32_t link = nd_first_wall_link(b); link != ND_NONE && !found;
         link = nd_next_wall_link(scene, b, link)) {
        // Scenery is always the A of its pairs, which saves reading half of the other bodies.
        uint32_t other = nd_link_other(scene, link);
        found = link % 2 == 1 && other != pair->a && is_scenery(&scene->bodies.items[other]);
    }
    *scenery = (nd_scenery){{.are_distant = !found}, scene, pair->a, collides_with_b, pair};
    return nd_scenery_neighbours(scenery);
}
