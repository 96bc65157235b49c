// Checks the C API of 0.1.0. Compiling this file checks each declaration, and linking it checks
// that libnadir has each function. Running it checks initialisers, real-valued macros and defaults.
#include <nadir/nadir.h>

#include "declarations/nadir.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures;

static void expect(bool holds, const char *text) {
    if (!holds) {
        fprintf(stderr, "released in 0.1.0, and no longer true: %s\n", text);
        failures++;
    }
}

#define EXPECT(condition) expect(condition, #condition)

// Initialises a struct by position, with zeros in all but its last released field. A field that is
// inserted into padding moves no offset, but it shifts the values, which leaves `last` at zero.
#define POSITIONAL(type, last, ...)                                                                \
    expect(((type){__VA_ARGS__}).last != 0, "positional initialiser of " #type)

static void check_positional_initialisers(void) {
    static max_align_t anything;
    POSITIONAL(nd_vec3, z, 0, 0, 1);
    POSITIONAL(nd_point, z, 0, 0, 1);
    POSITIONAL(nd_quat, w, 0, 0, 0, 1);
    POSITIONAL(nd_pose, rotation.x, {0}, {1});
    POSITIONAL(nd_region, high.x, {0}, {1});
    POSITIONAL(nd_color, blue, 0, 0, 1);
    POSITIONAL(nd_error, message[0], 0, {1});
    POSITIONAL(nd_world_def, bounds.low.x, {0}, 0, 0, 0, 0, 0, 0, {1});
    POSITIONAL(nd_world_info, manifolds, {0}, 0, 0, 0, 1);
    POSITIONAL(nd_part, rotation.x, NULL, {0}, {1});
    POSITIONAL(nd_shape_info, first_form, 0, {0}, {0}, 0, 0, {0}, (void *)&anything);
    POSITIONAL(nd_grid, heights, 0, 0, 0, (void *)&anything);
    POSITIONAL(nd_body, generation, 0, 1);
    POSITIONAL(nd_planet, generation, 1);
    POSITIONAL(nd_body_settings, center_of_mass.x, 0, NULL, NULL, 0, 0, 0, 0, 0, 0, 0, 0, {0}, {0},
               0, 0, 0, 0, 0, 0, 0, 0, {1});
    POSITIONAL(nd_velocity, angular.x, {0}, {1});
    POSITIONAL(nd_body_def, velocity.linear.x, {0}, {0}, {1});
    POSITIONAL(nd_body_state, awake, {0}, {0}, {0}, 0, 1);
    POSITIONAL(nd_joint, generation, 0, 1);
    POSITIONAL(nd_joint_settings, collide, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
    POSITIONAL(nd_joint_def, settings.limited, 0, {0}, {0}, {0}, {0}, {1});
    POSITIONAL(nd_joint_state, torque, 0, 0, 0, 1);
    POSITIONAL(nd_event, to, 0, {0}, {0}, {0}, {0}, {0}, 0, 0, 0, 1);
    POSITIONAL(nd_field, generation, 0, 1);
    POSITIONAL(nd_field_def, planet.generation, 0, NULL, {0}, {0}, 0, 0, 0, 0, 0, {1});
    POSITIONAL(nd_gravity, field.index, {0}, {1});
    POSITIONAL(nd_metrics, jump_cooldown, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
               0, 0, 0, 0, 0, 0, 0, 0, 1);
    POSITIONAL(nd_metric, most, NULL, 0, 0, 0, 1);
    POSITIONAL(nd_character_settings, stick_to_surface, 0, {0}, 0, 0, 0, 1);
    POSITIONAL(nd_character_def, color.red, {0}, {0}, {0}, 0, {1});
    POSITIONAL(nd_character_controls, fly, {0}, {0}, 0, 0, 0, 1);
    POSITIONAL(nd_surface_touch, normal.x, {0}, {0}, {1});
    POSITIONAL(nd_character_state, controls.move.x, {0}, {0}, {0}, {0}, {0}, 0, 0, 0, 0, 0, 0, {1});
    POSITIONAL(nd_pid, primed, 0, 0, 0, 0, 0, 0, 0, 0, 1);
    POSITIONAL(nd_cast, rotation.x, {0}, {0}, 0, NULL, {1});
    POSITIONAL(nd_filter, sensors, 0, NULL, 0, 1);
    POSITIONAL(nd_hit, distance, {0}, {0}, {0}, 1);
    POSITIONAL(nd_body_contact, force, {0}, {0}, {0}, 1);
    POSITIONAL(nd_explosion, impulse, {0}, 0, 1);
    POSITIONAL(nd_thruster, generation, 0, 1);
    POSITIONAL(nd_hover, generation, 0, 1);
    POSITIONAL(nd_thruster_settings, health, {0}, {0}, 0, 0, 1);
    POSITIONAL(nd_thruster_state, gap, {0}, {0}, 0, 0, 1);
    POSITIONAL(nd_hover_settings, push_ground, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
    POSITIONAL(nd_hover_state, ground_velocity.x, {0}, {0}, 0, {0}, {1});
}

static void check_limits(void) {
    EXPECT(ND_MIN_SIZE == 1e-3);
    EXPECT(ND_MAX_SIZE == 1e6);
    EXPECT(ND_MAX_POSITION == 1e9);
    EXPECT(ND_MIN_MASS == 1e-9);
    EXPECT(ND_MAX_MASS == 1e15);
    EXPECT(ND_MAX_SPEED == 1e4);
    EXPECT(ND_MAX_SPIN == 1e3);
    EXPECT(ND_MAX_GRAVITY == 1e6);
    EXPECT(ND_MAX_FORCE == 1e30);
}

// Checks a metric's row in nd_metric_table, and its default value.
static void check_metric(int row, const char *name, size_t offset, float value) {
    nd_metrics defaults = nd_metrics_defaults();
    const nd_metric *metric = &nd_metric_table[row];
    expect(strcmp(metric->name, name) == 0 && metric->offset == offset && metric->usual == value &&
               *nd_metric_in(&defaults, row) == value,
           name);
}

#define METRIC(row, name, value) check_metric(row, #name, offsetof(nd_metrics, name), value)

static void check_metrics(void) {
    METRIC(0, height, 1.8f);
    METRIC(1, radius, 0.35f);
    METRIC(2, crouch_height, 1);
    METRIC(3, run_speed, 6);
    METRIC(4, sprint_speed, 9);
    METRIC(5, crouch_speed, 2.5f);
    METRIC(6, fly_speed, 10);
    METRIC(7, step_height, 0.35f);
    METRIC(8, max_slope_deg, 45);
    METRIC(9, turn_speed_deg, 720);
    METRIC(10, align_speed_deg, 360);
    METRIC(11, jump_height, 1.5f);
    METRIC(12, coyote_time, 0.1f);
    METRIC(13, jump_buffer_time, 0.12f);
    METRIC(14, knockback_time, 0.5f);
    METRIC(15, push_acceleration, 50);
    METRIC(16, accel_time, 0.12f);
    METRIC(17, decel_time, 0.08f);
    METRIC(18, air_control, 0.5f);
    METRIC(19, time_to_apex, 0.4f);
    METRIC(20, fall_gravity_multiplier, 1.6f);
    METRIC(21, jump_cut_gravity_multiplier, 2.5f);
    METRIC(22, terminal_fall_speed, 50);
    METRIC(23, ground_acceleration, 50);
    METRIC(24, air_acceleration, 25);
    METRIC(25, extra_gravity, 20);
    METRIC(26, drag, 0.35f);
    METRIC(27, jump_cooldown, 0.2f);
}

static void check_defaults(void) {
    nd_world_def world = nd_world_defaults();
    EXPECT(world.gravity.x == 0 && world.gravity.y == -9.81f && world.gravity.z == 0);
    EXPECT(world.rate == 60 && world.sleep && world.lost_in_space_time == 3);
    EXPECT(world.threads == 0 && world.lanes == 0 && world.substeps == 0);

    nd_body_def body = nd_body_defaults(ND_BODY_DYNAMIC);
    EXPECT(body.settings.type == ND_BODY_DYNAMIC && body.pose.rotation.w == 1);
    EXPECT(body.settings.mass == 0 && body.settings.density == 1000);
    EXPECT(body.settings.friction == 0.6f && body.settings.restitution == 0);
    EXPECT(body.settings.drag == 0 && body.settings.angular_drag == 0.05f);
    EXPECT(body.settings.gravity_scale == 1 && body.settings.layer == ND_LAYER_DEFAULT);
    EXPECT(!body.settings.sensor && !body.settings.bullet && !body.settings.hidden);
    EXPECT(nd_body_defaults(ND_BODY_STATIC).settings.layer == ND_LAYER_GROUND);

    nd_joint_def joint = nd_joint_defaults(ND_JOINT_HINGE);
    EXPECT(joint.type == ND_JOINT_HINGE && joint.frame_a.rotation.w == 1);
    EXPECT(!joint.settings.limited && !joint.settings.collide && joint.settings.motor_force == 0);
    EXPECT(joint.settings.spring_frequency == 0 && joint.settings.spring_damping == 1);
    EXPECT(isinf(joint.settings.break_force) && isinf(joint.settings.break_torque));

    nd_field_def field = nd_field_defaults();
    EXPECT(field.kind == ND_FIELD_SPHERICAL && field.scale == 1 && field.strength == 9.81f);
    EXPECT(field.falloff_radius == 0 && !field.outward && field.priority == 0);

    nd_character_settings character = nd_character_defaults().settings;
    EXPECT(character.model == ND_CHARACTER_DYNAMIC && character.mass == 70);
    EXPECT(character.speed_multiplier == 1 && character.ground_layers == UINT32_MAX);

    nd_thruster_settings thruster = nd_thruster_defaults();
    EXPECT(thruster.direction.y == 1 && thruster.max_force == 0);
    EXPECT(thruster.throttle == 0 && thruster.health == 1);

    nd_hover_settings hover = nd_hover_defaults();
    EXPECT(hover.mode == ND_HOVER_COORDINATED && hover.height == 1 && hover.range == 3);
    EXPECT(hover.frequency == 2 && hover.damping == 1 && hover.stabiliser == 20);
    EXPECT(hover.magnet == 0 && hover.downforce == 0 && hover.strength == 6);
    EXPECT(hover.ground_layers == 1u << ND_LAYER_GROUND);
    EXPECT(hover.enabled && !hover.integrator && hover.push_ground);
}

int main(void) {
    check_positional_initialisers();
    check_limits();
    check_metrics();
    check_defaults();
    return failures == 0 ? 0 : 1;
}
