// The contact graph, whose nodes are bodies and whose edges are pairs, and the colouring of its
// manifolds. The caller must reserve room before adding anything.
#ifndef ND_CONTACT_GRAPH_H
#define ND_CONTACT_GRAPH_H

#include "scene.h"

// Adds an awake pair with no manifolds. The bodies may be given in either order.
void nd_add_pair(nd_scene *scene, uint32_t first, uint32_t second);
// Removes a pair and its manifolds. If the bodies were touching, this adds the event that ends
// that.
void nd_remove_pair(nd_scene *scene, uint32_t pair);
// Call this after a body of the pair has changed its shape or type. The pair loses its manifolds,
// is woken, and has its A and B chosen again. It remembers whether the bodies were touching, so it
// raises an event only if they have really parted or met.
//
// The bodies may be left with types that nd_can_pair refuses. Such a lapsed pair makes no manifolds
// and begins no touch, and only waits to report the end of one.
void nd_renew_pair(nd_scene *scene, uint32_t pair);
// Returns either link of the pair that two bodies have, or ND_NONE if they have none.
uint32_t nd_find_link(const nd_scene *scene, uint32_t first, uint32_t second);

// Whether two bodies may collide or sense each other. Their layers, a joint between them, being an
// ignored pair, or either being intangible can forbid it.
bool nd_should_collide(const nd_scene *scene, uint32_t first, uint32_t second);

// Returns the event for a pair that begins or stops touching, with only its kind and bodies filled
// in. If one body is a sensor, that is the event's A.
nd_event nd_touch_event(const nd_scene *scene, uint32_t pair, bool begins);

// Adds or removes manifolds until a pair has exactly `count`. New ones are coloured and awake, and
// the caller must fill them in.
void nd_set_manifold_count(nd_scene *scene, uint32_t pair, int count);

#endif
