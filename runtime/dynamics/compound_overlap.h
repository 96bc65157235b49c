// Takes a turning compound back out of the static scenery that it has sunk into.
#ifndef ND_COMPOUND_OVERLAP_H
#define ND_COMPOUND_OVERLAP_H

#include "scene.h"

// Returns how far to move a body at the end of a tick, which is usually zero. Threads may call this
// for different bodies at once.
nd_vec3 nd_find_compound_lift(const nd_scene *scene, uint32_t index);

#endif
