// Everything that the dynamics carries from one tick to the next.
//
// It is plain arrays whose records refer to each other by index, so a snapshot is a copy of each
// array. The only pointers are to shapes, which never change.
#ifndef ND_SCENE_H
#define ND_SCENE_H

#include "bitset.h"
#include "nadir/event.h"
#include "patch.h"
#include "shape_data.h"

// Manifolds of one colour share no dynamic body, so they can be solved at once. Those for which no
// colour is free get the one after the last, and are solved one at a time.
#define ND_COLORS 32
#define ND_OVERFLOW_COLOR ND_COLORS

// One substep of drag, solved exactly: velocity = velocity * keep + acceleration * gain.
typedef struct nd_drag {
    float keep, gain;
} nd_drag;

typedef enum nd_target_state {
    ND_TARGET_NONE,
    ND_TARGET_PENDING, // The next tick ends at `target`.
    ND_TARGET_REACHED, // The last one did. The velocity is dropped when the next begins.
} nd_target_state;

typedef struct nd_rigid_body {
    // Queries and pairs read these, which are kept together.
    nd_pose pose; // Of the centre of mass, as are the other two.
    nd_vec3 local_center;
    uint32_t generation;
    nd_body_settings settings; // `shape` is NULL in a free record.

    uint32_t next; // The next free record, or the next body to visit while an island wakes.
    uint32_t first_link, pair_count;
    uint32_t first_joint; // Twice the joint's index, plus 1 where this is its body B.
    uint32_t colors;      // Bit n is set while one of its manifolds has colour n.
    // For the layers above: its place among the characters, or ND_NONE; and how many things ride on
    // it.
    uint32_t character, attachments;
    nd_target_state arrival;
    float mass, inverse_mass; // Both zero unless dynamic.
    float rest_time;          // How long it has been slow enough to sleep.
    float turning_radius;     // As a shape's, but about `local_center`.
    float surge;              // The most that its heightfield rises in the coming tick.
    nd_drag drag, angular_drag;

    nd_pose previous_pose, target;
    nd_velocity velocity;
    nd_vec3 gravity;          // Where it is, before its `gravity_scale`.
    nd_velocity acceleration; // From the forces and torques added for the next tick.

    // The form that a morphing heightfield had a tick ago, or NULL. It stays for one tick after the
    // morph, as the velocity of `move_to` does.
    nd_shape *previous_shape;
    bool morphing; // The coming tick takes it from there to `settings.shape`.
} nd_rigid_body;

// How a body moves in a tick: all that a pair needs to tell whether its contacts still hold.
typedef struct nd_motion {
    nd_vec3 travel; // Of the centre.
    float swing;    // The most that turning moves its surface, in metres.
} nd_motion;

typedef struct nd_motions {
    nd_motion last, next;
} nd_motions;

// A body in the broad phase. Any two bodies whose `paired` boxes overlap have a pair, if
// nd_can_pair says that they may.
typedef struct nd_proxy {
    nd_bounds bounds; // As in its tree: roomy enough for the coming tick, and usually several.
    nd_bounds paired; // What `bounds` was when pairs were last looked for.
} nd_proxy;

// Two bodies that are near each other. B is dynamic, and the smaller if both are. With a sensor,
// neither need be dynamic, and then B is the sensor.
typedef struct nd_pair {
    uint32_t a, b;
    uint32_t first_manifold; // In a free record, the next free one.
    // How far the bodies may move against each other before they are collided again, in metres.
    float slack;
} nd_pair;

// What has been reported of a pair.
typedef struct nd_touch_state {
    float pending; // The impulse so far of an impact that ends in the next tick.
    bool touching;
} nd_touch_state;

// A pair's place in one body's list. Link 2p is pair p's for body A, and link 2p + 1 for body B.
typedef struct nd_link {
    uint32_t previous, next;
} nd_link;

// A patch of contact, in world axes. The solver loads it four floats at a time.
typedef struct nd_manifold {
    uint32_t a, b;
    uint32_t next; // The pair's next, or the next free record.
    uint32_t
        own_slot; // Unless 0, it stands in for A's: a patch of morphing ground moves by itself.
    nd_vec3 normal;
    float friction;
    nd_vec3 offset; // From A's centre to B's.
    float restitution;
    // Impulses are those of the last substep, and start the next tick's solution.
    nd_vec3 friction_impulse;
    float twist_impulse;
    float impulses[ND_PATCH_POINTS];
    nd_contact_point points[ND_PATCH_POINTS]; // Relative to B's centre.
} nd_manifold;

// Manifolds are solved side by side only with those of the same colour and point count.
static inline uint8_t nd_group(uint32_t color, int point_count) {
    return (uint8_t)(color * ND_PATCH_POINTS + (uint32_t)point_count - 1);
}
static inline uint32_t nd_group_color(uint32_t group) {
    return group / ND_PATCH_POINTS;
}
static inline int nd_group_points(uint32_t group) {
    return (int)(group % ND_PATCH_POINTS) + 1;
}

// A joint holds up to six measures fixed, and has these on the one that it leaves free.
enum {
    ND_MAX_LOCKED_ROWS = 6,
    ND_JOINT_SPRING = ND_MAX_LOCKED_ROWS,
    ND_JOINT_MOTOR,
    ND_JOINT_LOW,
    ND_JOINT_HIGH,
    ND_JOINT_IMPULSES
};

typedef struct nd_joint_record {
    nd_joint_type type;
    uint32_t generation; // 0 in a free record.
    uint32_t bodies[2];  // The first is ND_NONE for the world.
    uint32_t next[2];    // In each body's list. In a free record, the first is the next free one.
    nd_pose frames[2];
    nd_joint_settings settings;
    float impulses[ND_JOINT_IMPULSES];
    float force, torque;
} nd_joint_record;

typedef struct nd_scene_totals {
    uint64_t tick;
    uint64_t slack_tick; // The first that has yet to take its share of the pairs' slack.
    nd_vec3 gravity;
    uint32_t bodies, pairs, manifolds; // In use.
    uint32_t free_body, free_pair, free_manifold, free_joint;
    uint32_t joints, terrains;
    uint32_t touching;  // Pairs that are. There is always room for the event that ends each.
    uint32_t delivered; // Events that the last tick ended with. Any after those are for the next.
    uint32_t
        blind[ND_MAX_LAYERS]; // Bit m of entry n is set if layers m and n pass through each other.
} nd_scene_totals;

typedef struct nd_scene {
    // Fixed when the scene is made.
    double rate;
    float dt, substep;
    int substeps;
    float contact_margin; // Surfaces nearer than this, in metres, get a manifold.
    bool sleep;

    nd_scene_totals totals;

    // By body.
    ND_ARRAY(nd_rigid_body) bodies;
    ND_ARRAY(nd_motions) motions;
    ND_ARRAY(nd_proxy) proxies;
    nd_indices slots;    // Its place in the solver's arrays during a tick. 0 if it is not awake.
    nd_bitset awake;     // Dynamic bodies that do not sleep, and kinematic ones that move.
    nd_bitset disturbed; // Its velocity or forces were changed since the last tick.
    nd_bitset unpaired;  // Its box has changed since pairs were last looked for.
    nd_bitset terrains;  // Its shape is a heightfield.
    nd_tree static_tree, moving_tree;

    // By pair.
    ND_ARRAY(nd_pair) pairs;
    ND_ARRAY(nd_link) links;
    ND_ARRAY(nd_touch_state) touches;
    nd_bitset awake_pairs; // Either body is awake.

    // By manifold.
    ND_ARRAY(nd_manifold) manifolds;
    ND_ARRAY(uint8_t) groups;
    nd_bitset awake_manifolds; // Body B is awake.

    ND_ARRAY(nd_joint_record) joints;
    ND_ARRAY(nd_event) events;
} nd_scene;

extern const struct nd_subsystem nd_scene_subsystem;

// Makes room for `bodies` leaves in both trees, so that changing a body's type cannot fail.
bool nd_scene_reserve_trees(nd_scene *scene, uint32_t bodies);

// Each makes room for that many more, so that adding them cannot fail.
bool nd_scene_reserve_bodies(nd_scene *scene, uint32_t more);
bool nd_scene_reserve_pairs(nd_scene *scene, uint32_t more);
bool nd_scene_reserve_manifolds(nd_scene *scene, uint32_t more);
bool nd_scene_reserve_events(nd_scene *scene, uint32_t more);

static inline bool nd_is_dynamic(const nd_rigid_body *body) {
    return body->settings.type == ND_BODY_DYNAMIC;
}

static inline nd_body nd_handle_of(const nd_scene *scene, uint32_t body) {
    return body == ND_NONE ? (nd_body){0} : (nd_body){body, scene->bodies.items[body].generation};
}

static inline bool nd_either_is_sensor(const nd_rigid_body *a, const nd_rigid_body *b) {
    return a->settings.sensor || b->settings.sensor;
}

// Whether two bodies could ever touch or be sensed, whatever their layers and joints.
static inline bool nd_can_pair(const nd_rigid_body *a, const nd_rigid_body *b) {
    if (nd_either_is_sensor(a, b)) {
        return a->settings.sensor != b->settings.sensor &&
               (a->settings.type != ND_BODY_STATIC || b->settings.type != ND_BODY_STATIC);
    }
    return nd_is_dynamic(a) || nd_is_dynamic(b);
}

// The pose of the shape's origin, given a pose of the body's centre.
static inline nd_pose nd_origin_pose(const nd_rigid_body *body, nd_pose center) {
    if (!nd_is_zero(body->local_center)) {
        center.position =
            nd_offset(center.position, nd_negate(nd_rotate(center.rotation, body->local_center)));
    }
    return center;
}

// Where its centre will be after `time`, if its velocity holds.
static inline nd_pose nd_extrapolate_pose(const nd_rigid_body *body, float time) {
    if (body->settings.type == ND_BODY_STATIC || time == 0) {
        return body->pose;
    }
    return (nd_pose){nd_offset(body->pose.position, nd_scale(body->velocity.linear, time)),
                     nd_quat_turn(body->pose.rotation, nd_scale(body->velocity.angular, time))};
}

// The most that a small turn moves the body's surface. A turn about the axis of a capsule or a
// cylinder moves none of it.
static inline float nd_rotation_distance(const nd_rigid_body *body, nd_vec3 turn) {
    if (body->turning_radius == 0 || nd_is_zero(turn)) {
        return 0;
    }
    nd_shape_kind kind = body->settings.shape->kind;
    if ((kind == ND_SHAPE_CAPSULE || kind == ND_SHAPE_CYLINDER) && !body->settings.custom_center) {
        turn = nd_cross(turn, nd_rotate(body->pose.rotation, (nd_vec3){0, 1, 0}));
    }
    return nd_length(turn) * body->turning_radius;
}

static inline nd_vec3 nd_point_velocity(const nd_rigid_body *body, nd_point at) {
    return nd_add(body->velocity.linear,
                  nd_cross(body->velocity.angular, nd_between(body->pose.position, at)));
}

// The body at the far end of a link.
static inline uint32_t nd_link_other(const nd_scene *scene, uint32_t link) {
    const nd_pair *pair = &scene->pairs.items[link / 2];
    return link % 2 ? pair->a : pair->b;
}

// For walking a body's joints, from its `first_joint`. The other body is ND_NONE for the world.
static inline uint32_t nd_next_joint(const nd_scene *scene, uint32_t end) {
    return scene->joints.items[end / 2].next[end % 2];
}
static inline uint32_t nd_joint_other(const nd_scene *scene, uint32_t end) {
    return scene->joints.items[end / 2].bodies[1 - end % 2];
}

static inline uint32_t nd_slot_of(const nd_scene *scene, uint32_t body) {
    return body == ND_NONE ? 0 : scene->slots.items[body];
}

// Zeroes the components whose bits are set.
static inline nd_vec3 nd_zero_locked_axes(nd_vec3 v, uint8_t axes) {
    return (nd_vec3){axes & 1 ? 0 : v.x, axes & 2 ? 0 : v.y, axes & 4 ? 0 : v.z};
}

#endif
