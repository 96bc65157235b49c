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

// Returns what stops `driver` from taking a thruster, as the end of a sentence, or NULL.
static const char *reason_against(const nd_thruster_record *record, uint32_t body,
                                  nd_thruster_driver driver) {
    if (record->body != body) {
        return "is on another body";
    }
    if (record->driver.rig != ND_NONE && record->driver.rig != driver.rig) {
        return driver.rig != ND_NONE ? "is driven by another rig" : "is driven by a hover rig";
    }
    if (record->driver.flight != ND_NONE && record->driver.flight != driver.flight) {
        return driver.rig != ND_NONE ? "is driven by a flight controller"
                                     : "is driven by another flight controller";
    }
    return NULL;
}

bool nd_check_driven(const nd_world *world, uint32_t body, nd_thruster_driver driver,
                     const nd_thruster *thrusters, uint32_t count, nd_error *error) {
    if (count > ND_MAX_HOVER_THRUSTERS) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "a %s can drive at most %d thrusters, got %u",
                       driver.rig != ND_NONE ? "hover rig" : "flight controller",
                       ND_MAX_HOVER_THRUSTERS, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        const nd_thruster_record *record = nd_find_thruster(world, thrusters[i], error);
        if (!record) {
            return false;
        }
        const char *problem = reason_against(record, body, driver);
        for (uint32_t k = 0; k < i; k++) {
            problem = thrusters[k].index == thrusters[i].index ? "is listed twice" : problem;
        }
        if (problem) {
            return nd_fail(error, ND_ERROR_ARGUMENT, "thruster %u %s", i + 1, problem);
        }
    }
    return true;
}

bool nd_next_driven(const nd_world *world, nd_thruster_driver driver, uint32_t first,
                    nd_thruster *thruster) {
    const nd_thruster_record *last = nd_find_thruster(world, *thruster, NULL);
    uint32_t next = thruster->generation == 0                      ? first
                    : last && nd_same_driver(last->driver, driver) ? last->next
                                                                   : ND_NONE;
    if (next != ND_NONE) {
        *thruster =
            (nd_thruster){next, world->state.thruster_store.thrusters.items[next].generation};
    }
    return next != ND_NONE;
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
           nd_check_range("health", settings->health, 0, 1, error) &&
           nd_check_range("torque_ratio", settings->torque_ratio, -ND_MAX_SIZE, ND_MAX_SIZE, error);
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
            record->driver.rig == ND_NONE
                ? (nd_hover){0}
                : (nd_hover){record->driver.rig,
                             world->state.thruster_store.rigs.items[record->driver.rig].generation};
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
