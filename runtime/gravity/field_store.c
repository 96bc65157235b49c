// Adding, changing and copying fields, and keeping their tree.
#include "field_store.h"

#include "digest.h"
#include "tree_search.h"

#define EACH_ARRAY(apply)                                                                          \
    apply(fields) apply(carried) apply(planets) apply(feelings) apply(due) apply(wavering)

nd_field_store nd_sky_empty(const nd_world_def *def) {
    return (nd_field_store){
        .totals = {.free_field = ND_NONE,
                   .lost_ticks = (uint64_t)(def->lost_in_space_time * def->rate + 0.5)},
        .tree = ND_EMPTY_TREE};
}

static void release_volumes(const nd_field_store *sky) {
    for (uint32_t i = 0; i < sky->fields.count; i++) {
        nd_shape_release(sky->fields.items[i].def.volume);
    }
}

void nd_sky_free(nd_field_store *sky) {
    release_volumes(sky);
#define FREE(name) nd_free(&sky->name);
    EACH_ARRAY(FREE)
    nd_tree_free(&sky->tree);
}

bool nd_field_store_reserve(nd_field_store *sky, const nd_scene *scene) {
    uint32_t fields = sky->fields.count + 1, bodies = scene->bodies.count;
    if (!nd_reserve(&sky->fields, fields) || !nd_bitset_cover(&sky->carried, fields) ||
        !nd_tree_reserve(&sky->tree, fields, fields) || !nd_reserve(&sky->feelings, bodies) ||
        !nd_bitset_cover(&sky->due, bodies) || !nd_bitset_cover(&sky->wavering, bodies)) {
        return false;
    }
    while (sky->feelings.count < bodies) {
        nd_push(&sky->feelings, (nd_body_gravity){0});
    }
    return true;
}

bool nd_sky_reserve_copy(nd_field_store *to, const nd_field_store *from) {
    bool room = nd_tree_reserve(&to->tree, from->tree.places.count, from->tree.places.count);
#define RESERVE(name) room = room && nd_reserve(&to->name, from->name.count);
    EACH_ARRAY(RESERVE)
    return room;
}

void nd_sky_copy(nd_field_store *to, const nd_field_store *from) {
    for (uint32_t i = 0; i < from->fields.count; i++) {
        nd_shape_retain(from->fields.items[i].def.volume);
    }
    release_volumes(to);
#define COPY(name) nd_copy(&to->name, &from->name);
    EACH_ARRAY(COPY)
    nd_tree_copy(&to->tree, &from->tree);
    to->totals = from->totals;
}

nd_pose nd_field_pose(const nd_scene *scene, const nd_field_def *def, float time) {
    if (def->carrier.generation == 0) {
        return def->pose;
    }
    const nd_rigid_body *body = &scene->bodies.items[def->carrier.index];
    nd_pose carrier = nd_origin_pose(body, nd_extrapolate_pose(body, time));
    return (nd_pose){nd_offset(carrier.position,
                               nd_rotate(carrier.rotation, nd_round_point(def->pose.position))),
                     nd_quat_normalize(nd_quat_multiply(carrier.rotation, def->pose.rotation))};
}

static nd_bounds bounds_at(const nd_scene *scene, const nd_field_def *def, float time) {
    nd_pose pose = nd_field_pose(scene, def, time);
    nd_bounds local = nd_shape_bounds(def->volume, pose.rotation);
    nd_vec3 origin = nd_round_point(pose.position);
    local = (nd_bounds){nd_scale(local.low, def->scale), nd_scale(local.high, def->scale)};
    return nd_bounds_grow(nd_bounds_shift(local, origin),
                          1e-4f * nd_largest(nd_bounds_size(local)) +
                              4 * FLT_EPSILON * nd_largest(nd_abs(origin)));
}

// The bodies in a box may sleep, and must be looked at again.
static void unsettle(nd_field_store *sky, const nd_scene *scene, nd_bounds box) {
    nd_box_search search;
    nd_box_search_begin(&search, &scene->moving_tree, box);
    for (uint32_t body; nd_box_search_next(&search, &body);) {
        if (body < sky->feelings.count) {
            nd_bitset_add(&sky->due, body);
        }
    }
}

static void fit_bounds(nd_field_store *sky, const nd_scene *scene, nd_field_record *field) {
    field->bounds = bounds_at(scene, &field->def, 0);
    if (field->def.carrier.generation != 0) {
        field->bounds = nd_bounds_union(field->bounds, bounds_at(scene, &field->def, scene->dt));
        field->carrier_pose = scene->bodies.items[field->def.carrier.index].pose;
    }
    unsettle(sky, scene, field->bounds);
}

static void enter_sky(nd_field_store *sky, nd_scene *scene, uint32_t index,
                      const nd_field_def *def) {
    nd_field_record *field = &sky->fields.items[index];
    field->def = *def;
    if (def->carrier.generation != 0) {
        nd_bitset_add(&sky->carried, index);
        scene->bodies.items[def->carrier.index].attachments++;
    }
    fit_bounds(sky, scene, field);
    nd_tree_insert(&sky->tree, index, field->bounds);
    sky->totals.changed = true;
}

static void leave_sky(nd_field_store *sky, nd_scene *scene, uint32_t index) {
    nd_field_record *field = &sky->fields.items[index];
    if (field->def.carrier.generation != 0) {
        nd_bitset_remove(&sky->carried, index);
        scene->bodies.items[field->def.carrier.index].attachments--;
    }
    unsettle(sky, scene, field->bounds);
    nd_tree_remove(&sky->tree, index);
    nd_shape_release(field->def.volume);
    sky->totals.changed = true;
}

uint32_t nd_add_field(nd_field_store *sky, nd_scene *scene, const nd_field_def *def,
                      uint32_t generation) {
    uint32_t index = sky->totals.free_field;
    if (index == ND_NONE) {
        index = sky->fields.count++;
    } else {
        sky->totals.free_field = sky->fields.items[index].next;
    }
    sky->totals.fields++;
    sky->fields.items[index] = (nd_field_record){.generation = generation};
    nd_shape_retain(def->volume);
    enter_sky(sky, scene, index, def);
    return index;
}

void nd_change_field(nd_field_store *sky, nd_scene *scene, uint32_t field,
                     const nd_field_def *def) {
    nd_shape_retain(def->volume);
    leave_sky(sky, scene, field);
    enter_sky(sky, scene, field, def);
}

void nd_remove_field(nd_field_store *sky, nd_scene *scene, uint32_t field) {
    leave_sky(sky, scene, field);
    sky->fields.items[field] = (nd_field_record){.next = sky->totals.free_field};
    sky->totals.free_field = field;
    sky->totals.fields--;
}

void nd_remove_carried_fields(nd_field_store *sky, nd_scene *scene, uint32_t body) {
    const nd_rigid_body *record = &scene->bodies.items[body];
    for (uint32_t i = 0; i < sky->fields.count && record->attachments > 0; i++) {
        if (sky->fields.items[i].def.carrier.generation == record->generation) {
            nd_remove_field(sky, scene, i);
        }
    }
}

static bool same_pose(nd_pose a, nd_pose b) {
    return nd_is_zero(nd_between(a.position, b.position)) && a.rotation.x == b.rotation.x &&
           a.rotation.y == b.rotation.y && a.rotation.z == b.rotation.z &&
           a.rotation.w == b.rotation.w;
}

void nd_refit_carried_fields(nd_field_store *sky, const nd_scene *scene, const nd_indices *fields) {
    for (uint32_t i = 0; i < fields->count; i++) {
        nd_field_record *field = &sky->fields.items[fields->items[i]];
        uint32_t carrier = field->def.carrier.index;
        if (nd_bitset_has(&scene->awake, carrier) ||
            !same_pose(field->carrier_pose, scene->bodies.items[carrier].pose)) {
            unsettle(sky, scene, field->bounds);
            fit_bounds(sky, scene, field);
            nd_tree_move(&sky->tree, fields->items[i], field->bounds);
        }
    }
    nd_tree_rebuild(&sky->tree);
}

uint64_t nd_digest_sky(uint64_t digest, const nd_field_store *sky) {
    for (uint32_t i = 0; i < sky->fields.count; i++) {
        const nd_field_def *def = &sky->fields.items[i].def;
        if (!def->volume) {
            continue;
        }
        nd_point p = def->pose.position;
        nd_quat q = def->pose.rotation;
        const double numbers[] = {def->kind,
                                  p.x,
                                  p.y,
                                  p.z,
                                  q.x,
                                  q.y,
                                  q.z,
                                  q.w,
                                  def->scale,
                                  def->strength,
                                  def->falloff_radius,
                                  def->outward,
                                  def->priority};
        digest = nd_digest_numbers(nd_digest_word(digest, def->volume->digest), numbers,
                                   sizeof numbers / sizeof *numbers);
    }
    return digest;
}
