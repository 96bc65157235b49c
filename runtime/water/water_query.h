// Finds the water at a point. This only reads, so any thread may call it during a tick.
#ifndef ND_WATER_QUERY_H
#define ND_WATER_QUERY_H

#include "water_store.h"

// Returns whether `point` is under water, and fills in `sample`, which is all zeros if it is not.
// `up` is a unit vector against the gravity at the point.
bool nd_water_at(const nd_water_store *store, const nd_scene *scene, nd_point point, nd_vec3 up,
                 nd_water_sample *sample);

#endif
