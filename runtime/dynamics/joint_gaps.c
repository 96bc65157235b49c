// Moves a linkage back toward a body that was stopped, by a breadth-first search from that body.
#include "joint_gaps.h"

#include "continuous.h"
#include "joint_state.h"

// A joint is left open by up to this many metres. The solver closes that in a few substeps.
#define MAX_GAP 0.03f
// A flag beside the ND_FLAG_ bits, set only during a search: the body has been reached.
#define REACHED 32

// Returns the most that a point of a body moved in this tick.
static float distance_moved(const nd_scene *scene, uint32_t body) {
    nd_motion motion = scene->motions.items[body].last;
    return nd_length(motion.travel) + motion.rotation_distance;
}

// Whether something may have stopped a body in this tick.
static bool is_obstructed(const nd_scene *scene, uint32_t body) {
    return scene->bodies.items[body].colors != 0 ||
           scene->motions.items[body].last.rotation_distance == ND_SWEPT_DISTANCE;
}

// Returns the move of the body at a joint's end that would leave the joint open by only MAX_GAP.
static nd_vec3 closing_shift(const nd_scene *scene, uint32_t end) {
    nd_vec3 gap = nd_joint_gap(scene, &scene->joints.items[end / 2]);
    return nd_scale(nd_sub(gap, nd_limit_length(gap, MAX_GAP)), end % 2 ? -1 : 1);
}

static uint8_t *flags_of(nd_tick tick, uint32_t body) {
    return &tick.work->body_flags.items[tick.scene->slots.items[body]];
}

static void shift_body(nd_scene *scene, uint32_t index, nd_vec3 shift) {
    nd_rigid_body *body = &scene->bodies.items[index];
    body->pose.position =
        nd_offset(body->pose.position, nd_zero_locked_axes(shift, body->settings.lock_position));
    nd_note_sweep(scene, index);
}

// Pulls back what is joined to `stopped`, by no more than `back`, and in no direction against it.
// Another body that was stopped is then only moved away from what it hit.
static void pull_back(nd_tick tick, uint32_t stopped, nd_vec3 back) {
    nd_scene *scene = tick.scene;
    nd_indices *queue = &tick.work->queue;
    queue->count = 0;
    nd_push(queue, stopped);
    *flags_of(tick, stopped) |= REACHED;
    for (uint32_t i = 0; i < queue->count; i++) {
        for (uint32_t end = scene->bodies.items[queue->items[i]].first_joint; end != ND_NONE;
             end = nd_next_joint(scene, end)) {
            uint32_t other = nd_joint_other(scene, end);
            if (nd_slot_of(scene, other) == 0 || !nd_is_dynamic(&scene->bodies.items[other]) ||
                scene->bodies.items[other].character != ND_NONE ||
                *flags_of(tick, other) & REACHED) {
                continue;
            }
            nd_vec3 shift = closing_shift(scene, end ^ 1);
            if (nd_dot(shift, back) > 0) {
                shift_body(scene, other, nd_limit_length(shift, nd_length(back)));
                nd_push(queue, other);
                *flags_of(tick, other) |= REACHED;
            }
        }
    }
    for (uint32_t i = 0; i < queue->count; i++) {
        *flags_of(tick, queue->items[i]) &= (uint8_t)~REACHED;
    }
}

// Pulls back the body at a joint's end, if it has run on ahead of the other, which was stopped.
static void close_gap(nd_tick tick, uint32_t end, uint32_t runner, uint32_t stopped) {
    const nd_scene *scene = tick.scene;
    if (is_obstructed(scene, stopped)) {
        nd_vec3 shift = closing_shift(scene, end);
        if (!nd_is_zero(shift)) {
            pull_back(tick, stopped, nd_limit_length(shift, distance_moved(scene, runner)));
        }
    }
}

void nd_close_joint_gaps(nd_tick tick) {
    const nd_scene *scene = tick.scene;
    const nd_awake_joints *awake = &tick.work->joints.awake;
    for (const nd_awake_joint *joint = awake->items;
         awake->count > 0 && joint < awake->items + awake->count; joint++) {
        if (!joint->dynamic[0] || !joint->dynamic[1]) {
            continue;
        }
        const nd_motion *a = &scene->motions.items[joint->bodies[0]].last,
                        *b = &scene->motions.items[joint->bodies[1]].last;
        float slack = MAX_GAP / 2 - a->rotation_distance - b->rotation_distance;
        if ((slack < 0 || nd_distance_squared(a->travel, b->travel) > slack * slack) &&
            scene->joints.items[joint->joint].generation != 0) {
            uint32_t runner = nd_length_squared(b->travel) > nd_length_squared(a->travel);
            runner = is_obstructed(scene, joint->bodies[1 - runner]) ? runner : 1 - runner;
            close_gap(tick, 2 * joint->joint + runner, joint->bodies[runner],
                      joint->bodies[1 - runner]);
        }
    }
}
