// Implements the unit tests' random values, shapes and worlds.
#include "support.h"

#include "hash.h"

#include <stdlib.h>

static uint64_t random_counter;

void check_near(double actual, double expected, double tolerance, const char *text,
                const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.9g, expected %.9g within %g\n", text, actual, expected, tolerance);
        _fail(file, line);
    }
}

uint32_t random_below(uint32_t limit) {
    return (uint32_t)(nd_hash_word(ND_HASH_SEED, random_counter++) % limit);
}

float random_between(float low, float high) {
    return low + (high - low) * (float)random_below(1 << 24) / (1 << 24);
}

nd_vec3 random_vector(float limit) {
    nd_vec3 v;
    v.x = random_between(-limit, limit);
    v.y = random_between(-limit, limit);
    v.z = random_between(-limit, limit);
    return v;
}

nd_quat random_rotation(void) {
    return nd_quat_add_rotation(ND_IDENTITY, random_vector(3));
}

nd_shape *random_convex(nd_shape_kind kind) {
    nd_vec3 size = nd_add(random_vector(0.4f), nd_splat(0.8f)), points[20];
    uint32_t count = 6 + random_below(15);
    for (uint32_t i = 0; i < count; i++) {
        points[i] =
            nd_add(nd_scale(nd_normalize_or(random_vector(1), ND_ZERO), 0.6f), nd_splat(0.1f));
    }
    nd_shape *shape = kind == ND_SHAPE_SPHERE ? nd_sphere_create(size.x / 2, NULL)
                      : kind == ND_SHAPE_CAPSULE
                          ? nd_capsule_create(size.x / 4, size.x / 2 + size.y, NULL)
                      : kind == ND_SHAPE_CYLINDER ? nd_cylinder_create(size.x / 2, size.y, NULL)
                      : kind == ND_SHAPE_BOX      ? nd_box_create(size, NULL)
                                                  : nd_hull_create(points, count, NULL);
    assert_non_null(shape);
    return shape;
}

nd_shape *random_compound(void) {
    nd_part parts[3];
    for (int i = 0; i < 3; i++) {
        parts[i].shape = random_convex((nd_shape_kind)random_below(5));
        parts[i].position = random_vector(0.2f);
        parts[i].rotation = random_rotation();
    }
    nd_shape *shape = nd_compound_create(parts, 3, NULL);
    for (int i = 0; i < 3; i++) {
        nd_shape_release(parts[i].shape);
    }
    return shape;
}

nd_shape *random_heightfield(void) {
    float heights[5 * 6];
    for (int i = 0; i < 5 * 6; i++) {
        heights[i] = random_between(-0.15f, 0.15f);
    }
    return nd_heightfield_create(5, 6, 0.9f, heights, NULL);
}

nd_shape *make_hills(uint32_t cells) {
    uint32_t stride = cells + 1, count = 0;
    nd_vec3 *vertices = calloc((size_t)stride * stride, sizeof *vertices);
    uint32_t *indices = calloc(6 * (size_t)stride * stride, sizeof *indices);
    for (uint32_t i = 0; vertices && indices && i < stride * stride; i++) {
        uint32_t column = i % stride, row = i / stride;
        float x = (float)column - (float)cells / 2, z = (float)row - (float)cells / 2;
        double sine, cosine;
        nd_sin_cos(0.4 * x + 0.3 * z, &sine, &cosine);
        vertices[i] = (nd_vec3){x, (float)(0.4 * sine) + (x * x + z * z) / 200, z};
        const uint32_t corners[6] = {i, i + stride, i + 1, i + 1, i + stride, i + stride + 1};
        for (int k = 0; k < 6 && column < cells && row < cells; k++) {
            indices[count++] = corners[k];
        }
    }
    nd_shape *shape = nd_mesh_create(vertices, stride * stride, indices, count / 3, NULL);
    free(vertices);
    free(indices);
    return shape;
}

nd_body add_body(nd_world *world, nd_body_type type, nd_shape *shape, nd_point position) {
    nd_body_def def = nd_body_defaults(type);
    def.settings.shape = shape;
    def.pose.position = position;
    nd_body body;
    assert_true(nd_body_create(world, &def, &body, NULL));
    nd_shape_release(shape);
    return body;
}

static void add_character(nd_world *world, int number, nd_point position) {
    nd_character_def def = nd_character_defaults();
    def.settings.model = (nd_character_model)(number % 3);
    def.pose.position = position;
    nd_body character;
    assert_true(nd_character_create(world, &def, &character, NULL));
    nd_character_controls controls = {random_vector(1), .crouch = number % 4 == 0};
    assert_true(nd_character_drive(world, character, controls, NULL));
}

// Adds three overlapping gravity fields of equal priority, over one corner of the grid of bodies.
// One of them is attached to `carrier`.
static void add_fields(nd_world *world, nd_body carrier) {
    for (int kind = 0; kind < 3; kind++) {
        nd_field_def def = nd_field_defaults();
        def.kind = (nd_field_kind)kind;
        def.volume = nd_capsule_create(5, 16, NULL);
        def.carrier = kind == 1 ? carrier : (nd_body){0};
        def.pose.position = kind == 1 ? (nd_point){2, 0, 0} : (nd_point){9, -1, -4.0 * kind - 3};
        assert_true(nd_field_create(world, &def, &(nd_field){0}, NULL));
        nd_shape_release(def.volume);
    }
}

// Turns `body` into a hovercraft with three thrusters. `number` varies the rig's settings.
static void add_hover(nd_world *world, nd_body body, int number) {
    nd_thruster thrusters[3];
    for (int i = 0; i < 3; i++) {
        nd_thruster_settings settings = nd_thruster_defaults();
        settings.at = random_vector(0.4f);
        assert_true(nd_thruster_create(world, body, &settings, &thrusters[i], NULL));
    }
    nd_hover_settings settings = nd_hover_defaults();
    settings.mode = (nd_hover_mode)(number % 2);
    settings.ground_layers = UINT32_MAX;
    settings.integrator = number % 3 == 0;
    nd_hover hover;
    assert_true(nd_hover_create(world, body, &settings, &hover, NULL));
    assert_true(nd_hover_set_thrusters(world, hover, thrusters, 3, NULL));
}

nd_world *make_mixed_world(int threads, int lanes, int count) {
    random_counter = 0;
    nd_world_def def = nd_world_defaults();
    def.threads = threads;
    def.lanes = lanes;
    nd_world *world = nd_world_create(&def, NULL);
    assert_non_null(world);
    add_body(world, ND_BODY_STATIC, make_hills(48), (nd_point){0, 0, 0});
    add_body(world, ND_BODY_DYNAMIC, nd_box_create((nd_vec3){12, 0.5f, 12}, NULL),
             (nd_point){0, 1.2, 0});
    nd_body paddle = add_body(world, ND_BODY_KINEMATIC, nd_box_create((nd_vec3){6, 2, 0.4f}, NULL),
                              (nd_point){11, 1.5, 0});
    assert_true(nd_body_set_velocity(world, paddle, (nd_velocity){.angular = {0, 1, 0}}, NULL));
    add_fields(world, paddle);
    nd_body previous = {0};
    for (int i = 0; i < count; i++) {
        int column = i % 16, row = i / 16 % 16, layer = i / 256;
        nd_point position = {1.5 * column - 11, 3.5 + 1.6 * layer, 1.5 * row - 11};
        nd_body body = add_body(
            world, ND_BODY_DYNAMIC,
            i % 16 == 15 ? random_compound() : random_convex((nd_shape_kind)(i % 5)), position);
        nd_body_settings settings;
        assert_true(nd_body_get_settings(world, body, &settings, NULL));
        settings.restitution = i % 7 == 0 ? 0.6f : 0;
        settings.lock_position = settings.lock_rotation = i % 50 == 0 ? 4 : 0;
        assert_true(nd_body_set_settings(world, body, &settings, NULL));
        assert_true(nd_body_add_torque(world, body, random_vector(4), ND_VELOCITY_CHANGE, NULL));
        if (i % 32 == 1) {
            nd_joint_def joint = nd_joint_defaults((nd_joint_type)(i / 32 % 5));
            joint.a = previous;
            joint.b = body;
            joint.frame_a.position.x = 1.5;
            assert_true(nd_joint_create(world, &joint, &(nd_joint){0}, NULL));
        }
        previous = body;
        if (i % 23 == 4) {
            add_hover(world, body, i / 23);
        }
        if (i % 13 == 6) {
            add_character(world, i / 13,
                          (nd_point){position.x + 0.75, 1.5 + layer * 3, position.z + 0.75});
        }
    }
    return world;
}

void step_world(nd_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) {
        assert_true(nd_world_step(world, NULL));
    }
}
