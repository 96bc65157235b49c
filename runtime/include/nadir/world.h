// A world: bodies that advance together, one fixed tick at a time.
//
// Worlds share nothing, so different threads may use different worlds. The same calls give the
// same bits whatever `threads` and `lanes` are.
#ifndef NADIR_WORLD_H
#define NADIR_WORLD_H

#include "nadir/error.h"
#include "nadir/values.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ND_MIN_RATE 10
#define ND_MAX_RATE 1000
#define ND_MAX_SUBSTEPS 256
#define ND_MAX_THREADS 64
#define ND_MAX_LAYERS 32
#define ND_MAX_LAYER_NAME 63

// What one world may hold at once.
#define ND_MAX_BODIES 1000000
#define ND_MAX_PAIRS 4000000 // Of bodies whose boxes overlap.
#define ND_MAX_JOINTS 1000000
#define ND_MAX_CHARACTERS 100000
#define ND_MAX_FIELDS 100000
#define ND_MAX_PLANETS 100000
#define ND_MAX_THRUSTERS 1000000
#define ND_MAX_HOVERS 100000
#define ND_MAX_HOVER_THRUSTERS 1024 // That one rig drives.

// Every world starts with these two layers.
#define ND_LAYER_DEFAULT 0
#define ND_LAYER_GROUND 1

typedef struct nd_world nd_world;
typedef struct nd_snapshot nd_snapshot;

typedef struct nd_world_def {
    nd_vec3 gravity;
    double rate;  // Ticks per second.
    bool sleep;   // Whether bodies at rest stop being simulated.
    int threads;  // Counting the caller's. 0 takes one per processor, up to 8.
    int lanes;    // Contacts solved at once: 4, 8 or 16. 0 takes nd_widest_lanes().
    int substeps; // In each tick; more make contacts and joints stiffer. 0 takes 240 a second or
                  // so.
    double lost_in_space_time; // Seconds without gravity, after which a body raises ND_EVENT_LOST.
    nd_region bounds;          // See nd_world_set_bounds. All zeros takes the world's whole extent.
} nd_world_def;

typedef struct nd_world_info {
    nd_world_def settings; // With `threads`, `lanes` and `bounds` as they were resolved.
    uint64_t tick;         // Ticks taken so far.
    uint32_t bodies;
    uint32_t pairs;     // Pairs of bodies near enough to be watched.
    uint32_t manifolds; // Patches of contact among them.
} nd_world_info;

// The parts of a tick.
typedef enum nd_phase {
    ND_PHASE_GRAVITY,
    ND_PHASE_THRUSTERS,
    ND_PHASE_CHARACTERS,
    ND_PHASE_PAIRS,
    ND_PHASE_CONTACTS,
    ND_PHASE_SOLVER,
    ND_PHASE_SWEEPS,
    ND_PHASE_EVENTS,
    ND_PHASE_SLEEP,
    ND_PHASE_COUNT
} nd_phase;

// The most lanes that this processor solves at once.
int nd_widest_lanes(void);

nd_world_def nd_world_defaults(void);
nd_world *nd_world_create(const nd_world_def *def, nd_error *error);
void nd_world_destroy(nd_world *world);

// Takes one tick. It fails only when memory runs out or there would be over ND_MAX_PAIRS, and then
// no body has moved.
bool nd_world_step(nd_world *world, nd_error *error);

nd_world_info nd_world_describe(const nd_world *world);
uint32_t nd_world_count_awake(const nd_world *world);

// Each tick adds its phases' seconds to these ND_PHASE_COUNT numbers, until they are set to NULL.
void nd_world_profile(nd_world *world, double *seconds);

// What acts outside every field. A change wakes every body.
bool nd_world_set_gravity(nd_world *world, nd_vec3 gravity, nd_error *error);

// A moving body whose centre leaves the bounds raises ND_EVENT_OUT_OF_BOUNDS, once until it has
// been back. It moves on as before, as far as ND_MAX_POSITION.
bool nd_world_set_bounds(nd_world *world, nd_region bounds, nd_error *error);

// Layers are named groups of bodies, for filtering. Finding returns -1 for an unknown
// name. Adding returns the layer of that name, old or new, or -1 on failure.
int nd_world_find_layer(const nd_world *world, const char *name);
int nd_world_add_layer(nd_world *world, const char *name, nd_error *error);
const char *nd_world_layer_name(const nd_world *world, int layer);

// Whether bodies on two layers touch, or sense each other. At first all do.
bool nd_world_set_collision(nd_world *world, int layer_a, int layer_b, bool collide,
                            nd_error *error);
bool nd_world_layers_collide(const nd_world *world, int layer_a, int layer_b);

// A digest of the physical state: every body's shape, mass, pose, velocity and whether it sleeps,
// what each joint joins, each field and thruster, and what each character remembers.
uint64_t nd_world_hash(const nd_world *world);

// A snapshot holds everything that decides later ticks. Restoring it revives the bodies destroyed
// since, under their old handles, and the handles of bodies created since go stale.
nd_snapshot *nd_world_snapshot(const nd_world *world, nd_error *error);
// Saves over an earlier snapshot of the same world, which is quicker than making another.
bool nd_world_snapshot_into(const nd_world *world, nd_snapshot *snapshot, nd_error *error);
bool nd_world_restore(nd_world *world, const nd_snapshot *snapshot, nd_error *error);
void nd_snapshot_destroy(nd_snapshot *snapshot);
// About how many bytes it holds, with the forms of morphed heightfields that it keeps alive.
uint64_t nd_snapshot_size(const nd_snapshot *snapshot);

#ifdef __cplusplus
}
#endif

#endif
