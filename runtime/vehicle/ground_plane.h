// What a hover rig senses: the ground under its hull, as a plane fitted to the gaps that its rays
// measure, and another fitted to how fast those gaps change.
#ifndef ND_GROUND_PLANE_H
#define ND_GROUND_PLANE_H

#include "thruster_store.h"

// A value that varies linearly over the hull: `middle` at the middle of the mounts, and its slopes
// along the hull's X and Z.
typedef struct nd_plane_fit {
    float middle, along_x, along_z;
} nd_plane_fit;

typedef struct nd_ground_plane {
    bool found;     // Whether any ray hit the ground.
    nd_vec3 middle; // The average position of the mounts, in the body's frame.
    nd_plane_fit gap, rate;
    // How far the ground's normal turns between the hull's middle and its edge, in radians. It is 0
    // over flat ground, and wherever the curve cannot be measured.
    float bend;
    // The ground's unit normal at the point that is nearest to the centre of mass, in the body's
    // frame. It is zero where the curve cannot be measured.
    nd_vec3 normal;
} nd_ground_plane;

// Casts a rig's rays and fits the planes. It also sets the rig's `state`, each thruster's `gap` and
// `ground`, and each thruster's entry in `gap_rates`.
nd_ground_plane nd_sense_ground(const nd_scene *scene, nd_thruster_store *store, nd_hover_rig *rig,
                                float *gap_rates);

#endif
