// Turns the benchmark's shapes and bodies into Nadir's.
#include "nadir_bodies.h"

nd_error bench_error;

// `made` is where this shape will go, just after its parts.
static nd_shape *make_compound(const bench_shape *shape, nd_shape *const *made) {
    nd_part parts[BENCH_MAX_SHAPES];
    for (int i = 0; i < shape->part_count; i++) {
        int back = i - shape->part_count;
        parts[i] = (nd_part){made[back], bench_nd_vec3(shape[back].offset), {0, 0, 0, 1}};
    }
    return nd_compound_create(parts, (uint32_t)shape->part_count, &bench_error);
}

static nd_shape *make_shape(const bench_shape *shape, nd_shape *const *made) {
    const nd_vec3 *points = (const nd_vec3 *)shape->points;
    switch (shape->kind) {
    case BENCH_SPHERE:
        return nd_sphere_create(shape->radius, &bench_error);
    case BENCH_BOX:
        return nd_box_create(bench_nd_vec3(shape->size), &bench_error);
    case BENCH_CAPSULE:
        return nd_capsule_create(shape->radius, shape->height, &bench_error);
    case BENCH_CYLINDER:
        return nd_cylinder_create(shape->radius, shape->height, &bench_error);
    case BENCH_HULL:
        return nd_hull_create(points, shape->point_count, &bench_error);
    case BENCH_MESH:
        return nd_mesh_create(points, shape->point_count, shape->corners, shape->triangle_count,
                              &bench_error);
    default:
        return make_compound(shape, made);
    }
}

void bench_make_shapes(const bench_shape *shapes, int count, nd_shape **made) {
    for (int i = 0; i < count; i++) {
        made[i] = make_shape(&shapes[i], &made[i]);
        bench_require(made[i]);
    }
}

void bench_release_shapes(nd_shape **made, int count) {
    for (int i = 0; i < count; i++) {
        nd_shape_release(made[i]);
    }
}

nd_body_def bench_body_def(nd_body_type type, nd_shape *shape, nd_point position) {
    nd_body_def def = nd_body_defaults(type);
    def.settings.shape = shape;
    def.settings.density = BENCH_DENSITY;
    def.settings.friction = BENCH_FRICTION;
    def.settings.drag = def.settings.angular_drag = BENCH_DRAG;
    def.pose.position = position;
    return def;
}

nd_body bench_create_body(nd_world *world, nd_body_def def) {
    nd_body body;
    bench_require(nd_body_create(world, &def, &body, &bench_error));
    return body;
}

nd_body_state bench_body_state(const nd_world *world, nd_body body) {
    nd_body_state state;
    bench_require(nd_body_get_state(world, body, &state, &bench_error));
    return state;
}
