// The water's phases of a tick.
#ifndef ND_WATER_STEP_H
#define ND_WATER_STEP_H

#include "water_store.h"

// Moves the waters that are on bodies, and reserves the tick's memory. Fails only for lack of it.
bool nd_prepare_water(nd_water_store *store, nd_scene *scene);

// Applies buoyancy and drag to the awake bodies. This comes just before the solver, so that it
// includes any body that a contact has woken.
void nd_apply_water(nd_water_store *store, nd_tick tick);

// Takes the added mass off again, decides which wet bodies may sleep, and advances the waves.
void nd_finish_water(nd_water_store *store, nd_tick tick, const nd_field_store *fields);

#endif
