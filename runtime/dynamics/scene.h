// The scene: all that rigid-body dynamics carries from one tick to the next.
//
// The scene is plain arrays whose records refer to each other by index, so a snapshot is a copy of
// each array. The only pointers are to shapes and surfaces, which never change.
#ifndef ND_SCENE_H
#define ND_SCENE_H

#include "bitset.h"
#include "collide.h"
#include "joint_record.h"
#include "nadir/event.h"
#include "shape_data.h"

// Graph colouring: manifolds of one colour share no dynamic body, so they can be solved in
// parallel. A manifold for which no colour is free gets the overflow colour, and those are solved
// one at a time.
#define ND_COLORS 32
#define ND_OVERFLOW_COLOR ND_COLORS

// The fewest substeps per second, unless the world asks for a number of its own. Keeping the
// substep about the same length makes every tick rate behave alike.
#define ND_SUBSTEP_RATE 240

// The number of substep levels: see substep_levels.h.
#define ND_SUBSTEP_LEVELS 5

// The exact effect of drag over one substep:
// new velocity = velocity * velocity_scale + acceleration * acceleration_scale.
typedef struct nd_drag {
    float velocity_scale, acceleration_scale;
} nd_drag;

// How far a kinematic body has got with a call of nd_body_move_to.
typedef enum nd_target_state {
    ND_TARGET_NONE,
    ND_TARGET_PENDING, // The next tick will end with the body at `target`.
    ND_TARGET_REACHED, // The body is there. Its velocity is zeroed when the next tick begins.
} nd_target_state;

typedef struct nd_rigid_body {
    // Queries and the narrow phase read these four fields, so they are kept together.
    nd_pose pose;              // The pose of the centre of mass.
    nd_vec3 local_center;      // The centre of mass in the body's frame.
    uint32_t generation;       // 0 in a free record.
    nd_body_settings settings; // `shape` is NULL in a free record.

    uint32_t next;       // The next free record, or the next body to visit while an island wakes.
    uint32_t first_link; // Starts the list of the body's pairs: see nd_link.
    uint32_t pair_count;
    // Number of the body's pairs that have `has_wall` set, and the exclusive or of their links.
    uint32_t wall_pair_count, wall_links;
    uint32_t first_joint; // Starts the list of the body's joints: see nd_next_joint.
    uint32_t colors;      // Bit n is set while one of the body's manifolds has colour n.
    uint32_t character;   // The body's index in the character store, or ND_NONE.
    nd_body seat;         // The body that a character's body sits on, or all zeros.
    uint32_t attachments; // Number of fields, thrusters and hover rigs that are on the body.
    // Number of contacts on the shortest way from the body to the ground, as last measured, or 0 if
    // there is no such way. See substep_levels.h.
    uint32_t stack_depth;
    nd_target_state target_state;
    float mass, inverse_mass; // Both are zero unless the body is dynamic.
    float rest_time;          // Seconds for which the body has been slow enough to sleep.
    float rotation_radius;    // The shape's value of the same name, but about `local_center`.
    float ground_rise; // The most that a morphing heightfield rises in the coming tick, in metres.
    // The radius of a sphere about the body's origin that holds all that its wheels can touch, or
    // 0. The body's box covers that sphere, so the body has a pair with any ground under its
    // wheels.
    float wheel_reach;
    nd_drag drag, angular_drag;

    nd_pose previous_pose; // What `pose` was before the last tick.
    nd_pose target;        // Where nd_body_move_to, or a sweep, puts the centre of mass.
    nd_velocity velocity;
    nd_vec3 gravity;          // The gravity at the body, before `gravity_scale` is applied.
    nd_velocity acceleration; // The effect of the forces and torques added for the next tick.
    // How much a kinematic body's velocity in the last tick differed from that in the one before.
    nd_velocity last_velocity_step;
    nd_vec3 rolling_torque; // The last torque of rolling resistance, to warm-start.

    // The shape that a morphing heightfield had a tick ago, or NULL. It is kept for one tick after
    // the morph, so that the surface's velocity can still be read, as after nd_body_move_to.
    nd_shape *previous_shape;
    // Whether the coming tick moves the surface from `previous_shape` to the new shape.
    bool morphing;

    // Whether the body's motion in its last tick was moderate, and much as the narrow phase had
    // assumed. Its pairs that had no manifold then need no sweep.
    bool moved_as_predicted;

    bool has_own_inertia;   // Whether `own_inertia` replaces the shape's: see nd_inertia_of.
    bool resists_rolling;   // Whether the body or any of its surfaces has a rolling resistance.
    bool bounces;           // Whether the body or any of its surfaces has a restitution.
    bool has_only_labels;   // Whether every surface of the body's shape is a label.
    uint32_t first_ignored; // Starts the list of the body's ignored pairs.
    nd_inertia own_inertia;
} nd_rigid_body;

// How a body moves in one tick: all that a pair needs to tell whether its contacts are still valid.
typedef struct nd_motion {
    nd_vec3 travel;          // The displacement of the centre of mass.
    float rotation_distance; // The most that rotation moves any point of the surface, in metres.
} nd_motion;

typedef struct nd_motions {
    nd_motion last, next; // The motion in the last tick, and the motion predicted for the next.
} nd_motions;

// A body's entry in the broad phase. Any two bodies whose `paired_bounds` overlap have a pair, if
// nd_can_pair allows one.
typedef struct nd_proxy {
    // The enlarged box in the tree. It covers the coming tick, and usually several.
    nd_bounds bounds;
    nd_bounds paired_bounds; // What `bounds` was at the last search for pairs.
} nd_proxy;

// Two bodies whose boxes overlap. B is dynamic, and is the smaller if both are. If one is a sensor,
// neither need be dynamic, and in that case B is the sensor.
typedef struct nd_pair {
    uint32_t a, b;
    uint32_t first_manifold; // Starts a linked list. In a free record, the next free pair.
    // How much farther the bodies may move relative to each other, in metres, before the narrow
    // phase must collide them again. Setting this to 0 forces a new test.
    float motion_budget;
    // If the bodies are convex and were apart when last collided, the direction from A to B in
    // which they were, in A's space. Otherwise zero. See separated_pair.h.
    int apart_x : 10, apart_y : 10, apart_z : 10;
    // Whether one body could be a wall to the other: A is not dynamic, or either is much the wider.
    unsigned has_wall : 1;
} nd_pair;

// What the events so far have said about a pair.
typedef struct nd_touch_state {
    // The impulse so far of an impact that will be reported in the next tick.
    float pending_impulse;
    bool touching;
    // For body A, and for body B: whether one of its wheels is on the other. That joins their
    // islands, as a manifold does. Events take no notice of it.
    bool wheel_contact[2];
} nd_touch_state;

// A node in a body's doubly linked list of pairs. Pair p has link 2p in the list of its body A, and
// link 2p + 1 in the list of its body B.
typedef struct nd_link {
    uint32_t previous, next;
} nd_link;

// Two bodies that are told not to collide: see ignored_pairs.c.
typedef struct nd_ignored_pair {
    uint32_t bodies[2]; // The lower index is first. Both are 0 in a free record.
    nd_link links[2];
    uint32_t next; // The next record in the same bucket, or the next free one.
} nd_ignored_pair;

// How a manifold's geometry follows the rotation of its body A through a tick.
typedef enum nd_turning {
    ND_TURNING_NONE,     // The geometry is fixed.
    ND_TURNING_GROUND,   // A turns under B, so A's lever arm for friction follows B's centre.
    ND_TURNING_TOGETHER, // B turns with A, and so do the normal and all the lever arms.
} nd_turning;

// A contact manifold: up to four points that share a normal, in world axes. The contact kernel
// loads it four floats at a time, so the order of the fields matters.
typedef struct nd_manifold {
    uint32_t a, b;
    uint32_t next; // The pair's next manifold. In a free record, the next free one.
    // On a morphing heightfield, each manifold has a velocity of its own, in this solver slot,
    // which replaces A's. Otherwise this is 0.
    uint32_t surface_slot : 28;
    uint32_t turning : 2;      // An nd_turning.
    uint32_t has_surfaces : 1; // Whether the manifold's nd_manifold_surfaces are filled in.
    uint32_t on_conveyor : 1;  // Whether their `slip` is not zero.
    nd_vec3 normal;            // Points from A toward B.
    float friction;
    nd_vec3 offset; // From A's centre to B's.
    float restitution;
    // These impulses are from the last substep, and warm-start the next tick.
    nd_vec3 friction_impulse;
    float twist_impulse;
    float impulses[ND_MAX_PATCH_POINTS];
    nd_contact_point points[ND_MAX_PATCH_POINTS]; // Relative to B's centre.
} nd_manifold;

// What a manifold has besides, if either of its bodies has any surface.
typedef struct nd_manifold_surfaces {
    // The velocity of B relative to A at which their surfaces do not slide, in world axes.
    nd_vec3 slip;
    float rolling_resistance;
    nd_surface_entries entries;
} nd_manifold_surfaces;

// The settings that a world has given a surface, in place of those that it was created with.
typedef struct nd_surface_override {
    nd_surface *surface;
    nd_surface_settings settings;
} nd_surface_override;

// A manifold's group is its colour and its point count, packed in a byte. The manifolds in one SIMD
// batch all have the same group.
static inline uint8_t nd_group(uint32_t color, int point_count) {
    return (uint8_t)(color * ND_MAX_PATCH_POINTS + (uint32_t)point_count - 1);
}
static inline uint32_t nd_group_color(uint32_t group) {
    return group / ND_MAX_PATCH_POINTS;
}
static inline int nd_group_points(uint32_t group) {
    return (int)(group % ND_MAX_PATCH_POINTS) + 1;
}

// The parts of a scene that change and are not arrays, so that one assignment copies them.
typedef struct nd_scene_totals {
    uint64_t tick;
    // The first tick whose motion has not been taken off the pairs' budgets.
    uint64_t next_budget_tick;
    nd_vec3 gravity;
    uint32_t bodies, pairs, manifolds;                        // Numbers in use.
    uint32_t free_body, free_pair, free_manifold, free_joint; // The first free records, or ND_NONE.
    uint32_t joints, heightfields;                            // Numbers in use.
    uint32_t ignored_pairs, free_ignored_pair; // The number in use, and the first free record.
    uint32_t rolling_resistant;                // Number of bodies that have `resists_rolling` set.
    uint32_t bouncy;                           // Number of bodies that have `bounces` set.
    uint32_t surfaced;                         // Number of bodies that have any surface.
    // Number of pairs that are touching. `events` always has room for the event that ends each.
    uint32_t touching_pairs;
    // Number of events that belong to the last tick. Any after those are for the next tick.
    uint32_t delivered_events;
    // Bit m of entry n is set if layers m and n do not collide.
    uint32_t ignored_layers[ND_MAX_LAYERS];
} nd_scene_totals;

typedef struct nd_scene {
    // These are fixed when the scene is created.
    double rate;
    float dt, substep; // The lengths of a tick and of a substep, in seconds.
    int substeps;
    float contact_margin; // Surfaces nearer than this, in metres, get a manifold.
    bool sleep;

    nd_scene_totals totals;

    // Indexed by body.
    ND_ARRAY(nd_rigid_body) bodies;
    ND_ARRAY(nd_motions) motions;
    ND_ARRAY(nd_proxy) proxies;
    // The body's index in the solver's arrays during a tick, or 0 if it is not awake.
    nd_indices slots;
    nd_bitset awake; // Dynamic bodies that are not asleep, and kinematic bodies that are moving.
    nd_bitset dirty; // Bodies whose velocity or forces were changed since the last tick.
    nd_bitset moved_proxies; // Bodies whose box has changed since the last search for pairs.
    nd_bitset heightfields;  // Bodies whose shape is a heightfield.
    nd_bitset surfaced;      // Bodies that have any surface.
    nd_tree static_tree, moving_tree; // The boxes of static bodies, and those of all others.

    // Indexed by pair.
    ND_ARRAY(nd_pair) pairs;
    ND_ARRAY(nd_link) links;
    ND_ARRAY(nd_touch_state) touches;
    nd_bitset awake_pairs; // Pairs in which either body is awake.

    ND_ARRAY(nd_ignored_pair) ignored_pairs;
    nd_indices ignored_buckets; // The hash table of `ignored_pairs`.

    // Indexed by manifold.
    ND_ARRAY(nd_manifold) manifolds;
    ND_ARRAY(uint8_t) groups;                         // See nd_group.
    nd_bitset awake_manifolds;                        // Manifolds whose body B is awake.
    ND_ARRAY(nd_manifold_surfaces) manifold_surfaces; // Empty until a body has a surface.

    // Sorted by the surfaces' addresses, for searching. No result depends on that order.
    ND_ARRAY(nd_surface_override) surface_overrides;

    ND_ARRAY(nd_joint_record) joints;
    ND_ARRAY(nd_event) events;
} nd_scene;

extern const struct nd_subsystem nd_scene_subsystem;

// Makes room for `bodies` leaves in both trees, so that changing a body's type cannot fail.
bool nd_scene_reserve_trees(nd_scene *scene, uint32_t bodies);

// Each of these makes room for `more` records, so that adding them cannot fail.
bool nd_scene_reserve_bodies(nd_scene *scene, uint32_t more);
bool nd_scene_reserve_pairs(nd_scene *scene, uint32_t more);
bool nd_scene_reserve_manifolds(nd_scene *scene, uint32_t more);
bool nd_scene_reserve_events(nd_scene *scene, uint32_t more);

static inline bool nd_is_dynamic(const nd_rigid_body *body) {
    return body->settings.type == ND_BODY_DYNAMIC;
}

// Whether a body is that of a seated character. Only sensors and the public queries find those.
static inline bool nd_is_seated(const nd_rigid_body *body) {
    return body->seat.generation != 0;
}

// Returns the inertia that a dynamic body would have with a mass of 1 kg.
static inline const nd_inertia *nd_inertia_of(const nd_rigid_body *body) {
    return body->has_own_inertia ? &body->own_inertia : &body->settings.shape->inertia;
}

// Whether a body has any gyroscopic torque.
static inline bool nd_precesses(const nd_rigid_body *body) {
    return nd_is_dynamic(body) && !nd_inertia_of(body)->isotropic &&
           body->settings.lock_rotation == 0;
}

// Returns the public handle for a body's index. ND_NONE gives all zeros.
static inline nd_body nd_handle_of(const nd_scene *scene, uint32_t body) {
    return body == ND_NONE ? (nd_body){0} : (nd_body){body, scene->bodies.items[body].generation};
}

static inline bool nd_either_is_sensor(const nd_rigid_body *a, const nd_rigid_body *b) {
    return a->settings.sensor || b->settings.sensor;
}

// Whether two bodies' types let them collide or sense each other, leaving aside layers and joints.
static inline bool nd_can_pair(const nd_rigid_body *a, const nd_rigid_body *b) {
    if (nd_either_is_sensor(a, b)) {
        return a->settings.sensor != b->settings.sensor &&
               (a->settings.type != ND_BODY_STATIC || b->settings.type != ND_BODY_STATIC);
    }
    return nd_is_dynamic(a) || nd_is_dynamic(b);
}

// Converts a pose of a body's centre of mass to the pose of its shape's origin.
static inline nd_pose nd_origin_pose(const nd_rigid_body *body, nd_pose center) {
    if (!nd_is_zero(body->local_center)) {
        center.position =
            nd_offset(center.position, nd_negate(nd_rotate(center.rotation, body->local_center)));
    }
    return center;
}

// Returns the pose of a body's centre of mass after `time` seconds at its current velocity.
static inline nd_pose nd_extrapolate_pose(const nd_rigid_body *body, float time) {
    if (body->settings.type == ND_BODY_STATIC || time == 0) {
        return body->pose;
    }
    return (nd_pose){
        nd_offset(body->pose.position, nd_scale(body->velocity.linear, time)),
        nd_quat_add_rotation(body->pose.rotation, nd_scale(body->velocity.angular, time))};
}

// Returns the most that a small rotation vector moves any point of a body's surface, in metres.
// Rotating a capsule or a cylinder about its axis counts as no movement.
static inline float nd_rotation_distance(const nd_rigid_body *body, nd_vec3 turn) {
    if (body->rotation_radius == 0 || nd_is_zero(turn)) {
        return 0;
    }
    nd_shape_kind kind = body->settings.shape->kind;
    if (kind == ND_SHAPE_COMPOUND) {
        return nd_turn_distance(body->settings.shape, body->local_center, body->rotation_radius,
                                nd_unrotate(body->pose.rotation, turn));
    }
    if ((kind == ND_SHAPE_CAPSULE || kind == ND_SHAPE_CYLINDER) && !body->settings.custom_center) {
        turn = nd_cross(turn, nd_rotate(body->pose.rotation, (nd_vec3){0, 1, 0}));
    }
    return nd_length(turn) * body->rotation_radius;
}

// Returns the velocity of the point of a body that is at `at` in the world.
static inline nd_vec3 nd_point_velocity(const nd_rigid_body *body, nd_point at) {
    return nd_add(body->velocity.linear,
                  nd_cross(body->velocity.angular, nd_displacement(body->pose.position, at)));
}

// Returns the other body of the pair that a link belongs to.
static inline uint32_t nd_link_other(const nd_scene *scene, uint32_t link) {
    const nd_pair *pair = &scene->pairs.items[link / 2];
    return link % 2 ? pair->a : pair->b;
}

// Iterate over some of a body's links, which include all those of pairs that have `has_wall` set. A
// body in a heap has many pairs, but seldom more than one of those, which is found at once.
static inline uint32_t nd_first_wall_link(const nd_rigid_body *body) {
    return body->wall_pair_count == 0   ? ND_NONE
           : body->wall_pair_count == 1 ? body->wall_links
                                        : body->first_link;
}
static inline uint32_t nd_next_wall_link(const nd_scene *scene, const nd_rigid_body *body,
                                         uint32_t link) {
    return body->wall_pair_count == 1 ? ND_NONE : scene->links.items[link].next;
}

// A body's joints form a linked list of joint ends, which starts at its `first_joint`. Joint j has
// end 2j on its body A, and end 2j + 1 on its body B. This returns the next end in the list.
static inline uint32_t nd_next_joint(const nd_scene *scene, uint32_t end) {
    return scene->joints.items[end / 2].next[end % 2];
}
// Returns the body at the other end of a joint, or ND_NONE for the world.
static inline uint32_t nd_joint_other(const nd_scene *scene, uint32_t end) {
    return scene->joints.items[end / 2].bodies[1 - end % 2];
}

// Returns a body's solver slot. ND_NONE, which is the world, gives slot 0.
static inline uint32_t nd_slot_of(const nd_scene *scene, uint32_t body) {
    return body == ND_NONE ? 0 : scene->slots.items[body];
}

// Zeroes the components of `v` whose bits are set in `axes`.
static inline nd_vec3 nd_zero_locked_axes(nd_vec3 v, uint8_t axes) {
    return (nd_vec3){axes & 1 ? 0 : v.x, axes & 2 ? 0 : v.y, axes & 4 ? 0 : v.z};
}

#endif
