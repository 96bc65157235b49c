// The public calls for thrusters and hover rigs: they check their arguments and pass them on.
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
    bool room = record && ((nd_reserve_more(&world->state.thruster_store.thrusters, 1) &&
                            nd_reserve_more(&world->state.thruster_store.rigs, 1)) ||
                           nd_out_of_memory(error));
    return room ? nd_take_generation(world, error) : 0;
}

nd_thruster_settings nd_thruster_defaults(void) {
    return (nd_thruster_settings){.direction = ND_UP, .health = 1};
}

static bool check_thruster(const nd_thruster_settings *s, nd_error *error) {
    return nd_check_vector("at", s->at, ND_MAX_SIZE, error) &&
           nd_check_vector("direction", s->direction, ND_MAX_SIZE, error) &&
           (!nd_is_zero(nd_normalize_or(s->direction, ND_ZERO)) ||
            nd_fail(error, ND_ERROR_ARGUMENT, "direction must not be zero")) &&
           nd_check_range("max_force", s->max_force, 0, ND_MAX_FORCE, error) &&
           nd_check_range("throttle", s->throttle, 0, 1, error) &&
           nd_check_range("health", s->health, 0, 1, error);
}

// A direction that has length 1 already is left to the bit, so that setting it back changes
// nothing.
static void adopt_thruster(nd_thruster_record *record, const nd_thruster_settings *settings) {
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
        adopt_thruster(&world->state.thruster_store.thrusters.items[thruster->index], settings);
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
    const nd_thruster_record *t = nd_find_thruster(world, thruster, error);
    if (t && settings) {
        *settings = t->settings;
    }
    if (t && state) {
        nd_hover hover =
            t->rig == ND_NONE
                ? (nd_hover){0}
                : (nd_hover){t->rig, world->state.thruster_store.rigs.items[t->rig].generation};
        *state = (nd_thruster_state){
            nd_handle_of(&world->state.scene, t->body), hover,
            nd_max_thrust(&world->state.thruster_store, &world->state.scene, t), t->force, t->gap};
    }
    return t != NULL;
}

bool nd_thruster_set(nd_world *world, nd_thruster thruster, const nd_thruster_settings *settings,
                     nd_error *error) {
    nd_thruster_record *record = nd_find_thruster(world, thruster, error);
    if (!record || !check_thruster(settings, error)) {
        return false;
    }
    adopt_thruster(record, settings);
    return true;
}
