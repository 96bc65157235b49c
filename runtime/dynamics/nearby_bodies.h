// A short list of the bodies around one place, which speeds up many searches there.
#ifndef ND_NEARBY_BODIES_H
#define ND_NEARBY_BODIES_H

#include "scene.h"
#include "tree_search.h"

#define ND_MAX_NEARBY_BODIES 16

// The bodies whose boxes overlap `box`. The list is valid until any body's box changes.
typedef struct nd_nearby_bodies {
    nd_bounds box; // Empty if there were too many bodies to list, so that no search uses the list.
    uint32_t count, bodies[ND_MAX_NEARBY_BODIES];
} nd_nearby_bodies;

// Fills in the list for a box, leaving out the body `ignored` and any that is in none of `layers`.
void nd_find_nearby_bodies(nd_nearby_bodies *nearby, const nd_scene *scene, nd_bounds box,
                           uint32_t layers, uint32_t ignored);

// An iterator over the bodies whose boxes overlap a box, static bodies first.
typedef struct nd_body_search {
    const nd_scene *scene;
    const nd_nearby_bodies *nearby; // NULL if the search goes through the trees.
    uint32_t position; // The index in the list, or which of the two trees is being searched.
    nd_box_search tree;
} nd_body_search;

// Starts a search. It uses `nearby` if that is not NULL and covers the box. The bodies come in the
// same order either way.
ND_INLINE void nd_body_search_begin(nd_body_search *search, const nd_scene *scene,
                                    const nd_nearby_bodies *nearby, nd_bounds box) {
    search->scene = scene;
    search->nearby = nearby && nd_bounds_contain(nearby->box, box) ? nearby : NULL;
    search->position = 0;
    nd_box_search_begin(&search->tree, &scene->static_tree, box);
}

ND_INLINE bool nd_body_search_next(nd_body_search *search, uint32_t *body) {
    const nd_scene *scene = search->scene;
    if (search->nearby) {
        while (search->position < search->nearby->count) {
            *body = search->nearby->bodies[search->position++];
            if (nd_bounds_overlap(scene->proxies.items[*body].bounds, search->tree.box)) {
                return true;
            }
        }
        return false;
    }
    while (!nd_box_search_next(&search->tree, body)) {
        if (search->position++ > 0) {
            return false;
        }
        nd_box_search_begin(&search->tree, &scene->moving_tree, search->tree.box);
    }
    return true;
}

#endif
