// Finding the bodies that have left the bounds, and holding them within the world's extent.
#include "world_bounds.h"

#include "broad_phase.h"
#include "tree_search.h"

// No body's centre is farther than this from its box, in metres: the centre, a compound's part and
// that part's corners are each within ND_MAX_SIZE on every axis.
#define CENTER_REACH (8 * ND_MAX_SIZE)

bool nd_fence_reserve_copy(nd_world_bounds *to, const nd_world_bounds *from) {
    return nd_reserve(&to->outside, from->outside.count);
}

void nd_fence_copy(nd_world_bounds *to, const nd_world_bounds *from) {
    nd_copy(&to->outside, &from->outside);
    to->bounds = from->bounds;
    to->any_outside = from->any_outside;
    to->moved = from->moved;
}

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
    if (is_inside(fence->bounds, tick.scene->bodies.items[body].pose.position)) {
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

void nd_watch_fence(nd_tick tick, nd_world_bounds *fence) {
    const nd_scene *scene = tick.scene;
    if (!is_anything_near(scene, fence->bounds)) {
        if (fence->any_outside) {
            memset(fence->outside.items, 0, nd_bytes(&fence->outside));
        }
        fence->any_outside = false;
    } else if (fence->moved) {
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
    fence->moved = false;
}
