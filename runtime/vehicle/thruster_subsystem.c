// Thrusters, hover rigs and flight controllers as a subsystem of the world: the table of functions
// that the world calls.
#include "hash.h"
#include "thruster_step.h"
#include "value_rows.h"

const nd_value_row nd_flight_setting_rows[] = {
    {ND_VALUE(nd_flight_settings, enabled), .kind = ND_VALUE_FLAG},
    {0},
};

static void init(void *state, const nd_world_def *def) {
    (void)def;
    nd_thruster_store *store = state;
    store->totals = (nd_thruster_totals){.free_thruster = ND_NONE, .free_rig = ND_NONE};
    nd_components_init(&store->flights, sizeof(nd_flight_record));
}

static void free_state(void *state) {
    nd_thruster_store *store = state;
    nd_free(&store->thrusters);
    nd_free(&store->rigs);
    nd_components_free(&store->flights);
    nd_free(&store->scratch.jobs);
    nd_free(&store->scratch.actuators);
    nd_free(&store->scratch.gap_rates);
    nd_free(&store->scratch.flight_jobs);
    nd_free(&store->scratch.shares);
}

static bool reserve_copy(void *to_state, const void *from_state) {
    nd_thruster_store *to = to_state;
    const nd_thruster_store *from = from_state;
    return nd_reserve(&to->thrusters, from->thrusters.count) &&
           nd_reserve(&to->rigs, from->rigs.count) &&
           nd_components_reserve_copy(&to->flights, &from->flights);
}

static void copy(void *to_state, const void *from_state) {
    nd_thruster_store *to = to_state;
    const nd_thruster_store *from = from_state;
    to->totals = from->totals;
    nd_copy(&to->thrusters, &from->thrusters);
    nd_copy(&to->rigs, &from->rigs);
    nd_components_copy(&to->flights, &from->flights);
}

static uint64_t size(const void *state) {
    const nd_thruster_store *store = state;
    return nd_bytes(&store->thrusters) + nd_bytes(&store->rigs) +
           nd_components_size(&store->flights);
}

static uint64_t hash_flights(const nd_thruster_store *store, uint64_t digest) {
    for (uint32_t i = 0; i < store->flights.count; i++) {
        const nd_flight_record *flight = nd_flight_at(store, i);
        if (flight->header.generation == 0) {
            continue;
        }
        digest = nd_hash_values(nd_hash_word(digest, flight->header.body), nd_flight_setting_rows,
                                &flight->settings);
        digest = nd_hash_vector(nd_hash_vector(digest, flight->state.demanded_force),
                                flight->state.demanded_torque);
        for (uint32_t k = flight->first_thruster; k != ND_NONE;
             k = store->thrusters.items[k].next) {
            digest = nd_hash_word(digest, k);
        }
    }
    return digest;
}

// A throttle that a driver sets is left out, because it follows from the rest of the world's state.
static uint64_t hash(const void *state, uint64_t digest) {
    const nd_thruster_store *store = state;
    for (uint32_t i = 0; i < store->thrusters.count; i++) {
        const nd_thruster_record *thruster = &store->thrusters.items[i];
        const nd_thruster_settings *settings = &thruster->settings;
        if (thruster->generation != 0) {
            const double numbers[] = {
                thruster->body, thruster->driver.rig, settings->max_force, settings->health,
                nd_same_driver(thruster->driver, ND_NO_DRIVER) ? settings->throttle : 0};
            digest = nd_hash_numbers(digest, numbers, sizeof numbers / sizeof *numbers);
            digest = nd_hash_vector(nd_hash_vector(digest, settings->at), settings->direction);
            if (settings->torque_ratio != 0) {
                digest = nd_hash_number(digest, settings->torque_ratio);
            }
        }
    }
    return hash_flights(store, digest);
}

// Destroys the flight controllers, rigs and thrusters that are mounted on the body.
static void remove_body(void *state, nd_scene *scene, uint32_t body) {
    nd_thruster_store *store = state;
    const nd_rigid_body *record = &scene->bodies.items[body];
    while (nd_first_component(&store->flights, body) != ND_NONE) {
        nd_remove_flight(store, nd_first_component(&store->flights, body));
    }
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
