// Chooses which bodies to sweep against which obstacles, and moves those that hit something.
#include "continuous.h"

#include "broad_phase.h"
#include "compound_overlap.h"
#include "contact_graph.h"
#include "island.h"
#include "joint_layout.h"
#include "swept_path.h"
#include "tree_search.h"
#include "turning_wall.h"

// A dynamic body is an obstacle to a much narrower one if it is this many times as heavy, or is a
// compound, which may be a container.
#define OBSTACLE_MASS_RATIO 10.0f

// A body slides along up to this many surfaces in a tick, which is enough for a corner. After that,
// it is being squeezed: it goes with what it hits, and only a firmer obstacle can stop it again.
#define MAX_SLIDES 3
// A manifold is of the surface that was hit if their normals are within about 25 degrees.
#define SAME_SURFACE_COSINE 0.9f

// A kinematic body makes a screw motion if it turns by less than this in a tick, in radians.
#define MAX_SCREW_ANGLE 1.6f
// A body rides a wall if it travels less than this fraction as far in its frame as in the world.
#define RIDING_FRACTION 0.5f

// A body with a joint may turn on by up to this many radians after it hits something.
#define MAX_KEPT_TURN 0.6f

// A wall that moves more than this fraction of a body's inner radius in a tick is always swept.
#define MAX_CLEAR_FRACTION 1.0f

// Moving a container makes its contents need a sweep. This limits the depth of such nesting.
#define MAX_ROUNDS 4
// A flag beside the ND_FLAG_ bits, set only during this pass: the body may have run into others.
#define MOVING_WALL 64
// Bodies in each block of the parallel loop.
#define SLOT_GRAIN 256

// Returns how a body moved in this tick.
static nd_moving_frame frame_of(const nd_tick *tick, uint32_t index) {
    const nd_rigid_body *body = &tick->scene->bodies.items[index];
    if (!nd_bitset_has(&tick->scene->awake, index)) {
        return (nd_moving_frame){0};
    }
    nd_vec3 turn = tick->work->displacements.items[tick->scene->slots.items[index]].angular;
    return (nd_moving_frame){body->pose.position,
                             nd_displacement(body->previous_pose.position, body->pose.position),
                             .turn = nd_limit_length(turn, (float)ND_MAX_SPIN * tick->scene->dt)};
}

// Returns how a body moved as an obstacle. This must lead from its previous pose exactly to its
// pose, which the solver's sum of rotations does only if the axis has stayed the same.
//
// A kinematic body makes a screw motion, as a door on its hinge does. The separate walls of a drum
// then stay together all through the tick.
static nd_obstacle obstacle_of(const nd_tick *tick, uint32_t index) {
    const nd_rigid_body *body = &tick->scene->bodies.items[index];
    nd_moving_frame frame = frame_of(tick, index);
    if (nd_is_zero(frame.turn)) {
        return (nd_obstacle){body, frame};
    }
    if (nd_is_dynamic(body)) {
        frame.turn = nd_quat_difference(body->previous_pose.rotation, body->pose.rotation);
    } else {
        frame.is_screw = nd_length(frame.turn) < MAX_SCREW_ANGLE;
    }
    return (nd_obstacle){body, frame};
}

static nd_swept_path path_of(const nd_tick *tick, uint32_t index) {
    const nd_rigid_body *body = &tick->scene->bodies.items[index];
    return (nd_swept_path){body, .start = body->previous_pose, .end = body->pose,
                           .turn = frame_of(tick, index).turn};
}

// Whether `wall` is an obstacle to a dynamic body that is not a bullet.
static bool is_wall_to(const nd_rigid_body *wall, const nd_rigid_body *body) {
    return !nd_is_dynamic(wall) ||
           (nd_is_much_wider(wall, body) && (wall->settings.shape->kind == ND_SHAPE_COMPOUND ||
                                             wall->mass >= OBSTACLE_MASS_RATIO * body->mass));
}

static bool can_block(const nd_scene *scene, uint32_t index, uint32_t other) {
    const nd_rigid_body *body = &scene->bodies.items[index], *blocker = &scene->bodies.items[other];
    return (is_wall_to(blocker, body) || (body->settings.bullet && other != index)) &&
           !nd_either_is_sensor(body, blocker) && nd_should_collide(scene, other, index);
}

// Whether the narrow phase has already shown that an awake body stayed clear of a wall: it found no
// contact along the motions that it predicted, and they came true.
static bool stayed_clear(const nd_scene *scene, uint32_t link) {
    const nd_pair *pair = &scene->pairs.items[link / 2];
    const nd_rigid_body *wall = &scene->bodies.items[pair->a],
                        *body = &scene->bodies.items[pair->b];
    if (pair->first_manifold != ND_NONE || nd_is_dynamic(wall) || !body->moved_as_predicted ||
        body->settings.bullet || !nd_bitset_has(&scene->awake, pair->b) ||
        nd_is_triangle_shape(wall->settings.shape)) {
        return false;
    }
    nd_motion motion = scene->motions.items[pair->a].last;
    return !nd_bitset_has(&scene->awake, pair->a) ||
           (wall->moved_as_predicted && wall->character == ND_NONE &&
            nd_length(motion.travel) + motion.rotation_distance <
                MAX_CLEAR_FRACTION * body->settings.shape->inner_radius);
}

// Whether a fast body stayed clear of the only wall that it is near.
static bool needs_no_sweep(const nd_scene *scene, const nd_rigid_body *body) {
    return body->wall_pair_count == 1
               ? stayed_clear(scene, body->wall_links)
               : body->wall_pair_count == 0 && body->moved_as_predicted && !body->settings.bullet;
}

// Returns a body's path through the tick. It is straight in the world, unless the body rides a
// turning wall: then it goes round with that wall.
static nd_swept_path likely_path(const nd_tick *tick, uint32_t index) {
    const nd_scene *scene = tick->scene;
    const nd_swept_path straight = path_of(tick, index);
    nd_swept_path best = straight;
    float least = RIDING_FRACTION * nd_length(scene->motions.items[index].last.travel);
    for (uint32_t link = nd_first_wall_link(straight.body); link != ND_NONE;
         link = nd_next_wall_link(scene, straight.body, link)) {
        uint32_t other = nd_link_other(scene, link);
        if (scene->pairs.items[link / 2].first_manifold == ND_NONE ||
            !nd_bitset_has(&scene->awake, other) ||
            !is_wall_to(&scene->bodies.items[other], best.body)) {
            continue;
        }
        nd_obstacle wall = obstacle_of(tick, other);
        nd_swept_path riding = nd_path_in(&straight, &wall.frame);
        float travel = nd_length(nd_displacement(riding.start.position, riding.end.position));
        if (travel < least && nd_length(wall.frame.turn) < MAX_SCREW_ANGLE) {
            least = travel;
            best = riding;
        }
    }
    return best;
}

static bool is_stationary(const nd_tick *tick, uint32_t index) {
    nd_moving_frame frame = frame_of(tick, index);
    return nd_is_zero(frame.travel) && nd_is_zero(frame.turn);
}

// Orders obstacles for a body that is squeezed between them. Dynamic bodies come last, and
// stationary ones first. Of two that move, the wider may be the container.
static bool is_firmer(const nd_tick *tick, uint32_t first, uint32_t second) {
    const nd_rigid_body *a = &tick->scene->bodies.items[first],
                        *b = &tick->scene->bodies.items[second];
    if (nd_is_dynamic(a) != nd_is_dynamic(b)) {
        return nd_is_dynamic(b);
    }
    if (!nd_is_dynamic(a) && (is_stationary(tick, first) || is_stationary(tick, second))) {
        return !is_stationary(tick, second);
    }
    return a->settings.shape->outer_radius > b->settings.shape->outer_radius;
}

// The search for the first obstacle on a path.
typedef struct impact_search {
    const nd_tick *tick;
    uint32_t index;
    nd_swept_path path;
    uint32_t carrier; // Unless this is ND_NONE, only firmer obstacles count.
    uint32_t first;   // The first obstacle so far, or ND_NONE.
    nd_path_impact impact;
} impact_search;

static void try_obstacle(impact_search *search, uint32_t other) {
    const nd_scene *scene = search->tick->scene;
    if (can_block(scene, search->index, other) &&
        (search->carrier == ND_NONE || is_firmer(search->tick, other, search->carrier))) {
        nd_obstacle obstacle = obstacle_of(search->tick, other);
        if (nd_path_hits(&search->path, &obstacle, &search->impact)) {
            search->first = other;
        }
    }
}

static bool find_first_impact(impact_search *search) {
    const nd_scene *scene = search->tick->scene;
    search->first = ND_NONE;
    search->impact.time = FLT_MAX;
    nd_bounds box = nd_path_bounds(&search->path);
    for (int moving = 0; moving < 2; moving++) {
        nd_box_search nearby;
        nd_box_search_begin(&nearby, moving ? &scene->moving_tree : &scene->static_tree, box);
        for (uint32_t other; nd_box_search_next(&nearby, &other);) {
            try_obstacle(search, other);
        }
    }
    // The tree has the boxes for the next tick, so it misses an obstacle that has gone past.
    const nd_rigid_body *body = search->path.body;
    bool is_bullet = body->settings.bullet;
    for (uint32_t link = is_bullet ? body->first_link : nd_first_wall_link(body); link != ND_NONE;
         link = is_bullet ? scene->links.items[link].next : nd_next_wall_link(scene, body, link)) {
        uint32_t other = nd_link_other(scene, link);
        if (nd_bitset_has(&scene->moved_proxies, other) &&
            !nd_bounds_overlap(box, scene->proxies.items[other].bounds)) {
            try_obstacle(search, other);
        }
    }
    return search->first != ND_NONE;
}

// Whether the solver had a contact between two bodies with about this normal, out of `other`.
static bool had_contact(const nd_scene *scene, uint32_t index, uint32_t other, nd_vec3 normal) {
    uint32_t link = scene->bodies.items[index].first_link;
    while (link != ND_NONE && nd_link_other(scene, link) != other) {
        link = scene->links.items[link].next;
    }
    for (uint32_t m = link == ND_NONE ? ND_NONE : scene->pairs.items[link / 2].first_manifold;
         m != ND_NONE; m = scene->manifolds.items[m].next) {
        float cosine = nd_dot(scene->manifolds.items[m].normal, normal);
        if ((link % 2 ? cosine : -cosine) > SAME_SURFACE_COSINE) {
            return true;
        }
    }
    return false;
}

// Returns the rest of a path after an impact, in the frame of what it hit. The body stops turning
// in that frame, and either slides along the surface or stays where it hit.
static nd_swept_path path_after(const nd_swept_path *path, const nd_moving_frame *frame,
                                const nd_path_impact *impact, bool slides) {
    const nd_rigid_body *body = path->body;
    nd_vec3 travel = ND_ZERO;
    if (slides) {
        travel = impact->travel;
        travel = nd_add_scaled(travel, impact->normal, nd_max(-nd_dot(travel, impact->normal), 0));
    }
    travel = nd_add_scaled(travel, impact->normal,
                           nd_max(impact->recovery - nd_dot(travel, impact->normal), 0));
    nd_pose end = {nd_offset(impact->pose.position, travel), impact->pose.rotation};
    if (body->settings.lock_position != 0) {
        nd_point start = body->previous_pose.position;
        end.position = nd_offset(start, nd_zero_locked_axes(nd_displacement(start, end.position),
                                                            body->settings.lock_position));
    }
    if (body->rotation_radius == 0) {
        end.rotation = body->pose.rotation;
    } else if (body->settings.lock_rotation != 0) {
        nd_quat start = body->previous_pose.rotation;
        end.rotation =
            nd_quat_add_rotation(start, nd_zero_locked_axes(nd_quat_difference(start, end.rotation),
                                                            body->settings.lock_rotation));
    }
    return (nd_swept_path){body, *frame, impact->time, impact->pose, .end = end};
}

// Returns how far a body's shape reaches from its centre of mass, along a direction.
static float reach_along(const nd_rigid_body *body, nd_quat rotation, nd_vec3 direction) {
    nd_quat to_x = nd_quat_multiply(nd_quat_inverse(nd_rotation_from_x(direction)), rotation);
    return nd_shape_bounds(body->settings.shape, to_x).high.x -
           nd_rotate(to_x, body->local_center).x;
}

// To stop one body of a linkage from turning would bend its joints past their limits. So where it
// can, it keeps the solver's rotation, and is lifted off the surface by as much as that would sink
// it.
static nd_pose keep_rotation(const nd_rigid_body *body, nd_pose stopped, nd_vec3 normal) {
    if (nd_length(nd_quat_difference(stopped.rotation, body->pose.rotation)) > MAX_KEPT_TURN ||
        body->settings.lock_position != 0) {
        return stopped;
    }
    float lift = reach_along(body, body->pose.rotation, nd_negate(normal)) -
                 reach_along(body, stopped.rotation, nd_negate(normal));
    return (nd_pose){nd_offset(stopped.position, nd_scale(normal, nd_max(lift, 0))),
                     body->pose.rotation};
}

// Returns true if a body hit something on its way. Other threads are reading its pose, so the pose
// that it should have is left in `target`, which only kinematic bodies otherwise use.
//
// If the solver had a contact with the surface that was hit, it has dealt with the impact, and the
// body sank in only because something turned. The body then slides on. At any other surface it must
// stay, or the next tick would not find the impact.
static bool find_final_pose(const nd_tick *tick, uint32_t index) {
    impact_search search = {tick, index, likely_path(tick, index), .carrier = ND_NONE};
    int impacts = 0;
    nd_vec3 normal = ND_ZERO;
    for (; find_first_impact(&search); impacts++) {
        normal = search.impact.normal;
        nd_moving_frame frame = obstacle_of(tick, search.first).frame;
        nd_vec3 initial_normal =
            nd_unrotate(nd_quat_add_rotation(ND_IDENTITY, frame.turn), search.impact.normal);
        bool slides = had_contact(tick->scene, index, search.first, initial_normal);
        if (impacts >= MAX_SLIDES) {
            slides = false;
            search.impact.recovery = 0;
            search.carrier = search.first;
        }
        search.path = path_after(&search.path, &frame, &search.impact, slides);
    }
    nd_rigid_body *body = &tick->scene->bodies.items[index];
    body->target = impacts == 1 && body->first_joint != ND_NONE
                       ? keep_rotation(body, search.path.end, normal)
                       : search.path.end;
    return impacts > 0;
}

void nd_note_sweep(nd_scene *scene, uint32_t index) {
    const nd_rigid_body *body = &scene->bodies.items[index];
    scene->motions.items[index].last = (nd_motion){
        nd_displacement(body->previous_pose.position, body->pose.position), ND_SWEPT_DISTANCE};
    if (nd_fit_bounds(scene, index)) {
        nd_move_proxy(scene, index);
    }
}

// Moves a body to the pose that find_final_pose found.
static void move_to_target(const nd_tick *tick, uint32_t index) {
    nd_scene *scene = tick->scene;
    nd_rigid_body *body = &scene->bodies.items[index];
    // The angular velocity is rotated back with the body. If it stayed the same in world axes, a
    // body with uneven inertia could gain a great deal of energy.
    if (!nd_inertia_of(body)->isotropic && body->settings.lock_rotation == 0) {
        body->velocity.angular = nd_rotate(
            body->target.rotation, nd_unrotate(body->pose.rotation, body->velocity.angular));
    }
    body->pose = body->target;
    body->moved_as_predicted = false;
    uint32_t slot = scene->slots.items[index];
    if (slot != 0) {
        tick->work->displacements.items[slot].angular =
            nd_quat_difference(body->previous_pose.rotation, body->pose.rotation);
    }
    nd_note_sweep(scene, index);
}

// Whether a manifold's contacts overlap by more than `body` may sink into a wall.
static bool is_too_deep(const nd_scene *scene, uint32_t manifold, const nd_rigid_body *body) {
    float depth = ND_PENETRATION_FRACTION * body->settings.shape->inner_radius;
    for (int i = 0; i < nd_group_points(scene->groups.items[manifold]); i++) {
        if (scene->manifolds.items[manifold].points[i].gap < -depth) {
            return true;
        }
    }
    return false;
}

// Whether a body has sunk too far into any wall.
static bool has_sunk(const nd_scene *scene, const nd_rigid_body *body) {
    for (uint32_t link = nd_first_wall_link(body); link != ND_NONE;
         link = nd_next_wall_link(scene, body, link)) {
        for (uint32_t m = scene->pairs.items[link / 2].first_manifold; m != ND_NONE;
             m = scene->manifolds.items[m].next) {
            if (is_too_deep(scene, m, body) &&
                is_wall_to(&scene->bodies.items[nd_link_other(scene, link)], body)) {
                return true;
            }
        }
    }
    return false;
}

// Flags the bodies that are not fast, but that another body or a joint is pressing through scenery.
// Colouring gives a contact with a dynamic body a low colour, and any other a high one, so the
// colours find these bodies without a walk through every body's contacts.
static void flag_pressed_bodies(const nd_tick *tick) {
    const nd_scene *scene = tick->scene;
    const uint32_t low_colors = (1u << ND_COLORS / 2) - 1;
    for (uint32_t i = 0; i < tick->work->manifolds.count; i++) {
        uint32_t m = tick->work->manifolds.items[i];
        if (nd_group_color(scene->groups.items[m]) < ND_COLORS / 2) {
            continue;
        }
        const nd_manifold *manifold = &scene->manifolds.items[m];
        const nd_rigid_body *body = &scene->bodies.items[manifold->b];
        if (((body->colors & low_colors) || body->first_joint != ND_NONE) &&
            body->character == ND_NONE && is_too_deep(scene, m, body) &&
            is_wall_to(&scene->bodies.items[manifold->a], body)) {
            tick->work->body_flags.items[scene->slots.items[manifold->b]] |= ND_FLAG_FAST;
        }
    }
}

// Starting at `link` in the list of a wall's pairs, returns the first link to a body that the wall
// may have run into, or ND_NONE. A character is left out, because its plan keeps it clear of walls.
static uint32_t next_in_the_way(const nd_tick *tick, uint32_t wall, uint32_t link) {
    const nd_scene *scene = tick->scene;
    for (; link != ND_NONE; link = nd_next_wall_link(scene, &scene->bodies.items[wall], link)) {
        uint32_t index = nd_link_other(scene, link);
        const nd_rigid_body *body = &scene->bodies.items[index];
        if (nd_is_dynamic(body) && is_wall_to(&scene->bodies.items[wall], body) &&
            body->character == ND_NONE && !stayed_clear(scene, link) &&
            can_block(scene, index, wall)) {
            nd_swept_path path = path_of(tick, index);
            nd_obstacle obstacle = obstacle_of(tick, wall);
            if (nd_path_moves_in(&path, &obstacle.frame) || has_sunk(scene, body)) {
                break;
            }
        }
    }
    return link;
}

// Flags the bodies that a wall may have run into, so that the next round sweeps them. One that was
// asleep has no flags, and is swept at once.
static void flag_bodies_in_the_way(const nd_tick *tick, uint32_t wall) {
    nd_scene *scene = tick->scene;
    const nd_rigid_body *body = &scene->bodies.items[wall];
    for (uint32_t link = next_in_the_way(tick, wall, nd_first_wall_link(body)); link != ND_NONE;
         link = next_in_the_way(tick, wall, nd_next_wall_link(scene, body, link))) {
        uint32_t index = nd_link_other(scene, link), slot = scene->slots.items[index];
        if (slot != 0) {
            tick->work->body_flags.items[slot] |= ND_FLAG_FAST;
        } else if (find_final_pose(tick, index)) {
            nd_wake(scene, index);
            move_to_target(tick, index);
        }
    }
}

// Returns true if a body is a compound that has turned into the ground, and leaves the pose that it
// should have in `target`.
static bool find_lifted_pose(nd_scene *scene, uint32_t index) {
    nd_rigid_body *body = &scene->bodies.items[index];
    if (body->settings.shape->kind != ND_SHAPE_COMPOUND || !nd_is_dynamic(body)) {
        return false;
    }
    nd_vec3 lift = nd_find_compound_lift(scene, index);
    if (nd_is_zero(lift)) {
        return false;
    }
    body->target = (nd_pose){nd_offset(body->pose.position, lift), body->pose.rotation};
    return true;
}

typedef struct sweep_round {
    nd_tick tick;
    bool is_first;
} sweep_round;

static void sweep_block(void *context, nd_block block) {
    const sweep_round *round = context;
    const nd_tick *tick = &round->tick;
    for (uint32_t slot = block.begin + 1; slot <= block.end; slot++) {
        uint8_t *flags = &tick->work->body_flags.items[slot];
        uint32_t index = tick->work->awake.items[slot - 1];
        const nd_rigid_body *body = &tick->scene->bodies.items[index];
        bool sweeps = *flags & ND_FLAG_FAST;
        if ((sweeps && !needs_no_sweep(tick->scene, body) && find_final_pose(tick, index)) ||
            (round->is_first && find_lifted_pose(tick->scene, index))) {
            *flags |= ND_FLAG_FAST | MOVING_WALL;
            continue;
        }
        *flags &= (uint8_t)~ND_FLAG_FAST;
        if (round->is_first && nd_is_dynamic(body) &&
            (sweeps || body->settings.shape->kind == ND_SHAPE_COMPOUND) &&
            next_in_the_way(tick, index, nd_first_wall_link(body)) != ND_NONE) {
            *flags |= MOVING_WALL;
        }
    }
}

// Calls `visit` for each awake body that has any of `flags`. Returns whether there were any.
static bool visit_flagged(const nd_tick *tick, uint8_t flags, uint8_t to_clear,
                          void (*visit)(const nd_tick *tick, uint32_t index)) {
    bool any = false;
    uint8_t *body_flags = tick->work->body_flags.items;
    for (uint32_t slot = 1, count = tick->work->awake.count; slot <= count; slot++) {
        if (body_flags[slot] & flags) {
            body_flags[slot] &= (uint8_t)~to_clear;
            visit(tick, tick->work->awake.items[slot - 1]);
            any = true;
        }
    }
    return any;
}

void nd_sweep_fast_bodies(nd_tick tick) {
    flag_pressed_bodies(&tick);
    visit_flagged(&tick, ND_FLAG_KINEMATIC, 0, flag_bodies_in_the_way);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        nd_pool_run(tick.work->pool, tick.work->awake.count, SLOT_GRAIN, sweep_block,
                    &(sweep_round){tick, round == 0});
        visit_flagged(&tick, ND_FLAG_FAST, ND_FLAG_FAST, move_to_target);
        if (!visit_flagged(&tick, MOVING_WALL, MOVING_WALL, flag_bodies_in_the_way)) {
            break;
        }
    }
}
