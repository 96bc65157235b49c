// Each thing that a host can do with <nadir/play.h>.
#include "support.h"

#include <math.h>
#include <nadir/vector.h>

#define G 9.81

static const nd_play_def in_project = {.project = PROJECT};

static nd_play_body read_body(nd_play *play, const char *name) {
    nd_body body = {0};
    nd_play_body read = {0};
    OK(nd_play_find(play, name, &body) && nd_play_get_body(play, body, 1, &read));
    return read;
}

static void a_level_opens_by_name_file_or_folder_or_through_a_loader(void **state) {
    (void)state;
    nd_play *plays[] = {
        open_play(in_project, "main"),
        open_play((nd_play_def){0}, PROJECT "/levels/main.lua"),
        open_play((nd_play_def){0}, PROJECT),
        open_play((nd_play_def){.load = load_from_project}, "main"),
        open_play((nd_play_def){.load = load_from_project}, "levels/main.lua"),
        open_play((nd_play_def){.script_folder = PROJECT "/../../../scripts"}, PROJECT)};
    for (size_t i = 0; i < sizeof plays / sizeof(nd_play *); i++) {
        nd_play *play = plays[i];
        OK(nd_play_step(play, 60));
        FAILS(nd_play_open(play, "nowhere"), "no level 'nowhere'");
        assert_float_equal(read_body(play, "ball").pose.position.y, 10.5 - G / 2, 0.03);
        assert_int_equal(nd_play_describe(play)->tick, 60);
        nd_play_destroy(play);
    }
}

static void a_frame_has_blended_poses_and_each_event_once(void **state) {
    (void)state;
    nd_play *play = open_play((nd_play_def){.project = PROJECT, .report_events = true}, "main");
    int ball_object, contacts = 0;
    OK(nd_play_set_user_data(play, read_body(play, "ball").body, &ball_object));
    double heights[3];
    OK(nd_play_step(play, 30));
    for (int i = 0; i < 3; i++) {
        const nd_play_frame *frame = nd_play_read_frame(play, 0.01, 0.5f * (float)i);
        assert_int_equal(frame->body_count, 1);
        assert_ptr_equal(frame->bodies[0].user_data, &ball_object);
        assert_float_equal(frame->bodies[0].velocity.linear.y, -G / 2, 0.01);
        assert_float_equal(frame->fov_deg, 50, 0); // That of the default camera.
        heights[i] = frame->bodies[0].pose.position.y;
    }
    assert_float_equal(heights[0] - heights[2], G / 2 / 60, 0.002);
    assert_float_equal(heights[1], (heights[0] + heights[2]) / 2, 1e-6);

    // The ball falls 10 m. Frames here come both more and less often than ticks.
    for (int i = 0; i < 60; i++) {
        OK(nd_play_step(play, i % 3 == 0 ? 5 : 0));
        const nd_play_frame *frame = nd_play_read_frame(play, 0, 1);
        for (uint32_t k = 0; k < frame->event_count; k++, contacts++) {
            nd_play_event event = frame->events[k];
            assert_int_equal(event.kind, ND_EVENT_CONTACT);
            assert_true(event.user_data_a == &ball_object || event.user_data_b == &ball_object);
            assert_float_equal(event.tick, 60 * sqrt(20 / G), 2);
        }
    }
    assert_int_equal(contacts, 1);
    nd_play_destroy(play);
}

static void real_time_becomes_ticks_at_the_time_scale(void **state) {
    (void)state;
    nd_play *play = open_play(in_project, "main");
    float blend;
    for (int i = 0; i < 145; i++) {
        OK(nd_play_advance(play, 1.0 / 144, &blend));
    }
    assert_int_equal(nd_play_describe(play)->tick, 60);
    assert_float_equal(blend, 60.0 / 144, 1e-5);
    OK(nd_play_call(play, "world.time_scale = 0.2", NULL, 0, NULL) &&
       nd_play_advance(play, 9, NULL));
    assert_int_equal(nd_play_describe(play)->tick, 63); // A fifth of a quarter of a second.
    FAILS(nd_play_advance(play, NAN, NULL), "seconds must be 0 or more");
    nd_play_destroy(play);
}

static void each_player_has_actions_and_a_restore_brings_back_what_was_held(void **state) {
    (void)state;
    nd_play *play = open_play(in_project, "main");
    OK(nd_play_set_action(play, 2, "jump", 1) && nd_play_step(play, 3));
    uint64_t held = nd_play_checkpoint(play);
    OK(nd_play_set_action(play, 2, "jump", 0) && nd_play_step(play, 1));
    OK(nd_play_restore(play, held) && nd_play_set_action(play, 2, "jump", 1));
    OK(nd_play_send_control(play, 1, "space", 1) && nd_play_send_control(play, 1, "space", 0));
    OK(nd_play_step(play, 2));
    assert_float_equal(query_number(play, "state.jumps[1] * 10 + state.jumps[2]"), 11, 0);

    nd_quat left = nd_quat_axis_angle((nd_vec3){0, 1, 0}, 1.5707963f);
    OK(nd_play_set_view(play, 1, &left) && nd_play_read_frame(play, 0.1, 1));
    assert_float_equal(query_number(play, "(input:view() * { 0, 0, -1 }).x"), -1, 1e-5);
    FAILS(nd_play_set_action(play, 5, "jump", 1), "the player");
    FAILS(nd_play_set_action(play, 1, "jump", NAN), "must be finite");
    FAILS(nd_play_set_action(play, 1, NULL, 1), "must be a string");
    FAILS(nd_play_send_control(play, 1, "spcae", 1), "did you mean 'space'");
    nd_play_destroy(play);
}

static void the_hosts_scenery_is_solid_and_outlives_a_reload(void **state) {
    (void)state;
    static const nd_vec3 corners[] = {{-1, 1, -1}, {-1, 1, 1}, {1, 1, 1}, {1, 1, -1}, {0, 0, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    static const float heights[] = {1, 1, 1, 1};
    nd_play *play = open_play((nd_play_def){0}, NULL);
    uint64_t scenery = nd_play_read_frame(play, 0, 1)->scenery_id;
    // Whichever shape this is taken as, its top is 1 m above its origin.
    nd_play_body_def def = {
        sizeof def,          .box_size = {2, 2, 2}, .radius = 1,        .height = 2,
        .vertices = corners, .vertex_count = 5,     .indices = indices, .triangle_count = 2,
        .heights = heights,  .columns = 2,          .rows = 2,          .cell = 2};
    for (def.shape = ND_SHAPE_SPHERE; def.shape <= ND_SHAPE_HEIGHTFIELD; def.shape++) {
        nd_body body;
        def.pose.position.x += 10;
        if (def.shape == ND_SHAPE_COMPOUND) {
            FAILS(nd_play_add_body(play, &def, &body), "Make a compound with nd_play_call");
            continue;
        }
        OK(nd_play_add_body(play, &def, &body) && nd_play_reload(play));
        nd_value x = *NUMBER(def.pose.position.x), distance;
        OK(nd_play_query(play, "world:raycast({ ..., 5, 0 }, { 0, -1, 0 }, 9).distance", &x, 1,
                         &distance));
        assert_float_equal(distance.number, 4, 1e-4);
        assert_int_not_equal(nd_play_read_frame(play, 0, 1)->scenery_id, scenery);
        scenery = nd_play_read_frame(play, 0, 1)->scenery_id;
    }
    OK(nd_play_step(play, 1));
    assert_int_equal(nd_play_read_frame(play, 0, 0.3f)->scenery_id, scenery);
    assert_int_equal(nd_play_bodies(play, 1, true, NULL, 0), 7);
    assert_int_equal(nd_play_bodies(play, 1, false, NULL, 0), 0);
    def.shape = ND_SHAPE_MESH, def.vertex_count = 3;
    FAILS(nd_play_add_body(play, &def, NULL), "indices[5] is 3, and there are only 3 vertices");
    def.size = 0;
    FAILS(nd_play_add_body(play, &def, NULL), "its size is not set");
    nd_play_destroy(play);
}

static void a_lift_of_the_hosts_carries_a_spawned_character(void **state) {
    (void)state;
    nd_play *play = open_play((nd_play_def){0}, NULL);
    nd_play_body_def def = {sizeof def, ND_BODY_KINEMATIC, ND_SHAPE_BOX, .box_size = {4, 1, 4}};
    nd_value name[] = {*STRING("name"), *STRING("hero")}, player = {0};
    nd_body lift = {0}, hero = {0};
    OK(nd_play_add_body(play, &def, &lift));
    OK(nd_play_spawn(play, "characters.player", &(nd_pose){.position.y = 1.5}, 1,
                     &(nd_value){ND_VALUE_TABLE, 1, .items = name}, &hero));
    OK(nd_play_step(play, 60) && nd_play_get_state(play, "player", &player));
    assert_true(player.type == ND_VALUE_INSTANCE && player.body.index == hero.index);
    double before = read_body(play, "hero").pose.position.y;
    for (int tick = 1; tick <= 60; tick++) {
        OK(nd_play_move_body(play, lift, &(nd_pose){.position.y = tick / 60.0}) &&
           nd_play_step(play, 1));
    }
    assert_float_equal(read_body(play, "hero").pose.position.y - before, 1, 0.02);
    OK(nd_play_remove_body(play, hero) && nd_play_step(play, 1) &&
       nd_play_read_frame(play, 0.1, 1));
    FAILS(nd_play_remove_body(play, hero), "destroyed");
    FAILS(nd_play_spawn(play, "vehicles.nothing", NULL, 0, NULL, NULL), "not found");
    nd_play_destroy(play);
}

static void values_go_to_lua_and_come_back(void **state) {
    (void)state;
    nd_play *play = open_play(in_project, "main");
    nd_value pair[] = {*STRING("key"), {ND_VALUE_INTEGER, .integer = INT64_MAX}}, back;
    nd_value items[] = {{ND_VALUE_BOOLEAN, .number = 1},
                        {ND_VALUE_STRING, 3, .text = "a\0b"},
                        {ND_VALUE_VECTOR, .vector = {1e9, 0.1, -3}},
                        {ND_VALUE_ROTATION, .rotation = {0, 0.6f, 0, 0.8f}},
                        {ND_VALUE_BODY, .body = read_body(play, "ball").body},
                        {ND_VALUE_TABLE, 1, .items = pair}};
    OK(nd_play_set_state(play, "jumps.3", &(nd_value){ND_VALUE_LIST, 6, .items = items}));
    OK(nd_play_call(play, "assert(state.jumps[3][5] == state.ball); return state.jumps[3]", NULL, 0,
                    &back));
    assert_true(back.type == ND_VALUE_LIST && back.count == 6 && back.items[0].number == 1);
    assert_memory_equal(back.items[1].text, "a\0b", 4);
    assert_memory_equal(&back.items[2].vector, &items[2].vector, sizeof(nd_point));
    assert_memory_equal(&back.items[3].rotation, &items[3].rotation, sizeof(nd_quat));
    assert_memory_equal(&back.items[4].body, &items[4].body, sizeof(nd_body));
    assert_true(back.items[5].count == 1 && back.items[5].items[1].integer == INT64_MAX);
    OK(nd_play_query(play, "#...", &back, 1, &back));
    assert_int_equal(back.integer, 6);

    OK(nd_play_query(play, "local t = { print }; t[2] = t; return t", NULL, 0, &back));
    assert_string_equal(back.items[0].text, "function");
    assert_int_equal(back.items[1].type, ND_VALUE_OTHER);
    FAILS(nd_play_query(play, "local t = {} for i = 1, 30 do t = { t, t } end return t", NULL, 0,
                        &back),
          "1000000 items");
    nd_value endless = {ND_VALUE_LIST, 1, .items = &endless};
    FAILS(nd_play_set_state(play, "x", &endless), "32 deep");
    FAILS(nd_play_get_state(play, "score.best", &back), "state.score has no fields");
    FAILS(nd_play_query(play, "state.ball:destroy()", NULL, 0, NULL),
          "cannot change the simulation");
    FAILS(nd_play_call(play, "world:step()", NULL, 0, NULL), "cannot take ticks");
    nd_play_destroy(play);
}

// Its context is the play. It returns its argument plus one, and refuses a negative one.
static bool roll(void *context, const nd_value *arguments, uint32_t count, nd_value *result) {
    nd_play *play = context;
    FAILS(nd_play_step(play, 1), "a callback cannot run");
    assert_true(count == 1 && nd_play_bodies(play, 1, false, NULL, 0) == 1);
    *result = arguments[0].number < 0 ? *STRING("no such die") : *NUMBER(arguments[0].number + 1);
    return arguments[0].number >= 0;
}

static void scripts_call_the_hosts_functions(void **state) {
    (void)state;
    nd_play *play = create_play(in_project);
    OK(nd_play_define(play, "roll", roll, play) && nd_play_open(play, "main") &&
       nd_play_step(play, 7));
    assert_float_equal(query_number(play, "state.gift"), 101, 0);
    assert_float_equal(query_number(play, "state.ball.velocity.x * state.ball.mass * 60"), 51,
                       0.01);
    FAILS(nd_play_call(play, "\nlocal _ = nadir.host.roll(-1)", NULL, 0, NULL),
          ":2: roll: no such die");
    FAILS(nd_play_define(play, "late", roll, play), "before a level is opened");
    nd_play_destroy(play);
}

static void tunables_are_set_before_and_during_play(void **state) {
    (void)state;
    nd_play *play = create_play(in_project);
    nd_value value;
    OK(nd_play_set_tunable(play, "height", NUMBER(50)) && nd_play_open(play, "main"));
    assert_float_equal(read_body(play, "ball").pose.position.y, 50, 0);
    OK(nd_play_step(play, 1) && nd_play_set_tunable(play, "bonus", NUMBER(10)) &&
       nd_play_step(play, 1));
    OK(nd_play_set_tunable(play, "bonus", NULL) && nd_play_step(play, 1));
    OK(nd_play_load_tuning(play, "tuning.lua") && nd_play_step(play, 1));
    assert_float_equal(query_number(play, "state.score"), 1 + 10 + 1 + 100, 0);
    OK(nd_play_get_tunable(play, "height", &value));
    assert_float_equal(value.number, 50, 0);
    OK(nd_play_list_tunables(play, &value));
    assert_true(value.count == 2 && value.items[0].count == 5);
    FAILS(nd_play_set_tunable(play, "height", NUMBER(500)), "at most 100");
    FAILS(nd_play_get_tunable(play, "hieght", &value), "did you mean 'height'");
    nd_play_destroy(play);
}

static void a_saved_file_reloads_and_a_broken_one_leaves_the_old_code(void **state) {
    (void)state;
    loader_state files = {0};
    nd_play *play = open_play((nd_play_def){.load = load_from_project, .context = &files}, "main");
    bool reloaded;
    uint64_t start = nd_play_checkpoint(play);
    OK(nd_play_reload_if_saved(play, &reloaded) && !reloaded && nd_play_step(play, 1));
    files.scoring = "return {\n points = = }";
    FAILS(nd_play_reload_if_saved(play, &reloaded), "parts/scoring.lua:2:");
    OK(nd_play_reload_if_saved(play, &reloaded) && !reloaded && nd_play_step(play, 1));
    files.scoring = "\xef\xbb\xbfreturn {\r\n points = function() return 10 end }";
    OK(nd_play_reload_if_saved(play, &reloaded) && reloaded && nd_play_step(play, 1));
    assert_float_equal(query_number(play, "state.score"), 12, 0);
    OK(nd_play_restore(play, start) && nd_play_reload_if_saved(play, &reloaded) && reloaded);
    OK(nd_play_step(play, 1) && nd_play_reload_if_saved(play, &reloaded) && !reloaded);
    assert_float_equal(query_number(play, "state.score"), 10, 0);
    nd_play_destroy(play);
}

static void a_checkpoint_brings_back_bodies_their_pointers_and_a_level_that_was_left(void **state) {
    (void)state;
    nd_play *play = open_play(in_project, "main");
    int ball_object, floor_object;
    nd_body ball = read_body(play, "ball").body, other = {0};
    OK(nd_play_set_user_data(play, ball, &ball_object) && nd_play_step(play, 10));
    uint64_t saved = nd_play_checkpoint(play), hash = nd_play_hash(play);
    OK(nd_play_set_user_data(play, read_body(play, "floor").body, &floor_object));
    OK(nd_play_remove_body(play, ball) &&
       nd_play_spawn(play, "vehicles.pod", NULL, 0, NULL, &other));
    OK(nd_play_set_user_data(play, other, &other));
    OK(nd_play_call(play, "nadir.load_level 'crates'", NULL, 0, NULL) && nd_play_step(play, 2));
    assert_int_equal(nd_play_describe(play)->world_number, 2);
    OK(nd_play_call(play, "nadir.quit()", NULL, 0, NULL) && nd_play_step(play, 9));
    assert_true(nd_play_describe(play)->has_quit);

    OK(nd_play_restore(play, saved));
    assert_true(nd_play_hash(play) == hash && nd_play_describe(play)->is_repeat);
    assert_false(nd_play_describe(play)->has_quit);
    assert_ptr_equal(read_body(play, "ball").user_data, &ball_object);
    assert_ptr_equal(read_body(play, "floor").user_data, &floor_object);
    FAILS(nd_play_move_body(play, other, NULL), "destroyed");
    OK(nd_play_drop_checkpoint(play, saved));
    FAILS(nd_play_restore(play, saved), "no checkpoint");
    nd_play_destroy(play);
}

// By the divergence theorem, the signed volumes under a closed surface's triangles add up to its
// own.
static void a_shapes_triangles_face_outward_and_enclose_its_volume(void **state) {
    (void)state;
    nd_shape *box = nd_box_create((nd_vec3){1, 2, 3}, NULL), *sphere = nd_sphere_create(1, NULL);
    nd_part parts[] = {{sphere, {5, 0, 0}, {0, 0, 0, 1}}, {box, {0, 1, 0}, {0, 0.6f, 0, 0.8f}}};
    nd_shape *shapes[] = {box, sphere, nd_capsule_create(0.5f, 3, NULL),
                          nd_cylinder_create(2, 1, NULL), nd_compound_create(parts, 2, NULL)};
    for (int i = 0; i < 5; i++) {
        uint32_t count = nd_shape_tessellate(shapes[i], NULL, 0);
        nd_vec3 *corners = test_calloc(3 * (size_t)count, sizeof *corners);
        assert_int_equal(nd_shape_tessellate(shapes[i], corners + 3, count - 1), count);
        nd_shape_tessellate(shapes[i], corners, count);
        double volume = 0;
        for (const nd_vec3 *at = corners; at < corners + 3 * (size_t)count; at += 3) {
            volume += nd_vec3_dot(at[0], nd_vec3_cross(at[1], at[2])) / 6;
        }
        assert_float_equal(volume / nd_shape_describe(shapes[i]).volume, 0.98, 0.021);
        test_free(corners);
        nd_shape_release(shapes[i]);
    }
}

static void assert_near(nd_vec3 actual, nd_vec3 expected) {
    assert_true(nd_vec3_length(nd_vec3_sub(actual, expected)) < 1e-5);
}

static void the_rotation_helpers_do_what_geometry_says(void **state) {
    (void)state;
    const nd_vec3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1}, ahead = {0, 0, -1};
    const nd_vec3 directions[] = {
        x, y, z, ahead, {0, -1, 0}, {0.6f, 0, -0.8f}, {1e-4f, 0, 1}, {-0.48f, 0.6f, 0.64f}};
    for (int i = 0; i < 8 * 8; i++) {
        nd_vec3 a = directions[i / 8], b = directions[i % 8];
        assert_near(nd_quat_rotate(nd_quat_between(a, nd_vec3_scale(b, 3)), a), b);
        assert_near(nd_quat_rotate(nd_quat_look(a, b), ahead), a);
        nd_vec3 right = nd_vec3_cross(a, b);
        if (nd_vec3_length(right) > 0.1) {
            assert_near(nd_quat_rotate(nd_quat_look(a, b), x), nd_vec3_normalized(right));
        }
    }
    nd_quat about_z = nd_quat_axis_angle(nd_vec3_scale(z, 2), (float)M_PI_2),
            about_x = nd_quat_axis_angle(x, (float)M_PI_2);
    assert_near(nd_quat_rotate(nd_quat_mul(about_x, about_z), x), z);
    assert_near(nd_quat_rotate(nd_quat_invert(about_z), y), x);
    assert_near(nd_quat_rotate(nd_quat_slerp(nd_quat_identity(), about_z, 1 / 3.0f), x),
                (nd_vec3){sqrtf(0.75f), 0.5f, 0});
    assert_near(nd_vec3_lerp(x, y, 0.25f), (nd_vec3){0.75f, 0.25f, 0});

    nd_pose far = {{1e9, 0, 0}, about_z};
    nd_point tip = nd_pose_to_world(far, (nd_vec3){2, 0.25f, 0});
    assert_near(nd_point_sub(tip, far.position), (nd_vec3){-0.25f, 2, 0});
    assert_near(nd_pose_to_local(far, tip), (nd_vec3){2, 0.25f, 0});
    float matrix[16];
    nd_pose_to_matrix(far, nd_point_add(far.position, z), matrix);
    assert_near((nd_vec3){matrix[0], matrix[1], matrix[2]}, y);
    assert_near((nd_vec3){matrix[12], matrix[13], matrix[14]}, ahead);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_opens_by_name_file_or_folder_or_through_a_loader),
        cmocka_unit_test(a_frame_has_blended_poses_and_each_event_once),
        cmocka_unit_test(real_time_becomes_ticks_at_the_time_scale),
        cmocka_unit_test(each_player_has_actions_and_a_restore_brings_back_what_was_held),
        cmocka_unit_test(the_hosts_scenery_is_solid_and_outlives_a_reload),
        cmocka_unit_test(a_lift_of_the_hosts_carries_a_spawned_character),
        cmocka_unit_test(values_go_to_lua_and_come_back),
        cmocka_unit_test(scripts_call_the_hosts_functions),
        cmocka_unit_test(tunables_are_set_before_and_during_play),
        cmocka_unit_test(a_saved_file_reloads_and_a_broken_one_leaves_the_old_code),
        cmocka_unit_test(a_checkpoint_brings_back_bodies_their_pointers_and_a_level_that_was_left),
        cmocka_unit_test(a_shapes_triangles_face_outward_and_enclose_its_volume),
        cmocka_unit_test(the_rotation_helpers_do_what_geometry_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
