// Fits bounding boxes to bodies, and searches the trees for new pairs.
#include "broad_phase.h"

#include "contact_graph.h"
#include "island.h"
#include "tree_search.h"

// A moving body's box is enlarged by this many metres on each side, and by this many ticks of
// travel. A larger box means fewer searches, but more pairs that do not touch.
#define BOX_MARGIN 0.04f
#define PREDICTED_TICKS 3

// Ticks between rebuilds of the tree of moving bodies. In between, it is correct but slower to
// search.
#define REBUILD_INTERVAL 4

// Bodies in each block of the parallel search.
#define SEARCH_GRAIN 64

// The size of a pair_filter in 64-bit words, and the most pairs for which one is worth filling.
#define FILTER_WORDS 8
#define MAX_FILTERED_PAIRS 64

static nd_tree *tree_of(nd_scene *scene, uint32_t body) {
    return scene->bodies.items[body].settings.type == ND_BODY_STATIC ? &scene->static_tree
                                                                     : &scene->moving_tree;
}

static float size_sum(nd_bounds bounds) {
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
        nd_min(nd_rotation_distance(record, spin) * dt, record->rotation_radius)};
    scene->motions.items[body].next = next;

    // The box is in floats. The last term covers their rounding far from the origin.
    nd_vec3 origin = nd_to_vec3(nd_origin_pose(record, record->pose).position);
    nd_bounds local = nd_shape_bounds(shape, record->pose.rotation);
    if (record->wheel_reach > 0) {
        local = nd_bounds_union(
            local, (nd_bounds){nd_splat(-record->wheel_reach), nd_splat(record->wheel_reach)});
    }
    float margin = scene->contact_margin / 2 + next.rotation_distance + record->ground_rise +
                   4 * FLT_EPSILON * nd_max_component(nd_abs(origin));
    nd_bounds tight = nd_bounds_grow(nd_bounds_shift(local, origin), margin);
    float enlargement = record->settings.type == ND_BODY_STATIC ? 0 : BOX_MARGIN;
    nd_bounds enlarged =
        nd_bounds_sweep(nd_bounds_grow(tight, enlargement), nd_scale(next.travel, PREDICTED_TICKS));

    nd_bounds *bounds = &scene->proxies.items[body].bounds;
    if (nd_bounds_contain(
            *bounds, nd_bounds_sweep(tight, nd_scale(next.travel, nd_contact_horizon(scene)))) &&
        size_sum(*bounds) <= size_sum(enlarged) + 4 * BOX_MARGIN) {
        return false;
    }
    *bounds = enlarged;
    return true;
}

void nd_move_proxy(nd_scene *scene, uint32_t body) {
    nd_tree_move(tree_of(scene, body), body, scene->proxies.items[body].bounds);
    nd_bitset_add(&scene->moved_proxies, body);
}

void nd_add_proxy(nd_scene *scene, uint32_t body) {
    scene->proxies.items[body] = (nd_proxy){ND_EMPTY_BOUNDS, ND_EMPTY_BOUNDS};
    nd_fit_bounds(scene, body);
    nd_tree_insert(tree_of(scene, body), body, scene->proxies.items[body].bounds);
    nd_bitset_add(&scene->moved_proxies, body);
}

void nd_remove_proxy(nd_scene *scene, uint32_t body) {
    nd_tree_remove(tree_of(scene, body), body);
    nd_bitset_remove(&scene->moved_proxies, body);
}

// A Bloom filter of the bodies that one body has pairs with. A box that moves through a heap meets
// several new ones at once, and the filter saves a walk through the body's pairs for each.
typedef struct pair_filter {
    uint64_t bits[FILTER_WORDS];
    bool is_filled;
} pair_filter;

static bool has_pair(const nd_scene *scene, uint32_t body, uint32_t other, pair_filter *filter) {
    const nd_rigid_body *record = &scene->bodies.items[body];
    if (!filter->is_filled && record->pair_count <= MAX_FILTERED_PAIRS) {
        filter->is_filled = true;
        for (uint32_t link = record->first_link; link != ND_NONE;
             link = scene->links.items[link].next) {
            uint32_t paired = nd_link_other(scene, link);
            filter->bits[paired / 64 % FILTER_WORDS] |= (uint64_t)1 << paired % 64;
        }
    }
    return (!filter->is_filled || filter->bits[other / 64 % FILTER_WORDS] >> other % 64 & 1) &&
           nd_find_link(scene, body, other) != ND_NONE;
}

static void search_tree(const nd_tick *tick, const nd_tree *tree, uint32_t body, nd_block block) {
    const nd_scene *scene = tick->scene;
    nd_proxy proxy = scene->proxies.items[body];
    pair_filter filter = {0};
    nd_box_search search;
    nd_box_search_begin(&search, tree, proxy.bounds);
    for (uint32_t other; nd_box_search_advance(&search, &other, true);) {
        // If both bodies have new boxes, each finds the other, so only the lower index adds the
        // pair. Boxes that overlapped at the last search have a pair already.
        if ((other <= body && nd_bitset_has(&scene->moved_proxies, other)) ||
            nd_bounds_overlap(proxy.paired_bounds, scene->proxies.items[other].paired_bounds)) {
            continue;
        }
        if (nd_can_pair(&scene->bodies.items[body], &scene->bodies.items[other]) &&
            !has_pair(scene, body, other, &filter)) {
            uint32_t found[2] = {body, other};
            nd_results_write(&tick->work->results, block, found, sizeof found);
        }
    }
}

// If one thread alone finds too many pairs, the total is too many as well. So each thread may give
// up early without changing the result.
static bool exceeds_pair_limit(const nd_scene *scene, size_t found_bytes) {
    return scene->totals.pairs + found_bytes / (2 * sizeof(uint32_t)) > ND_MAX_PAIRS;
}

static void search_block(void *context, nd_block block) {
    const nd_tick *tick = context;
    const nd_result_buffer *buffer = &tick->work->results.buffers[block.worker];
    for (uint32_t i = block.begin; i < block.end && !buffer->overflowed &&
                                   !exceeds_pair_limit(tick->scene, buffer->bytes.count);
         i++) {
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
    if (!nd_bitset_list(&scene->dirty, list)) {
        return false;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t body = list->items[i];
        nd_rigid_body *record = &scene->bodies.items[body];
        if (record->target_state == ND_TARGET_REACHED) {
            record->target_state = ND_TARGET_NONE;
            record->velocity = (nd_velocity){0};
        }
        if (record->previous_shape && !record->morphing) {
            nd_shape_release(record->previous_shape);
            record->previous_shape = NULL;
        }
        if (nd_fit_bounds(scene, body)) {
            nd_move_proxy(scene, body);
        }
        nd_bitset_remove(&scene->dirty, body);
    }
    return true;
}

bool nd_find_pairs(nd_tick tick) {
    nd_scene *scene = tick.scene;
    nd_indices *list = &tick.work->list;
    nd_ordered_results *results = &tick.work->results;
    if (!nd_refit_dirty_bodies(tick) || !nd_bitset_list(&scene->moved_proxies, list) ||
        !nd_results_begin(results, tick.work->threads, nd_block_count(list->count, SEARCH_GRAIN))) {
        return false;
    }
    nd_tree_rebuild(&scene->static_tree);
    if (scene->totals.tick % REBUILD_INTERVAL == 0) {
        nd_tree_rebuild(&scene->moving_tree);
    }
    nd_pool_run(tick.work->pool, list->count, SEARCH_GRAIN, search_block, &tick);
    size_t found_bytes = 0;
    for (uint32_t i = 0; i < results->threads; i++) {
        found_bytes += results->buffers[i].bytes.count;
    }
    tick.work->too_many_pairs = exceeds_pair_limit(scene, found_bytes);
    if (tick.work->too_many_pairs || !nd_results_end(results) ||
        !nd_scene_reserve_pairs(scene, results->size / (2 * sizeof(uint32_t)))) {
        return false;
    }
    for (const uint32_t *found; (found = nd_results_read(results, 2 * sizeof *found));) {
        if (!nd_bitset_has(&scene->awake, found[0]) && !nd_bitset_has(&scene->awake, found[1]) &&
            !nd_either_is_sensor(&scene->bodies.items[found[0]], &scene->bodies.items[found[1]])) {
            // Neither body is awake, so one was just placed beside the other.
            nd_wake(scene, found[nd_is_dynamic(&scene->bodies.items[found[0]]) ? 0 : 1]);
        }
        nd_add_pair(scene, found[0], found[1]);
    }
    for (uint32_t i = 0; i < list->count; i++) {
        nd_proxy *proxy = &scene->proxies.items[list->items[i]];
        proxy->paired_bounds = proxy->bounds;
        nd_bitset_remove(&scene->moved_proxies, list->items[i]);
    }
    return true;
}
