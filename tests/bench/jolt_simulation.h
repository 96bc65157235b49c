// What bench_jolt's `create` returns: a Jolt world with its default solver settings.
#ifndef BENCH_JOLT_SIMULATION_H
#define BENCH_JOLT_SIMULATION_H

extern "C" {
#include "scene.h"
}

#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorderImpl.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace bench {

using namespace JPH;

// A phantom collides only with the ground.
constexpr ObjectLayer ground = 0, moving = 1, phantom = 2;

struct Layers final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override {
        return 3;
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
        return a == moving || b == moving;
    }
};

struct TreeFilter final : ObjectVsBroadPhaseLayerFilter {
    bool ShouldCollide(ObjectLayer layer, BroadPhaseLayer tree) const override {
        return PairFilter().ShouldCollide(layer, tree.GetValue());
    }
};

inline Vec3 vec3(bench_vec3 v) {
    return {v.x, v.y, v.z};
}

inline Quat quat(bench_quat q) {
    return {q.x, q.y, q.z, q.w};
}

inline bench_outcome outcome(RVec3 at, Quat q, Vec3 velocity, bool grounded) {
    return {{at.GetX(), at.GetY(), at.GetZ()},
            velocity.Length(),
            {q.GetX(), q.GetY(), q.GetZ(), q.GetW()},
            grounded};
}

// Moves a scene's walkers or cars. This base class is for a scene that has neither.
struct Controller {
    virtual ~Controller() = default;
    virtual void before_update(int /*tick*/) {
    }
    virtual void after_update() {
    }
    // Fills in what the simulation's `bodies` do not tell.
    virtual void read(bench_outcome * /*outcomes*/) const {
    }
};

struct Simulation {
    Simulation(const bench_scene &description, int thread_count)
        : scene(description), threads(thread_count),
          jobs(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1) {
        auto room = static_cast<uint>(std::max(scene.body_count, 1000));
        system.Init(room + BENCH_MAX_GROUNDS, 0, 16 * room, 8 * room, layers, tree_filter,
                    pair_filter);
        system.SetGravity(Vec3(0, -BENCH_GRAVITY, 0));
    }

    const bench_scene &scene;
    int threads, tick = 0;
    int body_count = 0, joint_count = 0; // How many of the scene's have appeared.
    Layers layers;
    TreeFilter tree_filter;
    PairFilter pair_filter;
    TempAllocatorImpl scratch{256 << 20};
    JobSystemThreadPool jobs;
    PhysicsSystem system;
    std::vector<Ref<Shape>> shapes;
    std::vector<Body *> bodies;   // Empty if they are walkers.
    Ref<GroupFilterTable> joined; // Keeps the two bodies of a joint from colliding.
    std::unique_ptr<Controller> controller;
    StateRecorderImpl saved;
};

// In jolt_shapes.cpp: makes a shape for each of the scene's.
std::vector<Ref<Shape>> make_shapes(const bench_scene &scene);
// In jolt_joints.cpp.
void add_joint(Simulation &simulation, const bench_joint &joint);
// In jolt_walkers.cpp: adds a character for each of the scene's bodies.
std::unique_ptr<Controller> add_walkers(Simulation &simulation);
// In jolt_cars.cpp: makes a car of each of the simulation's bodies.
std::unique_ptr<Controller> add_cars(Simulation &simulation);

} // namespace bench

#endif
