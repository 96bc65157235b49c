// The public API for raycasts, shape casts and overlaps.
#include "nadir/query.h"
#include "checks.h"
#include "ground_overlap.h"
#include "scenery.h"
#include "shape_ray.h"
#include "sweep.h"
#include "time_of_impact.h"
#include "tree_search.h"

// No two points in a world are farther apart than this, in metres.
#define MAX_CAST_DISTANCE (4 * ND_MAX_POSITION)

// An overlap takes up to this many bodies from each tree at a time.
#define GATHERED_BODIES 16

// Collects a query's hits. Unless `keep_all` is set, each hit replaces the last, and the cast is
// shortened so that the nearest remains.
typedef struct hit_collector {
    bool keep_all;
    nd_hit *hits;
    uint32_t capacity, count;
    nd_body *bodies; // For an overlap that needs no hits, this is filled in their place.
} hit_collector;

ND_INLINE void add_hit(hit_collector *collector, nd_hit hit) {
    uint32_t at = collector->keep_all ? collector->count++ : 0;
    if (at < collector->capacity) {
        collector->hits[at] = hit;
    }
}

ND_INLINE bool passes_filter(const nd_filter *filter, const nd_scene *scene, uint32_t index) {
    const nd_rigid_body *body = &scene->bodies.items[index];
    if (body->settings.intangible) {
        return false;
    }
    if (!filter) {
        return !body->settings.sensor;
    }
    for (uint32_t i = 0; i < filter->ignore_count; i++) {
        if (filter->ignore[i].generation == body->generation ||
            (nd_is_seated(body) && filter->ignore[i].generation == body->seat.generation)) {
            return false;
        }
    }
    return (filter->layers >> body->settings.layer & 1) &&
           (filter->sensors || !body->settings.sensor) &&
           (!filter->accepts || filter->accepts(nd_handle_of(scene, index), filter->context));
}

static bool admits(const nd_scene *scene, uint32_t body, const void *filter) {
    return passes_filter(filter, scene, body);
}

// Corrects the normal and gap of a shape that is sunk in a body of several pieces.
static void correct_deep_hit(const nd_collision_query *query, nd_shape_hit *hit) {
    if (hit->time == 0 && hit->gap < -ND_TOUCHING_DEPTH && !nd_is_convex(query->shape_a)) {
        nd_find_way_out(*query, hit);
    }
}

static nd_point point_along(const nd_cast *cast, double distance) {
    return (nd_point){cast->origin.x + distance * cast->direction.x,
                      cast->origin.y + distance * cast->direction.y,
                      cast->origin.z + distance * cast->direction.z};
}

// The radius of a sphere about a shape's origin that contains the shape.
static float bounding_radius(const nd_shape *shape) {
    return nd_length(shape->center) + shape->outer_radius;
}

// Whether a cast's line passes wide of a body's bounding sphere. `radius` is that of the cast
// shape.
ND_INLINE bool passes_wide(const nd_rigid_body *body, const nd_cast *cast, float radius) {
    const nd_shape *shape = body->settings.shape;
    nd_vec3 offset = nd_displacement(cast->origin, body->pose.position);
    // The last term allows for rounding.
    float reach = radius + shape->outer_radius +
                  nd_length(nd_sub(shape->center, body->local_center)) +
                  1e-5f * (1 + nd_max_component(nd_abs(offset)));
    return nd_length_squared(nd_cross(offset, cast->direction)) > reach * reach;
}

ND_INLINE bool cast_ray_at_body(const nd_rigid_body *body, const nd_cast *cast, nd_hit *hit) {
    nd_pose pose = nd_origin_pose(body, body->pose);
    hit->distance = cast->distance;
    if (!nd_shape_raycast_subshape(body->settings.shape, &pose, cast->origin, cast->direction,
                                   &hit->distance, &hit->normal, &hit->subshape)) {
        return false;
    }
    hit->point = point_along(cast, hit->distance);
    return true;
}

static bool cast_shape_at_body(const nd_scene *scene, uint32_t index, const nd_cast *cast,
                               const nd_filter *filter, nd_hit *hit) {
    const nd_rigid_body *body = &scene->bodies.items[index];
    nd_pose pose = nd_origin_pose(body, body->pose);
    // A shape is swept in floats, so for precision the sweep covers only the stretch that passes
    // the body.
    double closest_approach = nd_dot(nd_displacement(cast->origin, pose.position), cast->direction);
    double reach = 1.01 * (bounding_radius(body->settings.shape) + bounding_radius(cast->shape)) +
                   1e-6 * fabs(closest_approach);
    double from = fmax(floor(closest_approach - reach), 0),
           length = fmin(closest_approach + reach, cast->distance) - from;
    nd_collision_query query = {body->settings.shape,
                                cast->shape,
                                pose,
                                {point_along(cast, from), cast->rotation},
                                .travel = nd_scale(cast->direction, (float)length)};
    nd_scenery scenery = {.scene = scene, index, admits, filter};
    query.neighbours = nd_scenery_neighbours(&scenery);
    nd_shape_hit impact;
    if (length < 0 || !nd_sweep(query, 0, &impact)) {
        return false;
    }
    correct_deep_hit(&query, &impact);
    *hit = (nd_hit){hit->body, impact.point, impact.normal, from + impact.time * length,
                    impact.subshape};
    return true;
}

static bool check_solid(const nd_shape *shape, nd_pose *pose, nd_error *error) {
    if (nd_is_triangle_shape(shape)) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "the shape must be solid: not a mesh or a heightfield");
    }
    return nd_check_pose(pose, error);
}

// Checks a cast, and normalises its direction and rotation.
ND_INLINE bool check_cast(nd_cast *cast, nd_error *error) {
    nd_pose pose = {cast->origin, cast->rotation};
    if (!nd_check_point("origin", cast->origin, ND_MAX_POSITION, error) ||
        !nd_check_vector("direction", cast->direction, FLT_MAX, error) ||
        (cast->shape && !check_solid(cast->shape, &pose, error))) {
        return false;
    }
    nd_vec3 d = cast->direction;
    float largest = nd_max_component(nd_abs(d));
    if (largest < FLT_MIN) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "direction must not be zero");
    }
    if (!(cast->distance >= 0)) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "distance must be 0 or more, got %g",
                       cast->distance);
    }
    if (!(fabsf(nd_length_squared(d) - 1) <= 3 * FLT_EPSILON)) {
        cast->direction =
            nd_normalize_or((nd_vec3){d.x / largest, d.y / largest, d.z / largest}, ND_ZERO);
    }
    cast->distance = cast->distance < MAX_CAST_DISTANCE ? cast->distance : MAX_CAST_DISTANCE;
    cast->rotation = pose.rotation;
    return true;
}

ND_INLINE bool cast_through(const nd_scene *scene, nd_cast cast, const nd_filter *filter,
                            hit_collector *collector, nd_error *error) {
    if (!check_cast(&cast, error)) {
        return false;
    }
    float radius = cast.shape ? bounding_radius(cast.shape) : 0;
    nd_ray_search search;
    nd_ray_search_begin(&search, &scene->static_tree, nd_to_vec3(cast.origin), cast.direction,
                        radius);
    nd_ray_search_prefetch_leaves(&search, scene->bodies.items, sizeof(nd_rigid_body));
    for (int tree = 0; tree < 2; tree++, nd_ray_search_restart(&search, &scene->moving_tree)) {
        for (uint32_t index; nd_ray_search_next(&search, (float)cast.distance, &index);) {
            const nd_rigid_body *body = &scene->bodies.items[index];
            if ((cast.shape && passes_wide(body, &cast, radius)) ||
                !passes_filter(filter, scene, index)) {
                continue;
            }
            nd_hit hit = {.body = {index, body->generation}};
            if (cast.shape ? cast_shape_at_body(scene, index, &cast, filter, &hit)
                           : cast_ray_at_body(body, &cast, &hit)) {
                add_hit(collector, hit);
                cast.distance = collector->keep_all ? cast.distance : hit.distance;
            }
        }
    }
    return true;
}

bool nd_world_cast(const nd_world *world, nd_cast cast, const nd_filter *filter, nd_hit *hit,
                   nd_error *error) {
    *hit = (nd_hit){0};
    return cast_through(&world->state.scene, cast, filter,
                        &(hit_collector){.hits = hit, .capacity = 1}, error);
}

bool nd_world_cast_all(const nd_world *world, nd_cast cast, const nd_filter *filter, nd_hit *hits,
                       uint32_t capacity, uint32_t *count, nd_error *error) {
    hit_collector collector = {true, hits, .capacity = capacity};
    bool ok = cast_through(&world->state.scene, cast, filter, &collector, error);
    *count = collector.count;
    return ok;
}

// Finds the deepest point of an overlap, and the way out. Returns false if there is no overlap.
static bool measure_overlap(const nd_collision_query *query, nd_shape_hit *hit) {
    nd_ground_overlap ground = nd_measure_ground_overlap(query, hit);
    if (ground != ND_GROUND_UNKNOWN) {
        return ground == ND_GROUND_MEASURED;
    }
    if (!nd_find_nearest(*query, hit)) {
        return false;
    }
    correct_deep_hit(query, hit);
    return true;
}

static void overlap_body(const nd_scene *scene, uint32_t index, const nd_shape *shape,
                         const nd_pose *pose, const nd_filter *filter, hit_collector *collector) {
    const nd_rigid_body *body = &scene->bodies.items[index];
    if (!passes_filter(filter, scene, index)) {
        return;
    }
    nd_collision_query query = {body->settings.shape, shape, nd_origin_pose(body, body->pose),
                                .pose_b = *pose};
    if (collector->bodies || collector->count >= collector->capacity) {
        if (nd_shapes_overlap(&query) && collector->count++ < collector->capacity) {
            collector->bodies[collector->count - 1] = nd_handle_of(scene, index);
        }
        return;
    }
    nd_scenery scenery = {.scene = scene, index, admits, filter};
    query.neighbours = nd_scenery_neighbours(&scenery);
    nd_shape_hit hit;
    if (measure_overlap(&query, &hit)) {
        add_hit(collector, (nd_hit){nd_handle_of(scene, index), hit.point, hit.normal, -hit.gap,
                                    hit.subshape});
    }
}

static bool find_overlaps(const nd_scene *scene, const nd_shape *shape, nd_pose pose,
                          const nd_filter *filter, hit_collector collector, uint32_t *count,
                          nd_error *error) {
    if (!check_solid(shape, &pose, error)) {
        return false;
    }
    nd_bounds box =
        nd_bounds_shift(nd_shape_bounds(shape, pose.rotation), nd_to_vec3(pose.position));
    // Both trees are searched before any body is read, which gives its record time to arrive.
    nd_box_search searches[2];
    nd_box_search_begin(&searches[0], &scene->static_tree, box);
    nd_box_search_begin(&searches[1], &scene->moving_tree, box);
    for (uint32_t bodies[2 * GATHERED_BODIES], found = 1; found > 0;) {
        found = 0;
        for (int tree = 0; tree < 2; tree++) {
            found += nd_box_search_spread(&searches[tree], bodies + found, GATHERED_BODIES);
        }
        for (uint32_t i = 0; i < found; i++) {
            nd_prefetch(&scene->bodies.items[bodies[i]], offsetof(nd_rigid_body, next));
        }
        for (uint32_t i = 0; i < found; i++) {
            overlap_body(scene, bodies[i], shape, &pose, filter, &collector);
        }
    }
    *count = collector.count;
    return true;
}

bool nd_world_overlap(const nd_world *world, const nd_shape *shape, nd_pose pose,
                      const nd_filter *filter, nd_hit *hits, uint32_t capacity, uint32_t *count,
                      nd_error *error) {
    return find_overlaps(&world->state.scene, shape, pose, filter,
                         (hit_collector){true, hits, .capacity = capacity}, count, error);
}

bool nd_world_overlap_bodies(const nd_world *world, const nd_shape *shape, nd_pose pose,
                             const nd_filter *filter, nd_body *bodies, uint32_t capacity,
                             uint32_t *count, nd_error *error) {
    return find_overlaps(&world->state.scene, shape, pose, filter,
                         (hit_collector){.capacity = capacity, .bodies = bodies}, count, error);
}
