// Checks what nadir/world.h declared in 0.1.0, itself and through the headers that it included.
#ifndef RELEASED_WORLD_H
#define RELEASED_WORLD_H

#include "error.h"
#include "values.h"

VALUE(ND_MIN_RATE, 10);
VALUE(ND_MAX_RATE, 1000);
VALUE(ND_MAX_SUBSTEPS, 256);
VALUE(ND_MAX_THREADS, 64);
VALUE(ND_MAX_LAYERS, 32);
VALUE(ND_MAX_LAYER_NAME, 63);
VALUE(ND_MAX_BODIES, 1000000);
VALUE(ND_MAX_PAIRS, 4000000);
VALUE(ND_MAX_JOINTS, 1000000);
VALUE(ND_MAX_CHARACTERS, 100000);
VALUE(ND_MAX_FIELDS, 100000);
VALUE(ND_MAX_PLANETS, 100000);
VALUE(ND_MAX_THRUSTERS, 1000000);
VALUE(ND_MAX_HOVERS, 100000);
VALUE(ND_MAX_HOVER_THRUSTERS, 1024);
VALUE(ND_LAYER_DEFAULT, 0);
VALUE(ND_LAYER_GROUND, 1);

TYPE(struct, nd_world);

TYPE(struct, nd_snapshot);

FIRST_FIELD(nd_world_def, gravity, nd_vec3);
NEXT_FIELD(nd_world_def, gravity, rate, double);
NEXT_FIELD(nd_world_def, rate, sleep, bool);
NEXT_FIELD(nd_world_def, sleep, threads, int);
NEXT_FIELD(nd_world_def, threads, lanes, int);
NEXT_FIELD(nd_world_def, lanes, substeps, int);
NEXT_FIELD(nd_world_def, substeps, lost_in_space_time, double);
NEXT_FIELD(nd_world_def, lost_in_space_time, bounds, nd_region);

FIRST_FIELD(nd_world_info, settings, nd_world_def);
NEXT_FIELD(nd_world_info, settings, tick, uint64_t);
NEXT_FIELD(nd_world_info, tick, bodies, uint32_t);
NEXT_FIELD(nd_world_info, bodies, pairs, uint32_t);
NEXT_FIELD(nd_world_info, pairs, manifolds, uint32_t);

TYPE(enum, nd_phase);
VALUE(ND_PHASE_GRAVITY, 0);
VALUE(ND_PHASE_THRUSTERS, 1);
VALUE(ND_PHASE_CHARACTERS, 2);
VALUE(ND_PHASE_PAIRS, 3);
VALUE(ND_PHASE_CONTACTS, 4);
VALUE(ND_PHASE_SOLVER, 5);
VALUE(ND_PHASE_SWEEPS, 6);
VALUE(ND_PHASE_EVENTS, 7);
VALUE(ND_PHASE_SLEEP, 8);
AT_LEAST(ND_PHASE_COUNT, 9);

FUNCTION(int, nd_widest_lanes, (void));
FUNCTION(nd_world_def, nd_world_defaults, (void));
FUNCTION(nd_world *, nd_world_create, (const nd_world_def *, nd_error *));
FUNCTION(void, nd_world_destroy, (nd_world *));
FUNCTION(bool, nd_world_step, (nd_world *, nd_error *));
FUNCTION(nd_world_info, nd_world_describe, (const nd_world *));
FUNCTION(uint32_t, nd_world_count_awake, (const nd_world *));
FUNCTION(void, nd_world_profile, (nd_world *, double *));
FUNCTION(bool, nd_world_set_gravity, (nd_world *, nd_vec3, nd_error *));
FUNCTION(bool, nd_world_set_bounds, (nd_world *, nd_region, nd_error *));
FUNCTION(int, nd_world_find_layer, (const nd_world *, const char *));
FUNCTION(int, nd_world_add_layer, (nd_world *, const char *, nd_error *));
FUNCTION(const char *, nd_world_layer_name, (const nd_world *, int));
FUNCTION(bool, nd_world_set_collision, (nd_world *, int, int, bool, nd_error *));
FUNCTION(bool, nd_world_layers_collide, (const nd_world *, int, int));
FUNCTION(uint64_t, nd_world_hash, (const nd_world *));
FUNCTION(nd_snapshot *, nd_world_snapshot, (const nd_world *, nd_error *));
FUNCTION(bool, nd_world_snapshot_into, (const nd_world *, nd_snapshot *, nd_error *));
FUNCTION(bool, nd_world_restore, (nd_world *, const nd_snapshot *, nd_error *));
FUNCTION(void, nd_snapshot_destroy, (nd_snapshot *));
FUNCTION(uint64_t, nd_snapshot_size, (const nd_snapshot *));

#endif
