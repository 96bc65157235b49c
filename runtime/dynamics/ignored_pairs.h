// The set of pairs of bodies that are told not to collide. Testing, adding and removing a pair each
// take constant time.
#ifndef ND_IGNORED_PAIRS_H
#define ND_IGNORED_PAIRS_H

#include "scene.h"

bool nd_is_pair_ignored(const nd_scene *scene, uint32_t first, uint32_t second);

// Adds a pair that is not in the set. Returns false, and changes nothing, if memory runs out.
bool nd_add_ignored_pair(nd_scene *scene, uint32_t first, uint32_t second);
// Removes a pair that is in the set.
void nd_remove_ignored_pair(nd_scene *scene, uint32_t first, uint32_t second);
// Removes every pair that a body is in.
void nd_remove_ignored_pairs_of(nd_scene *scene, uint32_t body);

// Mixes the set into a hash. The order in which the pairs were added makes no difference, and an
// empty set adds nothing.
uint64_t nd_hash_ignored_pairs(const nd_scene *scene, uint64_t digest);

#endif
