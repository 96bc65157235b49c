// Solves joints with a block solver.
//
// A joint's locked rows are solved together, exactly. Its limits, motor and spring then act on the
// one motion that those rows allow, so they see the true effective mass, such as the inertia of a
// door about its hinge.
//
// Unlike a contact's, a joint's rows are rebuilt in every substep, since a joint may rotate a long
// way in one tick. Joints are solved in order, on one thread.
#include "joint_solver.h"

#include "free_linkage.h"

// A joint's position error is corrected by a soft constraint, as a contact's overlap is. These are
// its frequencies, as fractions of the substep rate, and its damping ratios. Bending travels along
// a chain far more slowly than tension does, so angular rows must be softer: any stiffer, and
// chains of hinges or welds shake themselves apart.
#define LINEAR_STIFFNESS 0.65f
#define LINEAR_DAMPING 20.0f
#define ANGULAR_STIFFNESS 0.3f
#define ANGULAR_DAMPING 10.0f
// Iterations over all joints in each stage, alternately forward and backward. A load travels along
// a chain one joint at a time.
#define PASSES 6
// A body must have this many times the inertia at which its joints' forces would turn it by a
// radian in one substep. See add_stabilising_inertia.
#define INERTIA_SAFETY_FACTOR 6.0f
// A position error is corrected no faster than this, in m/s or rad/s.
#define MAX_CORRECTION 10.0f
// A row whose pivot is less than this fraction of its diagonal entry is redundant, given the rows
// before it, and is dropped. Axis locks and bodies that cannot move make such rows.
#define MIN_PIVOT 1e-6
// Joints that cannot all be satisfied, such as a chain that kinematic bodies pull apart, can
// diverge. No valid impulse changes a velocity by this much, in m/s or rad/s.
#define DIVERGED_SPEED 1e10f

typedef struct joint_softness {
    nd_softness linear, angular;
} joint_softness;

static nd_softness softness_of(const joint_softness *soft, const nd_jacobian_row *row) {
    return nd_is_zero(row->linear) ? soft->angular : soft->linear;
}

// Applies an impulse to a joint's bodies. A joint that has diverged is reset instead. If its
// impulse reached infinity, it would put NaN in slot 0, which all static bodies share, and from
// there in everything.
static void apply_impulse(const nd_joint_job *job, nd_joint_constraint *constraint,
                          nd_joint_impulse impulse) {
    const nd_spatial_vector changes[2] = {
        nd_velocity_change(&job->bodies->masses[constraint->slots[0]], impulse.linear,
                           impulse.angular_a),
        nd_velocity_change(&job->bodies->masses[constraint->slots[1]], impulse.linear,
                           impulse.angular_b)};
    nd_vec3 size = nd_add(nd_add(nd_abs(changes[0].linear), nd_abs(changes[0].angular)),
                          nd_add(nd_abs(changes[1].linear), nd_abs(changes[1].angular)));
    if (!(size.x + size.y + size.z < DIVERGED_SPEED)) {
        memset(job->scene->joints.items[constraint->joint].impulses, 0,
               ND_JOINT_IMPULSES * sizeof(float));
        constraint->applied = (nd_joint_impulse){0};
        return;
    }
    for (int side = 0; side < 2; side++) {
        nd_spatial_vector *velocity = &job->bodies->velocities[constraint->slots[side]],
                          change = changes[side];
        velocity->linear = nd_add_scaled(velocity->linear, change.linear, side ? 1 : -1);
        velocity->angular = nd_add_scaled(velocity->angular, change.angular, side ? 1 : -1);
    }
    constraint->applied =
        (nd_joint_impulse){nd_add(constraint->applied.linear, impulse.linear),
                           nd_add(constraint->applied.angular_a, impulse.angular_a),
                           nd_add(constraint->applied.angular_b, impulse.angular_b)};
}

// Returns `impulse` plus the effect of the given impulses along the first `count` rows.
static nd_joint_impulse add_rows(nd_joint_impulse impulse, const nd_jacobian_row *rows,
                                 const float *impulses, int count) {
    for (int i = 0; i < count; i++) {
        impulse =
            (nd_joint_impulse){nd_add_scaled(impulse.linear, rows[i].linear, impulses[i]),
                               nd_add_scaled(impulse.angular_a, rows[i].angular_a, impulses[i]),
                               nd_add_scaled(impulse.angular_b, rows[i].angular_b, impulses[i])};
    }
    return impulse;
}

static nd_joint_impulse negated(nd_joint_impulse impulse) {
    return (nd_joint_impulse){nd_negate(impulse.linear), nd_negate(impulse.angular_a),
                              nd_negate(impulse.angular_b)};
}

static float speed_of(const nd_joint_job *job, const nd_joint_constraint *constraint,
                      const nd_jacobian_row *row) {
    nd_spatial_vector a = job->bodies->velocities[constraint->slots[0]],
                      b = job->bodies->velocities[constraint->slots[1]];
    return nd_row_speed(row, (nd_velocity){a.linear, a.angular},
                        (nd_velocity){b.linear, b.angular});
}

// A dot product in doubles, because a light body on a long arm makes rows that are nearly parallel.
static double double_dot(nd_vec3 a, nd_vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

// Computes a constraint's `factors`, by an L D L^T decomposition, and its `lock_response`.
static void factorize(const nd_joint_job *job, nd_joint_constraint *constraint) {
    const nd_jacobian_row *rows = constraint->rows.rows;
    int locked_count = constraint->rows.locked_count;
    double lower[ND_MAX_LOCKED_ROWS + 1][ND_MAX_LOCKED_ROWS + 1] = {{0}},
                                                              pivots[ND_MAX_LOCKED_ROWS + 1] = {0};
    for (int i = 0; i <= locked_count; i++) {
        nd_spatial_vector a = nd_velocity_change(&job->bodies->masses[constraint->slots[0]],
                                                 rows[i].linear, rows[i].angular_a);
        nd_spatial_vector b = nd_velocity_change(&job->bodies->masses[constraint->slots[1]],
                                                 rows[i].linear, rows[i].angular_b);
        for (int k = 0; k <= i; k++) {
            double entry = double_dot(rows[k].linear, nd_add(a.linear, b.linear)) +
                           double_dot(rows[k].angular_a, a.angular) +
                           double_dot(rows[k].angular_b, b.angular);
            double remaining = entry;
            for (int j = 0; j < k; j++) {
                remaining -= lower[i][j] * lower[k][j] * pivots[j];
            }
            pivots[k] = k < i                                                ? pivots[k]
                        : remaining > MIN_PIVOT * entry && remaining > 1e-30 ? remaining
                                                                             : 0;
            lower[i][k] = pivots[k] > 0 ? (k < i ? remaining : 1) / pivots[k] : 0;
            constraint->factors[i][k] = (float)lower[i][k];
        }
    }
    for (int i = locked_count - 1; i >= 0; i--) {
        constraint->lock_response[i] = -constraint->factors[locked_count][i];
        for (int k = i + 1; k < locked_count; k++) {
            constraint->lock_response[i] -=
                constraint->factors[k][i] * constraint->lock_response[k];
        }
    }
}

// Rebuilds a joint's rows for the bodies' current poses.
static void rebuild_rows(const nd_joint_job *job, nd_joint_constraint *constraint) {
    const nd_joint_record *joint = &job->scene->joints.items[constraint->joint];
    nd_pose centers[2] = {0};
    for (int side = joint->bodies[0] == ND_NONE; side < 2; side++) {
        nd_pose start = job->scene->bodies.items[joint->bodies[side]].pose;
        nd_spatial_vector displacement = job->bodies->displacements[constraint->slots[side]];
        const nd_gyro_state *gyro = &job->gyro_states[constraint->slots[side]];
        centers[side] = (nd_pose){
            nd_offset(start.position, displacement.linear),
            gyro->inertia
                ? gyro->rotation
                : nd_quat_add_rotation(start.rotation,
                                       nd_limit_length(displacement.angular, ND_MAX_SPIN))};
    }
    nd_build_joint_rows(job->scene, joint, centers, &constraint->rows);
    factorize(job, constraint);
}

// Replaces the impulse that a joint has applied in this substep with the same impulses along its
// current rows.
//
// Doing that after the bodies have moved takes an impulse back at other places than where it was
// given. That damps all rotation under load, which lets chains and bridges settle, but it also
// drains angular momentum. So a free linkage does it only as a substep begins, before they move.
static void realign_impulse(const nd_joint_job *job, nd_joint_constraint *constraint) {
    const float *impulses = job->scene->joints.items[constraint->joint].impulses;
    float free_impulse = impulses[ND_JOINT_SPRING] + impulses[ND_JOINT_MOTOR] +
                         impulses[ND_JOINT_LOW] + impulses[ND_JOINT_HIGH];
    nd_joint_impulse impulse = add_rows(negated(constraint->applied), constraint->rows.rows,
                                        impulses, constraint->rows.locked_count);
    apply_impulse(
        job, constraint,
        add_rows(impulse, &constraint->rows.rows[constraint->rows.locked_count], &free_impulse, 1));
}

// The velocity with which a soft constraint corrects a position error.
static float bias_velocity(float error, nd_softness softness) {
    return nd_clamp(error * softness.bias_rate, -MAX_CORRECTION, MAX_CORRECTION);
}

// Solves all locked rows at once, by forward and back substitution.
static void solve_locked_rows(const nd_joint_job *job, nd_joint_constraint *constraint,
                              float *impulses, const joint_softness *soft) {
    int locked_count = constraint->rows.locked_count;
    float x[ND_MAX_LOCKED_ROWS] = {0};
    for (int i = 0; i < locked_count; i++) {
        x[i] = speed_of(job, constraint, &constraint->rows.rows[i]) +
               bias_velocity(constraint->rows.rows[i].value,
                             softness_of(soft, &constraint->rows.rows[i]));
        for (int k = 0; k < i; k++) {
            x[i] -= constraint->factors[i][k] * x[k];
        }
    }
    for (int i = locked_count - 1; i >= 0; i--) {
        x[i] *= constraint->factors[i][i];
        for (int k = i + 1; k < locked_count; k++) {
            x[i] -= constraint->factors[k][i] * x[k];
        }
    }
    for (int i = 0; i < locked_count; i++) {
        nd_softness softness = softness_of(soft, &constraint->rows.rows[i]);
        x[i] = -softness.mass_scale * x[i] - softness.impulse_scale * impulses[i];
        impulses[i] += x[i];
    }
    apply_impulse(job, constraint,
                  add_rows((nd_joint_impulse){0}, constraint->rows.rows, x, locked_count));
}

// Drives the speed of the free coordinate toward `-bias`. The accumulated impulse number `which` is
// kept from `low` to `high`.
static void solve_free_row(const nd_joint_job *job, nd_joint_constraint *constraint, int which,
                           float bias, nd_softness softness, float low, float high) {
    float *impulses = job->scene->joints.items[constraint->joint].impulses;
    int locked_count = constraint->rows.locked_count;
    float speed = speed_of(job, constraint, &constraint->rows.rows[locked_count]);
    float wanted =
        impulses[which] -
        softness.mass_scale * constraint->factors[locked_count][locked_count] * (speed + bias) -
        softness.impulse_scale * impulses[which];
    float changes[ND_MAX_LOCKED_ROWS + 1] = {0},
                                       change = nd_clamp(wanted, low, high) - impulses[which];
    for (int i = 0; i < locked_count; i++) {
        changes[i] = constraint->lock_response[i] * change;
        impulses[i] += changes[i];
    }
    changes[locked_count] = change;
    impulses[which] += change;
    apply_impulse(
        job, constraint,
        add_rows((nd_joint_impulse){0}, constraint->rows.rows, changes, locked_count + 1));
}

static void solve_joint(const nd_joint_job *job, nd_joint_constraint *constraint,
                        const joint_softness *soft) {
    const nd_softness rigid = {0, 1, 0},
                      softness =
                          softness_of(soft, &constraint->rows.rows[constraint->rows.locked_count]);
    nd_joint_record *joint = &job->scene->joints.items[constraint->joint];
    const nd_joint_settings *settings = &joint->settings;
    float substep = job->bodies->substep,
          position = constraint->rows.rows[constraint->rows.locked_count].value;
    solve_locked_rows(job, constraint, joint->impulses, soft);
    if (settings->spring_frequency > 0) {
        nd_softness spring =
            nd_make_softness(settings->spring_frequency, settings->spring_damping, substep);
        // The spring uses the position at the start of the substep, in the relaxing pass too.
        solve_free_row(job, constraint, ND_JOINT_SPRING,
                       (constraint->start_position - settings->spring_target) * spring.bias_rate,
                       spring, -FLT_MAX, FLT_MAX);
    }
    if (settings->motor_force > 0) {
        solve_free_row(job, constraint, ND_JOINT_MOTOR, -settings->motor_speed, rigid,
                       -settings->motor_force * substep, settings->motor_force * substep);
    }
    for (int high = joint->type == ND_JOINT_BALL; settings->limited && high < 2; high++) {
        float error = position - (high ? settings->high : settings->low);
        bool within = high ? error < 0 : error > 0;
        solve_free_row(job, constraint, high ? ND_JOINT_HIGH : ND_JOINT_LOW,
                       within ? error / substep : bias_velocity(error, softness),
                       within ? rigid : softness, high ? -FLT_MAX : 0, high ? 0 : FLT_MAX);
    }
}

static void solve_all(const nd_joint_job *job, joint_softness soft) {
    for (int pass = 0; pass < PASSES; pass++) {
        for (uint32_t i = 0; i < job->count; i++) {
            nd_joint_constraint *constraint = &job->constraints[pass % 2 ? job->count - 1 - i : i];
            if (!constraint->broken) {
                solve_joint(job, constraint, &soft);
            }
        }
    }
}

// A force on a lever arm acts as a torsion spring, whose stiffness is the force times the arm. On a
// small bead in a taut chain, that spring is far too fast for the substep, and shakes the chain
// apart. So the body is given the extra inertia that it needs for this tick (after Andrews,
// Teichmann and Kry, Geometric Stiffness, 2017).
static void add_stabilising_inertia(const nd_joint_job *job, uint32_t index) {
    const nd_scene *scene = job->scene;
    const nd_rigid_body *body = &scene->bodies.items[index];
    float stiffness = 0;
    for (uint32_t end = body->first_joint; end != ND_NONE; end = nd_next_joint(scene, end)) {
        const nd_joint_record *joint = &scene->joints.items[end / 2];
        stiffness += joint->force * nd_length(nd_sub(nd_to_vec3(joint->frames[end % 2].position),
                                                     body->local_center));
    }
    nd_inverse_mass *mass = &job->bodies->masses[scene->slots.items[index]];
    // The body's own axes give the same figure however the scene is turned. Locks are in world
    // axes.
    const nd_sym3 *local = &nd_inertia_of(body)->inverse;
    float largest_inverse =
        body->settings.lock_rotation != 0
            ? nd_max_component((nd_vec3){mass->xx, mass->yy, mass->zz})
            : mass->mass * nd_max_component((nd_vec3){local->xx, local->yy, local->zz});
    float shortfall = INERTIA_SAFETY_FACTOR * job->bodies->substep * job->bodies->substep *
                          stiffness * largest_inverse -
                      1;
    if (shortfall > 0.01f) {
        // With M the inverse inertia and c the added inertia, the new inverse is (1 + c M)^-1 M.
        float added = nd_min(shortfall, 1e6f) / largest_inverse;
        nd_sym3 s = nd_sym_inverse((nd_sym3){1 + added * mass->xx, 1 + added * mass->yy,
                                             1 + added * mass->zz, added * mass->xy,
                                             added * mass->xz, added * mass->yz});
        nd_vec3 x = nd_sym_apply(&s, (nd_vec3){mass->xx, mass->xy, mass->xz}),
                y = nd_sym_apply(&s, (nd_vec3){mass->xy, mass->yy, mass->yz});
        *mass = (nd_inverse_mass){
            x.x,        y.y,         nd_sym_apply(&s, (nd_vec3){mass->xz, mass->yz, mass->zz}).z,
            mass->mass, x.y,         x.z,
            y.z,        mass->locked};
    }
}

void nd_prepare_joints(const nd_joint_job *job) {
    for (uint32_t i = 0; i < 2 * job->count; i++) {
        uint32_t end = 2 * job->constraints[i / 2].joint + i % 2,
                 body = job->scene->joints.items[end / 2].bodies[end % 2];
        if (body != ND_NONE && job->scene->bodies.items[body].first_joint == end) {
            add_stabilising_inertia(job, body);
        }
    }
    for (nd_joint_constraint *constraint = job->constraints;
         job->count > 0 && constraint < job->constraints + job->count; constraint++) {
        nd_joint_record *joint = &job->scene->joints.items[constraint->joint];
        *constraint = (nd_joint_constraint){constraint->joint,
                                            .slots = {nd_slot_of(job->scene, joint->bodies[0]),
                                                      nd_slot_of(job->scene, joint->bodies[1])}};
        joint->force = joint->torque = 0;
        rebuild_rows(job, constraint);
        realign_impulse(job, constraint);
    }
}

// Converts an impulse to the size of its force. On a very heavy body, that can be too large to
// square in a float.
static float load_of(nd_vec3 impulse, float substep) {
    float load = nd_length(impulse) / substep;
    return load < FLT_MAX ? load
                          : (float)fmin(sqrt(double_dot(impulse, impulse)) / substep, FLT_MAX);
}

// Records a joint's load, and breaks the joint if that is too high. Its impulse in this substep is
// then undone, so that it does not slow whatever broke it.
static void check_breaking(const nd_joint_job *job, nd_joint_constraint *constraint) {
    nd_joint_record *joint = &job->scene->joints.items[constraint->joint];
    nd_vec3 twist = nd_sub(constraint->applied.angular_b,
                           nd_cross(constraint->rows.arm_b, constraint->applied.linear));
    joint->force = nd_max(joint->force, load_of(constraint->applied.linear, job->bodies->substep));
    joint->torque = nd_max(joint->torque, load_of(twist, job->bodies->substep));
    constraint->broken =
        joint->force > joint->settings.break_force || joint->torque > joint->settings.break_torque;
    if (constraint->broken) {
        apply_impulse(job, constraint, negated(constraint->applied));
    }
}

void nd_solve_joints(const nd_joint_job *job) {
    for (uint32_t i = 0; i < job->count; i++) {
        nd_joint_constraint *constraint = &job->constraints[i];
        constraint->start_position = constraint->rows.rows[constraint->rows.locked_count].value;
        if (constraint->in_free_linkage && !constraint->broken) {
            realign_impulse(job, constraint);
        }
    }
    float substep = job->bodies->substep;
    solve_all(job, (joint_softness){
                       nd_make_softness(LINEAR_STIFFNESS / substep, LINEAR_DAMPING, substep),
                       nd_make_softness(ANGULAR_STIFFNESS / substep, ANGULAR_DAMPING, substep)});
    for (uint32_t i = 0; i < job->count; i++) {
        if (!job->constraints[i].broken) {
            check_breaking(job, &job->constraints[i]);
        }
    }
}

void nd_relax_joints(const nd_joint_job *job) {
    nd_turn_free_inertias(job);
    for (uint32_t i = 0; i < job->count; i++) {
        nd_joint_constraint *constraint = &job->constraints[i];
        if (constraint->broken) {
            continue;
        }
        rebuild_rows(job, constraint);
        if (!constraint->in_free_linkage) {
            realign_impulse(job, constraint);
        }
    }
    solve_all(job, (joint_softness){{0, 1, 0}, {0, 1, 0}});
}
