// Walking both trees of a scene with a ray.
#include "rays.h"

#include "shape_ray.h"
#include "tree_search.h"

nd_ray_hit nd_cast_ray(const nd_scene *scene, nd_ray ray) {
    nd_ray_hit hit = {ND_NONE, ND_ZERO, ray.distance};
    for (int moving = 0; moving < 2; moving++) {
        nd_ray_search search;
        nd_ray_search_begin(&search, moving ? &scene->moving_tree : &scene->static_tree,
                            nd_round_point(ray.origin), ray.direction, 0);
        for (uint32_t index; nd_ray_search_next(&search, (float)hit.distance, &index);) {
            const nd_rigid_body *body = &scene->bodies.items[index];
            if (index == ray.ignored || !(ray.layers >> body->settings.layer & 1) ||
                body->settings.sensor) {
                continue;
            }
            nd_pose pose = nd_origin_pose(body, body->pose);
            if (nd_shape_raycast(body->settings.shape, &pose, ray.origin, ray.direction,
                                 &hit.distance, &hit.normal)) {
                hit.body = index;
            }
        }
    }
    return hit;
}
