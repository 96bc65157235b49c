// The bodies round one place, found once for many searches there.
#ifndef ND_NEARBY_BODIES_H
#define ND_NEARBY_BODIES_H

#include "scene.h"
#include "tree_search.h"

#define ND_MAX_NEARBY_BODIES 16

// It holds until any body's box changes.
typedef struct nd_nearby_bodies {
    nd_bounds box; // Empty if there were too many bodies.
    uint32_t count, bodies[ND_MAX_NEARBY_BODIES];
} nd_nearby_bodies;

// It leaves out `ignored`, and those that are in none of the `layers`.
void nd_find_nearby_bodies(nd_nearby_bodies *vicinity, const nd_scene *scene, nd_bounds box,
                           uint32_t layers, uint32_t ignored);

// The bodies whose boxes overlap a box, static ones first.
typedef struct nd_body_search {
    const nd_scene *scene;
    const nd_nearby_bodies *vicinity; // NULL where the trees are searched.
    uint32_t place;                   // In the vicinity, or among the two trees.
    nd_box_search tree;
} nd_body_search;

// The order is the same with a vicinity as with NULL.
ND_INLINE void nd_body_search_begin(nd_body_search *search, const nd_scene *scene,
                                    const nd_nearby_bodies *vicinity, nd_bounds box) {
    search->scene = scene;
    search->vicinity = vicinity && nd_bounds_contain(vicinity->box, box) ? vicinity : NULL;
    search->place = 0;
    nd_box_search_begin(&search->tree, &scene->static_tree, box);
}

ND_INLINE bool nd_body_search_next(nd_body_search *search, uint32_t *body) {
    const nd_scene *scene = search->scene;
    if (search->vicinity) {
        while (search->place < search->vicinity->count) {
            *body = search->vicinity->bodies[search->place++];
            if (nd_bounds_overlap(scene->proxies.items[*body].bounds, search->tree.box)) {
                return true;
            }
        }
        return false;
    }
    while (!nd_box_search_next(&search->tree, body)) {
        if (search->place++ > 0) {
            return false;
        }
        nd_box_search_begin(&search->tree, &scene->moving_tree, search->tree.box);
    }
    return true;
}

#endif
