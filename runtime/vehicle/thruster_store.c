// Adds and removes thrusters, hover rigs and flight controllers, and links each driver to its
// thrusters.
#include "thruster_store.h"

// A default `max_force` is based on the body's weight under at least this gravity, in m/s^2.
#define MIN_GRAVITY 9.81f

uint32_t nd_add_thruster(nd_thruster_store *store, nd_scene *scene, uint32_t body,
                         uint32_t generation) {
    uint32_t index = store->totals.free_thruster;
    if (index == ND_NONE) {
        index = store->thrusters.count++;
    } else {
        store->totals.free_thruster = store->thrusters.items[index].next;
    }
    store->thrusters.items[index] =
        (nd_thruster_record){generation, body, ND_NO_DRIVER, .gap = INFINITY, .ground = ND_NONE};
    store->totals.thrusters++;
    scene->bodies.items[body].attachments++;
    return index;
}

uint32_t nd_add_rig(nd_thruster_store *store, nd_scene *scene, uint32_t body, uint32_t generation) {
    uint32_t index = store->totals.free_rig;
    if (index == ND_NONE) {
        index = store->rigs.count++;
    } else {
        store->totals.free_rig = store->rigs.items[index].first_thruster;
    }
    nd_rigid_body *record = &scene->bodies.items[body];
    store->rigs.items[index] =
        (nd_hover_rig){generation, body, ND_NONE,
                       .state = {nd_handle_of(scene, body), .gap = INFINITY,
                                 .ground_normal = nd_rotate(record->pose.rotation, ND_UP)}};
    store->totals.rigs++;
    record->attachments++;
    return index;
}

// Where a driver keeps the start and the length of its list of thrusters.
typedef struct driven_list {
    uint32_t *first, *count;
} driven_list;

static driven_list list_of(nd_thruster_store *store, nd_thruster_driver driver) {
    if (driver.rig != ND_NONE) {
        nd_hover_rig *rig = &store->rigs.items[driver.rig];
        return (driven_list){&rig->first_thruster, &rig->thruster_count};
    }
    nd_flight_record *flight = nd_flight_at(store, driver.flight);
    return (driven_list){&flight->first_thruster, &flight->thruster_count};
}

void nd_remove_thruster(nd_thruster_store *store, nd_scene *scene, uint32_t index) {
    nd_thruster_record *thrusters = store->thrusters.items, *removed = &thrusters[index];
    if (!nd_same_driver(removed->driver, ND_NO_DRIVER)) {
        driven_list list = list_of(store, removed->driver);
        uint32_t *link = list.first;
        while (*link != index) {
            link = &thrusters[*link].next;
        }
        *link = removed->next;
        --*list.count;
    }
    scene->bodies.items[removed->body].attachments--;
    *removed = (nd_thruster_record){.next = store->totals.free_thruster};
    store->totals.free_thruster = index;
    store->totals.thrusters--;
}

void nd_remove_rig(nd_thruster_store *store, nd_scene *scene, uint32_t index) {
    nd_set_driven_thrusters(store, (nd_thruster_driver){index, ND_NONE}, NULL, 0);
    scene->bodies.items[store->rigs.items[index].body].attachments--;
    store->rigs.items[index] = (nd_hover_rig){.first_thruster = store->totals.free_rig};
    store->totals.free_rig = index;
    store->totals.rigs--;
}

void nd_remove_flight(nd_thruster_store *store, uint32_t index) {
    nd_set_driven_thrusters(store, (nd_thruster_driver){ND_NONE, index}, NULL, 0);
    nd_components_remove(&store->flights, index);
}

void nd_set_driven_thrusters(nd_thruster_store *store, nd_thruster_driver driver,
                             const nd_thruster *thrusters, uint32_t count) {
    driven_list list = list_of(store, driver);
    nd_thruster_record *records = store->thrusters.items;
    for (uint32_t i = *list.first; i != ND_NONE; i = records[i].next) {
        records[i].driver = ND_NO_DRIVER;
        records[i].ground = ND_NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        records[thrusters[i].index].driver = driver;
    }
    for (uint32_t i = *list.first; i != ND_NONE; i = records[i].next) {
        if (nd_same_driver(records[i].driver, ND_NO_DRIVER)) {
            records[i].settings.throttle = 0;
            records[i].gap = INFINITY;
        }
    }
    *list.count = count;
    *list.first = ND_NONE;
    for (uint32_t i = count; i-- > 0;) {
        records[thrusters[i].index].next = *list.first;
        *list.first = thrusters[i].index;
    }
}

float nd_max_thrust(const nd_thruster_store *store, const nd_scene *scene,
                    const nd_thruster_record *thruster) {
    if (thruster->settings.max_force > 0) {
        return thruster->settings.max_force;
    }
    const nd_rigid_body *body = &scene->bodies.items[thruster->body];
    float weight =
        body->mass *
        nd_max(nd_length(body->gravity) * fabsf(body->settings.gravity_scale), MIN_GRAVITY);
    if (thruster->driver.rig == ND_NONE) {
        return weight;
    }
    const nd_hover_rig *rig = &store->rigs.items[thruster->driver.rig];
    return rig->settings.strength * weight / (float)rig->thruster_count;
}
