// Solves the plain ball joints of a mesh, ND_LANES at a time. Only joint_kernel.c uses it.
//
// Such a joint only holds two points together, and a net has thousands. These take the same stages
// as any other joint of a mesh, in a tenth of the memory.
#ifndef ND_POINT_JOINTS_H
#define ND_POINT_JOINTS_H

#include "body_lanes.h"
#include "joint_geometry.h"
#include "joint_kernel.h"
#include "point_response.h"

typedef struct point_body {
    nd_lane3 arm; // From the centre of mass to the anchor.
    nd_lane3 inverse_mass;
    nd_lane_sym3 inverse_inertia;
    nd_lane3 applied_spin; // What the joint has added to the angular velocity in this substep.
    uint32_t slots[ND_LANES];
} point_body;

typedef struct point_joints {
    _Alignas(ND_CACHE_LINE) point_body bodies[2];
    nd_lane_sym3 factors; // Of the response.
    nd_lane3 target;      // The velocity of B's anchor against A's, for the solving stage.
    nd_lane3 impulse;     // On B, in this substep.
    uint32_t read_only[2];
    bool breakable; // Whether the joint can break in any lane.
    nd_mask broken;
    nd_lane break_force, peak_impulse;
    nd_lane3 local_arms[2], offset; // As in lane_anchors.
} point_joints;

ND_INLINE nd_joint_record *point_record(const nd_joint_job *job, const nd_linkage_batch *batch,
                                        uint32_t lane) {
    uint32_t own = lane < batch->used ? lane : batch->used - 1;
    return &job->scene->joints.items[job->members[batch->first_member + own]];
}

// Builds the joints for the bodies' present poses and velocities.
static void build_points(const nd_joint_job *job, point_joints *p, const lane_spatial v[2]) {
    float substep = job->contacts->substep;
    nd_lane3 anchors[2], drifts[2];
    nd_lane_sym3 response = {0};
    for (int side = 0; side < 2; side++) {
        point_body *body = &p->bodies[side];
        float *records[ND_LANES];
        find_records(records, job->bodies, sizeof *job->bodies, body->slots);
        body->arm = nd_rotate3(nd_gather(records, 0), p->local_arms[side]);
        gather_mass(records, FLOAT_OFFSET(nd_joint_body, mass), &body->inverse_mass,
                    &body->inverse_inertia);
        add_point_response(&response, body->inverse_mass, &body->inverse_inertia, body->arm);
        find_records(records, job->contacts->displacements, sizeof(nd_spatial_vector), body->slots);
        anchors[side] = nd_add3(nd_gather(records, 0).xyz, body->arm);
        drifts[side] = centripetal(v[side].angular, body->arm, substep);
    }
    p->factors = factorize_point(response);
    nd_lane3 gap = nd_add3(p->offset, nd_sub3(anchors[1], anchors[0]));
    p->target =
        nd_add_scaled3(nd_limit_length3(nd_scale3(gap, nd_lane_of(-job->linear_softness.bias_rate)),
                                        nd_lane_of(ND_MAX_CORRECTION)),
                       nd_sub3(drifts[0], drifts[1]), nd_lane_of(0.5f * substep));
}

// Adds to the joints' impulse, and writes the bodies' velocities.
ND_INLINE void apply_points(const nd_joint_job *job, point_joints *p, const lane_spatial v[2],
                            nd_lane3 change) {
    p->impulse = nd_add3(p->impulse, change);
    UNROLL for (int side = 1; side >= 0; side--) {
        point_body *body = &p->bodies[side];
        nd_lane3 spin = nd_sym_apply3(&body->inverse_inertia, nd_cross3(body->arm, change));
        body->applied_spin = nd_add3(body->applied_spin, spin);
        scatter_spatial(
            job->contacts->velocities, body->slots, p->read_only[side],
            (lane_spatial){nd_add3(v[side].linear, nd_multiply3(change, body->inverse_mass)),
                           nd_add3(v[side].angular, spin)});
        change = nd_negate3(change);
    }
}

ND_INLINE void gather_point_velocities(const nd_joint_job *job, const point_joints *p,
                                       lane_spatial v[2]) {
    UNROLL for (int side = 0; side < 2; side++) {
        v[side] = gather_spatial(job->contacts->velocities, sizeof(nd_spatial_vector),
                                 p->bodies[side].slots);
    }
}

// Reads the joints, and applies their last impulses as a warm start.
static void load_points(const nd_joint_job *job, const nd_linkage_batch *batch, point_joints *p) {
    const nd_scene *scene = job->scene;
    lane_anchors anchors;
    nd_lane3 impulse = {0};
    p->read_only[0] = p->read_only[1] = 0;
    p->breakable = false;
    for (uint32_t lane = 0; lane < ND_LANES; lane++) {
        const nd_joint_record *record = point_record(job, batch, lane);
        bool moves[2];
        for (int side = 0; side < 2; side++) {
            uint32_t slot = p->bodies[side].slots[lane] = nd_slot_of(scene, record->bodies[side]);
            p->read_only[side] |=
                (uint32_t)(lane >= batch->used || job->bodies[slot].mass.mass == 0) << lane;
            moves[side] = slot != 0;
        }
        load_anchors(&anchors, (int)lane, scene, record, moves);
        nd_set_lane3(&impulse, (int)lane,
                     (nd_vec3){record->impulses[0], record->impulses[1], record->impulses[2]});
        p->breakable |= record->breakable;
        p->break_force[lane] = record->breakable ? record->settings.break_force : INFINITY;
    }
    for (int side = 0; side < 2; side++) {
        p->local_arms[side] = anchors.arms[side];
        p->bodies[side].applied_spin = (nd_lane3){0};
    }
    p->offset = anchors.offset;
    p->broken = (nd_mask){0};
    p->peak_impulse = nd_lane_of(0);
    impulse = nd_scale3(impulse, nd_lane_of(job->contacts->substep / scene->substep));

    // Other joints have already warm-started these bodies, so the drift is of their free motion.
    lane_spatial v[2];
    for (int side = 0; side < 2; side++) {
        v[side] = gather_spatial(job->contacts->integration, sizeof(nd_integration_terms),
                                 p->bodies[side].slots);
    }
    build_points(job, p, v);
    gather_point_velocities(job, p, v);
    p->impulse = (nd_lane3){0};
    apply_points(job, p, v, impulse);
}

static void save_points(const nd_joint_job *job, const nd_linkage_batch *batch,
                        const point_joints *p) {
    float substep = job->contacts->substep, scale = job->scene->substep / substep;
    for (uint32_t lane = 0; lane < batch->used; lane++) {
        nd_joint_record *record = point_record(job, batch, lane);
        record->broken = p->broken[lane] != 0;
        record->force = nd_min(p->peak_impulse[lane] / substep, FLT_MAX);
        record->torque = 0;
        record->impulses[0] = p->impulse.x[lane] * scale;
        record->impulses[1] = p->impulse.y[lane] * scale;
        record->impulses[2] = p->impulse.z[lane] * scale;
    }
}

// Takes back the joints' part of the warm start that begins each substep, as a linkage does.
ND_INLINE void begin_point_substep(point_joints *p, lane_spatial v[2]) {
    v[0].linear = nd_add3(v[0].linear, nd_multiply3(p->impulse, p->bodies[0].inverse_mass));
    v[1].linear = nd_sub3(v[1].linear, nd_multiply3(p->impulse, p->bodies[1].inverse_mass));
    p->impulse = (nd_lane3){0};
    UNROLL for (int side = 0; side < 2; side++) {
        v[side].angular = nd_sub3(v[side].angular, p->bodies[side].applied_spin);
        p->bodies[side].applied_spin = (nd_lane3){0};
    }
}

static void run_point_joints(const nd_joint_job *job, const nd_linkage_batch *batch) {
    point_joints *p = (point_joints *)(job->memory + batch->memory);
    if (job->stage == ND_JOINTS_LOAD) {
        load_points(job, batch, p);
        return;
    }
    bool solving = job->stage == ND_JOINTS_SOLVE;
    lane_spatial v[2];
    gather_point_velocities(job, p, v);
    if (nd_is_first_pass(job) && solving) {
        begin_point_substep(p, v);
    } else if (nd_is_first_pass(job)) {
        build_points(job, p, v);
    }
    nd_lane3 closing = nd_sub3(nd_add3(v[0].linear, nd_cross3(v[0].angular, p->bodies[0].arm)),
                               nd_add3(v[1].linear, nd_cross3(v[1].angular, p->bodies[1].arm)));
    nd_lane3 shortfall = solving ? nd_add3(closing, p->target) : closing,
             total = nd_add3(p->impulse, substitute_point(&p->factors, shortfall));
    if (solving) {
        total = nd_scale3(total, nd_lane_of(job->linear_softness.mass_scale));
    }
    if (p->breakable && nd_is_last_pass(job, batch)) {
        p->broken |= impulse_size(total) > p->break_force * job->contacts->substep;
    }
    nd_mask holds =
        ~p->broken & (nd_dot3(shortfall, shortfall) < ND_DIVERGED_SPEED * ND_DIVERGED_SPEED);
    apply_points(job, p, v, nd_sub3(nd_select3(holds, total, (nd_lane3){0}), p->impulse));
    if (!solving && nd_is_last_pass(job, batch)) {
        p->peak_impulse = nd_lane_max(impulse_size(p->impulse), p->peak_impulse);
        if (job->substeps_left == 0) {
            save_points(job, batch, p);
        }
    }
}

#endif
