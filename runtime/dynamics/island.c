// Finds islands when they are needed, and does not maintain them in between.
//
// Waking is a flood fill of the contact graph, which it has to walk anyway. Sleeping runs
// union-find a few times a second, and only if some body is ready to sleep.
#include "island.h"

#define SLEEP_CHECKS_PER_SECOND 5

// Marks a body as awake, and pushes it on the stack of bodies to visit, which `next` links.
static void mark_awake(nd_scene *scene, uint32_t body, uint32_t *to_visit) {
    nd_bitset_add(&scene->awake, body);
    scene->bodies.items[body].rest_time = 0;
    scene->bodies.items[body].next = *to_visit;
    *to_visit = body;
}

static void wake_neighbour(nd_scene *scene, uint32_t body, uint32_t *to_visit) {
    if (body != ND_NONE && !nd_bitset_has(&scene->awake, body) &&
        nd_is_dynamic(&scene->bodies.items[body])) {
        mark_awake(scene, body, to_visit);
    }
}

void nd_wake(nd_scene *scene, uint32_t body) {
    nd_rigid_body *bodies = scene->bodies.items;
    if (nd_bitset_has(&scene->awake, body) || bodies[body].settings.type == ND_BODY_STATIC) {
        return;
    }
    uint32_t to_visit = ND_NONE;
    mark_awake(scene, body, &to_visit);
    while (to_visit != ND_NONE) {
        uint32_t link = bodies[to_visit].first_link, end = bodies[to_visit].first_joint;
        to_visit = bodies[to_visit].next;
        for (; end != ND_NONE; end = nd_next_joint(scene, end)) {
            wake_neighbour(scene, nd_joint_other(scene, end), &to_visit);
        }
        for (; link != ND_NONE; link = scene->links.items[link].next) {
            nd_bitset_add(&scene->awake_pairs, link / 2);
            uint32_t manifold = scene->pairs.items[link / 2].first_manifold,
                     other = nd_link_other(scene, link);
            wake_neighbour(scene, nd_is_supporting(scene, link / 2) ? other : ND_NONE, &to_visit);
            for (; manifold != ND_NONE; manifold = scene->manifolds.items[manifold].next) {
                nd_bitset_add(&scene->awake_manifolds, manifold);
            }
        }
    }
}

static void put_to_sleep(nd_scene *scene, uint32_t body) {
    nd_rigid_body *record = &scene->bodies.items[body];
    nd_bitset_remove(&scene->awake, body);
    record->velocity = (nd_velocity){0};
    record->previous_pose = record->pose;
    scene->motions.items[body] = (nd_motions){0};
    scene->slots.items[body] = 0;
    for (uint32_t link = record->first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        if (!nd_bitset_has(&scene->awake, nd_link_other(scene, link))) {
            nd_bitset_remove(&scene->awake_pairs, link / 2);
        }
        uint32_t manifold = link % 2 ? scene->pairs.items[link / 2].first_manifold : ND_NONE;
        for (; manifold != ND_NONE; manifold = scene->manifolds.items[manifold].next) {
            nd_bitset_remove(&scene->awake_manifolds, manifold);
        }
    }
}

// The union of union-find. The flags of a root stand for its whole island. A moving kinematic body
// never has ND_FLAG_RESTED, so whatever it touches stays awake. One that has stopped has slot 0, as
// static bodies do. A running motor or conveyor drives the bodies, and keeps them awake too.
static void merge_islands(nd_tick tick, uint32_t body_a, uint32_t body_b, bool is_driven) {
    uint32_t *parents = tick.work->islands.items;
    uint8_t *body_flags = tick.work->body_flags.items;
    uint32_t a = nd_find_root(parents, nd_slot_of(tick.scene, body_a)),
             b = nd_find_root(parents, nd_slot_of(tick.scene, body_b));
    uint32_t root = a != 0 ? a : b;
    if (a == 0 || b == 0) {
        body_flags[root] |= ND_FLAG_SUPPORTED;
    } else {
        parents[b] = a;
        body_flags[a] = (uint8_t)((body_flags[a] & body_flags[b]) |
                                  ((body_flags[a] | body_flags[b]) & ND_FLAG_SUPPORTED));
    }
    body_flags[root] = is_driven ? 0 : body_flags[root];
}

// Joins a body's island to that of each body that its wheels are on.
static void merge_wheel_ground(nd_tick tick, uint32_t body) {
    const nd_scene *scene = tick.scene;
    for (uint32_t link = scene->bodies.items[body].first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        if (scene->touches.items[link / 2].wheel_contact[link % 2]) {
            merge_islands(tick, nd_link_other(scene, link), body, false);
        }
    }
}

static void build_islands(nd_tick tick) {
    for (uint32_t slot = 0; slot < tick.work->islands.count; slot++) {
        tick.work->islands.items[slot] = slot;
    }
    for (uint32_t i = 0; i < tick.work->manifolds.count; i++) {
        const nd_manifold *manifold = &tick.scene->manifolds.items[tick.work->manifolds.items[i]];
        merge_islands(tick, manifold->a, manifold->b, manifold->on_conveyor);
    }
    for (uint32_t i = 0; i < tick.work->awake.count; i++) {
        const nd_rigid_body *body = &tick.scene->bodies.items[tick.work->awake.items[i]];
        if (body->wheel_reach > 0 && nd_is_dynamic(body)) {
            merge_wheel_ground(tick, tick.work->awake.items[i]);
        }
    }
    for (uint32_t i = 0; i < tick.work->joints.awake.count; i++) {
        const nd_joint_record *joint =
            &tick.scene->joints.items[tick.work->joints.awake.items[i].joint];
        if (joint->generation != 0) {
            merge_islands(tick, joint->bodies[0], joint->bodies[1], joint->running);
        }
    }
}

static void stop_kinematic_bodies(nd_tick tick) {
    for (uint32_t i = 0; i < tick.work->awake.count; i++) {
        uint32_t index = tick.work->awake.items[i];
        const nd_velocity *velocity = &tick.scene->bodies.items[index].velocity;
        if ((tick.work->body_flags.items[i + 1] & ND_FLAG_KINEMATIC) &&
            nd_is_zero(velocity->linear) && nd_is_zero(velocity->angular)) {
            put_to_sleep(tick.scene, index);
        }
    }
}

void nd_sleep_islands(nd_tick tick) {
    stop_kinematic_bodies(tick);
    uint64_t interval = (uint64_t)(tick.scene->rate / SLEEP_CHECKS_PER_SECOND);
    if (!tick.scene->sleep || (tick.scene->totals.tick + 1) % interval != 0) {
        return;
    }
    const uint8_t *body_flags = tick.work->body_flags.items;
    uint32_t slots = tick.work->body_flags.count, first_rested = 1;
    while (first_rested < slots && !(body_flags[first_rested] & ND_FLAG_RESTED)) {
        first_rested++;
    }
    if (first_rested == slots) {
        return;
    }
    build_islands(tick);
    for (uint32_t slot = first_rested; slot < slots; slot++) {
        uint8_t island = body_flags[nd_find_root(tick.work->islands.items, slot)];
        if ((island & ND_FLAG_RESTED) && (island & (ND_FLAG_SUPPORTED | ND_FLAG_STILL))) {
            put_to_sleep(tick.scene, tick.work->awake.items[slot - 1]);
        }
    }
}
