// Solves linkages, ND_LANES at a time.
//
// Each substep solves a linkage twice, as the RATTLE integrator does. The first stage finds the
// velocities that carry its bodies to poses that fit its joints. The second rebuilds the rows at
// those poses, and makes the velocities fit too. Every impulse acts where the bodies are at the
// time, so momentum is kept, and nothing damps a swing.
#include "joint_kernel.h"

#include "ball_friction.h"
#include "joint_bodies.h"
#include "linkage_records.h"
#include "linkage_rows.h"
#include "point_joints.h"

// The most times that a pass is solved, as joints break or need more stabilising inertia.
#define MAX_ATTEMPTS 5
// A contact strikes a body hard if it would move or turn it this far in a substep, in metres and
// radians.
#define BLOW_DISTANCE 0.003f
#define BLOW_ANGLE 0.01f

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

ND_INLINE nd_lane cone_impulse(const linkage *l, const nd_pattern_block *block) {
    for (uint32_t i = block->first_row;
         block->joint.layout.type == ND_JOINT_BALL && i < block->end_row; i++) {
        if (l->kinds[i].coordinate == ND_SWING) {
            return nd_lane_abs(l->rows[i].total);
        }
    }
    return nd_lane_of(0);
}

static void build(const linkage *l) {
    gather_poses(l);
    for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
        build_rows(l, &l->blocks[i], &l->joints[i]);
        l->joints[i].load = impulse_size(total_impulse(l, &l->blocks[i], true));
        l->joints[i].cone_load = cone_impulse(l, &l->blocks[i]);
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

// Solves again the linkages that a contact has just struck hard, and leaves the others as they
// were.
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
