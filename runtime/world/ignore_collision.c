// The public API that switches collision off for one pair of bodies.
#include "checks.h"
#include "ignored_pairs.h"
#include "rigid_body.h"

bool nd_world_ignores_collision(const nd_world *world, nd_body a, nd_body b) {
    return nd_body_is_valid(world, a) && nd_body_is_valid(world, b) &&
           nd_is_pair_ignored(&world->state.scene, a.index, b.index);
}

bool nd_world_ignore_collision(nd_world *world, nd_body a, nd_body b, bool ignore,
                               nd_error *error) {
    nd_scene *scene = &world->state.scene;
    if (!nd_find_body(world, a, error) || !nd_find_body(world, b, error)) {
        return false;
    }
    if (a.index == b.index) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "needs two different bodies");
    }
    if (nd_is_pair_ignored(scene, a.index, b.index) == ignore) {
        return true;
    }
    if (!ignore) {
        nd_remove_ignored_pair(scene, a.index, b.index);
    } else if (!nd_check_limit("ignored pairs", scene->totals.ignored_pairs, ND_MAX_IGNORED_PAIRS,
                               error)) {
        return false;
    } else if (!nd_add_ignored_pair(scene, a.index, b.index)) {
        return nd_out_of_memory(error);
    }
    nd_recheck_pair(scene, a.index, b.index);
    return true;
}
