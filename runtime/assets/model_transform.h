// Where a model's nodes and vertices are at rest. Collision geometry is made with these functions,
// so they use only arithmetic that gives the same bits on every processor.
#ifndef ND_MODEL_TRANSFORM_H
#define ND_MODEL_TRANSFORM_H

#include "nadir/model.h"

// An affine transform in doubles, as the first three rows of a 4x4 matrix.
typedef struct nd_affine {
    double rows[3][4];
} nd_affine;

// Sets a node's `local` from its translation, rotation and scale, and normalises the rotation.
void nd_compose_local(nd_model_node *node);
// Sets a node's translation, rotation and scale from its `local`.
void nd_decompose_local(nd_model_node *node);

// Writes each node's transform to the model's coordinates into `transforms`.
void nd_rest_transforms(const nd_model *model, nd_affine *transforms);

// Whether a transform is a reflection, which reverses the winding of triangles.
bool nd_is_reflection(const nd_affine *transform);

// Returns where a vertex is at rest, with its node's morph weights and skin applied. The result is
// relative to the node's origin, along the model's axes.
nd_point nd_rest_vertex(const nd_model *model, const nd_affine *transforms, uint32_t node,
                        const nd_model_primitive *primitive, uint32_t vertex);

#endif
