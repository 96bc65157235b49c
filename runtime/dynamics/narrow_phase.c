// Colliding pairs in parallel, then changing the contact graph in the order of the pairs.
//
// A pair that has barely moved keeps its manifolds, whose gaps the solver has already brought up to
// date. A pair that is apart is left alone until it could have closed the distance. Both come down
// to one number, its slack. (Keeping manifolds so is Box3D's contact recycling.)
#include "narrow_phase.h"

#include "collide.h"
#include "contact_graph.h"
#include "island.h"

// Manifolds are kept until the bodies have moved this far against each other, in metres, or this
// share of the smaller one's inner radius. It is well inside the contact margin, so no new point
// can come to matter meanwhile.
#define REUSE_DISTANCE 0.004f
#define REUSE_SHARE 0.02f

// A pair that cannot touch is looked at again after this many metres, to see if it has parted.
#define IDLE_DISTANCE 0.1f

// An old manifold hands on its impulses only to one within about 25 degrees of it.
#define SAME_CONTACT 0.9f

#define PAIR_GRAIN 128
// How many pairs early their bodies' motions are asked for, and all else that a stale one needs.
#define MOTIONS_AHEAD 16
#define PAIRS_AHEAD 2

// A change in how many manifolds a pair has. That many drafts follow it in the outbox.
typedef struct pair_change {
    uint32_t pair;
    int count; // Or -1 to remove the pair.
    float slack;
} pair_change;

typedef struct manifold_draft {
    nd_manifold manifold;
    int point_count;
} manifold_draft;

static float relative_motion(nd_motion a, nd_motion b) {
    return nd_length(nd_sub(b.travel, a.travel)) + a.swing + b.swing;
}

// Each old point gives its impulse to the nearest new one, so the total is kept however the points
// have shifted, and nothing needs to name the features they came from.
static void hand_on_impulses(const nd_manifold *old, int old_points, manifold_draft *drafts,
                             int count) {
    manifold_draft *heir = NULL;
    float best = SAME_CONTACT;
    for (int i = 0; i < count; i++) {
        float likeness = nd_dot(old->normal, drafts[i].manifold.normal);
        heir = likeness > best ? &drafts[i] : heir;
        best = nd_max(best, likeness);
    }
    if (!heir) {
        return;
    }
    nd_manifold *manifold = &heir->manifold;
    manifold->friction_impulse = nd_add(manifold->friction_impulse, old->friction_impulse);
    manifold->twist_impulse += old->twist_impulse;
    for (int i = 0; i < old_points; i++) {
        int nearest = 0;
        float least = FLT_MAX;
        for (int k = 0; k < heir->point_count; k++) {
            float apart =
                nd_distance_squared(old->points[i].position, manifold->points[k].position);
            nearest = apart < least ? k : nearest;
            least = nd_min(least, apart);
        }
        manifold->impulses[nearest] += old->impulses[i];
    }
}

static float combine(float a, float b, nd_combine way_a, nd_combine way_b, nd_combine usual) {
    nd_combine way = way_a > way_b ? way_a : way_b;
    way = way == ND_COMBINE_DEFAULT ? usual : way;
    return way == ND_COMBINE_AVERAGE    ? (a + b) / 2
           : way == ND_COMBINE_MINIMUM  ? nd_min(a, b)
           : way == ND_COMBINE_MULTIPLY ? a * b
                                        : nd_max(a, b);
}

// Tells a query with a surface where the body was pressed into it, so that it is not let through.
static void recall_hold(const nd_scene *scene, const nd_pair *pair, nd_collision_query *query) {
    float deepest = FLT_MAX;
    for (uint32_t old = pair->first_manifold; old != ND_NONE;
         old = scene->manifolds.items[old].next) {
        const nd_manifold *manifold = &scene->manifolds.items[old];
        for (int i = 0; i < nd_group_points(scene->groups.items[old]); i++) {
            query->held = manifold->points[i].gap < deepest ? manifold->normal : query->held;
            deepest = nd_min(deepest, manifold->points[i].gap);
        }
    }
    query->held_depth = nd_max(-deepest, 0) + scene->contact_margin;
}

// Collides a pair afresh. Returns how many drafts it made.
static int draft_manifolds(const nd_scene *scene, const nd_pair *pair, manifold_draft *drafts,
                           float *slack) {
    const nd_rigid_body *a = &scene->bodies.items[pair->a], *b = &scene->bodies.items[pair->b];
    if (nd_either_is_sensor(a, b) || !nd_should_collide(scene, pair->a, pair->b)) {
        *slack = IDLE_DISTANCE;
        return 0;
    }
    nd_motion next_a = scene->motions.items[pair->a].next,
              next_b = scene->motions.items[pair->b].next;
    // The solver's last pass limits the velocity for a substep that lies beyond the tick.
    float horizon = 1 + 1 / (float)scene->substeps;
    nd_collision_query query = {a->settings.shape,
                                b->settings.shape,
                                nd_origin_pose(a, a->pose),
                                nd_origin_pose(b, b->pose),
                                nd_scale(nd_sub(next_b.travel, next_a.travel), horizon),
                                scene->contact_margin + next_a.swing + next_b.swing,
                                .surge = a->surge};
    if (nd_is_surface(query.shape_a)) {
        recall_hold(scene, pair, &query);
    }
    nd_collision collision;
    nd_collide(&query, &collision);

    *slack = nd_min(REUSE_DISTANCE, REUSE_SHARE * query.shape_b->inner_radius);
    if (collision.count == 0) {
        *slack += nd_max(collision.clearance - scene->contact_margin, 0);
        return 0;
    }
    nd_vec3 offset = nd_between(a->pose.position, b->pose.position);
    nd_vec3 to_origin = nd_between(b->pose.position, query.pose_b.position);
    for (int i = 0; i < collision.count; i++) {
        const nd_patch *patch = &collision.patches[i];
        drafts[i].point_count = patch->count;
        drafts[i].manifold = (nd_manifold){
            .a = pair->a,
            .b = pair->b,
            .normal = patch->normal,
            .friction =
                combine(a->settings.friction, b->settings.friction, a->settings.friction_combine,
                        b->settings.friction_combine, ND_COMBINE_AVERAGE),
            .offset = nd_add_scaled(offset, query.travel, patch->time),
            .restitution = combine(a->settings.restitution, b->settings.restitution,
                                   a->settings.restitution_combine, b->settings.restitution_combine,
                                   ND_COMBINE_MAXIMUM),
        };
        for (int k = 0; k < patch->count; k++) {
            drafts[i].manifold.points[k] = (nd_contact_point){
                nd_add(patch->points[k].position, to_origin), patch->points[k].gap};
        }
        *slack = patch->time > 0 ? 0 : *slack; // Points from the future are good for one tick.
    }
    return collision.count;
}

// The pair must have as many manifolds as there are drafts.
static void install(nd_scene *scene, const nd_pair *pair, const manifold_draft *drafts) {
    for (uint32_t index = pair->first_manifold; index != ND_NONE; drafts++) {
        nd_manifold *manifold = &scene->manifolds.items[index];
        uint32_t next = manifold->next;
        *manifold = drafts->manifold;
        manifold->next = next;
        scene->groups.items[index] =
            nd_group(nd_group_color(scene->groups.items[index]), drafts->point_count);
        index = next;
    }
}

static void refresh_pair(const nd_tick *tick, uint32_t index, nd_block block) {
    nd_scene *scene = tick->scene;
    nd_pair *pair = &scene->pairs.items[index];
    pair_change change = {index, -1, 0};
    if (!nd_bounds_overlap(scene->proxies.items[pair->a].bounds,
                           scene->proxies.items[pair->b].bounds)) {
        nd_outbox_write(&tick->work->outbox, block, &change, sizeof change);
        return;
    }
    manifold_draft drafts[ND_MAX_PATCHES];
    change.count = draft_manifolds(scene, pair, drafts, &change.slack);
    int old_count = 0;
    for (uint32_t old = pair->first_manifold; old != ND_NONE;
         old = scene->manifolds.items[old].next) {
        hand_on_impulses(&scene->manifolds.items[old], nd_group_points(scene->groups.items[old]),
                         drafts, change.count);
        old_count++;
    }
    if (change.count == old_count) {
        install(scene, pair, drafts);
        pair->slack = change.slack;
        return;
    }
    nd_outbox_write(&tick->work->outbox, block, &change, sizeof change);
    if (change.count > 0) {
        nd_outbox_write(&tick->work->outbox, block, drafts, (size_t)change.count * sizeof *drafts);
    }
}

// Asks for the memory that refreshing a pair will read, while the pairs before it are worked on.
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
    bool retaken = scene->totals.slack_tick > scene->totals.tick; // After running out of memory.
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
        pair->slack -= retaken ? 0 : relative_motion(a->last, b->last);
        stale[stale_count] = index;
        stale_count += !(pair->slack > relative_motion(a->next, b->next));
    }
    for (uint32_t i = 0, fetched = 0; i < stale_count; i++) {
        for (; fetched <= i + PAIRS_AHEAD && fetched < stale_count; fetched++) {
            prefetch_pair(scene, &scene->pairs.items[stale[fetched]]);
        }
        refresh_pair(tick, stale[i], block);
    }
}

static void apply_change(nd_scene *scene, const pair_change *change, nd_outbox *outbox) {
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
        install(scene, pair,
                nd_outbox_read(outbox, (size_t)change->count * sizeof(manifold_draft)));
    }
    pair->slack = change->slack;
}

bool nd_update_contacts(nd_tick tick) {
    nd_indices *list = &tick.work->list;
    nd_outbox *outbox = &tick.work->outbox;
    if (!nd_bitset_list(&tick.scene->awake_pairs, list) ||
        !nd_outbox_open(outbox, tick.work->threads, nd_block_count(list->count, PAIR_GRAIN))) {
        return false;
    }
    nd_pool_run(tick.work->pool, list->count, PAIR_GRAIN, update_block, &tick);
    tick.scene->totals.slack_tick = tick.scene->totals.tick + 1;
    if (!nd_outbox_close(outbox) ||
        !nd_scene_reserve_manifolds(tick.scene, outbox->size / sizeof(manifold_draft))) {
        return false;
    }
    for (const pair_change *change; (change = nd_outbox_read(outbox, sizeof *change));) {
        apply_change(tick.scene, change, outbox);
    }
    return true;
}
