// Integrating velocities and poses, by semi-implicit Euler.
#include "integrate.h"

#include "broad_phase.h"
#include "gyroscopic.h"
#include "rigid_body.h"

// A body rests while no point of it is faster than this, in m/s, and may sleep after this long.
#define REST_SPEED 0.02f
#define REST_SECONDS 0.5f
// With nothing to hold it, a slow body is drifting, not resting, unless it is slower than this.
#define STILL_SPEED 1e-4f

// A body that turns more than this many radians in a tick precesses in every substep, not once.
#define TUMBLE_TURN 0.03f
// Inertia holds still if half a tick changes its inverse by less than this share of the least
// moment.
#define STEADY_INERTIA 0.1f
// Slower than this, in rad/s, it does not precess enough to matter.
#define PRECESSION_SPIN 2e-3f

// A body is fast if a point of it moves more than this share of its inner radius in a tick.
#define FAST_SHARE 0.75f

// Smaller speeds become zero, before they decay into denormal numbers, which are slow.
#define NEGLIGIBLE_SPEED 1e-12f

static nd_vec3 drive_linear(const nd_integration_terms *drive, nd_vec3 velocity) {
    return nd_add_scaled(drive->push, velocity, drive->keep);
}

static nd_vec3 drive_angular(const nd_integration_terms *drive, nd_vec3 spin) {
    return nd_add_scaled(drive->angular_push, spin, drive->angular_keep);
}

// Contacts and joints hold a body's inertia fixed through the tick. If it would really change by
// much, an impulse that they reckon safe could add energy: a rod's easy spin about its length would
// be given to it end over end. Such a body then takes the whole tick in one turn, and carries its
// spin along.
static bool inertia_holds_still(const nd_rigid_body *body, float dt) {
    const nd_shape *shape = body->settings.shape;
    nd_vec3 turn = nd_unrotate(body->pose.rotation, nd_scale(body->velocity.angular, dt / 2));
    nd_sym3 now = shape->inverse_inertia,
            later = nd_sym_rotate(&now, nd_quat_turn(ND_IDENTITY, nd_limit_length(turn, 0.7f)));
    float change =
        nd_largest(nd_abs((nd_vec3){later.xx - now.xx, later.yy - now.yy, later.zz - now.zz})) +
        nd_largest(nd_abs((nd_vec3){later.xy - now.xy, later.xz - now.xz, later.yz - now.yz}));
    return change < STEADY_INERTIA * nd_smallest((nd_vec3){now.xx, now.yy, now.zz});
}

// A tumbling body precesses for half a substep at each end of the tick and a whole one between its
// turns. That order (Strang splitting) holds its angular momentum's direction.
static nd_vec3 begin_precession(const nd_scene *scene, const nd_rigid_body *body,
                                nd_gyro_state *tumble) {
    const nd_shape *shape = body->settings.shape;
    nd_vec3 spin = body->velocity.angular;
    float speed = nd_length(spin);
    bool constrained = body->colors != 0 || body->first_joint != ND_NONE;
    if (speed * scene->dt > TUMBLE_TURN && (!constrained || inertia_holds_still(body, scene->dt))) {
        *tumble = (nd_gyro_state){shape, body->pose.rotation};
        return nd_apply_gyroscopic_torque(shape, body->pose.rotation, spin, scene->substep / 2);
    }
    return speed > PRECESSION_SPIN
               ? nd_apply_gyroscopic_torque(shape, body->pose.rotation, spin, scene->dt)
               : spin;
}

static bool precesses(const nd_rigid_body *body) {
    return nd_is_dynamic(body) && !body->settings.shape->isotropic &&
           body->settings.lock_rotation == 0;
}

static void load_dynamic(const nd_scene *scene, const nd_rigid_body *body, nd_workspace *work,
                         uint32_t slot) {
    nd_sym3 inertia = nd_sym_scale(nd_specific_inverse_inertia(body), body->inverse_mass);
    nd_vec3 spin = precesses(body) ? begin_precession(scene, body, &work->tumbles.items[slot])
                                   : body->velocity.angular;
    work->masses.items[slot] =
        (nd_inverse_mass){inertia.xx, inertia.yy, inertia.zz, body->inverse_mass,
                          inertia.xy, inertia.xz, inertia.yz, body->settings.lock_position};
    nd_integration_terms *drive = &work->drives.items[slot];
    nd_vec3 acceleration =
        nd_add_scaled(body->acceleration.linear, body->gravity, body->settings.gravity_scale);
    drive->push =
        nd_zero_locked_axes(nd_scale(acceleration, body->drag.gain), body->settings.lock_position);
    drive->keep = body->drag.keep;
    drive->angular_push = nd_scale(body->acceleration.angular, body->angular_drag.gain);
    drive->angular_keep = body->angular_drag.keep;
    drive->free =
        (nd_spatial_vector){drive_linear(drive, body->velocity.linear), drive_angular(drive, spin)};
}

void nd_load_bodies(void *tick, nd_block block) {
    nd_scene *scene = ((nd_tick *)tick)->scene;
    nd_workspace *work = ((nd_tick *)tick)->work;
    for (uint32_t slot = block.begin + 1; slot <= block.end; slot++) {
        uint32_t index = work->awake.items[slot - 1];
        const nd_rigid_body *body = &scene->bodies.items[index];
        scene->slots.items[index] = slot;
        work->tumbles.items[slot].shape = NULL;
        if (nd_is_dynamic(body)) {
            load_dynamic(scene, body, work, slot);
        } else {
            work->masses.items[slot] = (nd_inverse_mass){0};
            work->drives.items[slot] = (nd_integration_terms){
                {body->velocity.linear, body->velocity.angular}, .keep = 1, .angular_keep = 1};
        }
        work->velocities.items[slot] = work->drives.items[slot].free;
        work->displacements.items[slot] = (nd_spatial_vector){0};
    }
}

// Lever arms and inertia are fixed through the tick, so what all of a body's contact impulses did
// in the last substep is just its velocity less its free velocity. Adding that again warm-starts
// every contact without visiting one.
void nd_integrate_velocities(void *tick, nd_block block) {
    nd_workspace *work = ((nd_tick *)tick)->work;
    float substep = ((nd_tick *)tick)->scene->substep;
    for (uint32_t slot = block.begin + 1; slot <= block.end; slot++) {
        nd_spatial_vector *velocity = &work->velocities.items[slot];
        nd_integration_terms *drive = &work->drives.items[slot];
        const nd_gyro_state *tumble = &work->tumbles.items[slot];
        nd_vec3 linear = nd_sub(velocity->linear, drive->free.linear);
        nd_vec3 angular = nd_sub(velocity->angular, drive->free.angular);
        nd_vec3 spin = tumble->shape ? nd_apply_gyroscopic_torque(tumble->shape, tumble->rotation,
                                                                  velocity->angular, substep)
                                     : velocity->angular;
        drive->free.linear = drive_linear(drive, velocity->linear);
        drive->free.angular = drive_angular(drive, spin);
        velocity->linear = nd_add(drive->free.linear, linear);
        velocity->angular = nd_add(drive->free.angular, angular);
    }
}

void nd_integrate_positions(void *tick, nd_block block) {
    nd_workspace *work = ((nd_tick *)tick)->work;
    float substep = ((nd_tick *)tick)->scene->substep;
    for (uint32_t slot = block.begin + 1; slot <= block.end; slot++) {
        const nd_spatial_vector *velocity = &work->velocities.items[slot];
        nd_spatial_vector *moved = &work->displacements.items[slot];
        nd_gyro_state *tumble = &work->tumbles.items[slot];
        moved->linear = nd_add_scaled(moved->linear, velocity->linear, substep);
        moved->angular = nd_add_scaled(moved->angular, velocity->angular, substep);
        if (tumble->shape) {
            tumble->rotation =
                nd_quat_turn(tumble->rotation,
                             nd_scale(nd_limit_length(velocity->angular, ND_MAX_SPIN), substep));
        }
    }
}

ND_INLINE nd_vec3 tidy_velocity(nd_vec3 velocity, float limit) {
    return nd_is_within(velocity, NEGLIGIBLE_SPEED) ? ND_ZERO : nd_limit_length(velocity, limit);
}

// A body that a joint or an overlap is moving has no velocity to show for it, so its motion counts
// too.
static uint8_t report_rest(const nd_scene *scene, nd_rigid_body *body, nd_motion last) {
    if (!nd_is_dynamic(body)) {
        return ND_FLAG_KINEMATIC;
    }
    const nd_shape *shape = body->settings.shape;
    float speed = nd_length(body->velocity.linear) +
                  nd_length(body->velocity.angular) *
                      (body->turning_radius + shape->outer_radius - shape->turning_radius);
    speed = nd_max(speed, (nd_length(last.travel) + last.swing) / scene->dt);
    body->rest_time = speed < REST_SPEED ? nd_min(body->rest_time + scene->dt, REST_SECONDS) : 0;
    return (body->rest_time >= REST_SECONDS ? ND_FLAG_RESTED : 0) |
           (speed < STILL_SPEED ? ND_FLAG_STILL : 0);
}

void nd_store_bodies(void *tick, nd_block block) {
    nd_scene *scene = ((nd_tick *)tick)->scene;
    nd_workspace *work = ((nd_tick *)tick)->work;
    for (uint32_t slot = block.begin + 1; slot <= block.end; slot++) {
        uint32_t index = work->awake.items[slot - 1];
        nd_rigid_body *body = &scene->bodies.items[index];
        const nd_gyro_state *tumble = &work->tumbles.items[slot];
        nd_spatial_vector velocity = work->velocities.items[slot];
        nd_vec3 travel = nd_limit_length(work->displacements.items[slot].linear,
                                         (float)ND_MAX_SPEED * scene->dt);
        nd_vec3 turn = nd_limit_length(work->displacements.items[slot].angular,
                                       (float)ND_MAX_SPIN * scene->dt);

        body->previous_pose = body->pose;
        body->pose.position = nd_offset(body->pose.position, travel);
        if (tumble->shape) {
            body->pose.rotation = tumble->rotation;
            velocity.angular = nd_apply_gyroscopic_torque(tumble->shape, tumble->rotation,
                                                          velocity.angular, scene->substep / 2);
        } else {
            body->pose.rotation = nd_quat_turn(body->pose.rotation, turn);
            if (precesses(body)) {
                velocity.angular =
                    nd_rotate(body->pose.rotation,
                              nd_unrotate(body->previous_pose.rotation, velocity.angular));
            }
        }
        if (body->arrival == ND_TARGET_PENDING) {
            body->pose = body->target;
        }
        body->velocity = (nd_velocity){tidy_velocity(velocity.linear, ND_MAX_SPEED),
                                       tidy_velocity(velocity.angular, ND_MAX_SPIN)};
        body->acceleration = (nd_velocity){0};
        nd_motion last = scene->motions.items[index].last =
            (nd_motion){travel, nd_rotation_distance(body, turn)};
        bool fast = nd_is_dynamic(body) && nd_length(travel) + last.swing >
                                               FAST_SHARE * body->settings.shape->inner_radius;
        // A character's box is fitted once its plan has moved it.
        bool outgrown = body->character == ND_NONE && nd_fit_bounds(scene, index);
        work->reports.items[slot] = report_rest(scene, body, last) | (fast ? ND_FLAG_FAST : 0) |
                                    (outgrown ? ND_FLAG_NEW_BOUNDS : 0);
    }
}
