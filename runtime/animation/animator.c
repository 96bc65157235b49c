// Keeps a body's posed nodes, and evaluates its whole pose.
#include "animator.h"

#include "nadir/character.h"
#include "slerp.h"

#include <string.h>

nd_instant nd_instant_of(const nd_world *world, float blend) {
    nd_world_info info = nd_world_describe(world);
    double ticks = info.tick > 0 ? (double)(info.tick - 1) + blend : 0;
    return (nd_instant){world, info.tick, blend, ticks / info.settings.rate};
}

bool nd_animator_frame(const nd_animator *animator, const nd_instant *instant, nd_pose *frame) {
    if (!animator->is_character) {
        return nd_body_get_blended_pose(instant->world, animator->body, instant->blend, frame,
                                        NULL);
    }
    nd_character_state state;
    if (!nd_character_get_state(instant->world, animator->body, instant->blend, &state, NULL)) {
        return false;
    }
    *frame = state.pose;
    frame->position =
        nd_offset(frame->position, nd_rotate(frame->rotation, (nd_vec3){0, state.step_offset, 0}));
    return true;
}

bool nd_is_animated(const nd_animator *animator) {
    return animator->playback.count > 0 || animator->posed_count > 0;
}

static float weight_at(const nd_posed_node *posed, double time) {
    float progress =
        posed->fade > 0 ? nd_clamp((float)((time - posed->fade_start) / posed->fade), 0, 1) : 1;
    return posed->start_weight * (1 - progress) + posed->target.weight * progress;
}

// Returns a posed node's target at an instant, in the animator's frame. It has no weight if what
// it followed has been destroyed.
static nd_node_target target_at(const nd_posed_node *posed, const nd_instant *instant,
                                const nd_pose *frame) {
    nd_node_target target = posed->target;
    target.weight = weight_at(posed, instant->time);
    if (instant->tick == posed->change_tick && instant->blend < 1) {
        const nd_node_target *previous = &posed->previous;
        target.position = nd_lerp(previous->position, target.position, instant->blend);
        target.rotation = nd_slerp(previous->rotation, target.rotation, instant->blend);
        target.turn = nd_slerp(previous->turn, target.turn, instant->blend);
        target.scale = previous->scale + (target.scale - previous->scale) * instant->blend;
    }
    if (!posed->body.generation && !posed->wheel.generation) {
        return target;
    }
    nd_pose leader;
    if (posed->body.generation
            ? nd_body_get_blended_pose(instant->world, posed->body, instant->blend, &leader, NULL)
            : nd_wheel_get_pose(instant->world, posed->wheel, instant->blend, &leader, NULL)) {
        nd_point position = nd_offset(leader.position, nd_rotate(leader.rotation, target.position));
        target.position = nd_unrotate(frame->rotation, nd_displacement(frame->position, position));
        target.rotation = nd_quat_multiply(nd_quat_inverse(frame->rotation),
                                           nd_quat_multiply(leader.rotation, target.rotation));
    } else {
        target.weight = 0;
    }
    return target;
}

// Returns a node that stays where `posed` is at an instant.
static nd_posed_node detach(const nd_animator *animator, const nd_posed_node *posed,
                            const nd_instant *instant) {
    nd_pose frame = {.rotation = ND_IDENTITY};
    nd_animator_frame(animator, instant, &frame);
    nd_node_target target = target_at(posed, instant, &frame);
    return (nd_posed_node){.target = target, .previous = target, .start_weight = target.weight};
}

void nd_detach_animator(nd_animator *animator, const nd_instant *instant) {
    for (uint32_t i = 0; i < animator->posed_count; i++) {
        animator->posed[i] = detach(animator, &animator->posed[i], instant);
    }
}

// Forgets the nodes that have been released, and have faded out.
static void drop_released(nd_animator *animator, double now) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < animator->posed_count; i++) {
        const nd_posed_node *posed = &animator->posed[i];
        bool shows = posed->target.weight > 0 || weight_at(posed, now) > 0;
        if (shows && kept < i) {
            animator->posed[kept] = *posed;
        }
        kept += shows;
    }
    animator->posed_count = kept;
}

// Whether two poses of a node are in the same frame, so that one can be interpolated to the other.
static bool can_interpolate(const nd_posed_node *a, const nd_posed_node *b) {
    return a->body.generation == b->body.generation && a->wheel.generation == b->wheel.generation &&
           a->target.has_position == b->target.has_position &&
           a->target.has_rotation == b->target.has_rotation;
}

// Returns what replaces `old` when a script asks for `wanted`.
static nd_posed_node change_pose(const nd_animator *animator, const nd_posed_node *old,
                                 const nd_posed_node *wanted, const nd_instant *now,
                                 uint64_t shown_tick) {
    bool is_release = wanted->target.weight == 0;
    nd_posed_node result = is_release ? detach(animator, old, now) : *wanted;
    result.target.weight = wanted->target.weight;
    result.change_tick = shown_tick;
    result.previous = result.target;
    if (!is_release && old->target.weight > 0 && can_interpolate(old, wanted)) {
        result.previous = old->change_tick == shown_tick ? old->previous : old->target;
    }
    // Asking again, as a script may in each tick, does not restart a fade.
    bool continues = old->target.weight == wanted->target.weight;
    result.fade = continues ? old->fade : wanted->fade;
    result.fade_start = continues ? old->fade_start : now->time;
    result.start_weight = continues    ? old->start_weight
                          : is_release ? result.start_weight
                                       : weight_at(old, now->time);
    return result;
}

nd_posed_node *nd_insert_posed_node(nd_animator *animator, uint32_t node) {
    nd_posed_node *posed = animator->posed, *end = posed + animator->posed_count;
    while (posed < end && posed->target.node < node) {
        posed++;
    }
    if (posed == end || posed->target.node != node) {
        memmove(posed + 1, posed, (size_t)(end - posed) * sizeof *posed);
        *posed = (nd_posed_node){.target.node = node};
        animator->posed_count++;
    }
    return posed;
}

bool nd_pose_node(nd_animator *animator, const nd_posed_node *wanted, const nd_instant *now,
                  uint64_t shown_tick) {
    drop_released(animator, now->time);
    nd_posed_node *posed = nd_insert_posed_node(animator, wanted->target.node);
    bool fits = animator->posed_count <= ND_MAX_POSED_NODES;
    if (fits) {
        *posed = change_pose(animator, posed, wanted, now, shown_tick);
    }
    drop_released(animator, now->time);
    return fits || wanted->target.weight == 0;
}

size_t nd_evaluated_pose_size(const nd_model *model) {
    return model->node_count * sizeof(nd_model_matrix) + model->weight_count * sizeof(float);
}

size_t nd_evaluation_scratch_size(const nd_model *model) {
    return ND_MAX_POSED_NODES * sizeof(nd_node_target) +
           ND_PLAYBACK_POSES * nd_local_pose_size(model);
}

nd_evaluated_pose nd_evaluate_animator(const nd_animator *animator, const nd_instant *instant,
                                       const nd_pose *frame, void *results, void *scratch) {
    const nd_model *model = animator->placed.model;
    nd_node_target *targets = scratch;
    uint32_t count = 0;
    for (uint32_t i = 0; i < animator->posed_count; i++) {
        targets[count] = target_at(&animator->posed[i], instant, frame);
        count += targets[count].weight > 0;
    }
    nd_local_pose pose =
        nd_sample_playback(&animator->playback, model, instant->time, targets + ND_MAX_POSED_NODES);
    nd_model_matrix *matrices = results;
    float *weights = (float *)(matrices + model->node_count);
    nd_find_node_matrices(&animator->placed, pose, targets, count, matrices);
    memcpy(weights, pose.weights, model->weight_count * sizeof *weights);
    return (nd_evaluated_pose){matrices, weights};
}
