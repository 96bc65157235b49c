// Rays through a world.
#include "nadir/query.h"
#include "shape_ray.h"
#include "tree_search.h"
#include "world_data.h"

// No two places in a world are farther apart than this.
#define LONGEST_RAY (4 * ND_MAX_POSITION)

static bool admits(const nd_filter *filter, const nd_rigid_body *body) {
    if (!filter) {
        return true;
    }
    for (uint32_t i = 0; i < filter->ignore_count; i++) {
        if (filter->ignore[i].generation == body->generation) {
            return false;
        }
    }
    return filter->layers >> body->settings.layer & 1;
}

static void cast_through(const nd_scene *scene, const nd_tree *tree, const nd_ray *ray,
                         const nd_filter *filter, nd_hit *hit) {
    nd_ray_search search;
    nd_ray_search_begin(&search, tree, nd_round_point(ray->origin), ray->direction);
    for (uint32_t index; nd_ray_search_next(&search, (float)hit->distance, &index);) {
        const nd_rigid_body *body = &scene->bodies.items[index];
        if (!admits(filter, body)) {
            continue;
        }
        nd_pose pose = nd_origin_pose(body, body->pose);
        if (nd_shape_raycast(body->settings.shape, &pose, ray->origin, ray->direction,
                             &hit->distance, &hit->normal)) {
            hit->body = (nd_body){index, body->generation};
        }
    }
}

bool nd_world_raycast(const nd_world *world, nd_ray ray, const nd_filter *filter, nd_hit *hit,
                      nd_error *error) {
    if (!nd_check_point("origin", ray.origin, ND_MAX_POSITION, error) ||
        !nd_check_vector("direction", ray.direction, FLT_MAX, error)) {
        return false;
    }
    float largest = nd_largest(nd_abs(ray.direction));
    if (largest < FLT_MIN) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "direction must not be zero");
    }
    if (!(ray.distance >= 0)) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "distance must be 0 or more, got %g",
                       ray.distance);
    }
    nd_vec3 d = ray.direction;
    ray.direction =
        nd_normalize_or((nd_vec3){d.x / largest, d.y / largest, d.z / largest}, ND_ZERO);
    *hit = (nd_hit){.distance = ray.distance < LONGEST_RAY ? ray.distance : LONGEST_RAY};
    cast_through(&world->scene, &world->scene.static_tree, &ray, filter, hit);
    cast_through(&world->scene, &world->scene.moving_tree, &ray, filter, hit);
    hit->point = (nd_point){ray.origin.x + hit->distance * ray.direction.x,
                            ray.origin.y + hit->distance * ray.direction.y,
                            ray.origin.z + hit->distance * ray.direction.z};
    return true;
}
