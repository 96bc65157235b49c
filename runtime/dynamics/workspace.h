// The threads and scratch memory of a tick. Nothing in here carries a result to the next tick; it
// is kept only so that a warm tick allocates nothing.
#ifndef ND_WORKSPACE_H
#define ND_WORKSPACE_H

#include "contact_kernel.h"
#include "joint_solver.h"
#include "outbox.h"

// What the end of a tick found out about a body.
enum {
    ND_FLAG_NEW_BOUNDS = 1,
    ND_FLAG_RESTED = 2, // It has been slow for long enough to sleep, if it is held up.
    ND_FLAG_STILL = 4,  // It is so slow that it may sleep with nothing holding it.
    ND_FLAG_KINEMATIC = 8,
    ND_FLAG_FAST = 16, // It moved far enough to have passed through something.
};

typedef struct nd_workspace {
    nd_outbox outbox;
    nd_pool *pool;
    uint32_t threads;
    const nd_contact_kernel *kernel;

    nd_indices list;      // The members of whichever set a phase is working through.
    nd_indices awake;     // Bodies. The one at i has slot i + 1.
    nd_indices manifolds; // The awake ones, sorted by group.

    // By slot. Slot 0 stands for every body that is at rest. After the awake bodies' come those of
    // patches of morphing ground, which have no reports or islands.
    ND_ARRAY(nd_spatial_vector) velocities, displacements;
    ND_ARRAY(nd_inverse_mass) masses;
    ND_ARRAY(nd_integration_terms) drives;
    ND_ARRAY(nd_gyro_state) tumbles;
    ND_ARRAY(uint8_t) reports;
    nd_indices islands;

    ND_ARRAY(nd_batch) batches;
    uint64_t colors;                    // A bit for each that has batches.
    uint32_t color_ends[ND_COLORS + 1]; // Of those, among the batches.
    // The batches' records of friction follow all their others. Two arrays would each be small
    // enough for malloc to keep the blocks that they outgrow.
    ND_ARRAY(float) constraints;
    uint32_t first_friction;
    ND_ARRAY(nd_joint_constraint) joints; // The awake ones.

    bool too_many_pairs; // The last search for pairs gave up, having found over ND_MAX_PAIRS.

    bool reporting;         // Whether events are wanted.
    ND_ARRAY(float) pushes; // Then, by manifold: its whole impulse along the normal in this tick.
} nd_workspace;

// Up to this size the constraints stay in cache, and asking for them early only takes time.
#define ND_CACHED_BYTES (3 << 20)

static inline bool nd_exceeds_cache(const nd_workspace *work) {
    return nd_bytes(&work->constraints) > ND_CACHED_BYTES;
}

// `workspace` starts zeroed. `lanes` is 4, 8 or 16, and no more than nd_widest_lanes().
bool nd_workspace_init(nd_workspace *workspace, int threads, int lanes);
void nd_workspace_free(nd_workspace *workspace);

// What the tasks of a tick's parallel loops are given.
typedef struct nd_tick {
    nd_scene *scene;
    nd_workspace *work;
} nd_tick;

#endif
