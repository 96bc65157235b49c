// Solves linkages, ND_LANES at a time.
//
// Each substep solves a linkage twice, as the RATTLE integrator does. The first stage finds the
// velocities that carry its bodies to poses that fit its joints. The second rebuilds the rows at
// those poses, and makes the velocities fit too. Every impulse acts where the bodies are at the
// time, so momentum is kept, and nothing damps a swing.
#include "joint_kernel.h"

#include "ball_friction.h"
#include "joint_bodies.h"
#include "linkage_rows.h"
#include "point_joints.h"

// The most times that a pass is solved, as joints break or need more stabilising inertia.
#define MAX_ATTEMPTS 5
// A contact strikes a body hard if it would move or turn it this far in a substep, in metres and
// radians.
#define BLOW_DISTANCE 0.003f
#define BLOW_ANGLE 0.01f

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

// Reads the bodies' present poses and masses.
static void gather_poses(const linkage *l) {
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        lane_body *body = &l->bodies[i];
        float *records[ND_LANES];
        find_records(records, l->job->bodies, sizeof *l->job->bodies, body->slots);
        body->rotation = nd_gather(records, 0);
        gather_mass(records, FLOAT_OFFSET(nd_joint_body, mass), &body->inverse_mass,
                    &body->inverse_inertia);
        find_records(records, l->job->contacts->displacements, sizeof(nd_spatial_vector),
                     body->slots);
        body->travel = nd_gather(records, 0).xyz;
    }
}

static void gather_velocities(const linkage *l) {
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        l->bodies[i].incoming = gather_spatial(l->job->contacts->velocities,
                                               sizeof(nd_spatial_vector), l->bodies[i].slots);
    }
}

// Builds the matrix for the joints' present rows and `load`.
static void build_matrix(const linkage *l) {
    steady_bodies(l);
    assemble(l);
    for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
        find_compliance(l, &l->blocks[i], &l->joints[i]);
    }
}

static void build(const linkage *l) {
    gather_poses(l);
    for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
        build_rows(l, &l->blocks[i], &l->joints[i]);
        l->joints[i].load = impulse_size(total_impulse(l, &l->blocks[i], true));
    }
    build_matrix(l);
}

// Sets `changes` from the rows' totals, for a pass that has changed those since it solved for them.
static void round_changes(const linkage *l) {
    for (uint32_t i = 0; i < l->pattern->row_count; i++) {
        l->changes[i] = nd_widen(l->rows[i].total - l->rows[i].impulse);
    }
}

// Adds the effect of `changes` to each body's `velocity`. The impulses on a light body between two
// heavy ones nearly cancel, so they are summed in doubles.
static void apply_rows(const linkage *l) {
    const uint32_t *starts = l->indices + l->pattern->body_ends,
                   *ends = l->indices + l->pattern->ends;
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        nd_lane_double3 linear = {0}, angular = {0};
        for (uint32_t k = starts[i]; k < starts[i + 1]; k++) {
            uint32_t index = ends[k] / 2, side = ends[k] % 2;
            nd_lane_double change =
                side ? l->changes[index] : nd_minus((nd_lane_double){0}, l->changes[index]);
            if (is_linear(l->kinds[index])) {
                nd_accumulate3(&linear, l->rows[index].linear, change);
            }
            nd_accumulate3(&angular, l->rows[index].angular[side], change);
        }
        lane_body *body = &l->bodies[i];
        body->velocity = (lane_spatial){
            nd_add3(body->velocity.linear, nd_multiply3(nd_narrow3(&linear), body->inverse_mass)),
            nd_add3(body->velocity.angular,
                    nd_sym_apply3(&body->steady_inverse, nd_narrow3(&angular)))};
    }
    for (uint32_t i = 0; i < l->pattern->row_count; i++) {
        l->rows[i].impulse = l->rows[i].total;
    }
}

ND_INLINE lane_spatial select_spatial(nd_mask where, lane_spatial then, lane_spatial otherwise) {
    return (lane_spatial){nd_select3(where, then.linear, otherwise.linear),
                          nd_select3(where, then.angular, otherwise.angular)};
}

// A linkage that has diverged forgets its impulses, and leaves its bodies as they came.
static void drop_diverged(const linkage *l) {
    nd_mask sound = ~(nd_mask){0};
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        const lane_spatial *v = &l->bodies[i].velocity;
        sound &= nd_dot3(v->linear, v->linear) + nd_dot3(v->angular, v->angular) <
                 ND_DIVERGED_SPEED * ND_DIVERGED_SPEED;
    }
    if (!nd_any(~sound)) {
        return;
    }
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        lane_body *body = &l->bodies[i];
        body->velocity = select_spatial(sound, body->velocity, body->incoming);
    }
    for (uint32_t i = 0; i < l->pattern->row_count; i++) {
        l->rows[i].impulse = l->rows[i].total = nd_lane_if(sound, l->rows[i].total);
    }
}

// Applies the rows' impulses, and writes the bodies' velocities. Lanes outside `where` keep theirs.
static void finish_pass(const linkage *l, nd_mask where) {
    apply_rows(l);
    drop_diverged(l);
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        lane_body *body = &l->bodies[i];
        lane_spatial v = select_spatial(where, body->velocity, body->incoming);
        body->held = select_spatial(where, v, body->held);
        body->held_stiffness = body->stiffness;
        body->applied = (lane_spatial){
            nd_add3(body->applied.linear, nd_sub3(v.linear, body->incoming.linear)),
            nd_add3(body->applied.angular, nd_sub3(v.angular, body->incoming.angular))};
        if (body->read_only != (1u << ND_LANES) - 1) {
            scatter_spatial(l->job->contacts->velocities, body->slots, body->read_only, v);
        }
    }
    for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
        l->joints[i].held_load = l->joints[i].load;
        l->joints[i].applied_friction = l->joints[i].friction;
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

// A direct solve needs no warm start. The joints of a mesh are solved one after another, so each
// must find the last impulses of the others already applied.
static void load(const linkage *l) {
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        l->bodies[i].read_only = 0;
        l->bodies[i].applied = (lane_spatial){0};
    }
    for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
        lane_joint *joint = &l->joints[i];
        joint->breakable = false;
        joint->broken = (nd_mask){0};
        joint->force = joint->torque = nd_lane_of(0);
        joint->friction = (nd_lane3){0};
        for (uint32_t lane = 0; lane < ND_LANES; lane++) {
            load_lane(l, &l->blocks[i], joint, lane);
        }
        load_rows(l, &l->blocks[i]);
    }
    recall_velocities(l);
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        l->bodies[i].incoming = l->bodies[i].held;
    }
    build(l);
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        l->bodies[i].held_stiffness = l->bodies[i].stiffness;
    }
    for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
        l->joints[i].held_load = l->joints[i].load;
    }
    if (l->batch->in_mesh) {
        lane_spatial held[2] = {l->bodies[0].held, l->bodies[1].held};
        gather_velocities(l);
        for (int side = 0; side < 2; side++) {
            l->bodies[side].velocity = l->bodies[side].incoming;
        }
        round_changes(l);
        finish_pass(l, ~(nd_mask){0});
        for (int side = 0; side < 2; side++) {
            l->bodies[side].held = held[side];
        }
    }
}

// nd_integrate_velocities has repeated the last substep's changes of velocity, as a warm start for
// the contacts. The linkage takes its own part back, and solves for its whole impulse afresh.
static void begin_substep(const linkage *l) {
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        lane_body *body = &l->bodies[i];
        body->incoming = (lane_spatial){nd_sub3(body->incoming.linear, body->applied.linear),
                                        nd_sub3(body->incoming.angular, body->applied.angular)};
        body->applied = (lane_spatial){0};
    }
    for (uint32_t i = 0; i < l->pattern->row_count; i++) {
        l->rows[i].impulse = nd_lane_of(0);
    }
    for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
        l->joints[i].applied_friction = (nd_lane3){0};
    }
}

// Makes the rigid rows of a mesh's joint soft, as contacts are. Solved one after another, rigid
// ones would fight.
static void soften(const linkage *l) {
    const uint8_t *laws = l->blocks->joint.layout.laws;
    bool bends = (laws[3] | laws[4] | laws[5]) & 1 << ND_LAW_LOCK;
    float scale = (bends ? l->job->angular_softness : l->job->linear_softness).mass_scale;
    for (uint32_t i = 0; i < l->pattern->row_count; i++) {
        if (l->kinds[i].law == ND_LAW_LOCK || l->kinds[i].law == ND_LAW_LIMIT) {
            l->rows[i].total *= scale;
        }
    }
    round_changes(l);
}

// Returns how many times its breaking load a joint bears.
ND_INLINE nd_lane overload_of(const linkage *l, uint32_t index) {
    const lane_joint *joint = &l->joints[index];
    nd_lane least = nd_lane_of(1e-20f);
    return nd_lane_max(impulse_size(total_impulse(l, &l->blocks[index], true)) /
                           nd_lane_max(joint->break_force * l->substep, least),
                       impulse_size(total_impulse(l, &l->blocks[index], false)) /
                           nd_lane_max(joint->break_torque * l->substep, least));
}

// Breaks the most overloaded joint of each linkage, which relieves the others, or if `all`, every
// overloaded one. Returns the lanes in which any broke.
static nd_mask break_joints(const linkage *l, bool all) {
    nd_lane worst = nd_lane_of(1);
    nd_mask any = {0};
    for (uint32_t i = 0; !all && i < l->pattern->joint_count; i++) {
        if (l->joints[i].breakable) {
            worst = nd_lane_max(overload_of(l, i), worst);
        }
    }
    for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
        if (l->joints[i].breakable) {
            nd_lane overload = overload_of(l, i);
            nd_mask breaks = (overload > 1) & (overload >= worst);
            if (!all) {
                breaks &= ~any;
            }
            l->joints[i].broken |= breaks;
            any |= breaks;
        }
    }
    return any;
}

// Raises each joint's `load` to its new impulse, in the lanes where that needs much more
// stabilising inertia than the pass had, as when a chain snaps taut. Returns those lanes.
static nd_mask raise_loads(const linkage *l) {
    nd_mask raised = {0};
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        l->bodies[i].needed_stiffness = nd_lane_of(0);
    }
    for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
        const nd_pattern_block *block = &l->blocks[i];
        lane_joint *joint = &l->joints[i];
        joint->new_load = impulse_size(total_impulse(l, block, true));
        for (int side = 0; side < 2; side++) {
            l->bodies[block->joint.bodies[side]].needed_stiffness +=
                joint->new_load * joint->leverage[side];
        }
        if (block->joint.layout.type == ND_JOINT_DISTANCE) {
            nd_lane per_load = sway_mass(l, joint, response_of(l, block->end_row - 1));
            raised |= per_load * joint->new_load >
                      MAX_STIFFNESS_RISE * nd_lane_max(per_load * joint->load, nd_lane_of(1));
        }
    }
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        raised |= l->bodies[i].needed_stiffness >
                  MAX_STIFFNESS_RISE * nd_lane_max(l->bodies[i].stiffness, nd_lane_of(1));
    }
    for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
        l->joints[i].load =
            nd_select(raised, nd_lane_max(LOAD_MARGIN * l->joints[i].new_load, l->joints[i].load),
                      l->joints[i].load);
    }
    return raised;
}

// Solves a pass. A lane that must be solved again starts from the same guess as before, so that the
// other lanes, which are solved again with it, get the same result.
static void solve(const linkage *l) {
    for (uint32_t i = 0; i < l->pattern->row_count; i++) {
        l->rows[i].guess = l->rows[i].total;
    }
    for (int attempt = 1;; attempt++) {
        nd_lane3 common = common_spin(l);
        share_momentum(l, common);
        apply_ball_friction(l);
        for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
            aim_rows(l, &l->blocks[i], &l->joints[i], common);
        }
        solve_rows(l);
        if (!nd_is_last_pass(l->job, l->batch) || attempt == MAX_ATTEMPTS) {
            break;
        }
        bool broke = nd_any(break_joints(l, attempt == MAX_ATTEMPTS - 1)),
             raised = nd_any(raise_loads(l));
        if (raised) {
            build_matrix(l);
        } else if (!broke) {
            break;
        }
    }
    if (l->batch->in_mesh && l->job->stage == ND_JOINTS_SOLVE) {
        soften(l);
    }
}

static void solve_struck_lanes(const linkage *l) {
    float speed = BLOW_DISTANCE / l->substep, spin = BLOW_ANGLE / l->substep;
    nd_mask struck = {0};
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        const lane_body *body = &l->bodies[i];
        nd_lane3 linear = nd_sub3(body->incoming.linear, body->held.linear),
                 angular = nd_sub3(body->incoming.angular, body->held.angular);
        struck |=
            (nd_dot3(linear, linear) > speed * speed) | (nd_dot3(angular, angular) > spin * spin);
    }
    if (!nd_any(struck)) {
        return;
    }
    solve(l);
    finish_pass(l, struck);
    for (uint32_t i = 0; i < l->pattern->row_count; i++) {
        lane_row *row = &l->rows[i];
        row->impulse = row->total = nd_select(struck, row->total, row->guess);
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

static void run(const nd_joint_job *job, const nd_linkage_batch *batch) {
    if (batch->of_points) {
        run_point_joints(job, batch);
        return;
    }
    linkage l = find_linkage(job, batch);
    if (job->stage == ND_JOINTS_LOAD) {
        load(&l);
        return;
    }
    gather_velocities(&l);
    if (job->after_contacts) {
        solve_struck_lanes(&l);
        return;
    }
    if (begins_substep(&l)) {
        begin_substep(&l);
    } else if (nd_is_first_pass(job)) {
        build(&l);
        correct_ball_friction(&l);
    }
    solve(&l);
    finish_pass(&l, ~(nd_mask){0});
    if (job->stage == ND_JOINTS_RELAX && nd_is_last_pass(job, batch)) {
        note_loads(&l);
        for (uint32_t i = 0; job->substeps_left == 0 && i < l.pattern->joint_count; i++) {
            save(&l, &l.blocks[i], &l.joints[i]);
        }
    }
}

static size_t batch_bytes(const nd_linkage_batch *batch, const nd_linkage_pattern *pattern) {
    return batch->of_points ? sizeof(point_joints) : linkage_bytes(pattern);
}

const nd_joint_kernel ND_JOINT_KERNEL_NAME = {ND_LANES, batch_bytes, run, turn_bodies};
