// The thrusters and hover rigs of a world: all that they carry from one tick to the next.
#ifndef ND_THRUSTER_STORE_H
#define ND_THRUSTER_STORE_H

#include "nadir/pid.h"
#include "nadir/thruster.h"
#include "scene.h"

typedef struct nd_thruster_record {
    uint32_t generation; // 0 in a free record.
    uint32_t body;
    uint32_t rig;                  // Or ND_NONE.
    uint32_t next;                 // The rig's next, or the next free record.
    nd_thruster_settings settings; // Its direction has length 1.
    nd_pid pid;                    // For an independent rig.
    float force, gap;
    // What its ray hit in the tick that is being taken, or ND_NONE.
    uint32_t ground;
} nd_thruster_record;

// For an error e and a rate v, they ask for an acceleration of p e - d v, and i e more each second.
typedef struct nd_pid_gains {
    float p, i, d;
} nd_pid_gains;

typedef struct nd_hover_rig {
    uint32_t generation; // 0 in a free record.
    uint32_t body;
    uint32_t first; // Thruster, or the next free record.
    uint32_t count;
    nd_hover_settings settings;
    nd_pid_gains gains;
    nd_pid lift;
    nd_vec3 trim; // What the integrator has learnt of pitch and roll, in rad/s^2.
    // How the ground has been curving or speeding up toward it, in m/s^2, and what that comes from.
    float swell, last_rate;
    nd_vec3 last_velocity;
    bool tracking; // Those hold, since it coordinated in the last tick too.
    nd_hover_state state;
} nd_hover_rig;

typedef struct nd_thruster_totals {
    uint32_t thrusters, rigs;
    uint32_t free_thruster, free_rig;
    uint64_t next_tick; // The first that they have yet to push in.
} nd_thruster_totals;

typedef struct nd_thruster_store {
    nd_thruster_totals totals;
    ND_ARRAY(nd_thruster_record) thrusters;
    ND_ARRAY(nd_hover_rig) rigs;
} nd_thruster_store;

#define ND_EMPTY_HANGAR                                                                            \
    ((nd_thruster_store){.totals = {.free_thruster = ND_NONE, .free_rig = ND_NONE}})

void nd_hangar_free(nd_thruster_store *hangar);
// The first makes room for the second.
bool nd_hangar_reserve_copy(nd_thruster_store *to, const nd_thruster_store *from);
void nd_hangar_copy(nd_thruster_store *to, const nd_thruster_store *from);

// Room for one more must have been reserved. Each returns the index of a record for the caller to
// give its settings.
uint32_t nd_add_thruster(nd_thruster_store *hangar, nd_scene *scene, uint32_t body,
                         uint32_t generation);
uint32_t nd_add_rig(nd_thruster_store *hangar, nd_scene *scene, uint32_t body, uint32_t generation);
void nd_remove_thruster(nd_thruster_store *hangar, nd_scene *scene, uint32_t index);
void nd_remove_rig(nd_thruster_store *hangar, nd_scene *scene, uint32_t index);
void nd_remove_mounted(nd_thruster_store *hangar, nd_scene *scene, uint32_t body);

// The thrusters have been checked. Those that it no longer drives are shut.
void nd_set_rig_thrusters(nd_thruster_store *hangar, uint32_t rig, const nd_thruster *thrusters,
                          uint32_t count);

// In newtons, at full health.
float nd_max_thrust(const nd_thruster_store *hangar, const nd_scene *scene,
                    const nd_thruster_record *thruster);

uint64_t nd_digest_hangar(uint64_t digest, const nd_thruster_store *hangar);

#endif
