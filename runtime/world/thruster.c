// The public API for thrusters.
#include "thruster_checks.h"

#include "checks.h"

nd_thruster_record *nd_find_thruster(const nd_world *world, nd_thruster thruster, nd_error *error) {
    const nd_thruster_store *store = &world->state.thruster_store;
    if (thruster.generation != 0 && thruster.index < store->thrusters.count &&
        store->thrusters.items[thruster.index].generation == thruster.generation) {
        return &store->thrusters.items[thruster.index];
    }
    nd_set_error(error, ND_ERROR_STALE_HANDLE, "the thruster has been destroyed");
    return NULL;
}

uint32_t nd_prepare_mount(nd_world *world, nd_body body, nd_error *error) {
    const nd_rigid_body *record = nd_find_body(world, body, error);
    if (record && !nd_is_dynamic(record)) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "only a dynamic body can be pushed by thrusters");
    }
    bool reserved = record && ((nd_reserve_more(&world->state.thruster_store.thrusters, 1) &&
                                nd_reserve_more(&world->state.thruster_store.rigs, 1)) ||
                               nd_out_of_memory(error));
    return reserved ? nd_take_generation(world, error) : 0;
}

nd_thruster_settings nd_thruster_defaults(void) {
    return (nd_thruster_settings){.direction = ND_UP, .health = 1};
}

static bool check_thruster(const nd_thruster_settings *settings, nd_error *error) {
    return nd_check_vector("at", settings->at, ND_MAX_SIZE, error) &&
           nd_check_vector("direction", settings->direction, ND_MAX_SIZE, error) &&
           (!nd_is_zero(nd_normalize_or(settings->direction, ND_ZERO)) ||
            nd_fail(error, ND_ERROR_ARGUMENT, "direction must not be zero")) &&
           nd_check_range("max_force", settings->max_force, 0, ND_MAX_FORCE, error) &&
           nd_check_range("throttle", settings->throttle, 0, 1, error) &&
           nd_check_range("health", settings->health, 0, 1, error);
}

// Stores a thruster's settings, and normalises the direction. One that is already a unit vector
// keeps its exact bits, so that reading the settings and setting them again changes nothing.
static void store_settings(nd_thruster_record *record, const nd_thruster_settings *settings) {
    record->settings = *settings;
    if (fabsf(nd_length_squared(settings->direction) - 1) > 4 * FLT_EPSILON) {
        record->settings.direction = nd_normalize_or(settings->direction, ND_UP);
    }
}

bool nd_thruster_create(nd_world *world, nd_body body, const nd_thruster_settings *settings,
                        nd_thruster *thruster, nd_error *error) {
    bool allowed = check_thruster(settings, error) &&
                   nd_check_limit("thrusters", world->state.thruster_store.totals.thrusters,
                                  ND_MAX_THRUSTERS, error);
    uint32_t generation = allowed ? nd_prepare_mount(world, body, error) : 0;
    if (generation != 0) {
        *thruster = (nd_thruster){nd_add_thruster(&world->state.thruster_store, &world->state.scene,
                                                  body.index, generation),
                                  generation};
        store_settings(&world->state.thruster_store.thrusters.items[thruster->index], settings);
    }
    return generation != 0;
}

bool nd_thruster_destroy(nd_world *world, nd_thruster thruster, nd_error *error) {
    if (!nd_find_thruster(world, thruster, error)) {
        return false;
    }
    nd_remove_thruster(&world->state.thruster_store, &world->state.scene, thruster.index);
    return true;
}

bool nd_thruster_next(const nd_world *world, nd_thruster *thruster) {
    const nd_thruster_record *records = world->state.thruster_store.thrusters.items;
    uint32_t i = thruster->generation == 0 ? 0 : thruster->index + 1;
    while (i < world->state.thruster_store.thrusters.count && records[i].generation == 0) {
        i++;
    }
    if (i >= world->state.thruster_store.thrusters.count) {
        return false;
    }
    *thruster = (nd_thruster){i, records[i].generation};
    return true;
}

bool nd_thruster_get(const nd_world *world, nd_thruster thruster, nd_thruster_settings *settings,
                     nd_thruster_state *state, nd_error *error) {
    const nd_thruster_record *record = nd_find_thruster(world, thruster, error);
    if (record && settings) {
        *settings = record->settings;
    }
    if (record && state) {
        nd_hover hover =
            record->rig == ND_NONE
                ? (nd_hover){0}
                : (nd_hover){record->rig,
                             world->state.thruster_store.rigs.items[record->rig].generation};
        *state = (nd_thruster_state){
            nd_handle_of(&world->state.scene, record->body), hover,
            nd_max_thrust(&world->state.thruster_store, &world->state.scene, record), record->force,
            record->gap};
    }
    return record != NULL;
}

bool nd_thruster_set(nd_world *world, nd_thruster thruster, const nd_thruster_settings *settings,
                     nd_error *error) {
    nd_thruster_record *record = nd_find_thruster(world, thruster, error);
    if (!record || !check_thruster(settings, error)) {
        return false;
    }
    store_settings(record, settings);
    return true;
}
