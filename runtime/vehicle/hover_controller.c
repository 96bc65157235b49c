// Holds a hull at its height and level with the ground, with PID controllers.
//
// Every demand is an acceleration, so no gain depends on the mass, the inertia or the thrusters'
// layout. Vectors are in the hull's own frame.
#include "hover_controller.h"

#include "ground_plane.h"

// The preference of the stabiliser and the magnet, so that they are used only where the thrusters
// cannot do the work.
#define LAST_RESORT_PREFERENCE 1e-3f
// The integral term is this many times slower than the spring.
#define INTEGRAL_SLOWNESS 8.0
// The integral shrinks this many times faster than it grows.
#define UNWIND_FACTOR 6.0
// The integral carries at most this many times the body's own weight.
#define MAX_CARGO_WEIGHTS 2.0f
// The controller assumes that at least this deceleration, in m/s^2, is there to end a rise.
#define MIN_BRAKING 2.0f
// A rise that is slower than this, in m/s, is never held back.
#define FREE_RISE_SPEED 0.5f
// The controller plans with this fraction of the deceleration, and keeps the rest in reserve.
#define BRAKING_FRACTION 0.7f
// The tilt integral takes in an error of at most this slope, and grows to at most this many
// rad/s^2.
#define MAX_TRIM_ERROR 0.05f
#define MAX_TRIM 20.0f
// This fraction of the ground's acceleration, limited to this many m/s^2, is fed forward.
#define FEED_FORWARD_FRACTION 0.6f
#define MAX_GROUND_ACCELERATION 15.0f
// In independent mode, the thrusters cannot control an axis about which they have less leverage
// than this, and the stabiliser takes that axis over.
#define MIN_LEVERAGE 0.1f
// A damper that removes more than this fraction of a speed in one tick is close to oscillating.
#define MAX_LOOP_GAIN 1.2f
// Cosines of the hull's tilt from gravity. Up to 30 degrees, the lift holds up the whole weight.
// From 60 degrees, it holds only the part of the weight that presses into the ground.
#define LEVEL_COSINE 0.866f
#define STEEP_COSINE 0.5f
// The push and the ground's bend are averaged over this many seconds, which at speed spans several
// faces of a mesh.
#define AVERAGING_SECONDS 0.3f
// Ground whose average bend is under this many radians is flat, to within rounding.
#define MIN_BEND 1e-6f

// Pole placement. A tick of length t, in substeps of length h, takes x to x + v t + a t (t + h) /
// 2. These gains give that discrete loop the poles of a true spring of angular frequency w and
// damping ratio z, which are e^(w t (-z +- sqrt(z^2 - 1))). Only the poles' sum and product are
// needed. For one substep and z = 1, the gains are (1 - p)^2 / t^2 and (1 - p^2) / t, with p =
// e^(-w t).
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

// What the controller needs to know of the hull.
typedef struct hull_frame {
    const nd_rigid_body *body;
    nd_vec3 gravity;       // In the hull's frame, with its `gravity_scale` applied.
    float gyration_radius; // Turns an angular acceleration into a comparable linear one, in metres.
} hull_frame;

// Packs lift, pitch and roll into the vector that nd_allocate_demand works on.
static nd_vec3 demand_vector(const hull_frame *hull, float lift, nd_vec3 turn) {
    return (nd_vec3){lift, turn.x * hull->gyration_radius, turn.z * hull->gyration_radius};
}

// Returns the angular acceleration that a thruster causes, for each m/s^2 of its thrust.
static nd_vec3 angular_effect(const hull_frame *hull, const nd_thruster_record *thruster) {
    nd_vec3 torque = nd_thruster_torque(hull->body, thruster, thruster->settings.direction);
    return nd_sym_apply(&nd_inertia_of(hull->body)->inverse, torque);
}

// Returns the lift that keeps the gap constant, in m/s^2. With a magnet, that is only the part of
// gravity that points into the ground, because the magnet cancels the rest.
static float weight_to_carry(const hull_frame *hull, const nd_hover_rig *rig) {
    float gravity = nd_length(hull->gravity), into_ground = -hull->gravity.y;
    if (rig->settings.magnet > 0 || into_ground <= STEEP_COSINE * gravity) {
        return into_ground;
    }
    float vertical_lift = gravity * gravity / into_ground;
    return into_ground +
           (vertical_lift - into_ground) *
               nd_min((into_ground / gravity - STEEP_COSINE) / (LEVEL_COSINE - STEEP_COSINE), 1);
}

// Runs a height controller. Returns the acceleration to add to `weight`, such that the sum lies
// from `low` to `high`.
static float run_pid(const nd_scene *scene, const nd_hover_rig *rig, nd_pid *pid, float error,
                     float rate, float weight, float low, float high) {
    nd_pid_gains gains = rig->gains;
    float max_integral = rig->settings.integrator ? MAX_CARGO_WEIGHTS * fabsf(weight) : 0;
    pid->p = gains.p;
    pid->d = gains.d;
    pid->i = max_integral == 0 ? 0 : error * pid->integral < 0 ? UNWIND_FACTOR * gains.i : gains.i;
    // Thrusters only push, so the hull must never rise too fast to stop at its target height.
    float braking = BRAKING_FRACTION * nd_max(weight - low, MIN_BRAKING);
    if (rate > FREE_RISE_SPEED && pid->integral > 0) {
        // A fast rise means that the load which the integral was carrying has gone.
        pid->integral *= 1 - nd_min(gains.d * scene->dt, 1) / 2;
    }
    if (error > 0 && rate > 0) {
        float dt = scene->dt, remaining = nd_max(error - rate * dt / 2, 0), step = braking * dt / 2,
              fastest = sqrtf(step * step + 2 * braking * remaining) - step;
        high =
            nd_clamp(weight + (float)pid->integral + (nd_max(fastest, FREE_RISE_SPEED) - rate) / dt,
                     low, high);
    }
    pid->min = low - weight;
    pid->max = high - weight;
    pid->integral = nd_clamp((float)pid->integral, -max_integral, max_integral);
    return (float)nd_pid_update_with_rate(pid, error, rate, scene->dt);
}

// Makes an actuator for each of a rig's thrusters. Returns the most lift that they can give
// together, in m/s^2.
static float fill_actuators(const nd_scene *scene, const nd_thruster_store *store,
                            const hull_frame *hull, const nd_hover_job *job, bool full_health) {
    const nd_rigid_body *body = hull->body;
    nd_actuator *actuator = job->actuators;
    float max_lift = 0, total = 0;
    for (uint32_t i = job->rig->first_thruster; i != ND_NONE;
         i = store->thrusters.items[i].next, actuator++) {
        const nd_thruster_record *thruster = &store->thrusters.items[i];
        float strength =
            nd_min(nd_max_thrust(store, scene, thruster) * body->inverse_mass, ND_MAX_GRAVITY);
        *actuator = (nd_actuator){
            demand_vector(hull, thruster->settings.direction.y, angular_effect(hull, thruster)),
            .high = strength * (full_health ? 1 : thruster->settings.health)};
        max_lift += actuator->high * nd_max(thruster->settings.direction.y, 0);
        total += actuator->high;
    }
    for (uint32_t i = 0; i < job->rig->thruster_count && total > 0; i++) {
        job->actuators[i].preference =
            job->actuators[i].high * (float)job->rig->thruster_count / total;
    }
    return max_lift;
}

// Sets the throttles from the actuators' outputs. Returns the unwanted yaw that results, in
// rad/s^2.
static float set_throttles(nd_thruster_store *store, const hull_frame *hull,
                           const nd_hover_job *job) {
    const nd_actuator *actuator = job->actuators;
    float yaw = 0;
    for (uint32_t i = job->rig->first_thruster; i != ND_NONE;
         i = store->thrusters.items[i].next, actuator++) {
        nd_thruster_record *thruster = &store->thrusters.items[i];
        thruster->settings.throttle =
            actuator->high > 0 ? nd_clamp(actuator->output / actuator->high, 0, 1) : 0;
        yaw += actuator->output * angular_effect(hull, thruster).y;
    }
    return yaw;
}

// Returns the slope that the gaps have at a tilt of `angle` radians, which is its tangent.
static float slope_of(float angle) {
    double sine = 0, cosine = 1;
    if (angle != 0) {
        nd_sin_cos(angle, &sine, &cosine);
    }
    return (float)(sine / cosine);
}

// Returns the angular acceleration that brings the hull to its target pitch and bank over the
// ground. Turning about X lowers the tail, at +Z. Turning about Z raises the right side, at +X.
static nd_vec3 tilt_acceleration(const nd_scene *scene, nd_hover_rig *rig,
                                 const nd_ground_plane *ground) {
    const nd_hover_settings *settings = &rig->settings;
    nd_vec3 error = {ground->gap.along_z + slope_of(settings->pitch), 0,
                     -ground->gap.along_x - slope_of(settings->bank)},
            rate = {-ground->rate.along_z, 0, ground->rate.along_x};
    rig->trim = nd_limit_length(
        nd_add_scaled(rig->trim, nd_limit_length(error, MAX_TRIM_ERROR), rig->gains.i * scene->dt),
        settings->integrator ? MAX_TRIM : 0);
    return nd_add(rig->trim, nd_add_scaled(nd_scale(error, rig->gains.p), rate, -rig->gains.d));
}

// Returns the feed-forward lift for ground that curves or moves. The part of the hull's
// acceleration that did not change the gap's rate was spent on following the ground. A spring can
// supply that only by being in error, so some of it is supplied in advance.
static float ground_feed_forward(const nd_scene *scene, const hull_frame *hull, nd_hover_rig *rig,
                                 const nd_ground_plane *ground) {
    const nd_rigid_body *body = hull->body;
    nd_vec3 arm = nd_rotate(body->pose.rotation, nd_sub(ground->middle, body->local_center)),
            velocity = nd_add(body->velocity.linear, nd_cross(body->velocity.angular, arm));
    float change =
              nd_dot(nd_sub(velocity, rig->last_velocity), nd_rotate(body->pose.rotation, ND_UP)) -
              (ground->rate.middle - rig->last_gap_rate),
          measured =
              nd_clamp(change / scene->dt, -MAX_GROUND_ACCELERATION, MAX_GROUND_ACCELERATION);
    rig->ground_acceleration =
        rig->has_estimate ? rig->ground_acceleration + (measured - rig->ground_acceleration) *
                                                           nd_min(rig->gains.d * scene->dt, 1)
                          : 0;
    rig->last_velocity = velocity;
    rig->last_gap_rate = ground->rate.middle;
    return FEED_FORWARD_FRACTION * rig->ground_acceleration;
}

// ND_HOVER_COORDINATED: works out one demand for lift, pitch and roll, and shares it among the
// actuators.
static void run_coordinated(const nd_scene *scene, nd_thruster_store *store, const hull_frame *hull,
                            const nd_ground_plane *ground, nd_hover_job *job) {
    nd_hover_rig *rig = job->rig;
    const nd_hover_settings *settings = &rig->settings;
    float max_lift = fill_actuators(scene, store, hull, job, false),
          weight = weight_to_carry(hull, rig), max_pull = settings->magnet + settings->downforce,
          max_stabiliser = settings->stabiliser;
    nd_vec3 turn = tilt_acceleration(scene, rig, ground);
    // The gap is measured at the mounts. If those are not centred on the centre of mass, turning
    // changes the gap, and the lift makes up for that.
    float feed_forward = weight + ground_feed_forward(scene, hull, rig, ground) -
                         nd_cross(turn, nd_sub(ground->middle, hull->body->local_center)).y;
    float lift =
        feed_forward + run_pid(scene, rig, &rig->lift, settings->height - ground->gap.middle,
                               ground->rate.middle, feed_forward, -max_pull, max_lift);

    nd_actuator *extras = job->actuators + rig->thruster_count;
    extras[0] = (nd_actuator){{0, hull->gyration_radius, 0},
                              -max_stabiliser,
                              max_stabiliser,
                              .preference = LAST_RESORT_PREFERENCE};
    extras[1] = (nd_actuator){{0, 0, hull->gyration_radius},
                              -max_stabiliser,
                              max_stabiliser,
                              .preference = LAST_RESORT_PREFERENCE};
    extras[2] = (nd_actuator){{1, 0, 0}, -max_pull, 0, .preference = LAST_RESORT_PREFERENCE};
    nd_allocate_demand(job->actuators, rig->thruster_count + ND_EXTRA_ACTUATORS,
                       demand_vector(hull, lift, turn));
    float yaw = set_throttles(store, hull, job);
    job->supported_weight = weight + (float)rig->lift.integral;
    job->acceleration.angular =
        nd_limit_length((nd_vec3){extras[0].output, -yaw, extras[1].output}, max_stabiliser);
    job->acceleration.linear.y = extras[2].output;
}

// Returns how many times more strongly the thrusters' springs turn the hull, in pitch (X) and roll
// (Z), than they lift it. Each actuator's output must hold its share of the weight.
static nd_vec3 leverage_of(const nd_thruster_store *store, const hull_frame *hull,
                           const nd_hover_job *job) {
    nd_vec3 leverage = ND_ZERO;
    const nd_actuator *actuator = job->actuators;
    for (uint32_t i = job->rig->first_thruster; i != ND_NONE;
         i = store->thrusters.items[i].next, actuator++) {
        nd_vec3 arm = nd_sub(store->thrusters.items[i].settings.at, hull->body->local_center);
        leverage = nd_add_scaled(
            leverage, (nd_vec3){-actuator->effect.y * arm.z, 0, actuator->effect.z * arm.x},
            actuator->output / hull->gyration_radius);
    }
    return leverage;
}

// ND_HOVER_INDEPENDENT: each thruster is a spring with its own PID. Its share of the weight is what
// it would carry, at full health, to hold the hull level. The springs are softened if they would
// turn the hull faster than a tick can follow.
static void run_independent(const nd_scene *scene, nd_thruster_store *store, const hull_frame *hull,
                            const nd_ground_plane *ground, nd_hover_job *job) {
    nd_hover_rig *rig = job->rig;
    float small_lift = fill_actuators(scene, store, hull, job, true) / 100,
          weight = weight_to_carry(hull, rig),
          max_pull = rig->settings.magnet + rig->settings.downforce;
    nd_allocate_demand(job->actuators, rig->thruster_count, (nd_vec3){small_lift, 0, 0});
    float total = FLT_MIN;
    for (uint32_t i = 0; i < rig->thruster_count; i++) {
        total += job->actuators[i].output * job->actuators[i].effect.x;
    }
    for (uint32_t i = 0; i < rig->thruster_count; i++) {
        job->actuators[i].output /= total;
    }
    nd_vec3 leverage = leverage_of(store, hull, job);
    float softness =
        1 / nd_max(nd_max_component(leverage) * rig->gains.d * scene->dt / MAX_LOOP_GAIN, 1);
    nd_actuator *actuator = job->actuators;
    const float *rate = job->gap_rates;
    nd_vec3 pull_turn = ND_ZERO;
    for (uint32_t i = rig->first_thruster; i != ND_NONE;
         i = store->thrusters.items[i].next, actuator++, rate++) {
        nd_thruster_record *thruster = &store->thrusters.items[i];
        float share = actuator->output;
        actuator->high *= thruster->settings.health;
        actuator->output = 0;
        if (thruster->ground != ND_NONE && share > 0) {
            float lift =
                weight + run_pid(scene, rig, &thruster->pid,
                                 softness * (rig->settings.height - thruster->gap),
                                 softness * *rate, weight, -max_pull, actuator->high / share);
            actuator->output = share * nd_max(lift, 0);
            // The magnet pulls at the mount, so that the springs level the hull either way.
            float pull = share * nd_min(lift, 0);
            job->acceleration.linear.y += pull;
            pull_turn =
                nd_add_scaled(pull_turn, (nd_vec3){actuator->effect.y, 0, actuator->effect.z},
                              pull / hull->gyration_radius);
        }
    }
    nd_vec3 turn = tilt_acceleration(scene, rig, ground),
            stabiliser_turn = {leverage.x < MIN_LEVERAGE ? turn.x : 0,
                               -set_throttles(store, hull, job),
                               leverage.z < MIN_LEVERAGE ? turn.z : 0};
    job->acceleration.angular =
        nd_add(pull_turn, nd_limit_length(stabiliser_turn, rig->settings.stabiliser));
    job->supported_weight = weight;
}

// Returns the angular acceleration that levels the hull against gravity when no ground is in range.
// Far from level, the turn is limited to a speed v from which the stabiliser's acceleration a can
// stop it within the angle s: v^2 = 2 a s, with half of a in reserve.
static nd_vec3 level_in_air(const hull_frame *hull, const nd_hover_rig *rig) {
    nd_vec3 up = nd_normalize_or(nd_negate(hull->gravity), ND_UP), across = nd_cross(ND_UP, up),
            spin = nd_unrotate(hull->body->pose.rotation, hull->body->velocity.angular);
    float angle = (float)nd_atan2(nd_length(across), up.y),
          max_stabiliser = rig->settings.stabiliser;
    float speed =
        nd_min(angle * rig->gains.p / nd_max(rig->gains.d, FLT_MIN), sqrtf(max_stabiliser * angle));
    nd_vec3 wanted = nd_scale(nd_normalize_or(across, (nd_vec3){0, 0, 1}), speed);
    return nd_limit_length(nd_scale(nd_sub(wanted, nd_project_on_plane(spin, ND_UP)), rig->gains.d),
                           max_stabiliser);
}

// Returns the sideways acceleration that turns the rig's push along the normal of curved ground,
// but for the rig's own pitch and bank.
//
// A curve holds a hull slightly off level, as when its mounts are not symmetrical or drag resists
// its turning. Lift at that tilt would drive it along for ever. No more tilt is taken out than the
// curve can explain, so over flat ground the push is along the hull's up. The push is averaged,
// because at each edge of a mesh it peaks just as the normal leans back, which would brake the
// hull.
static nd_vec3 side_thrust(const nd_scene *scene, const hull_frame *hull,
                           const nd_ground_plane *ground, const nd_hover_job *job) {
    nd_hover_rig *rig = job->rig;
    // A magnet cancels gravity across the hull's up, so what is left of gravity tilts with the
    // hull.
    float push = job->acceleration.linear.y + (rig->settings.magnet > 0 ? hull->gravity.y : 0),
          blend = scene->dt / (AVERAGING_SECONDS + scene->dt);
    for (uint32_t i = 0; i < rig->thruster_count; i++) {
        push += job->actuators[i].output * job->actuators[i].effect.x;
    }
    rig->mean_push += (push - rig->mean_push) * blend;
    rig->older_push += (rig->mean_push - rig->older_push) * blend;
    rig->mean_bend += (ground->bend - rig->mean_bend) * blend;
    rig->mean_bend = rig->mean_bend < MIN_BEND ? 0 : rig->mean_bend;
    if (rig->mean_bend == 0 || nd_is_zero(ground->normal)) {
        return ND_ZERO;
    }
    nd_vec3 level = nd_normalize_or(
        (nd_vec3){-slope_of(rig->settings.bank), 1, -slope_of(rig->settings.pitch)}, ND_UP);
    nd_vec3 tilt = nd_project_on_plane(nd_sub(ground->normal, level), ND_UP);
    // Brown's double exponential smoothing takes out the average's lag, which would feed a swing.
    return nd_scale(nd_limit_length(tilt, rig->mean_bend), 2 * rig->mean_push - rig->older_push);
}

void nd_run_hover_rig(const nd_scene *scene, nd_thruster_store *store, nd_hover_job *job) {
    nd_hover_rig *rig = job->rig;
    const nd_rigid_body *body = &scene->bodies.items[rig->body];
    nd_ground_plane ground = nd_sense_ground(scene, store, rig, job->gap_rates);
    job->rotation = nd_thrust_rotation(scene, body);
    nd_sym3 inertia = nd_inertia_of(body)->tensor;
    hull_frame hull = {
        body, nd_unrotate(job->rotation, nd_scale(body->gravity, body->settings.gravity_scale)),
        sqrtf((inertia.xx + inertia.zz) / 2)};
    bool active = rig->settings.enabled && nd_is_dynamic(body);
    if (!active || !ground.found) {
        for (uint32_t i = rig->first_thruster; i != ND_NONE; i = store->thrusters.items[i].next) {
            store->thrusters.items[i].settings.throttle = 0;
        }
        job->acceleration.angular = active ? level_in_air(&hull, rig) : ND_ZERO;
    } else if (rig->settings.mode == ND_HOVER_COORDINATED) {
        run_coordinated(scene, store, &hull, &ground, job);
    } else {
        run_independent(scene, store, &hull, &ground, job);
    }
    rig->has_estimate = active && ground.found && rig->settings.mode == ND_HOVER_COORDINATED;
    if (active && ground.found) {
        nd_vec3 along_ground =
            nd_limit_length(nd_project_on_plane(hull.gravity, ND_UP), rig->settings.magnet);
        job->side_thrust = side_thrust(scene, &hull, &ground, job);
        job->acceleration.linear =
            nd_add(job->acceleration.linear, nd_sub(job->side_thrust, along_ground));
    } else {
        rig->mean_push = rig->older_push = rig->mean_bend = 0;
    }
}
