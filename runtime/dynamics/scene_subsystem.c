// The scene as a subsystem of the world: creating, copying, hashing and freeing it. The scene's
// phases are the backbone of the tick, so world/step.c calls those directly.
#include "hash.h"
#include "ignored_pairs.h"
#include "rigid_body.h"
#include "subsystem.h"
#include "surface.h"

// The smallest contact margin, in metres. The margin covers what a body may move in a tick beyond
// what its velocity predicts, such as a fall from rest or a nudge from a neighbour.
#define MIN_CONTACT_MARGIN 0.015f
// Long ticks need a wider margin: this acceleration, in m/s^2, times the square of the tick.
#define MARGIN_ACCELERATION 10.0f

// Applies a macro to every array of a scene, apart from those inside the trees.
// clang-format off
#define EACH_ARRAY(apply) \
    apply(bodies) apply(motions) apply(proxies) apply(slots) \
    apply(awake) apply(dirty) apply(moved_proxies) apply(heightfields) apply(surfaced) \
    apply(pairs) apply(links) apply(touches) apply(awake_pairs) \
    apply(ignored_pairs) apply(ignored_buckets) \
    apply(manifolds) apply(groups) apply(awake_manifolds) \
    apply(manifold_surfaces) apply(surface_overrides) \
    apply(joints) apply(events)
// clang-format on

static void init(void *state, const nd_world_def *def) {
    double rate = def->rate;
    int substeps = def->substeps > 0 ? def->substeps : (int)ceil(ND_SUBSTEP_RATE / rate);
    float dt = (float)(1 / rate);
    *(nd_scene *)state = (nd_scene){
        .rate = rate,
        .dt = dt,
        .substep = (float)(1 / (rate * substeps)),
        .substeps = substeps,
        .contact_margin = nd_max(MIN_CONTACT_MARGIN, MARGIN_ACCELERATION * dt * dt),
        .sleep = def->sleep,
        .totals = {.gravity = def->gravity,
                   .free_joint = ND_NONE,
                   .free_body = ND_NONE,
                   .free_pair = ND_NONE,
                   .free_ignored_pair = ND_NONE,
                   .free_manifold = ND_NONE},
        .static_tree = ND_EMPTY_TREE,
        .moving_tree = ND_EMPTY_TREE,
    };
}

static void retain_references(const nd_scene *scene) {
    for (uint32_t i = 0; i < scene->bodies.count; i++) {
        nd_shape_retain(scene->bodies.items[i].settings.shape);
        nd_shape_retain(scene->bodies.items[i].settings.visual);
        nd_shape_retain(scene->bodies.items[i].previous_shape);
        nd_surface_retain(scene->bodies.items[i].settings.surface);
    }
    for (uint32_t i = 0; i < scene->surface_overrides.count; i++) {
        nd_surface_retain(scene->surface_overrides.items[i].surface);
    }
}

static void release_references(nd_scene *scene) {
    for (uint32_t i = 0; i < scene->bodies.count; i++) {
        nd_shape_release(scene->bodies.items[i].settings.shape);
        nd_shape_release(scene->bodies.items[i].settings.visual);
        nd_shape_release(scene->bodies.items[i].previous_shape);
        nd_surface_release(scene->bodies.items[i].settings.surface);
    }
    for (uint32_t i = 0; i < scene->surface_overrides.count; i++) {
        nd_surface_release(scene->surface_overrides.items[i].surface);
    }
}

static void free_state(void *state) {
    nd_scene *scene = state;
    release_references(scene);
#define FREE(name) nd_free(&scene->name);
    EACH_ARRAY(FREE)
    nd_tree_free(&scene->static_tree);
    nd_tree_free(&scene->moving_tree);
}

static bool reserve_copy(void *to_state, const void *from_state) {
    nd_scene *to = to_state;
    const nd_scene *from = from_state;
    bool ok = nd_reserve(&to->events, from->events.count + from->totals.touching_pairs) &&
              nd_scene_reserve_trees(to, from->static_tree.leaf_slots.count) &&
              nd_scene_reserve_trees(to, from->moving_tree.leaf_slots.count);
#define RESERVE(name) ok = ok && nd_reserve(&to->name, from->name.count);
    EACH_ARRAY(RESERVE)
    return ok;
}

static void copy(void *to_state, const void *from_state) {
    nd_scene *to = to_state;
    const nd_scene *from = from_state;
    retain_references(from);
    release_references(to);
#define COPY(name) nd_copy(&to->name, &from->name);
    EACH_ARRAY(COPY)
    nd_tree_copy(&to->static_tree, &from->static_tree);
    nd_tree_copy(&to->moving_tree, &from->moving_tree);
    to->totals = from->totals;
}

// Shapes are shared and are not counted, except for morphed heightfields, whose old forms are kept
// alive only by snapshots.
static uint64_t size(const void *state) {
    const nd_scene *scene = state;
    uint64_t bytes = nd_tree_size(&scene->static_tree) + nd_tree_size(&scene->moving_tree);
#define MEASURE(name) bytes += nd_bytes(&scene->name);
    EACH_ARRAY(MEASURE)
    for (uint32_t i = 0; scene->totals.heightfields > 0 && i < scene->bodies.count; i++) {
        const nd_rigid_body *body = &scene->bodies.items[i];
        const nd_heightfield *field =
            nd_bitset_has(&scene->heightfields, i) ? &body->settings.shape->heightfield : NULL;
        if (field && field->first_form) {
            bytes += (body->previous_shape ? 2 : 1) * sizeof(float) * field->columns * field->rows;
        }
    }
    return bytes;
}

static uint64_t hash_body(uint64_t digest, const nd_rigid_body *body, bool awake) {
    nd_point p = body->pose.position;
    nd_quat q = body->pose.rotation;
    const double numbers[] = {p.x,  p.y, p.z, q.x, q.y, q.z, q.w, body->mass, body->settings.type,
                              awake};
    digest = nd_hash_numbers(digest, numbers, sizeof numbers / sizeof *numbers);
    digest = nd_hash_vector(digest, body->velocity.linear);
    digest = nd_hash_vector(digest, body->velocity.angular);
    if (body->settings.rolling_resistance > 0) {
        digest = nd_hash_number(digest, body->settings.rolling_resistance);
    }
    if (body->has_own_inertia) {
        nd_sym3 m = body->own_inertia.tensor;
        digest = nd_hash_vector(digest, (nd_vec3){m.xx, m.yy, m.zz});
        digest = nd_hash_vector(digest, (nd_vec3){m.xy, m.xz, m.yz});
    }
    return nd_hash_word(digest, body->settings.shape->digest);
}

static uint64_t hash(const void *state, uint64_t digest) {
    const nd_scene *scene = state;
    digest = nd_hash_ignored_pairs(scene, digest);
    for (uint32_t i = 0; i < scene->bodies.count; i++) {
        if (scene->bodies.items[i].generation != 0) {
            digest = hash_body(digest, &scene->bodies.items[i], nd_bitset_has(&scene->awake, i));
            digest = nd_hash_surfaces(scene, &scene->bodies.items[i], digest);
        }
    }
    for (uint32_t i = 0; i < scene->joints.count; i++) {
        const nd_joint_record *joint = &scene->joints.items[i];
        if (joint->generation != 0) {
            digest = nd_hash_word(digest, joint->layout.type);
            for (int k = 0; k < 3; k++) {
                digest = nd_hash_number(digest, joint->turns[k]);
            }
            digest = nd_hash_word(nd_hash_word(digest, joint->bodies[0]), joint->bodies[1]);
        }
    }
    return digest;
}

static bool reserve_body(void *state, const nd_scene *scene) {
    (void)scene;
    return nd_scene_reserve_bodies(state, 1);
}

static void remove_body(void *state, nd_scene *scene, uint32_t body) {
    (void)state;
    nd_remove_body(scene, body);
}

static void teleport_body(void *state, nd_scene *scene, uint32_t body, nd_pose origin) {
    (void)state;
    nd_teleport(scene, body, origin);
}

// Every joint could break in the same tick. nd_prepare_events counts the events of pairs itself.
static uint32_t max_events(const void *state, const nd_scene *scene) {
    (void)state;
    return scene->totals.joints;
}

const nd_subsystem nd_scene_subsystem = {
    .init = init,
    .free = free_state,
    .reserve_copy = reserve_copy,
    .copy = copy,
    .size = size,
    .hash = hash,
    .reserve_body = reserve_body,
    .remove_body = remove_body,
    .teleport_body = teleport_body,
    .max_events = max_events,
};
