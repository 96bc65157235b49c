// The public API for drivetrains.
#include "rigid_body.h"
#include "wheel_checks.h"

static const nd_component_kind kind = {"drivetrain", "drivetrains", ND_MAX_DRIVETRAINS,
                                       ND_MAX_BODY_WHEELS};

static nd_drivetrain_record *find(const nd_world *world, nd_drivetrain drivetrain,
                                  nd_error *error) {
    return nd_find_component(&world->state.wheel_store.drivetrains, &kind, drivetrain.index,
                             drivetrain.generation, error);
}

// Checks a list, and zeroes its unused values.
static bool check_list(const nd_value_row *row, nd_drivetrain_list *list, nd_error *error) {
    if (list->count < 1 || list->count > ND_MAX_DRIVETRAIN_VALUES) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "%s must have from 1 to %d values, got %u",
                       row->name, ND_MAX_DRIVETRAIN_VALUES, list->count);
    }
    for (uint32_t i = 0; i < list->count; i++) {
        if (!(list->values[i] >= (float)row->min && list->values[i] <= (float)row->max)) {
            return nd_fail(error, ND_ERROR_ARGUMENT, "%s[%u] must be from %g to %g, got %g",
                           row->name, i + 1, row->min, row->max, list->values[i]);
        }
    }
    memset(list->values + list->count, 0, (ND_MAX_DRIVETRAIN_VALUES - list->count) * sizeof(float));
    return true;
}

// `gear_is_new` is false if the gear is the one already engaged. That one gives way to the top gear
// when there are fewer than before.
static bool check_settings(nd_drivetrain_settings *settings, bool gear_is_new, nd_error *error) {
    for (const nd_value_row *row = nd_drivetrain_setting_rows; row->name; row++) {
        if (row->kind == ND_VALUE_CUSTOM &&
            !check_list(row, nd_value_field(settings, row), error)) {
            return false;
        }
    }
    int top = (int)settings->gears.count;
    settings->gear = !gear_is_new && settings->gear > top ? top : settings->gear;
    return nd_check_range("gear", settings->gear, -1, top, error) &&
           nd_check_values(nd_drivetrain_setting_rows, settings, error);
}

bool nd_drivetrain_create(nd_world *world, nd_body body, const nd_drivetrain_settings *settings,
                          nd_drivetrain *drivetrain, nd_error *error) {
    nd_wheel_store *store = &world->state.wheel_store;
    nd_drivetrain_settings checked = *settings;
    uint32_t index = check_settings(&checked, true, error)
                         ? nd_create_component(world, &store->drivetrains, &kind, body, error)
                         : ND_NONE;
    if (index != ND_NONE) {
        nd_drivetrain_record *record = nd_drivetrain_at(store, index);
        record->settings = checked;
        record->rpm = nd_min(checked.idle_rpm, checked.max_rpm);
        *drivetrain = (nd_drivetrain){index, record->header.generation};
    }
    return index != ND_NONE;
}

bool nd_drivetrain_destroy(nd_world *world, nd_drivetrain drivetrain, nd_error *error) {
    if (!nd_drivetrain_set_wheels(world, drivetrain, NULL, 0, error)) {
        return false;
    }
    nd_components_remove(&world->state.wheel_store.drivetrains, drivetrain.index);
    return true;
}

bool nd_drivetrain_get(const nd_world *world, nd_drivetrain drivetrain,
                       nd_drivetrain_settings *settings, nd_drivetrain_state *state,
                       nd_error *error) {
    const nd_drivetrain_record *record = find(world, drivetrain, error);
    if (record && settings) {
        *settings = record->settings;
    }
    if (record && state) {
        const nd_scene *scene = &world->state.scene;
        *state =
            (nd_drivetrain_state){nd_handle_of(scene, record->header.body), record->rpm,
                                  record->torque * scene->bodies.items[record->header.body].mass};
    }
    return record != NULL;
}

bool nd_drivetrain_set(nd_world *world, nd_drivetrain drivetrain,
                       const nd_drivetrain_settings *settings, nd_error *error) {
    nd_drivetrain_record *record = find(world, drivetrain, error);
    nd_drivetrain_settings checked = *settings;
    if (!record || !check_settings(&checked, checked.gear != record->settings.gear, error)) {
        return false;
    }
    if (nd_same_values(nd_drivetrain_setting_rows, &checked, &record->settings)) {
        return true;
    }
    nd_scene *scene = &world->state.scene;
    if (checked.gear != record->settings.gear) {
        record->shift_left = checked.gear > 0 && record->settings.gear > 0 ? checked.shift_time : 0;
    }
    if (checked.differential != record->settings.differential) {
        nd_clear_transfers(&world->state.wheel_store, record->header.body);
    }
    record->settings = checked;
    nd_wake_hull(scene, record->header.body);
    return true;
}

bool nd_drivetrain_set_wheels(nd_world *world, nd_drivetrain drivetrain, const nd_wheel *wheels,
                              uint32_t count, nd_error *error) {
    const nd_drivetrain_record *record = find(world, drivetrain, error);
    for (uint32_t i = 0; record && i < count; i++) {
        const nd_wheel_record *wheel = nd_find_wheel(world, wheels[i], error);
        if (!wheel) {
            return false;
        }
        if (wheel->header.body != record->header.body) {
            return nd_fail(error, ND_ERROR_ARGUMENT, "wheel %u is not on the drivetrain's body",
                           i + 1);
        }
        if (wheel->drivetrain != ND_NONE && wheel->drivetrain != drivetrain.index) {
            return nd_fail(error, ND_ERROR_ARGUMENT,
                           "wheel %u is already turned by another drivetrain", i + 1);
        }
    }
    if (record) {
        nd_set_driven_wheels(&world->state.wheel_store, &world->state.scene, drivetrain.index,
                             wheels, count);
    }
    return record != NULL;
}

bool nd_drivetrain_next_wheel(const nd_world *world, nd_drivetrain drivetrain, nd_wheel *wheel) {
    const nd_wheel_store *store = &world->state.wheel_store;
    const nd_drivetrain_record *record = find(world, drivetrain, NULL);
    if (!record) {
        return false;
    }
    bool is_next = wheel->generation == 0;
    ND_EACH_WHEEL (i, store, record->header.body) {
        const nd_wheel_record *candidate = nd_wheel_at(store, i);
        if (is_next && candidate->drivetrain == drivetrain.index) {
            *wheel = (nd_wheel){i, candidate->header.generation};
            return true;
        }
        is_next |= candidate->header.generation == wheel->generation;
    }
    return false;
}
