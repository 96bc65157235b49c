// Gravity as a subsystem of the world: the table of functions that the world calls.
#include "gravity_step.h"
#include "hash.h"

// Applies a macro to every array of the store that a snapshot holds, apart from those of the tree.
// clang-format off
#define EACH_ARRAY(apply) \
    apply(fields) apply(carried) apply(planets) \
    apply(bodies) apply(stale_bodies) apply(tied_bodies)
// clang-format on

static void init(void *state, const nd_world_def *def) {
    *(nd_field_store *)state = (nd_field_store){
        .totals = {.free_field = ND_NONE,
                   .lost_ticks = (uint64_t)(def->lost_in_space_time * def->rate + 0.5)},
        .tree = ND_EMPTY_TREE};
}

static void release_volumes(const nd_field_store *store) {
    for (uint32_t i = 0; i < store->fields.count; i++) {
        nd_shape_release(store->fields.items[i].def.volume);
    }
}

static void free_state(void *state) {
    nd_field_store *store = state;
    release_volumes(store);
#define FREE(name) nd_free(&store->name);
    EACH_ARRAY(FREE)
    nd_tree_free(&store->tree);
    nd_free(&store->samples);
}

static bool reserve_copy(void *to_state, const void *from_state) {
    nd_field_store *to = to_state;
    const nd_field_store *from = from_state;
    bool ok = nd_tree_reserve(&to->tree, from->tree.leaf_slots.count, from->tree.leaf_slots.count);
#define RESERVE(name) ok = ok && nd_reserve(&to->name, from->name.count);
    EACH_ARRAY(RESERVE)
    return ok;
}

static void copy(void *to_state, const void *from_state) {
    nd_field_store *to = to_state;
    const nd_field_store *from = from_state;
    for (uint32_t i = 0; i < from->fields.count; i++) {
        nd_shape_retain(from->fields.items[i].def.volume);
    }
    release_volumes(to);
#define COPY(name) nd_copy(&to->name, &from->name);
    EACH_ARRAY(COPY)
    nd_tree_copy(&to->tree, &from->tree);
    to->totals = from->totals;
}

static uint64_t size(const void *state) {
    const nd_field_store *store = state;
    uint64_t bytes = nd_tree_size(&store->tree);
#define MEASURE(name) bytes += nd_bytes(&store->name);
    EACH_ARRAY(MEASURE)
    return bytes;
}

static uint64_t hash(const void *state, uint64_t digest) {
    const nd_field_store *store = state;
    for (uint32_t i = 0; i < store->fields.count; i++) {
        const nd_field_def *def = &store->fields.items[i].def;
        if (!def->volume) {
            continue;
        }
        nd_point p = def->pose.position;
        nd_quat q = def->pose.rotation;
        const double pose[] = {p.x, p.y, p.z, q.x, q.y, q.z, q.w};
        const double settings[] = {def->scale, def->strength, def->falloff_radius, def->outward,
                                   def->priority};
        digest = nd_hash_number(nd_hash_word(digest, def->volume->digest), def->kind);
        digest = nd_hash_numbers(digest, pose, sizeof pose / sizeof *pose);
        digest = nd_hash_numbers(digest, settings, sizeof settings / sizeof *settings);
    }
    return digest;
}

// Destroys the fields that the body carries.
static void remove_body(void *state, nd_scene *scene, uint32_t body) {
    nd_field_store *store = state;
    const nd_rigid_body *record = &scene->bodies.items[body];
    for (uint32_t i = 0; i < store->fields.count && record->attachments > 0; i++) {
        if (store->fields.items[i].def.carrier.generation == record->generation) {
            nd_remove_field(store, scene, i);
        }
    }
}

static void teleport_body(void *state, nd_scene *scene, uint32_t body, nd_pose origin) {
    (void)origin;
    nd_body_gravity *record = nd_find_body_gravity(state, nd_handle_of(scene, body));
    if (record) {
        record->teleported = true;
    }
}

static bool apply_gravity(void *state, const nd_step *step) {
    return nd_apply_gravity(step->tick, state, step->last_generation);
}

const nd_subsystem nd_gravity_subsystem = {
    .init = init,
    .free = free_state,
    .reserve_copy = reserve_copy,
    .copy = copy,
    .size = size,
    .hash = hash,
    .remove_body = remove_body,
    .teleport_body = teleport_body,
    .prepare[ND_APPLY_GRAVITY] = apply_gravity,
};
