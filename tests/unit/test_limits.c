// Tests the limits on what a world may hold: it fills up within a cap on memory, refuses one more
// of each thing, and still works afterwards.
#include "support.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#define MEMORY_CAP ((rlim_t)3 << 30)

static nd_shape *ball;

static nd_point grid_position(uint32_t number, double y) {
    uint32_t row = number / 1000;
    return (nd_point){4.0 * (number % 1000), y, 4.0 * row};
}

static bool add_ball(nd_world *world, nd_body_type type, nd_point position, nd_body *body,
                     nd_error *error) {
    nd_body_def def = nd_body_defaults(type);
    def.settings.shape = ball;
    def.pose.position = position;
    return nd_body_create(world, &def, body, error);
}

static nd_world *make_world(int threads) {
    nd_world_def def = nd_world_defaults();
    def.threads = threads;
    return nd_world_create(&def, NULL);
}

// Creates object number `number` of one kind, attached to `body` if the kind needs a body.
typedef bool maker(nd_world *world, nd_body body, uint32_t number, nd_error *error);

static bool make_body(nd_world *world, nd_body body, uint32_t number, nd_error *error) {
    return number == 0 || add_ball(world, ND_BODY_STATIC, grid_position(number, 0), &body, error);
}

static bool make_joint(nd_world *world, nd_body body, uint32_t number, nd_error *error) {
    (void)number;
    nd_joint_def def = nd_joint_defaults(ND_JOINT_BALL);
    def.b = body;
    return nd_joint_create(world, &def, &(nd_joint){0}, error);
}

static bool make_character(nd_world *world, nd_body body, uint32_t number, nd_error *error) {
    nd_character_def def = nd_character_defaults();
    def.pose.position = grid_position(number, 5);
    return nd_character_create(world, &def, &body, error);
}

static bool make_field(nd_world *world, nd_body body, uint32_t number, nd_error *error) {
    (void)body;
    nd_field_def def = nd_field_defaults();
    def.volume = ball;
    def.pose.position = grid_position(number, 5);
    return nd_field_create(world, &def, &(nd_field){0}, error);
}

static bool make_planet(nd_world *world, nd_body body, uint32_t number, nd_error *error) {
    (void)body, (void)number;
    return nd_planet_create(world, &(nd_planet){0}, error);
}

static bool make_thruster(nd_world *world, nd_body body, uint32_t number, nd_error *error) {
    (void)number;
    nd_thruster_settings settings = nd_thruster_defaults();
    return nd_thruster_create(world, body, &settings, &(nd_thruster){0}, error);
}

static bool make_hover(nd_world *world, nd_body body, uint32_t number, nd_error *error) {
    (void)number;
    nd_hover_settings settings = nd_hover_defaults();
    return nd_hover_create(world, body, &settings, &(nd_hover){0}, error);
}

static void one_past_each_limit_is_refused_by_name(void **state) {
    (void)state;
    static const struct {
        maker *make;
        uint32_t limit;
        const char *things;
    } kinds[] = {
        {make_body, 1000000, "bodies"},         {make_joint, 1000000, "joints"},
        {make_character, 100000, "characters"}, {make_field, 100000, "fields"},
        {make_planet, 100000, "planets"},       {make_thruster, 1000000, "thrusters"},
        {make_hover, 100000, "hover rigs"},
    };
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
        nd_world *world = make_world(2);
        nd_body body;
        assert_true(add_ball(world, ND_BODY_DYNAMIC, grid_position(0, 0), &body, NULL));
        nd_snapshot *start = nd_world_snapshot(world, NULL);
        nd_error error;
        uint32_t count = 0;
        while (kinds[kind].make(world, body, count, &error)) {
            count++;
        }
        char expected[sizeof error.message];
        snprintf(expected, sizeof expected, "a world can hold at most %u %s", kinds[kind].limit,
                 kinds[kind].things);
        assert_string_equal(error.message, expected);
        assert_int_equal(error.code, ND_ERROR_LIMIT);
        assert_int_equal(count, kinds[kind].limit);
        assert_true(nd_world_restore(world, start, NULL));
        assert_true(kinds[kind].make(world, body, 1, NULL));
        step_world(world, 1);
        nd_snapshot_destroy(start);
        nd_world_destroy(world);
    }
}

// 50,000 bodies at one point would make 1.25 billion pairs.
static void a_tick_with_too_many_pairs_is_refused_until_some_bodies_are_gone(void **state) {
    (void)state;
    for (int threads = 1; threads <= 4; threads *= 4) {
        nd_world *world = make_world(threads);
        for (int i = 0; i < 50000; i++) {
            assert_true(add_ball(world, ND_BODY_DYNAMIC, grid_position(0, 0), &(nd_body){0}, NULL));
        }
        uint64_t before = nd_world_hash(world);
        nd_error error;
        assert_false(nd_world_step(world, &error));
        assert_int_equal(error.code, ND_ERROR_LIMIT);
        assert_non_null(strstr(error.message, "at most 4000000 pairs"));
        assert_int_equal(nd_world_hash(world), before);
        for (nd_body body = {0}; nd_body_next(world, &body);) {
            assert_true(body.index < 10 || nd_body_destroy(world, body, NULL));
        }
        step_world(world, 1);
        assert_int_equal(nd_world_describe(world).pairs, 10 * 9 / 2);
        nd_world_destroy(world);
    }
}

static void a_hundred_thousand_bodies_on_as_many_static_ones_are_well_inside(void **state) {
    (void)state;
    nd_world *world = make_world(2);
    nd_world_report_events(world, true);
    nd_body body;
    for (uint32_t i = 0; i < 100000; i++) {
        assert_true(add_ball(world, ND_BODY_STATIC, grid_position(i, 0), &body, NULL));
        assert_true(add_ball(world, ND_BODY_DYNAMIC, grid_position(i, 1), &body, NULL));
    }
    step_world(world, 5);
    assert_int_equal(nd_world_count_awake(world), 100000);
    assert_int_equal(nd_world_describe(world).manifolds, 100000);
    nd_body_state top;
    assert_true(nd_body_get_state(world, body, &top, NULL));
    assert_near(top.pose.position.y, 1, 0.002);
    nd_world_destroy(world);
}

// The points lie on a sphere, so every one is a vertex of their exact hull.
static void the_most_points_make_a_hull_and_one_more_is_refused(void **state) {
    (void)state;
    static nd_vec3 points[ND_MAX_HULL_POINTS + 1];
    for (uint32_t i = 0; i < ND_MAX_HULL_POINTS; i++) {
        points[i] = nd_rotate(random_rotation(), (nd_vec3){1, 0, 0});
    }
    nd_error error;
    assert_null(nd_hull_create(points, ND_MAX_HULL_POINTS + 1, &error));
    assert_string_equal(error.message, "a hull needs from 4 to 4000000 points, got 4000001");
    nd_shape *hull = nd_hull_create(points, ND_MAX_HULL_POINTS, NULL);
    assert_non_null(hull);
    assert_near(nd_shape_describe(hull).volume, 4 * ND_PI / 3, 0.2);
    nd_shape_release(hull);
}

int main(void) {
#ifndef __SANITIZE_ADDRESS__ // AddressSanitizer reserves terabytes of address space.
    if (setrlimit(RLIMIT_AS, &(struct rlimit){MEMORY_CAP, MEMORY_CAP}) != 0) {
        return 1;
    }
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_past_each_limit_is_refused_by_name),
        cmocka_unit_test(a_tick_with_too_many_pairs_is_refused_until_some_bodies_are_gone),
        cmocka_unit_test(a_hundred_thousand_bodies_on_as_many_static_ones_are_well_inside),
        cmocka_unit_test(the_most_points_make_a_hull_and_one_more_is_refused),
    };
    ball = nd_sphere_create(0.5f, NULL);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    nd_shape_release(ball);
    return failed;
}
