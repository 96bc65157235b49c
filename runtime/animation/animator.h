// An animator is all that is kept for a body that shows a model: its clips, and the nodes that
// scripts have posed. It is one block of memory, so a copy of it is a snapshot.
#ifndef ND_ANIMATOR_H
#define ND_ANIMATOR_H

#include "nadir/wheel.h"
#include "node_matrices.h"
#include "playback.h"

#define ND_MAX_POSED_NODES 256 // The most nodes of one body that scripts can pose at once.

// An instant at which a world is seen.
typedef struct nd_instant {
    const nd_world *world;
    uint64_t tick; // The world's present tick.
    float blend;   // As for nd_body_get_blended_pose.
    double time;   // The simulated time, in seconds.
} nd_instant;

// A node that a script has posed.
typedef struct nd_posed_node {
    // If the node follows a body or a wheel, the target is in the frame of that. Otherwise both
    // handles are all zeros. The target's weight is what a fade ends at.
    nd_node_target target;
    nd_body body;
    nd_wheel wheel;
    // Frames of the tick `change_tick` interpolate from `previous` to `target`.
    nd_node_target previous;
    uint64_t change_tick;
    double fade_start;
    float fade, start_weight;
} nd_posed_node;

typedef struct nd_animator {
    nd_placed_model placed;
    nd_body body;
    bool is_character;
    nd_playback playback;
    uint32_t posed_count;
    nd_posed_node posed[]; // In order of their nodes.
} nd_animator;

// Where nd_evaluate_animator has put its results.
typedef struct nd_evaluated_pose {
    const nd_model_matrix *matrices; // One for each node, in the animator's frame.
    const float *weights;            // The morph weights.
} nd_evaluated_pose;

nd_instant nd_instant_of(const nd_world *world, float blend);

// Gets the frame that the model is placed in: the body's pose or, for a character, that of its
// feet. Returns false if the body has been destroyed.
bool nd_animator_frame(const nd_animator *animator, const nd_instant *instant, nd_pose *frame);

// Whether the model may be in any pose but its rest pose.
bool nd_is_animated(const nd_animator *animator);

// Returns the entry of a node. If there is none, it inserts one that is all zeros, for which the
// animator must have room.
nd_posed_node *nd_insert_posed_node(nd_animator *animator, uint32_t node);

// Poses a node, or releases it if the target's weight is 0. Only the target, the handles and `fade`
// of `wanted` are read. `shown_tick` is the first tick whose frames show the change. The animator
// must have room for one more posed node. Returns false if that would be more than the limit.
bool nd_pose_node(nd_animator *animator, const nd_posed_node *wanted, const nd_instant *now,
                  uint64_t shown_tick);

// Fixes each posed node where it is at this instant, so that the animator no longer depends on the
// world.
void nd_detach_animator(nd_animator *animator, const nd_instant *instant);

// These return the bytes that nd_evaluate_animator needs for its results, and for its own use.
size_t nd_evaluated_pose_size(const nd_model *model);
size_t nd_evaluation_scratch_size(const nd_model *model);

// Finds the model's pose at an instant. `frame` comes from nd_animator_frame.
nd_evaluated_pose nd_evaluate_animator(const nd_animator *animator, const nd_instant *instant,
                                       const nd_pose *frame, void *results, void *scratch);

#endif
