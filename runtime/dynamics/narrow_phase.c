// Collides pairs in parallel, and then changes the contact graph in the order of the pairs.
//
// A pair that has barely moved keeps its manifolds, whose gaps the solver has already brought up to
// date (this is Box3D's contact recycling). A pair that is apart is skipped until it could have
// closed the distance. One number covers both cases: the pair's motion budget.
#include "narrow_phase.h"

#include "broad_phase.h"
#include "collide.h"
#include "contact_graph.h"
#include "island.h"
#include "scenery.h"
#include "separated_pair.h"
#include "surface.h"
#include "turning_ground.h"
#include "turning_wall.h"

// Manifolds are reused until the bodies have moved this far relative to each other, in metres, or
// by this fraction of the smaller one's inner radius. That is well inside the contact margin, so no
// new point can come to matter in the meantime.
#define REUSE_DISTANCE 0.004f
#define REUSE_FRACTION 0.02f
// A compound's manifolds are reused this many times as far. Its inner radius is only that of its
// thinnest part, and the result is still within half of the contact margin.
#define COMPOUND_REUSE_FACTOR 1.8f

// A pair that cannot collide is checked again after this many metres, to see if its boxes have
// separated.
#define IDLE_DISTANCE 0.1f

// An old manifold warm-starts a new one only if their normals are within about 25 degrees.
#define SAME_NORMAL_COSINE 0.9f

// A surface that runs along a contact more slowly than this, in m/s, is taken to be still. It
// allows for the rounding of a velocity that is along the normal.
#define MIN_CONVEYOR_SPEED 1e-4f

// The parts of a compound that turns by less than this in a tick, in radians, are taken to move in
// straight lines.
#define MAX_STRAIGHT_TURN 0.1f

// Pairs in each block of the parallel loop.
#define PAIR_GRAIN 128
// How many pairs ahead to prefetch the bodies' motions, and the rest of what a stale pair needs.
#define MOTIONS_AHEAD 16
#define PAIRS_AHEAD 2

// A change in how many manifolds a pair has. In the loop's results, `count` new_manifold records
// follow it.
typedef struct pair_change {
    uint32_t pair;
    int count; // The new number of manifolds, or -1 to remove the pair.
    float motion_budget;
} pair_change;

typedef struct new_manifold {
    nd_manifold manifold;
    int point_count;
    nd_manifold_surfaces surfaces; // Set only if the manifold has surfaces.
} new_manifold;

// An upper bound on how far two bodies' surfaces move relative to each other, in metres.
static float relative_motion(nd_motion a, nd_motion b) {
    return nd_length(nd_sub(b.travel, a.travel)) + a.rotation_distance + b.rotation_distance;
}

// Returns the new manifold that continues an old one, or NULL. Of those whose normals are near
// enough, one on the same surfaces comes first, and then the one with the nearest normal.
static new_manifold *find_successor(const nd_scene *scene, uint32_t old_index, new_manifold *found,
                                    int count) {
    const nd_manifold *old = &scene->manifolds.items[old_index];
    new_manifold *match = NULL;
    float best = SAME_NORMAL_COSINE;
    for (int i = 0; i < count; i++) {
        float score = nd_dot(old->normal, found[i].manifold.normal);
        if (old->has_surfaces && found[i].manifold.has_surfaces && score > SAME_NORMAL_COSINE &&
            nd_same_entries(scene->manifold_surfaces.items[old_index].entries,
                            found[i].surfaces.entries)) {
            score += 1;
        }
        match = score > best ? &found[i] : match;
        best = nd_max(best, score);
    }
    return match;
}

// Warm starting without feature IDs: each old point gives its impulse to the nearest new point.
// This keeps the total impulse however the points have shifted. `match` may be NULL.
static void transfer_impulses(const nd_manifold *old, int old_points, new_manifold *match) {
    if (!match) {
        return;
    }
    nd_manifold *manifold = &match->manifold;
    manifold->friction_impulse = nd_add(manifold->friction_impulse, old->friction_impulse);
    manifold->twist_impulse += old->twist_impulse;
    for (int i = 0; i < old_points; i++) {
        int nearest = 0;
        float nearest_squared = FLT_MAX;
        for (int k = 0; k < match->point_count; k++) {
            float distance_squared =
                nd_distance_squared(old->points[i].position, manifold->points[k].position);
            nearest = distance_squared < nearest_squared ? k : nearest;
            nearest_squared = nd_min(nearest_squared, distance_squared);
        }
        manifold->impulses[nearest] += old->impulses[i];
    }
}

// Gives a manifold the friction and restitution with which two surfaces meet.
ND_INLINE void combine_surfaces(nd_manifold *manifold, nd_surface_settings a,
                                nd_surface_settings b) {
    manifold->friction =
        nd_combine_friction(a.friction, b.friction, a.friction_combine, b.friction_combine);
    manifold->restitution = nd_combine_values(a.restitution, b.restitution, a.restitution_combine,
                                              b.restitution_combine, ND_COMBINE_MAXIMUM);
}

// Fills in all that a manifold takes from its bodies' surfaces.
static void apply_surfaces(const nd_scene *scene, nd_surface_entries entries, new_manifold *found) {
    nd_manifold *manifold = &found->manifold;
    nd_surface_settings a = nd_surface_at_entry(scene, &scene->bodies.items[manifold->a],
                                                entries.a),
                        b = nd_surface_at_entry(scene, &scene->bodies.items[manifold->b],
                                                entries.b);
    combine_surfaces(manifold, a, b);
    nd_vec3 slip = nd_project_on_plane(nd_sub(a.velocity, b.velocity), manifold->normal);
    manifold->has_surfaces = true;
    manifold->on_conveyor = manifold->friction > 0 && !nd_is_within(slip, MIN_CONVEYOR_SPEED);
    found->surfaces =
        (nd_manifold_surfaces){manifold->on_conveyor ? slip : ND_ZERO,
                               nd_max(a.rolling_resistance, b.rolling_resistance), entries};
}

// Tells a query against a mesh or a heightfield how the body was last pressed into it, so that a
// body which has sunk behind a triangle is not let through.
static void add_previous_contact(const nd_scene *scene, const nd_pair *pair,
                                 nd_collision_query *query) {
    float deepest = FLT_MAX;
    for (uint32_t old = pair->first_manifold; old != ND_NONE;
         old = scene->manifolds.items[old].next) {
        const nd_manifold *manifold = &scene->manifolds.items[old];
        for (int i = 0; i < nd_group_points(scene->groups.items[old]); i++) {
            query->previous_normal =
                manifold->points[i].gap < deepest ? manifold->normal : query->previous_normal;
            deepest = nd_min(deepest, manifold->points[i].gap);
        }
    }
    query->previous_depth = nd_max(-deepest, 0) + scene->contact_margin;
}

// Gives each part of a compound B the travel that B's rotation adds at that part. Otherwise the
// margin must cover the fastest part's motion, at every part and in every direction.
static void add_turn(const nd_scene *scene, const nd_pair *pair, nd_collision_query *query) {
    const nd_rigid_body *b = &scene->bodies.items[pair->b];
    nd_vec3 spin = nd_add_scaled(b->velocity.angular, b->acceleration.angular, scene->dt),
            turn = nd_scale(spin, scene->dt * nd_contact_horizon(scene));
    if (nd_length_squared(turn) < MAX_STRAIGHT_TURN * MAX_STRAIGHT_TURN) {
        query->turn = turn;
        query->pivot = b->local_center;
        query->margin =
            scene->contact_margin + scene->motions.items[pair->a].next.rotation_distance;
    }
}

// Returns how far two bodies may move before a collision's patches are out of date, in metres.
static float reuse_distance(const nd_collision *collision, const nd_shape *shape_b) {
    float distance =
        collision->nears_seam ? 0 : nd_min(REUSE_DISTANCE, REUSE_FRACTION * shape_b->inner_radius);
    return distance * (nd_is_convex(shape_b) ? 1 : COMPOUND_REUSE_FACTOR);
}

// Runs collision detection on a pair, and sets its new motion budget. Returns how many manifolds it
// wrote to `found`.
static int collide_pair(const nd_scene *scene, nd_pair *pair, new_manifold *found,
                        float *motion_budget) {
    const nd_rigid_body *a = &scene->bodies.items[pair->a], *b = &scene->bodies.items[pair->b];
    if (nd_either_is_sensor(a, b) || !nd_can_pair(a, b) ||
        !nd_should_collide(scene, pair->a, pair->b)) {
        *motion_budget = IDLE_DISTANCE;
        return 0;
    }
    nd_motion next_a = scene->motions.items[pair->a].next,
              next_b = scene->motions.items[pair->b].next;
    nd_turning turning = nd_turning_of(scene, a, b);
    nd_vec3 travel = nd_sub(next_b.travel, next_a.travel);
    if (turning == ND_TURNING_TOGETHER) {
        travel = nd_sub(travel, nd_carried_travel(scene, a, b));
    }
    nd_vec3 wall_travel =
        turning == ND_TURNING_TOGETHER ? ND_ZERO : nd_wall_rotation_travel(scene, pair);
    next_a.rotation_distance = nd_wall_rotation_margin(
        scene, pair, turning == ND_TURNING_TOGETHER || !nd_is_zero(wall_travel), travel);
    nd_collision_query query = {a->settings.shape,
                                b->settings.shape,
                                nd_origin_pose(a, a->pose),
                                nd_origin_pose(b, b->pose),
                                nd_scale(nd_sub(travel, wall_travel), nd_contact_horizon(scene)),
                                scene->contact_margin + next_a.rotation_distance +
                                    next_b.rotation_distance,
                                .ground_rise = a->ground_rise,
                                .is_uniform_a = a->has_only_labels,
                                .is_uniform_b = b->has_only_labels};
    if (nd_is_triangle_shape(query.shape_a)) {
        add_previous_contact(scene, pair, &query);
    }
    if (!nd_is_convex(query.shape_b) && turning != ND_TURNING_TOGETHER) {
        add_turn(scene, pair, &query);
    }
    nd_scenery scenery;
    query.neighbours = nd_is_dynamic(a) ? NULL : nd_pair_neighbours(&scenery, scene, pair);
    nd_collision collision;
    nd_collide(&query, &collision);

    *motion_budget = reuse_distance(&collision, query.shape_b);
    if (collision.count == 0) {
        *motion_budget += nd_max(collision.clearance - scene->contact_margin, 0);
        if (collision.clearance > 0) {
            nd_remember_direction(scene, pair, collision.clearance_normal);
        }
        return 0;
    }
    nd_vec3 offset = nd_displacement(a->pose.position, b->pose.position);
    nd_vec3 to_origin = nd_displacement(b->pose.position, query.pose_b.position);
    *motion_budget = turning == ND_TURNING_NONE ? *motion_budget : 0; // Stale arms cause creep.
    bool has_surfaces = scene->totals.surfaced > 0 &&
                        (nd_has_surfaces(&a->settings) || nd_has_surfaces(&b->settings));
    for (int i = 0; i < collision.count; i++) {
        const nd_contact_patch *patch = &collision.patches[i];
        found[i].point_count = patch->count;
        found[i].manifold = (nd_manifold){
            .a = pair->a,
            .b = pair->b,
            .turning = turning,
            .normal = patch->normal,
            // Bodies that turn together need the arms of this instant, or the rider creeps.
            .offset = nd_add_scaled(offset, nd_scale(travel, nd_contact_horizon(scene)),
                                    turning == ND_TURNING_TOGETHER ? 0 : patch->time),
        };
        if (has_surfaces) {
            apply_surfaces(scene, collision.surfaces[i], &found[i]);
            // A sphere can turn its belt to a new direction without spending any budget.
            *motion_budget = found[i].manifold.on_conveyor ? 0 : *motion_budget;
        } else {
            combine_surfaces(&found[i].manifold, nd_bare_surface(&a->settings),
                             nd_bare_surface(&b->settings));
        }
        for (int k = 0; k < patch->count; k++) {
            found[i].manifold.points[k] = (nd_contact_point){
                nd_add(patch->points[k].position, to_origin), patch->points[k].gap};
        }
        *motion_budget = patch->time > 0 ? 0 : *motion_budget; // Speculative points last one tick.
    }
    return collision.count;
}

// Overwrites a pair's manifolds with `found`. The pair must already have the right number of them.
static void store_manifolds(nd_scene *scene, const nd_pair *pair, const new_manifold *found) {
    for (uint32_t index = pair->first_manifold; index != ND_NONE; found++) {
        nd_manifold *manifold = &scene->manifolds.items[index];
        uint32_t next = manifold->next;
        *manifold = found->manifold;
        manifold->next = next;
        if (manifold->has_surfaces) {
            scene->manifold_surfaces.items[index] = found->surfaces;
        }
        scene->groups.items[index] =
            nd_group(nd_group_color(scene->groups.items[index]), found->point_count);
        index = next;
    }
}

// Collides a pair again. If the number of its manifolds stays the same, they are updated in place.
// Any other change touches shared lists, and is left for apply_change.
static void refresh_pair(const nd_tick *tick, uint32_t index, nd_block block) {
    nd_scene *scene = tick->scene;
    nd_pair *pair = &scene->pairs.items[index];
    pair_change change = {index, -1, 0};
    if (!nd_bounds_overlap(scene->proxies.items[pair->a].bounds,
                           scene->proxies.items[pair->b].bounds)) {
        nd_results_write(&tick->work->results, block, &change, sizeof change);
        return;
    }
    float gap = pair->first_manifold == ND_NONE ? nd_lasting_gap(scene, pair) : 0;
    if (gap > 0) {
        pair->motion_budget = gap - scene->contact_margin;
        return;
    }
    new_manifold found[ND_MAX_PATCHES];
    change.count = collide_pair(scene, pair, found, &change.motion_budget);
    int old_count = 0;
    for (uint32_t old = pair->first_manifold; old != ND_NONE;
         old = scene->manifolds.items[old].next) {
        transfer_impulses(&scene->manifolds.items[old], nd_group_points(scene->groups.items[old]),
                          find_successor(scene, old, found, change.count));
        old_count++;
    }
    if (change.count == old_count) {
        store_manifolds(scene, pair, found);
        pair->motion_budget = change.motion_budget;
        return;
    }
    nd_results_write(&tick->work->results, block, &change, sizeof change);
    if (change.count > 0) {
        nd_results_write(&tick->work->results, block, found, (size_t)change.count * sizeof *found);
    }
}

// Prefetches what refresh_pair will read, while the pairs before this one are worked on.
ND_INLINE void prefetch_pair(const nd_scene *scene, const nd_pair *pair) {
    for (int side = 0; side < 2; side++) {
        uint32_t body = side ? pair->b : pair->a;
        __builtin_prefetch(&scene->proxies.items[body]);
        nd_prefetch(&scene->bodies.items[body], offsetof(nd_rigid_body, first_link));
    }
    if (pair->first_manifold != ND_NONE) {
        __builtin_prefetch(&scene->manifolds.items[pair->first_manifold]);
        __builtin_prefetch(&scene->manifolds.items[pair->first_manifold].points);
    }
}

static void update_block(void *context, nd_block block) {
    const nd_tick *tick = context;
    const nd_scene *scene = tick->scene;
    // If the tick is being taken again after running out of memory, the budgets have been charged
    // already.
    bool is_retry = scene->totals.next_budget_tick > scene->totals.tick;
    float horizon = nd_contact_horizon(scene);
    uint32_t stale[PAIR_GRAIN] = {0}, stale_count = 0;
    for (uint32_t i = block.begin; i < block.end; i++) {
        if (i + MOTIONS_AHEAD < tick->work->list.count) {
            const nd_pair *later = &scene->pairs.items[tick->work->list.items[i + MOTIONS_AHEAD]];
            __builtin_prefetch(&scene->motions.items[later->a]);
            __builtin_prefetch(&scene->motions.items[later->b]);
        }
        uint32_t index = tick->work->list.items[i];
        nd_pair *pair = &scene->pairs.items[index];
        const nd_motions *a = &scene->motions.items[pair->a], *b = &scene->motions.items[pair->b];
        pair->motion_budget -= is_retry ? 0 : relative_motion(a->last, b->last);
        stale[stale_count] = index;
        stale_count += !(pair->motion_budget > relative_motion(a->next, b->next) *
                                                   (pair->first_manifold == ND_NONE ? horizon : 1));
    }
    for (uint32_t i = 0, fetched = 0; i < stale_count; i++) {
        for (; fetched <= i + PAIRS_AHEAD && fetched < stale_count; fetched++) {
            prefetch_pair(scene, &scene->pairs.items[stale[fetched]]);
        }
        refresh_pair(tick, stale[i], block);
    }
}

static void apply_change(nd_scene *scene, const pair_change *change, nd_ordered_results *results) {
    nd_pair *pair = &scene->pairs.items[change->pair];
    // A body that gains or loses a contact cannot sleep through it.
    if (change->count > 0 || pair->first_manifold != ND_NONE) {
        nd_wake(scene, pair->b);
        if (!nd_bitset_has(&scene->awake, pair->a) &&
            nd_is_dynamic(&scene->bodies.items[pair->a])) {
            nd_wake(scene, pair->a);
        }
    }
    if (change->count < 0) {
        nd_remove_pair(scene, change->pair);
        return;
    }
    nd_set_manifold_count(scene, change->pair, change->count);
    if (change->count > 0) {
        store_manifolds(scene, pair,
                        nd_results_read(results, (size_t)change->count * sizeof(new_manifold)));
    }
    pair->motion_budget = change->motion_budget;
}

bool nd_update_contacts(nd_tick tick) {
    nd_indices *list = &tick.work->list;
    nd_ordered_results *results = &tick.work->results;
    // The first reservation makes room for the surfaces of the manifolds that are updated in place.
    if (!nd_scene_reserve_manifolds(tick.scene, 0) ||
        !nd_bitset_list(&tick.scene->awake_pairs, list) ||
        !nd_results_begin(results, tick.work->threads, nd_block_count(list->count, PAIR_GRAIN))) {
        return false;
    }
    nd_pool_run(tick.work->pool, list->count, PAIR_GRAIN, update_block, &tick);
    tick.scene->totals.next_budget_tick = tick.scene->totals.tick + 1;
    if (!nd_results_end(results) ||
        !nd_scene_reserve_manifolds(tick.scene, results->size / sizeof(new_manifold))) {
        return false;
    }
    for (const pair_change *change; (change = nd_results_read(results, sizeof *change));) {
        apply_change(tick.scene, change, results);
    }
    return true;
}
