// Flood-fills the islands that hold a body in need of shorter substeps, and gives each a substep
// level.
#include "substep_levels.h"

#include "island.h"
#include "turning_ground.h"

// A body that is thinner than this, in metres, asks for level 1.
#define SMALL_THICKNESS 0.19f
// An island asks for level 1 if its bodies' mean `stack_depth` is this or more, as in a triangular
// wall with a base of 19.
#define TALL_DEPTH 7
// Only a body of this `stack_depth` or more has its island checked for height. Lower stacks come to
// rest with the world's substeps.
#define MIN_TALL_STACK 16
// A tower of bodies that are thinner than this, in metres, buckles sooner, so it is checked from
// this depth.
#define SLENDER_THICKNESS 0.5f
#define MIN_SLENDER_STACK 13
// Each further level is for bodies this many times thinner, or stacks this many times taller. A
// level makes contacts four times as stiff, which more than makes up for it.
#define LEVEL_RATIO 3.0f
// The most that one body adds to its island's demand: a little more than the top level needs. It
// keeps one sliver from raising the level of a large pile.
#define MAX_DEMAND 40.0f
// A contact with a static or kinematic body takes the highest free colour, so a body that has one
// of these is taken to stand on the ground.
#define GROUND_COLORS 0xff000000u
#define MEASUREMENTS_PER_SECOND 5

// In `body_levels`: the body is dynamic, and no flood has reached it yet.
#define UNVISITED 0xff

// Appends a body to the queue if it is awake and unvisited.
static void visit(nd_tick tick, uint32_t body) {
    nd_workspace *work = tick.work;
    if (body != ND_NONE && nd_bitset_has(&tick.scene->awake, body) &&
        work->body_levels.items[body] == UNVISITED) {
        work->body_levels.items[body] = 0;
        nd_push(&work->queue, body);
    }
}

static void visit_touching(nd_tick tick, const nd_rigid_body *body) {
    const nd_scene *scene = tick.scene;
    for (uint32_t link = body->first_link; link != ND_NONE; link = scene->links.items[link].next) {
        if (nd_is_supporting(scene, link / 2)) {
            visit(tick, nd_link_other(scene, link));
        }
    }
}

// Lists what each awake body touches, in `touching`. A search of this small array is several times
// faster than one of the pairs' links, which include the pairs that are apart. Fails only for lack
// of memory.
static bool list_touching(nd_tick tick) {
    const nd_scene *scene = tick.scene;
    nd_workspace *work = tick.work;
    if (!nd_bitset_list(&scene->awake_manifolds, &work->manifolds) ||
        !nd_clear_and_resize(&work->first_touching, scene->bodies.count) ||
        !nd_clear_and_resize(&work->touching, 2 * (size_t)work->manifolds.count)) {
        return false;
    }
    for (uint32_t i = 0; i < work->awake.count; i++) {
        work->first_touching.items[work->awake.items[i]] = ND_NONE;
    }
    for (uint32_t i = 0; i < work->touching.count; i++) {
        const nd_manifold *manifold = &scene->manifolds.items[work->manifolds.items[i / 2]];
        uint32_t own = i % 2 ? manifold->b : manifold->a, other = i % 2 ? manifold->a : manifold->b;
        if (nd_bitset_has(&scene->awake, own)) {
            work->touching.items[i] = (nd_touching_body){other, work->first_touching.items[own]};
            work->first_touching.items[own] = i;
        }
    }
    return true;
}

// Sets the `stack_depth` of the bodies in `awake`, by a breadth-first search from the ground. Fails
// only for lack of memory.
static bool measure_stacks(nd_tick tick) {
    nd_workspace *work = tick.work;
    nd_rigid_body *bodies = tick.scene->bodies.items;
    if (!list_touching(tick)) {
        return false;
    }
    work->queue.count = 0;
    for (uint32_t i = 0; i < work->awake.count; i++) {
        uint32_t index = work->awake.items[i];
        bodies[index].stack_depth = 0;
        work->body_levels.items[index] = nd_is_dynamic(&bodies[index]) ? UNVISITED : 0;
        if (bodies[index].colors & GROUND_COLORS) {
            visit(tick, index);
        }
    }
    for (uint32_t i = 0, depth = 1; i < work->queue.count; depth++) {
        for (uint32_t end = work->queue.count; i < end; i++) {
            uint32_t index = work->queue.items[i];
            bodies[index].stack_depth = depth;
            for (uint32_t k = work->first_touching.items[index]; k != ND_NONE;
                 k = work->touching.items[k].next) {
                visit(tick, work->touching.items[k].body);
            }
        }
    }
    return true;
}

// Returns how many times thinner than SMALL_THICKNESS a body is, or 0 if it is not small. A body
// with a joint does not count: it seldom bears a stack, and joints make substeps costly.
static float smallness(const nd_rigid_body *body) {
    float thickness = 2 * body->settings.shape->inner_radius;
    return thickness < SMALL_THICKNESS && body->first_joint == ND_NONE
               ? SMALL_THICKNESS / nd_max(thickness, SMALL_THICKNESS / MAX_DEMAND)
               : 0;
}

// Whether a body is so high in its stack that its island may be a tall one.
static bool is_high(const nd_rigid_body *body) {
    return body->stack_depth >= MIN_TALL_STACK ||
           (body->stack_depth >= MIN_SLENDER_STACK &&
            2 * body->settings.shape->inner_radius < SLENDER_THICKNESS);
}

// Returns the level at which the world takes at least the default number of substeps a second.
static int level_of_default_rate(const nd_scene *scene) {
    int level = 0;
    while (level < ND_SUBSTEP_LEVELS - 1 &&
           scene->rate * (scene->substeps << level) < ND_SUBSTEP_RATE) {
        level++;
    }
    return level;
}

// Whether a body rides on turning ground. It would slip in substeps longer than the default.
static bool rides_turning_ground(const nd_scene *scene, const nd_rigid_body *body) {
    for (uint32_t link = body->first_link; link != ND_NONE; link = scene->links.items[link].next) {
        const nd_pair *pair = &scene->pairs.items[link / 2];
        if (pair->first_manifold != ND_NONE &&
            scene->manifolds.items[pair->first_manifold].turning != ND_TURNING_NONE &&
            nd_is_ground_for(&scene->bodies.items[pair->a], &scene->bodies.items[pair->b])) {
            return true;
        }
    }
    return false;
}

// Converts a demand to a level: 1 from a demand of 1, and one more for each LEVEL_RATIO.
static int level_for(float demand) {
    int level = 0;
    while (demand >= 1) {
        demand /= LEVEL_RATIO;
        level++;
    }
    return level;
}

// Finds the island of `first`, and gives its bodies their level. The demands are means over the
// island, so that a few small bodies do not multiply the cost of many large ones.
static void assign_island(nd_tick tick, uint32_t first) {
    const nd_scene *scene = tick.scene;
    nd_indices *island = &tick.work->queue;
    float total_smallness = 0, total_depth = 0;
    int riding_level = level_of_default_rate(scene), least_level = 0;
    island->count = 0;
    visit(tick, first);
    for (uint32_t i = 0; i < island->count; i++) {
        const nd_rigid_body *body = &scene->bodies.items[island->items[i]];
        total_smallness += smallness(body);
        total_depth += (float)body->stack_depth;
        if (least_level < riding_level && rides_turning_ground(scene, body)) {
            least_level = riding_level;
        }
        visit_touching(tick, body);
        for (uint32_t end = body->first_joint; end != ND_NONE; end = nd_next_joint(scene, end)) {
            visit(tick, nd_joint_other(scene, end));
        }
    }
    if (island->count == 0 || (island->count == 1 && least_level == 0)) {
        return;
    }
    int level = level_for(total_smallness / (float)island->count) +
                level_for(total_depth / (float)(TALL_DEPTH * island->count));
    level = level < ND_SUBSTEP_LEVELS ? level : ND_SUBSTEP_LEVELS - 1;
    // A world that takes more substeps than the default has part of the need met already.
    for (double rate = scene->rate * scene->substeps; level > 0 && rate >= 2 * ND_SUBSTEP_RATE;
         rate /= 2) {
        level--;
    }
    level = level > least_level ? level : least_level;
    for (uint32_t i = 0; i < island->count; i++) {
        tick.work->body_levels.items[island->items[i]] = (uint8_t)level;
    }
    tick.work->top_level = level > tick.work->top_level ? level : tick.work->top_level;
}

// Sets `body_levels` for every awake body, and `top_level`.
static void assign_islands(nd_tick tick) {
    nd_workspace *work = tick.work;
    const nd_rigid_body *bodies = tick.scene->bodies.items;
    bool any_demand = false, long_substeps = level_of_default_rate(tick.scene) > 0;
    work->top_level = 0;
    for (uint32_t i = 0; i < work->awake.count; i++) {
        const nd_rigid_body *body = &bodies[work->awake.items[i]];
        if (body->colors == 0 || (!is_high(body) && smallness(body) == 0 &&
                                  !(long_substeps && rides_turning_ground(tick.scene, body)))) {
            continue;
        }
        for (uint32_t k = 0; !any_demand && k < work->awake.count; k++) {
            uint32_t index = work->awake.items[k];
            work->body_levels.items[index] = nd_is_dynamic(&bodies[index]) ? UNVISITED : 0;
        }
        any_demand = true;
        assign_island(tick, work->awake.items[i]);
    }
}

// Sorts `awake` into the dynamic bodies of each level, highest first, and then the kinematic ones.
static void sort_by_level(nd_tick tick) {
    nd_workspace *work = tick.work;
    nd_copy(&work->queue, &work->awake);
    work->awake.count = 0;
    for (int level = work->top_level; level >= -1; level--) {
        uint32_t begin = work->awake.count;
        for (uint32_t i = 0; i < work->queue.count; i++) {
            uint32_t index = work->queue.items[i];
            uint8_t *own = &work->body_levels.items[index];
            *own = *own == UNVISITED ? 0 : *own;
            if ((nd_is_dynamic(&tick.scene->bodies.items[index]) ? *own : -1) == level) {
                nd_push(&work->awake, index);
            }
        }
        if (level >= 0) {
            work->levels[level].first_body = begin;
            work->levels[level].end_body = work->awake.count;
        }
    }
}

bool nd_assign_levels(nd_tick tick) {
    const nd_scene *scene = tick.scene;
    nd_workspace *work = tick.work;
    if (!nd_bitset_list(&scene->awake, &work->awake) ||
        !nd_clear_and_resize(&work->queue, work->awake.count) ||
        !nd_clear_and_resize(&work->body_levels, scene->bodies.count)) {
        return false;
    }
    if (scene->totals.tick % (uint64_t)(scene->rate / MEASUREMENTS_PER_SECOND) == 0 &&
        !measure_stacks(tick)) {
        return false;
    }
    assign_islands(tick);
    work->levels[0].first_body = 0;
    work->levels[0].end_body = work->awake.count;
    if (work->top_level > 0) {
        sort_by_level(tick);
    }
    return true;
}
