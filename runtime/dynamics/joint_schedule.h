// Groups the awake joints into linkages, and those into batches for the joint kernel.
//
// The schedule depends only on which joints are awake, what they join and which rows they have. It
// is kept from tick to tick, and made again when any of that changes.
#ifndef ND_JOINT_SCHEDULE_H
#define ND_JOINT_SCHEDULE_H

#include "joint_kernel.h"

// What the schedule knows of an awake joint.
typedef struct nd_awake_joint {
    uint32_t joint;
    uint32_t bodies[2]; // ND_NONE for an end that does not move in this tick.
    nd_joint_layout layout;
    uint8_t dynamic[2];
    uint8_t locks; // Whether either body has an axis lock.
    uint8_t level; // The substep level.
} nd_awake_joint;

// Batches that share no dynamic body, and so can run in parallel.
typedef struct nd_joint_color {
    uint32_t first_batch, end_batch;
    uint32_t grain; // Number of batches in each block of the parallel loop.
    uint8_t level;
    bool of_hubs;   // Whether only bodies with many joints need this colour.
    uint8_t passes; // The most that any of its batches takes.
} nd_joint_color;

// A linkage, or one joint of a mesh, while the schedule is being made.
typedef struct nd_joint_group {
    uint64_t digest;       // Of its pattern.
    uint32_t color;        // 0 for a linkage.
    uint32_t first, count; // Its range in `grouped` and `described`.
} nd_joint_group;

typedef ND_ARRAY(nd_awake_joint) nd_awake_joints;

typedef struct nd_joint_schedule {
    nd_awake_joints awake; // The awake joints of this tick, which the caller lists.
    bool any_breakable;    // Whether any joint can break in this tick. The caller sets this too.
    nd_awake_joints scheduled; // Those that the rest was made for.

    ND_ARRAY(nd_joint_color) colors; // Sorted by level.
    ND_ARRAY(nd_linkage_batch) batches;
    nd_indices members;
    nd_indices bodies; // The awake bodies that have joints, sorted by level.
    uint32_t body_ends[ND_SUBSTEP_LEVELS];
    uint32_t mesh_bodies[ND_SUBSTEP_LEVELS]; // How many of each level's first bodies are in meshes.
    ND_ARRAY(nd_linkage_pattern) patterns;
    nd_pattern_store store;
    size_t bytes; // The size of all the batches' working data.

    // Scratch memory.
    ND_ARRAY(nd_joint_group) groups;
    nd_indices grouped, meshed; // Indices into `awake`.
    ND_ARRAY(nd_pattern_joint) described;
    nd_indices parents, marks; // Indexed by body.
} nd_joint_schedule;

// Brings the schedule up to date with `awake`. Fails only for lack of memory.
bool nd_schedule_joints(nd_joint_schedule *schedule, uint32_t body_count, uint32_t lanes);

// Returns the narrowest kernel with room for `count` items, or the one of width `lanes`.
const nd_joint_kernel *nd_joint_kernel_for(uint32_t count, uint32_t lanes);

void nd_free_joint_schedule(nd_joint_schedule *schedule);

#endif
