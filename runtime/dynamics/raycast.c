// Tests a ray against both of a scene's trees.
#include "raycast.h"

#include "shape_ray.h"

ND_INLINE void cast_at_body(const nd_scene *scene, const nd_ray *ray, uint32_t index,
                            nd_ray_hit *hit) {
    const nd_rigid_body *body = &scene->bodies.items[index];
    if (index == ray->ignored || !nd_stops_rays(body, ray->layers)) {
        return;
    }
    nd_pose pose = nd_origin_pose(body, body->pose);
    if (nd_shape_raycast_subshape(body->settings.shape, &pose, ray->origin, ray->direction,
                                  &hit->distance, &hit->normal, &hit->subshape)) {
        hit->body = index;
    }
}

nd_ray_hit nd_cast_ray(const nd_scene *scene, nd_ray ray) {
    nd_ray_hit hit = {ND_NONE, ND_ZERO, ray.distance, 0};
    for (int moving = 0; moving < 2; moving++) {
        nd_ray_search search;
        nd_ray_search_begin(&search, moving ? &scene->moving_tree : &scene->static_tree,
                            nd_to_vec3(ray.origin), ray.direction, 0);
        for (uint32_t index; nd_ray_search_next(&search, (float)hit.distance, &index);) {
            cast_at_body(scene, &ray, index, &hit);
        }
    }
    return hit;
}
