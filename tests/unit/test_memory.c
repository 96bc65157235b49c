// When the core allocates, and what happens when it cannot. The linker sends its calls here.
#include "support.h"

#include <malloc.h>
#include <stdatomic.h>

static atomic_long allocations, failing = -1;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_malloc(size_t size);

void *__wrap_malloc(size_t size) {
    return allocations++ == failing ? NULL : __real_malloc(size);
}
// NOLINTEND(bugprone-reserved-identifier)

// Warm: it needs no more room than some earlier tick did.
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

    for (long doomed = 0; doomed < needed; doomed++) {
        world = make_mixed_world(1, 0, 40);
        allocations = 0;
        failing = doomed;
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
        failing = -1;
        assert_int_equal(failures, 1);
        assert_int_equal(nd_world_hash(world), expected);
        nd_world_destroy(world);
    }
}

// Returns whether everything could be made.
static bool make_one_of_everything(nd_error *error) {
    static const nd_vec3 corners[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
    nd_world_def world_def = nd_world_defaults();
    nd_body_def def = nd_body_defaults(ND_BODY_DYNAMIC);
    nd_body body;
    nd_shape *mesh = nd_mesh_create(corners, 4, (uint32_t[]){0, 1, 2}, 1, error);
    def.settings.shape = mesh ? nd_hull_create(corners, 4, error) : NULL;
    nd_world *world = def.settings.shape ? nd_world_create(&world_def, error) : NULL;
    nd_character_def character = nd_character_defaults();
    nd_field_def field = nd_field_defaults();
    field.volume = def.settings.shape;
    nd_snapshot *snapshot = world && nd_body_create(world, &def, &body, error) &&
                                    nd_character_create(world, &character, &body, error) &&
                                    nd_planet_create(world, &field.planet, error) &&
                                    nd_field_create(world, &field, &(nd_field){0}, error)
                                ? nd_world_snapshot(world, error)
                                : NULL;
    bool made = snapshot != NULL;
    nd_snapshot_destroy(snapshot);
    nd_world_destroy(world);
    nd_shape_release(def.settings.shape);
    nd_shape_release(mesh);
    return made;
}

static void each_failed_allocation_is_an_error(void **state) {
    (void)state;
    nd_error error;
    allocations = 0;
    assert_true(make_one_of_everything(&error));
    for (failing = allocations - 1; failing >= 0; failing--) {
        allocations = 0;
        error.code = ND_ERROR_NONE;
        assert_false(make_one_of_everything(&error));
        assert_int_equal(error.code, ND_ERROR_MEMORY);
    }
}

static size_t heap_size(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.arena + heap.hblkhd;
}

// As when a terrain morphs in each tick, and the history keeps a little of each.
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
    assert_in_range(after, 0, before + 10 * sizeof heights); // Two are alive at once.
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_room_of_a_freed_shape_is_used_again), // While the heap is still small.
        cmocka_unit_test(a_warm_tick_allocates_nothing),
        cmocka_unit_test(a_tick_that_runs_out_of_memory_moves_nothing_and_can_be_taken_again),
        cmocka_unit_test(each_failed_allocation_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
