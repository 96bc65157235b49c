// A world: a set of bodies that advance together, one fixed tick at a time.
//
// Worlds share nothing, so different threads may use different worlds at once. The same sequence of
// calls gives bit-identical results whatever `threads` and `lanes` are.
#ifndef NADIR_WORLD_H
#define NADIR_WORLD_H

#include "nadir/error.h"
#include "nadir/values.h"

#ifdef __cplusplus
extern "C" {
#endif

// The simulation's revision. It goes up with each release in which the same calls give different
// bits, so hashes may be compared only within one revision. Nadir 0.1.0 was revision 1.
#define ND_SIMULATION_REVISION 2

// Limits on a world's settings. Rates are in ticks per second, and a layer's name is in bytes.
#define ND_MIN_RATE 10
#define ND_MAX_RATE 1000
#define ND_MAX_SUBSTEPS 256
#define ND_MAX_THREADS 64
#define ND_MAX_LAYERS 32
#define ND_MAX_LAYER_NAME 63

// The most of each thing that one world may hold at once.
#define ND_MAX_BODIES 1000000
#define ND_MAX_PAIRS 4000000 // Pairs of bodies whose bounding boxes overlap.
#define ND_MAX_IGNORED_PAIRS 4000000
#define ND_MAX_JOINTS 1000000
#define ND_MAX_CHARACTERS 100000
#define ND_MAX_FIELDS 100000
#define ND_MAX_PLANETS 100000
#define ND_MAX_THRUSTERS 1000000
#define ND_MAX_HOVERS 100000
#define ND_MAX_HOVER_THRUSTERS 1024 // Thrusters that one hover rig drives.

// Every world starts with these two layers.
#define ND_LAYER_DEFAULT 0
#define ND_LAYER_GROUND 1

typedef struct nd_world nd_world;
typedef struct nd_snapshot nd_snapshot;

// The settings that a world is created with. Start from nd_world_defaults().
typedef struct nd_world_def {
    nd_vec3 gravity; // The gravity outside every field, in m/s^2.
    double rate;     // Ticks per second.
    bool sleep;      // Whether bodies at rest stop being simulated.
    int threads;     // Threads, including the caller's. 0 means one per processor, up to 8.
    int lanes;       // The solver's SIMD width: 4, 8 or 16. 0 means nd_widest_lanes().
    // Solver substeps in each tick. More make contacts and joints stiffer. 0 means the fewest that
    // give at least 240 substeps a second.
    int substeps;
    double lost_in_space_time; // Seconds without gravity after which a body raises ND_EVENT_LOST.
    nd_region bounds;          // See nd_world_set_bounds. All zeros means the world's whole extent.
} nd_world_def;

// A world's current settings and counts.
typedef struct nd_world_info {
    nd_world_def settings; // The settings in use, with each 0 replaced by what it stood for.
    uint64_t tick;         // Ticks taken so far.
    uint32_t bodies;
    uint32_t pairs;     // Pairs of bodies whose bounding boxes overlap.
    uint32_t manifolds; // Contact manifolds among those pairs.
} nd_world_info;

// The phases of a tick, as nd_world_profile times them.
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

// Returns the widest SIMD width, in lanes, that the solver can use on this processor.
int nd_widest_lanes(void);

// Returns the default settings: Earth's gravity along -Y, 60 ticks a second, and sleeping on.
nd_world_def nd_world_defaults(void);
nd_world *nd_world_create(const nd_world_def *def, nd_error *error);
// Destroys a world and everything in it. `world` may be NULL.
void nd_world_destroy(nd_world *world);
// Ends a world's threads and frees its solver's scratch memory, for a world that will be idle for a
// while. Its next tick gets both back. No result changes.
void nd_world_trim(nd_world *world);

// Advances the world by one tick. This fails only if memory runs out or there would be more than
// ND_MAX_PAIRS pairs, and in that case no body has moved.
bool nd_world_step(nd_world *world, nd_error *error);

nd_world_info nd_world_describe(const nd_world *world);
// Returns the number of dynamic bodies that are not asleep, plus kinematic bodies that are moving.
uint32_t nd_world_count_awake(const nd_world *world);

// Starts profiling. `seconds` is an array of ND_PHASE_COUNT numbers, to which each tick adds the
// time that each phase took. NULL stops profiling.
void nd_world_profile(nd_world *world, double *seconds);

// Sets the gravity that acts outside every field. A change wakes every dynamic body.
bool nd_world_set_gravity(nd_world *world, nd_vec3 gravity, nd_error *error);

// Sets the world's bounds. A dynamic or kinematic body whose centre leaves them raises
// ND_EVENT_OUT_OF_BOUNDS, and does not raise it again until it has been back inside. The body keeps
// moving, as far as ND_MAX_POSITION.
bool nd_world_set_bounds(nd_world *world, nd_region bounds, nd_error *error);

// Layers are named groups of bodies, for filtering collisions and queries. This returns the layer
// that has a name, or -1 if there is none.
int nd_world_find_layer(const nd_world *world, const char *name);
// Returns the layer that has a name, adding one if there is none. Returns -1 on failure.
int nd_world_add_layer(nd_world *world, const char *name, nd_error *error);
// Returns a layer's name, or NULL if the world has no such layer.
const char *nd_world_layer_name(const nd_world *world, int layer);

// Sets whether bodies on two layers collide, and whether sensors on one detect bodies on the other.
// In a new world, every layer collides with every layer.
bool nd_world_set_collision(nd_world *world, int layer_a, int layer_b, bool collide,
                            nd_error *error);
bool nd_world_layers_collide(const nd_world *world, int layer_a, int layer_b);

// Returns a hash of the physical state. It covers each body's shape, mass, pose, velocity and sleep
// state, the bodies that each joint connects, each field and thruster, and each character's timers
// and ground state.
uint64_t nd_world_hash(const nd_world *world);

// Returns a new snapshot, which holds everything that decides later ticks.
nd_snapshot *nd_world_snapshot(const nd_world *world, nd_error *error);
// Overwrites an earlier snapshot of the same world, which is faster than making a new one.
bool nd_world_snapshot_into(const nd_world *world, nd_snapshot *snapshot, nd_error *error);
// Returns a world to one of its own snapshots. Bodies that were destroyed since come back under
// their old handles, and the handles of bodies that were created since become stale.
bool nd_world_restore(nd_world *world, const nd_snapshot *snapshot, nd_error *error);
// A snapshot may be destroyed before or after its world. `snapshot` may be NULL.
void nd_snapshot_destroy(nd_snapshot *snapshot);
// Returns about how many bytes a snapshot holds, including the morphed heightfields that it keeps
// alive.
uint64_t nd_snapshot_size(const nd_snapshot *snapshot);

#ifdef __cplusplus
}
#endif

#endif
