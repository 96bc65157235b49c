// The public API of water.
#include "component_checks.h"
#include "submersion.h"
#include "water_forces.h"
#include "water_query.h"

static const nd_component_kind kind = {"water", "waters", ND_MAX_WATERS, 0};

static nd_water_record *find_water(const nd_world *world, nd_water water, nd_error *error) {
    return nd_find_component(&world->state.water_store.waters, &kind, water.index, water.generation,
                             error);
}

nd_water_settings nd_water_defaults(void) {
    return (nd_water_settings){.rotation = ND_IDENTITY,
                               .density = 1000,
                               .drag = 1,
                               .wave_length = 20,
                               .wave_direction = {1, 0, 0},
                               .wave_chop = 0.4f,
                               .color = {0.1f, 0.4f, 0.52f}};
}

static bool check_settings(const nd_world *world, nd_water_settings *settings, nd_error *error) {
    if (!settings->volume || nd_is_triangle_shape(settings->volume)) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "volume must be a solid shape: a mesh or a heightfield has no inside");
    }
    nd_color color = settings->color;
    return (settings->body.generation == 0 || nd_find_body(world, settings->body, error)) &&
           nd_check_range("color", color.red, 0, 1, error) &&
           nd_check_range("color", color.green, 0, 1, error) &&
           nd_check_range("color", color.blue, 0, 1, error) &&
           nd_check_range("transparency", settings->transparency, 0, 1, error) &&
           nd_check_values(nd_water_setting_rows, settings, error);
}

static void store_settings(nd_world *world, uint32_t index, const nd_water_settings *settings) {
    nd_world_state *state = &world->state;
    nd_set_water(&state->water_store, &state->scene, &state->field_store, index, settings);
}

bool nd_water_create(nd_world *world, const nd_water_settings *settings, nd_water *water,
                     nd_error *error) {
    nd_water_store *store = &world->state.water_store;
    nd_water_settings checked = *settings;
    if (!check_settings(world, &checked, error)) {
        return false;
    }
    if (!nd_water_store_reserve(store)) {
        return nd_out_of_memory(error);
    }
    uint32_t index = nd_create_component(world, &store->waters, &kind, (nd_body){0}, error);
    if (index == ND_NONE) {
        return false;
    }
    store_settings(world, index, &checked);
    *water = (nd_water){index, nd_water_record_at(store, index)->header.generation};
    return true;
}

bool nd_water_destroy(nd_world *world, nd_water water, nd_error *error) {
    if (!find_water(world, water, error)) {
        return false;
    }
    nd_remove_water(&world->state.water_store, &world->state.scene, water.index);
    return true;
}

bool nd_water_get(const nd_world *world, nd_water water, nd_water_settings *settings,
                  nd_water_state *state, nd_error *error) {
    const nd_water_record *record = find_water(world, water, error);
    if (record && settings) {
        *settings = record->settings;
    }
    if (record && state) {
        float rate = nd_has_waves(record) ? record->clock.rate : 0;
        state->wave_period =
            rate > 0 ? sqrtf(2 * (float)ND_PI * record->settings.wave_length) / rate : INFINITY;
    }
    return record != NULL;
}

bool nd_water_set(nd_world *world, nd_water water, const nd_water_settings *settings,
                  nd_error *error) {
    nd_water_settings checked = *settings;
    if (!find_water(world, water, error) || !check_settings(world, &checked, error)) {
        return false;
    }
    store_settings(world, water.index, &checked);
    return true;
}

bool nd_water_next(const nd_world *world, nd_water *water) {
    return nd_next_component(&world->state.water_store.waters, &water->index, &water->generation);
}

// Without gravity there is no up, and depths are measured along +Y.
static nd_vec3 up_from(nd_gravity gravity) {
    return nd_normalize_or(nd_negate(gravity.acceleration), ND_UP);
}

bool nd_world_water_at(const nd_world *world, nd_point point, nd_water_sample *sample,
                       nd_error *error) {
    nd_gravity gravity;
    if (!nd_world_gravity_at(world, point, &gravity, error)) {
        return false;
    }
    nd_water_at(&world->state.water_store, &world->state.scene, point, up_from(gravity), sample);
    return true;
}

bool nd_body_get_submerged(const nd_world *world, nd_body body, float *fraction, nd_error *error) {
    nd_gravity gravity;
    if (!nd_body_get_gravity(world, body, &gravity, error)) {
        return false;
    }
    *fraction = nd_submerged_fraction(&world->state.water_store, &world->state.scene, body.index,
                                      up_from(gravity));
    return true;
}

bool nd_body_get_water_forces(const nd_world *world, nd_body body, nd_water_forces *forces,
                              nd_error *error) {
    const nd_rigid_body *record = nd_find_body(world, body, error);
    *forces = (nd_water_forces){0};
    if (!record || !nd_feels_water(record)) {
        return record != NULL;
    }
    nd_water_load load =
        nd_find_water_load(&world->state.water_store, &world->state.scene, body.index);
    if (load.displaced_mass > 0) {
        *forces =
            (nd_water_forces){load.displaced_mass, nd_offset(record->pose.position, load.center),
                              load.buoyancy, nd_sub(load.force, load.buoyancy), load.torque};
    }
    return true;
}

bool nd_water_get_placement(const nd_world *world, nd_water water, float blend, nd_point origin,
                            nd_water_placement *placement, nd_error *error) {
    const nd_water_record *record = find_water(world, water, error);
    nd_pose frame = {.rotation = ND_IDENTITY};
    if (!record || !nd_check_range("blend", blend, 0, 1, error) ||
        !nd_check_point("origin", origin, 2 * ND_MAX_POSITION, error) ||
        (record->settings.body.generation != 0 &&
         !nd_body_get_blended_pose(world, record->settings.body, blend, &frame, error))) {
        return false;
    }
    *placement = (nd_water_placement){.pose = nd_water_pose(record, &frame)};
    if (nd_has_waves(record)) {
        nd_make_waves(&record->settings, record->clock, &frame, (blend - 1) * world->state.scene.dt,
                      origin, placement->waves);
    }
    return true;
}
