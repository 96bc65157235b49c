// Finding the bodies that have left the bounds, and holding them within the world's extent.
#include "world_bounds.h"

#include "broad_phase.h"
#include "tree_search.h"

// No body's centre is farther than this from its box, in metres: the centre, a compound's part and
// that part's corners are each within ND_MAX_SIZE on every axis.
#define CENTER_REACH (8 * ND_MAX_SIZE)

// Six looks at the top of the tree, so that wide bounds cost nothing for each body.
static bool is_anything_near(const nd_scene *scene, nd_region bounds) {
    nd_bounds clear = nd_bounds_grow(
        (nd_bounds){nd_round_point(bounds.low), nd_round_point(bounds.high)}, -CENTER_REACH);
    const float far = 2 * ND_MAX_POSITION;
    const nd_bounds margins[] = {
        {{-far, -far, -far}, {clear.low.x, far, far}},
        {{clear.high.x, -far, -far}, {far, far, far}},
        {{-far, -far, -far}, {far, clear.low.y, far}},
        {{-far, clear.high.y, -far}, {far, far, far}},
        {{-far, -far, -far}, {far, far, clear.low.z}},
        {{-far, -far, clear.high.z}, {far, far, far}},
    };
    for (size_t side = 0; side < sizeof margins / sizeof *margins; side++) {
        nd_box_search search;
        uint32_t body;
        nd_box_search_begin(&search, &scene->moving_tree, margins[side]);
        if (nd_box_search_next(&search, &body)) {
            return true;
        }
    }
    return false;
}

// The surface counts as outside, so a body that is held at the extent never comes back in.
static bool is_inside(nd_region bounds, nd_point p) {
    return p.x > bounds.low.x && p.x < bounds.high.x && p.y > bounds.low.y && p.y < bounds.high.y &&
           p.z > bounds.low.z && p.z < bounds.high.z;
}

static bool stop_at_extent(double *place, float *speed) {
    bool beyond = fabs(*place) > ND_MAX_POSITION;
    if (beyond) {
        *place = copysign(ND_MAX_POSITION, *place);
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

static void watch_body(nd_tick tick, nd_world_bounds *fence, uint32_t body) {
    if (is_inside(fence->region, tick.scene->bodies.items[body].pose.position)) {
        nd_bitset_remove(&fence->outside, body);
        return;
    }
    if (tick.work->reporting && !nd_bitset_has(&fence->outside, body)) {
        nd_push(&tick.scene->events,
                ((nd_event){ND_EVENT_OUT_OF_BOUNDS, .a = nd_handle_of(tick.scene, body)}));
        nd_bitset_add(&fence->outside, body);
        fence->any_outside = true;
    }
    hold_within_extent(tick.scene, body);
}

static void check_bodies(void *state, const nd_step *step) {
    nd_world_bounds *fence = state;
    nd_tick tick = step->tick;
    const nd_scene *scene = tick.scene;
    if (!is_anything_near(scene, fence->region)) {
        if (fence->any_outside) {
            memset(fence->outside.items, 0, nd_bytes(&fence->outside));
        }
        fence->any_outside = false;
    } else if (fence->changed) {
        for (uint32_t i = 0; i < scene->bodies.count; i++) {
            const nd_rigid_body *body = &scene->bodies.items[i];
            if (body->generation != 0 && body->settings.type != ND_BODY_STATIC) {
                watch_body(tick, fence, i);
            }
        }
    } else {
        for (uint32_t i = 0; i < tick.work->awake.count; i++) {
            watch_body(tick, fence, tick.work->awake.items[i]);
        }
    }
    fence->changed = false;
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
    return nd_bitset_cover(&((nd_world_bounds *)state)->outside, scene->totals.bodies + 1);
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
