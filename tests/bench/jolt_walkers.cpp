// Builds and moves the walkers in Jolt: CharacterVirtual if they are kinematic, or else Character.
#include "jolt_simulation.h"

#include <Jolt/Physics/Character/Character.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>

namespace bench {
namespace {

// What the two kinds of walker have in common.
template <typename Walker> struct Walkers : Controller {
    // `make` is given a walker's shape and the position of its middle.
    template <typename Make> Walkers(Simulation &simulation, Make make) : jobs(simulation.jobs) {
        for (int i = 0; i < simulation.threads; i++) {
            scratch.push_back(std::make_unique<TempAllocatorImpl>(1 << 20));
        }
        Ref<Shape> capsule =
            new CapsuleShape(BENCH_WALKER_HEIGHT / 2 - BENCH_WALKER_RADIUS, BENCH_WALKER_RADIUS);
        for (int i = 0; i < simulation.scene.body_count; i++) {
            Vec3 feet = vec3(simulation.scene.bodies[i].position);
            walkers.emplace_back(make(capsule, feet + Vec3(0, BENCH_WALKER_HEIGHT / 2, 0)));
        }
    }

    // Jolt leaves updating characters to its caller, so this spreads them over Jolt's threads.
    template <typename Work> void for_each(Work work) {
        size_t parts = scratch.size(), count = walkers.size();
        JobSystem::Barrier *barrier = jobs.CreateBarrier();
        for (size_t part = 0; part < parts; part++) {
            barrier->AddJob(jobs.CreateJob("walk", Color::sGreen, [&, part] {
                for (size_t i = count * part / parts; i < count * (part + 1) / parts; i++) {
                    work(*walkers[i], *scratch[part]);
                }
            }));
        }
        jobs.WaitForJobs(barrier);
        jobs.DestroyBarrier(barrier);
    }

    void read(bench_outcome *outcomes) const override {
        for (const Ref<Walker> &walker : walkers) {
            *outcomes++ = outcome(walker->GetPosition(), Quat::sIdentity(),
                                  walker->GetLinearVelocity(), walker->IsSupported());
        }
    }

    JobSystem &jobs;
    std::vector<Ref<Walker>> walkers;
    std::vector<std::unique_ptr<TempAllocatorImpl>> scratch; // One for each thread.
};

Vec3 walk_velocity(int tick) {
    return vec3(bench_heading(tick)) * BENCH_WALKER_SPEED;
}

struct KinematicWalkers final : Walkers<CharacterVirtual> {
    explicit KinematicWalkers(Simulation &simulation)
        : Walkers(simulation, [&](const Shape *shape, Vec3 middle) {
              CharacterVirtualSettings settings;
              settings.mShape = shape;
              return new CharacterVirtual(&settings, middle, Quat::sIdentity(), &simulation.system);
          }) {
    }

    void before_update(int tick) override {
        const Vec3 walk = walk_velocity(tick), gravity(0, -BENCH_GRAVITY, 0);
        for_each([&](CharacterVirtual &walker, TempAllocator &allocator) {
            float fall = walker.IsSupported() ? 0 : walker.GetLinearVelocity().GetY();
            walker.SetLinearVelocity(walk + Vec3(0, fall, 0) + gravity / BENCH_RATE);
            walker.ExtendedUpdate(1.0f / BENCH_RATE, gravity, {}, {}, {}, {}, {}, allocator);
        });
    }
};

struct RigidWalkers final : Walkers<Character> {
    explicit RigidWalkers(Simulation &simulation)
        : Walkers(simulation, [&](const Shape *shape, Vec3 middle) {
              CharacterSettings settings;
              settings.mShape = shape;
              settings.mLayer = moving;
              auto *walker =
                  new Character(&settings, middle, Quat::sIdentity(), 0, &simulation.system);
              walker->AddToPhysicsSystem();
              return walker;
          }) {
    }

    ~RigidWalkers() override {
        for (const Ref<Character> &walker : walkers) {
            walker->RemoveFromPhysicsSystem();
        }
    }

    void before_update(int tick) override {
        const Vec3 walk = walk_velocity(tick);
        for (const Ref<Character> &walker : walkers) {
            walker->SetLinearVelocity(walk + Vec3(0, walker->GetLinearVelocity(false).GetY(), 0),
                                      false);
        }
    }

    void after_update() override {
        for_each([](Character &walker, TempAllocator &) { walker.PostSimulation(0.05f, false); });
    }
};

} // namespace

std::unique_ptr<Controller> add_walkers(Simulation &simulation) {
    if (simulation.scene.controller == BENCH_KINEMATIC_WALKERS) {
        return std::make_unique<KinematicWalkers>(simulation);
    }
    return std::make_unique<RigidWalkers>(simulation);
}

} // namespace bench
