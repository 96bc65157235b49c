// Integrates velocities and poses, by semi-implicit Euler.
#include "integrate.h"

#include "broad_phase.h"
#include "gyroscopic.h"
#include "rigid_body.h"

// A body is at rest while no point of it is faster than this, in m/s, and may sleep after resting
// for this long.
#define REST_SPEED 0.02f
#define REST_SECONDS 0.5f
// A slow body that nothing supports is drifting and must not sleep, unless it is slower than this,
// in m/s.
#define STILL_SPEED 1e-4f

// A body's inertia counts as constant if half a tick of rotation changes its inverse by less than
// this fraction of the smallest diagonal entry.
#define MAX_INERTIA_CHANGE 0.1f
// Below this angular speed, in rad/s, the gyroscopic torque is too small to matter.
#define MIN_PRECESSION_SPEED 2e-3f

// A body is swept for tunnelling if a point of it moves more than this fraction of its inner radius
// in a tick.
#define FAST_FRACTION 0.75f

// A convex dynamic body moves as predicted if it strays by less than the first of these fractions
// of its inner radius, and travels less than the second.
#define MAX_STRAY_FRACTION 0.2f
#define MAX_PREDICTED_FRACTION 1.5f
// A kinematic body does so if it strays by less than this, in metres.
#define MAX_KINEMATIC_STRAY 1e-3f

// A smaller change in a kinematic body's velocity, in m/s or rad/s, is taken for rounding.
#define MIN_VELOCITY_STEP 1e-4f

// Speeds below this become zero, before they decay into denormal numbers, which are slow.
#define NEGLIGIBLE_SPEED 1e-12f

static nd_vec3 integrate_linear(const nd_integration_terms *terms, nd_vec3 velocity) {
    return nd_add_scaled(terms->linear_increment, velocity, terms->linear_scale);
}

static nd_vec3 integrate_angular(const nd_integration_terms *terms, nd_vec3 spin) {
    return nd_add_scaled(terms->angular_increment, spin, terms->angular_scale);
}

// Contacts treat a body's world inertia as fixed through the tick. If it really changes
// by much, an impulse that they compute as safe can add energy: the fast spin that a rod easily
// takes about its length would end up end over end. A body that fails this test is therefore
// rotated once for the whole tick, and its angular velocity is rotated with it.
static bool inertia_is_nearly_constant(const nd_rigid_body *body, float dt) {
    nd_vec3 turn = nd_unrotate(body->pose.rotation, nd_scale(body->velocity.angular, dt / 2));
    nd_sym3 now = nd_inertia_of(body)->inverse,
            later =
                nd_sym_rotate(&now, nd_quat_add_rotation(ND_IDENTITY, nd_limit_length(turn, 0.7f)));
    float change = nd_max_component(
                       nd_abs((nd_vec3){later.xx - now.xx, later.yy - now.yy, later.zz - now.zz})) +
                   nd_max_component(
                       nd_abs((nd_vec3){later.xy - now.xy, later.xz - now.xz, later.yz - now.yz}));
    return change < MAX_INERTIA_CHANGE * nd_min_component((nd_vec3){now.xx, now.yy, now.zz});
}

// Applies the gyroscopic torque for the start of a tick, and returns the new angular velocity.
//
// A fast-spinning body gets half a substep of that torque at each end of the tick, and a whole
// substep between its rotations. This order (Strang splitting) keeps the direction of its angular
// momentum.
static nd_vec3 begin_precession(const nd_body_loop *loop, const nd_rigid_body *body,
                                nd_gyro_state *gyro) {
    const nd_scene *scene = loop->scene;
    const nd_inertia *inertia = nd_inertia_of(body);
    nd_vec3 spin = body->velocity.angular;
    float speed = nd_length(spin);
    if (speed * scene->dt > ND_FAST_ROTATION &&
        (body->colors == 0 || inertia_is_nearly_constant(body, scene->dt))) {
        *gyro = (nd_gyro_state){inertia, body->pose.rotation};
        return nd_apply_gyroscopic_torque(inertia, body->pose.rotation, spin, loop->substep / 2);
    }
    return speed > MIN_PRECESSION_SPEED
               ? nd_apply_gyroscopic_torque(inertia, body->pose.rotation, spin, scene->dt)
               : spin;
}

// Converts the drag over one of the world's substeps to that over one of a level's. Two steps with
// the scales s and a make one with s^2 and a (1 + s).
static nd_drag drag_at_level(nd_drag drag, int level) {
    for (int i = 0; i < level; i++) {
        drag.velocity_scale = sqrtf(drag.velocity_scale);
        drag.acceleration_scale /= 1 + drag.velocity_scale;
    }
    return drag;
}

static void load_dynamic(const nd_body_loop *loop, const nd_rigid_body *body, uint32_t slot) {
    nd_workspace *work = loop->work;
    nd_drag drag = drag_at_level(body->drag, loop->level),
            angular_drag = drag_at_level(body->angular_drag, loop->level);
    nd_sym3 inertia = nd_sym_scale(nd_specific_inverse_inertia(body), body->inverse_mass);
    // The joint solver turns a body that has a joint, and applies its gyroscopic torque.
    nd_vec3 spin = body->first_joint == ND_NONE && nd_precesses(body)
                       ? begin_precession(loop, body, &work->gyro_states.items[slot])
                       : body->velocity.angular;
    work->masses.items[slot] =
        (nd_inverse_mass){inertia.xx, inertia.yy, inertia.zz, body->inverse_mass,
                          inertia.xy, inertia.xz, inertia.yz, body->settings.lock_position};
    nd_integration_terms *terms = &work->integration.items[slot];
    nd_vec3 acceleration =
        nd_add_scaled(body->acceleration.linear, body->gravity, body->settings.gravity_scale);
    terms->linear_increment = nd_zero_locked_axes(nd_scale(acceleration, drag.acceleration_scale),
                                                  body->settings.lock_position);
    terms->linear_scale = drag.velocity_scale;
    terms->angular_increment =
        nd_scale(body->acceleration.angular, angular_drag.acceleration_scale);
    terms->angular_scale = angular_drag.velocity_scale;
    terms->free_velocity = (nd_spatial_vector){integrate_linear(terms, body->velocity.linear),
                                               integrate_angular(terms, spin)};
}

// Returns how much a kinematic body's velocity differs from that of its last tick.
static nd_velocity velocity_step(const nd_scene *scene, const nd_rigid_body *body) {
    nd_vec3 travel = nd_displacement(body->previous_pose.position, body->pose.position),
            turn = nd_quat_difference(body->previous_pose.rotation, body->pose.rotation);
    return (nd_velocity){nd_add_scaled(body->velocity.linear, travel, -1 / scene->dt),
                         nd_add_scaled(body->velocity.angular, turn, -1 / scene->dt)};
}

// The minmod limiter: returns as much of `step` as `last_step` agrees with.
static nd_vec3 steady_part(nd_vec3 step, nd_vec3 last_step) {
    float squared = nd_length_squared(step);
    return squared > MIN_VELOCITY_STEP * MIN_VELOCITY_STEP
               ? nd_scale(step, nd_clamp(nd_dot(step, last_step) / squared, 0, 1))
               : ND_ZERO;
}

// A script changes a kinematic body's velocity in steps, once a tick, and each step would jolt what
// rides on it. So a steady run of steps is spread over the substeps, about the same mean velocity.
// A lone step is a sudden start or stop, and stays one.
static nd_integration_terms kinematic_terms(const nd_body_loop *loop, const nd_rigid_body *body) {
    nd_velocity step =
        body->character == ND_NONE ? velocity_step(loop->scene, body) : (nd_velocity){0};
    float count = (float)(loop->scene->substeps << loop->level), lead = (1 - count) / 2;
    nd_vec3 linear = nd_scale(steady_part(step.linear, body->last_velocity_step.linear), 1 / count),
            angular =
                nd_scale(steady_part(step.angular, body->last_velocity_step.angular), 1 / count);
    return (nd_integration_terms){{nd_add_scaled(body->velocity.linear, linear, lead),
                                   nd_add_scaled(body->velocity.angular, angular, lead)},
                                  linear,
                                  1,
                                  angular,
                                  1};
}

void nd_load_bodies(void *context, nd_block block) {
    const nd_body_loop *loop = context;
    nd_scene *scene = loop->scene;
    nd_workspace *work = loop->work;
    for (uint32_t slot = loop->first + block.begin + 1, end = loop->first + block.end; slot <= end;
         slot++) {
        uint32_t index = work->awake.items[slot - 1];
        const nd_rigid_body *body = &scene->bodies.items[index];
        scene->slots.items[index] = slot;
        work->gyro_states.items[slot].inertia = NULL;
        if (nd_is_dynamic(body)) {
            load_dynamic(loop, body, slot);
        } else {
            work->masses.items[slot] = (nd_inverse_mass){0};
            work->integration.items[slot] = kinematic_terms(loop, body);
        }
        work->velocities.items[slot] = work->integration.items[slot].free_velocity;
        work->displacements.items[slot] = (nd_spatial_vector){0};
    }
}

// Lever arms and inertia are fixed through the tick, so the total effect of a body's contact
// impulses in the last substep is its velocity minus its free velocity. Adding that difference
// again warm-starts every contact without visiting any.
void nd_integrate_velocities(void *context, nd_block block) {
    const nd_body_loop *loop = context;
    nd_workspace *work = loop->work;
    float substep = loop->substep;
    for (uint32_t slot = loop->first + block.begin + 1, end = loop->first + block.end; slot <= end;
         slot++) {
        nd_spatial_vector *velocity = &work->velocities.items[slot];
        nd_integration_terms *terms = &work->integration.items[slot];
        const nd_gyro_state *gyro = &work->gyro_states.items[slot];
        nd_vec3 contact_linear = nd_sub(velocity->linear, terms->free_velocity.linear);
        nd_vec3 contact_angular = nd_sub(velocity->angular, terms->free_velocity.angular);
        nd_vec3 spin = gyro->inertia ? nd_apply_gyroscopic_torque(gyro->inertia, gyro->rotation,
                                                                  velocity->angular, substep)
                                     : velocity->angular;
        terms->free_velocity.linear = integrate_linear(terms, velocity->linear);
        terms->free_velocity.angular = integrate_angular(terms, spin);
        velocity->linear = nd_add(terms->free_velocity.linear, contact_linear);
        velocity->angular = nd_add(terms->free_velocity.angular, contact_angular);
    }
}

void nd_integrate_positions(void *context, nd_block block) {
    const nd_body_loop *loop = context;
    nd_workspace *work = loop->work;
    float substep = loop->substep;
    for (uint32_t slot = loop->first + block.begin + 1, end = loop->first + block.end; slot <= end;
         slot++) {
        const nd_spatial_vector *velocity = &work->velocities.items[slot];
        nd_spatial_vector *displacement = &work->displacements.items[slot];
        nd_gyro_state *gyro = &work->gyro_states.items[slot];
        displacement->linear = nd_add_scaled(displacement->linear, velocity->linear, substep);
        displacement->angular = nd_add_scaled(displacement->angular, velocity->angular, substep);
        if (gyro->inertia) {
            gyro->rotation = nd_quat_add_rotation(
                gyro->rotation, nd_scale(nd_limit_length(velocity->angular, ND_MAX_SPIN), substep));
        }
    }
}

void nd_recall_velocities(void *context, nd_block block) {
    const nd_body_loop *loop = context;
    for (uint32_t i = loop->first + block.begin; i < loop->first + block.end; i++) {
        const nd_rigid_body *body = &loop->scene->bodies.items[loop->work->awake.items[i]];
        nd_spatial_vector start = {body->velocity.linear, body->velocity.angular};
        loop->work->integration.items[i + 1].free_velocity = start;
        if (!nd_is_dynamic(body)) {
            loop->work->velocities.items[i + 1] = start;
        }
    }
}

ND_INLINE nd_vec3 clamp_velocity(nd_vec3 velocity, float limit) {
    return nd_is_within(velocity, NEGLIGIBLE_SPEED) ? ND_ZERO : nd_limit_length(velocity, limit);
}

// Updates a body's sleep timer, and returns its flags for sleeping. A body that a joint or an
// overlap is moving has no velocity to show for it, so the distance that it moved counts too.
static uint8_t update_rest_time(const nd_scene *scene, nd_rigid_body *body, nd_motion last) {
    if (!nd_is_dynamic(body)) {
        return ND_FLAG_KINEMATIC;
    }
    const nd_shape *shape = body->settings.shape;
    float speed = nd_length(body->velocity.linear) +
                  nd_length(body->velocity.angular) *
                      (body->rotation_radius + shape->outer_radius - shape->rotation_radius);
    speed = nd_max(speed, (nd_length(last.travel) + last.rotation_distance) / scene->dt);
    body->rest_time = speed < REST_SPEED ? nd_min(body->rest_time + scene->dt, REST_SECONDS) : 0;
    return (body->rest_time >= REST_SECONDS ? ND_FLAG_RESTED : 0) |
           (speed < STILL_SPEED ? ND_FLAG_STILL : 0);
}

static bool is_as_predicted(const nd_rigid_body *body, nd_motion predicted, nd_motion actual) {
    float stray = nd_length(nd_sub(actual.travel, predicted.travel)) +
                  nd_max(actual.rotation_distance - predicted.rotation_distance, 0),
          radius = body->settings.shape->inner_radius;
    return nd_is_dynamic(body)
               ? nd_is_convex(body->settings.shape) && stray < MAX_STRAY_FRACTION * radius &&
                     nd_length(actual.travel) + actual.rotation_distance <
                         MAX_PREDICTED_FRACTION * radius
               : stray < MAX_KINEMATIC_STRAY;
}

void nd_store_bodies(void *context, nd_block block) {
    const nd_body_loop *loop = context;
    nd_scene *scene = loop->scene;
    nd_workspace *work = loop->work;
    for (uint32_t slot = loop->first + block.begin + 1, end = loop->first + block.end; slot <= end;
         slot++) {
        uint32_t index = work->awake.items[slot - 1];
        nd_rigid_body *body = &scene->bodies.items[index];
        const nd_gyro_state *gyro = &work->gyro_states.items[slot];
        nd_spatial_vector velocity = work->velocities.items[slot];
        nd_vec3 travel = nd_limit_length(work->displacements.items[slot].linear,
                                         (float)ND_MAX_SPEED * scene->dt);
        nd_vec3 turn = nd_limit_length(work->displacements.items[slot].angular,
                                       (float)ND_MAX_SPIN * scene->dt);

        if (!nd_is_dynamic(body) && body->character == ND_NONE) {
            body->last_velocity_step = velocity_step(scene, body);
            velocity = (nd_spatial_vector){body->velocity.linear, body->velocity.angular};
        }
        body->previous_pose = body->pose;
        body->pose.position = nd_offset(body->pose.position, travel);
        if (body->first_joint != ND_NONE && nd_is_dynamic(body)) {
            body->pose.rotation = work->joint_bodies.items[slot].rotation;
        } else if (gyro->inertia) {
            body->pose.rotation = gyro->rotation;
            velocity.angular = nd_apply_gyroscopic_torque(gyro->inertia, gyro->rotation,
                                                          velocity.angular, loop->substep / 2);
        } else {
            body->pose.rotation = nd_quat_add_rotation(body->pose.rotation, turn);
            if (nd_precesses(body)) {
                velocity.angular =
                    nd_rotate(body->pose.rotation,
                              nd_unrotate(body->previous_pose.rotation, velocity.angular));
            }
        }
        if (body->target_state == ND_TARGET_PENDING) {
            body->pose = body->target;
        }
        body->velocity = (nd_velocity){clamp_velocity(velocity.linear, ND_MAX_SPEED),
                                       clamp_velocity(velocity.angular, ND_MAX_SPIN)};
        body->acceleration = (nd_velocity){0};
        nd_motion last = scene->motions.items[index].last =
            (nd_motion){travel, nd_rotation_distance(body, turn)};
        bool fast = nd_is_dynamic(body) && nd_length(travel) + last.rotation_distance >
                                               FAST_FRACTION * body->settings.shape->inner_radius;
        body->moved_as_predicted = (fast || body->wall_pair_count > 0) &&
                                   is_as_predicted(body, scene->motions.items[index].next, last);
        // A character's box is fitted once its plan has moved it.
        bool new_bounds = body->character == ND_NONE && nd_fit_bounds(scene, index);
        work->body_flags.items[slot] = update_rest_time(scene, body, last) |
                                       (fast ? ND_FLAG_FAST : 0) |
                                       (new_bounds ? ND_FLAG_NEW_BOUNDS : 0);
    }
}
