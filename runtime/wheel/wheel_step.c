// Takes every awake hull through the tick, in parallel unless it pushes on dynamic ground.
#include "wheel_step.h"

#include "island.h"
#include "substep_levels.h"
#include "wheel_ground.h"
#include "wheel_solver.h"

// Hulls in each block of a parallel loop.
#define HULL_GRAIN 32

// A wheel with no `inertia` has that of a ring with this fraction of the mass that it carries.
#define DEFAULT_WHEEL_MASS 0.02f
// The range of a wheel's inertia, in the same terms. It keeps the tyre's arithmetic finite.
#define MIN_WHEEL_MASS 1e-6f
#define MAX_WHEEL_MASS 1e6f
// No spring is sized for less than this fraction of an equal share of the hull.
#define MIN_SHARE 0.1f
// Wheels that are within this many radii of one line count as being in line, as a bicycle's are.
#define IN_LINE 0.05f
// A hull whose velocity changes by more than this between ticks, in m/s, was given a new one by a
// script. Its wheels then start to roll at that speed, and do not skid up to it.
#define VELOCITY_JUMP 1.0f

// Shares the hull's mass among its wheels by the lever rule: the shares add up to 1, and balance
// about the centre of mass. With more wheels than that needs, they are the most even such shares,
// which are linear in a wheel's position.
static void share_mass(const nd_rigid_body *body, const nd_hull *hull) {
    float equal = 1 / (float)hull->count, xx = 0, xz = 0, zz = 0, lowest = 0;
    nd_vec3 middle = ND_ZERO;
    for (uint32_t i = 0; i < hull->count; i++) {
        middle = nd_add_scaled(middle, hull->contacts[i].wheel->settings.at, equal);
    }
    for (uint32_t i = 0; i < hull->count; i++) {
        const nd_wheel_settings *settings = &hull->contacts[i].wheel->settings;
        nd_vec3 offset = nd_sub(settings->at, middle);
        float blur = IN_LINE * IN_LINE * settings->radius * settings->radius +
                     1e-6f * nd_length_squared(offset);
        xx += offset.x * offset.x + blur;
        xz += offset.x * offset.z;
        zz += offset.z * offset.z + blur;
    }
    nd_vec3 center = nd_sub(body->local_center, middle),
            gradient =
                nd_scale((nd_vec3){zz * center.x - xz * center.z, 0, xx * center.z - xz * center.x},
                         1 / (xx * zz - xz * xz));
    for (uint32_t i = 0; i < hull->count; i++) {
        nd_wheel_contact *contact = &hull->contacts[i];
        contact->share = nd_dot(gradient, nd_sub(contact->wheel->settings.at, middle));
        lowest = nd_min(lowest, contact->share);
    }
    // Wheels that do not surround the centre of mass, such as a trailer's, cannot balance it. The
    // farther they are from doing so, the nearer their shares are to equal.
    float fit = nd_min((1 - MIN_SHARE) * equal / nd_max(-lowest, FLT_MIN), 1);
    for (uint32_t i = 0; i < hull->count; i++) {
        hull->contacts[i].share = equal + fit * fit * fit * hull->contacts[i].share;
    }
}

// Sizes each wheel's inertia and anti-roll bar for its share of the hull.
static void size_wheels(const nd_wheel_store *store, const nd_rigid_body *body,
                        const nd_hull *hull) {
    for (uint32_t i = 0; i < hull->count; i++) {
        nd_wheel_contact *contact = &hull->contacts[i];
        const nd_wheel_settings *settings = &contact->wheel->settings;
        float ring = contact->share * settings->radius * settings->radius,
              frequency = 2 * (float)ND_PI * settings->frequency;
        contact->inertia = settings->inertia > 0
                               ? nd_clamp(settings->inertia * body->inverse_mass,
                                          MIN_WHEEL_MASS * ring, MAX_WHEEL_MASS * ring)
                               : DEFAULT_WHEEL_MASS * ring;
        contact->stiffness = contact->share * frequency * frequency;
        contact->damper = 2 * contact->share * frequency * settings->damping;
        uint32_t opposite = contact->wheel->opposite;
        contact->opposite = opposite != ND_NONE ? nd_wheel_at(store, opposite) : NULL;
    }
    // A bar has the mean of the stiffnesses that its two ends ask for.
    for (nd_wheel_contact *a = hull->contacts; a < hull->contacts + hull->count; a++) {
        a->bar = 0;
        for (nd_wheel_contact *b = hull->contacts; b < a; b++) {
            if (a->opposite == b->wheel) {
                a->bar = b->bar = (a->stiffness * a->wheel->settings.anti_roll +
                                   b->stiffness * b->wheel->settings.anti_roll) /
                                  2;
            }
        }
    }
}

typedef struct hull_loop {
    nd_tick tick;
    nd_wheel_store *store;
    nd_substep substep;
    bool on_dynamic_ground; // Which of the hulls the loop solves.
} hull_loop;

static void prepare_block(void *context, nd_block block) {
    const hull_loop *loop = context;
    for (uint32_t i = block.begin; i < block.end; i++) {
        nd_hull *hull = &loop->store->hulls.items[i];
        const nd_rigid_body *body = &loop->tick.scene->bodies.items[hull->body];
        share_mass(body, hull);
        size_wheels(loop->store, body, hull);
        nd_find_wheel_ground(loop->tick.scene, hull);
    }
}

static bool list_hulls(nd_tick tick, nd_wheel_store *store) {
    nd_indices *awake = &tick.work->list;
    if (!nd_bitset_list(&tick.scene->awake, awake) ||
        !nd_reserve(&store->hulls,
                    store->wheels.used < awake->count ? store->wheels.used : awake->count) ||
        !nd_reserve(&store->contacts, store->wheels.used)) {
        return false;
    }
    for (uint32_t i = 0; i < awake->count; i++) {
        uint32_t body = awake->items[i];
        if (nd_first_component(&store->wheels, body) == ND_NONE ||
            !nd_is_dynamic(&tick.scene->bodies.items[body])) {
            continue;
        }
        nd_hull hull = {body, .has_joints = tick.scene->bodies.items[body].first_joint != ND_NONE,
                        .contacts = store->contacts.items + store->contacts.count};
        ND_EACH_WHEEL (index, store, body) {
            hull.contacts[hull.count++].wheel = nd_wheel_at(store, index);
        }
        store->contacts.count += hull.count;
        nd_push(&store->hulls, hull);
    }
    return true;
}

// Wakes the dynamic ground under the hulls, and returns whether any was asleep.
static bool wake_ground(nd_scene *scene, nd_wheel_store *store) {
    bool woke = false;
    store->any_dynamic_ground = false;
    for (const nd_hull *hull = store->hulls.items; hull < store->hulls.items + store->hulls.count;
         hull++) {
        store->any_dynamic_ground |= hull->on_dynamic_ground;
        for (uint32_t i = 0; hull->on_dynamic_ground && i < hull->count; i++) {
            const nd_wheel_contact *contact = &hull->contacts[i];
            if (contact->ground != ND_NONE && contact->reaction > 0 &&
                !nd_bitset_has(&scene->awake, contact->ground)) {
                nd_wake(scene, contact->ground);
                woke = true;
            }
        }
    }
    return woke;
}

bool nd_prepare_wheels(nd_tick tick, nd_wheel_store *store) {
    // Ground that wakes may wake more hulls, so the list is then made again.
    do {
        store->hulls.count = store->contacts.count = 0;
        if (store->wheels.used == 0) {
            return true;
        }
        if (!list_hulls(tick, store)) {
            return false;
        }
        nd_pool_run(tick.work->pool, store->hulls.count, HULL_GRAIN, prepare_block,
                    &(hull_loop){.tick = tick, .store = store});
    } while (store->hulls.count > 0 && wake_ground(tick.scene, store));
    return true;
}

static void notice_velocity_jump(const nd_scene *scene, const nd_hull *hull) {
    if (nd_distance_squared(scene->bodies.items[hull->body].velocity.linear,
                            hull->contacts[0].wheel->hull_velocity) >
        VELOCITY_JUMP * VELOCITY_JUMP) {
        for (uint32_t i = 0; i < hull->count; i++) {
            hull->contacts[i].wheel->starts_rolling = true;
        }
    }
}

// A joint must feel the wheels' forces before it is solved, and the wheels must feel the joint's.
// A hull with no joint near it takes both of its steps at once, while its data are in the cache.
static void solve_hull(const hull_loop *loop, nd_hull *hull) {
    nd_substep substep = loop->substep;
    if (substep.stage == ND_AFTER_SUBSTEPS) {
        nd_finish_wheels(loop->tick, hull, substep.length);
        return;
    }
    if (substep.stage ==
        (hull->has_joints || hull->on_dynamic_ground ? ND_BEFORE_JOINTS : ND_BEFORE_CONTACTS)) {
        if (substep.index == 0) {
            notice_velocity_jump(loop->tick.scene, hull);
        }
        nd_warm_start_wheels(loop->tick, hull, substep);
    }
    if (substep.stage == ND_BEFORE_CONTACTS) {
        nd_solve_wheels(loop->store, loop->tick, hull, substep);
    }
}

static void solve_block(void *context, nd_block block) {
    const hull_loop *loop = context;
    for (uint32_t i = block.begin; i < block.end; i++) {
        nd_hull *hull = &loop->store->hulls.items[i];
        if (hull->on_dynamic_ground != loop->on_dynamic_ground ||
            nd_level_of(loop->tick.work, hull->body) != loop->substep.level) {
            continue;
        }
        solve_hull(loop, hull);
    }
}

void nd_substep_wheels(nd_tick tick, nd_wheel_store *store, nd_substep substep) {
    if (store->hulls.count == 0) {
        return;
    }
    hull_loop loop = {tick, store, substep, false};
    nd_pool_run(tick.work->pool, store->hulls.count, HULL_GRAIN, solve_block, &loop);
    if (store->any_dynamic_ground) {
        loop.on_dynamic_ground = true;
        solve_block(&loop, (nd_block){.end = store->hulls.count});
    }
}

void nd_end_wheel_tick(nd_tick tick, nd_wheel_store *store) {
    for (uint32_t i = 0; i < store->hulls.count; i++) {
        const nd_hull *hull = &store->hulls.items[i];
        nd_rigid_body *body = &tick.scene->bodies.items[hull->body];
        hull->contacts[0].wheel->hull_velocity = body->velocity.linear;
        if (hull->stays_awake) {
            body->rest_time = 0;
            tick.work->body_flags.items[tick.scene->slots.items[hull->body]] &= ~ND_FLAG_RESTED;
        }
    }
}
