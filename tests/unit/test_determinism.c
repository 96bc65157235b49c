// Tests that a world gives one hash, whatever the thread count, lane width, compiler or processor.
#include "support.h"
#include "world_data.h"

#define BODIES 1024
#define TICKS 120

// The hash of the mixed world after TICKS ticks. A deliberate change to the physics changes it:
// take the new value from the failing test's output. If the old value has been released, also raise
// ND_SIMULATION_REVISION.
#define GOLDEN_HASH 0xdad7d647e43cff29u
#define GOLDEN_JOINTS_HASH 0x6f2153cb5bdaaee6u
#define GOLDEN_VEHICLES_HASH 0x5818c596c213522du

// The 16-lane kernel built for the baseline instruction set, so that any machine tests that width.
extern const nd_contact_kernel portable_kernel_16;

static void check_hash(nd_world *world) {
    step_world(world, TICKS);
    assert_int_equal(nd_world_hash(world), GOLDEN_HASH);
    nd_world_destroy(world);
}

static void every_thread_count_gives_the_golden_hash(void **state) {
    (void)state;
    check_hash(make_mixed_world(1, 0, BODIES));
    check_hash(make_mixed_world(2, 0, BODIES));
    check_hash(make_mixed_world(8, 0, BODIES));
}

static void every_lane_width_gives_the_golden_hash(void **state) {
    (void)state;
    for (int lanes = 4; lanes <= nd_widest_lanes(); lanes *= 2) {
        nd_world *world = make_mixed_world(2, lanes, BODIES);
        assert_int_equal(nd_world_describe(world).settings.lanes, lanes);
        check_hash(world);
    }
    nd_world *world = make_mixed_world(2, 4, BODIES);
    world->work.kernel = &portable_kernel_16;
    check_hash(world);
}

// If the scene left any of these paths out, agreeing hashes would prove little about it.
static void the_mixed_scene_uses_threads_every_point_count_and_the_overflow(void **state) {
    (void)state;
    nd_world *world = make_mixed_world(1, 4, BODIES);
    step_world(world, TICKS);
    const nd_workspace *work = &world->work;
    unsigned point_counts = 0;
    for (uint32_t i = 0; i < work->levels[0].color_ends[ND_COLORS - 1]; i++) {
        point_counts |= 1u << work->batches.items[i].points;
    }
    assert_int_equal(point_counts, 0x1e);
    assert_true(work->levels[0].color_ends[0] * 4 > 256);
    assert_true(work->levels[0].colors >> ND_OVERFLOW_COLOR);
    nd_world_destroy(world);
}

// In such a world the solver prefetches, and so reads batches that belong to other threads.
static void every_thread_count_agrees_on_a_world_that_outgrows_the_cache(void **state) {
    (void)state;
    uint64_t hashes[2];
    for (int run = 0; run < 2; run++) {
        nd_world_def def = nd_world_defaults();
        def.threads = 1 + run;
        def.lanes = run == 0 ? 4 : 0;
        nd_world *world = nd_world_create(&def, NULL);
        add_body(world, ND_BODY_STATIC, nd_box_create((nd_vec3){100, 1, 100}, NULL),
                 (nd_point){0, -1, 0});
        for (int i = 0; i < 20 * 20 * 20; i++) {
            int x = i % 20, z = i / 20 % 20, y = i / 400;
            add_body(world, ND_BODY_DYNAMIC, nd_sphere_create(0.501f, NULL), (nd_point){x, y, z});
        }
        step_world(world, 3);
        assert_true(nd_exceeds_cache(&world->work));
        hashes[run] = nd_world_hash(world);
        nd_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

// Rolling resistance reads its loads from the kernel's constraints, whose layout follows the width.
static void every_lane_width_agrees_on_rolling_resistance_and_inertia(void **state) {
    (void)state;
    uint64_t first = 0;
    for (int lanes = 4; lanes <= 16; lanes *= 2) {
        nd_world *world =
            make_mixed_world(lanes / 4, lanes < nd_widest_lanes() ? lanes : 0, BODIES);
        world->work.kernel = lanes == 16 ? &portable_kernel_16 : world->work.kernel;
        for (nd_body body = {0}, previous = {0}; nd_body_next(world, &body); previous = body) {
            nd_body_settings settings;
            assert_true(nd_body_get_settings(world, body, &settings, NULL));
            settings.rolling_resistance = 0.05f * (float)(body.index % 3);
            settings.inertia = body.index % 4 == 3 ? (nd_vec3){20, 30, 40} : ND_ZERO;
            assert_true(nd_body_set_settings(world, body, &settings, NULL));
            assert_true(body.index % 5 != 4 ||
                        nd_world_ignore_collision(world, body, previous, true, NULL));
        }
        step_world(world, TICKS / 2);
        assert_true(world->work.rolling.loads.count > 100);
        first = lanes == 4 ? nd_world_hash(world) : first;
        assert_int_equal(nd_world_hash(world), first);
        nd_world_destroy(world);
    }
}

static void a_snapshot_replays_exactly_and_disturbs_nothing(void **state) {
    (void)state;
    nd_world *world = make_mixed_world(2, 0, BODIES);
    step_world(world, 50);
    nd_snapshot *snapshot = nd_world_snapshot(world, NULL);
    for (int pass = 0; pass < 2; pass++) {
        step_world(world, TICKS - 50);
        assert_int_equal(nd_world_hash(world), GOLDEN_HASH);
        assert_true(nd_world_restore(world, snapshot, NULL));
    }
    nd_world_destroy(world);
    nd_snapshot_destroy(snapshot);
}

static void a_snapshot_that_is_saved_over_gives_the_golden_hash(void **state) {
    (void)state;
    nd_world *world = make_mixed_world(1, 0, BODIES);
    nd_snapshot *snapshot = nd_world_snapshot(world, NULL);
    step_world(world, TICKS / 2);
    assert_true(nd_world_snapshot_into(world, snapshot, NULL));
    step_world(world, 5);
    assert_true(nd_world_restore(world, snapshot, NULL));
    step_world(world, TICKS / 2);
    assert_int_equal(nd_world_hash(world), GOLDEN_HASH);
    nd_snapshot_destroy(snapshot);
    nd_world_destroy(world);
}

// Joins two bodies midway, with a joint of the given type that has every law that suits it.
static void add_busy_joint(nd_world *world, nd_body a, nd_body b, nd_joint_type type, bool plain) {
    nd_body_state first = {0}, second = {0};
    assert_true(nd_body_get_state(world, a, &first, NULL) &&
                nd_body_get_state(world, b, &second, NULL));
    nd_point middle =
        nd_offset(first.pose.position,
                  nd_scale(nd_displacement(first.pose.position, second.pose.position), 0.5f));
    nd_joint_def def = nd_joint_defaults(type);
    def.a = a;
    def.b = b;
    def.frame_a = nd_joint_frame(first.pose, middle, (nd_vec3){1, 0, 0});
    def.frame_b = nd_joint_frame(
        second.pose, type == ND_JOINT_DISTANCE ? second.pose.position : middle, (nd_vec3){1, 0, 0});
    def.settings.break_force = random_between(2e4f, 1e6f);
    def.settings.length = type == ND_JOINT_DISTANCE ? 0.6f : 0;
    if (type == ND_JOINT_SIX_DOF) {
        def.settings.axes[1] = (nd_joint_axis){.spring_stiffness = 9000, .spring_damper = 90};
        def.settings.axes[4] = (nd_joint_axis){.limited = true, .low = -0.3f, .high = 0.4f};
    } else if (type != ND_JOINT_FIXED && !plain) {
        def.settings.limited = true;
        def.settings.high = random_between(0.6f, 1);
        def.settings.friction = random_between(1, 500);
        def.settings.motor_force = random_between(1, 100);
        def.settings.spring_frequency = 2;
    }
    assert_true(nd_joint_create(world, &def, &(nd_joint){0}, NULL));
}

// Drops 21 like chains with every type of joint, which fill each width of lane, and a net that is
// too dense to solve directly.
static nd_world *make_jointed_world(int threads, int lanes) {
    enum {
        CHAINS = 21,
        LINKS = 8,
        SIDE = 16
    };
    nd_world *world = make_mixed_world(threads, lanes, 0);
    nd_body bodies[SIDE * SIDE];
    for (int i = 0; i < CHAINS * LINKS; i++) {
        int link = i % LINKS, chain = i / LINKS;
        bodies[link] = add_body(world, ND_BODY_DYNAMIC, random_convex(ND_SHAPE_BOX),
                                (nd_point){1.2 * link, 6, 2.0 * chain - CHAINS});
        if (link > 0) {
            add_busy_joint(world, bodies[link - 1], bodies[link], (nd_joint_type)(link - 1), false);
        }
    }
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE, row = i / SIDE;
        bodies[i] = add_body(world, ND_BODY_DYNAMIC, nd_sphere_create(0.3f, NULL),
                             (nd_point){-1.2 * column - 3, 4, 1.2 * row});
        if (column > 0) {
            add_busy_joint(world, bodies[i - 1], bodies[i], ND_JOINT_BALL, row % 4 > 0);
        }
        if (row > 0) {
            add_busy_joint(world, bodies[i - SIDE], bodies[i], ND_JOINT_DISTANCE, true);
        }
    }
    return world;
}

static void every_lane_width_and_thread_count_agrees_on_joints(void **state) {
    (void)state;
    for (int lanes = 4, threads = 1; threads <= 3; threads++, lanes *= 2) {
        nd_world *world = make_jointed_world(threads, lanes <= nd_widest_lanes() ? lanes : 0);
        step_world(world, TICKS);
        unsigned kinds = 0;
        for (uint32_t i = 0; i < world->work.joints.batches.count; i++) {
            const nd_linkage_batch *batch = &world->work.joints.batches.items[i];
            kinds |= (unsigned)(batch->used > 1) << (batch->in_mesh + batch->of_points);
        }
        assert_int_equal(kinds, 7);
        assert_int_equal(nd_world_hash(world), GOLDEN_JOINTS_HASH);
        nd_world_destroy(world);
    }
}

// Gives a body four wheels and a drivetrain, a wing, and a flight controller with two thrusters.
static void add_vehicle_parts(nd_world *world, nd_body body, int number) {
    nd_wheel wheels[4];
    for (int i = 0; i < 4; i++) {
        nd_wheel_settings wheel = nd_wheel_defaults();
        wheel.at = (nd_vec3){i % 2 ? 0.6f : -0.6f, -0.3f, i < 2 ? -0.8f : 0.8f};
        wheel.steer = i < 2 ? random_between(-0.5f, 0.5f) : 0;
        wheel.brake = number % 5 == 0 ? 400 : 0;
        wheel.anti_roll = 0.5f;
        wheel.abs = wheel.traction_control = number % 2;
        assert_true(nd_wheel_create(world, body, &wheel, &wheels[i], NULL));
    }
    nd_drivetrain_settings engine = nd_drivetrain_defaults();
    engine.throttle = random_between(-1, 1);
    engine.differential = (nd_differential)(number % 3);
    nd_wing_settings wing = nd_wing_defaults();
    wing.area = 4;
    nd_thruster_settings thrust = nd_thruster_defaults();
    nd_flight_settings flight_settings = nd_flight_defaults();
    nd_drivetrain drivetrain;
    nd_flight flight;
    nd_thruster thrusters[2];
    for (int i = 0; i < 2; i++) {
        thrust.at = random_vector(0.5f);
        assert_true(nd_thruster_create(world, body, &thrust, &thrusters[i], NULL));
    }
    assert_true(nd_drivetrain_create(world, body, &engine, &drivetrain, NULL) &&
                nd_drivetrain_set_wheels(world, drivetrain, wheels, 4, NULL) &&
                nd_wing_create(world, body, &wing, &(nd_wing){0}, NULL) &&
                nd_flight_create(world, body, &flight_settings, &flight, NULL) &&
                nd_flight_set_thrusters(world, flight, thrusters, 2, NULL) &&
                nd_flight_demand(world, flight, (nd_vec3){0, 900, 0}, random_vector(90), NULL));
}

// Drops 100 vehicles on the mixed world's hills, slab and paddle. Half of the hills are flooded.
static nd_world *make_vehicle_world(int threads, int lanes) {
    nd_world *world = make_mixed_world(threads, lanes, 0);
    for (int i = 0; i < 100; i++) {
        int column = i % 10, row = i / 10;
        add_vehicle_parts(world,
                          add_body(world, ND_BODY_DYNAMIC,
                                   nd_box_create((nd_vec3){1, 0.3f, 2}, NULL),
                                   (nd_point){3.0 * column - 14, 2.5, 3.0 * row - 14}),
                          i);
    }
    nd_water_settings water = nd_water_defaults();
    water.volume = nd_box_create((nd_vec3){24, 6, 48}, NULL);
    water.position = (nd_point){-12, -2, 0};
    water.wave_height = 0.5f;
    assert_true(nd_water_create(world, &water, &(nd_water){0}, NULL) &&
                nd_world_set_air(world, (nd_air){{8, 0, 3}, 1.2f}, NULL));
    nd_shape_release(water.volume);
    return world;
}

static void every_thread_count_and_a_snapshot_agree_on_vehicles(void **state) {
    (void)state;
    for (int lanes = 4, threads = 1; threads <= 3; threads++, lanes *= 2) {
        nd_world *world = make_vehicle_world(threads, lanes <= nd_widest_lanes() ? lanes : 0);
        step_world(world, TICKS / 2);
        assert_true(world->state.wheel_store.any_dynamic_ground);
        nd_snapshot *snapshot = nd_world_snapshot(world, NULL);
        step_world(world, threads);
        assert_true(nd_world_restore(world, snapshot, NULL));
        step_world(world, TICKS / 2);
        assert_int_equal(nd_world_hash(world), GOLDEN_VEHICLES_HASH);
        nd_snapshot_destroy(snapshot);
        nd_world_destroy(world);
    }
}

// An optional argument is a pattern that selects the tests to run.
int main(int argc, char **argv) {
    cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_that_is_saved_over_gives_the_golden_hash),
        cmocka_unit_test(every_thread_count_gives_the_golden_hash),
        cmocka_unit_test(every_lane_width_gives_the_golden_hash),
        cmocka_unit_test(the_mixed_scene_uses_threads_every_point_count_and_the_overflow),
        cmocka_unit_test(every_thread_count_agrees_on_a_world_that_outgrows_the_cache),
        cmocka_unit_test(every_lane_width_agrees_on_rolling_resistance_and_inertia),
        cmocka_unit_test(every_lane_width_and_thread_count_agrees_on_joints),
        cmocka_unit_test(every_thread_count_and_a_snapshot_agree_on_vehicles),
        cmocka_unit_test(a_snapshot_replays_exactly_and_disturbs_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
