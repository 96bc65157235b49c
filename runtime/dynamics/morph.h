// Heightfields that change their form, and the velocity that this gives their surface.
//
// The new form is in place at once, and is what gets collided. The solver then starts each patch of
// contact back where the surface was, and moves it through the tick like a small lift.
#ifndef ND_MORPH_H
#define ND_MORPH_H

#include "workspace.h"

// Between ticks. Fails only for lack of memory.
bool nd_begin_morph(nd_tick tick, nd_shape *form);

// Of the surface over a point, apart from the motion of the body. Zero for any other body.
nd_vec3 nd_morph_velocity(const nd_scene *scene, const nd_rigid_body *body, nd_point point);

// The solver's part. The first leaves the morphing bodies in the workspace's list for the others,
// and counts the slots that their patches need.
bool nd_list_morphs(nd_tick tick, uint32_t *patches);
void nd_load_morphs(nd_tick tick);
void nd_finish_morphs(nd_tick tick);

#endif
