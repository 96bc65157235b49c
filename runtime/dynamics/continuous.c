// Sweeping fast bodies against static and kinematic ones, and bullets against dynamic ones too.
#include "continuous.h"

#include "broad_phase.h"
#include "contact_graph.h"
#include "sweep.h"
#include "tree_search.h"

// A body may sink by this share of its inner radius. Its centre is then still outside, so the
// contact pushes it back the way it came.
#define SINK_SHARE 0.5f
// A turn is swept as this many straight stages at most.
#define MOST_STAGES 64
#define SLOT_GRAIN 256

typedef struct path {
    const nd_rigid_body *body;
    nd_vec3 travel, turn;
    int stages;
} path;

// Of the centre, when the other body has moved by `carried` and is taken to be at its end already.
static nd_pose pose_along(const path *p, float time, float turn_time, nd_vec3 carried) {
    nd_pose start = p->body->previous_pose;
    return (nd_pose){
        nd_offset(start.position, nd_add_scaled(nd_scale(p->travel, time), carried, 1 - time)),
        nd_quat_turn(start.rotation, nd_scale(p->turn, turn_time))};
}

// Brings `*time` and `*stop` forward to where the body strikes this one, if that is sooner.
static void sweep_against(const nd_scene *scene, const path *p, uint32_t index, float *time,
                          nd_pose *stop) {
    const nd_rigid_body *other = &scene->bodies.items[index];
    nd_vec3 carried = scene->motions.items[index].last.travel;
    nd_collision_query query = {other->settings.shape, p->body->settings.shape,
                                nd_origin_pose(other, other->pose),
                                .pose_b = nd_origin_pose(p->body, pose_along(p, 0, 0, carried))};
    // What it was already sunk in does not count, or it could never move on.
    nd_strike strike;
    float sink = SINK_SHARE * query.shape_b->inner_radius, share = 1 / (float)p->stages;
    float depth = nd_sweep(query, sink, &strike) ? sink / 2 - strike.gap : sink;
    query.travel = nd_scale(nd_sub(p->travel, carried), share);
    for (int stage = 0; stage < p->stages && (float)stage * share < *time; stage++) {
        float from = (float)stage * share;
        query.pose_b = nd_origin_pose(p->body, pose_along(p, from, from + share, carried));
        if (nd_sweep(query, depth, &strike) && from + strike.time * share < *time) {
            *time = from + strike.time * share;
            *stop = pose_along(p, *time, from + share, carried);
        }
    }
}

static bool blocks(const nd_scene *scene, uint32_t index, uint32_t other) {
    const nd_rigid_body *body = &scene->bodies.items[index], *blocker = &scene->bodies.items[other];
    bool solid = nd_is_dynamic(blocker) ? body->settings.bullet && other != index : true;
    return solid && !nd_either_is_sensor(body, blocker) && nd_should_collide(scene, other, index);
}

// Other threads read the body's pose, so where it must stop is left in `target`, which only
// kinematic bodies otherwise use.
static bool find_stop(const nd_tick *tick, uint32_t slot) {
    const nd_scene *scene = tick->scene;
    uint32_t index = tick->work->awake.items[slot - 1];
    nd_rigid_body *body = &scene->bodies.items[index];
    const nd_shape *shape = body->settings.shape;
    nd_motion last = scene->motions.items[index].last;
    path p = {body, last.travel,
              nd_limit_length(tick->work->displacements.items[slot].angular,
                              (float)ND_MAX_SPIN * scene->dt),
              1 + (int)nd_min(last.swing / (SINK_SHARE * shape->inner_radius), MOST_STAGES - 1)};

    nd_vec3 start = nd_round_point(body->previous_pose.position);
    float reach = shape->outer_radius + body->turning_radius - shape->turning_radius +
                  4 * FLT_EPSILON * nd_largest(nd_abs(start));
    nd_bounds box = nd_bounds_sweep(nd_bounds_grow((nd_bounds){start, start}, reach), p.travel);
    float time = 1;
    for (int moving = 0; moving < 2; moving++) {
        nd_box_search search;
        nd_box_search_begin(&search, moving ? &scene->moving_tree : &scene->static_tree, box);
        for (uint32_t other; nd_box_search_next(&search, &other);) {
            if (blocks(scene, index, other)) {
                sweep_against(scene, &p, other, &time, &body->target);
            }
        }
    }
    return time < 1;
}

static void sweep_block(void *context, nd_block block) {
    const nd_tick *tick = context;
    for (uint32_t slot = block.begin + 1; slot <= block.end; slot++) {
        uint8_t *report = &tick->work->reports.items[slot];
        if ((*report & ND_FLAG_FAST) && !find_stop(tick, slot)) {
            *report &= (uint8_t)~ND_FLAG_FAST;
        }
    }
}

void nd_sweep_fast_bodies(nd_tick tick) {
    nd_scene *scene = tick.scene;
    nd_pool_run(tick.work->pool, tick.work->awake.count, SLOT_GRAIN, sweep_block, &tick);
    for (uint32_t i = 0; i < tick.work->awake.count; i++) {
        if (!(tick.work->reports.items[i + 1] & ND_FLAG_FAST)) {
            continue;
        }
        uint32_t index = tick.work->awake.items[i];
        nd_rigid_body *body = &scene->bodies.items[index];
        // Its spin turns back with it. Left in world axes, it could hold far more energy.
        if (!body->settings.shape->isotropic && body->settings.lock_rotation == 0) {
            body->velocity.angular = nd_rotate(
                body->target.rotation, nd_unrotate(body->pose.rotation, body->velocity.angular));
        }
        body->pose = body->target;
        scene->motions.items[index].last =
            (nd_motion){nd_between(body->previous_pose.position, body->pose.position), FLT_MAX / 4};
        if (nd_fit_bounds(scene, index)) {
            nd_move_proxy(scene, index);
        }
    }
}
