// What a hover rig senses: the ground under its hull, as one plane of gaps and one of their rates.
#ifndef ND_GROUND_PLANE_H
#define ND_GROUND_PLANE_H

#include "thruster_store.h"

// A value over the hull: `middle` at the middle of the mounts, and its slopes along X and Z.
typedef struct nd_plane_fit {
    float middle, along_x, along_z;
} nd_plane_fit;

typedef struct nd_ground_plane {
    bool found;
    nd_vec3 middle; // Of the mounts, in the body's frame.
    nd_plane_fit gap, rate;
} nd_ground_plane;

// Casts the rig's rays. Sets each of its thrusters' `gap` and `ground`, with its rate in `rates`,
// and the rig's state.
nd_ground_plane nd_sense_ground(const nd_scene *scene, nd_thruster_store *store, nd_hover_rig *rig,
                                float *gap_rates);

#endif
