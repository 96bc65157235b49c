// The benchmark's scenes in Jolt, with its default solver settings.
extern "C" {
#include "engine.h"
}

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

using namespace JPH;

constexpr ObjectLayer ground = 0, moving = 1;

struct Layers final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override {
        return 2;
    }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(static_cast<uint8>(layer));
    }
};

struct TreeFilter final : ObjectVsBroadPhaseLayerFilter {
    bool ShouldCollide(ObjectLayer layer, BroadPhaseLayer tree) const override {
        return layer == moving || tree.GetValue() == moving;
    }
};

struct PairFilter final : ObjectLayerPairFilter {
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override {
        return a == moving || b == moving;
    }
};

struct Simulation {
    explicit Simulation(int threads) : jobs(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1) {
    }

    BodyID add(const Shape *shape, const float at[3], bool dynamic) {
        BodyCreationSettings settings(shape, RVec3(at[0], at[1], at[2]), Quat::sIdentity(),
                                      dynamic ? EMotionType::Dynamic : EMotionType::Static,
                                      dynamic ? moving : ground);
        settings.mFriction = BENCH_FRICTION;
        settings.mLinearDamping = settings.mAngularDamping = BENCH_DRAG;
        settings.mAllowSleeping = false;
        return system.GetBodyInterface().CreateAndAddBody(
            settings, dynamic ? EActivation::Activate : EActivation::DontActivate);
    }

    Layers layers;
    TreeFilter tree_filter;
    PairFilter pair_filter;
    TempAllocatorImpl scratch{256 << 20};
    JobSystemThreadPool jobs;
    PhysicsSystem system;
    std::vector<BodyID> bodies;
};

Ref<Shape> terrain_shape(const bench_scene *scene) {
    VertexList vertices;
    IndexedTriangleList triangles;
    for (uint32_t i = 0; i < scene->vertex_count; i++) {
        vertices.emplace_back(scene->vertices[i][0], scene->vertices[i][1], scene->vertices[i][2]);
    }
    for (uint32_t i = 0; i < scene->triangle_count; i++) {
        triangles.emplace_back(scene->triangles[i][0], scene->triangles[i][1],
                               scene->triangles[i][2], 0);
    }
    return MeshShapeSettings(vertices, triangles).Create().Get();
}

// Jolt's shapes have a density of 1000 unless told otherwise, which is BENCH_DENSITY.
void *create(const bench_scene *scene, int threads, int /*lanes*/) {
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    }
    auto *simulation = new Simulation(threads);
    auto count = static_cast<uint>(scene->body_count);
    simulation->system.Init(count + 16, 0, 16 * count, 8 * count, simulation->layers,
                            simulation->tree_filter, simulation->pair_filter);
    simulation->system.SetGravity(Vec3(0, -BENCH_GRAVITY, 0));
    for (const bench_wall *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        Ref<Shape> box = new BoxShape(Vec3(wall->size[0], wall->size[1], wall->size[2]) / 2);
        simulation->add(box, wall->position, false);
    }
    if (scene->triangle_count > 0) {
        const float origin[3] = {};
        simulation->add(terrain_shape(scene), origin, false);
    }
    Ref<Shape> shapes[3];
    shapes[BENCH_SPHERE] = new SphereShape(BENCH_SPHERE_RADIUS);
    shapes[BENCH_CUBE] = new BoxShape(Vec3::sReplicate(BENCH_CUBE_SIZE / 2));
    shapes[BENCH_CAPSULE] =
        new CapsuleShape(BENCH_CAPSULE_HEIGHT / 2 - BENCH_CAPSULE_RADIUS, BENCH_CAPSULE_RADIUS);
    for (const bench_body *body = scene->bodies; body < scene->bodies + count; body++) {
        simulation->bodies.push_back(simulation->add(shapes[body->shape], body->position, true));
    }
    simulation->system.OptimizeBroadPhase();
    return simulation;
}

void step(void *opaque) {
    auto *simulation = static_cast<Simulation *>(opaque);
    if (simulation->system.Update(1.0f / BENCH_RATE, 1, &simulation->scratch, &simulation->jobs) !=
        EPhysicsUpdateError::None) {
        std::fputs("bench: Jolt ran out of room and dropped contacts\n", stderr);
        std::exit(2);
    }
}

void finish(void *opaque, bench_outcome *outcomes) {
    auto *simulation = static_cast<Simulation *>(opaque);
    const BodyInterface &bodies = simulation->system.GetBodyInterface();
    for (BodyID body : simulation->bodies) {
        RVec3 at = bodies.GetPosition(body);
        *outcomes++ = {{at.GetX(), at.GetY(), at.GetZ()}, bodies.GetLinearVelocity(body).Length()};
    }
    delete simulation;
}

} // namespace

const bench_engine bench_jolt = {"Jolt", create, step, finish};
