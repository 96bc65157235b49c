// The interface between a world and its subsystems: rigid bodies, gravity, characters and so on.
//
// A subsystem is a state struct and one nd_subsystem table of functions. world/world_state.h lists
// them all. The world creates, copies, hashes and steps its state only through these tables, with
// one call for each subsystem and never one for each body.
#ifndef ND_SUBSYSTEM_H
#define ND_SUBSYSTEM_H

#include "workspace.h"

// The phases of a tick that come before the solver, in order. They may allocate, and so may fail.
// All but the last come before collision detection, and may change velocities and forces. None may
// move a body.
typedef enum nd_prepare_phase {
    ND_APPLY_GRAVITY,    // Set each body's gravity.
    ND_APPLY_FORCES,     // Add forces, which may depend on gravity.
    ND_PLAN_MOTION,      // Decide how controlled bodies will move, given those forces.
    ND_FIND_CONSTRAINTS, // Find what `substep` will solve. The pairs are up to date.
    ND_PREPARE_PHASE_COUNT
} nd_prepare_phase;

// The phases of a tick that come after all memory has been reserved, in order. They cannot fail.
typedef enum nd_advance_phase {
    ND_BEFORE_SOLVER, // The contact manifolds are up to date, and may be edited.
    ND_AFTER_SOLVER,  // The bodies have moved, and their poses may be corrected.
    ND_AFTER_SWEEPS,  // Continuous collision detection has pulled fast bodies back.
    ND_ADVANCE_PHASE_COUNT
} nd_advance_phase;

typedef struct nd_subsystem nd_subsystem;

// A subsystem, and where its state lies within the state of a world.
typedef struct nd_subsystem_entry {
    const nd_subsystem *subsystem;
    size_t offset; // In bytes.
} nd_subsystem_entry;

// What a subsystem is given in each phase of a tick.
typedef struct nd_step {
    nd_tick tick;
    uint32_t last_generation; // The newest generation that the world has given to a handle.
    // These two are for nd_read_state.
    const nd_subsystem_entry *entries;
    const char *world_state;
} nd_step;

// `state`, `to` and `from` point to the subsystem's own state struct, in a world or a snapshot.
// `free`, `reserve_copy`, `copy` and `size` are required. Any of the others may be NULL.
struct nd_subsystem {
    // Turns zeroed memory into an empty state, without allocating.
    void (*init)(void *state, const nd_world_def *def);
    void (*free)(void *state);
    // Makes room in `to` for a copy of `from`, and changes nothing else. Returns false for lack of
    // memory. No subsystem is copied until all have made room, so a failed restore changes nothing.
    bool (*reserve_copy)(void *to, const void *from);
    // Copies everything that decides a later tick. Scratch memory is left alone.
    void (*copy)(void *to, const void *from);
    // Returns about how many bytes of heap memory a copy holds.
    uint64_t (*size)(const void *state);
    // Returns `digest` with the state mixed in, for nd_world_hash. An empty state should add
    // nothing, so that a new subsystem leaves the hashes in existing recordings valid.
    uint64_t (*hash)(const void *state, uint64_t digest);

    // Makes room for one more body. Returns false for lack of memory.
    bool (*reserve_body)(void *state, const nd_scene *scene);
    // These two are called on the subsystems in reverse order, so the scene is last, and the others
    // see the body as it was. `origin` is the new pose of the body's origin.
    void (*remove_body)(void *state, nd_scene *scene, uint32_t body);
    void (*teleport_body)(void *state, nd_scene *scene, uint32_t body, nd_pose origin);

    // Returns the most events that the subsystem can add in the `advance` phases of one tick.
    uint32_t (*max_events)(const void *state, const nd_scene *scene);
    // Each returns false for lack of memory. The caller may then take the tick again, and must get
    // the same result as if nothing had failed.
    bool (*prepare[ND_PREPARE_PHASE_COUNT])(void *state, const nd_step *step);
    // Undoes `prepare` when the tick is given up, whether or not this subsystem's turn had come.
    void (*cancel)(void *state, const nd_step *step);
    // Is called at each nd_substep_stage, and may apply impulses to the solver's velocities.
    void (*substep)(void *state, const nd_step *step, nd_substep substep);
    void (*advance[ND_ADVANCE_PHASE_COUNT])(void *state, const nd_step *step);
};

// Returns the state of another subsystem, which must be in the world's list.
static inline const void *nd_read_state(const nd_step *step, const nd_subsystem *subsystem) {
    const nd_subsystem_entry *entry = step->entries;
    while (entry->subsystem != subsystem) {
        entry++;
    }
    return step->world_state + entry->offset;
}

#endif
