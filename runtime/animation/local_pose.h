// A model's local pose: each node's transform relative to its parent, and the morph weights.
#ifndef ND_LOCAL_POSE_H
#define ND_LOCAL_POSE_H

#include "nadir/model.h"

typedef struct nd_node_transform {
    nd_quat rotation;
    nd_vec3 translation, scale;
} nd_node_transform;

typedef struct nd_local_pose {
    nd_node_transform *nodes; // One for each of the model's nodes.
    float *weights;           // As many as the model's `weight_count`.
} nd_local_pose;

// Returns the memory that a pose's two arrays need, in bytes.
size_t nd_local_pose_size(const nd_model *model);

// Returns the pose whose arrays are at position `index` in a row of such blocks of memory.
nd_local_pose nd_local_pose_in(const nd_model *model, void *memory, int index);

// Sets `pose` to that of a clip at a time in seconds. A property that the clip has no keys for is
// at rest. With ND_MODEL_NONE for the clip, the whole pose is.
void nd_sample_clip(const nd_model *model, uint32_t clip, float time, nd_local_pose pose);

// Moves `pose` toward `other` by a fraction from 0 to 1.
void nd_blend_poses(const nd_model *model, nd_local_pose pose, nd_local_pose other, float fraction);

#endif
