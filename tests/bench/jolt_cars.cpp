// Builds and drives the cars in Jolt, as wheeled vehicles with its default tyres and engine.
extern "C" {
#include "cars.h"
}

#include "jolt_simulation.h"

#include <Jolt/Physics/Vehicle/VehicleCollisionTester.h>
#include <Jolt/Physics/Vehicle/VehicleConstraint.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

namespace bench {
namespace {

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

struct Cars final : Controller {
    explicit Cars(Simulation &simulation) {
        Ref<VehicleCollisionTester> tester;
        if (simulation.scene.controller == BENCH_RAY_CARS) {
            tester = new VehicleCollisionTesterRay(phantom);
        } else {
            tester = new VehicleCollisionTesterCastCylinder(phantom);
        }
        VehicleConstraintSettings settings = car_settings();
        for (Body *body : simulation.bodies) {
            auto *car = new VehicleConstraint(*body, settings);
            car->SetVehicleCollisionTester(tester);
            simulation.system.AddConstraint(car);
            simulation.system.AddStepListener(car);
            cars.emplace_back(car);
        }
    }

    void before_update(int /*tick*/) override {
        for (const Ref<VehicleConstraint> &car : cars) {
            float speed = car->GetVehicleBody()->GetLinearVelocity().Length();
            static_cast<WheeledVehicleController *>(car->GetController())
                ->SetDriverInput(bench_car_throttle(speed), 1, 0, 0);
        }
    }

    void read(bench_outcome *outcomes) const override {
        for (const Ref<VehicleConstraint> &car : cars) {
            for (const Wheel *wheel : car->GetWheels()) {
                outcomes->grounded |= wheel->HasContact();
            }
            outcomes++;
        }
    }

    std::vector<Ref<VehicleConstraint>> cars;
};

} // namespace

std::unique_ptr<Controller> add_cars(Simulation &simulation) {
    return std::make_unique<Cars>(simulation);
}

} // namespace bench
