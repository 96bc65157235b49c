// The state of the thruster subsystem: a world's thrusters, and the hover rigs and flight
// controllers that drive them.
#ifndef ND_THRUSTER_STORE_H
#define ND_THRUSTER_STORE_H

#include "component_pool.h"
#include "nadir/flight.h"
#include "nadir/pid.h"
#include "nadir/thruster.h"
#include "subsystem.h"

// What sets a thruster's throttle: the index of a hover rig or of a flight controller. The other
// index is ND_NONE, and both are for a thruster that a script drives.
typedef struct nd_thruster_driver {
    uint32_t rig, flight;
} nd_thruster_driver;

#define ND_NO_DRIVER ((nd_thruster_driver){ND_NONE, ND_NONE})

static inline bool nd_same_driver(nd_thruster_driver a, nd_thruster_driver b) {
    return a.rig == b.rig && a.flight == b.flight;
}

typedef struct nd_thruster_record {
    uint32_t generation; // 0 in a free record.
    uint32_t body;
    nd_thruster_driver driver;
    uint32_t next; // The driver's next thruster. In a free record, the next free one.
    nd_thruster_settings settings; // The direction is a unit vector.
    nd_pid pid;      // The thruster's own height controller, used in ND_HOVER_INDEPENDENT mode.
    float force;     // The thrust in the last tick, in newtons.
    float gap;       // The distance to the ground in the last tick, in metres, or infinity.
    uint32_t ground; // The body that the thruster's ray hit in the current tick, or ND_NONE.
} nd_thruster_record;

// The gains of a PID controller whose output is an acceleration. For an error e and a velocity v,
// the output is p e - d v, plus an integral that grows by i e each second.
typedef struct nd_pid_gains {
    float p, i, d;
} nd_pid_gains;

typedef struct nd_hover_rig {
    uint32_t generation; // 0 in a free record.
    uint32_t body;
    uint32_t first_thruster; // Starts a linked list. In a free record, the next free rig.
    uint32_t thruster_count;
    nd_hover_settings settings;
    nd_pid_gains gains; // Derived from the settings' frequency and damping.
    nd_pid lift;        // The height controller, used in ND_HOVER_COORDINATED mode.
    nd_vec3 trim;       // The integral term of the pitch and roll controllers, in rad/s^2.

    // A filtered estimate of how fast the ground under the hull accelerates toward it, in m/s^2,
    // because the ground curves or moves. The next two fields are the last tick's inputs to that.
    float ground_acceleration;
    float last_gap_rate;   // How fast the gap was growing, in m/s.
    nd_vec3 last_velocity; // The velocity of the middle of the mounts.
    bool has_estimate;     // Whether those three are valid: the last tick ran in coordinated mode.

    // Recent averages of the rig's push along the hull's up, in m/s^2, and of the ground plane's
    // `bend`.
    float mean_push, mean_bend;
    float older_push; // The same average, taken of `mean_push`.

    nd_hover_state state;
} nd_hover_rig;

typedef struct nd_flight_record {
    nd_component_header header;
    uint32_t first_thruster; // Starts a linked list.
    uint32_t thruster_count;
    nd_flight_settings settings;
    nd_flight_state state;
} nd_flight_record;

// The parts of the store that are not arrays, so that one assignment copies them.
typedef struct nd_thruster_totals {
    uint32_t thrusters, rigs;         // Numbers in use.
    uint32_t free_thruster, free_rig; // The first free records, or ND_NONE.
    uint64_t next_tick;               // The first tick whose thrust has not been applied yet.
} nd_thruster_totals;

// Scratch memory for one tick. Each array of jobs points into the arrays that follow it.
typedef struct nd_thruster_scratch {
    ND_ARRAY(struct nd_hover_job) jobs;
    ND_ARRAY(struct nd_actuator) actuators;
    ND_ARRAY(float) gap_rates;
    ND_ARRAY(struct nd_flight_job) flight_jobs;
    ND_ARRAY(struct nd_thrust_share) shares;
} nd_thruster_scratch;

typedef struct nd_thruster_store {
    nd_thruster_totals totals;
    ND_ARRAY(nd_thruster_record) thrusters;
    ND_ARRAY(nd_hover_rig) rigs;
    nd_component_pool flights;
    nd_thruster_scratch scratch; // Not copied.
} nd_thruster_store;

extern const nd_subsystem nd_thruster_subsystem;

// Each of these adds a record and returns its index. The caller must have reserved room, and must
// fill in the record's settings.
uint32_t nd_add_thruster(nd_thruster_store *store, nd_scene *scene, uint32_t body,
                         uint32_t generation);
uint32_t nd_add_rig(nd_thruster_store *store, nd_scene *scene, uint32_t body, uint32_t generation);

void nd_remove_thruster(nd_thruster_store *store, nd_scene *scene, uint32_t index);
void nd_remove_rig(nd_thruster_store *store, nd_scene *scene, uint32_t index);
void nd_remove_flight(nd_thruster_store *store, uint32_t index);

static inline nd_flight_record *nd_flight_at(const nd_thruster_store *store, uint32_t index) {
    return nd_component_at(&store->flights, index);
}

// Replaces the thrusters that a rig or a flight controller drives with a checked list. A thruster
// that it stops driving has its throttle set to 0.
void nd_set_driven_thrusters(nd_thruster_store *store, nd_thruster_driver driver,
                             const nd_thruster *thrusters, uint32_t count);

// Returns the torque about a body's centre of mass when a thruster pushes it with `force`. Both are
// in the body's frame.
static inline nd_vec3 nd_thruster_torque(const nd_rigid_body *body,
                                         const nd_thruster_record *thruster, nd_vec3 force) {
    nd_vec3 torque = nd_cross(nd_sub(thruster->settings.at, body->local_center), force);
    float ratio = thruster->settings.torque_ratio;
    return ratio == 0 ? torque : nd_add_scaled(torque, force, ratio);
}

// Returns a thruster's force at full throttle and full health, in newtons.
float nd_max_thrust(const nd_thruster_store *store, const nd_scene *scene,
                    const nd_thruster_record *thruster);

#endif
