// The public API that creates bodies, and reads and sets their settings, poses and velocities.
#include "body_settings.h"
#include "checks.h"
#include "mass_properties.h"
#include "morph.h"
#include "rigid_body.h"

static bool check_velocity(nd_body_type type, nd_velocity velocity, nd_error *error) {
    if (type == ND_BODY_STATIC && !(nd_is_zero(velocity.linear) && nd_is_zero(velocity.angular))) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "a static body cannot have a velocity: make it kinematic");
    }
    return nd_check_vector("velocity", velocity.linear, ND_MAX_SPEED, error) &&
           nd_check_vector("angular_velocity", velocity.angular, ND_MAX_SPIN, error);
}

bool nd_body_create(nd_world *world, const nd_body_def *def, nd_body *body, nd_error *error) {
    nd_body_def checked = *def;
    if (!nd_check_body_settings(world, &def->settings, error) ||
        !nd_check_pose(&checked.pose, error) ||
        !check_velocity(def->settings.type, def->velocity, error) ||
        !nd_check_limit("bodies", world->state.scene.totals.bodies, ND_MAX_BODIES, error)) {
        return false;
    }
    if (!nd_state_reserve_body(&world->state)) {
        return nd_out_of_memory(error);
    }
    uint32_t generation = nd_take_generation(world, error);
    if (generation != 0) {
        *body = (nd_body){nd_add_body(&world->state.scene, &checked, generation), generation};
    }
    return generation != 0;
}

bool nd_body_destroy(nd_world *world, nd_body body, nd_error *error) {
    if (!nd_find_body(world, body, error)) {
        return false;
    }
    nd_state_remove_body(&world->state, body.index);
    return true;
}

bool nd_body_is_valid(const nd_world *world, nd_body body) {
    return nd_find_body(world, body, NULL) != NULL;
}

bool nd_body_next(const nd_world *world, nd_body *body) {
    for (uint32_t i = body->generation == 0 ? 0 : body->index + 1;
         i < world->state.scene.bodies.count; i++) {
        if (world->state.scene.bodies.items[i].generation != 0) {
            *body = (nd_body){i, world->state.scene.bodies.items[i].generation};
            return true;
        }
    }
    return false;
}

bool nd_body_get_settings(const nd_world *world, nd_body body, nd_body_settings *settings,
                          nd_error *error) {
    const nd_rigid_body *record = nd_find_body(world, body, error);
    if (record) {
        *settings = record->settings;
    }
    return record != NULL;
}

// A character controls the type and shape of its body, and some other settings, so those cannot be
// changed directly.
static bool check_character_body(const nd_body_settings *old, const nd_body_settings *settings,
                                 nd_error *error) {
    return (settings->type == old->type && settings->shape == old->shape && settings->mass > 0 &&
            settings->friction == 0 && settings->drag == 0 && !settings->sensor &&
            !settings->surface && !settings->custom_center && settings->lock_position == 0 &&
            settings->lock_rotation == old->lock_rotation) ||
           nd_fail(error, ND_ERROR_ARGUMENT,
                   "a character's body keeps its type, shape, density, friction, drag, locks and "
                   "centre of mass, has no surface, and is no sensor: change the character's model "
                   "or metrics");
}

bool nd_body_set_settings(nd_world *world, nd_body body, const nd_body_settings *settings,
                          nd_error *error) {
    const nd_rigid_body *record = nd_find_body(world, body, error);
    if (!record || !nd_check_body_settings(world, settings, error)) {
        return false;
    }
    if (record->character != ND_NONE) {
        if (!check_character_body(&record->settings, settings, error)) {
            return false;
        }
        world->state.character_store.characters.items[record->character].settings.mass =
            settings->mass;
    }
    nd_change_settings(&world->state.scene, body.index, settings);
    return true;
}

bool nd_body_get_state(const nd_world *world, nd_body body, nd_body_state *state, nd_error *error) {
    const nd_rigid_body *record = nd_find_body(world, body, error);
    if (record) {
        *state = (nd_body_state){nd_origin_pose(record, record->pose), record->velocity,
                                 record->pose.position, record->mass,
                                 nd_bitset_has(&world->state.scene.awake, body.index)};
    }
    return record != NULL;
}

bool nd_body_get_mass_properties(const nd_world *world, nd_body body,
                                 nd_mass_properties *properties, nd_error *error) {
    const nd_rigid_body *record = nd_find_body(world, body, error);
    if (!record) {
        return false;
    }
    const nd_body_settings *settings = &record->settings;
    *properties = (nd_mass_properties){record->mass, nd_settings_center(settings),
                                       .inertia_rotation = ND_IDENTITY};
    if (nd_is_dynamic(record)) {
        nd_principal_inertia principal = nd_settings_inertia(settings);
        properties->inertia = nd_is_zero(settings->inertia)
                                  ? nd_scale(principal.moments, record->mass)
                                  : settings->inertia;
        properties->inertia_rotation = principal.rotation;
    }
    return true;
}

// Returns the pose of a body's centre of mass part-way through the last tick.
static nd_pose blend_pose(const nd_rigid_body *record, float blend) {
    nd_pose before = record->previous_pose, now = record->pose;
    if (blend < 1) {
        // Normalised linear interpolation, the shorter way round.
        nd_quat a = before.rotation, b = now.rotation;
        float weight = nd_quat_dot(a, b) < 0 ? blend - 1 : 1 - blend;
        now.rotation =
            nd_quat_normalize((nd_quat){a.x * weight + b.x * blend, a.y * weight + b.y * blend,
                                        a.z * weight + b.z * blend, a.w * weight + b.w * blend});
        now.position = nd_offset(
            now.position, nd_scale(nd_displacement(now.position, before.position), 1 - blend));
    }
    return now;
}

// A seated character goes round with its seat. Blended by itself, it would cut the corner.
static nd_pose blend_with_seat(const nd_rigid_body *rider, const nd_rigid_body *seat, float blend) {
    nd_pose frame = blend_pose(seat, blend);
    nd_quat turn = nd_quat_multiply(frame.rotation, nd_quat_inverse(seat->pose.rotation));
    nd_vec3 arm = nd_displacement(seat->pose.position, rider->pose.position);
    return (nd_pose){nd_offset(frame.position, nd_rotate(turn, arm)),
                     nd_quat_multiply(turn, rider->pose.rotation)};
}

bool nd_body_get_blended_pose(const nd_world *world, nd_body body, float blend, nd_pose *pose,
                              nd_error *error) {
    const nd_rigid_body *record = nd_find_body(world, body, error);
    if (!record || !nd_check_range("blend", blend, 0, 1, error)) {
        return false;
    }
    const nd_rigid_body *seat = &world->state.scene.bodies.items[record->seat.index];
    *pose = nd_origin_pose(record, nd_is_seated(record) && blend < 1
                                       ? blend_with_seat(record, seat, blend)
                                       : blend_pose(record, blend));
    return true;
}

bool nd_body_set_pose(nd_world *world, nd_body body, nd_pose pose, nd_error *error) {
    if (!nd_find_body(world, body, error) || !nd_check_pose(&pose, error)) {
        return false;
    }
    nd_state_teleport_body(&world->state, body.index, pose);
    return true;
}

bool nd_body_set_velocity(nd_world *world, nd_body body, nd_velocity velocity, nd_error *error) {
    nd_rigid_body *record = nd_find_body(world, body, error);
    if (!record || !check_velocity(record->settings.type, velocity, error)) {
        return false;
    }
    record->velocity = velocity;
    record->target_state = ND_TARGET_NONE;
    nd_activate_body(&world->state.scene, body.index);
    return true;
}

bool nd_body_wake(nd_world *world, nd_body body, nd_error *error) {
    if (!nd_find_body(world, body, error)) {
        return false;
    }
    nd_activate_body(&world->state.scene, body.index);
    return true;
}

bool nd_body_move_to(nd_world *world, nd_body body, nd_pose pose, nd_error *error) {
    nd_rigid_body *record = nd_find_body(world, body, error);
    if (!record || !nd_check_pose(&pose, error)) {
        return false;
    }
    if (record->character != ND_NONE) {
        return nd_fail(
            error, ND_ERROR_ARGUMENT,
            "a character's body is moved by driving the character, or by setting its position");
    }
    if (record->settings.type != ND_BODY_KINEMATIC) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "only a kinematic body can be moved to a pose; others are teleported by "
                       "setting theirs");
    }
    float rate = (float)world->state.scene.rate;
    nd_velocity velocity = {
        nd_scale(nd_displacement(record->pose.position, pose.position), rate),
        nd_scale(nd_quat_difference(record->pose.rotation, pose.rotation), rate)};
    if (!nd_is_within(velocity.linear, ND_MAX_SPEED)) {
        return nd_fail(
            error, ND_ERROR_ARGUMENT,
            "getting there in one tick needs more than %g m/s: set the position to teleport",
            ND_MAX_SPEED);
    }
    record->velocity = velocity;
    record->target = pose;
    record->target_state = ND_TARGET_PENDING;
    nd_activate_body(&world->state.scene, body.index);
    return true;
}

bool nd_world_morph(nd_world *world, nd_shape *form, nd_error *error) {
    if (form->kind != ND_SHAPE_HEIGHTFIELD) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "only a heightfield can be morphed");
    }
    return nd_begin_morph((nd_tick){&world->state.scene, &world->work}, form) ||
           nd_out_of_memory(error);
}
