// Describes a flight controller's thrusters to the allocator, as they are in this tick.
#include "flight_controller.h"

void nd_run_flight(const nd_scene *scene, nd_thruster_store *store, const nd_flight_job *job) {
    const nd_flight_record *flight = job->flight;
    const nd_rigid_body *body = &scene->bodies.items[flight->header.body];
    nd_thruster_record *thrusters = store->thrusters.items;
    nd_vec3 force = flight->state.demanded_force, torque = flight->state.demanded_torque;
    bool active = flight->settings.enabled && nd_is_dynamic(body) &&
                  !(nd_is_zero(force) && nd_is_zero(torque));
    if (active) {
        nd_thrust_share *share = job->shares;
        for (uint32_t i = flight->first_thruster; i != ND_NONE; i = thrusters[i].next) {
            nd_vec3 push = thrusters[i].settings.direction,
                    turn = nd_thruster_torque(body, &thrusters[i], push);
            *share++ = (nd_thrust_share){{push.x, push.y, push.z, turn.x, turn.y, turn.z},
                                         .limit = nd_max_thrust(store, scene, &thrusters[i]) *
                                                  thrusters[i].settings.health};
        }
        nd_sym3 inertia = nd_inertia_of(body)->tensor;
        nd_allocate_thrust(job->shares, flight->thruster_count,
                           (double[]){force.x, force.y, force.z, torque.x, torque.y, torque.z},
                           (nd_vec3){sqrtf(inertia.xx), sqrtf(inertia.yy), sqrtf(inertia.zz)});
    }
    const nd_thrust_share *share = job->shares;
    for (uint32_t i = flight->first_thruster; i != ND_NONE; i = thrusters[i].next, share++) {
        thrusters[i].settings.throttle = active ? (float)share->throttle : 0;
    }
}
