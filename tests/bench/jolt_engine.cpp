// Runs the benchmark's scenes in Jolt, with its default solver settings.
extern "C" {
#include "engine.h"
}

#include "jolt_world.h"

#include <Jolt/Physics/Character/Character.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/StateRecorderImpl.h>

#include <memory>
#include <vector>

namespace {

using namespace bench;

struct Simulation : World {
    Simulation(int threads, uint body_count) : World(threads, body_count) {
        for (int i = 0; i < threads; i++) {
            walker_scratch.push_back(std::make_unique<TempAllocatorImpl>(1 << 20));
        }
    }

    std::vector<BodyID> bodies;
    std::vector<Ref<CharacterVirtual>> kinematic_walkers;
    std::vector<Ref<Character>> rigid_walkers;
    std::vector<std::unique_ptr<TempAllocatorImpl>> walker_scratch; // One for each thread.
    StateRecorderImpl saved;
    int tick = 0;
};

void add_walker(Simulation *simulation, const bench_body *walker) {
    RVec3 middle(walker->position[0], walker->position[1] + BENCH_WALKER_HEIGHT / 2,
                 walker->position[2]);
    Ref<Shape> capsule =
        new CapsuleShape(BENCH_WALKER_HEIGHT / 2 - BENCH_WALKER_RADIUS, BENCH_WALKER_RADIUS);
    if (walker->shape == BENCH_KINEMATIC_WALKER) {
        CharacterVirtualSettings settings;
        settings.mShape = capsule;
        simulation->kinematic_walkers.emplace_back(
            new CharacterVirtual(&settings, middle, Quat::sIdentity(), &simulation->system));
    } else {
        CharacterSettings settings;
        settings.mShape = capsule;
        settings.mLayer = moving;
        simulation->rigid_walkers.emplace_back(
            new Character(&settings, middle, Quat::sIdentity(), 0, &simulation->system));
        simulation->rigid_walkers.back()->AddToPhysicsSystem();
    }
}

// Jolt leaves updating characters to its caller, so this spreads them over Jolt's threads.
template <typename Walker, typename Work>
void for_each(Simulation *simulation, const std::vector<Walker> &walkers, Work work) {
    size_t parts = walkers.empty() ? 0 : simulation->walker_scratch.size();
    JobSystem::Barrier *barrier = simulation->jobs.CreateBarrier();
    for (size_t part = 0; part < parts; part++) {
        barrier->AddJob(simulation->jobs.CreateJob("walk", Color::sGreen, [&, part] {
            for (size_t i = walkers.size() * part / parts; i < walkers.size() * (part + 1) / parts;
                 i++) {
                work(*walkers[i], *simulation->walker_scratch[part]);
            }
        }));
    }
    simulation->jobs.WaitForJobs(barrier);
    simulation->jobs.DestroyBarrier(barrier);
}

// Jolt's default density for a shape is 1000, which equals BENCH_DENSITY.
void *create(const bench_scene *scene, int threads, int /*lanes*/) {
    start_jolt();
    auto count = static_cast<uint>(scene->body_count);
    auto *simulation = new Simulation(threads, count);
    for (const bench_wall *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        Ref<Shape> box = new BoxShape(Vec3(wall->size[0], wall->size[1], wall->size[2]) / 2);
        simulation->add(body_settings(box, wall->position, false));
    }
    if (scene->triangle_count > 0) {
        const float origin[3] = {};
        Ref<Shape> terrain = mesh_shape(scene->vertices, scene->vertex_count, scene->triangles,
                                        scene->triangle_count);
        simulation->add(body_settings(terrain, origin, false));
    }
    Ref<Shape> shapes[3];
    shapes[BENCH_SPHERE] = new SphereShape(BENCH_SPHERE_RADIUS);
    shapes[BENCH_CUBE] = new BoxShape(Vec3::sReplicate(BENCH_CUBE_SIZE / 2));
    shapes[BENCH_CAPSULE] =
        new CapsuleShape(BENCH_CAPSULE_HEIGHT / 2 - BENCH_CAPSULE_RADIUS, BENCH_CAPSULE_RADIUS);
    for (const bench_body *body = scene->bodies; body < scene->bodies + count; body++) {
        if (body->shape >= BENCH_KINEMATIC_WALKER) {
            add_walker(simulation, body);
        } else {
            simulation->bodies.push_back(
                simulation->add(body_settings(shapes[body->shape], body->position, true)));
        }
    }
    simulation->system.OptimizeBroadPhase();
    return simulation;
}

void step(void *opaque) {
    auto *simulation = static_cast<Simulation *>(opaque);
    float direction[2];
    bench_heading(simulation->tick++, direction);
    const Vec3 walk = Vec3(direction[0], 0, direction[1]) * BENCH_WALKER_SPEED,
               gravity(0, -BENCH_GRAVITY, 0);
    for_each(simulation, simulation->kinematic_walkers,
             [&](CharacterVirtual &walker, TempAllocator &scratch) {
                 float fall = walker.IsSupported() ? 0 : walker.GetLinearVelocity().GetY();
                 walker.SetLinearVelocity(walk + Vec3(0, fall, 0) + gravity / BENCH_RATE);
                 walker.ExtendedUpdate(1.0f / BENCH_RATE, gravity, {}, {}, {}, {}, {}, scratch);
             });
    for (const Ref<Character> &walker : simulation->rigid_walkers) {
        walker->SetLinearVelocity(walk + Vec3(0, walker->GetLinearVelocity(false).GetY(), 0),
                                  false);
    }
    simulation->update();
    for_each(simulation, simulation->rigid_walkers,
             [](Character &walker, TempAllocator &) { walker.PostSimulation(0.05f, false); });
}

float cast(void *opaque, const bench_ray *ray) {
    const PhysicsSystem &system = static_cast<Simulation *>(opaque)->system;
    const float *o = ray->origin, *d = ray->direction;
    Vec3 direction(d[0], d[1], d[2]);
    RRayCast line(RVec3(o[0], o[1], o[2]), direction * BENCH_RAY_LENGTH);
    RayCastResult hit;
    if (!system.GetNarrowPhaseQueryNoLock().CastRay(line, hit)) {
        return 0;
    }
    const Body *body = system.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
    return -body->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, line.GetPointOnRay(hit.mFraction))
                .Dot(direction);
}

void save(void *opaque) {
    auto *simulation = static_cast<Simulation *>(opaque);
    simulation->saved.Clear();
    simulation->system.SaveState(simulation->saved);
}

void restore(void *opaque) {
    auto *simulation = static_cast<Simulation *>(opaque);
    simulation->saved.Rewind();
    simulation->system.RestoreState(simulation->saved);
}

void read_outcomes(void *opaque, bench_outcome *outcomes) {
    auto *simulation = static_cast<Simulation *>(opaque);
    const BodyInterface &bodies = simulation->system.GetBodyInterface();
    auto add = [&](RVec3 at, Vec3 velocity, bool grounded) {
        *outcomes++ = {{at.GetX(), at.GetY(), at.GetZ()}, velocity.Length(), grounded};
    };
    for (BodyID body : simulation->bodies) {
        add(bodies.GetPosition(body), bodies.GetLinearVelocity(body), false);
    }
    for (const Ref<CharacterVirtual> &walker : simulation->kinematic_walkers) {
        add(walker->GetPosition(), walker->GetLinearVelocity(), walker->IsSupported());
    }
    for (const Ref<Character> &walker : simulation->rigid_walkers) {
        add(walker->GetPosition(), walker->GetLinearVelocity(), walker->IsSupported());
    }
}

void destroy(void *opaque) {
    auto *simulation = static_cast<Simulation *>(opaque);
    for (const Ref<Character> &walker : simulation->rigid_walkers) {
        walker->RemoveFromPhysicsSystem();
    }
    delete simulation;
}

} // namespace

const bench_engine bench_jolt = {"Jolt", create, step, cast, save, restore, read_outcomes, destroy};
