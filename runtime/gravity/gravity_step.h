// The gravity phase of a tick, which updates every body whose gravity may have changed.
#ifndef ND_GRAVITY_STEP_H
#define ND_GRAVITY_STEP_H

#include "field_choice.h"

// `last_generation` is the newest generation that the world has given out. Fails only for lack of
// memory, and has then changed nothing that affects a result.
bool nd_apply_gravity(nd_tick tick, nd_field_store *store, uint32_t last_generation);

// Returns the gravity on a body between ticks. That is the sample from the last tick, unless the
// body has been teleported or a field has changed since.
nd_gravity_sample nd_current_gravity(const nd_field_store *store, const nd_scene *scene,
                                     uint32_t body);

#endif
