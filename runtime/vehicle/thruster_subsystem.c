// Thrusters and hover rigs as a subsystem of the world: the table of functions that the world
// calls.
#include "hash.h"
#include "thruster_step.h"

static void init(void *state, const nd_world_def *def) {
    (void)def;
    ((nd_thruster_store *)state)->totals =
        (nd_thruster_totals){.free_thruster = ND_NONE, .free_rig = ND_NONE};
}

static void free_state(void *state) {
    nd_thruster_store *store = state;
    nd_free(&store->thrusters);
    nd_free(&store->rigs);
    nd_free(&store->scratch.jobs);
    nd_free(&store->scratch.actuators);
    nd_free(&store->scratch.gap_rates);
}

static bool reserve_copy(void *to_state, const void *from_state) {
    nd_thruster_store *to = to_state;
    const nd_thruster_store *from = from_state;
    return nd_reserve(&to->thrusters, from->thrusters.count) &&
           nd_reserve(&to->rigs, from->rigs.count);
}

static void copy(void *to_state, const void *from_state) {
    nd_thruster_store *to = to_state;
    const nd_thruster_store *from = from_state;
    to->totals = from->totals;
    nd_copy(&to->thrusters, &from->thrusters);
    nd_copy(&to->rigs, &from->rigs);
}

static uint64_t size(const void *state) {
    const nd_thruster_store *store = state;
    return nd_bytes(&store->thrusters) + nd_bytes(&store->rigs);
}

// A throttle that a rig sets is left out, because it follows from the rest of the world's state.
static uint64_t hash(const void *state, uint64_t digest) {
    const nd_thruster_store *store = state;
    for (uint32_t i = 0; i < store->thrusters.count; i++) {
        const nd_thruster_record *thruster = &store->thrusters.items[i];
        const nd_thruster_settings *settings = &thruster->settings;
        if (thruster->generation != 0) {
            const double numbers[] = {thruster->body, thruster->rig, settings->max_force,
                                      settings->health,
                                      thruster->rig == ND_NONE ? settings->throttle : 0};
            digest = nd_hash_numbers(digest, numbers, sizeof numbers / sizeof *numbers);
            digest = nd_hash_vector(nd_hash_vector(digest, settings->at), settings->direction);
        }
    }
    return digest;
}

// Destroys the rigs and thrusters that are mounted on the body.
static void remove_body(void *state, nd_scene *scene, uint32_t body) {
    nd_thruster_store *store = state;
    const nd_rigid_body *record = &scene->bodies.items[body];
    for (uint32_t i = 0; record->attachments > 0 && i < store->rigs.count; i++) {
        if (store->rigs.items[i].generation != 0 && store->rigs.items[i].body == body) {
            nd_remove_rig(store, scene, i);
        }
    }
    for (uint32_t i = 0; record->attachments > 0 && i < store->thrusters.count; i++) {
        if (store->thrusters.items[i].generation != 0 && store->thrusters.items[i].body == body) {
            nd_remove_thruster(store, scene, i);
        }
    }
}

static bool apply_thrust(void *state, const nd_step *step) {
    return nd_apply_thrust(step->tick, state);
}

const nd_subsystem nd_thruster_subsystem = {
    .init = init,
    .free = free_state,
    .reserve_copy = reserve_copy,
    .copy = copy,
    .size = size,
    .hash = hash,
    .remove_body = remove_body,
    .prepare[ND_APPLY_FORCES] = apply_thrust,
};
