// How a wall that turns quickly moves past a much smaller body.
#ifndef ND_TURNING_WALL_H
#define ND_TURNING_WALL_H

#include "scene.h"

// A body can be a wall to another if it is this many times as wide.
#define ND_WALL_WIDTH_RATIO 2.0f

static inline bool nd_is_much_wider(const nd_rigid_body *wall, const nd_rigid_body *body) {
    return wall->settings.shape->outer_radius >=
           ND_WALL_WIDTH_RATIO * body->settings.shape->outer_radius;
}

// Returns how far the rotation of a pair's A moves the place where B is, in the next tick, or zero
// unless A is such a wall. Speculative contacts must allow for this, or the tip of a blade would
// strike a body that it only passes.
static inline nd_vec3 nd_wall_rotation_travel(const nd_scene *scene, const nd_pair *pair) {
    const nd_rigid_body *a = &scene->bodies.items[pair->a], *b = &scene->bodies.items[pair->b];
    if (scene->motions.items[pair->a].next.rotation_distance < scene->contact_margin ||
        !nd_is_much_wider(a, b) || b->character != ND_NONE) {
        return ND_ZERO;
    }
    // A capsule or a cylinder that spins about its own axis stays in the same place.
    nd_vec3 axis = nd_rotate(a->pose.rotation, ND_UP), spin = a->velocity.angular;
    if (a->settings.shape->kind == ND_SHAPE_CAPSULE ||
        a->settings.shape->kind == ND_SHAPE_CYLINDER) {
        spin = a->settings.custom_center ? spin : nd_project_on_plane(spin, axis);
    }
    return nd_cross(nd_scale(spin, scene->dt), nd_displacement(a->pose.position, b->pose.position));
}

// Up to this many radians in a tick, a wall's rotation is close to a straight travel at each place.
#define ND_MAX_GENTLE_TURN 0.02f

// Returns how much of the rotation of a pair's A the contact margin must cover, in metres.
// `travel` is B's relative to A, and `is_in_travel` is whether that allows for A's rotation at B's
// centre. If so, and A turns gently, only the difference across B is left.
static inline float nd_wall_rotation_margin(const nd_scene *scene, const nd_pair *pair,
                                            bool is_in_travel, nd_vec3 travel) {
    const nd_rigid_body *a = &scene->bodies.items[pair->a], *b = &scene->bodies.items[pair->b];
    float whole = scene->motions.items[pair->a].next.rotation_distance;
    if (!is_in_travel || nd_is_dynamic(a) || whole < scene->contact_margin ||
        b->character != ND_NONE) {
        return whole;
    }
    float angle = nd_length(a->velocity.angular) * scene->dt,
          reach = b->settings.shape->outer_radius + b->rotation_radius + nd_length(travel) + whole;
    return angle < ND_MAX_GENTLE_TURN ? nd_min(2 * angle * reach, whole) : whole;
}

#endif
