// The table of functions through which the world copies, hashes and steps its waters.
#include "hash.h"
#include "value_rows.h"
#include "water_step.h"

static void init(void *state, const nd_world_def *def) {
    (void)def;
    nd_water_store *store = state;
    nd_components_init(&store->waters, sizeof(nd_water_record));
    store->tree = ND_EMPTY_TREE;
}

// Returns a record's volume, or NULL if the record is free.
static nd_shape *volume_of(const nd_water_store *store, uint32_t index) {
    const nd_water_record *water = nd_water_record_at(store, index);
    return water->header.generation != 0 ? water->settings.volume : NULL;
}

static void release_volumes(const nd_water_store *store) {
    for (uint32_t i = 0; i < store->waters.count; i++) {
        nd_shape_release(volume_of(store, i));
    }
}

static void free_state(void *state) {
    nd_water_store *store = state;
    release_volumes(store);
    nd_components_free(&store->waters);
    nd_tree_free(&store->tree);
    nd_free(&store->moving);
    nd_free(&store->wet_bodies);
}

// Any water may start to move later, and changing one cannot fail, so `moving` has room for all.
static bool reserve_copy(void *to_state, const void *from_state) {
    nd_water_store *to = to_state;
    const nd_water_store *from = from_state;
    uint32_t leaves = from->tree.leaf_slots.count;
    return nd_components_reserve_copy(&to->waters, &from->waters) &&
           nd_tree_reserve(&to->tree, leaves, leaves) &&
           nd_reserve(&to->moving, from->waters.count);
}

static void copy(void *to_state, const void *from_state) {
    nd_water_store *to = to_state;
    const nd_water_store *from = from_state;
    for (uint32_t i = 0; i < from->waters.count; i++) {
        nd_shape_retain(volume_of(from, i));
    }
    release_volumes(to);
    nd_components_copy(&to->waters, &from->waters);
    nd_tree_copy(&to->tree, &from->tree);
    nd_copy(&to->moving, &from->moving);
}

static uint64_t size(const void *state) {
    const nd_water_store *store = state;
    return nd_components_size(&store->waters) + nd_tree_size(&store->tree) +
           nd_bytes(&store->moving);
}

static uint64_t hash(const void *state, uint64_t digest) {
    const nd_water_store *store = state;
    for (uint32_t i = 0; i < store->waters.count; i++) {
        const nd_water_record *water = nd_water_record_at(store, i);
        const nd_water_settings *settings = &water->settings;
        if (water->header.generation == 0) {
            continue;
        }
        digest = nd_hash_word(digest, settings->volume->digest);
        digest = nd_hash_word(digest, settings->body.generation ? settings->body.index : ND_NONE);
        digest = nd_hash_values(digest, nd_water_setting_rows, settings);
        if (nd_has_waves(water)) {
            digest =
                nd_hash_number(nd_hash_number(digest, water->clock.reading), water->clock.rate);
            digest = nd_hash_vector(digest, water->clock.up);
        }
    }
    return digest;
}

static bool is_on(const nd_water_store *store, uint32_t index, const nd_rigid_body *body) {
    return nd_water_record_at(store, index)->settings.body.generation == body->generation;
}

// Destroys the waters on the body. Each removal moves the list's last entry, so this goes backward.
static void remove_body(void *state, nd_scene *scene, uint32_t body) {
    nd_water_store *store = state;
    const nd_rigid_body *record = &scene->bodies.items[body];
    for (uint32_t i = store->moving.count; i-- > 0 && record->attachments > 0;) {
        if (is_on(store, store->moving.items[i], record)) {
            nd_remove_water(store, scene, store->moving.items[i]);
        }
    }
}

static void teleport_body(void *state, nd_scene *scene, uint32_t body, nd_pose origin) {
    nd_water_store *store = state;
    const nd_rigid_body *record = &scene->bodies.items[body];
    for (uint32_t i = 0; i < store->moving.count && record->attachments > 0; i++) {
        if (is_on(store, store->moving.items[i], record)) {
            nd_refit_water(store, scene, store->moving.items[i], &origin);
        }
    }
}

static bool prepare(void *state, const nd_step *step) {
    return nd_prepare_water(state, step->tick.scene);
}

static void apply(void *state, const nd_step *step) {
    nd_apply_water(state, step->tick);
}

static void finish(void *state, const nd_step *step) {
    nd_finish_water(state, step->tick, nd_read_state(step, &nd_gravity_subsystem));
}

const nd_subsystem nd_water_subsystem = {
    .init = init,
    .free = free_state,
    .reserve_copy = reserve_copy,
    .copy = copy,
    .size = size,
    .hash = hash,
    .remove_body = remove_body,
    .teleport_body = teleport_body,
    .prepare[ND_APPLY_GRAVITY] = prepare,
    .advance[ND_BEFORE_SOLVER] = apply,
    .advance[ND_AFTER_SOLVER] = finish,
};
