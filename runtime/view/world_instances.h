// Turns a world's bodies and thrusters into the mesh instances that a frame draws.
#ifndef ND_WORLD_INSTANCES_H
#define ND_WORLD_INSTANCES_H

#include "mesh_batch.h"

#include <cglm/types.h>

// Each function refills `batches` and uploads the instances. It fails only if there is no memory.

// Collects the bodies. It skips hidden bodies and sensors with no visual shape, and culls bodies
// that are outside both the camera's frustum (`to_clip`) and the shadow map's (`to_sun`).
bool nd_collect_bodies(nd_mesh_batches *batches, const nd_frame *frame, mat4 to_clip, mat4 to_sun);
// Collects a flame for each thruster. A flame grows with its thruster's force, and turns from blue
// to red as the thruster is damaged.
bool nd_collect_flames(nd_mesh_batches *batches, const nd_frame *frame);

#endif
