// Tests when the core allocates, and what happens when it cannot. The linker redirects its calls of
// malloc to this file.
#include "hash.h"
#include "nadir/assets.h"
#include "support.h"

#include <malloc.h>
#include <stdatomic.h>

// The number of allocations so far, and the number of the one that is to fail, or -1 for none.
static atomic_long allocations, failing_allocation = -1;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_malloc(size_t size);

void *__wrap_malloc(size_t size) {
    return allocations++ == failing_allocation ? NULL : __real_malloc(size);
}
// NOLINTEND(bugprone-reserved-identifier)

// A tick is warm if it needs no more memory than some earlier tick did.
static void a_warm_tick_allocates_nothing(void **state) {
    (void)state;
    nd_world *world = make_mixed_world(2, 0, 512);
    nd_snapshot *start = nd_world_snapshot(world, NULL);
    allocations = 0;
    step_world(world, 150);
    assert_true(allocations > 0);
    assert_true(nd_world_restore(world, start, NULL));
    nd_snapshot_destroy(start);
    allocations = 0;
    step_world(world, 150);
    assert_int_equal(allocations, 0);
    assert_true(nd_world_count_awake(world) > 100);
    nd_world_destroy(world);
}

static void a_tick_that_runs_out_of_memory_moves_nothing_and_can_be_taken_again(void **state) {
    (void)state;
    nd_world *world = make_mixed_world(1, 0, 40);
    allocations = 0;
    step_world(world, 70);
    long needed = allocations;
    uint64_t expected = nd_world_hash(world);
    nd_world_destroy(world);

    for (long to_fail = 0; to_fail < needed; to_fail++) {
        world = make_mixed_world(1, 0, 40);
        allocations = 0;
        failing_allocation = to_fail;
        int failures = 0;
        while (nd_world_describe(world).tick < 70) {
            uint64_t before = nd_world_hash(world);
            nd_error error;
            if (!nd_world_step(world, &error)) {
                failures++;
                assert_int_equal(error.code, ND_ERROR_MEMORY);
                assert_int_equal(nd_world_hash(world), before);
            }
        }
        failing_allocation = -1;
        assert_int_equal(failures, 1);
        assert_int_equal(nd_world_hash(world), expected);
        nd_world_destroy(world);
    }
}

// A sequence of API calls, each of which is made again if it fails.
typedef struct call_run {
    nd_world *world;
    nd_error error;
    int failures;
    uint64_t hash, events; // Hashes of the world before the current call, and of the events so far.
} call_run;

static bool begin_call(call_run *run) {
    run->error.code = ND_ERROR_NONE;
    run->hash = run->world ? nd_world_hash(run->world) : 0;
    return true;
}

static void check_failure(call_run *run) {
    assert_int_equal(run->error.code, ND_ERROR_MEMORY);
    assert_int_equal(run->world ? nd_world_hash(run->world) : 0, run->hash);
    assert_int_equal(++run->failures, 1);
}

#define RETRY(run, call)                                                                           \
    while (begin_call(run) && !(call)) {                                                           \
        check_failure(run);                                                                        \
    }

enum {
    SPHERE,
    CAPSULE,
    CYLINDER,
    BOX,
    HULL,
    COMPOUND,
    MESH,
    HEIGHTFIELD,
    MORPHED,
    SHAPE_COUNT
};

static void make_shapes(call_run *run, nd_shape *shapes[SHAPE_COUNT]) {
    static const nd_vec3 corners[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
    nd_error *error = &run->error;
    RETRY(run, shapes[SPHERE] = nd_sphere_create(0.5f, error))
    RETRY(run, shapes[CAPSULE] = nd_capsule_create(0.3f, 1, error))
    RETRY(run, shapes[CYLINDER] = nd_cylinder_create(0.5f, 1, error))
    RETRY(run, shapes[BOX] = nd_box_create((nd_vec3){1, 1, 1}, error))
    RETRY(run, shapes[HULL] = nd_hull_create(corners, 4, error))
    const nd_part parts[] = {{shapes[BOX], ND_ZERO, ND_IDENTITY},
                             {shapes[HULL], ND_ZERO, ND_IDENTITY}};
    RETRY(run, shapes[COMPOUND] = nd_compound_create(parts, 2, error))
    RETRY(run, shapes[MESH] = nd_mesh_create(corners, 4, (uint32_t[]){0, 1, 2}, 1, error))
    RETRY(run, shapes[HEIGHTFIELD] = nd_heightfield_create(2, 2, 40, (float[]){0, 0, 0, 0}, error))
    RETRY(run, shapes[MORPHED] =
                   nd_heightfield_morph(shapes[HEIGHTFIELD], (float[]){0, 0, 0, 0.1f}, error))

#ifdef TEST_IMPORT // The importer is not built with the simulation alone.
    static const char text[] = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
    nd_asset asset;
    RETRY(run, nd_import_asset("a.obj", (nd_file_bytes){text, sizeof text - 1}, NULL, NULL, &asset,
                               error))
    nd_asset_free(&asset);
#endif
}

static void add_vehicle_parts(call_run *run, nd_body body, nd_shape *pool, double z) {
    nd_world *world = run->world;
    nd_error *error = &run->error;
    nd_wheel_settings wheel_settings = nd_wheel_defaults();
    nd_drivetrain_settings engine = nd_drivetrain_defaults();
    nd_wing_settings wing = nd_wing_defaults();
    nd_flight_settings flight_settings = nd_flight_defaults();
    nd_thruster_settings thrust = nd_thruster_defaults();
    nd_water_settings water = nd_water_defaults();
    nd_wheel wheel;
    nd_drivetrain drivetrain;
    nd_flight flight;
    nd_thruster thruster;
    wheel_settings.at.y = -0.4f;
    engine.throttle = wing.area = 1;
    water.volume = pool;
    water.position = (nd_point){-4, 0.3, z};
    RETRY(run, nd_wheel_create(world, body, &wheel_settings, &wheel, error))
    RETRY(run, nd_drivetrain_create(world, body, &engine, &drivetrain, error))
    RETRY(run, nd_drivetrain_set_wheels(world, drivetrain, &wheel, 1, error))
    RETRY(run, nd_wing_create(world, body, &wing, &(nd_wing){0}, error))
    RETRY(run, nd_thruster_create(world, body, &thrust, &thruster, error))
    RETRY(run, nd_flight_create(world, body, &flight_settings, &flight, error))
    RETRY(run, nd_flight_set_thrusters(world, flight, &thruster, 1, error))
    RETRY(run, nd_flight_demand(world, flight, (nd_vec3){0, 100, 0}, ND_ZERO, error))
    RETRY(run, nd_water_create(world, &water, &(nd_water){0}, error))
}

static void populate(call_run *run, nd_shape *shapes[SHAPE_COUNT], int count, double z) {
    nd_world *world = run->world;
    nd_error *error = &run->error;
    nd_body body = {0};
    for (int i = 0; i < count; i++) {
        nd_body_def def = nd_body_defaults(ND_BODY_DYNAMIC);
        def.settings.shape = shapes[i % MESH];
        def.settings.sensor = i % 9 == 8;
        def.pose.position = (nd_point){i % 10 - 5, 0.6, z + (i >= 10)};
        nd_joint_def joint = nd_joint_defaults(ND_JOINT_BALL);
        joint.a = body;
        RETRY(run, nd_body_create(world, &def, &body, error))
        joint.b = body;
        joint.settings.break_force = 100;
        RETRY(run, nd_joint_create(world, &joint, &(nd_joint){0}, error))
    }
    nd_thruster_settings thrust = nd_thruster_defaults();
    nd_hover_settings rig = nd_hover_defaults();
    nd_thruster thruster;
    nd_hover hover;
    RETRY(run, nd_hover_create(world, body, &rig, &hover, error))
    RETRY(run, nd_thruster_create(world, body, &thrust, &thruster, error))
    assert_true(nd_hover_set_thrusters(world, hover, &thruster, 1, NULL));

    add_vehicle_parts(run, body, shapes[BOX], z);

    nd_field_def field_def = nd_field_defaults();
    nd_field field;
    field_def.volume = shapes[SPHERE];
    field_def.scale = 4;
    RETRY(run, nd_planet_create(world, &field_def.planet, error))
    RETRY(run, nd_field_create(world, &field_def, &field, error))

    nd_character_def walker = nd_character_defaults();
    walker.pose.position = (nd_point){8, 0.05, z};
    RETRY(run, nd_character_create(world, &walker, &body, error))
    walker.settings.metrics.height = 2;
    RETRY(run, nd_character_set_settings(world, body, &walker.settings, error))
    field_def.carrier = body;
    RETRY(run, nd_field_set_def(world, field, &field_def, error))
}

static void take_ticks(call_run *run) {
    for (int tick = 0; tick < 8; tick++) {
        RETRY(run, nd_world_step(run->world, &run->error))
        const nd_event *events;
        for (uint32_t i = 0, count = nd_world_events(run->world, &events); i < count; i++) {
            run->events =
                nd_hash_word(nd_hash_word(run->events, events[i].kind), events[i].a.index);
        }
    }
}

// Makes every public call that allocates. Returns a hash of the final world and of its events.
static uint64_t call_everything(call_run *run) {
    nd_error *error = &run->error;
    nd_shape *shapes[SHAPE_COUNT];
    make_shapes(run, shapes);
    nd_world_def def = nd_world_defaults();
    def.threads = 2;
    def.bounds.high.x = 3;
    RETRY(run, run->world = nd_world_create(&def, error))
    nd_world_report_events(run->world, true);
    nd_body_def ground = nd_body_defaults(ND_BODY_STATIC);
    ground.settings.shape = shapes[HEIGHTFIELD];
    RETRY(run, nd_body_create(run->world, &ground, &(nd_body){0}, error))
    RETRY(run, nd_world_morph(run->world, shapes[MORPHED], error))
    populate(run, shapes, 3, -4);
    take_ticks(run);

    nd_snapshot *snapshot;
    RETRY(run, snapshot = nd_world_snapshot(run->world, error))
    populate(run, shapes, 20, 2);
    RETRY(run, nd_world_explode(run->world, (nd_explosion){{0, 0, 2}, 3, 500}, NULL, error))
    take_ticks(run);
    RETRY(run, nd_world_snapshot_into(run->world, snapshot, error))
    take_ticks(run);
    RETRY(run, nd_world_restore(run->world, snapshot, error))
    take_ticks(run);

    uint64_t digest = nd_hash_word(run->events, nd_world_hash(run->world));
    nd_snapshot_destroy(snapshot);
    nd_world_destroy(run->world);
    for (int i = 0; i < SHAPE_COUNT; i++) {
        nd_shape_release(shapes[i]);
    }
    return digest;
}

static void
each_failed_allocation_is_an_error_that_changes_nothing_and_loses_no_event(void **state) {
    (void)state;
    call_run clean_run = {0};
    allocations = 0;
    uint64_t expected = call_everything(&clean_run);
    assert_int_not_equal(clean_run.events, 0);
    assert_true(allocations > 100);
    for (failing_allocation = allocations - 1; failing_allocation >= 0; failing_allocation--) {
        call_run failing_run = {0};
        allocations = 0;
        assert_int_equal(call_everything(&failing_run), expected);
        assert_int_equal(failing_run.failures, 1);
    }
}

static size_t heap_size(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.arena + heap.hblkhd;
}

// This mimics a heightfield that morphs in every tick, while the history keeps a small block from
// each tick.
static void the_room_of_a_freed_shape_is_used_again(void **state) {
    (void)state;
    enum {
        SIDE = 257,
        TICKS = 400
    };
    static float heights[SIDE * SIDE];
    void *kept[TICKS];
    nd_shape *form = NULL;
    size_t before = heap_size();
    for (size_t tick = 0; tick < TICKS; tick++) {
        nd_shape *next = nd_heightfield_create(SIDE, SIDE, 1, heights, NULL);
        assert_non_null(next);
        nd_shape_release(form);
        form = next;
        kept[tick] = malloc(24 + tick % 4 * 16);
    }
    size_t after = heap_size();
    nd_shape_release(form);
    for (size_t tick = 0; tick < TICKS; tick++) {
        free(kept[tick]);
    }
    assert_in_range(after, 0, before + 10 * sizeof heights); // Two shapes are alive at once.
}

static void a_trimmed_world_allocates_again_and_gives_the_same_result(void **state) {
    (void)state;
    nd_world *plain = make_mixed_world(2, 0, 512), *trimmed = make_mixed_world(2, 0, 512);
    for (int tick = 0; tick < 60; tick++) {
        step_world(plain, 1);
        nd_world_trim(trimmed);
        allocations = 0;
        step_world(trimmed, 1);
        assert_true(allocations > 0);
    }
    assert_int_equal(nd_world_hash(trimmed), nd_world_hash(plain));
    nd_world_destroy(plain);
    nd_world_destroy(trimmed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        // First, while the heap is small.
        cmocka_unit_test(the_room_of_a_freed_shape_is_used_again),
        cmocka_unit_test(a_warm_tick_allocates_nothing),
        cmocka_unit_test(a_trimmed_world_allocates_again_and_gives_the_same_result),
        cmocka_unit_test(a_tick_that_runs_out_of_memory_moves_nothing_and_can_be_taken_again),
        cmocka_unit_test(
            each_failed_allocation_is_an_error_that_changes_nothing_and_loses_no_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
