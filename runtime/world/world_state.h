// The list of subsystems, and the state that they make up together: all that a snapshot holds.
#ifndef ND_WORLD_STATE_H
#define ND_WORLD_STATE_H

#include "character_store.h"
#include "field_store.h"
#include "thruster_store.h"
#include "water_store.h"
#include "wheel_store.h"
#include "wing_store.h"
#include "world_bounds.h"

// One line for each subsystem: the type of its state, that state's name in nd_world_state, and its
// table of functions. The hash takes them in this order, as does each phase of a tick, so a new
// subsystem goes at the end.
// clang-format off
#define ND_EACH_SUBSYSTEM(apply)                                                                   \
    apply(nd_scene, scene, nd_scene_subsystem)                                                     \
    apply(nd_character_store, character_store, nd_character_subsystem)                             \
    apply(nd_field_store, field_store, nd_gravity_subsystem)                                       \
    apply(nd_thruster_store, thruster_store, nd_thruster_subsystem)                                \
    apply(nd_world_bounds, bounds, nd_bounds_subsystem)                                            \
    apply(nd_water_store, water_store, nd_water_subsystem)                                         \
    apply(nd_wing_store, wing_store, nd_wing_subsystem)                                            \
    apply(nd_wheel_store, wheel_store, nd_wheel_subsystem)
// clang-format on

typedef struct nd_world_state {
#define ND_DECLARE_STATE(type, name, table) type name;
    ND_EACH_SUBSYSTEM(ND_DECLARE_STATE)
} nd_world_state;

// Each of these calls the function of the same name on every subsystem: see nd_subsystem.

void nd_state_init(nd_world_state *state, const nd_world_def *def);
void nd_state_free(nd_world_state *state);
// Copies the whole state, or returns false and copies none of it if memory runs out.
bool nd_state_copy(nd_world_state *to, const nd_world_state *from);
uint64_t nd_state_size(const nd_world_state *state);
uint64_t nd_state_hash(const nd_world_state *state);

bool nd_state_reserve_body(nd_world_state *state);
void nd_state_remove_body(nd_world_state *state, uint32_t body);
void nd_state_teleport_body(nd_world_state *state, uint32_t body, nd_pose origin);

// Returns what the subsystems are given in the phases of one tick.
nd_step nd_state_begin_step(nd_world_state *state, nd_workspace *work, uint32_t last_generation);
uint32_t nd_state_max_events(const nd_world_state *state);
bool nd_state_prepare(nd_world_state *state, nd_prepare_phase phase, const nd_step *step);
void nd_state_cancel(nd_world_state *state, const nd_step *step);
void nd_state_substep(nd_world_state *state, const nd_step *step, nd_substep substep);
void nd_state_advance(nd_world_state *state, nd_advance_phase phase, const nd_step *step);

#endif
