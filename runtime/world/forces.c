// The public API for forces, impulses and torques, and for the velocity of a point of a body.
#include "checks.h"
#include "morph.h"
#include "rigid_body.h"

static bool scales_with_mass(nd_force_mode mode) {
    return mode == ND_FORCE || mode == ND_IMPULSE;
}

// Checks a force's arguments. Returns the body's record, or NULL if any argument is bad.
static nd_rigid_body *check_force(nd_world *world, nd_body body, const char *name, nd_vec3 force,
                                  nd_force_mode mode, nd_error *error) {
    bool valid = nd_check_vector(name, force, ND_MAX_FORCE, error) &&
                 nd_check_range("mode", mode, ND_FORCE, ND_VELOCITY_CHANGE, error);
    return valid ? nd_find_body(world, body, error) : NULL;
}

// Converts a force or an impulse to its value per kilogram, unless the mode already ignores mass.
static nd_vec3 per_kilogram(const nd_rigid_body *body, nd_vec3 force, nd_force_mode mode) {
    return nd_limit_length(scales_with_mass(mode) ? nd_scale(force, body->inverse_mass) : force,
                           ND_MAX_SPECIFIC_FORCE);
}

// Returns the angular acceleration that a torque per kilogram causes.
static nd_vec3 angular_acceleration(const nd_rigid_body *body, nd_vec3 torque) {
    nd_sym3 inverse = nd_specific_inverse_inertia(body);
    return nd_sym_apply(&inverse, torque);
}

static void accelerate(nd_world *world, nd_body body, nd_vec3 linear, nd_vec3 angular,
                       nd_force_mode mode) {
    nd_accelerate(&world->state.scene, body.index, (nd_velocity){linear, angular},
                  mode == ND_IMPULSE || mode == ND_VELOCITY_CHANGE);
}

bool nd_body_add_force(nd_world *world, nd_body body, nd_vec3 force, nd_force_mode mode,
                       nd_error *error) {
    const nd_rigid_body *record = check_force(world, body, "force", force, mode, error);
    if (record) {
        accelerate(world, body, per_kilogram(record, force, mode), ND_ZERO, mode);
    }
    return record != NULL;
}

bool nd_body_add_force_at(nd_world *world, nd_body body, nd_vec3 force, nd_point point,
                          nd_force_mode mode, nd_error *error) {
    const nd_rigid_body *record = check_force(world, body, "force", force, mode, error);
    if (!record || !nd_check_point("point", point, ND_MAX_POSITION, error)) {
        return false;
    }
    nd_vec3 linear = per_kilogram(record, force, mode);
    accelerate(world, body, linear,
               angular_acceleration(
                   record, nd_cross(nd_displacement(record->pose.position, point), linear)),
               mode);
    return true;
}

bool nd_body_add_torque(nd_world *world, nd_body body, nd_vec3 torque, nd_force_mode mode,
                        nd_error *error) {
    const nd_rigid_body *record = check_force(world, body, "torque", torque, mode, error);
    if (record) {
        nd_vec3 angular = per_kilogram(record, torque, mode);
        accelerate(world, body, ND_ZERO,
                   scales_with_mass(mode) ? angular_acceleration(record, angular) : angular, mode);
    }
    return record != NULL;
}

bool nd_body_point_velocity(const nd_world *world, nd_body body, nd_point point, nd_vec3 *velocity,
                            nd_error *error) {
    const nd_rigid_body *record = nd_find_body(world, body, error);
    if (!record || !nd_check_point("point", point, ND_MAX_POSITION, error)) {
        return false;
    }
    *velocity = nd_add(nd_point_velocity(record, point),
                       nd_morph_velocity(&world->state.scene, record, point));
    return true;
}
