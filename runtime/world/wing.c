// The public API for wings and the air.
#include "airfoil.h"
#include "component_checks.h"
#include "rigid_body.h"

#define MAX_AIR_DENSITY 1e5 // In kg/m^3: more than that of any liquid.
#define MAX_ANGLE 1e3       // In radians.

static const nd_component_kind wing_kind = {"wing", "wings", ND_MAX_WINGS, ND_MAX_BODY_WINGS};

static nd_wing_record *find_wing(const nd_world *world, nd_wing wing, nd_error *error) {
    return nd_find_component(&world->state.wing_store.wings, &wing_kind, wing.index,
                             wing.generation, error);
}

// A sleeping body is still, so its wings give a force only in a wind.
static void wake_in_wind(nd_world *world, const nd_wing_record *wing) {
    nd_scene *scene = &world->state.scene;
    if (!nd_is_zero(world->state.wing_store.air.wind) &&
        nd_is_dynamic(&scene->bodies.items[wing->header.body])) {
        nd_activate_body(scene, wing->header.body);
    }
}

static void wake_all_in_wind(nd_world *world) {
    for (nd_wing wing = {0}; nd_wing_next(world, &wing);) {
        wake_in_wind(world, nd_wing_at(&world->state.wing_store, wing.index));
    }
}

nd_air nd_world_get_air(const nd_world *world) {
    return world->state.wing_store.air;
}

bool nd_world_set_air(nd_world *world, nd_air air, nd_error *error) {
    if (!nd_check_vector("wind", air.wind, ND_MAX_SPEED, error) ||
        !nd_check_range("air_density", air.density, 0, MAX_AIR_DENSITY, error)) {
        return false;
    }
    nd_air *live = &world->state.wing_store.air;
    if (air.density != live->density || !nd_is_zero(nd_sub(air.wind, live->wind))) {
        wake_all_in_wind(world); // The old wind may have been holding something up.
        *live = air;
        wake_all_in_wind(world);
    }
    return true;
}

nd_wing_settings nd_wing_defaults(void) {
    return (nd_wing_settings){.normal = ND_UP,
                              .forward = {0, 0, -1},
                              .area = 1,
                              .aspect_ratio = 6,
                              .stall_angle = 0.26f,
                              .zero_lift_drag = 0.015f,
                              .efficiency = 0.85f,
                              .flap = 0.25f};
}

bool nd_wing_create(nd_world *world, nd_body body, const nd_wing_settings *settings, nd_wing *wing,
                    nd_error *error) {
    nd_wing_store *store = &world->state.wing_store;
    nd_wing_settings checked = *settings;
    uint32_t index = nd_check_values(nd_wing_setting_rows, &checked, error)
                         ? nd_create_component(world, &store->wings, &wing_kind, body, error)
                         : ND_NONE;
    if (index == ND_NONE) {
        return false;
    }
    nd_wing_record *record = nd_wing_at(store, index);
    record->settings = checked;
    record->state.body = body;
    wake_in_wind(world, record);
    *wing = (nd_wing){index, record->header.generation};
    return true;
}

bool nd_wing_destroy(nd_world *world, nd_wing wing, nd_error *error) {
    const nd_wing_record *record = find_wing(world, wing, error);
    if (record) {
        wake_in_wind(world, record);
        nd_components_remove(&world->state.wing_store.wings, wing.index);
    }
    return record != NULL;
}

bool nd_wing_get(const nd_world *world, nd_wing wing, nd_wing_settings *settings,
                 nd_wing_state *state, nd_error *error) {
    const nd_wing_record *record = find_wing(world, wing, error);
    if (record && settings) {
        *settings = record->settings;
    }
    if (record && state) {
        *state = record->state;
    }
    return record != NULL;
}

bool nd_wing_set(nd_world *world, nd_wing wing, const nd_wing_settings *settings, nd_error *error) {
    nd_wing_record *record = find_wing(world, wing, error);
    nd_wing_settings checked = *settings;
    if (!record || !nd_check_values(nd_wing_setting_rows, &checked, error)) {
        return false;
    }
    // A script sets its control surfaces in every tick, which must not keep a parked plane awake.
    if (!nd_is_zero(world->state.wing_store.air.wind) &&
        nd_hash_values(0, nd_wing_setting_rows, &checked) !=
            nd_hash_values(0, nd_wing_setting_rows, &record->settings)) {
        wake_in_wind(world, record);
    }
    record->settings = checked;
    return true;
}

bool nd_wing_next(const nd_world *world, nd_wing *wing) {
    return nd_next_component(&world->state.wing_store.wings, &wing->index, &wing->generation);
}

bool nd_wing_get_coefficients(const nd_world *world, nd_wing wing, float angle_of_attack,
                              nd_wing_coefficients *coefficients, nd_error *error) {
    const nd_wing_record *record = find_wing(world, wing, error);
    if (!record || !nd_check_range("angle", angle_of_attack, -MAX_ANGLE, MAX_ANGLE, error)) {
        return false;
    }
    const nd_wing_settings *settings = &record->settings;
    float separation = nd_separation_at(settings, angle_of_attack, settings->deflection);
    nd_polar_point point = nd_polar_at(settings, angle_of_attack, settings->deflection, separation);
    *coefficients =
        (nd_wing_coefficients){point.lift, point.pressure_drag + settings->zero_lift_drag};
    return true;
}
