// Gravity's phase of a tick: each body that may have a new field or a new pull gets it.
#ifndef ND_GRAVITY_STEP_H
#define ND_GRAVITY_STEP_H

#include "field_choice.h"
#include "workspace.h"

// Scratch memory.
typedef ND_ARRAY(nd_gravity_sample) nd_pulls;

// `newest` is the last generation that has been given out.
// Fails only for lack of memory, and then has changed nothing that matters.
bool nd_apply_gravity(nd_tick tick, nd_field_store *sky, nd_pulls *pulls, uint32_t newest);

// What a body feels, between ticks: what it felt in the last, unless something has been changed.
nd_gravity_sample nd_current_gravity(const nd_field_store *sky, const nd_scene *scene,
                                     uint32_t body);

#endif
