// Everything is asked for as an acceleration, so no gain depends on mass, inertia or layout.
#include "hover_controller.h"

#include "ground_plane.h"

// The stabiliser and the magnet are used only where thrusters cannot do the work.
#define LAST_RESORT 1e-3f
// The integrator is this many times slower than the spring. It unwinds this many times faster than
// it winds, and carries at most this many times the body's own weight.
#define INTEGRAL_SLOWNESS 8.0
#define UNWINDING 6.0
#define MOST_CARGO 2.0f
// It counts on at least this many m/s^2 to end a rise, and one slower than this many m/s is free.
#define LEAST_BRAKING 2.0f
#define FREE_RISE 0.5f
#define BRAKING_SHARE 0.7f // The rest is to spare.
// It learns a tilt by no more than this slope at a time, and up to this many rad/s^2.
#define TRIM_ERROR 0.05f
#define MOST_TRIM 20.0f
// This share of the ground's acceleration, up to this many m/s^2, is given in advance.
#define SWELL_SHARE 0.6f
#define MOST_SWELL 15.0f
// Independent springs cannot turn the hull about an axis with less leverage than this. A damper
// that takes out more than this share of a speed in one tick is on the way to shaking.
#define LEAST_LEVERAGE 0.1f
#define MOST_LOOP_GAIN 1.2f
// Up to the first cosine of tilt, 30 degrees, lift carries the whole weight. By the second, 60
// degrees, it carries only the part that presses on the ground.
#define LEVEL_TILT 0.866f
#define STEEP_TILT 0.5f

// A tick of t in substeps of h takes x to x + v t + a t (t + h) / 2. These gains give that loop the
// poles of the true spring, e^(w t (-z +- sqrt(z^2 - 1))), whose sum is S and whose product is P.
// For one substep and z = 1 they are (1 - p)^2 / t^2 and (1 - p^2) / t, with p = e^(-w t).
nd_pid_gains nd_hover_gains(const nd_scene *scene, const nd_hover_settings *settings) {
    double t = scene->dt, omega = 2 * ND_PI * settings->frequency, z = settings->damping,
           spread = omega * t * sqrt(fabs(z * z - 1)), decay = -z * omega * t, sine, cosine;
    nd_sin_cos(spread, &sine, &cosine);
    double product = nd_exp(2 * decay),
           sum =
               z < 1 ? 2 * nd_exp(decay) * cosine : nd_exp(decay + spread) + nd_exp(decay - spread),
           p = (1 - sum + product) / (t * t);
    return (nd_pid_gains){(float)p, (float)(p * fmin(omega, 1 / t) / INTEGRAL_SLOWNESS),
                          (float)((1 - product) / t + p * (t - scene->substep) / 2)};
}

typedef struct hull {
    const nd_rigid_body *body;
    nd_vec3 gravity; // In its frame, as all else here is.
    float gyration;  // A length that makes a turn comparable with a lift.
} hull;

static nd_vec3 weigh(const hull *h, float lift, nd_vec3 turn) {
    return (nd_vec3){lift, turn.x * h->gyration, turn.z * h->gyration};
}

// For each m/s^2 that it gives.
static nd_vec3 turning_of(const hull *h, const nd_thruster_record *t) {
    nd_vec3 torque = nd_cross(nd_sub(t->settings.at, h->body->local_center), t->settings.direction);
    return nd_sym_apply(&h->body->settings.shape->inverse_inertia, torque);
}

// The lift that keeps the gap as it is. A magnet holds the hull against the rest of gravity.
static float weight_to_carry(const hull *h, const nd_hover_rig *rig) {
    float gravity = nd_length(h->gravity), pressing = -h->gravity.y;
    if (rig->settings.magnet > 0 || pressing <= STEEP_TILT * gravity) {
        return pressing;
    }
    float whole = gravity * gravity / pressing;
    return pressing + (whole - pressing) *
                          nd_min((pressing / gravity - STEEP_TILT) / (LEVEL_TILT - STEEP_TILT), 1);
}

// Returns the acceleration to add to `weight`, such that the sum lies from `low` to `high`.
static float run_pid(const nd_scene *scene, const nd_hover_rig *rig, nd_pid *pid, float error,
                     float rate, float weight, float low, float high) {
    nd_pid_gains gains = rig->gains;
    float most = rig->settings.integrator ? MOST_CARGO * fabsf(weight) : 0;
    pid->p = gains.p;
    pid->d = gains.d;
    pid->i = most == 0 ? 0 : error * pid->integral < 0 ? UNWINDING * gains.i : gains.i;
    // Thrusters only push, so it must never rise faster than it can be stopped by its height.
    float braking = BRAKING_SHARE * nd_max(weight - low, LEAST_BRAKING);
    if (rate > FREE_RISE && pid->integral > 0) {
        // What it had learnt to carry has let go.
        pid->integral *= 1 - nd_min(gains.d * scene->dt, 1) / 2;
    }
    if (error > 0 && rate > 0) {
        float dt = scene->dt, left = nd_max(error - rate * dt / 2, 0), step = braking * dt / 2,
              fastest = sqrtf(step * step + 2 * braking * left) - step;
        high = nd_clamp(weight + (float)pid->integral + (nd_max(fastest, FREE_RISE) - rate) / dt,
                        low, high);
    }
    pid->min = low - weight;
    pid->max = high - weight;
    pid->integral = nd_clamp((float)pid->integral, -most, most);
    return (float)nd_pid_update_with_rate(pid, error, rate, scene->dt);
}

// Returns the most that they can lift by.
static float list_thrusters(const nd_scene *scene, const nd_thruster_store *store, const hull *h,
                            const nd_hover_job *job, bool as_new) {
    const nd_rigid_body *body = h->body;
    nd_actuator *a = job->actuators;
    float most = 0, total = 0;
    for (uint32_t i = job->rig->first_thruster; i != ND_NONE;
         i = store->thrusters.items[i].next, a++) {
        const nd_thruster_record *t = &store->thrusters.items[i];
        float strength =
            nd_min(nd_max_thrust(store, scene, t) * body->inverse_mass, ND_MAX_GRAVITY);
        *a = (nd_actuator){weigh(h, t->settings.direction.y, turning_of(h, t)),
                           .high = strength * (as_new ? 1 : t->settings.health)};
        most += a->high * nd_max(t->settings.direction.y, 0);
        total += a->high;
    }
    for (uint32_t i = 0; i < job->rig->thruster_count && total > 0; i++) {
        job->actuators[i].readiness =
            job->actuators[i].high * (float)job->rig->thruster_count / total;
    }
    return most;
}

// Returns the yaw that they cause by the way, in rad/s^2.
static float set_throttles(nd_thruster_store *store, const hull *h, const nd_hover_job *job) {
    const nd_actuator *a = job->actuators;
    float yaw = 0;
    for (uint32_t i = job->rig->first_thruster; i != ND_NONE;
         i = store->thrusters.items[i].next, a++) {
        nd_thruster_record *t = &store->thrusters.items[i];
        t->settings.throttle = a->high > 0 ? nd_clamp(a->setting / a->high, 0, 1) : 0;
        yaw += a->setting * turning_of(h, t).y;
    }
    return yaw;
}

// The tangent of a tilt is the slope that the gaps should have.
static float slope_of(float angle) {
    double sine = 0, cosine = 1;
    if (angle != 0) {
        nd_sin_cos(angle, &sine, &cosine);
    }
    return (float)(sine / cosine);
}

// Turning about X lowers the tail, at +Z. Turning about Z raises the right side, at +X.
static nd_vec3 turn_to_plane(const nd_scene *scene, nd_hover_rig *rig,
                             const nd_ground_plane *ground) {
    const nd_hover_settings *settings = &rig->settings;
    nd_vec3 error = {ground->gap.along_z + slope_of(settings->pitch), 0,
                     -ground->gap.along_x - slope_of(settings->bank)},
            rate = {-ground->rate.along_z, 0, ground->rate.along_x};
    rig->trim = nd_limit_length(
        nd_add_scaled(rig->trim, nd_limit_length(error, TRIM_ERROR), rig->gains.i * scene->dt),
        settings->integrator ? MOST_TRIM : 0);
    return nd_add(rig->trim, nd_add_scaled(nd_scale(error, rig->gains.p), rate, -rig->gains.d));
}

// Whatever of the hull's acceleration did not go into the gap was needed to follow the ground. A
// spring alone would have to be in error to give that, so some of it is given in advance.
static float foresee_swell(const nd_scene *scene, const hull *h, nd_hover_rig *rig,
                           const nd_ground_plane *ground) {
    const nd_rigid_body *body = h->body;
    nd_vec3 arm = nd_rotate(body->pose.rotation, nd_sub(ground->middle, body->local_center)),
            velocity = nd_add(body->velocity.linear, nd_cross(body->velocity.angular, arm));
    float change =
              nd_dot(nd_sub(velocity, rig->last_velocity), nd_rotate(body->pose.rotation, ND_UP)) -
              (ground->rate.middle - rig->last_gap_rate),
          seen = nd_clamp(change / scene->dt, -MOST_SWELL, MOST_SWELL);
    rig->ground_acceleration =
        rig->has_estimate ? rig->ground_acceleration + (seen - rig->ground_acceleration) *
                                                           nd_min(rig->gains.d * scene->dt, 1)
                          : 0;
    rig->last_velocity = velocity;
    rig->last_gap_rate = ground->rate.middle;
    return SWELL_SHARE * rig->ground_acceleration;
}

static void coordinate(const nd_scene *scene, nd_thruster_store *store, const hull *h,
                       const nd_ground_plane *ground, nd_hover_job *job) {
    nd_hover_rig *rig = job->rig;
    const nd_hover_settings *settings = &rig->settings;
    float most = list_thrusters(scene, store, h, job, false), weight = weight_to_carry(h, rig),
          pull = settings->magnet + settings->downforce, cap = settings->stabiliser;
    nd_vec3 turn = turn_to_plane(scene, rig, ground);
    // The gap is that of the mounts, which turning moves if they are not about the centre of mass.
    float ahead = weight + foresee_swell(scene, h, rig, ground) -
                  nd_cross(turn, nd_sub(ground->middle, h->body->local_center)).y;
    float lift = ahead + run_pid(scene, rig, &rig->lift, settings->height - ground->gap.middle,
                                 ground->rate.middle, ahead, -pull, most);

    nd_actuator *extras = job->actuators + rig->thruster_count;
    extras[0] = (nd_actuator){{0, h->gyration, 0}, -cap, cap, .readiness = LAST_RESORT};
    extras[1] = (nd_actuator){{0, 0, h->gyration}, -cap, cap, .readiness = LAST_RESORT};
    extras[2] = (nd_actuator){{1, 0, 0}, -pull, 0, .readiness = LAST_RESORT};
    nd_allocate_demand(job->actuators, rig->thruster_count + ND_EXTRA_ACTUATORS,
                       weigh(h, lift, turn));
    float yaw = set_throttles(store, h, job);
    job->carried = weight + (float)rig->lift.integral;
    job->acceleration.angular =
        nd_limit_length((nd_vec3){extras[0].setting, -yaw, extras[1].setting}, cap);
    job->acceleration.linear.y = extras[2].setting;
}

// How many times more strongly the thrusters' springs turn the hull, in pitch (X) and roll (Z),
// than they lift it. Each actuator's setting is its share.
static nd_vec3 leverage_of(const nd_thruster_store *store, const hull *h, const nd_hover_job *job) {
    nd_vec3 leverage = ND_ZERO;
    const nd_actuator *a = job->actuators;
    for (uint32_t i = job->rig->first_thruster; i != ND_NONE;
         i = store->thrusters.items[i].next, a++) {
        nd_vec3 arm = nd_sub(store->thrusters.items[i].settings.at, h->body->local_center);
        leverage = nd_add_scaled(leverage, (nd_vec3){-a->effect.y * arm.z, 0, a->effect.z * arm.x},
                                 a->setting / h->gyration);
    }
    return leverage;
}

// Each one's share is what it would carry, as new, to hold the hull level. Their springs are
// softened if they would turn the hull faster than a tick can follow.
static void suspend(const nd_scene *scene, nd_thruster_store *store, const hull *h,
                    const nd_ground_plane *ground, nd_hover_job *job) {
    nd_hover_rig *rig = job->rig;
    float trial = list_thrusters(scene, store, h, job, true) / 100,
          weight = weight_to_carry(h, rig), pull = rig->settings.magnet + rig->settings.downforce;
    nd_allocate_demand(job->actuators, rig->thruster_count, (nd_vec3){trial, 0, 0});
    float total = FLT_MIN;
    for (uint32_t i = 0; i < rig->thruster_count; i++) {
        total += job->actuators[i].setting * job->actuators[i].effect.x;
    }
    for (uint32_t i = 0; i < rig->thruster_count; i++) {
        job->actuators[i].setting /= total;
    }
    nd_vec3 leverage = leverage_of(store, h, job);
    float softness =
        1 / nd_max(nd_largest(leverage) * rig->gains.d * scene->dt / MOST_LOOP_GAIN, 1);
    nd_actuator *a = job->actuators;
    const float *rate = job->gap_rates;
    for (uint32_t i = rig->first_thruster; i != ND_NONE;
         i = store->thrusters.items[i].next, a++, rate++) {
        nd_thruster_record *t = &store->thrusters.items[i];
        float share = a->setting;
        a->high *= t->settings.health;
        a->setting = 0;
        if (t->ground != ND_NONE && share > 0) {
            float lift =
                weight + run_pid(scene, rig, &t->pid, softness * (rig->settings.height - t->gap),
                                 softness * *rate, weight, -pull, a->high / share);
            a->setting = share * nd_max(lift, 0);
            job->acceleration.linear.y += share * nd_min(lift, 0);
        }
    }
    nd_vec3 turn = turn_to_plane(scene, rig, ground),
            help = {leverage.x < LEAST_LEVERAGE ? turn.x : 0, -set_throttles(store, h, job),
                    leverage.z < LEAST_LEVERAGE ? turn.z : 0};
    job->acceleration.angular = nd_limit_length(help, rig->settings.stabiliser);
    job->carried = weight;
}

// Far from level it turns no faster than it can stop from: v^2 = 2 a s, with half of a to spare.
static nd_vec3 level_in_air(const hull *h, const nd_hover_rig *rig) {
    nd_vec3 sky = nd_normalize_or(nd_negate(h->gravity), ND_UP), across = nd_cross(ND_UP, sky),
            spin = nd_unrotate(h->body->pose.rotation, h->body->velocity.angular);
    float angle = (float)nd_atan2(nd_length(across), sky.y), cap = rig->settings.stabiliser;
    float speed = nd_min(angle * rig->gains.p / nd_max(rig->gains.d, FLT_MIN), sqrtf(cap * angle));
    nd_vec3 wanted = nd_scale(nd_normalize_or(across, (nd_vec3){0, 0, 1}), speed);
    return nd_limit_length(nd_scale(nd_sub(wanted, nd_reject(spin, ND_UP)), rig->gains.d), cap);
}

void nd_run_hover_rig(const nd_scene *scene, nd_thruster_store *store, nd_hover_job *job) {
    nd_hover_rig *rig = job->rig;
    const nd_rigid_body *body = &scene->bodies.items[rig->body];
    nd_quat rotation = body->pose.rotation;
    nd_sym3 inertia = body->settings.shape->inertia;
    hull h = {body, nd_unrotate(rotation, nd_scale(body->gravity, body->settings.gravity_scale)),
              sqrtf((inertia.xx + inertia.zz) / 2)};
    nd_ground_plane ground = nd_sense_ground(scene, store, rig, job->gap_rates);
    bool working = rig->settings.enabled && nd_is_dynamic(body);
    if (!working || !ground.found) {
        for (uint32_t i = rig->first_thruster; i != ND_NONE; i = store->thrusters.items[i].next) {
            store->thrusters.items[i].settings.throttle = 0;
        }
        job->acceleration.angular = working ? level_in_air(&h, rig) : ND_ZERO;
    } else if (rig->settings.mode == ND_HOVER_COORDINATED) {
        coordinate(scene, store, &h, &ground, job);
    } else {
        suspend(scene, store, &h, &ground, job);
    }
    rig->has_estimate = working && ground.found && rig->settings.mode == ND_HOVER_COORDINATED;
    if (working && ground.found) {
        nd_vec3 slide = nd_limit_length(nd_reject(h.gravity, ND_UP), rig->settings.magnet);
        job->acceleration.linear = nd_sub(job->acceleration.linear, slide);
    }
    job->acceleration = (nd_velocity){nd_rotate(rotation, job->acceleration.linear),
                                      nd_rotate(rotation, job->acceleration.angular)};
}
