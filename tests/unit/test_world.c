// Tests the public API's argument checks, the table of body properties, and the scene's invariants
// under random use.
#include "contact_graph.h"
#include "nadir/body_properties.h"
#include "support.h"
#include "world_data.h"

static void a_stale_handle_is_an_error(void **state) {
    (void)state;
    nd_world *world = make_mixed_world(1, 0, 0);
    nd_body old =
        add_body(world, ND_BODY_DYNAMIC, random_convex(ND_SHAPE_BOX), (nd_point){0, 9, 0});
    assert_true(nd_body_destroy(world, old, NULL));
    nd_body successor =
        add_body(world, ND_BODY_DYNAMIC, random_convex(ND_SHAPE_BOX), (nd_point){0, 9, 0});
    assert_int_equal(successor.index, old.index);
    const nd_body stale[] = {old, {0, 0}, {UINT32_MAX, 1}};
    for (int i = 0; i < 3; i++) {
        nd_error error;
        assert_false(nd_body_add_force(world, stale[i], ND_ZERO, ND_FORCE, &error));
        assert_int_equal(error.code, ND_ERROR_STALE_HANDLE);
        assert_false(nd_body_destroy(world, stale[i], NULL));
    }
    assert_true(nd_body_is_valid(world, successor));
    nd_world_destroy(world);
}

static void nan_is_refused_and_changes_nothing(void **state) {
    (void)state;
    nd_world *world = make_mixed_world(1, 0, 0);
    nd_body body =
        add_body(world, ND_BODY_DYNAMIC, random_convex(ND_SHAPE_BOX), (nd_point){0, 9, 0});
    uint64_t hash = nd_world_hash(world);
    nd_vec3 bad = {0, NAN, 0};
    nd_error error;
    nd_hit hit;
    assert_false(nd_body_add_torque(world, body, bad, ND_IMPULSE, NULL));
    assert_false(nd_body_set_velocity(world, body, (nd_velocity){.angular = bad}, NULL));
    assert_false(nd_body_set_pose(world, body, (nd_pose){.rotation = {0, NAN, 0, 1}}, NULL));
    assert_false(nd_world_set_gravity(world, bad, NULL));
    assert_false(
        nd_world_cast(world, (nd_cast){.direction = bad, .distance = 1}, NULL, &hit, NULL));
    assert_null(nd_box_create(bad, NULL));
    assert_null(nd_sphere_create(NAN, &error));
    assert_string_equal(error.message, "radius must be from 0.001 to 1e+06, got nan");
    assert_null(nd_mesh_create((nd_vec3[3]){0}, 3, (uint32_t[]){0, 1, 3}, 1, &error));
    assert_string_equal(error.message, "triangle 0 uses vertex 3, but there are only 3");
    assert_int_equal(nd_world_hash(world), hash);
    nd_world_destroy(world);
}

static void a_drawn_pose_lies_between_ticks_but_a_teleport_is_not_smeared(void **state) {
    (void)state;
    nd_world *world = make_mixed_world(1, 0, 0);
    nd_body body =
        add_body(world, ND_BODY_KINEMATIC, random_convex(ND_SHAPE_BOX), (nd_point){0, 9, 0});
    assert_true(nd_body_set_velocity(world, body, (nd_velocity){{60, 0, 0}, {0, 6, 0}}, NULL));
    step_world(world, 3);
    nd_pose pose;
    assert_true(nd_body_get_blended_pose(world, body, 0.25f, &pose, NULL));
    assert_near(pose.position.x, 2.25, 1e-5);
    assert_near(pose.rotation.y, sin(0.225 / 2), 1e-4);
    assert_true(nd_body_set_pose(world, body, (nd_pose){{50, 9, 0}, ND_IDENTITY}, NULL));
    assert_true(nd_body_get_blended_pose(world, body, 0.25f, &pose, NULL));
    assert_near(pose.position.x, 50, 0);
    nd_world_destroy(world);
}

static void check_body(const nd_scene *scene, uint32_t index) {
    const nd_rigid_body *body = &scene->bodies.items[index];
    bool awake = nd_bitset_has(&scene->awake, index);
    assert_true(awake || scene->slots.items[index] == 0);
    for (uint32_t end = body->first_joint; end != ND_NONE && nd_is_dynamic(body);
         end = nd_next_joint(scene, end)) {
        uint32_t other = nd_joint_other(scene, end);
        assert_true(awake || other == ND_NONE || !nd_bitset_has(&scene->awake, other));
    }
    uint32_t colors = 0;
    for (uint32_t link = body->first_link; link != ND_NONE; link = scene->links.items[link].next) {
        uint32_t other = nd_link_other(scene, link);
        bool other_awake = nd_bitset_has(&scene->awake, other);
        assert_true(nd_bitset_has(&scene->awake_pairs, link / 2) || !(awake || other_awake));
        uint32_t manifold = scene->pairs.items[link / 2].first_manifold;
        // A change of type can leave a pair that no longer collides, which must have no manifolds.
        assert_true(nd_can_pair(body, &scene->bodies.items[other]) || manifold == ND_NONE);
        for (; manifold != ND_NONE && nd_is_dynamic(body);
             manifold = scene->manifolds.items[manifold].next) {
            assert_int_equal(nd_bitset_has(&scene->awake_manifolds, manifold), awake);
            assert_true(awake || !other_awake); // Nothing sleeps against something that moves.
            uint32_t color = nd_group_color(scene->groups.items[manifold]);
            uint32_t bit = color == ND_OVERFLOW_COLOR ? 0 : 1u << color;
            assert_false(colors & bit);
            colors |= bit;
        }
    }
    assert_int_equal(body->colors, colors);
}

static void check_scene(const nd_scene *scene) {
    const nd_rigid_body *bodies = scene->bodies.items;
    uint32_t pairs = 0;
    for (uint32_t i = 0; i < scene->bodies.count; i++) {
        if (bodies[i].generation == 0) {
            continue;
        }
        check_body(scene, i);
        for (uint32_t k = 0; k < i; k++) {
            bool paired = bodies[k].generation != 0 && nd_find_link(scene, i, k) != ND_NONE;
            bool near = bodies[k].generation != 0 &&
                        nd_bounds_overlap(scene->proxies.items[i].paired_bounds,
                                          scene->proxies.items[k].paired_bounds);
            assert_true(paired || !near || !nd_can_pair(&bodies[i], &bodies[k]));
            assert_false(paired && bodies[i].settings.sensor && bodies[k].settings.sensor);
            pairs += paired;
        }
    }
    assert_int_equal(scene->totals.pairs, pairs); // No pair is there twice.
}

static void do_something_to(nd_world *world, nd_body *body, nd_body other) {
    nd_pose pose = {nd_offset((nd_point){0, 2, 0}, random_vector(2)), random_rotation()};
    nd_body_settings settings;
    if (!nd_body_get_settings(world, *body, &settings, NULL)) {
        *body = add_body(world, ND_BODY_DYNAMIC,
                         random_below(6) ? random_convex((nd_shape_kind)random_below(5))
                                         : random_compound(),
                         pose.position);
        return;
    }
    nd_joint_def joint = nd_joint_defaults((nd_joint_type)random_below(5));
    switch (random_below(8)) {
    case 0:
        assert_true(nd_body_destroy(world, *body, NULL));
        break;
    case 1:
        assert_true(nd_body_set_pose(world, *body, pose, NULL));
        break;
    case 2:
        assert_true(nd_body_set_pose(world, *body, pose, NULL));
        pose.position.y += 0.2;
        assert_int_equal(nd_body_move_to(world, *body, pose, NULL),
                         settings.type == ND_BODY_KINEMATIC);
        break;
    case 3:
        settings.type = (nd_body_type)random_below(3);
        assert_true(nd_body_set_settings(world, *body, &settings, NULL));
        break;
    case 4:
        settings.mass = random_between(10, 1000);
        assert_true(nd_body_set_settings(world, *body, &settings, NULL));
        break;
    case 5:
        settings.sensor = random_below(3) == 0;
        assert_true(nd_body_set_settings(world, *body, &settings, NULL));
        break;
    case 6:
        joint.a = other;
        joint.b = *body;
        joint.settings.break_force = 2e4f;
        assert_int_equal(nd_joint_create(world, &joint, &(nd_joint){0}, NULL),
                         other.generation == 0 ||
                             (nd_body_is_valid(world, other) && other.index != body->index));
        break;
    default:
        assert_true(nd_body_add_force(world, *body, random_vector(3), ND_VELOCITY_CHANGE, NULL));
    }
}

static void the_contact_graph_stays_sound_through_random_use(void **state) {
    (void)state;
    nd_world_def def = nd_world_defaults();
    nd_world *world = nd_world_create(&def, NULL);
    add_body(world, ND_BODY_STATIC, make_hills(30), (nd_point){0, 0, 0});
    nd_world_report_events(world, true);
    nd_body bodies[40] = {0};
    nd_snapshot *snapshot = nd_world_snapshot(world, NULL);
    uint32_t most_asleep = 0;
    for (int tick = 0; tick < 6000; tick++) {
        if (tick % 600 < 150 || random_below(80) == 0) {
            nd_body other = bodies[random_below(40)];
            do_something_to(world, &bodies[random_below(40)], other);
            check_scene(&world->state.scene);
        }
        if (tick % 1000 == 500) {
            nd_snapshot_destroy(snapshot);
            snapshot = nd_world_snapshot(world, NULL);
        } else if (tick % 1000 == 700) {
            assert_true(nd_world_restore(world, snapshot, NULL));
        }
        step_world(world, 1);
        check_scene(&world->state.scene);
        uint32_t asleep = world->state.scene.totals.manifolds -
                          nd_bitset_size(&world->state.scene.awake_manifolds);
        most_asleep = asleep > most_asleep ? asleep : most_asleep;
    }
    assert_true(most_asleep > 3);
    nd_snapshot_destroy(snapshot);
    nd_world_destroy(world);
}

static void a_snapshot_is_refused_by_a_later_world_at_the_same_address(void **state) {
    (void)state;
    nd_world_def def = nd_world_defaults();
    nd_world *world = nd_world_create(&def, NULL);
    nd_snapshot *snapshot = nd_world_snapshot(world, NULL);
    for (int i = 0; i < 8; i++) { // The allocator soon reuses the old world's address.
        nd_world_destroy(world);
        world = nd_world_create(&def, NULL);
        nd_error error;
        assert_false(nd_world_restore(world, snapshot, &error));
        assert_string_equal(error.message, "the snapshot was taken of another world");
        assert_false(nd_world_snapshot_into(world, snapshot, NULL));
    }
    nd_world_destroy(world);
    nd_snapshot_destroy(snapshot);
}

static void every_property_has_its_own_field_and_a_default_that_is_accepted(void **state) {
    (void)state;
    bool taken[sizeof(nd_body_settings)] = {false};
    for (int i = 0; i < nd_body_property_count; i++) {
        const nd_body_property *property = &nd_body_properties[i];
        assert_in_range(property->size, 1, sizeof property->default_value);
        for (size_t at = property->offset; at < property->offset + property->size; at++) {
            assert_false(taken[at]);
            taken[at] = true;
        }
    }
    nd_world_def def = nd_world_defaults();
    nd_world *world = nd_world_create(&def, NULL);
    for (nd_body_type type = ND_BODY_STATIC; type <= ND_BODY_DYNAMIC; type++) {
        nd_body_def body = nd_body_defaults(type);
        assert_int_equal(body.settings.type, type);
        body.settings.shape = nd_sphere_create(1, NULL);
        assert_true(nd_body_create(world, &body, &(nd_body){0}, NULL));
        nd_shape_release(body.settings.shape);
    }
    nd_world_destroy(world);
}

// Writes the first value beyond a property's range. Returns false if the property has no range.
static bool set_out_of_range(const nd_body_property *property, nd_body_settings *settings) {
    void *field = nd_property_field(settings, property);
    switch (property->kind) {
    case ND_PROPERTY_NUMBER:
    case ND_PROPERTY_MASS:
    case ND_PROPERTY_DENSITY:
    case ND_PROPERTY_COLOR:
    case ND_PROPERTY_ALPHA:
    case ND_PROPERTY_CENTER_OF_MASS:
        *(float *)field = nextafterf((float)property->max, INFINITY);
        return true;
    case ND_PROPERTY_OPTION:
        *(unsigned *)field = property->optional;
        for (const char *const *name = property->options; *name; name++) {
            ++*(unsigned *)field;
        }
        return true;
    case ND_PROPERTY_AXES:
        *(uint8_t *)field = ND_ALL_AXES + 1;
        return true;
    case ND_PROPERTY_LAYER:
        *(int *)field = ND_LAYER_GROUND + 1;
        return true;
    case ND_PROPERTY_INERTIA:
    case ND_PROPERTY_ROTATION:
        *(float *)field = INFINITY;
        return true;
    case ND_PROPERTY_PLANET:
        ((nd_planet *)field)->generation = UINT32_MAX;
        return true;
    default:
        return false;
    }
}

static void a_property_outside_its_range_is_refused_by_name(void **state) {
    (void)state;
    nd_world_def def = nd_world_defaults();
    nd_world *world = nd_world_create(&def, NULL);
    nd_body body = add_body(world, ND_BODY_DYNAMIC, nd_sphere_create(1, NULL), (nd_point){0, 0, 0});
    for (int i = 0; i < nd_body_property_count; i++) {
        const nd_body_property *property = &nd_body_properties[i];
        nd_body_settings settings;
        assert_true(nd_body_get_settings(world, body, &settings, NULL));
        if (!set_out_of_range(property, &settings)) {
            continue;
        }
        nd_error error;
        assert_false(nd_body_set_settings(world, body, &settings, &error));
        assert_non_null(
            strstr(error.message, property->kind == ND_PROPERTY_AXES ? "lock" : property->name));
        if (property->kind == ND_PROPERTY_NUMBER) {
            float *number = nd_property_field(&settings, property);
            *number = nextafterf((float)property->min, -INFINITY);
            assert_false(nd_body_set_settings(world, body, &settings, NULL));
            *number = (float)property->max;
            assert_true(nd_body_set_settings(world, body, &settings, NULL));
        }
    }
    nd_world_destroy(world);
}

static void a_sleeping_body_wakes_for_new_friction_but_not_for_a_new_colour(void **state) {
    (void)state;
    nd_world_def def = nd_world_defaults();
    def.gravity = ND_ZERO;
    nd_world *world = nd_world_create(&def, NULL);
    nd_body body = add_body(world, ND_BODY_DYNAMIC, nd_sphere_create(1, NULL), (nd_point){0, 0, 0});
    step_world(world, 120);
    nd_body_settings settings;
    assert_true(nd_body_get_settings(world, body, &settings, NULL));
    settings.color.red = 0;
    assert_true(nd_body_set_settings(world, body, &settings, NULL));
    assert_int_equal(nd_world_count_awake(world), 0);
    settings.friction = 0;
    assert_true(nd_body_set_settings(world, body, &settings, NULL));
    assert_int_equal(nd_world_count_awake(world), 1);
    nd_world_destroy(world);
}

static void every_subsystem_drops_a_destroyed_body_and_a_restore_brings_it_back(void **state) {
    (void)state;
    nd_world_def def = nd_world_defaults();
    nd_world *world = nd_world_create(&def, NULL);
    uint64_t empty = nd_world_hash(world);
    nd_body body;
    nd_character_def character = nd_character_defaults();
    assert_true(nd_character_create(world, &character, &body, NULL));
    nd_thruster_settings thruster = nd_thruster_defaults();
    assert_true(nd_thruster_create(world, body, &thruster, &(nd_thruster){0}, NULL));
    nd_hover_settings rig = nd_hover_defaults();
    nd_hover hover;
    assert_true(nd_hover_create(world, body, &rig, &hover, NULL));
    nd_field_def field = nd_field_defaults();
    field.volume = nd_sphere_create(1, NULL);
    field.carrier = body;
    assert_true(nd_field_create(world, &field, &(nd_field){0}, NULL));
    nd_shape_release(field.volume);
    uint64_t full = nd_world_hash(world);
    nd_snapshot *snapshot = nd_world_snapshot(world, NULL);

    assert_true(nd_body_destroy(world, body, NULL));
    assert_int_equal(nd_world_hash(world), empty);
    assert_false(nd_hover_get(world, hover, NULL, NULL, NULL));

    assert_true(nd_world_restore(world, snapshot, NULL));
    assert_int_equal(nd_world_hash(world), full);
    assert_true(nd_hover_get(world, hover, NULL, NULL, NULL));
    nd_snapshot_destroy(snapshot);
    nd_world_destroy(world);
}

// Each triangle alone would send a thin post out through its nearest edge.
static void an_overlap_gives_the_way_out_of_flat_triangles_as_a_whole(void **state) {
    (void)state;
    static const float heights[9 * 9] = {0};
    nd_world_def def = nd_world_defaults();
    nd_world *world = nd_world_create(&def, NULL);
    add_body(world, ND_BODY_STATIC, nd_heightfield_create(9, 9, 0.25f, heights, NULL),
             (nd_point){0});
    nd_shape *posts[] = {nd_box_create((nd_vec3){0.1f, 2, 0.1f}, NULL),
                         nd_capsule_create(0.05f, 2, NULL), nd_cylinder_create(0.05f, 2, NULL)};
    for (int trial = 0; trial < 90; trial++) {
        float depth = random_between(0.01f, 0.9f);
        nd_pose pose = {{random_between(-0.5f, 0.5f), 1 - depth, random_between(-0.5f, 0.5f)},
                        ND_IDENTITY};
        nd_hit hit;
        uint32_t count;
        assert_true(nd_world_overlap(world, posts[trial % 3], pose, NULL, &hit, 1, &count, NULL));
        assert_int_equal(count, 1);
        assert_near(hit.normal.y, 1, 1e-5);
        assert_near(hit.distance, depth, 1e-4);
    }
    for (int i = 0; i < 3; i++) {
        nd_shape_release(posts[i]);
    }
    nd_world_destroy(world);
}

static bool is_other_than(nd_body body, void *skipped) {
    return body.generation != ((const nd_body *)skipped)->generation;
}

static void a_filters_function_can_skip_a_body(void **state) {
    (void)state;
    nd_world *world = make_mixed_world(1, 0, 0);
    nd_body upper =
        add_body(world, ND_BODY_STATIC, nd_sphere_create(1, NULL), (nd_point){0, 900, 0});
    nd_body lower =
        add_body(world, ND_BODY_STATIC, nd_sphere_create(1, NULL), (nd_point){0, 890, 0});
    nd_cast down = {.origin = {0, 910, 0}, .direction = {0, -1, 0}, .distance = 50};
    nd_filter filter = {.layers = UINT32_MAX, .accepts = is_other_than, .context = &upper};
    nd_hit hit;
    assert_true(nd_world_cast(world, down, &filter, &hit, NULL));
    assert_int_equal(hit.body.generation, lower.generation);
    filter.context = &lower;
    assert_true(nd_world_cast(world, down, &filter, &hit, NULL));
    assert_int_equal(hit.body.generation, upper.generation);
    nd_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stale_handle_is_an_error),
        cmocka_unit_test(a_snapshot_is_refused_by_a_later_world_at_the_same_address),
        cmocka_unit_test(nan_is_refused_and_changes_nothing),
        cmocka_unit_test(a_drawn_pose_lies_between_ticks_but_a_teleport_is_not_smeared),
        cmocka_unit_test(the_contact_graph_stays_sound_through_random_use),
        cmocka_unit_test(every_property_has_its_own_field_and_a_default_that_is_accepted),
        cmocka_unit_test(a_property_outside_its_range_is_refused_by_name),
        cmocka_unit_test(a_sleeping_body_wakes_for_new_friction_but_not_for_a_new_colour),
        cmocka_unit_test(every_subsystem_drops_a_destroyed_body_and_a_restore_brings_it_back),
        cmocka_unit_test(an_overlap_gives_the_way_out_of_flat_triangles_as_a_whole),
        cmocka_unit_test(a_filters_function_can_skip_a_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
