// Finds the bodies that have left the world's bounds, and keeps every body within the world's
// extent.
#include "world_bounds.h"

#include "broad_phase.h"
#include "tree_search.h"

// No body's centre of mass is farther than this from its box, in metres: the centre, a compound's
// part and that part's corners are each within ND_MAX_SIZE on every axis.
#define MAX_CENTER_OFFSET (8 * ND_MAX_SIZE)

// Whether any body could be outside the bounds. This takes six searches that usually end at the
// root of the tree, so wide bounds cost nothing for each body.
static bool any_body_near_bounds(const nd_scene *scene, nd_region bounds) {
    nd_bounds inner = nd_bounds_grow((nd_bounds){nd_to_vec3(bounds.low), nd_to_vec3(bounds.high)},
                                     -MAX_CENTER_OFFSET);
    const float far = 2 * ND_MAX_POSITION;
    const nd_bounds slabs[] = {
        {{-far, -far, -far}, {inner.low.x, far, far}},
        {{inner.high.x, -far, -far}, {far, far, far}},
        {{-far, -far, -far}, {far, inner.low.y, far}},
        {{-far, inner.high.y, -far}, {far, far, far}},
        {{-far, -far, -far}, {far, far, inner.low.z}},
        {{-far, -far, inner.high.z}, {far, far, far}},
    };
    for (size_t side = 0; side < sizeof slabs / sizeof *slabs; side++) {
        nd_box_search search;
        uint32_t body;
        nd_box_search_begin(&search, &scene->moving_tree, slabs[side]);
        if (nd_box_search_next(&search, &body)) {
            return true;
        }
    }
    return false;
}

// The boundary counts as outside, so a body that is held at the extent does not count as back
// inside.
static bool is_inside(nd_region bounds, nd_point p) {
    return p.x > bounds.low.x && p.x < bounds.high.x && p.y > bounds.low.y && p.y < bounds.high.y &&
           p.z > bounds.low.z && p.z < bounds.high.z;
}

static bool stop_at_extent(double *coordinate, float *speed) {
    bool beyond = fabs(*coordinate) > ND_MAX_POSITION;
    if (beyond) {
        *coordinate = copysign(ND_MAX_POSITION, *coordinate);
        *speed = 0;
    }
    return beyond;
}

static void hold_within_extent(nd_scene *scene, uint32_t index) {
    nd_rigid_body *body = &scene->bodies.items[index];
    int stops = stop_at_extent(&body->pose.position.x, &body->velocity.linear.x) +
                stop_at_extent(&body->pose.position.y, &body->velocity.linear.y) +
                stop_at_extent(&body->pose.position.z, &body->velocity.linear.z);
    if (stops > 0 && nd_fit_bounds(scene, index)) {
        nd_move_proxy(scene, index);
    }
}

static void check_body(nd_tick tick, nd_world_bounds *store, uint32_t body) {
    if (is_inside(store->region, tick.scene->bodies.items[body].pose.position)) {
        nd_bitset_remove(&store->outside, body);
        return;
    }
    if (tick.work->events_enabled && !nd_bitset_has(&store->outside, body)) {
        nd_push(&tick.scene->events,
                ((nd_event){ND_EVENT_OUT_OF_BOUNDS, .a = nd_handle_of(tick.scene, body)}));
        nd_bitset_add(&store->outside, body);
        store->any_outside = true;
    }
    hold_within_extent(tick.scene, body);
}

void nd_forget_outside(nd_world_bounds *store) {
    if (store->any_outside) {
        memset(store->outside.items, 0, nd_bytes(&store->outside));
    }
    store->any_outside = false;
}

// Only awake bodies can have crossed the bounds, unless the bounds themselves have changed.
static void check_bodies(void *state, const nd_step *step) {
    nd_world_bounds *store = state;
    nd_tick tick = step->tick;
    const nd_scene *scene = tick.scene;
    if (!any_body_near_bounds(scene, store->region)) {
        nd_forget_outside(store);
    } else if (store->changed) {
        for (uint32_t i = 0; i < scene->bodies.count; i++) {
            const nd_rigid_body *body = &scene->bodies.items[i];
            if (body->generation != 0 && body->settings.type != ND_BODY_STATIC) {
                check_body(tick, store, i);
            }
        }
    } else {
        for (uint32_t i = 0; i < tick.work->awake.count; i++) {
            check_body(tick, store, tick.work->awake.items[i]);
        }
    }
    store->changed = false;
}

static void init(void *state, const nd_world_def *def) {
    ((nd_world_bounds *)state)->region = def->bounds;
}

static void free_state(void *state) {
    nd_free(&((nd_world_bounds *)state)->outside);
}

static bool reserve_copy(void *to, const void *from) {
    return nd_reserve(&((nd_world_bounds *)to)->outside,
                      ((const nd_world_bounds *)from)->outside.count);
}

static void copy(void *to_state, const void *from_state) {
    nd_world_bounds *to = to_state;
    const nd_world_bounds *from = from_state;
    nd_copy(&to->outside, &from->outside);
    to->region = from->region;
    to->any_outside = from->any_outside;
    to->changed = from->changed;
}

static uint64_t size(const void *state) {
    return nd_bytes(&((const nd_world_bounds *)state)->outside);
}

static bool reserve_body(void *state, const nd_scene *scene) {
    return nd_bitset_reserve(&((nd_world_bounds *)state)->outside, scene->totals.bodies + 1);
}

static void remove_body(void *state, nd_scene *scene, uint32_t body) {
    (void)scene;
    nd_bitset_remove(&((nd_world_bounds *)state)->outside, body);
}

// Every body could leave the bounds in the same tick.
static uint32_t max_events(const void *state, const nd_scene *scene) {
    (void)state;
    return scene->totals.bodies;
}

const nd_subsystem nd_bounds_subsystem = {
    .init = init,
    .free = free_state,
    .reserve_copy = reserve_copy,
    .copy = copy,
    .size = size,
    .reserve_body = reserve_body,
    .remove_body = remove_body,
    .max_events = max_events,
    .advance[ND_AFTER_SWEEPS] = check_bodies,
};
