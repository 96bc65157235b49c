// Turns the benchmark's shapes into Jolt's, with Jolt's default convex radius and density. That
// density is 1000, which equals BENCH_DENSITY.
#include "jolt_simulation.h"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

namespace bench {
namespace {

Ref<Shape> make_hull(const bench_shape &shape) {
    Array<Vec3> points;
    for (uint32_t i = 0; i < shape.point_count; i++) {
        points.push_back(vec3(shape.points[i]));
    }
    return ConvexHullShapeSettings(points).Create().Get();
}

Ref<Shape> make_mesh(const bench_shape &shape) {
    VertexList vertices;
    IndexedTriangleList triangles;
    for (uint32_t i = 0; i < shape.point_count; i++) {
        vertices.emplace_back(shape.points[i].x, shape.points[i].y, shape.points[i].z);
    }
    for (size_t i = 0; i < shape.triangle_count; i++) {
        const uint32_t *corners = shape.corners + 3 * i;
        triangles.emplace_back(corners[0], corners[1], corners[2], 0);
    }
    return MeshShapeSettings(vertices, triangles).Create().Get();
}

// Makes the shape that comes after those in `made`.
Ref<Shape> make_next_shape(const bench_scene &scene, const std::vector<Ref<Shape>> &made) {
    const bench_shape &shape = scene.shapes[made.size()];
    switch (shape.kind) {
    case BENCH_SPHERE:
        return new SphereShape(shape.radius);
    case BENCH_BOX:
        return new BoxShape(vec3(shape.size) / 2);
    case BENCH_CAPSULE:
        return new CapsuleShape(shape.height / 2 - shape.radius, shape.radius);
    case BENCH_CYLINDER:
        return new CylinderShape(shape.height / 2, shape.radius);
    case BENCH_HULL:
        return make_hull(shape);
    case BENCH_MESH:
        return make_mesh(shape);
    default:
        StaticCompoundShapeSettings compound;
        for (size_t i = made.size() - static_cast<size_t>(shape.part_count); i < made.size(); i++) {
            compound.AddShape(vec3(scene.shapes[i].offset), Quat::sIdentity(), made[i]);
        }
        return compound.Create().Get();
    }
}

} // namespace

std::vector<Ref<Shape>> make_shapes(const bench_scene &scene) {
    std::vector<Ref<Shape>> made;
    while (made.size() < static_cast<size_t>(scene.shape_count)) {
        made.push_back(make_next_shape(scene, made));
    }
    return made;
}

} // namespace bench
