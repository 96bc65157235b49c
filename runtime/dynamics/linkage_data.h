// The working data for a batch of linkages, ND_LANES wide. Only joint_kernel.c uses it.
#ifndef ND_LINKAGE_DATA_H
#define ND_LINKAGE_DATA_H

#include "body_lanes.h"
#include "joint_geometry.h"
#include "joint_kernel.h"
#include "lane_double.h"

typedef struct lane_body {
    uint32_t slots[ND_LANES];
    uint32_t read_only; // Bit i is set if lane i's body must not be written.
    nd_lane3 inverse_mass;
    nd_lane_sym3 inverse_inertia;
    nd_lane_sym3 steady_inverse; // The inverse of the inertia plus `added_inertia`.
    lane_spatial incoming;       // The velocity as this pass found it.
    lane_spatial velocity;       // The velocity that the rows are solved against.
    lane_spatial held;           // The velocity as the last pass left it.
    lane_spatial applied;        // What the linkage has added to the velocity in this substep.
    // See linkage_stiffness.h for these.
    nd_lane stiffness, held_stiffness, needed_stiffness;
    nd_lane_sym3 added_inertia;
    nd_lane_quat rotation;
    nd_lane3 travel;
} lane_body;

typedef struct lane_joint {
    lane_frames now;
    nd_lane load, held_load; // The linear impulse that the stabilising inertia is sized for.
    nd_lane cone_load;       // The impulse of a ball joint's cone, when the rows were built.
    nd_lane new_load;        // The linear impulse that this pass has found.
    nd_lane leverage[2];     // How much stiffness each unit of `load` gives each body.
    nd_lane force, torque;   // The peak impulses so far.
    nd_mask broken;
    bool breakable; // Whether the joint can break in any lane.
    nd_lane break_force, break_torque;
    // For a ball joint: its friction's angular impulse on B, the part of that which has been
    // applied in this substep, and its limit.
    nd_lane3 friction, applied_friction;
    nd_lane max_friction;
    lane_anchors anchors;
    nd_lane angles[3], turns[3];
    nd_lane_quat target; // For a ball joint: the frame that B's is driven to, within A's.
} lane_joint;

// One constraint. With linear velocities v and angular velocities w, its speed is
// linear . (vB - vA) + angular[1] . wB - angular[0] . wA. The solver looks for the impulse, from
// `low` to `high`, at which speed + compliance * impulse = target.
typedef struct lane_row {
    nd_lane3 linear, angular[2];
    nd_lane value; // The coordinate now, in metres or radians.
    nd_lane target, compliance, low, high;
    nd_lane impulse; // What the row has applied in this substep.
    nd_lane total; // What `impulse` will be after this pass. Between passes, the last such result.
    nd_lane guess; // What `total` was before this pass.
    nd_lane shortfall; // How far the speed is from the target, before this pass's impulses.
    nd_mask active;    // Where the row is solved for. Elsewhere its impulse is at a bound.
    nd_mask factored;  // What `active` was when the matrix was last factored.
    nd_mask upper;     // For a limit: where it is the upper one that acts in this substep.
    nd_lane terms[ND_ROW_TERMS];
} lane_row;

typedef struct linkage_flags {
    _Alignas(ND_CACHE_LINE) bool factored; // Whether `factors` is of the present matrix.
    bool steadied;                         // Whether any body has added inertia.
} linkage_flags;

// A batch, with its pattern and its working data found.
typedef struct linkage {
    const nd_joint_job *job;
    const nd_linkage_batch *batch;
    const nd_linkage_pattern *pattern;
    const nd_pattern_block *blocks;
    const nd_joint_row *kinds;
    const uint32_t *indices;
    float substep;

    linkage_flags *flags;
    lane_body *bodies;
    lane_joint *joints;
    lane_row *rows;
    bool *in_use; // For each row: whether it was active in any lane when it was last factored.
    bool *stale;  // For each row: whether its column must be factored again.
    // These need doubles: a long chain, or a heavy load on light links, makes the matrix too
    // ill-conditioned for floats.
    nd_lane_double *matrix;  // J M^-1 J^T, for the Jacobian J and the masses M.
    nd_lane_double *factors; // L D L^T of the active rows: L D under the diagonal, 1 / D on it.
    nd_lane_double *changes; // For each row: its `total` less its `impulse`, before rounding.
    nd_lane_double *scratch; // An entry for each row, or six for each row that acts on one body.
} linkage;

ND_INLINE size_t scratch_count(const nd_linkage_pattern *pattern) {
    size_t for_body = 6 * (size_t)pattern->most_ends;
    return for_body > pattern->row_count ? for_body : pattern->row_count;
}

ND_INLINE size_t whole_lines(size_t bytes) {
    return bytes + -bytes % ND_CACHE_LINE;
}

ND_INLINE size_t float_bytes(const nd_linkage_pattern *pattern) {
    return whole_lines(sizeof(linkage_flags) + pattern->body_count * sizeof(lane_body) +
                       pattern->joint_count * sizeof(lane_joint) +
                       pattern->row_count * (sizeof(lane_row) + 2 * sizeof(bool)));
}

static size_t linkage_bytes(const nd_linkage_pattern *pattern) {
    size_t doubles = 2 * (size_t)pattern->entry_count + pattern->row_count + scratch_count(pattern);
    return float_bytes(pattern) + whole_lines(doubles * sizeof(nd_lane_double));
}

ND_INLINE linkage find_linkage(const nd_joint_job *job, const nd_linkage_batch *batch) {
    const nd_linkage_pattern *pattern = &job->patterns[batch->pattern];
    linkage l = {job,
                 batch,
                 pattern,
                 job->store->blocks.items + pattern->first_block,
                 job->store->rows.items + pattern->first_row,
                 job->store->indices.items,
                 job->contacts->substep,
                 .flags = (linkage_flags *)(job->memory + batch->memory)};
    l.bodies = (lane_body *)(l.flags + 1);
    l.joints = (lane_joint *)(l.bodies + pattern->body_count);
    l.rows = (lane_row *)(l.joints + pattern->joint_count);
    l.in_use = (bool *)(l.rows + pattern->row_count);
    l.stale = l.in_use + pattern->row_count;
    l.matrix = (nd_lane_double *)((char *)l.flags + float_bytes(pattern));
    l.factors = l.matrix + pattern->entry_count;
    l.changes = l.factors + pattern->entry_count;
    l.scratch = l.changes + pattern->row_count;
    return l;
}

// Returns the joint that a block stands for in one lane. Unused lanes repeat the last used one.
ND_INLINE nd_joint_record *record_of(const linkage *l, const nd_pattern_block *block,
                                     uint32_t lane) {
    uint32_t own = lane < l->batch->used ? lane : l->batch->used - 1;
    return &l->job->scene->joints
                .items[l->job->members[l->batch->first_member + own * l->pattern->joint_count +
                                       block->member]];
}

// Whether this pass is the first of a substep.
ND_INLINE bool begins_substep(const linkage *l) {
    return l->job->stage == ND_JOINTS_SOLVE && nd_is_first_pass(l->job);
}

ND_INLINE bool is_linear(nd_joint_row kind) {
    return kind.coordinate < ND_FIRST_ANGLE;
}

// Whether a row is one of three that act on a ball joint's whole rotation.
ND_INLINE bool is_ball_drive(const nd_pattern_block *block, nd_joint_row kind) {
    return block->joint.layout.type == ND_JOINT_BALL && kind.coordinate == ND_BALL_DRIVE;
}

// Whether a row's impulse has bounds that it can reach.
ND_INLINE bool is_bounded(nd_joint_row kind) {
    return kind.law != ND_LAW_LOCK && kind.law != ND_LAW_SPRING && kind.law != ND_LAW_SWAY;
}

ND_INLINE nd_lane row_speed(const lane_row *row, nd_joint_row kind, const lane_spatial *a,
                            const lane_spatial *b) {
    if (!is_linear(kind)) {
        return nd_dot3(row->angular[1], nd_sub3(b->angular, a->angular));
    }
    return nd_dot3(row->linear, nd_sub3(b->linear, a->linear)) +
           (nd_dot3(row->angular[1], b->angular) - nd_dot3(row->angular[0], a->angular));
}

#endif
