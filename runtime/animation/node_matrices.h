// Turns a local pose into a matrix for each node, in the frame of the body that shows the model.
//
// Wherever a node's rotation is given or read here, it is the rotation away from the rest pose, in
// the body's axes. So it is the identity at rest, however the artist has laid out the node's axes.
#ifndef ND_NODE_MATRICES_H
#define ND_NODE_MATRICES_H

#include "local_pose.h"

// A model as it sits on a body. A point of the model is scaled, then rotated, and then offset.
typedef struct nd_placed_model {
    const nd_model *model;
    nd_vec3 scale, offset;
    nd_quat rotation;
} nd_placed_model;

// What a script wants of one node, in the body's frame. The node's children go with it.
typedef struct nd_node_target {
    uint32_t node;
    float weight;     // From 0, which leaves the node as the clips have it, to 1.
    nd_vec3 position; // Replaces the node's position, if `has_position`.
    nd_quat rotation; // Replaces the node's rotation, if `has_rotation`.
    nd_quat turn;     // A further rotation, in axes that have turned with the node.
    float scale;      // Multiplies the node's size.
    bool has_position, has_rotation;
} nd_node_target;

// Fills `matrices` with one for each node. The targets must be in order of their nodes.
void nd_find_node_matrices(const nd_placed_model *placed, nd_local_pose pose,
                           const nd_node_target *targets, uint32_t target_count,
                           nd_model_matrix *matrices);

// Returns a node's matrix in the rest pose.
nd_model_matrix nd_rest_matrix(const nd_placed_model *placed, uint32_t node);

// Returns the position and the rotation of a node that has this matrix.
nd_pose nd_node_pose(const nd_placed_model *placed, uint32_t node, const nd_model_matrix *matrix);

#endif
