// Adds, changes and removes gravity fields, and keeps their tree up to date.
#include "field_store.h"

#include "tree_search.h"

bool nd_field_store_reserve(nd_field_store *store, const nd_scene *scene) {
    uint32_t fields = store->fields.count + 1, bodies = scene->bodies.count;
    if (!nd_reserve(&store->fields, fields) || !nd_bitset_reserve(&store->carried, fields) ||
        !nd_tree_reserve(&store->tree, fields, fields) || !nd_reserve(&store->bodies, bodies) ||
        !nd_bitset_reserve(&store->stale_bodies, bodies) ||
        !nd_bitset_reserve(&store->tied_bodies, bodies)) {
        return false;
    }
    while (store->bodies.count < bodies) {
        nd_push(&store->bodies, (nd_body_gravity){0});
    }
    return true;
}

nd_pose nd_field_pose(const nd_scene *scene, const nd_field_def *def, float time) {
    if (def->carrier.generation == 0) {
        return def->pose;
    }
    const nd_rigid_body *body = &scene->bodies.items[def->carrier.index];
    nd_pose carrier = nd_origin_pose(body, nd_extrapolate_pose(body, time));
    return (nd_pose){
        nd_offset(carrier.position, nd_rotate(carrier.rotation, nd_to_vec3(def->pose.position))),
        nd_quat_normalize(nd_quat_multiply(carrier.rotation, def->pose.rotation))};
}

// Returns a field's box `time` seconds from now, with a margin for rounding.
static nd_bounds bounds_at(const nd_scene *scene, const nd_field_def *def, float time) {
    nd_pose pose = nd_field_pose(scene, def, time);
    nd_bounds local = nd_shape_bounds(def->volume, pose.rotation);
    nd_vec3 origin = nd_to_vec3(pose.position);
    local = (nd_bounds){nd_scale(local.low, def->scale), nd_scale(local.high, def->scale)};
    return nd_bounds_grow(nd_bounds_shift(local, origin),
                          1e-4f * nd_max_component(nd_bounds_size(local)) +
                              4 * FLT_EPSILON * nd_max_component(nd_abs(origin)));
}

// Has the gravity of every body in a box updated in the next tick, even if the body is asleep.
static void mark_bodies_stale(nd_field_store *store, const nd_scene *scene, nd_bounds box) {
    nd_box_search search;
    nd_box_search_begin(&search, &scene->moving_tree, box);
    for (uint32_t body; nd_box_search_next(&search, &body);) {
        if (body < store->bodies.count) {
            nd_bitset_add(&store->stale_bodies, body);
        }
    }
}

// Fits a field's box to its volume. A carried field's box covers its motion in the coming tick.
static void fit_bounds(nd_field_store *store, const nd_scene *scene, nd_field_record *field) {
    field->bounds = bounds_at(scene, &field->def, 0);
    if (field->def.carrier.generation != 0) {
        field->bounds = nd_bounds_union(field->bounds, bounds_at(scene, &field->def, scene->dt));
        field->carrier_pose = scene->bodies.items[field->def.carrier.index].pose;
    }
    mark_bodies_stale(store, scene, field->bounds);
}

static void insert_field(nd_field_store *store, nd_scene *scene, uint32_t index,
                         const nd_field_def *def) {
    nd_field_record *field = &store->fields.items[index];
    field->def = *def;
    if (def->carrier.generation != 0) {
        nd_bitset_add(&store->carried, index);
        scene->bodies.items[def->carrier.index].attachments++;
    }
    fit_bounds(store, scene, field);
    nd_tree_insert(&store->tree, index, field->bounds);
    store->totals.changed = true;
}

static void unlink_field(nd_field_store *store, nd_scene *scene, uint32_t index) {
    nd_field_record *field = &store->fields.items[index];
    if (field->def.carrier.generation != 0) {
        nd_bitset_remove(&store->carried, index);
        scene->bodies.items[field->def.carrier.index].attachments--;
    }
    mark_bodies_stale(store, scene, field->bounds);
    nd_tree_remove(&store->tree, index);
    nd_shape_release(field->def.volume);
    store->totals.changed = true;
}

uint32_t nd_add_field(nd_field_store *store, nd_scene *scene, const nd_field_def *def,
                      uint32_t generation) {
    uint32_t index = store->totals.free_field;
    if (index == ND_NONE) {
        index = store->fields.count++;
    } else {
        store->totals.free_field = store->fields.items[index].next;
    }
    store->totals.fields++;
    store->fields.items[index] = (nd_field_record){.generation = generation};
    nd_shape_retain(def->volume);
    insert_field(store, scene, index, def);
    return index;
}

void nd_change_field(nd_field_store *store, nd_scene *scene, uint32_t field,
                     const nd_field_def *def) {
    nd_shape_retain(def->volume);
    unlink_field(store, scene, field);
    insert_field(store, scene, field, def);
}

void nd_remove_field(nd_field_store *store, nd_scene *scene, uint32_t field) {
    unlink_field(store, scene, field);
    store->fields.items[field] = (nd_field_record){.next = store->totals.free_field};
    store->totals.free_field = field;
    store->totals.fields--;
}

static bool same_pose(nd_pose a, nd_pose b) {
    return nd_is_zero(nd_displacement(a.position, b.position)) && a.rotation.x == b.rotation.x &&
           a.rotation.y == b.rotation.y && a.rotation.z == b.rotation.z &&
           a.rotation.w == b.rotation.w;
}

void nd_refit_carried_fields(nd_field_store *store, const nd_scene *scene,
                             const nd_indices *fields) {
    for (uint32_t i = 0; i < fields->count; i++) {
        nd_field_record *field = &store->fields.items[fields->items[i]];
        uint32_t carrier = field->def.carrier.index;
        if (nd_bitset_has(&scene->awake, carrier) ||
            !same_pose(field->carrier_pose, scene->bodies.items[carrier].pose)) {
            mark_bodies_stale(store, scene, field->bounds);
            fit_bounds(store, scene, field);
            nd_tree_move(&store->tree, fields->items[i], field->bounds);
        }
    }
    nd_tree_rebuild(&store->tree);
}
