// Contacts that begin and end, and bodies that enter and leave sensors.
#include "events.h"

#include "contact_graph.h"
#include "sweep.h"

// Bodies that have touched go on touching until they are this far apart, in metres. Otherwise one
// that trembles would begin a contact in every tick.
#define PARTING_GAP 0.005f
// An impact is not over while the bodies still close faster than this, in m/s.
#define STILL_CLOSING 0.05f

#define PAIR_GRAIN 256

// Words, since the outbox promises no more alignment than that.
typedef struct change {
    uint32_t pair, begins;
    nd_vec3 arm; // To the contact, from B's centre.
    nd_vec3 normal;
    float impulse;
} change;

void nd_drop_delivered_events(nd_scene *scene) {
    uint32_t delivered = scene->totals.delivered;
    if (delivered > 0) {
        scene->events.count -= delivered;
        memmove(scene->events.items, scene->events.items + delivered,
                scene->events.count * sizeof(nd_event));
        scene->totals.delivered = 0;
    }
}

static void watch_sensor(const nd_tick *tick, uint32_t index, nd_block block) {
    const nd_scene *scene = tick->scene;
    const nd_pair *pair = &scene->pairs.items[index];
    const nd_rigid_body *a = &scene->bodies.items[pair->a], *b = &scene->bodies.items[pair->b];
    nd_collision_query query = {a->settings.shape, b->settings.shape, nd_origin_pose(a, a->pose),
                                .pose_b = nd_origin_pose(b, b->pose)};
    nd_strike strike;
    bool allowed = nd_should_collide(scene, pair->a, pair->b),
         was_inside = scene->touches.items[index].touching;
    bool inside = allowed && nd_find_nearest(query, &strike);
    if (inside != was_inside) {
        nd_outbox_write(&tick->work->outbox, block, &(change){index, .begins = inside},
                        sizeof(change));
        return;
    }
    // A fast body can be through a thin sensor within one tick.
    query.travel = nd_sub(scene->motions.items[pair->b].last.travel,
                          scene->motions.items[pair->a].last.travel);
    query.pose_b.position = nd_offset(query.pose_b.position, nd_negate(query.travel));
    if (allowed && !inside && nd_length(query.travel) > query.shape_b->inner_radius / 2 &&
        nd_sweep(query, 0, &strike) && strike.time > 0 && strike.time < 0.999f) {
        change both[2] = {{index, .begins = true}, {index, .begins = false}};
        nd_outbox_write(&tick->work->outbox, block, both, sizeof both);
    }
}

// The middle of a manifold's nearest points, and their gap.
static nd_contact_point middle_of(const nd_manifold *manifold, int points) {
    nd_contact_point middle = {ND_ZERO, FLT_MAX};
    for (int i = 0; i < points; i++) {
        middle.gap = nd_min(middle.gap, manifold->points[i].gap);
    }
    float count = 0;
    for (int i = 0; i < points; i++) {
        if (manifold->points[i].gap < middle.gap + PARTING_GAP) {
            middle.position = nd_lerp(middle.position, manifold->points[i].position, 1 / ++count);
        }
    }
    return middle;
}

static void watch_contact(const nd_tick *tick, uint32_t index, nd_block block) {
    const nd_scene *scene = tick->scene;
    const nd_pair *pair = &scene->pairs.items[index];
    nd_touch_state *touch = &scene->touches.items[index];
    change found = {.pair = index, .begins = !touch->touching};
    float gap = FLT_MAX, hardest = -1;
    for (uint32_t m = pair->first_manifold; m != ND_NONE; m = scene->manifolds.items[m].next) {
        const nd_manifold *manifold = &scene->manifolds.items[m];
        nd_contact_point middle = middle_of(manifold, nd_group_points(scene->groups.items[m]));
        float push = nd_bitset_has(&scene->awake_manifolds, m) && scene->slots.items[pair->b] != 0
                         ? tick->work->pushes.items[m]
                         : 0;
        gap = nd_min(gap, middle.gap);
        found.impulse += push;
        if (push > hardest) {
            hardest = push;
            found.normal = manifold->normal;
            found.arm = nd_add_scaled(middle.position, manifold->normal, -nd_max(middle.gap, 0));
        }
    }
    if (touch->touching) {
        if (found.impulse == 0 && gap > PARTING_GAP) {
            nd_outbox_write(&tick->work->outbox, block, &found, sizeof found);
        }
        return;
    }
    // The solver can begin to slow a body in one tick and stop it in the next.
    bool fresh = touch->pending == 0;
    found.impulse += touch->pending;
    touch->pending = 0;
    if (hardest < 0 || (found.impulse == 0 && gap > 0)) {
        return;
    }
    const nd_rigid_body *a = &scene->bodies.items[pair->a], *b = &scene->bodies.items[pair->b];
    nd_point at = nd_offset(b->pose.position, found.arm);
    if (fresh && found.impulse > 0 && gap > 0 &&
        nd_dot(nd_sub(nd_point_velocity(a, at), nd_point_velocity(b, at)), found.normal) >
            STILL_CLOSING) {
        touch->pending = found.impulse;
    } else {
        nd_outbox_write(&tick->work->outbox, block, &found, sizeof found);
    }
}

static void watch_block(void *context, nd_block block) {
    const nd_tick *tick = context;
    const nd_scene *scene = tick->scene;
    for (uint32_t i = block.begin; i < block.end; i++) {
        uint32_t index = tick->work->list.items[i];
        const nd_pair *pair = &scene->pairs.items[index];
        bool sensed =
            pair->first_manifold == ND_NONE &&
            nd_either_is_sensor(&scene->bodies.items[pair->a], &scene->bodies.items[pair->b]);
        (sensed ? watch_sensor : watch_contact)(tick, index, block);
    }
}

// A pair changes twice in a tick at most. A touch that begins takes room for its end too, and one
// that ends has had its room. Pages that are never written cost nothing.
bool nd_prepare_events(nd_tick tick, uint32_t others) {
    nd_workspace *work = tick.work;
    uint32_t pairs = tick.scene->totals.pairs;
    if (!work->reporting) {
        return true;
    }
    // Listing a set asks for a word's worth to spare.
    bool room = nd_reserve(&work->list, pairs + 64) &&
                nd_scene_reserve_events(tick.scene, 2 * pairs + others) &&
                nd_outbox_open(&work->outbox, work->threads, nd_block_count(pairs, PAIR_GRAIN));
    for (uint32_t i = 0; room && i < work->threads; i++) {
        room = nd_reserve(&work->outbox.trays[i].bytes, 2 * sizeof(change) * pairs);
    }
    return room;
}

// Nothing here can fail, in the room that has been prepared.
static void record_changes(nd_tick tick) {
    nd_scene *scene = tick.scene;
    nd_indices *list = &tick.work->list;
    nd_outbox *outbox = &tick.work->outbox;
    nd_bitset_list(&scene->awake_pairs, list);
    nd_outbox_open(outbox, tick.work->threads, nd_block_count(list->count, PAIR_GRAIN));
    nd_pool_run(tick.work->pool, list->count, PAIR_GRAIN, watch_block, &tick);
    nd_outbox_close(outbox);
    for (const change *found; (found = nd_outbox_read(outbox, sizeof *found));) {
        nd_event event = nd_touch_event(scene, found->pair, found->begins);
        if (event.kind == ND_EVENT_CONTACT) {
            event.point = nd_offset(scene->bodies.items[event.b.index].pose.position, found->arm);
            event.normal = found->normal;
            event.impulse = found->impulse;
        }
        nd_push(&scene->events, event);
        scene->touches.items[found->pair].touching = found->begins;
        scene->totals.touching += found->begins ? 1 : UINT32_MAX;
    }
}

void nd_find_events(nd_tick tick) {
    if (tick.work->reporting) {
        record_changes(tick);
    }
    tick.scene->totals.delivered = tick.scene->events.count;
}
