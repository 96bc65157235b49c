// Turns a world's bodies and thrusters into the mesh instances that a frame draws.
#ifndef ND_WORLD_INSTANCES_H
#define ND_WORLD_INSTANCES_H

#include "camera_matrices.h"
#include "mesh_batch.h"

// Each function refills `batches` and uploads the instances. It fails only if there is no memory.

// Collects the bodies. It skips hidden bodies, sensors with no visual shape, and bodies that are
// drawn as models, and culls those that neither the camera nor the sun can see. `modelled` is
// scratch memory.
bool nd_collect_bodies(nd_mesh_batches *batches, const nd_frame *frame,
                       const nd_camera_matrices *camera, nd_indices *modelled);
// Collects a flame for each thruster. A flame grows with its thruster's force, and turns from blue
// to red as the thruster is damaged.
bool nd_collect_flames(nd_mesh_batches *batches, const nd_frame *frame);

#endif
