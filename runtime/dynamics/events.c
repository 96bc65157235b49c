// Finds the contacts that begin and end, and the bodies that enter and leave sensors.
#include "events.h"

#include "contact_graph.h"
#include "contact_subshape.h"
#include "sweep.h"

// Bodies that have touched count as touching until they are this far apart, in metres. Without this
// hysteresis, a body that jitters would begin a contact in every tick.
#define SEPARATION_GAP 0.005f
// An impact is not over while the bodies still close faster than this, in m/s.
#define MIN_CLOSING_SPEED 0.05f

// Pairs in each block of the parallel loop.
#define PAIR_GRAIN 256
// Ticks between searches for pairs that are awake and need not be.
#define IDLE_CHECK_INTERVAL 32

// A pair that began or stopped touching. Every field is four bytes wide, because the buffer that
// collects these gives no more alignment than that.
typedef struct touch_change {
    uint32_t pair, begins;
    nd_vec3 arm; // From B's centre to the contact point.
    nd_vec3 normal;
    float impulse;
    uint32_t subshape_a, subshape_b;
} touch_change;

void nd_drop_delivered_events(nd_scene *scene) {
    uint32_t delivered = scene->totals.delivered_events;
    if (delivered > 0) {
        scene->events.count -= delivered;
        memmove(scene->events.items, scene->events.items + delivered,
                scene->events.count * sizeof(nd_event));
        scene->totals.delivered_events = 0;
    }
}

static nd_collision_query query_of(const nd_scene *scene, const nd_pair *pair) {
    const nd_rigid_body *a = &scene->bodies.items[pair->a], *b = &scene->bodies.items[pair->b];
    return (nd_collision_query){a->settings.shape, b->settings.shape, nd_origin_pose(a, a->pose),
                                .pose_b = nd_origin_pose(b, b->pose)};
}

// Checks a pair that a change of type has left unable to collide or sense: see nd_renew_pair. If
// the bodies were touching at that change, the touch lasts until they part.
static void check_lapsed(const nd_tick *tick, uint32_t index, nd_block block) {
    const nd_scene *scene = tick->scene;
    const nd_pair *pair = &scene->pairs.items[index];
    if (!scene->touches.items[index].touching) {
        return;
    }
    nd_collision_query query = query_of(scene, pair);
    bool sensed = nd_either_is_sensor(&scene->bodies.items[pair->a], &scene->bodies.items[pair->b]);
    query.margin = sensed ? 0 : SEPARATION_GAP;
    nd_shape_hit nearest;
    if (!nd_should_collide(scene, pair->a, pair->b) || !nd_find_nearest(query, &nearest)) {
        nd_results_write(&tick->work->results, block, &(touch_change){index, .begins = false},
                         sizeof(touch_change));
    }
}

static void check_sensor(const nd_tick *tick, uint32_t index, nd_block block) {
    const nd_scene *scene = tick->scene;
    const nd_pair *pair = &scene->pairs.items[index];
    nd_collision_query query = query_of(scene, pair);
    nd_shape_hit impact;
    bool allowed = nd_should_collide(scene, pair->a, pair->b),
         was_inside = scene->touches.items[index].touching;
    bool inside = allowed && nd_find_nearest(query, &impact);
    if (inside != was_inside) {
        nd_results_write(&tick->work->results, block, &(touch_change){index, .begins = inside},
                         sizeof(touch_change));
        return;
    }
    // A fast body can pass right through a thin sensor within one tick. It then enters and leaves.
    query.travel = nd_sub(scene->motions.items[pair->b].last.travel,
                          scene->motions.items[pair->a].last.travel);
    query.pose_b.position = nd_offset(query.pose_b.position, nd_negate(query.travel));
    if (allowed && !inside && nd_length(query.travel) > query.shape_b->inner_radius / 2 &&
        nd_sweep(query, 0, &impact) && impact.time > 0 && impact.time < 0.999f) {
        touch_change both[2] = {{index, .begins = true}, {index, .begins = false}};
        nd_results_write(&tick->work->results, block, both, sizeof both);
    }
}

// Returns the average position of a manifold's nearest points, with the smallest gap.
static nd_contact_point average_nearest_points(const nd_manifold *manifold, int points) {
    nd_contact_point middle = {ND_ZERO, FLT_MAX};
    for (int i = 0; i < points; i++) {
        middle.gap = nd_min(middle.gap, manifold->points[i].gap);
    }
    float count = 0;
    for (int i = 0; i < points; i++) {
        if (manifold->points[i].gap < middle.gap + SEPARATION_GAP) {
            middle.position = nd_lerp(middle.position, manifold->points[i].position, 1 / ++count);
        }
    }
    return middle;
}

// Fills in the subshapes that met: those at the point of a manifold that is pressed hardest, or
// else is deepest.
static void find_subshapes(const nd_scene *scene, uint32_t index, touch_change *change) {
    const nd_manifold *m = &scene->manifolds.items[index];
    int best = 0;
    for (int i = 1; i < nd_group_points(scene->groups.items[index]); i++) {
        bool is_tie = m->impulses[i] == m->impulses[best];
        if (is_tie ? m->points[i].gap < m->points[best].gap : m->impulses[i] > m->impulses[best]) {
            best = i;
        }
    }
    change->subshape_a = nd_subshape_at_contact(scene, index, best, m->a);
    change->subshape_b = nd_subshape_at_contact(scene, index, best, m->b);
}

static void check_contact(const nd_tick *tick, uint32_t index, nd_block block) {
    const nd_scene *scene = tick->scene;
    const nd_pair *pair = &scene->pairs.items[index];
    nd_touch_state *touch = &scene->touches.items[index];
    touch_change found = {.pair = index, .begins = !touch->touching};
    float gap = FLT_MAX, largest_impulse = -1;
    uint32_t hardest = ND_NONE;
    for (uint32_t m = pair->first_manifold; m != ND_NONE; m = scene->manifolds.items[m].next) {
        const nd_manifold *manifold = &scene->manifolds.items[m];
        nd_contact_point middle =
            average_nearest_points(manifold, nd_group_points(scene->groups.items[m]));
        float impulse =
            nd_bitset_has(&scene->awake_manifolds, m) && scene->slots.items[pair->b] != 0
                ? tick->work->total_impulses.items[m]
                : 0;
        gap = nd_min(gap, middle.gap);
        found.impulse += impulse;
        if (impulse > largest_impulse) {
            largest_impulse = impulse;
            hardest = m;
            found.normal = manifold->normal;
            found.arm = nd_add_scaled(middle.position, manifold->normal, -nd_max(middle.gap, 0));
        }
    }
    if (touch->touching) {
        if (found.impulse == 0 && gap > SEPARATION_GAP) {
            nd_results_write(&tick->work->results, block, &found, sizeof found);
        }
        return;
    }
    // The solver can begin to slow a body in one tick and stop it in the next. Such an impact is
    // reported once, in the second tick, with the impulses of both.
    bool first_tick_of_impact = touch->pending_impulse == 0;
    found.impulse += touch->pending_impulse;
    touch->pending_impulse = 0;
    if (largest_impulse < 0 || (found.impulse == 0 && gap > 0)) {
        return;
    }
    const nd_rigid_body *a = &scene->bodies.items[pair->a], *b = &scene->bodies.items[pair->b];
    nd_point at = nd_offset(b->pose.position, found.arm);
    if (first_tick_of_impact && found.impulse > 0 && gap > 0 &&
        nd_dot(nd_sub(nd_point_velocity(a, at), nd_point_velocity(b, at)), found.normal) >
            MIN_CLOSING_SPEED) {
        touch->pending_impulse = found.impulse;
    } else {
        find_subshapes(scene, hardest, &found);
        nd_results_write(&tick->work->results, block, &found, sizeof found);
    }
}

static void check_block(void *context, nd_block block) {
    const nd_tick *tick = context;
    const nd_scene *scene = tick->scene;
    for (uint32_t i = block.begin; i < block.end; i++) {
        uint32_t index = tick->work->list.items[i];
        const nd_pair *pair = &scene->pairs.items[index];
        const nd_rigid_body *a = &scene->bodies.items[pair->a], *b = &scene->bodies.items[pair->b];
        if (pair->first_manifold == ND_NONE && !nd_can_pair(a, b)) {
            check_lapsed(tick, index, block);
        } else if (pair->first_manifold == ND_NONE && nd_either_is_sensor(a, b)) {
            check_sensor(tick, index, block);
        } else {
            check_contact(tick, index, block);
        }
    }
}

// A pair changes at most twice in a tick. A touch that begins needs room for its end too, and one
// that ends already has its room. Reserving this much is cheap, as pages that are never written
// cost nothing.
bool nd_prepare_events(nd_tick tick, uint32_t others) {
    nd_workspace *work = tick.work;
    uint32_t pairs = tick.scene->totals.pairs;
    // nd_bitset_list needs room for 64 more members than it finds.
    if (!nd_reserve(&work->list, pairs + 64)) {
        return false;
    }
    if (!work->events_enabled) {
        return true;
    }
    bool ok = nd_scene_reserve_events(tick.scene, 2 * pairs + others) &&
              nd_results_begin(&work->results, work->threads, nd_block_count(pairs, PAIR_GRAIN));
    for (uint32_t i = 0; ok && i < work->threads; i++) {
        ok = nd_reserve(&work->results.buffers[i].bytes, 2 * sizeof(touch_change) * pairs);
    }
    return ok;
}

// None of these calls can fail, because nd_prepare_events has made room.
static void record_changes(nd_tick tick) {
    nd_scene *scene = tick.scene;
    nd_indices *list = &tick.work->list;
    nd_ordered_results *results = &tick.work->results;
    nd_bitset_list(&scene->awake_pairs, list);
    nd_results_begin(results, tick.work->threads, nd_block_count(list->count, PAIR_GRAIN));
    nd_pool_run(tick.work->pool, list->count, PAIR_GRAIN, check_block, &tick);
    nd_results_end(results);
    for (const touch_change *found; (found = nd_results_read(results, sizeof *found));) {
        nd_event event = nd_touch_event(scene, found->pair, found->begins);
        if (event.kind == ND_EVENT_CONTACT) {
            event.point = nd_offset(scene->bodies.items[event.b.index].pose.position, found->arm);
            event.normal = found->normal;
            event.impulse = found->impulse;
            event.subshape_a = found->subshape_a;
            event.subshape_b = found->subshape_b;
        }
        nd_push(&scene->events, event);
        scene->touches.items[found->pair].touching = found->begins;
        scene->totals.touching_pairs += found->begins ? 1 : UINT32_MAX;
    }
}

// A change wakes a lapsed pair to have it checked. If neither body is awake, no island's sleep will
// put the pair back to sleep, so this does.
static void sleep_lapsed_pairs(nd_tick tick) {
    nd_scene *scene = tick.scene;
    nd_indices *list = &tick.work->list;
    nd_bitset_list(&scene->awake_pairs, list);
    for (uint32_t i = 0; i < list->count; i++) {
        const nd_pair *pair = &scene->pairs.items[list->items[i]];
        if (!nd_bitset_has(&scene->awake, pair->b) && !nd_bitset_has(&scene->awake, pair->a) &&
            !nd_can_pair(&scene->bodies.items[pair->a], &scene->bodies.items[pair->b])) {
            nd_bitset_remove(&scene->awake_pairs, list->items[i]);
        }
    }
}

// Fills in what each character ran into in this tick.
static void locate_impacts(nd_scene *scene) {
    for (uint32_t i = 0; i < scene->events.count; i++) {
        nd_event *event = &scene->events.items[i];
        if (event->kind == ND_EVENT_IMPACT) {
            event->subshape_b = nd_subshape_at_point(&scene->bodies.items[event->b.index],
                                                     event->point, nd_negate(event->normal));
        }
    }
}

void nd_find_events(nd_tick tick) {
    if (tick.work->events_enabled) {
        locate_impacts(tick.scene);
        record_changes(tick);
    }
    if (tick.scene->totals.tick % IDLE_CHECK_INTERVAL == 0) {
        sleep_lapsed_pairs(tick);
    }
    tick.scene->totals.delivered_events = tick.scene->events.count;
}
