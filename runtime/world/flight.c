// The public API for flight controllers.
#include "component_checks.h"
#include "thruster_checks.h"

static const nd_component_kind flight_kind = {"flight controller", "flight controllers",
                                              ND_MAX_FLIGHTS, ND_MAX_BODY_FLIGHTS};

static nd_flight_record *find_flight(const nd_world *world, nd_flight flight, nd_error *error) {
    return nd_find_component(&world->state.thruster_store.flights, &flight_kind, flight.index,
                             flight.generation, error);
}

nd_flight_settings nd_flight_defaults(void) {
    return (nd_flight_settings){.enabled = true};
}

bool nd_flight_create(nd_world *world, nd_body body, const nd_flight_settings *settings,
                      nd_flight *flight, nd_error *error) {
    nd_thruster_store *store = &world->state.thruster_store;
    uint32_t index = nd_create_component(world, &store->flights, &flight_kind, body, error);
    if (index == ND_NONE) {
        return false;
    }
    nd_flight_record *record = nd_flight_at(store, index);
    record->first_thruster = ND_NONE;
    record->settings = *settings;
    record->state.body = body;
    *flight = (nd_flight){index, record->header.generation};
    return true;
}

bool nd_flight_destroy(nd_world *world, nd_flight flight, nd_error *error) {
    if (!find_flight(world, flight, error)) {
        return false;
    }
    nd_remove_flight(&world->state.thruster_store, flight.index);
    return true;
}

bool nd_flight_get(const nd_world *world, nd_flight flight, nd_flight_settings *settings,
                   nd_flight_state *state, nd_error *error) {
    const nd_flight_record *record = find_flight(world, flight, error);
    if (record && settings) {
        *settings = record->settings;
    }
    if (record && state) {
        *state = record->state;
    }
    return record != NULL;
}

bool nd_flight_set(nd_world *world, nd_flight flight, const nd_flight_settings *settings,
                   nd_error *error) {
    nd_flight_record *record = find_flight(world, flight, error);
    if (record) {
        record->settings = *settings;
    }
    return record != NULL;
}

bool nd_flight_next(const nd_world *world, nd_flight *flight) {
    return nd_next_component(&world->state.thruster_store.flights, &flight->index,
                             &flight->generation);
}

bool nd_flight_demand(nd_world *world, nd_flight flight, nd_vec3 force, nd_vec3 torque,
                      nd_error *error) {
    nd_flight_record *record = find_flight(world, flight, error);
    if (!record || !nd_check_vector("force", force, ND_MAX_FORCE, error) ||
        !nd_check_vector("torque", torque, ND_MAX_FORCE, error)) {
        return false;
    }
    record->state.demanded_force = force;
    record->state.demanded_torque = torque;
    return true;
}

bool nd_flight_set_thrusters(nd_world *world, nd_flight flight, const nd_thruster *thrusters,
                             uint32_t count, nd_error *error) {
    const nd_flight_record *record = find_flight(world, flight, error);
    nd_thruster_driver driver = {.rig = ND_NONE, .flight = flight.index};
    if (!record || !nd_check_driven(world, record->header.body, driver, thrusters, count, error)) {
        return false;
    }
    nd_set_driven_thrusters(&world->state.thruster_store, driver, thrusters, count);
    return true;
}

bool nd_flight_next_thruster(const nd_world *world, nd_flight flight, nd_thruster *thruster) {
    const nd_flight_record *record = find_flight(world, flight, NULL);
    return record && nd_next_driven(world, (nd_thruster_driver){ND_NONE, flight.index},
                                    record->first_thruster, thruster);
}

nd_flight nd_thruster_get_flight(const nd_world *world, nd_thruster thruster) {
    const nd_thruster_record *record = nd_find_thruster(world, thruster, NULL);
    uint32_t index = record ? record->driver.flight : ND_NONE;
    return index == ND_NONE
               ? (nd_flight){0}
               : (nd_flight){index,
                             nd_flight_at(&world->state.thruster_store, index)->header.generation};
}
