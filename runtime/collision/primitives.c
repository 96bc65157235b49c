// Creates spheres, capsules, cylinders and boxes, with their closed-form volume and inertia.
#include "errors.h"
#include "shape_data.h"

static bool check_size(const char *name, float size, nd_error *error) {
    return nd_check_range(name, size, ND_MIN_SIZE, ND_MAX_SIZE, error);
}

// Allocates a shape whose core is a segment along Y, or a point if `length` is 0.
static nd_shape *allocate_segment(nd_shape_kind kind, float length, nd_error *error) {
    nd_shape *shape = nd_shape_allocate(kind, 2 * sizeof(nd_vec3), error);
    if (shape) {
        nd_vec3 *ends = (nd_vec3 *)(shape + 1);
        ends[0].y = -length / 2;
        ends[1].y = length / 2;
        shape->convex = (nd_convex){.vertices = ends, .vertex_count = length > 0 ? 2 : 1};
    }
    return shape;
}

// Creates a cylinder of `length` between two hemispheres. With a length of 0, that is a sphere.
static nd_shape *create_capsule(nd_shape_kind kind, float radius, float length, nd_error *error) {
    nd_shape *shape = allocate_segment(kind, length, error);
    if (!shape) {
        return NULL;
    }
    shape->convex.radius = radius;

    // A hemisphere's centre of mass is 3r/8 from its flat side. By the parallel axis theorem, the
    // two caps then have an inertia of 2r^2/5 + l^2/4 + 3lr/8 per kilogram about a transverse axis.
    double r = radius, l = length;
    double middle = ND_PI * r * r * l, caps = 4 * ND_PI * r * r * r / 3, volume = middle + caps;
    double axial = (middle * r * r / 2 + caps * 2 * r * r / 5) / volume;
    double transverse =
        (middle * (r * r / 4 + l * l / 12) + caps * (2 * r * r / 5 + l * l / 4 + 3 * l * r / 8)) /
        volume;
    shape->volume = (float)volume;
    shape->inertia.tensor =
        (nd_sym3){.xx = (float)transverse, .yy = (float)axial, .zz = (float)transverse};
    nd_shape_finish_convex(shape);
    return shape;
}

nd_shape *nd_sphere_create(float radius, nd_error *error) {
    return check_size("radius", radius, error) ? create_capsule(ND_SHAPE_SPHERE, radius, 0, error)
                                               : NULL;
}

nd_shape *nd_capsule_create(float radius, float height, nd_error *error) {
    if (!check_size("radius", radius, error) || !check_size("height", height, error)) {
        return NULL;
    }
    if (height < 2 * radius) {
        nd_set_error(
            error, ND_ERROR_ARGUMENT,
            "height includes both caps, so it must be at least twice the radius (%g), got %g",
            2 * radius, height);
        return NULL;
    }
    return create_capsule(ND_SHAPE_CAPSULE, radius, height - 2 * radius, error);
}

nd_shape *nd_cylinder_create(float radius, float height, nd_error *error) {
    if (!check_size("radius", radius, error) || !check_size("height", height, error)) {
        return NULL;
    }
    nd_shape *shape = allocate_segment(ND_SHAPE_CYLINDER, height, error);
    if (shape) {
        float transverse = radius * radius / 4 + height * height / 12;
        shape->convex.cylinder_radius = radius;
        shape->volume = (float)ND_PI * radius * radius * height;
        shape->inertia.tensor =
            (nd_sym3){.xx = transverse, .yy = radius * radius / 2, .zz = transverse};
        nd_shape_finish_convex(shape);
    }
    return shape;
}

nd_shape *nd_box_create(nd_vec3 size, nd_error *error) {
    if (!check_size("size x", size.x, error) || !check_size("size y", size.y, error) ||
        !check_size("size z", size.z, error)) {
        return NULL;
    }
    nd_shape *shape =
        nd_shape_allocate(ND_SHAPE_BOX, 8 * sizeof(nd_vec3) + 6 * sizeof(nd_plane), error);
    if (!shape) {
        return NULL;
    }
    nd_vec3 *vertices = (nd_vec3 *)(shape + 1);
    shape->convex = nd_convex_box(nd_scale(size, 0.5f), vertices, (nd_plane *)(vertices + 8));
    float x = size.x * size.x / 12, y = size.y * size.y / 12, z = size.z * size.z / 12;
    shape->volume = size.x * size.y * size.z;
    shape->inertia.tensor = (nd_sym3){.xx = y + z, .yy = x + z, .zz = x + y};
    nd_shape_finish_convex(shape);
    return shape;
}
