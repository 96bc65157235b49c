// Making, growing, copying and freeing a scene.
#include "scene.h"

// Substeps per second, at least. Holding this steady makes every tick rate behave alike.
#define SUBSTEP_RATE 240
// The contact margin, in metres. It covers what a body may move in a tick beyond what its velocity
// foretold: a fall from rest, or a nudge from a neighbour. Long ticks need more.
#define CONTACT_MARGIN 0.015f
#define MARGIN_ACCELERATION 10.0f

// Every array of a scene but the trees'.
// clang-format off
#define EACH_ARRAY(apply) \
    apply(bodies) apply(motions) apply(proxies) apply(slots) \
    apply(awake) apply(disturbed) apply(unpaired) apply(terrains) \
    apply(pairs) apply(links) apply(touches) apply(awake_pairs) \
    apply(manifolds) apply(groups) apply(awake_manifolds) \
    apply(joints) apply(events)
// clang-format on

nd_scene nd_scene_empty(const nd_world_def *def) {
    double rate = def->rate;
    int substeps = def->substeps > 0 ? def->substeps : (int)ceil(SUBSTEP_RATE / rate);
    float dt = (float)(1 / rate);
    return (nd_scene){
        .rate = rate,
        .dt = dt,
        .substep = (float)(1 / (rate * substeps)),
        .substeps = substeps,
        .contact_margin = nd_max(CONTACT_MARGIN, MARGIN_ACCELERATION * dt * dt),
        .sleep = def->sleep,
        .totals = {.gravity = def->gravity,
                   .free_joint = ND_NONE,
                   .free_body = ND_NONE,
                   .free_pair = ND_NONE,
                   .free_manifold = ND_NONE},
        .static_tree = ND_EMPTY_TREE,
        .moving_tree = ND_EMPTY_TREE,
    };
}

static void release_shapes(nd_scene *scene) {
    for (uint32_t i = 0; i < scene->bodies.count; i++) {
        nd_shape_release(scene->bodies.items[i].settings.shape);
        nd_shape_release(scene->bodies.items[i].settings.visual);
        nd_shape_release(scene->bodies.items[i].previous_shape);
    }
}

void nd_scene_free(nd_scene *scene) {
    release_shapes(scene);
#define FREE(name) nd_free(&scene->name);
    EACH_ARRAY(FREE)
    nd_tree_free(&scene->static_tree);
    nd_tree_free(&scene->moving_tree);
}

// Either tree has room for every body, so that a change of type cannot fail.
static bool reserve_trees(nd_scene *scene, uint32_t bodies) {
    return nd_tree_reserve(&scene->static_tree, bodies, bodies) &&
           nd_tree_reserve(&scene->moving_tree, bodies, bodies);
}

bool nd_scene_reserve_bodies(nd_scene *scene, uint32_t more) {
    uint32_t wanted = scene->totals.bodies + more;
    return nd_reserve(&scene->bodies, wanted) && nd_reserve(&scene->motions, wanted) &&
           nd_reserve(&scene->proxies, wanted) && nd_reserve(&scene->slots, wanted) &&
           nd_bitset_cover(&scene->awake, wanted) && nd_bitset_cover(&scene->disturbed, wanted) &&
           nd_bitset_cover(&scene->unpaired, wanted) && nd_bitset_cover(&scene->terrains, wanted) &&
           reserve_trees(scene, wanted);
}

bool nd_scene_reserve_pairs(nd_scene *scene, uint32_t more) {
    size_t wanted = (size_t)scene->totals.pairs + more;
    return nd_reserve(&scene->pairs, wanted) && nd_reserve(&scene->touches, wanted) &&
           nd_reserve(&scene->links, 2 * wanted) && nd_bitset_cover(&scene->awake_pairs, wanted);
}

bool nd_scene_reserve_manifolds(nd_scene *scene, uint32_t more) {
    size_t wanted = (size_t)scene->totals.manifolds + more;
    return nd_reserve(&scene->manifolds, wanted) && nd_reserve(&scene->groups, wanted) &&
           nd_bitset_cover(&scene->awake_manifolds, wanted);
}

bool nd_scene_reserve_events(nd_scene *scene, uint32_t more) {
    return nd_reserve_more(&scene->events, (size_t)scene->totals.touching + more);
}

uint64_t nd_scene_size(const nd_scene *scene) {
    uint64_t size = nd_tree_size(&scene->static_tree) + nd_tree_size(&scene->moving_tree);
#define MEASURE(name) size += nd_bytes(&scene->name);
    EACH_ARRAY(MEASURE)
    for (uint32_t i = 0; scene->totals.terrains > 0 && i < scene->bodies.count; i++) {
        const nd_rigid_body *body = &scene->bodies.items[i];
        const nd_heightfield *field =
            nd_bitset_has(&scene->terrains, i) ? &body->settings.shape->heightfield : NULL;
        if (field && field->first_form) {
            size += (body->previous_shape ? 2 : 1) * sizeof(float) * field->columns * field->rows;
        }
    }
    return size;
}

bool nd_scene_copy(nd_scene *to, const nd_scene *from) {
    bool room = nd_reserve(&to->events, from->events.count + from->totals.touching) &&
                reserve_trees(to, from->static_tree.places.count) &&
                reserve_trees(to, from->moving_tree.places.count);
#define RESERVE(name) room = room && nd_reserve(&to->name, from->name.count);
    EACH_ARRAY(RESERVE)
    if (!room) {
        return false;
    }
    for (uint32_t i = 0; i < from->bodies.count; i++) {
        nd_shape_retain(from->bodies.items[i].settings.shape);
        nd_shape_retain(from->bodies.items[i].settings.visual);
        nd_shape_retain(from->bodies.items[i].previous_shape);
    }
    release_shapes(to);
#define COPY(name) nd_copy(&to->name, &from->name);
    EACH_ARRAY(COPY)
    nd_tree_copy(&to->static_tree, &from->static_tree);
    nd_tree_copy(&to->moving_tree, &from->moving_tree);
    to->totals = from->totals;
    return true;
}
