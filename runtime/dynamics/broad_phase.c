// Fitting boxes to bodies, and searching the trees for new pairs.
#include "broad_phase.h"

#include "contact_graph.h"
#include "island.h"
#include "tree_search.h"

// A moving body's box has this much spare room on each side, in metres, and room for this many
// ticks of travel. More room means fewer searches but more pairs that do not touch.
#define SPARE_ROOM 0.04f
#define SPARE_TICKS 3

// The tree of moving bodies is correct between rebuilds, only slower to search.
#define REBUILD_INTERVAL 4

#define SEARCH_GRAIN 64

static nd_tree *tree_of(nd_scene *scene, uint32_t body) {
    return scene->bodies.items[body].settings.type == ND_BODY_STATIC ? &scene->static_tree
                                                                     : &scene->moving_tree;
}

static float girth(nd_bounds bounds) {
    nd_vec3 size = nd_bounds_size(bounds);
    return size.x + size.y + size.z;
}

bool nd_fit_bounds(nd_scene *scene, uint32_t body) {
    const nd_rigid_body *record = &scene->bodies.items[body];
    const nd_shape *shape = record->settings.shape;
    float dt = scene->dt;
    nd_vec3 spin = nd_add_scaled(record->velocity.angular, record->acceleration.angular, dt);
    nd_motion next = {
        nd_scale(nd_add_scaled(record->velocity.linear, record->acceleration.linear, dt), dt),
        nd_min(nd_rotation_distance(record, spin) * dt, record->turning_radius)};
    scene->motions.items[body].next = next;

    // The box is in floats. The last term covers their rounding far from the origin.
    nd_vec3 origin = nd_round_point(nd_origin_pose(record, record->pose).position);
    nd_bounds local = nd_shape_bounds(shape, record->pose.rotation);
    float margin = scene->contact_margin / 2 + next.swing + record->surge +
                   4 * FLT_EPSILON * nd_largest(nd_abs(origin));
    nd_bounds now = nd_bounds_grow(nd_bounds_shift(local, origin), margin);
    float spare = record->settings.type == ND_BODY_STATIC ? 0 : SPARE_ROOM;
    nd_bounds roomy =
        nd_bounds_sweep(nd_bounds_grow(now, spare), nd_scale(next.travel, SPARE_TICKS));

    nd_bounds *bounds = &scene->proxies.items[body].bounds;
    if (nd_bounds_contain(*bounds, nd_bounds_sweep(now, next.travel)) &&
        girth(*bounds) <= girth(roomy) + 4 * SPARE_ROOM) {
        return false;
    }
    *bounds = roomy;
    return true;
}

void nd_move_proxy(nd_scene *scene, uint32_t body) {
    nd_tree_move(tree_of(scene, body), body, scene->proxies.items[body].bounds);
    nd_bitset_add(&scene->unpaired, body);
}

void nd_add_proxy(nd_scene *scene, uint32_t body) {
    scene->proxies.items[body] = (nd_proxy){ND_EMPTY_BOUNDS, ND_EMPTY_BOUNDS};
    nd_fit_bounds(scene, body);
    nd_tree_insert(tree_of(scene, body), body, scene->proxies.items[body].bounds);
    nd_bitset_add(&scene->unpaired, body);
}

void nd_remove_proxy(nd_scene *scene, uint32_t body) {
    nd_tree_remove(tree_of(scene, body), body);
    nd_bitset_remove(&scene->unpaired, body);
}

static void search_tree(const nd_tick *tick, const nd_tree *tree, uint32_t body, nd_block block) {
    const nd_scene *scene = tick->scene;
    nd_proxy proxy = scene->proxies.items[body];
    nd_box_search search;
    nd_box_search_begin(&search, tree, proxy.bounds);
    for (uint32_t other; nd_box_search_advance(&search, &other, true);) {
        // When both have new boxes, each finds the other, and the lower number takes the pair.
        if ((other <= body && nd_bitset_has(&scene->unpaired, other)) ||
            nd_bounds_overlap(proxy.paired, scene->proxies.items[other].paired)) {
            continue;
        }
        if (nd_can_pair(&scene->bodies.items[body], &scene->bodies.items[other]) &&
            !nd_has_pair(scene, body, other)) {
            uint32_t found[2] = {body, other};
            nd_outbox_write(&tick->work->outbox, block, found, sizeof found);
        }
    }
}

// Whether one thread has found too many pairs by itself, or all of them have together, the verdict
// is the same. So each may give up early.
static bool is_too_many(const nd_scene *scene, size_t found_bytes) {
    return scene->totals.pairs + found_bytes / (2 * sizeof(uint32_t)) > ND_MAX_PAIRS;
}

static void search_block(void *context, nd_block block) {
    const nd_tick *tick = context;
    const nd_outbox_tray *tray = &tick->work->outbox.trays[block.worker];
    for (uint32_t i = block.begin;
         i < block.end && !tray->overflowed && !is_too_many(tick->scene, tray->bytes.count); i++) {
        uint32_t body = tick->work->list.items[i];
        search_tree(tick, &tick->scene->moving_tree, body, block);
        if (tick->scene->bodies.items[body].settings.type != ND_BODY_STATIC) {
            search_tree(tick, &tick->scene->static_tree, body, block);
        }
    }
}

bool nd_refit_dirty_bodies(nd_tick tick) {
    nd_scene *scene = tick.scene;
    nd_indices *list = &tick.work->list;
    if (!nd_bitset_list(&scene->disturbed, list)) {
        return false;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t body = list->items[i];
        nd_rigid_body *record = &scene->bodies.items[body];
        if (record->arrival == ND_TARGET_REACHED) {
            record->arrival = ND_TARGET_NONE;
            record->velocity = (nd_velocity){0};
        }
        if (record->previous_shape && !record->morphing) {
            nd_shape_release(record->previous_shape);
            record->previous_shape = NULL;
        }
        if (nd_fit_bounds(scene, body)) {
            nd_move_proxy(scene, body);
        }
        nd_bitset_remove(&scene->disturbed, body);
    }
    return true;
}

bool nd_find_pairs(nd_tick tick) {
    nd_scene *scene = tick.scene;
    nd_indices *list = &tick.work->list;
    nd_outbox *outbox = &tick.work->outbox;
    if (!nd_refit_dirty_bodies(tick) || !nd_bitset_list(&scene->unpaired, list) ||
        !nd_outbox_open(outbox, tick.work->threads, nd_block_count(list->count, SEARCH_GRAIN))) {
        return false;
    }
    nd_tree_rebuild(&scene->static_tree);
    if (scene->totals.tick % REBUILD_INTERVAL == 0) {
        nd_tree_rebuild(&scene->moving_tree);
    }
    nd_pool_run(tick.work->pool, list->count, SEARCH_GRAIN, search_block, &tick);
    size_t found_bytes = 0;
    for (uint32_t i = 0; i < outbox->threads; i++) {
        found_bytes += outbox->trays[i].bytes.count;
    }
    tick.work->too_many_pairs = is_too_many(scene, found_bytes);
    if (tick.work->too_many_pairs || !nd_outbox_close(outbox) ||
        !nd_scene_reserve_pairs(scene, outbox->size / (2 * sizeof(uint32_t)))) {
        return false;
    }
    for (const uint32_t *found; (found = nd_outbox_read(outbox, 2 * sizeof *found));) {
        if (!nd_bitset_has(&scene->awake, found[0]) && !nd_bitset_has(&scene->awake, found[1]) &&
            !nd_either_is_sensor(&scene->bodies.items[found[0]], &scene->bodies.items[found[1]])) {
            // Something was put beside a sleeping body.
            nd_wake(scene, found[nd_is_dynamic(&scene->bodies.items[found[0]]) ? 0 : 1]);
        }
        nd_add_pair(scene, found[0], found[1]);
    }
    for (uint32_t i = 0; i < list->count; i++) {
        nd_proxy *proxy = &scene->proxies.items[list->items[i]];
        proxy->paired = proxy->bounds;
        nd_bitset_remove(&scene->unpaired, list->items[i]);
    }
    return true;
}
