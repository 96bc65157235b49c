// A joint's locked rows are solved together, exactly. Its limits, motor and spring then act on the
// one motion that the locks allow, so they feel the true inertia of, say, a door about its hinge.
//
// Unlike a contact's, the rows are found afresh in every substep, since a joint may turn a long way
// in one tick. Joints go in order, on one thread.
#include "joint_solver.h"

// A joint that has come apart is a spring, as an overlap is. These are its frequency, as a share of
// the substep rate, and its damping ratio. Bending travels along a chain far more slowly than
// pulling does, so it must be softer: any stiffer, and chains of hinges or welds shake themselves
// apart.
#define PULL_STIFFNESS 0.65f
#define PULL_DAMPING 20.0f
#define BEND_STIFFNESS 0.3f
#define BEND_DAMPING 10.0f
// Passes over all joints in each stage, forward and back by turns. Load travels along a chain one
// joint at a time.
#define PASSES 6
// A body needs this many times the inertia at which its joints would turn it a radian in a substep.
#define STEADINESS 6.0f
// It closes no faster than this, in m/s or rad/s.
#define MAX_CORRECTION 10.0f
// A row that has under this share of its response left, once the rows before it hold, says nothing
// new. Axis locks and bodies that cannot move make such rows.
#define LEAST_PIVOT 1e-6
// Joints that cannot all hold, such as a chain pulled apart by kinematic bodies, can diverge. No
// sound push changes a velocity by this much, in m/s or rad/s.
#define DIVERGED_SPEED 1e10f

typedef struct springs {
    nd_softness pull, bend;
} springs;

static nd_softness softness_of(const springs *give, const nd_jacobian_row *row) {
    return nd_is_zero(row->linear) ? give->bend : give->pull;
}

static nd_spatial_vector response_to(const nd_inverse_mass *m, nd_vec3 linear, nd_vec3 angular) {
    nd_sym3 inertia = {m->xx, m->yy, m->zz, m->xy, m->xz, m->yz};
    return (nd_spatial_vector){nd_zero_locked_axes(nd_scale(linear, m->mass), (uint8_t)m->locked),
                               nd_sym_apply(&inertia, angular)};
}

// A joint that has diverged starts afresh. Were its push to reach infinity, it would make NaN of
// the slot that all ground shares, and so of everything in the world.
static void apply(const nd_joint_job *job, nd_joint_constraint *c, nd_joint_impulse push) {
    const nd_spatial_vector changes[2] = {
        response_to(&job->bodies->masses[c->slots[0]], push.linear, push.turn_a),
        response_to(&job->bodies->masses[c->slots[1]], push.linear, push.turn_b)};
    nd_vec3 size = nd_add(nd_add(nd_abs(changes[0].linear), nd_abs(changes[0].angular)),
                          nd_add(nd_abs(changes[1].linear), nd_abs(changes[1].angular)));
    if (!(size.x + size.y + size.z < DIVERGED_SPEED)) {
        memset(job->scene->joints.items[c->joint].impulses, 0, ND_JOINT_IMPULSES * sizeof(float));
        c->pushed = (nd_joint_impulse){0};
        return;
    }
    for (int side = 0; side < 2; side++) {
        nd_spatial_vector *velocity = &job->bodies->velocities[c->slots[side]],
                          change = changes[side];
        velocity->linear = nd_add_scaled(velocity->linear, change.linear, side ? 1 : -1);
        velocity->angular = nd_add_scaled(velocity->angular, change.angular, side ? 1 : -1);
    }
    c->pushed = (nd_joint_impulse){nd_add(c->pushed.linear, push.linear),
                                   nd_add(c->pushed.turn_a, push.turn_a),
                                   nd_add(c->pushed.turn_b, push.turn_b)};
}

// Adds an impulse on each of the first `count` rows to `push`.
static nd_joint_impulse add_rows(nd_joint_impulse push, const nd_jacobian_row *rows,
                                 const float *impulses, int count) {
    for (int i = 0; i < count; i++) {
        push = (nd_joint_impulse){nd_add_scaled(push.linear, rows[i].linear, impulses[i]),
                                  nd_add_scaled(push.turn_a, rows[i].turn_a, impulses[i]),
                                  nd_add_scaled(push.turn_b, rows[i].turn_b, impulses[i])};
    }
    return push;
}

static nd_joint_impulse undoing(nd_joint_impulse push) {
    return (nd_joint_impulse){nd_negate(push.linear), nd_negate(push.turn_a),
                              nd_negate(push.turn_b)};
}

static float speed_of(const nd_joint_job *job, const nd_joint_constraint *c,
                      const nd_jacobian_row *row) {
    nd_spatial_vector a = job->bodies->velocities[c->slots[0]],
                      b = job->bodies->velocities[c->slots[1]];
    return nd_row_speed(row, (nd_velocity){a.linear, a.angular},
                        (nd_velocity){b.linear, b.angular});
}

// In doubles, since a light body on a long arm makes rows that are nearly the same.
static double wide_dot(nd_vec3 a, nd_vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static void factorize(const nd_joint_job *job, nd_joint_constraint *c) {
    const nd_jacobian_row *rows = c->rows.rows;
    int locks = c->rows.locks;
    double lower[ND_MAX_LOCKED_ROWS + 1][ND_MAX_LOCKED_ROWS + 1] = {{0}},
                                                              pivots[ND_MAX_LOCKED_ROWS + 1] = {0};
    for (int i = 0; i <= locks; i++) {
        nd_spatial_vector a =
            response_to(&job->bodies->masses[c->slots[0]], rows[i].linear, rows[i].turn_a);
        nd_spatial_vector b =
            response_to(&job->bodies->masses[c->slots[1]], rows[i].linear, rows[i].turn_b);
        for (int k = 0; k <= i; k++) {
            double whole = wide_dot(rows[k].linear, nd_add(a.linear, b.linear)) +
                           wide_dot(rows[k].turn_a, a.angular) +
                           wide_dot(rows[k].turn_b, b.angular);
            double left = whole;
            for (int j = 0; j < k; j++) {
                left -= lower[i][j] * lower[k][j] * pivots[j];
            }
            pivots[k] = k < i ? pivots[k] : left > LEAST_PIVOT * whole && left > 1e-30 ? left : 0;
            lower[i][k] = pivots[k] > 0 ? (k < i ? left : 1) / pivots[k] : 0;
            c->factors[i][k] = (float)lower[i][k];
        }
    }
    for (int i = locks - 1; i >= 0; i--) {
        c->upkeep[i] = -c->factors[locks][i];
        for (int k = i + 1; k < locks; k++) {
            c->upkeep[i] -= c->factors[k][i] * c->upkeep[k];
        }
    }
}

// Finds the rows where the bodies are now, and swaps the impulse on the old rows for that on the
// new.
static void refresh(const nd_joint_job *job, nd_joint_constraint *c) {
    const nd_joint_record *joint = &job->scene->joints.items[c->joint];
    nd_pose centers[2] = {0};
    for (int side = joint->bodies[0] == ND_NONE; side < 2; side++) {
        nd_pose start = job->scene->bodies.items[joint->bodies[side]].pose;
        nd_spatial_vector moved = job->bodies->displacements[c->slots[side]];
        const nd_gyro_state *tumble = &job->tumbles[c->slots[side]];
        centers[side] =
            (nd_pose){nd_offset(start.position, moved.linear),
                      tumble->shape ? tumble->rotation
                                    : nd_quat_turn(start.rotation,
                                                   nd_limit_length(moved.angular, ND_MAX_SPIN))};
    }
    nd_build_joint_rows(job->scene, joint, centers, &c->rows);
    factorize(job, c);
    const float *impulses = joint->impulses;
    float free = impulses[ND_JOINT_SPRING] + impulses[ND_JOINT_MOTOR] + impulses[ND_JOINT_LOW] +
                 impulses[ND_JOINT_HIGH];
    nd_joint_impulse push = add_rows(undoing(c->pushed), c->rows.rows, impulses, c->rows.locks);
    apply(job, c, add_rows(push, &c->rows.rows[c->rows.locks], &free, 1));
}

static float correction(float error, nd_softness softness) {
    return nd_clamp(error * softness.bias_rate, -MAX_CORRECTION, MAX_CORRECTION);
}

static void solve_locks(const nd_joint_job *job, nd_joint_constraint *c, float *impulses,
                        const springs *give) {
    int locks = c->rows.locks;
    float x[ND_MAX_LOCKED_ROWS] = {0};
    for (int i = 0; i < locks; i++) {
        x[i] = speed_of(job, c, &c->rows.rows[i]) +
               correction(c->rows.rows[i].value, softness_of(give, &c->rows.rows[i]));
        for (int k = 0; k < i; k++) {
            x[i] -= c->factors[i][k] * x[k];
        }
    }
    for (int i = locks - 1; i >= 0; i--) {
        x[i] *= c->factors[i][i];
        for (int k = i + 1; k < locks; k++) {
            x[i] -= c->factors[k][i] * x[k];
        }
    }
    for (int i = 0; i < locks; i++) {
        nd_softness softness = softness_of(give, &c->rows.rows[i]);
        x[i] = -softness.mass_scale * x[i] - softness.impulse_scale * impulses[i];
        impulses[i] += x[i];
    }
    apply(job, c, add_rows((nd_joint_impulse){0}, c->rows.rows, x, locks));
}

// Drives the position's speed toward `-bias`, with a total impulse from `low` to `high`.
static void solve_free(const nd_joint_job *job, nd_joint_constraint *c, int which, float bias,
                       nd_softness softness, float low, float high) {
    float *impulses = job->scene->joints.items[c->joint].impulses;
    int locks = c->rows.locks;
    float speed = speed_of(job, c, &c->rows.rows[locks]);
    float wanted = impulses[which] -
                   softness.mass_scale * c->factors[locks][locks] * (speed + bias) -
                   softness.impulse_scale * impulses[which];
    float changes[ND_MAX_LOCKED_ROWS + 1] = {0},
                                       change = nd_clamp(wanted, low, high) - impulses[which];
    for (int i = 0; i < locks; i++) {
        changes[i] = c->upkeep[i] * change;
        impulses[i] += changes[i];
    }
    changes[locks] = change;
    impulses[which] += change;
    apply(job, c, add_rows((nd_joint_impulse){0}, c->rows.rows, changes, locks + 1));
}

static void solve_joint(const nd_joint_job *job, nd_joint_constraint *c, const springs *give) {
    const nd_softness rigid = {0, 1, 0}, softness = softness_of(give, &c->rows.rows[c->rows.locks]);
    nd_joint_record *joint = &job->scene->joints.items[c->joint];
    const nd_joint_settings *settings = &joint->settings;
    float substep = job->scene->substep, position = c->rows.rows[c->rows.locks].value;
    solve_locks(job, c, joint->impulses, give);
    if (settings->spring_frequency > 0) {
        nd_softness spring =
            nd_make_softness(settings->spring_frequency, settings->spring_damping, substep);
        // The spring belongs to where the substep began, in the relaxing pass too.
        solve_free(job, c, ND_JOINT_SPRING,
                   (c->sprung_from - settings->spring_target) * spring.bias_rate, spring, -FLT_MAX,
                   FLT_MAX);
    }
    if (settings->motor_force > 0) {
        solve_free(job, c, ND_JOINT_MOTOR, -settings->motor_speed, rigid,
                   -settings->motor_force * substep, settings->motor_force * substep);
    }
    for (int high = joint->type == ND_JOINT_BALL; settings->limited && high < 2; high++) {
        float error = position - (high ? settings->high : settings->low);
        bool within = high ? error < 0 : error > 0;
        solve_free(job, c, high ? ND_JOINT_HIGH : ND_JOINT_LOW,
                   within ? error / substep : correction(error, softness),
                   within ? rigid : softness, high ? -FLT_MAX : 0, high ? 0 : FLT_MAX);
    }
}

static void solve_all(const nd_joint_job *job, springs give) {
    for (int pass = 0; pass < PASSES; pass++) {
        for (uint32_t i = 0; i < job->count; i++) {
            nd_joint_constraint *c = &job->constraints[pass % 2 ? job->count - 1 - i : i];
            if (!c->broken) {
                solve_joint(job, c, &give);
            }
        }
    }
}

// A force on a lever arm is a spring against turning, of stiffness force times arm. On a small bead
// in a taut chain that spring is far too quick for the substep, and shakes the chain apart. So the
// body is lent the inertia that it lacks (after Andrews, Teichmann and Kry, Geometric Stiffness,
// 2017).
static void steady(const nd_joint_job *job, uint32_t index) {
    const nd_scene *scene = job->scene;
    const nd_rigid_body *body = &scene->bodies.items[index];
    float stiffness = 0;
    for (uint32_t end = body->first_joint; end != ND_NONE; end = nd_next_joint(scene, end)) {
        const nd_joint_record *joint = &scene->joints.items[end / 2];
        stiffness +=
            joint->force *
            nd_length(nd_sub(nd_round_point(joint->frames[end % 2].position), body->local_center));
    }
    nd_inverse_mass *m = &job->bodies->masses[scene->slots.items[index]];
    float loosest = nd_largest((nd_vec3){m->xx, m->yy, m->zz});
    float shortfall = STEADINESS * scene->substep * scene->substep * stiffness * loosest - 1;
    if (shortfall > 0.01f) {
        // With M the inverse inertia and c the loan, the new inverse is (1 + c M)^-1 M.
        float c = nd_min(shortfall, 1e6f) / loosest;
        nd_sym3 s = nd_sym_inverse((nd_sym3){1 + c * m->xx, 1 + c * m->yy, 1 + c * m->zz, c * m->xy,
                                             c * m->xz, c * m->yz});
        nd_vec3 x = nd_sym_apply(&s, (nd_vec3){m->xx, m->xy, m->xz}),
                y = nd_sym_apply(&s, (nd_vec3){m->xy, m->yy, m->yz});
        *m = (nd_inverse_mass){
            x.x, y.y,      nd_sym_apply(&s, (nd_vec3){m->xz, m->yz, m->zz}).z, m->mass, x.y, x.z,
            y.z, m->locked};
    }
}

void nd_prepare_joints(const nd_joint_job *job) {
    for (uint32_t i = 0; i < 2 * job->count; i++) {
        uint32_t end = 2 * job->constraints[i / 2].joint + i % 2,
                 body = job->scene->joints.items[end / 2].bodies[end % 2];
        if (body != ND_NONE && job->scene->bodies.items[body].first_joint == end) {
            steady(job, body);
        }
    }
    for (nd_joint_constraint *c = job->constraints;
         job->count > 0 && c < job->constraints + job->count; c++) {
        nd_joint_record *joint = &job->scene->joints.items[c->joint];
        *c = (nd_joint_constraint){c->joint, .slots = {nd_slot_of(job->scene, joint->bodies[0]),
                                                       nd_slot_of(job->scene, joint->bodies[1])}};
        joint->force = joint->torque = 0;
        refresh(job, c);
    }
}

// The load on a very heavy body can be too great to square in a float.
static float load_of(nd_vec3 impulse, float substep) {
    float load = nd_length(impulse) / substep;
    return load < FLT_MAX ? load : (float)fmin(sqrt(wide_dot(impulse, impulse)) / substep, FLT_MAX);
}

// A joint that breaks passes on nothing in that substep, so it does not slow what broke it.
static void weigh_load(const nd_joint_job *job, nd_joint_constraint *c) {
    nd_joint_record *joint = &job->scene->joints.items[c->joint];
    nd_vec3 twist = nd_sub(c->pushed.turn_b, nd_cross(c->rows.arm_b, c->pushed.linear));
    joint->force = nd_max(joint->force, load_of(c->pushed.linear, job->scene->substep));
    joint->torque = nd_max(joint->torque, load_of(twist, job->scene->substep));
    c->broken =
        joint->force > joint->settings.break_force || joint->torque > joint->settings.break_torque;
    if (c->broken) {
        apply(job, c, undoing(c->pushed));
    }
}

void nd_solve_joints(const nd_joint_job *job) {
    for (uint32_t i = 0; i < job->count; i++) {
        nd_joint_constraint *c = &job->constraints[i];
        c->sprung_from = c->rows.rows[c->rows.locks].value;
    }
    float substep = job->scene->substep;
    solve_all(job, (springs){nd_make_softness(PULL_STIFFNESS / substep, PULL_DAMPING, substep),
                             nd_make_softness(BEND_STIFFNESS / substep, BEND_DAMPING, substep)});
    for (uint32_t i = 0; i < job->count; i++) {
        if (!job->constraints[i].broken) {
            weigh_load(job, &job->constraints[i]);
        }
    }
}

void nd_relax_joints(const nd_joint_job *job) {
    for (uint32_t i = 0; i < job->count; i++) {
        if (!job->constraints[i].broken) {
            refresh(job, &job->constraints[i]);
        }
    }
    solve_all(job, (springs){{0, 1, 0}, {0, 1, 0}});
}
