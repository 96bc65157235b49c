// A game that steps libnadir itself. It plays small scenes, and checks each against mechanics.
#include <nadir/nadir.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define GRAVITY 9.81
#define RATE 120

static nd_error error;

static void require(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "a call failed: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static void expect_near(const char *what, double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance)) {
        fprintf(stderr, "%s: expected %g within %g, got %g\n", what, expected, tolerance, actual);
        exit(EXIT_FAILURE);
    }
}

static void expect(const char *what, bool holds) {
    expect_near(what, holds, true, 0);
}

// Takes over the caller's reference to the shape.
static nd_body add_body(nd_world *world, nd_body_type type, nd_shape *shape, nd_point position) {
    require(shape != NULL);
    nd_body_def def = nd_body_defaults(type);
    def.settings.shape = shape;
    def.settings.mass = type == ND_BODY_DYNAMIC ? 10 : 0;
    def.pose = (nd_pose){position, {0, 0, 0, 1}};
    nd_body body;
    require(nd_body_create(world, &def, &body, &error));
    nd_shape_release(shape);
    return body;
}

static nd_body add_ball(nd_world *world, nd_point position) {
    return add_body(world, ND_BODY_DYNAMIC, nd_sphere_create(0.5f, &error), position);
}

static nd_body_state state_of(const nd_world *world, nd_body body) {
    nd_body_state state;
    require(nd_body_get_state(world, body, &state, &error));
    return state;
}

static void run(nd_world *world, double seconds) {
    for (long tick = lround(seconds * RATE); tick > 0; tick--) {
        require(nd_world_step(world, &error));
    }
}

static void drop_a_ball(nd_world *world) {
    nd_body ball = add_ball(world, (nd_point){0, 5.5, 0});
    nd_world_report_events(world, true);
    const nd_event *events;
    for (int tick = 0; tick < 2 * RATE && nd_world_events(world, &events) == 0; tick++) {
        require(nd_world_step(world, &error));
    }
    expect("one contact", nd_world_events(world, &events) == 1 && events->kind == ND_EVENT_CONTACT);
    double time = sqrt(2 * 5 / GRAVITY);
    expect_near("time to fall", (double)nd_world_describe(world).tick / RATE, time, 0.03);
    expect_near("impulse", events->impulse, 10 * GRAVITY * time, 5);

    run(world, 2);
    expect("asleep", !state_of(world, ball).awake && nd_world_count_awake(world) == 0);
    nd_cast ray = {{0, 9, 0}, {0, -1, 0}, 20, NULL, {0, 0, 0, 1}};
    nd_filter ground_only = {1u << ND_LAYER_GROUND, NULL, 0, false};
    nd_hit hit;
    require(nd_world_cast(world, ray, NULL, &hit, &error));
    expect_near("ray to the ball", hit.distance, 8, 0.01);
    require(nd_world_cast(world, ray, &ground_only, &hit, &error));
    expect_near("ray to the floor", hit.distance, 9, 0.001);

    require(nd_body_destroy(world, ball, &error));
    expect("stale handle",
           !nd_body_wake(world, ball, &error) && error.code == ND_ERROR_STALE_HANDLE);
}

static void roll_back(nd_world *world) {
    nd_body ball = add_ball(world, (nd_point){0, 50, 0});
    require(nd_body_add_force(world, ball, (nd_vec3){30, 0, 0}, ND_IMPULSE, &error));
    nd_snapshot *snapshot = nd_world_snapshot(world, &error);
    require(snapshot != NULL);
    run(world, 1);
    expect_near("distance", state_of(world, ball).pose.position.x, 3, 0.01);
    uint64_t hash = nd_world_hash(world);
    require(nd_world_restore(world, snapshot, &error));
    expect_near("restored", state_of(world, ball).pose.position.y, 50, 0);
    run(world, 1);
    expect("the same ticks again", nd_world_hash(world) == hash);
    nd_snapshot_destroy(snapshot);
}

static void turn_a_motor(nd_world *world) {
    nd_point axle = {0, 5, 0};
    nd_joint_def def = nd_joint_defaults(ND_JOINT_HINGE);
    def.b = add_ball(world, axle);
    def.frame_a = nd_joint_frame((nd_pose){{0, 0, 0}, {0, 0, 0, 1}}, axle, (nd_vec3){0, 1, 0});
    def.frame_b = nd_joint_frame(state_of(world, def.b).pose, axle, (nd_vec3){0, 1, 0});
    def.settings.motor_speed = 2;
    def.settings.motor_force = 1000;
    nd_joint joint;
    nd_joint_state state;
    require(nd_joint_create(world, &def, &joint, &error));
    run(world, 1);
    require(nd_joint_get_state(world, joint, &state, &error));
    expect_near("angle", state.position, 2, 0.05);
    expect_near("spin", state_of(world, def.b).velocity.angular.y, 2, 0.01);
    expect_near("load", state.force, 10 * GRAVITY, 2);
}

static void fall_sideways(nd_world *world) {
    nd_field_def def = nd_field_defaults();
    def.volume = nd_sphere_create(40, &error);
    def.pose.position.y = 100;
    def.strength = 4;
    nd_field field;
    require(def.volume && nd_field_create(world, &def, &field, &error));
    nd_shape_release(def.volume);
    nd_body ball = add_ball(world, (nd_point){30, 100, 0});
    run(world, 2);
    expect_near("x", state_of(world, ball).pose.position.x, 30 - 0.5 * 4 * 2 * 2, 0.1);
    expect_near("y", state_of(world, ball).pose.position.y, 100, 0.01);
}

static void run_and_jump(nd_world *world) {
    nd_character_def def = nd_character_defaults();
    def.settings.metrics.jump_height = 2;
    nd_body hero;
    nd_character_state state;
    require(nd_character_create(world, &def, &hero, &error));
    nd_character_controls controls = {{1, 0, 0}, {0, 0, 0}, false, false, false, false};
    require(nd_character_drive(world, hero, controls, &error));
    run(world, 1);
    controls.jump = true;
    require(nd_character_drive(world, hero, controls, &error));
    run(world, def.settings.metrics.time_to_apex);
    require(nd_character_get_state(world, hero, 1, &state, &error));
    expect_near("speed", state.velocity.x, def.settings.metrics.run_speed, 0.05);
    expect_near("height", state.pose.position.y, 2, 0.03);
}

static void hover(nd_world *world) {
    nd_body hull = add_body(world, ND_BODY_DYNAMIC, nd_box_create((nd_vec3){2, 0.5f, 4}, &error),
                            (nd_point){0, 3, 0});
    nd_thruster thrusters[2];
    for (int i = 0; i < 2; i++) {
        nd_thruster_settings settings = nd_thruster_defaults();
        settings.at = (nd_vec3){0, -0.25f, i == 0 ? -1.5f : 1.5f};
        require(nd_thruster_create(world, hull, &settings, &thrusters[i], &error));
    }
    nd_hover_settings settings = nd_hover_defaults();
    nd_hover rig;
    require(nd_hover_create(world, hull, &settings, &rig, &error));
    require(nd_hover_set_thrusters(world, rig, thrusters, 2, &error));
    run(world, 3);
    nd_thruster_state state;
    require(nd_thruster_get(world, thrusters[0], NULL, &state, &error));
    expect_near("height", state_of(world, hull).pose.position.y, 1.25, 0.02);
    expect_near("half the weight", state.force, 10 * GRAVITY / 2, 1);
}

int main(void) {
    void (*const scenes[])(nd_world *) = {drop_a_ball,   roll_back,    turn_a_motor,
                                          fall_sideways, run_and_jump, hover};
    for (size_t i = 0; i < sizeof scenes / sizeof scenes[0]; i++) {
        nd_world_def def = nd_world_defaults();
        def.rate = RATE;
        def.threads = 1;
        nd_world *world = nd_world_create(&def, &error);
        require(world != NULL);
        add_body(world, ND_BODY_STATIC, nd_box_create((nd_vec3){80, 1, 80}, &error),
                 (nd_point){0, -0.5, 0});
        scenes[i](world);
        nd_world_destroy(world);
    }
    return EXIT_SUCCESS;
}
