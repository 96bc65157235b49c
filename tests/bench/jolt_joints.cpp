// Runs the joint benchmarks in Jolt, with its default solver settings.
extern "C" {
#include "joint_engine.h"
}

#include "jolt_world.h"

#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/ConeConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>

#include <algorithm>
#include <vector>

namespace {

using namespace bench;

struct Simulation : World {
    explicit Simulation(int threads) : World(threads, BENCH_MAX_PARTS) {
    }

    std::vector<BodyID> parts;
    Ref<GroupFilterTable> joined = new GroupFilterTable(BENCH_MAX_PARTS);
};

void *create(int threads, int /*lanes*/) {
    start_jolt();
    return new Simulation(threads);
}

void add_mesh(void *opaque, const bench_mesh *mesh, const float position[3]) {
    Ref<Shape> shape =
        mesh_shape(mesh->vertices, mesh->vertex_count, mesh->triangles, mesh->triangle_count);
    static_cast<Simulation *>(opaque)->add(body_settings(shape, position, false));
}

void add_part(void *opaque, const bench_part *part) {
    auto *simulation = static_cast<Simulation *>(opaque);
    float half = part->height / 2 - part->radius;
    Ref<Shape> shape = half > 0 ? Ref<Shape>(new CapsuleShape(half, part->radius))
                                : Ref<Shape>(new SphereShape(part->radius));
    BodyCreationSettings settings = body_settings(shape, part->position, part->mass > 0);
    settings.mRotation = Quat::sRotation(Vec3::sAxisZ(), part->lying ? JPH_PI / 2 : 0);
    settings.mObjectLayer = part->collides ? settings.mObjectLayer : ghost;
    settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = part->mass;
    settings.mCollisionGroup =
        CollisionGroup(simulation->joined, 0, static_cast<uint32>(simulation->parts.size()));
    simulation->parts.push_back(simulation->add(settings));
}

Ref<TwoBodyConstraintSettings> joint_settings(const bench_joint *joint) {
    RVec3 anchor(joint->anchor[0], joint->anchor[1], joint->anchor[2]);
    Vec3 axis(joint->axis[0], joint->axis[1], joint->axis[2]);
    if (joint->is_hinge) {
        auto *hinge = new HingeConstraintSettings;
        hinge->mPoint1 = hinge->mPoint2 = anchor;
        hinge->mHingeAxis1 = hinge->mHingeAxis2 = axis;
        hinge->mNormalAxis1 = hinge->mNormalAxis2 = axis.GetNormalizedPerpendicular();
        hinge->mLimitsMin = joint->low;
        hinge->mLimitsMax = joint->high;
        hinge->mMaxFrictionTorque = joint->friction;
        return hinge;
    }
    if (joint->high > 0) {
        auto *cone = new ConeConstraintSettings;
        cone->mPoint1 = cone->mPoint2 = anchor;
        cone->mTwistAxis1 = cone->mTwistAxis2 = axis;
        cone->mHalfConeAngle = joint->high;
        return cone;
    }
    auto *point = new PointConstraintSettings;
    point->mPoint1 = point->mPoint2 = anchor;
    return point;
}

void add_joint(void *opaque, const bench_joint *joint) {
    auto *simulation = static_cast<Simulation *>(opaque);
    auto a = static_cast<uint32>(joint->parts[0]), b = static_cast<uint32>(joint->parts[1]);
    simulation->joined->DisableCollision(a, b);
    simulation->system.AddConstraint(simulation->system.GetBodyInterface().CreateConstraint(
        joint_settings(joint), simulation->parts[a], simulation->parts[b]));
}

void step(void *opaque) {
    static_cast<Simulation *>(opaque)->update();
}

void read_pose(void *opaque, int part, double pose[7]) {
    auto *simulation = static_cast<Simulation *>(opaque);
    RVec3 p;
    Quat q;
    simulation->system.GetBodyInterface().GetPositionAndRotation(
        simulation->parts[static_cast<size_t>(part)], p, q);
    const double values[] = {p.GetX(), p.GetY(), p.GetZ(), q.GetX(), q.GetY(), q.GetZ(), q.GetW()};
    std::copy(std::begin(values), std::end(values), pose);
}

void destroy(void *opaque) {
    delete static_cast<Simulation *>(opaque);
}

} // namespace

const bench_joint_engine bench_jolt_joints = {"Jolt",    create, add_mesh,  add_part,
                                              add_joint, step,   read_pose, destroy};
