// Tests contacts, sweeps and ray casts against brute force, on random shapes in random poses.
#include "collide.h"
#include "hash.h"
#include "reference.h"
#include "separating_axis.h"
#include "shape_ray.h"
#include "subshape_search.h"
#include "sweep.h"

#define MARGIN 0.05f
// In metres. The separating axis test may twice pass over an axis that is better by 0.2 mm.
#define TOLERANCE 6e-4f

static nd_pose random_pose(float reach) {
    nd_pose pose = {.rotation = random_rotation()};
    pose.position = nd_offset(pose.position, random_vector(reach));
    return pose;
}

// Checks that each point lies on B, and lies on A when moved back along the normal by its gap.
static void check_points(const nd_contact_patch *patch, const nd_collision_query *query,
                         const reference *a, const reference *b) {
    assert_in_range(patch->count, 1, ND_MAX_PATCH_POINTS);
    assert_near(nd_length(patch->normal), 1, 1e-5);
    for (int i = 0; i < patch->count; i++) {
        nd_vec3 on_b = nd_add(patch->points[i].position, nd_to_vec3(query->pose_b.position));
        bool capsule =
            query->shape_a->kind == ND_SHAPE_CAPSULE || query->shape_b->kind == ND_SHAPE_CAPSULE;
        if (capsule && patch->points[i].gap > nd_patch_min_gap(patch)) {
            // A tilted capsule's second point comes from its core, and is only near its surface.
            continue;
        }
        // A cylinder gets more tolerance: its cap is clipped as an octagon, and its rim is found by
        // iteration.
        float tolerance = a->cylinder_radius > 0 || b->cylinder_radius > 0 ? 5e-3f : 2 * TOLERANCE;
        assert_near(reference_distance(b, on_b), 0, tolerance);
        assert_near(
            reference_distance(a, nd_add_scaled(on_b, patch->normal, -patch->points[i].gap)), 0,
            tolerance);
    }
}

static void convex_contacts_have_the_least_overlap_and_lie_on_both_shapes(void **state) {
    (void)state;
    int touching = 0, apart = 0;
    for (int trial = 0; trial < 6000; trial++) {
        nd_shape *shape_a = random_convex((nd_shape_kind)(trial % 5));
        nd_shape *shape_b = random_convex((nd_shape_kind)(trial / 5 % 5));
        nd_collision_query query = {shape_a, shape_b, random_pose(0), .margin = MARGIN};
        query.pose_b = random_pose(0.9f);
        if (trial / 25 % 3 == 0) {
            query.pose_b.rotation = query.pose_a.rotation; // Parallel faces and edges.
        }
        reference a = reference_of(shape_a, query.pose_a), b = reference_of(shape_b, query.pose_b);
        float gap = reference_gap(&a, &b);
        nd_collision collision;
        nd_collide(&query, &collision);
        if (a.cylinder_radius > 0 || b.cylinder_radius > 0) {
            gap = nd_max(gap, collision.count > 0
                                  ? reference_gap_along(&a, &b, collision.patches[0].normal)
                                  : gap);
        }
        if (gap < -TOLERANCE) {
            assert_int_equal(collision.count, 1);
            // In a deep overlap with a cylinder, GJK may settle on an axis that is not the best.
            bool searched = a.cylinder_radius > 0 || b.cylinder_radius > 0;
            float found = reference_gap_along(&a, &b, collision.patches[0].normal);
            assert_near(nd_min(found, gap), gap, searched && gap < -0.02f ? -gap : TOLERANCE);
        }
        if (gap < -TOLERANCE &&
            gap > (a.cylinder_radius > 0 || b.cylinder_radius > 0 ? -0.02f : -0.05f)) {
            assert_near(nd_patch_min_gap(&collision.patches[0]), gap, 2e-3);
            check_points(&collision.patches[0], &query, &a, &b);
            touching++;
        }
        if (gap > MARGIN + TOLERANCE) {
            assert_true(collision.count == 0 ||
                        nd_patch_min_gap(&collision.patches[0]) > MARGIN / 2);
            assert_true(collision.clearance <=
                        gap + (a.cylinder_radius > 0 || b.cylinder_radius > 0 ? 0.02f : TOLERANCE));
            apart++;
        }
        nd_shape_release(shape_a);
        nd_shape_release(shape_b);
    }
    assert_in_range(touching, 250, 6000);
    assert_in_range(apart, 250, 6000);
}

static void a_box_and_a_triangle_separate_along_their_least_overlap(void **state) {
    (void)state;
    int by_edges = 0;
    for (int trial = 0; trial < 3000; trial++) {
        nd_shape *shape = random_convex(ND_SHAPE_BOX);
        nd_pose pose = random_pose(0.7f);
        reference box = reference_of(shape, pose),
                  triangle = {{random_vector(1), random_vector(1), random_vector(1)}, .count = 3};
        const nd_vec3 *c = triangle.corners;
        nd_transformed_convex a, b;
        nd_mat3 rotation = nd_matrix(pose.rotation);
        nd_init_triangle(&a);
        nd_set_triangle(&a, c,
                        nd_normalize_or(nd_cross(nd_sub(c[1], c[0]), nd_sub(c[2], c[0])), ND_UP));
        nd_transform_convex(&b, &shape->convex, &rotation, nd_to_vec3(pose.position));
        nd_axis axis = nd_find_separating_axis(&a.convex, &b.convex, MARGIN);
        float gap = reference_gap(&triangle, &box);
        assert_near(reference_gap_along(&triangle, &box, axis.normal), axis.gap, 1e-5);
        if (gap < 0) {
            assert_near(axis.gap, gap, TOLERANCE);
        }
        if (gap < 0 && gap > -0.02f && axis.kind == ND_AXIS_POINTS) {
            assert_near(reference_distance(&box, axis.on_b), 0, 1e-4);
            assert_near(nd_dot(nd_sub(axis.on_b, axis.on_a), axis.normal), axis.gap, 1e-4);
            by_edges++;
        }
        nd_shape_release(shape);
    }
    assert_in_range(by_edges, 20, 3000);
}

// A shape for the tests of axes: a triangle, or else a convex shape at a pose.
typedef struct placed_shape {
    nd_transformed_convex placed;
    reference reference;
} placed_shape;

static void place_shape(placed_shape *out, const nd_shape *shape, nd_pose pose) {
    nd_mat3 rotation = nd_matrix(pose.rotation);
    if (shape) {
        out->reference = reference_of(shape, pose);
        nd_transform_convex(&out->placed, &shape->convex, &rotation, nd_to_vec3(pose.position));
        return;
    }
    out->reference = (reference){{nd_apply(&rotation, (nd_vec3){-0.6f, 0, -0.4f}),
                                  nd_apply(&rotation, (nd_vec3){-0.6f, 0, 0.7f}),
                                  nd_apply(&rotation, (nd_vec3){random_between(0.1f, 1), 0, 0})},
                                 .count = 3};
    nd_init_triangle(&out->placed);
    nd_set_triangle(&out->placed, out->reference.corners, rotation.y);
}

// Coins and rods as well as drums.
static nd_shape *random_solid(nd_shape_kind kind) {
    return kind == ND_SHAPE_CYLINDER
               ? nd_cylinder_create(random_between(0.05f, 0.7f), random_between(0.05f, 1.5f), NULL)
               : random_convex(kind);
}

// No turn or a quarter turn, and then a tilt of anything from a radian down to rounding error.
static nd_quat nearly_square_rotation(void) {
    nd_quat square = nd_quat_add_rotation(
        ND_IDENTITY, (nd_vec3){(float)random_below(2) * (float)ND_PI / 2, 0, 0});
    return nd_quat_add_rotation(square, random_vector(1 / (float)(1u << random_below(25))));
}

// Shapes are slid together until their gap is a few millimetres either way, as in a pile.
static void shapes_that_nearly_touch_get_the_widest_gap_and_its_points(void **state) {
    (void)state;
    int by_points = 0;
    for (int trial = 0; trial < 3000; trial++) {
        nd_shape_kind kind_a = (nd_shape_kind)(trial % 6),
                      kind_b = (nd_shape_kind)(kind_a < ND_SHAPE_BOX || kind_a == ND_SHAPE_CYLINDER
                                                   ? ND_SHAPE_CYLINDER
                                                   : ND_SHAPE_BOX + trial / 6 % 3);
        nd_shape *shape_a = kind_a == ND_SHAPE_COMPOUND ? NULL : random_solid(kind_a),
                 *shape_b = random_solid(kind_b);
        placed_shape a, b;
        nd_pose pose = random_pose(0);
        place_shape(&a, shape_a, pose);
        pose.rotation = trial / 18 % 2 ? random_rotation()
                                       : nd_quat_multiply(pose.rotation, nearly_square_rotation());
        nd_vec3 away = nd_normalize_or(random_vector(1), ND_UP);
        pose.position = nd_offset(pose.position, nd_scale(away, 3));
        float wanted = random_between(-0.004f, 0.004f);
        nd_axis axis;
        for (int step = 0; step < 8; step++) {
            place_shape(&b, shape_b, pose);
            axis = nd_find_separating_axis(&a.placed.convex, &b.placed.convex, 10);
            nd_vec3 direction = step < 3 ? away : axis.normal;
            pose.position = nd_offset(pose.position, nd_scale(direction, wanted - axis.gap));
        }
        assert_near(nd_length(axis.normal), 1, 1e-5);
        assert_near(reference_gap_along(&a.reference, &b.reference, axis.normal), axis.gap, 3e-5);
        float gap = reference_gap(&a.reference, &b.reference);
        bool has_cylinder = kind_b == ND_SHAPE_CYLINDER;
        // Between polyhedra that are apart, the reference tries axes that are not faces of their
        // Minkowski difference.
        if (has_cylinder || gap < 0) {
            assert_near(nd_min(axis.gap, gap), gap, TOLERANCE);
        }
        if (shape_a && kind_a >= ND_SHAPE_BOX &&
            (has_cylinder || (gap < 0 && axis.kind == ND_AXIS_POINTS))) {
            assert_near(reference_distance(&a.reference, axis.on_a), 0, TOLERANCE);
            assert_near(reference_distance(&b.reference, axis.on_b), 0, TOLERANCE);
            by_points++;
        }
        nd_shape_release(shape_a);
        nd_shape_release(shape_b);
    }
    assert_in_range(by_points, 800, 3000);
}

typedef struct nearest_subshape {
    nd_capsule capsule;
    float gap;
    uint64_t order; // A hash of the subshapes, in the order in which they were visited.
} nearest_subshape;

static void record_subshape(void *context, const nd_subshape *subshape) {
    nearest_subshape *n = context;
    nd_closest_point closest;
    n->order = nd_hash_vector(n->order, subshape->normal);
    n->gap = nd_subshape_closest_point(subshape, n->capsule, 0, &closest)
                 ? nd_min(n->gap, closest.gap)
                 : n->gap;
}

// The smallest gap from a capsule to a grid of points on each triangle. The capsule's first end
// must be at `origin`.
static float sampled_gap(const nd_shape *hills, nd_vec3 origin, nd_capsule capsule) {
    float least = FLT_MAX;
    for (uint32_t i = 0; i < hills->mesh.triangles.count; i++) {
        nd_vec3 c[3];
        for (int k = 0; k < 3; k++) {
            c[k] = nd_sub(hills->mesh.vertices.items[hills->mesh.triangles.items[i].corners[k]],
                          origin);
        }
        for (int sample = 0; nd_length(c[0]) < 3.5f && sample < 41 * 41; sample++) {
            int u = sample % 41, v = sample / 41;
            nd_vec3 at = nd_add_scaled(nd_lerp(c[0], c[1], (float)u / 40), nd_sub(c[2], c[0]),
                                       (float)v / 40);
            float along =
                nd_clamp(nd_dot(at, capsule.ends[1]) / nd_length_squared(capsule.ends[1]), 0, 1);
            float gap = nd_length(nd_add_scaled(at, capsule.ends[1], -along)) - capsule.radius;
            least = u + v <= 40 ? nd_min(least, gap) : least;
        }
    }
    return least;
}

static void a_capsule_finds_the_nearest_triangle_with_or_without_a_cache(void **state) {
    (void)state;
    nd_shape *hills[2] = {make_hills(16), make_hills(12)};
    nd_mesh_cache cache = {0};
    nd_vec3 position = ND_ZERO;
    int touching = 0;
    for (int trial = 0; trial < 400; trial++) {
        const nd_shape *ground = hills[trial / 50 % 2];
        const nd_pose pose = {.rotation = ND_IDENTITY};
        position = trial % 20 == 0 ? random_vector(3) : nd_add(position, random_vector(0.1f));
        double depth = 20;
        assert_true(nd_shape_raycast(ground, &pose, (nd_point){position.x, 10, position.z},
                                     (nd_vec3){0, -1, 0}, &depth, &(nd_vec3){0}));
        nd_vec3 foot = {position.x, 10 - (float)depth + random_between(0.25f, 0.4f), position.z};
        nd_capsule capsule = {{ND_ZERO, nd_add(ND_UP, random_vector(0.4f))}, 0.3f};
        nearest_subshape found[2] = {{capsule, .gap = 0}, {capsule, .gap = 0}};
        for (int i = 0; i < 2; i++) {
            nd_visit_subshapes(ground, &pose, nd_offset(pose.position, foot),
                               &(nd_subshape_search){capsule, .cache = i ? &cache : NULL,
                                                     record_subshape, &found[i]});
        }
        assert_int_equal(found[0].order, found[1].order);
        assert_near(found[0].gap, nd_min(sampled_gap(ground, foot, capsule), 0), 2e-3);
        touching += found[0].gap < 0;
    }
    assert_in_range(touching, 100, 390);
    assert_int_equal(cache.mesh_digest, hills[1]->digest);
    nd_shape_release(hills[0]);
    nd_shape_release(hills[1]);
}

typedef struct dropped_sphere {
    nd_vec3 up;
    float radius, distance;
    int visits;
} dropped_sphere;

static void drop_on_subshape(void *context, const nd_subshape *subshape) {
    dropped_sphere *sphere = context;
    nd_subshape_drop_sphere(subshape, ND_ZERO, sphere->radius, sphere->up, &sphere->distance,
                            &(nd_closest_point){0});
    sphere->visits++;
}

// The reference result comes from dropping the sphere on every triangle in turn.
static void a_dropped_sphere_visits_few_triangles_and_finds_its_first_hit(void **state) {
    (void)state;
    nd_shape *hills = make_hills(16);
    const nd_mesh *mesh = &hills->mesh;
    int hits = 0, visits = 0, unsorted_visits = 0;
    for (int trial = 0; trial < 3000; trial++) {
        nd_vec3 start = random_vector(9);
        start.y = random_between(-1, 3);
        dropped_sphere sphere = {nd_normalize_or(nd_add(ND_UP, random_vector(trial % 2 ? 0.1f : 2)),
                                                 ND_UP),
                                 random_between(0.05f, 1), .distance = 4},
                       expected = sphere, unsorted = sphere;
        for (uint32_t i = 0; i < mesh->triangles.count; i++) {
            nd_subshape subshape = {.normal = mesh->triangles.items[i].normal};
            for (int k = 0; k < 3; k++) {
                subshape.corners[k] =
                    nd_sub(mesh->vertices.items[mesh->triangles.items[i].corners[k]], start);
            }
            drop_on_subshape(&expected, &subshape);
        }
        nd_capsule path = {{ND_ZERO, nd_scale(sphere.up, -sphere.distance)}, sphere.radius};
        const nd_pose pose = {.rotation = ND_IDENTITY};
        nd_point origin = nd_offset(pose.position, start);
        nd_visit_subshapes(hills, &pose, origin,
                           &(nd_subshape_search){path, &sphere.distance, sphere.up, NULL,
                                                 drop_on_subshape, &sphere});
        nd_visit_subshapes(hills, &pose, origin,
                           &(nd_subshape_search){path, .visit = drop_on_subshape, &unsorted});
        assert_near(sphere.distance, expected.distance, 1e-4);
        hits += expected.distance < 4;
        visits += sphere.visits;
        unsorted_visits += unsorted.visits;
    }
    assert_in_range(hits, 1000, 2900);
    assert_in_range(visits, hits, unsorted_visits * 3 / 4);
    nd_shape_release(hills);
}

// The smallest gap between a convex shape and any one triangle of a mesh.
static float gap_to_mesh(const reference *mesh, const reference *shape) {
    float least = FLT_MAX;
    for (int first = 0; first < mesh->count; first += 3) {
        reference triangle = {
            {mesh->corners[first], mesh->corners[first + 1], mesh->corners[first + 2]}, .count = 3};
        if (reference_distance(shape, triangle.corners[0]) < 1.6f) {
            least = nd_min(least, reference_gap(&triangle, shape));
        }
    }
    return least;
}

// The smallest gap between any two subshapes, after the fraction `time` of the travel.
static float gap_between(const nd_collision_query *query, float time) {
    const nd_part *parts[2], wholes[2] = {{(nd_shape *)query->shape_a, ND_ZERO, ND_IDENTITY},
                                          {(nd_shape *)query->shape_b, ND_ZERO, ND_IDENTITY}};
    uint32_t counts[2] = {nd_shape_parts(query->shape_a, &parts[0]),
                          nd_shape_parts(query->shape_b, &parts[1])};
    nd_pose poses[2] = {
        query->pose_a,
        {nd_offset(query->pose_b.position, nd_scale(query->travel, time)), query->pose_b.rotation}};
    float least = FLT_MAX;
    for (uint32_t i = 0; i < 9; i++) {
        const uint32_t which[2] = {i % 3, i / 3};
        if ((which[0] > 0 && counts[0] == 0) || (which[1] > 0 && counts[1] == 0)) {
            continue;
        }
        reference subshapes[2];
        for (int side = 0; side < 2; side++) {
            nd_part part = counts[side] > 0 ? parts[side][which[side]] : wholes[side];
            nd_pose pose = poses[side];
            subshapes[side] = reference_of(
                part.shape,
                (nd_pose){nd_offset(pose.position, nd_rotate(pose.rotation, part.position)),
                          nd_quat_multiply(pose.rotation, part.rotation)});
        }
        least = nd_min(least, nd_is_triangle_shape(query->shape_a)
                                  ? gap_to_mesh(&subshapes[0], &subshapes[1])
                                  : reference_gap(&subshapes[0], &subshapes[1]));
    }
    return least;
}

static nd_shape *random_shape(nd_shape_kind kind) {
    return kind == ND_SHAPE_MESH          ? make_hills(4)
           : kind == ND_SHAPE_HEIGHTFIELD ? random_heightfield()
           : kind == ND_SHAPE_COMPOUND    ? random_compound()
                                          : random_convex(kind);
}

// Sweeps every kind of solid against every kind of shape. The sweep must stop where brute force
// finds the shapes touching. Pressed in by a further 2 mm, they must have a contact and an overlap
// of that depth.
static void sweeps_stop_where_shapes_touch_and_contacts_hold_them_there(void **state) {
    (void)state;
    int hits = 0;
    for (int trial = 0; trial < 480; trial++) {
        nd_shape *a = random_shape((nd_shape_kind)(trial % 8)),
                 *b = random_shape((nd_shape_kind)(trial / 8 % 6));
        nd_collision_query query = {a, b, random_pose(0), .margin = MARGIN};
        query.pose_b = random_pose(0.7f);
        nd_vec3 down =
            nd_rotate(query.pose_a.rotation, nd_add(random_vector(0.2f), (nd_vec3){0, -1, 0}));
        query.pose_b.position = nd_offset(query.pose_b.position, nd_scale(down, -4));
        query.travel = nd_scale(down, 6);
        nd_shape_hit hit = {.time = 1};
        bool did_hit = nd_sweep(query, 0, &hit);
        for (int i = 1; i < 4; i++) {
            assert_true(gap_between(&query, hit.time * (did_hit ? 0.8f + 0.06f * (float)i
                                                                : 0.5f + 0.1f * (float)i)) >
                        -0.01f);
        }
        if (did_hit) {
            hits++;
            // The gap may be as low as -8 mm, because the reference's random search falls short.
            assert_near(gap_between(&query, hit.time), -0.004, 0.004 + TOLERANCE);
            query.pose_b.position =
                nd_offset(query.pose_b.position,
                          nd_add_scaled(nd_scale(query.travel, hit.time), hit.normal, -0.002f));
            query.travel = ND_ZERO;
            nd_collision collision;
            nd_collide(&query, &collision);
            float least = FLT_MAX;
            for (int i = 0; i < collision.count; i++) {
                least = nd_min(least, nd_patch_min_gap(&collision.patches[i]));
            }
            assert_near(least, -0.002, 2 * TOLERANCE);
            nd_shape_hit nearest;
            assert_true(nd_find_nearest(query, &nearest));
            assert_near(nearest.gap, -0.002, 2 * TOLERANCE);
        }
        nd_shape_release(a);
        nd_shape_release(b);
    }
    assert_in_range(hits, 350, 479);
}

// Sphere tracing: steps along the ray by the distance to the surface. Returns -1 for a miss, or for
// a ray that starts inside.
static double march(const reference *shape, nd_vec3 origin, nd_vec3 direction) {
    double t = 0;
    for (int i = 0; i < 100000 && t < 20; i++) {
        float distance = reference_distance(shape, nd_add_scaled(origin, direction, (float)t));
        if (distance < 1e-6f) {
            return i == 0 ? -1 : t;
        }
        t += distance;
    }
    return -1;
}

static void rays_hit_where_brute_force_does(void **state) {
    (void)state;
    int hits = 0;
    for (int trial = 0; trial < 5000; trial++) {
        nd_shape_kind kind = (nd_shape_kind)(trial % 7 + (trial % 7 >= ND_SHAPE_COMPOUND));
        nd_shape *shape = random_shape(kind);
        nd_pose pose = random_pose(0.2f);
        reference placed = reference_of(shape, pose);
        nd_vec3 origin = random_vector(trial % 2 ? 5 : 0.8f), normal;
        nd_vec3 direction = nd_normalize_or(nd_sub(random_vector(0.7f), origin), ND_ZERO);
        double expected = placed.radius + placed.cylinder_radius > 0
                              ? march(&placed, origin, direction)
                              : reference_ray(&placed, origin, direction);
        double distance = 20;
        bool hit = nd_shape_raycast(shape, &pose, nd_offset((nd_point){0, 0, 0}, origin), direction,
                                    &distance, &normal);
        assert_int_equal(hit, expected >= 0);
        if (hit) {
            hits++;
            assert_near((distance - expected) * nd_dot(normal, direction), 0, 2e-5);
            nd_vec3 above =
                nd_add_scaled(nd_add_scaled(origin, direction, (float)distance), normal, 0.01f);
            assert_near(kind >= ND_SHAPE_MESH ? reference_ray(&placed, above, nd_negate(normal))
                                              : reference_distance(&placed, above),
                        0.01, 1e-4);
        }
        nd_shape_release(shape);
    }
    assert_in_range(hits, 1000, 4500);
}

static void a_ray_hits_a_compound_where_it_hits_the_nearest_part(void **state) {
    (void)state;
    for (int trial = 0; trial < 500; trial++) {
        nd_shape *compound = random_compound();
        nd_pose pose = {.rotation = ND_IDENTITY};
        nd_vec3 origin = nd_scale(nd_normalize_or(random_vector(1), ND_ZERO), 4), normal;
        nd_vec3 direction = nd_normalize_or(nd_sub(random_vector(0.6f), origin), ND_ZERO);
        const nd_part *parts;
        double expected = 20, distance = 20;
        for (uint32_t i = nd_shape_parts(compound, &parts); i > 0; i--, parts++) {
            nd_pose position = {nd_offset(pose.position, parts->position), parts->rotation};
            nd_shape_raycast(parts->shape, &position, nd_offset(pose.position, origin), direction,
                             &expected, &normal);
        }
        nd_shape_raycast(compound, &pose, nd_offset(pose.position, origin), direction, &distance,
                         &normal);
        assert_near(distance, expected, 1e-3);
        nd_shape_release(compound);
    }
}

static void no_ray_slips_between_triangles(void **state) {
    (void)state;
    nd_shape *hills = make_hills(16);
    nd_pose pose = {.rotation = ND_IDENTITY};
    const nd_mesh *mesh = &hills->mesh;
    for (int trial = 0; trial < 50000; trial++) {
        const uint32_t *corners =
            mesh->triangles.items[random_below(mesh->triangles.count)].corners;
        nd_vec3 target = nd_lerp(mesh->vertices.items[corners[1]], mesh->vertices.items[corners[2]],
                                 trial % 2 ? 0 : random_between(0, 1));
        nd_vec3 direction = nd_normalize_or(
                    nd_add(random_vector(trial % 3 ? 0.3f : 0), (nd_vec3){0, -1, 0}), ND_ZERO),
                normal;
        double distance = 30;
        if (nd_is_within(target, 7.9f)) {
            nd_point origin = nd_offset(pose.position, nd_add_scaled(target, direction, -10));
            assert_true(nd_shape_raycast(hills, &pose, origin, direction, &distance, &normal));
            assert_near(distance, 10, 1e-4);
        }
    }
    nd_shape_release(hills);
}

static void the_hull_of_a_rotated_cube_has_six_faces(void **state) {
    (void)state;
    for (int trial = 0; trial < 100; trial++) {
        nd_quat rotation = random_rotation();
        nd_vec3 points[27];
        for (int i = 0; i < 27; i++) {
            int x = i % 3, y = i / 3 % 3, z = i / 9;
            points[i] = nd_rotate(rotation, (nd_vec3){(float)x, (float)y, (float)z});
        }
        nd_shape *cube = nd_hull_create(points, 27, NULL);
        assert_non_null(cube);
        assert_int_equal(cube->convex.face_count, 6);
        assert_near(cube->volume, 8, 1e-4);
        assert_true(cube->inertia.isotropic);
        nd_shape_release(cube);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convex_contacts_have_the_least_overlap_and_lie_on_both_shapes),
        cmocka_unit_test(sweeps_stop_where_shapes_touch_and_contacts_hold_them_there),
        cmocka_unit_test(a_box_and_a_triangle_separate_along_their_least_overlap),
        cmocka_unit_test(shapes_that_nearly_touch_get_the_widest_gap_and_its_points),
        cmocka_unit_test(a_capsule_finds_the_nearest_triangle_with_or_without_a_cache),
        cmocka_unit_test(a_dropped_sphere_visits_few_triangles_and_finds_its_first_hit),
        cmocka_unit_test(rays_hit_where_brute_force_does),
        cmocka_unit_test(a_ray_hits_a_compound_where_it_hits_the_nearest_part),
        cmocka_unit_test(no_ray_slips_between_triangles),
        cmocka_unit_test(the_hull_of_a_rotated_cube_has_six_faces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
