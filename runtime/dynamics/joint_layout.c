// Describes every type of joint as six coordinates, each with its own laws.
#include "joint_layout.h"

// A wheel steers no faster than this, in rad/s.
#define MAX_STEERING_SPEED 10.0f

nd_joint_axis nd_main_axis(const nd_joint_settings *s) {
    return (nd_joint_axis){false,
                           s->limited,
                           s->low,
                           s->high,
                           s->motor_speed,
                           s->motor_force,
                           s->spring_frequency,
                           s->spring_damping,
                           s->spring_target,
                           s->spring_stiffness,
                           s->spring_damper,
                           s->friction};
}

static bool has_spring(const nd_joint_axis *axis) {
    return axis->spring_frequency > 0 || axis->spring_stiffness > 0 || axis->spring_damper > 0;
}

static nd_joint_axis ball_axis(const nd_joint_settings *settings, int coordinate) {
    nd_joint_axis drive = nd_main_axis(settings);
    drive.limited = false;
    switch (coordinate) {
    case ND_TWIST:
        return (nd_joint_axis){.limited = settings->twist_limited,
                               .low = settings->twist_low,
                               .high = settings->twist_high};
    case ND_SWING: // The tilt is never negative, so the lower limit is never reached.
        return (nd_joint_axis){
            .limited = settings->limited, .low = -2 * (float)ND_PI, .high = settings->high};
    case ND_BALL_DRIVE:
        return drive;
    default:
        return (nd_joint_axis){.locked = true};
    }
}

static nd_joint_axis wheel_axis(const nd_joint_settings *settings, int coordinate) {
    nd_joint_axis suspension = nd_main_axis(settings);
    suspension.motor_force = suspension.friction = 0;
    suspension.locked = !suspension.limited && !has_spring(&suspension);
    switch (coordinate) {
    case 1:
        return suspension;
    case ND_TWIST:
        return (nd_joint_axis){.motor_speed = settings->motor_speed,
                               .motor_force = settings->motor_force,
                               .friction = settings->friction};
    case ND_SWING:
        return (nd_joint_axis){.motor_speed = MAX_STEERING_SPEED,
                               .motor_force = settings->steer_force,
                               .spring_target = -settings->steer};
    default:
        return (nd_joint_axis){.locked = true};
    }
}

nd_joint_axis nd_axis_of(nd_joint_type type, const nd_joint_settings *settings, int coordinate) {
    const nd_joint_axis locked = {.locked = true};
    nd_joint_axis main = nd_main_axis(settings);
    switch (type) {
    case ND_JOINT_FIXED:
        break;
    case ND_JOINT_BALL:
        return ball_axis(settings, coordinate);
    case ND_JOINT_HINGE:
        return coordinate == ND_TWIST ? main : locked;
    case ND_JOINT_SLIDER:
        return coordinate == 0 ? main : locked;
    case ND_JOINT_DISTANCE:
        if (!main.limited && !has_spring(&main) && main.motor_force == 0 && main.friction == 0) {
            main =
                (nd_joint_axis){.locked = true, .low = settings->length, .high = settings->length};
        }
        return coordinate == ND_DISTANCE ? main : (nd_joint_axis){0};
    case ND_JOINT_SIX_DOF:
        return settings->axes[coordinate].locked ? locked : settings->axes[coordinate];
    case ND_JOINT_WHEEL:
        return wheel_axis(settings, coordinate);
    }
    return locked;
}

static uint8_t laws_of(nd_joint_type type, const nd_joint_axis *axis, int coordinate) {
    if (type == ND_JOINT_DISTANCE && (coordinate == 1 || coordinate == 2)) {
        return 1 << ND_LAW_SWAY;
    }
    if (axis->locked) {
        return 1 << ND_LAW_LOCK;
    }
    bool is_servo = type == ND_JOINT_BALL || (type == ND_JOINT_WHEEL && coordinate == ND_SWING);
    return (uint8_t)(axis->limited << ND_LAW_LIMIT | has_spring(axis) << ND_LAW_SPRING |
                     (axis->motor_force > 0) << (is_servo ? ND_LAW_SERVO : ND_LAW_MOTOR) |
                     (axis->friction > 0) << ND_LAW_FRICTION);
}

// Euler angles are singular where the middle one is a quarter turn, so the middle axis is the one
// that can turn least. That is Z for every type but six_dof.
static uint8_t choose_middle_axis(nd_joint_type type, const nd_joint_settings *settings) {
    uint8_t middle = 2;
    float least = INFINITY;
    for (int i = 2; type == ND_JOINT_SIX_DOF && i >= 0; i--) {
        const nd_joint_axis *axis = &settings->axes[ND_FIRST_ANGLE + i];
        float reach = axis->locked            ? 0
                      : axis->limited         ? nd_max(-axis->low, axis->high)
                      : axis->motor_force > 0 ? FLT_MAX
                                              : FLT_MAX / 2;
        middle = reach < least ? (uint8_t)i : middle;
        least = nd_min(least, reach);
    }
    return middle;
}

void nd_store_joint_settings(nd_joint_record *joint, nd_joint_type type,
                             const nd_joint_settings *settings) {
    nd_joint_layout layout = {(uint8_t)type, .middle_axis = choose_middle_axis(type, settings)};
    joint->running = false;
    for (int i = 0; i < ND_JOINT_AXES; i++) {
        nd_joint_axis axis = nd_axis_of(type, settings, i);
        layout.laws[i] = laws_of(type, &axis, i);
        joint->running |= nd_has_law(layout, i, ND_LAW_MOTOR) && axis.motor_speed != 0;
        if ((layout.laws[i] ^ joint->layout.laws[i]) & (1 << ND_LAW_LOCK | 1 << ND_LAW_LIMIT)) {
            joint->bounds[i][0] = (nd_moving_bound){axis.low, 0};
            joint->bounds[i][1] = (nd_moving_bound){axis.high, 0};
            // New limits that lie within one turn are meant for the turn that the joint is in.
            if (i >= ND_FIRST_ANGLE && axis.limited &&
                nd_max(-axis.low, axis.high) <= (float)ND_PI) {
                joint->turns[i - ND_FIRST_ANGLE] = 0;
            }
        }
    }
    // With other rows, the saved impulses would be given to the wrong ones.
    if (memcmp(&layout, &joint->layout, sizeof layout) != 0) {
        memset(joint->impulses, 0, sizeof joint->impulses);
    }
    joint->layout = layout;
    joint->breakable = settings->break_force < INFINITY || settings->break_torque < INFINITY;
    joint->cone = nd_rotation_from_x(nd_normalize_or(settings->cone_axis, (nd_vec3){1, 0, 0}));
    joint->settings = *settings;
}

int nd_list_rows(nd_joint_layout layout, nd_joint_row rows[ND_MAX_JOINT_ROWS]) {
    int count = 0;
    for (int law = 0; law < ND_LAWS; law++) {
        for (int i = 0; i < ND_JOINT_AXES; i++) {
            int parts = layout.type == ND_JOINT_BALL && i == ND_BALL_DRIVE ? 3 : 1;
            for (int part = 0; part < parts && nd_has_law(layout, i, (nd_row_law)law); part++) {
                rows[count++] = (nd_joint_row){(uint8_t)i, (uint8_t)law, (uint8_t)part};
            }
        }
    }
    return count;
}

// Returns how fast a bound is moving. That is as much of this tick's step as the last tick's agrees
// with (the minmod limiter), so a lone step is a jump and gives nothing a velocity.
static float follow_bound(nd_moving_bound *bound, float value, float dt) {
    float step = value - bound->value,
          steady = nd_clamp(step, nd_min(bound->step, 0), nd_max(bound->step, 0));
    *bound = (nd_moving_bound){value, step};
    return nd_clamp(steady / dt, -ND_MAX_SPEED, ND_MAX_SPEED);
}

// Returns the share of a chassis's mass that each of its wheels carries, or 0 if it has no mass.
static float mass_on_wheel(const nd_scene *scene, uint32_t chassis) {
    if (chassis == ND_NONE) {
        return 0;
    }
    int wheels = 0;
    const nd_rigid_body *body = &scene->bodies.items[chassis];
    for (uint32_t end = body->first_joint; end != ND_NONE; end = nd_next_joint(scene, end)) {
        wheels += end % 2 == 0 && scene->joints.items[end / 2].layout.type == ND_JOINT_WHEEL;
    }
    return body->mass / (float)wheels;
}

// A mass m on a spring of angular frequency w and damping ratio z has the stiffness m w^2 and the
// damper 2 m z w.
static nd_row_terms spring_terms(const nd_scene *scene, const nd_joint_record *joint,
                                 const nd_joint_axis *axis) {
    if (axis->spring_frequency == 0) {
        return (nd_row_terms){{axis->spring_target, axis->spring_stiffness, axis->spring_damper}};
    }
    float omega = 2 * (float)ND_PI * axis->spring_frequency,
          known = joint->layout.type == ND_JOINT_WHEEL ? mass_on_wheel(scene, joint->bodies[0]) : 0,
          mass = known > 0 ? known : 1;
    return (nd_row_terms){{axis->spring_target, mass * omega * omega,
                           2 * mass * axis->spring_damping * omega, known > 0 ? 0 : 1}};
}

nd_row_terms nd_take_row_terms(const nd_scene *scene, nd_joint_record *joint, nd_joint_row row) {
    nd_joint_axis axis = nd_axis_of(joint->layout.type, &joint->settings, row.coordinate);
    nd_moving_bound *bounds = joint->bounds[row.coordinate];
    switch ((nd_row_law)row.law) {
    case ND_LAW_LOCK:
    case ND_LAW_LIMIT:
        return (nd_row_terms){{axis.low, axis.high, follow_bound(&bounds[0], axis.low, scene->dt),
                               follow_bound(&bounds[1], axis.high, scene->dt)}};
    case ND_LAW_SPRING:
        return spring_terms(scene, joint, &axis);
    case ND_LAW_MOTOR:
        return (nd_row_terms){{0, axis.motor_speed, axis.motor_force}};
    case ND_LAW_SERVO:
        return (nd_row_terms){{axis.spring_target,
                               axis.motor_speed != 0 ? fabsf(axis.motor_speed) : (float)ND_MAX_SPIN,
                               nd_min(axis.motor_force, (float)ND_MAX_FORCE)}};
    case ND_LAW_FRICTION:
        return (nd_row_terms){{0, 0, axis.friction}};
    default:
        return (nd_row_terms){{0}};
    }
}
