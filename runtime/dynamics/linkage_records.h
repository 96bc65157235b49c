// Reads a linkage from the scene's records as a tick begins, and writes its results back at the
// end. Only joint_kernel.c uses it.
#ifndef ND_LINKAGE_RECORDS_H
#define ND_LINKAGE_RECORDS_H

#include "ball_friction.h"
#include "linkage_rows.h"

// Whether a row is the first of three whose axes change with the slip. Between ticks, their
// impulses are kept along the world's axes.
ND_INLINE bool starts_bounded_drive(const nd_pattern_block *block, nd_joint_row kind) {
    return is_ball_drive(block, kind) && is_bounded(kind) && kind.part == 0;
}

static void load_lane(const linkage *l, const nd_pattern_block *block, lane_joint *joint,
                      uint32_t lane) {
    const nd_scene *scene = l->job->scene;
    const nd_joint_record *record = record_of(l, block, lane);
    bool moves[2];
    for (int side = 0; side < 2; side++) {
        uint32_t slot = nd_slot_of(scene, record->bodies[side]);
        lane_body *body = &l->bodies[block->joint.bodies[side]];
        body->slots[lane] = slot;
        body->read_only |= (uint32_t)(lane >= l->batch->used || l->job->bodies[slot].mass.mass == 0)
                           << lane;
        moves[side] = slot != 0;
    }
    load_anchors(&joint->anchors, (int)lane, scene, record, moves);
    joint->breakable |= record->breakable;
    joint->break_force[lane] = record->breakable ? record->settings.break_force : INFINITY;
    joint->break_torque[lane] = record->breakable ? record->settings.break_torque : INFINITY;
    for (int i = 0; i < 3; i++) {
        joint->angles[i][lane] = record->angles[i];
        joint->turns[i][lane] = record->turns[i];
    }
    if (has_ball_friction(block)) {
        const float *saved = record->impulses + FRICTION_IMPULSES;
        joint->max_friction[lane] = record->settings.friction * l->substep;
        nd_set_lane3(&joint->friction, (int)lane,
                     nd_limit_length(nd_scale((nd_vec3){saved[0], saved[1], saved[2]},
                                              l->substep / scene->substep),
                                     joint->max_friction[lane]));
    }
    if (record->layout.type == ND_JOINT_BALL && record->layout.laws[ND_BALL_DRIVE] != 0) {
        nd_quat frame = record->frames[0].rotation;
        nd_set_lane_quat(
            &joint->target, (int)lane,
            nd_quat_multiply(nd_quat_inverse(frame),
                             nd_quat_multiply(record->settings.target_rotation, frame)));
    }
}

// Reads the terms of a joint's rows, and their impulses. Those are saved for one of the world's
// substeps, so that an island can change its substep level.
static void load_rows(const linkage *l, const nd_pattern_block *block) {
    float scale = l->substep / l->job->scene->substep;
    for (uint32_t i = block->first_row; i < block->end_row; i++) {
        nd_joint_row kind = l->kinds[i];
        lane_row *row = &l->rows[i];
        bool has_terms = kind.law != ND_LAW_SWAY &&
                         (kind.law != ND_LAW_LOCK || block->joint.layout.type == ND_JOINT_DISTANCE);
        nd_row_terms terms = {{0}};
        memset(row->terms, 0, sizeof row->terms);
        for (uint32_t lane = 0; lane < ND_LANES; lane++) {
            nd_joint_record *record = record_of(l, block, lane);
            row->total[lane] = record->impulses[i - block->first_row] * scale;
            if (has_terms && lane < l->batch->used) {
                terms = nd_take_row_terms(l->job->scene, record, kind);
            }
            for (int k = 0; has_terms && k < ND_ROW_TERMS; k++) {
                row->terms[k][lane] = terms.values[k];
            }
        }
        row->impulse = nd_lane_of(0);
        row->factored = (nd_mask){0};
        row->angular[1] = nd_lane3_of((nd_vec3){kind.part == 0, kind.part == 1, kind.part == 2});
    }
}

// Sets each body's `held` to the velocity with which it ended the last tick.
static void recall_velocities(const linkage *l) {
    for (uint32_t end = 0; end < 2 * l->pattern->joint_count; end++) {
        const nd_pattern_block *block = &l->blocks[end / 2];
        lane_body *body = &l->bodies[block->joint.bodies[end % 2]];
        for (uint32_t lane = 0; lane < ND_LANES; lane++) {
            nd_velocity velocity = {0};
            if (body->slots[lane] != 0) {
                velocity = l->job->scene->bodies.items[record_of(l, block, lane)->bodies[end % 2]]
                               .velocity;
            }
            nd_set_lane3(&body->held.linear, (int)lane, velocity.linear);
            nd_set_lane3(&body->held.angular, (int)lane, velocity.angular);
        }
    }
}

static void note_loads(const linkage *l) {
    for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
        lane_joint *joint = &l->joints[i];
        joint->force =
            nd_lane_max(impulse_size(total_impulse(l, &l->blocks[i], true)), joint->force);
        joint->torque =
            nd_lane_max(impulse_size(total_impulse(l, &l->blocks[i], false)), joint->torque);
    }
}

static void save(const linkage *l, const nd_pattern_block *block, const lane_joint *joint) {
    float scale = l->job->scene->substep / l->substep;
    for (uint32_t i = block->first_row; i < block->end_row; i++) {
        if (starts_bounded_drive(block, l->kinds[i])) {
            nd_lane3 total = drive_vector(&l->rows[i], true);
            l->rows[i].total = total.x;
            l->rows[i + 1].total = total.y;
            l->rows[i + 2].total = total.z;
        }
    }
    for (uint32_t lane = 0; lane < l->batch->used; lane++) {
        nd_joint_record *record = record_of(l, block, lane);
        record->broken = joint->broken[lane] != 0;
        record->force = nd_min(joint->force[lane] / l->substep, FLT_MAX);
        record->torque = nd_min(joint->torque[lane] / l->substep, FLT_MAX);
        for (uint32_t i = block->first_row; i < block->end_row; i++) {
            record->impulses[i - block->first_row] = l->rows[i].total[lane] * scale;
        }
        if (has_ball_friction(block)) {
            float *saved = record->impulses + FRICTION_IMPULSES;
            saved[0] = joint->friction.x[lane] * scale;
            saved[1] = joint->friction.y[lane] * scale;
            saved[2] = joint->friction.z[lane] * scale;
        }
        for (int i = 0; i < 3; i++) {
            record->angles[i] = joint->angles[i][lane];
            record->turns[i] = joint->turns[i][lane];
        }
    }
}

#endif
