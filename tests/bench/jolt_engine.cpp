// Runs the benchmark's scenes in Jolt, with its default solver settings.
extern "C" {
#include "engine.h"
}

#include "jolt_simulation.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <cstdlib>

namespace {

using namespace bench;

Simulation &simulation_of(void *opaque) {
    return *static_cast<Simulation *>(opaque);
}

BodyCreationSettings body_settings(const Simulation &simulation, const bench_body &body,
                                   ObjectLayer layer) {
    EMotionType motion = body.motion == BENCH_DYNAMIC     ? EMotionType::Dynamic
                         : body.motion == BENCH_KINEMATIC ? EMotionType::Kinematic
                                                          : EMotionType::Static;
    BodyCreationSettings settings(simulation.shapes[static_cast<size_t>(body.shape)],
                                  vec3(body.position), quat(body.rotation), motion, layer);
    settings.mLinearVelocity = vec3(body.velocity);
    settings.mAngularVelocity = vec3(body.angular_velocity);
    settings.mFriction = BENCH_FRICTION;
    settings.mLinearDamping = settings.mAngularDamping = BENCH_DRAG;
    settings.mAllowSleeping = false;
    if (body.mass > 0) {
        settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = body.mass;
    }
    return settings;
}

Body *add_body(Simulation &simulation, const BodyCreationSettings &settings) {
    BodyInterface &bodies = simulation.system.GetBodyInterface();
    Body *body = bodies.CreateBody(settings);
    bodies.AddBody(body->GetID(),
                   body->IsStatic() ? EActivation::DontActivate : EActivation::Activate);
    return body;
}

void spawn(void *opaque) {
    Simulation &s = simulation_of(opaque);
    const bench_scene &scene = s.scene;
    for (; s.body_count < scene.body_count && scene.bodies[s.body_count].tick <= s.tick;
         s.body_count++) {
        BodyCreationSettings settings = body_settings(s, scene.bodies[s.body_count],
                                                      scene.bodies_pass_through ? phantom : moving);
        settings.mCollisionGroup = CollisionGroup(s.joined, 0, static_cast<uint32>(s.body_count));
        s.bodies.push_back(add_body(s, settings));
    }
    while (s.joint_count < scene.joint_count &&
           scene.joints[s.joint_count].bodies[1] < s.body_count) {
        add_joint(s, scene.joints[s.joint_count++]);
    }
}

void *create(const bench_scene *scene, int threads, int /*lanes*/) {
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    }
    auto *s = new Simulation(*scene, threads);
    s->shapes = make_shapes(*scene);
    for (int i = 0; i < scene->ground_count; i++) {
        BodyCreationSettings settings = body_settings(*s, scene->grounds[i], ground);
        // The friction of a tyre on the ground is the geometric mean of the two.
        settings.mFriction = bench_has_cars(scene) ? 1 : BENCH_FRICTION;
        add_body(*s, settings);
    }
    if (scene->joint_count > 0) {
        s->joined = new GroupFilterTable(static_cast<uint>(scene->body_count));
    }
    if (bench_has_walkers(scene)) {
        s->controller = add_walkers(*s);
        s->body_count = scene->body_count;
    } else {
        spawn(s);
        s->controller = bench_has_cars(scene) ? add_cars(*s) : std::make_unique<Controller>();
    }
    s->system.OptimizeBroadPhase();
    return s;
}

void step(void *opaque) {
    Simulation &s = simulation_of(opaque);
    s.controller->before_update(s.tick++);
    if (s.system.Update(1.0f / BENCH_RATE, 1, &s.scratch, &s.jobs) != EPhysicsUpdateError::None) {
        std::fputs("bench: Jolt ran out of room and dropped contacts\n", stderr);
        std::exit(2);
    }
    s.controller->after_update();
}

bool cast_ray(const PhysicsSystem &system, const bench_query &query, Vec3 &normal) {
    RRayCast line(vec3(query.origin), vec3(query.direction) * BENCH_CAST_LENGTH);
    RayCastResult hit;
    if (!system.GetNarrowPhaseQueryNoLock().CastRay(line, hit)) {
        return false;
    }
    const Body *body = system.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
    normal = body->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, line.GetPointOnRay(hit.mFraction));
    return true;
}

// A query's shape is one of the mix, whose centres of mass are at their origins.
RMat44 pose_of(const bench_query &query) {
    return RMat44::sRotationTranslation(quat(query.rotation), vec3(query.origin));
}

bool cast_shape(const Simulation &s, const bench_query &query, Vec3 &normal) {
    RShapeCast path(s.shapes[static_cast<size_t>(query.shape)], Vec3::sOne(), pose_of(query),
                    vec3(query.direction) * BENCH_CAST_LENGTH);
    ClosestHitCollisionCollector<CastShapeCollector> nearest;
    s.system.GetNarrowPhaseQueryNoLock().CastShape(path, {}, vec3(query.origin), nearest);
    if (nearest.HadHit()) {
        normal = -nearest.mHit.mPenetrationAxis.NormalizedOr(Vec3::sZero());
    }
    return nearest.HadHit();
}

bool cast(void *opaque, const bench_query *query, bench_vec3 *normal) {
    const Simulation &s = simulation_of(opaque);
    Vec3 found = Vec3::sZero();
    bool hit = query->shape == BENCH_RAY ? cast_ray(s.system, *query, found)
                                         : cast_shape(s, *query, found);
    *normal = {found.GetX(), found.GetY(), found.GetZ()};
    return hit;
}

// Counts the bodies that a shape overlaps, and leaves each body at its first hit.
struct BodyCounter final : CollideShapeCollector {
    void AddHit(const CollideShapeResult & /*hit*/) override {
        is_hit = true;
        ForceEarlyOut();
    }
    void OnBodyEnd() override {
        count += is_hit;
        is_hit = false;
        ResetEarlyOutFraction();
    }
    int count = 0;
    bool is_hit = false;
};

int overlap(void *opaque, const bench_query *query, bool find_depths) {
    const Simulation &s = simulation_of(opaque);
    ClosestHitPerBodyCollisionCollector<CollideShapeCollector> deepest;
    BodyCounter counter;
    s.system.GetNarrowPhaseQueryNoLock().CollideShape(
        s.shapes[static_cast<size_t>(query->shape)], Vec3::sOne(), pose_of(*query), {},
        vec3(query->origin), find_depths ? static_cast<CollideShapeCollector &>(deepest) : counter);
    return find_depths ? static_cast<int>(deepest.mHits.size()) : counter.count;
}

void save(void *opaque) {
    Simulation &s = simulation_of(opaque);
    s.saved.Clear();
    s.system.SaveState(s.saved);
}

void restore(void *opaque) {
    Simulation &s = simulation_of(opaque);
    s.saved.Rewind();
    s.system.RestoreState(s.saved);
}

int read_outcomes(void *opaque, bench_outcome *outcomes) {
    const Simulation &s = simulation_of(opaque);
    for (size_t i = 0; i < s.bodies.size(); i++) {
        const Body &body = *s.bodies[i];
        outcomes[i] =
            outcome(body.GetPosition(), body.GetRotation(), body.GetLinearVelocity(), false);
    }
    s.controller->read(outcomes);
    return s.body_count;
}

void destroy(void *opaque) {
    delete &simulation_of(opaque);
}

} // namespace

const bench_engine bench_jolt = {create, spawn,   step,          cast,   overlap,
                                 save,   restore, read_outcomes, destroy};
