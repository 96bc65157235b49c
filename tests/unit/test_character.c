// Tests a character's exact jump, its scripted mode and its impacts, through the C API.
#include "support.h"

// Creates a world with a floor whose top is at y = 0, and a character that stands on it.
static nd_world *make_world(nd_character_def def, nd_body *character) {
    nd_world_def world_def = nd_world_defaults();
    nd_world *world = nd_world_create(&world_def, NULL);
    add_body(world, ND_BODY_STATIC, nd_box_create((nd_vec3){40, 2, 40}, NULL),
             (nd_point){0, -1, 0});
    assert_true(nd_character_create(world, &def, character, NULL));
    nd_world_report_events(world, true);
    return world;
}

static nd_point position_of(const nd_world *world, nd_body character) {
    nd_character_state state;
    assert_true(nd_character_get_state(world, character, 1, &state, NULL));
    return state.pose.position;
}

static void a_jump_reaches_its_height_and_lands_with_an_impact_if_asked(void **state) {
    (void)state;
    for (int reports = 0; reports < 2; reports++) {
        nd_character_def def = nd_character_defaults();
        def.settings.report_impacts = reports;
        nd_body hero;
        nd_world *world = make_world(def, &hero);
        assert_false(nd_character_jump(world, hero, NAN, NULL));
        assert_true(nd_character_jump(world, hero, 3, NULL));
        double highest = 0, impulse = 0;
        for (int tick = 0; tick < 120; tick++) {
            step_world(world, 1);
            highest = fmax(highest, position_of(world, hero).y);
            const nd_event *events;
            for (uint32_t i = 0; i < nd_world_events(world, &events); i++) {
                impulse += events[i].kind == ND_EVENT_IMPACT ? events[i].impulse : 0;
            }
        }
        assert_near(highest, 3, 2e-3);
        // The default metrics fall at 1.6 * 2 * 1.5 / 0.4^2 = 30 m/s^2.
        assert_near(impulse, reports * 70 * sqrt(2 * 30 * 3), 1);
        nd_world_destroy(world);
    }
}

static void a_scripted_character_keeps_its_velocity(void **state) {
    (void)state;
    nd_character_def def = nd_character_defaults();
    def.settings.scripted = true;
    def.velocity = (nd_vec3){2, 1, 0};
    nd_body hero;
    nd_world *world = make_world(def, &hero);
    step_world(world, 60);
    assert_near(position_of(world, hero).x, 2, 1e-4);
    assert_near(position_of(world, hero).y, 1, 1e-4);
    nd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jump_reaches_its_height_and_lands_with_an_impact_if_asked),
        cmocka_unit_test(a_scripted_character_keeps_its_velocity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
