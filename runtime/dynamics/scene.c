// Reserves room in a scene's arrays, so that adding bodies, pairs, manifolds and events cannot
// fail.
#include "scene.h"

bool nd_scene_reserve_trees(nd_scene *scene, uint32_t bodies) {
    return nd_tree_reserve(&scene->static_tree, bodies, bodies) &&
           nd_tree_reserve(&scene->moving_tree, bodies, bodies);
}

bool nd_scene_reserve_bodies(nd_scene *scene, uint32_t more) {
    uint32_t wanted = scene->totals.bodies + more;
    return nd_reserve(&scene->bodies, wanted) && nd_reserve(&scene->motions, wanted) &&
           nd_reserve(&scene->proxies, wanted) && nd_reserve(&scene->slots, wanted) &&
           nd_bitset_reserve(&scene->awake, wanted) && nd_bitset_reserve(&scene->dirty, wanted) &&
           nd_bitset_reserve(&scene->moved_proxies, wanted) &&
           nd_bitset_reserve(&scene->heightfields, wanted) &&
           nd_bitset_reserve(&scene->surfaced, wanted) && nd_scene_reserve_trees(scene, wanted);
}

bool nd_scene_reserve_pairs(nd_scene *scene, uint32_t more) {
    size_t wanted = (size_t)scene->totals.pairs + more;
    return nd_reserve(&scene->pairs, wanted) && nd_reserve(&scene->touches, wanted) &&
           nd_reserve(&scene->links, 2 * wanted) && nd_bitset_reserve(&scene->awake_pairs, wanted);
}

// The parallel narrow phase writes any manifold's surfaces, so their array is lengthened in
// advance.
static bool lengthen_manifold_surfaces(nd_scene *scene, size_t wanted) {
    wanted = wanted > scene->manifolds.count ? wanted : scene->manifolds.count;
    if (!nd_reserve(&scene->manifold_surfaces, wanted)) {
        return false;
    }
    while (scene->manifold_surfaces.count < wanted) {
        nd_push(&scene->manifold_surfaces, (nd_manifold_surfaces){0});
    }
    return true;
}

bool nd_scene_reserve_manifolds(nd_scene *scene, uint32_t more) {
    size_t wanted = (size_t)scene->totals.manifolds + more;
    return nd_reserve(&scene->manifolds, wanted) && nd_reserve(&scene->groups, wanted) &&
           nd_bitset_reserve(&scene->awake_manifolds, wanted) &&
           (scene->totals.surfaced == 0 || lengthen_manifold_surfaces(scene, wanted));
}

bool nd_scene_reserve_events(nd_scene *scene, uint32_t more) {
    return nd_reserve_more(&scene->events, (size_t)scene->totals.touching_pairs + more);
}
