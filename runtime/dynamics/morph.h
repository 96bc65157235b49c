// Morphing heightfields, and the velocity that a morph gives their surface.
//
// The new shape is in place at once, and is what the narrow phase collides. The solver then starts
// each manifold back where the surface was, and moves it through the tick like a small kinematic
// platform.
#ifndef ND_MORPH_H
#define ND_MORPH_H

#include "workspace.h"

// Gives `form` to every body that has another form of the same heightfield. Call it between ticks.
// Fails only for lack of memory.
bool nd_begin_morph(nd_tick tick, nd_shape *form);

// Returns the velocity of a morphing surface above or below a point, not counting the motion of the
// body itself. Returns zero for a body that is not morphing.
nd_vec3 nd_morph_velocity(const nd_scene *scene, const nd_rigid_body *body, nd_point point);

// The solver calls these three in order. The first leaves the morphing bodies in the workspace's
// `list` for the other two, and counts their manifolds.
bool nd_list_morphs(nd_tick tick, uint32_t *manifold_count);
// Gives each of those manifolds a solver slot that has the surface's velocity.
void nd_load_morphs(nd_tick tick);
// Takes the slots away again, and ends the morphs.
void nd_finish_morphs(nd_tick tick);

#endif
