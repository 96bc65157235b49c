// Turns the benchmark's joints into Jolt's constraints.
#include "jolt_simulation.h"

#include <Jolt/Physics/Constraints/ConeConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>

namespace bench {

static Ref<TwoBodyConstraintSettings> joint_settings(const bench_joint &joint) {
    RVec3 anchor(vec3(joint.anchor));
    Vec3 axis = vec3(joint.axis);
    if (joint.is_hinge) {
        auto *hinge = new HingeConstraintSettings;
        hinge->mPoint1 = hinge->mPoint2 = anchor;
        hinge->mHingeAxis1 = hinge->mHingeAxis2 = axis;
        hinge->mNormalAxis1 = hinge->mNormalAxis2 = axis.GetNormalizedPerpendicular();
        hinge->mLimitsMin = joint.low;
        hinge->mLimitsMax = joint.high;
        hinge->mMaxFrictionTorque = joint.friction;
        return hinge;
    }
    if (joint.high > 0) {
        auto *cone = new ConeConstraintSettings;
        cone->mPoint1 = cone->mPoint2 = anchor;
        cone->mTwistAxis1 = cone->mTwistAxis2 = axis;
        cone->mHalfConeAngle = joint.high;
        return cone;
    }
    auto *point = new PointConstraintSettings;
    point->mPoint1 = point->mPoint2 = anchor;
    return point;
}

void add_joint(Simulation &simulation, const bench_joint &joint) {
    auto a = static_cast<uint32>(joint.bodies[0]), b = static_cast<uint32>(joint.bodies[1]);
    simulation.joined->DisableCollision(a, b);
    simulation.system.AddConstraint(
        joint_settings(joint)->Create(*simulation.bodies[a], *simulation.bodies[b]));
}

} // namespace bench
