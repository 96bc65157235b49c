// Runs the cars in Jolt, as wheeled vehicles with its default tyres, engine and solver settings.
extern "C" {
#include "cars.h"
}

#include "jolt_world.h"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Vehicle/VehicleCollisionTester.h>
#include <Jolt/Physics/Vehicle/VehicleConstraint.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

#include <vector>

namespace {

using namespace bench;

struct Simulation : World {
    using World::World;
    std::vector<Ref<VehicleConstraint>> cars;
};

VehicleConstraintSettings car_settings() {
    VehicleConstraintSettings car;
    car.mForward = -Vec3::sAxisZ();
    for (int i = 0; i < 4; i++) {
        auto *wheel = new WheelSettingsWV;
        wheel->mPosition =
            Vec3(i % 2 ? BENCH_WHEEL_X : -BENCH_WHEEL_X, BENCH_WHEEL_TRAVEL - BENCH_WHEEL_DROP,
                 i < 2 ? -BENCH_WHEEL_Z : BENCH_WHEEL_Z);
        wheel->mWheelForward = car.mForward;
        wheel->mRadius = BENCH_WHEEL_RADIUS;
        wheel->mWidth = BENCH_WHEEL_WIDTH;
        wheel->mSuspensionMinLength = 0;
        wheel->mSuspensionMaxLength = BENCH_WHEEL_TRAVEL;
        wheel->mSuspensionSpring.mDamping = 0.7f;
        wheel->mMaxSteerAngle = i < 2 ? BENCH_CAR_STEER : 0;
        car.mWheels.emplace_back(wheel);
    }
    car.mAntiRollBars.resize(2);
    car.mAntiRollBars[1].mLeftWheel = 2;
    car.mAntiRollBars[1].mRightWheel = 3;
    auto *controller = new WheeledVehicleControllerSettings;
    controller->mEngine.mMaxTorque = BENCH_CAR_TORQUE;
    controller->mDifferentials.resize(1);
    controller->mDifferentials[0].mLeftWheel = 2;
    controller->mDifferentials[0].mRightWheel = 3;
    car.mController = controller;
    return car;
}

template <typename Tester> void *create(const bench_scene *scene, int threads, int /*lanes*/) {
    start_jolt();
    auto *simulation = new Simulation(threads, static_cast<uint>(scene->body_count));
    const float origin[3] = {};
    Ref<Shape> terrain =
        mesh_shape(scene->vertices, scene->vertex_count, scene->triangles, scene->triangle_count);
    // The friction of a tyre on the ground is the geometric mean of the two.
    BodyCreationSettings ground_settings = body_settings(terrain, origin, false);
    ground_settings.mFriction = 1;
    simulation->add(ground_settings);
    Ref<Shape> hull = new BoxShape(Vec3(BENCH_CAR_WIDTH, BENCH_CAR_HEIGHT, BENCH_CAR_LENGTH) / 2);
    Ref<VehicleCollisionTester> tester = new Tester(phantom);
    VehicleConstraintSettings car = car_settings();
    for (int i = 0; i < scene->body_count; i++) {
        BodyCreationSettings settings = body_settings(hull, scene->bodies[i].position, true);
        settings.mPosition += Vec3(0, BENCH_CAR_START, 0);
        settings.mObjectLayer = phantom;
        settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = BENCH_CAR_MASS;
        BodyInterface &bodies = simulation->system.GetBodyInterface();
        Body *body = bodies.CreateBody(settings);
        bodies.AddBody(body->GetID(), EActivation::Activate);
        auto *vehicle = new VehicleConstraint(*body, car);
        vehicle->SetVehicleCollisionTester(tester);
        simulation->system.AddConstraint(vehicle);
        simulation->system.AddStepListener(vehicle);
        simulation->cars.emplace_back(vehicle);
    }
    simulation->system.OptimizeBroadPhase();
    return simulation;
}

void step(void *opaque) {
    auto *simulation = static_cast<Simulation *>(opaque);
    for (const Ref<VehicleConstraint> &car : simulation->cars) {
        float throttle = bench_car_throttle(car->GetVehicleBody()->GetLinearVelocity().Length());
        static_cast<WheeledVehicleController *>(car->GetController())
            ->SetDriverInput(throttle, 1, 0, 0);
    }
    simulation->update();
}

void read(void *opaque, bench_outcome *outcomes) {
    for (const Ref<VehicleConstraint> &car : static_cast<Simulation *>(opaque)->cars) {
        *outcomes = bench_outcome{};
        outcomes->speed = car->GetVehicleBody()->GetLinearVelocity().Length();
        for (const Wheel *wheel : car->GetWheels()) {
            outcomes->grounded |= wheel->HasContact();
        }
        outcomes++;
    }
}

void destroy(void *opaque) {
    delete static_cast<Simulation *>(opaque);
}

} // namespace

extern "C" const bench_engine bench_jolt_cylinder_cars = {
    "Jolt, cylinders",
    create<VehicleCollisionTesterCastCylinder>,
    step,
    nullptr,
    nullptr,
    nullptr,
    read,
    destroy};
extern "C" const bench_engine bench_jolt_ray_cars = {
    "Jolt, rays", create<VehicleCollisionTesterRay>, step, nullptr, nullptr, nullptr, read,
    destroy};
