// Sweeps fast bodies against static and kinematic bodies, and bullets against dynamic ones too.
#include "continuous.h"

#include "broad_phase.h"
#include "contact_graph.h"
#include "sweep.h"
#include "tree_search.h"

// A body may penetrate by this fraction of its inner radius. Its centre is then still outside, so
// the contact pushes it back the way it came.
#define PENETRATION_FRACTION 0.5f
// A rotating body is swept as a series of straight segments, up to this many.
#define MAX_SEGMENTS 64
// Bodies in each block of the parallel loop.
#define SLOT_GRAIN 256

// The motion of a fast body in the last tick. `turn` is a rotation vector.
typedef struct swept_path {
    const nd_rigid_body *body;
    nd_vec3 travel, turn;
    int segments;
} swept_path;

// Returns the pose of the body's centre at a fraction `time` of its travel and `turn_time` of its
// rotation. The pose is relative to another body that moved by `other_travel`, and is held at its
// final pose.
static nd_pose pose_along(const swept_path *sweep, float time, float turn_time,
                          nd_vec3 other_travel) {
    nd_pose start = sweep->body->previous_pose;
    return (nd_pose){nd_offset(start.position, nd_add_scaled(nd_scale(sweep->travel, time),
                                                             other_travel, 1 - time)),
                     nd_quat_add_rotation(start.rotation, nd_scale(sweep->turn, turn_time))};
}

// If the swept body hits body `index` before `*time`, sets `*time` and `*stop` to that impact.
static void sweep_against(const nd_scene *scene, const swept_path *sweep, uint32_t index,
                          float *time, nd_pose *stop) {
    const nd_rigid_body *other = &scene->bodies.items[index];
    nd_vec3 other_travel = scene->motions.items[index].last.travel;
    nd_collision_query query = {
        other->settings.shape, sweep->body->settings.shape, nd_origin_pose(other, other->pose),
        .pose_b = nd_origin_pose(sweep->body, pose_along(sweep, 0, 0, other_travel))};
    // Penetration that was there at the start does not count, or the body could never move on.
    nd_shape_hit impact;
    float allowed_depth = PENETRATION_FRACTION * query.shape_b->inner_radius,
          segment_time = 1 / (float)sweep->segments;
    float depth =
        nd_sweep(query, allowed_depth, &impact) ? allowed_depth / 2 - impact.gap : allowed_depth;
    query.travel = nd_scale(nd_sub(sweep->travel, other_travel), segment_time);
    for (int segment = 0; segment < sweep->segments && (float)segment * segment_time < *time;
         segment++) {
        float from = (float)segment * segment_time;
        query.pose_b =
            nd_origin_pose(sweep->body, pose_along(sweep, from, from + segment_time, other_travel));
        if (nd_sweep(query, depth, &impact) && from + impact.time * segment_time < *time) {
            *time = from + impact.time * segment_time;
            *stop = pose_along(sweep, *time, from + segment_time, other_travel);
        }
    }
}

static bool can_block(const nd_scene *scene, uint32_t index, uint32_t other) {
    const nd_rigid_body *body = &scene->bodies.items[index], *blocker = &scene->bodies.items[other];
    bool solid = nd_is_dynamic(blocker) ? body->settings.bullet && other != index : true;
    return solid && !nd_either_is_sensor(body, blocker) && nd_should_collide(scene, other, index);
}

// Returns true if a body hit something on its way. Other threads are reading its pose, so the pose
// at the impact is left in `target`, which only kinematic bodies otherwise use.
static bool find_impact_pose(const nd_tick *tick, uint32_t slot) {
    const nd_scene *scene = tick->scene;
    uint32_t index = tick->work->awake.items[slot - 1];
    nd_rigid_body *body = &scene->bodies.items[index];
    const nd_shape *shape = body->settings.shape;
    nd_motion last = scene->motions.items[index].last;
    swept_path sweep = {
        body, last.travel,
        nd_limit_length(tick->work->displacements.items[slot].angular,
                        (float)ND_MAX_SPIN * scene->dt),
        1 + (int)nd_min(last.rotation_distance / (PENETRATION_FRACTION * shape->inner_radius),
                        MAX_SEGMENTS - 1)};

    nd_vec3 start = nd_to_vec3(body->previous_pose.position);
    float reach = shape->outer_radius + body->rotation_radius - shape->rotation_radius +
                  4 * FLT_EPSILON * nd_max_component(nd_abs(start));
    nd_bounds box = nd_bounds_sweep(nd_bounds_grow((nd_bounds){start, start}, reach), sweep.travel);
    float time = 1;
    for (int moving = 0; moving < 2; moving++) {
        nd_box_search search;
        nd_box_search_begin(&search, moving ? &scene->moving_tree : &scene->static_tree, box);
        for (uint32_t other; nd_box_search_next(&search, &other);) {
            if (can_block(scene, index, other)) {
                sweep_against(scene, &sweep, other, &time, &body->target);
            }
        }
    }
    return time < 1;
}

static void sweep_block(void *context, nd_block block) {
    const nd_tick *tick = context;
    for (uint32_t slot = block.begin + 1; slot <= block.end; slot++) {
        uint8_t *flags = &tick->work->body_flags.items[slot];
        if ((*flags & ND_FLAG_FAST) && !find_impact_pose(tick, slot)) {
            *flags &= (uint8_t)~ND_FLAG_FAST;
        }
    }
}

void nd_sweep_fast_bodies(nd_tick tick) {
    nd_scene *scene = tick.scene;
    nd_pool_run(tick.work->pool, tick.work->awake.count, SLOT_GRAIN, sweep_block, &tick);
    for (uint32_t i = 0; i < tick.work->awake.count; i++) {
        if (!(tick.work->body_flags.items[i + 1] & ND_FLAG_FAST)) {
            continue;
        }
        uint32_t index = tick.work->awake.items[i];
        nd_rigid_body *body = &scene->bodies.items[index];
        // The angular velocity is rotated back with the body. If it stayed the same in world axes,
        // a body with uneven inertia could gain a great deal of energy.
        if (!body->settings.shape->isotropic && body->settings.lock_rotation == 0) {
            body->velocity.angular = nd_rotate(
                body->target.rotation, nd_unrotate(body->pose.rotation, body->velocity.angular));
        }
        body->pose = body->target;
        // The huge rotation distance makes the narrow phase collide all its pairs again.
        scene->motions.items[index].last = (nd_motion){
            nd_displacement(body->previous_pose.position, body->pose.position), FLT_MAX / 4};
        if (nd_fit_bounds(scene, index)) {
            nd_move_proxy(scene, index);
        }
    }
}
