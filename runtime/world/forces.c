// The public calls that push bodies.
#include "checks.h"
#include "morph.h"
#include "rigid_body.h"

static bool scales_with_mass(nd_force_mode mode) {
    return mode == ND_FORCE || mode == ND_IMPULSE;
}

static nd_rigid_body *find_pushed_body(nd_world *world, nd_body body, const char *name,
                                       nd_vec3 push, nd_force_mode mode, nd_error *error) {
    bool valid = nd_check_vector(name, push, ND_MAX_FORCE, error) &&
                 nd_check_range("mode", mode, ND_FORCE, ND_VELOCITY_CHANGE, error);
    return valid ? nd_find_body(world, body, error) : NULL;
}

// Per kilogram.
static nd_vec3 specific(const nd_rigid_body *body, nd_vec3 push, nd_force_mode mode) {
    return nd_limit_length(scales_with_mass(mode) ? nd_scale(push, body->inverse_mass) : push,
                           ND_MAX_SPECIFIC_FORCE);
}

// The angular acceleration that a torque per kilogram gives.
static nd_vec3 turning(const nd_rigid_body *body, nd_vec3 torque) {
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
    const nd_rigid_body *record = find_pushed_body(world, body, "force", force, mode, error);
    if (record) {
        accelerate(world, body, specific(record, force, mode), ND_ZERO, mode);
    }
    return record != NULL;
}

bool nd_body_add_force_at(nd_world *world, nd_body body, nd_vec3 force, nd_point point,
                          nd_force_mode mode, nd_error *error) {
    const nd_rigid_body *record = find_pushed_body(world, body, "force", force, mode, error);
    if (!record || !nd_check_point("point", point, ND_MAX_POSITION, error)) {
        return false;
    }
    nd_vec3 linear = specific(record, force, mode);
    accelerate(world, body, linear,
               turning(record, nd_cross(nd_between(record->pose.position, point), linear)), mode);
    return true;
}

bool nd_body_add_torque(nd_world *world, nd_body body, nd_vec3 torque, nd_force_mode mode,
                        nd_error *error) {
    const nd_rigid_body *record = find_pushed_body(world, body, "torque", torque, mode, error);
    if (record) {
        nd_vec3 angular = specific(record, torque, mode);
        accelerate(world, body, ND_ZERO,
                   scales_with_mass(mode) ? turning(record, angular) : angular, mode);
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
