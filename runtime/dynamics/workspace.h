// The threads and the scratch memory of a tick. Nothing here carries a result to the next tick. The
// arrays are kept only so that a tick which needs no more room than an earlier one allocates
// nothing.
#ifndef ND_WORKSPACE_H
#define ND_WORKSPACE_H

#include "contact_kernel.h"
#include "joint_schedule.h"
#include "ordered_results.h"
#include "restitution.h"
#include "rolling_resistance.h"

// Flags that the solver sets for each awake body, for the later phases of the tick to act on.
enum {
    ND_FLAG_NEW_BOUNDS = 1, // The body has a new box, which is not in the tree yet.
    ND_FLAG_RESTED = 2,     // The body has been slow for long enough to sleep, if it is supported.
    ND_FLAG_STILL = 4,      // The body is so slow that it may sleep even with no support.
    ND_FLAG_KINEMATIC = 8,
    ND_FLAG_FAST = 16, // The body moved far enough that it may have tunnelled through something.
    // Water holds the body up. For an island, also that it touches a body that is not awake, or is
    // jointed to one or to the world.
    ND_FLAG_SUPPORTED = 128,
};

// The islands that take the same substeps. At level n, each of the world's substeps is split in
// 2^n. The levels are solved one after another: see substep_levels.h.
typedef struct nd_substep_level {
    // The level's ranges in the workspace's `awake`, `manifolds` and `batches`.
    uint32_t first_body, end_body, first_manifold, end_manifold, first_batch, end_batch;
    uint64_t colors;                    // Bit n is set if colour n has any batches.
    uint32_t color_ends[ND_COLORS + 1]; // For each of those colours, where its batches end.
} nd_substep_level;

// The moments in the solver at which subsystems are called.
typedef enum nd_substep_stage {
    ND_BEFORE_JOINTS,   // Gravity and forces have been added to the velocities.
    ND_BEFORE_CONTACTS, // The joints have been solved.
    ND_AFTER_SUBSTEPS,  // The last substep has moved the bodies.
} nd_substep_stage;

// One substep of a level.
typedef struct nd_substep {
    nd_substep_stage stage;
    int level, index, count;
    float length; // In seconds.
} nd_substep;

// An entry in the list of the bodies that one body touches.
typedef struct nd_touching_body {
    uint32_t body;
    uint32_t next; // The index of the list's next entry, or ND_NONE.
} nd_touching_body;

typedef struct nd_workspace {
    nd_ordered_results results; // Collects the output of a parallel loop in a deterministic order.
    nd_pool *pool;
    uint32_t threads, lanes;
    const nd_contact_kernel *kernel;

    nd_indices list;      // The members of whichever set a phase is working through.
    nd_indices awake;     // The awake bodies. The one at index i has solver slot i + 1.
    nd_indices manifolds; // The awake manifolds, sorted by level and then by group.

    nd_substep_level levels[ND_SUBSTEP_LEVELS];
    int top_level;                 // The highest level in use.
    ND_ARRAY(uint8_t) body_levels; // Indexed by body. Read it with nd_level_of.
    nd_indices queue;              // The bodies that a search of the contact graph has reached.
    nd_indices first_touching;     // Indexed by body. Starts an awake body's list in `touching`.
    ND_ARRAY(nd_touching_body) touching;

    // These are indexed by solver slot. Slot 0 stands for every body that is static or asleep. The
    // awake bodies follow, and then the manifolds on morphing heightfields, which have no flags or
    // islands.
    ND_ARRAY(nd_spatial_vector) velocities, displacements;
    ND_ARRAY(nd_inverse_mass) masses;
    ND_ARRAY(nd_integration_terms) integration;
    ND_ARRAY(nd_gyro_state) gyro_states;
    ND_ARRAY(uint8_t) body_flags;
    nd_indices islands; // The parent of each slot, in a union-find forest.

    ND_ARRAY(nd_batch) batches;
    // The normal constraints of all batches, and then their friction constraints. They share one
    // array because two would each be small enough for malloc to keep the blocks that they outgrow.
    ND_ARRAY(float) constraints;
    uint32_t first_friction; // Where the friction constraints start, in floats.
    nd_joint_schedule joints;
    ND_ARRAY(nd_joint_body) joint_bodies; // Indexed by slot. Set only for bodies that have joints.
    ND_ARRAY(struct { char bytes[ND_CACHE_LINE]; })
    joint_memory; // The joint kernel's working data.
    nd_impact_arrays impacts;
    nd_rolling rolling;

    bool too_many_pairs; // Whether the last search for pairs gave up at ND_MAX_PAIRS.

    bool events_enabled;  // See nd_world_report_events.
    bool impulses_wanted; // Whether a character will read `total_impulses` in this tick.
    // If either of those is set, or anything may bounce: each manifold's total normal impulse over
    // this tick.
    ND_ARRAY(float) total_impulses;
} nd_workspace;

// Up to this many bytes, the constraints stay in the cache, and prefetching them only costs time.
#define ND_CACHED_BYTES (3 << 20)

static inline bool nd_exceeds_cache(const nd_workspace *work) {
    return nd_bytes(&work->constraints) > ND_CACHED_BYTES;
}

// `workspace` must start zeroed. `lanes` is 4, 8 or 16, and no more than nd_widest_lanes().
bool nd_workspace_init(nd_workspace *workspace, int threads, int lanes);
void nd_workspace_free(nd_workspace *workspace);
// Frees the arrays and ends the threads, but keeps the settings. It does nothing if there is no
// memory for a new pool.
void nd_workspace_trim(nd_workspace *workspace);

// The scene and the workspace, which every phase of a tick and each of its parallel tasks is given.
typedef struct nd_tick {
    nd_scene *scene;
    nd_workspace *work;
} nd_tick;

#endif
