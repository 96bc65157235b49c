// The graph whose nodes are bodies and whose edges are pairs, and the colours of their manifolds.
// Room must be reserved before anything is added.
#ifndef ND_CONTACT_GRAPH_H
#define ND_CONTACT_GRAPH_H

#include "scene.h"

// The bodies may be in either order. The pair starts awake.
void nd_add_pair(nd_scene *scene, uint32_t first, uint32_t second);
void nd_remove_pair(nd_scene *scene, uint32_t pair);
bool nd_has_pair(const nd_scene *scene, uint32_t first, uint32_t second);

// Whether their layers, and any joint between them, let two bodies touch or sense each other.
bool nd_should_collide(const nd_scene *scene, uint32_t first, uint32_t second);

// The event for a pair that begins or stops touching, with no details. A sensor comes first.
nd_event nd_touch_event(const nd_scene *scene, uint32_t pair, bool begins);

// Gives the pair exactly `count` manifolds. New ones are coloured and awake, and are for the caller
// to fill in.
void nd_set_manifold_count(nd_scene *scene, uint32_t pair, int count);

#endif
