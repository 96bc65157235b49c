// Sets up a Jolt world as all the benchmarks use it, with Jolt's default solver settings.
#ifndef BENCH_JOLT_WORLD_H
#define BENCH_JOLT_WORLD_H

extern "C" {
#include "scene.h"
}

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <cstdlib>

namespace bench {

using namespace JPH;

// A ghost collides with nothing, and a phantom only with the ground.
constexpr ObjectLayer ground = 0, moving = 1, ghost = 2, phantom = 3;

struct Layers final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override {
        return 4;
    }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(static_cast<uint8>(layer));
    }
};

struct PairFilter final : ObjectLayerPairFilter {
    bool ShouldCollide(ObjectLayer a, ObjectLayer b) const override {
        if (a == phantom || b == phantom) {
            return a == ground || b == ground;
        }
        return (a == moving || b == moving) && a != ghost && b != ghost;
    }
};

struct TreeFilter final : ObjectVsBroadPhaseLayerFilter {
    bool ShouldCollide(ObjectLayer layer, BroadPhaseLayer tree) const override {
        return PairFilter().ShouldCollide(layer, tree.GetValue());
    }
};

// Call this before anything else of Jolt's.
inline void start_jolt() {
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    }
}

inline Ref<Shape> mesh_shape(const float (*points)[3], uint32_t point_count,
                             const uint32_t (*corners)[3], uint32_t triangle_count) {
    VertexList vertices;
    IndexedTriangleList triangles;
    for (uint32_t i = 0; i < point_count; i++) {
        vertices.emplace_back(points[i][0], points[i][1], points[i][2]);
    }
    for (uint32_t i = 0; i < triangle_count; i++) {
        triangles.emplace_back(corners[i][0], corners[i][1], corners[i][2], 0);
    }
    return MeshShapeSettings(vertices, triangles).Create().Get();
}

// A body with the benchmark's friction and drag, which never sleeps.
inline BodyCreationSettings body_settings(const Shape *shape, const float at[3], bool dynamic) {
    BodyCreationSettings settings(shape, RVec3(at[0], at[1], at[2]), Quat::sIdentity(),
                                  dynamic ? EMotionType::Dynamic : EMotionType::Static,
                                  dynamic ? moving : ground);
    settings.mFriction = BENCH_FRICTION;
    settings.mLinearDamping = settings.mAngularDamping = BENCH_DRAG;
    settings.mAllowSleeping = false;
    return settings;
}

struct World {
    World(int threads, uint bodies) : jobs(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1) {
        system.Init(bodies + 64, 0, 16 * bodies, 8 * bodies, layers, tree_filter, pair_filter);
        system.SetGravity(Vec3(0, -BENCH_GRAVITY, 0));
    }

    BodyID add(const BodyCreationSettings &settings) {
        bool dynamic = settings.mMotionType == EMotionType::Dynamic;
        return system.GetBodyInterface().CreateAndAddBody(
            settings, dynamic ? EActivation::Activate : EActivation::DontActivate);
    }

    void update() {
        if (system.Update(1.0f / BENCH_RATE, 1, &scratch, &jobs) != EPhysicsUpdateError::None) {
            std::fputs("bench: Jolt ran out of room and dropped contacts\n", stderr);
            std::exit(2);
        }
    }

    Layers layers;
    TreeFilter tree_filter;
    PairFilter pair_filter;
    TempAllocatorImpl scratch{256 << 20};
    JobSystemThreadPool jobs;
    PhysicsSystem system;
};

} // namespace bench

#endif
