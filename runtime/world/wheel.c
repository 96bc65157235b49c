// The public API for wheels.
#include "wheel_checks.h"

#include "wheel_cast.h"

// A wheel's slip is reported against at least this speed, in m/s, so that it is 0 at rest.
#define MIN_REPORTED_SPEED 0.1f

static const nd_component_kind kind = {"wheel", "wheels", ND_MAX_WHEELS, ND_MAX_BODY_WHEELS};

nd_wheel_record *nd_find_wheel(const nd_world *world, nd_wheel wheel, nd_error *error) {
    return nd_find_component(&world->state.wheel_store.wheels, &kind, wheel.index, wheel.generation,
                             error);
}

bool nd_wheel_create(nd_world *world, nd_body body, const nd_wheel_settings *settings,
                     nd_wheel *wheel, nd_error *error) {
    nd_wheel_store *store = &world->state.wheel_store;
    nd_wheel_settings checked = *settings;
    uint32_t index = nd_check_values(nd_wheel_setting_rows, &checked, error)
                         ? nd_create_component(world, &store->wheels, &kind, body, error)
                         : ND_NONE;
    if (index != ND_NONE) {
        nd_start_wheel(store, &world->state.scene, index, &checked);
        *wheel = (nd_wheel){index, nd_wheel_at(store, index)->header.generation};
    }
    return index != ND_NONE;
}

bool nd_wheel_destroy(nd_world *world, nd_wheel wheel, nd_error *error) {
    if (!nd_find_wheel(world, wheel, error)) {
        return false;
    }
    nd_remove_wheel(&world->state.wheel_store, &world->state.scene, wheel.index);
    return true;
}

bool nd_wheel_set(nd_world *world, nd_wheel wheel, const nd_wheel_settings *settings,
                  nd_error *error) {
    nd_wheel_settings checked = *settings;
    if (!nd_find_wheel(world, wheel, error) ||
        !nd_check_values(nd_wheel_setting_rows, &checked, error)) {
        return false;
    }
    nd_change_wheel(&world->state.wheel_store, &world->state.scene, wheel.index, &checked);
    return true;
}

bool nd_wheel_next(const nd_world *world, nd_wheel *wheel) {
    return nd_next_component(&world->state.wheel_store.wheels, &wheel->index, &wheel->generation);
}

// Fills in where and how a wheel touches the ground.
static void describe_contact(const nd_rigid_body *hull, const nd_wheel_record *wheel,
                             nd_wheel_state *state) {
    const nd_wheel_settings *settings = &wheel->settings;
    nd_quat rotation = hull->pose.rotation;
    nd_wheel_shape shape = {nd_rotate(rotation, wheel->strut), nd_rotate(rotation, wheel->axle),
                            settings->radius, wheel->half_width};
    nd_vec3 hub = nd_add_scaled(nd_rotate(rotation, nd_sub(settings->at, hull->local_center)),
                                shape.strut, nd_max(wheel->compression, 0));
    state->contact_normal = state->grounded ? wheel->normal : shape.strut;
    state->contact_point = nd_offset(hull->pose.position,
                                     nd_sub(hub, nd_contact_to_hub(&shape, state->contact_normal)));
    if (!state->grounded) {
        state->speed = state->spin * settings->radius;
        return;
    }
    state->ground_subshape = wheel->ground_subshape;
    state->force = nd_scale(wheel->mean_force, hull->mass);
    state->load = wheel->mean_load * hull->mass;
    const float *speed = wheel->tyre.speed;
    float tread = wheel->tyre.spin * settings->radius,
          ground_speed = nd_max(fabsf(speed[0]), MIN_REPORTED_SPEED);
    state->speed = speed[0];
    state->slip_ratio = nd_clamp((tread - speed[0]) / nd_max(ground_speed, fabsf(tread)), -1, 1);
    state->slip_angle = (float)nd_atan2(speed[1], ground_speed);
}

static nd_wheel_state state_of(const nd_world *world, const nd_wheel_record *wheel) {
    const nd_scene *scene = &world->state.scene;
    const nd_rigid_body *hull = &scene->bodies.items[wheel->header.body];
    bool rolls = nd_is_dynamic(hull) && nd_bitset_has(&scene->awake, wheel->header.body);
    nd_wheel_state state = {
        .body = nd_handle_of(scene, wheel->header.body),
        .grounded = nd_is_dynamic(hull) && nd_find_body(world, wheel->ground, NULL),
        .compression = nd_clamp(wheel->compression, 0, wheel->settings.travel),
        .spin = rolls ? wheel->tyre.spin : 0,
    };
    if (wheel->drivetrain != ND_NONE) {
        state.drivetrain = (nd_drivetrain){
            wheel->drivetrain,
            nd_drivetrain_at(&world->state.wheel_store, wheel->drivetrain)->header.generation};
    }
    state.ground = state.grounded ? wheel->ground : (nd_body){0};
    describe_contact(hull, wheel, &state);
    return state;
}

bool nd_wheel_get(const nd_world *world, nd_wheel wheel, nd_wheel_settings *settings,
                  nd_wheel_state *state, nd_error *error) {
    const nd_wheel_record *record = nd_find_wheel(world, wheel, error);
    if (record && settings) {
        *settings = record->settings;
    }
    if (record && state) {
        *state = state_of(world, record);
    }
    return record != NULL;
}

bool nd_wheel_get_pose(const nd_world *world, nd_wheel wheel, float blend, nd_pose *pose,
                       nd_error *error) {
    const nd_wheel_record *record = nd_find_wheel(world, wheel, error);
    const nd_scene *scene = &world->state.scene;
    nd_pose hull;
    if (!record || !nd_body_get_blended_pose(world, nd_handle_of(scene, record->header.body), blend,
                                             &hull, error)) {
        return false;
    }
    const nd_wheel_settings *settings = &record->settings;
    float behind = nd_bitset_has(&scene->awake, record->header.body) ? 1 - blend : 0,
          now = nd_clamp(record->compression, 0, settings->travel),
          before = nd_clamp(record->previous_compression, 0, settings->travel),
          angle = record->angle - behind * record->tyre.spin * scene->dt;
    nd_quat rolled = nd_quat_add_rotation(ND_IDENTITY, (nd_vec3){-angle, 0, 0}),
            steered = nd_quat_add_rotation(rolled, (nd_vec3){0, -settings->steer, 0});
    nd_vec3 hub = nd_add_scaled(settings->at, record->strut, now + behind * (before - now));
    *pose = (nd_pose){
        nd_offset(hull.position, nd_rotate(hull.rotation, hub)),
        nd_quat_multiply(hull.rotation, nd_quat_multiply(settings->mount_rotation, steered))};
    return true;
}
