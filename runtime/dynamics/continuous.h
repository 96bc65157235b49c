// Continuous collision detection: the last guard against tunnelling.
//
// Speculative contacts already stop a body along the path that its velocity predicted. This pass
// checks the path that a body really took relative to each obstacle, including the rotation of
// both, and keeps the body on its own side. The body keeps its velocity, so the contact there
// resolves the impact in the next tick.
#ifndef ND_CONTINUOUS_H
#define ND_CONTINUOUS_H

#include "workspace.h"

// Call this after the solver. It allocates nothing.
void nd_sweep_fast_bodies(nd_tick tick);

// The `rotation_distance` of a body that was moved after the solver. It is so large that the narrow
// phase collides all the body's pairs again.
#define ND_SWEPT_DISTANCE (FLT_MAX / 4)

// Call this after changing the pose that the solver gave a body. It updates its motion and its box.
void nd_note_sweep(nd_scene *scene, uint32_t index);

#endif
