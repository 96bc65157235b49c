// Tests queries against meshes and heightfields, and compounds that land on them.
#include "ground_overlap.h"
#include "reference.h"
#include "time_of_impact.h"
#include "triangle_bounds.h"

#define SHAPE_KINDS 5
// In metres. The separating axis test may twice pass over an axis that is better by 0.2 mm.
#define TOLERANCE 6e-4f

static const nd_pose at_origin = {.rotation = {0, 0, 0, 1}};

// Fills a batch with random triangles near the origin, and gives each as a reference.
static void make_batch(nd_triangle_batch *batch, reference triangles[4]) {
    batch->lanes = 15;
    for (int lane = 0; lane < 4; lane++) {
        nd_vec3 middle = random_vector(0.8f), *c = triangles[lane].corners;
        triangles[lane] = (reference){.count = 3};
        for (int k = 0; k < 3; k++) {
            c[k] = nd_add(middle, random_vector(0.8f));
        }
    }
    nd_vec3 normals[4];
    for (int lane = 0; lane < 4; lane++) {
        const nd_vec3 *c = triangles[lane].corners;
        normals[lane] = nd_normalize_or(nd_cross(nd_sub(c[1], c[0]), nd_sub(c[2], c[0])), ND_UP);
    }
    batch->normal = nd_vec3x4_load(normals);
    for (int k = 0; k < 3; k++) {
        batch->corners[k] = nd_vec3x4_gather(triangles[0].corners[k], triangles[1].corners[k],
                                             triangles[2].corners[k], triangles[3].corners[k]);
    }
}

static float gap_after(reference triangle, nd_vec3 move, const reference *shape) {
    for (int k = 0; k < 3; k++) {
        triangle.corners[k] = nd_add(triangle.corners[k], move);
    }
    return reference_gap(&triangle, shape);
}

static void a_bound_on_the_gap_is_exact_for_a_shallow_overlap(void **state) {
    (void)state;
    int overlapping = 0;
    for (int trial = 0; trial < 600; trial++) {
        nd_shape *shape = random_convex((nd_shape_kind)(trial % SHAPE_KINDS));
        reference solid = reference_of(shape, at_origin), triangles[4];
        nd_triangle_batch batch;
        make_batch(&batch, triangles);
        nd_float4 bounds = nd_bound_gaps(shape, &batch, ND_ZERO, 0);
        for (int lane = 0; lane < 4 && solid.cylinder_radius == 0; lane++) {
            float gap = reference_gap(&triangles[lane], &solid);
            if (fabsf(gap) > TOLERANCE) {
                assert_int_equal(batch.lanes >> lane & 1, gap < 0);
            }
            if (gap < -TOLERANCE && (solid.radius == 0 || gap > -solid.radius + TOLERANCE)) {
                assert_near(bounds[lane], gap, TOLERANCE);
                overlapping++;
            }
        }
        nd_shape_release(shape);
    }
    assert_in_range(overlapping, 200, 2400);
}

static void nothing_overlaps_before_the_bound_on_its_impact(void **state) {
    (void)state;
    int later = 0;
    for (int trial = 0; trial < 200; trial++) {
        nd_shape *shape = random_convex((nd_shape_kind)(trial % SHAPE_KINDS));
        reference solid = reference_of(shape, at_origin), triangles[4];
        nd_triangle_batch batch;
        make_batch(&batch, triangles);
        nd_vec3 travel = random_vector(1.5f);
        float depth = trial % 2 ? 0 : 0.05f;
        nd_float4 times = nd_bound_impact_times(shape, &batch, travel, depth, 1);
        for (int lane = 0; lane < 4; lane++) {
            float clear_until = batch.lanes >> lane & 1 ? times[lane] : 1;
            later += clear_until > 0 && clear_until < 1;
            // The reference can fall short of a cylinder's gap.
            float tolerance = solid.cylinder_radius > 0 ? 0.02f : TOLERANCE;
            for (int step = 1; step <= 4 && clear_until > 0; step++) {
                nd_vec3 move = nd_scale(travel, clear_until * (float)step / 4);
                assert_true(gap_after(triangles[lane], move, &solid) > -depth - tolerance);
            }
        }
        nd_shape_release(shape);
    }
    assert_in_range(later, 50, 800);
}

static void the_way_out_of_smooth_ground_leaves_a_shape_touching_it(void **state) {
    (void)state;
    enum {
        SIDE = 17
    };
    float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE - SIDE / 2, z = i / SIDE - SIDE / 2;
        heights[i] = -0.004f * (float)(x * x + z * z); // A dome, which one push always leaves.
    }
    nd_shape *dome = nd_heightfield_create(SIDE, SIDE, 0.5f, heights, NULL);
    int measured = 0;
    for (int trial = 0; trial < 1000; trial++) {
        nd_shape *shape = random_convex((nd_shape_kind)(trial % SHAPE_KINDS));
        nd_collision_query query = {
            dome, shape, at_origin,
            .pose_b = {{random_between(-2, 2), random_between(0.1f, 0.7f), random_between(-2, 2)},
                       random_rotation()}};
        nd_shape_hit hit, nearest;
        nd_ground_overlap result = nd_measure_ground_overlap(&query, &hit);
        bool overlaps = nd_find_nearest(query, &nearest);
        assert_int_equal(nd_shapes_overlap(&query), overlaps);
        assert_true(result == ND_GROUND_UNKNOWN || (result == ND_GROUND_MEASURED) == overlaps);
        if (result == ND_GROUND_MEASURED) {
            assert_near(
                hit.point.y,
                nd_heightfield_height(&dome->heightfield, (float)hit.point.x, (float)hit.point.z),
                2e-3);
            query.pose_b.position =
                nd_offset(query.pose_b.position, nd_scale(hit.normal, -hit.gap));
            query.margin = 0.1f;
            assert_true(nd_find_nearest(query, &nearest));
            assert_near(nearest.gap, 0, ND_TOUCHING_DEPTH - 0.05f * hit.gap);
            measured++;
        }
        nd_shape_release(shape);
    }
    assert_in_range(measured, 200, 1000);
    nd_shape_release(dome);
}

// The box overlaps by 2 cm sideways, and by 40 cm upward.
static void the_way_out_of_a_rim_or_a_hole_is_sideways(void **state) {
    (void)state;
    static const float heights[4 * 4] = {0};
    static const bool holes[3 * 3] = {[4] = true};
    nd_world_def def = nd_world_defaults();
    nd_world *world = nd_world_create(&def, NULL);
    nd_body ground = add_body(
        world, ND_BODY_STATIC,
        nd_heightfield_create_with_surfaces(4, 4, 4, heights, NULL, holes, NULL), (nd_point){0});
    nd_shape *box = nd_box_create((nd_vec3){1, 1, 1}, NULL);
    const struct {
        double x;
        float normal_x;
    } places[] = {{6.48, 1}, {-6.48, -1}, {1.52, -1}, {-1.52, 1}};
    for (int i = 0; i < 4; i++) {
        nd_pose pose = {{places[i].x, 0.1, 0.3}, ND_IDENTITY};
        nd_hit hit;
        nd_body found;
        uint32_t count;
        assert_true(nd_world_overlap(world, box, pose, NULL, &hit, 1, &count, NULL));
        assert_int_equal(count, 1);
        assert_near(hit.distance, 0.02, 1e-4);
        assert_near(hit.normal.x, places[i].normal_x, 1e-4);
        assert_true(nd_world_overlap_bodies(world, box, pose, NULL, &found, 1, &count, NULL));
        assert_int_equal(count, 1);
        assert_int_equal(found.generation, ground.generation);
        pose.position.x += 0.03 * places[i].normal_x;
        assert_true(nd_world_overlap_bodies(world, box, pose, NULL, NULL, 0, &count, NULL));
        assert_int_equal(count, 0);
    }
    nd_shape_release(box);
    nd_world_destroy(world);
}

// The mast's tip lands at about 20 m/s, which is a third of a metre in a tick.
static void a_toppling_mast_does_not_sink_into_bumpy_ground(void **state) {
    (void)state;
    enum {
        SIDE = 65,
        PARTS = 14
    };
    static float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        heights[i] = random_between(-0.1f, 0);
    }
    nd_shape *section = nd_box_create((nd_vec3){0.6f, 2, 0.6f}, NULL);
    nd_part parts[PARTS];
    for (int i = 0; i < PARTS; i++) {
        parts[i] = (nd_part){section, {0, 1 + 2 * (float)i, 0}, ND_IDENTITY};
    }
    nd_shape *mast = nd_compound_create(parts, PARTS, NULL);
    for (int trial = 0; trial < 8; trial++) {
        nd_world_def def = nd_world_defaults();
        nd_world *world = nd_world_create(&def, NULL);
        add_body(world, ND_BODY_STATIC, nd_heightfield_create(SIDE, SIDE, 1, heights, NULL),
                 (nd_point){0});
        nd_body body = add_body(world, ND_BODY_DYNAMIC, nd_shape_retain(mast), (nd_point){0});
        nd_vec3 spin = {random_between(0.2f, 0.4f), 0, random_between(-0.4f, 0.4f)};
        assert_true(nd_body_set_velocity(
            world, body, (nd_velocity){nd_cross(spin, (nd_vec3){0, PARTS, 0}), spin}, NULL));
        nd_body_state now;
        for (int tick = 0; tick < 300; tick++) {
            step_world(world, 1);
            nd_hit hit = {0};
            uint32_t count;
            assert_true(nd_body_get_state(world, body, &now, NULL));
            assert_true(nd_world_overlap(world, mast, now.pose,
                                         &(nd_filter){UINT32_MAX, &body, .ignore_count = 1}, &hit,
                                         1, &count, NULL));
            assert_near(hit.distance, 0, 0.006);
        }
        assert_near(now.center.y, 0.3, 0.2);
        nd_world_destroy(world);
    }
    nd_shape_release(mast);
    nd_shape_release(section);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bound_on_the_gap_is_exact_for_a_shallow_overlap),
        cmocka_unit_test(nothing_overlaps_before_the_bound_on_its_impact),
        cmocka_unit_test(the_way_out_of_smooth_ground_leaves_a_shape_touching_it),
        cmocka_unit_test(the_way_out_of_a_rim_or_a_hole_is_sideways),
        cmocka_unit_test(a_toppling_mast_does_not_sink_into_bumpy_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
