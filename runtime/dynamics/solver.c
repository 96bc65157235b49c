// The solver's schedule: sorts manifolds into SIMD batches, and runs each stage colour by colour.
#include "solver.h"

#include "broad_phase.h"
#include "integrate.h"
#include "joint_solver.h"
#include "morph.h"
#include "substep_levels.h"

// A contact's overlap is corrected by a soft constraint. The stiffnesses are its frequency as a
// fraction of the substep rate: 5/24 is 50 Hz at 240 substeps a second. A quarter is the most that
// is stable, and contacts with static or kinematic bodies can use it, because one side does not
// move. The damping is a damping ratio.
#define CONTACT_STIFFNESS (5.0f / 24)
#define GROUND_STIFFNESS 0.25f
#define CONTACT_DAMPING 15.0f
// The stiffness between bodies above substep level 0. Near the limit of stability a stack's slowest
// vibrations are hardly damped, so part of what the shorter substeps gain is spent on damping them.
#define REFINED_STIFFNESS 0.155f

#define GROUP_COUNT ((ND_COLORS + 1) * ND_MAX_PATCH_POINTS)

// With no more manifolds than this, the 4-lane kernel is used: a wider one would be mostly idle.
#define FEW_MANIFOLDS 8

// Bodies and manifolds in each block of a parallel loop. A block is a few microseconds of work.
#define BODY_GRAIN 256
#define MANIFOLD_GRAIN 128

// Sizes the arrays that are indexed by slot, and clears slot 0.
static bool reserve_slots(nd_workspace *work, uint32_t morph_slots) {
    uint32_t bodies = work->awake.count + 1, slots = bodies + morph_slots;
    if (!nd_clear_and_resize(&work->velocities, slots) ||
        !nd_clear_and_resize(&work->displacements, slots) ||
        !nd_clear_and_resize(&work->masses, slots) ||
        !nd_clear_and_resize(&work->integration, slots) ||
        !nd_clear_and_resize(&work->gyro_states, slots) ||
        !nd_clear_and_resize(&work->body_flags, bodies) ||
        !nd_clear_and_resize(&work->islands, bodies)) {
        return false;
    }
    work->gyro_states.items[0].inertia = NULL;
    work->velocities.items[0] = work->displacements.items[0] = (nd_spatial_vector){0};
    work->masses.items[0] = (nd_inverse_mass){0};
    work->integration.items[0] = (nd_integration_terms){0};
    return true;
}

// Appends the manifolds in `list` to `manifolds`, sorted by group with a counting sort. Sets the
// level's `colors`, and leaves in `ends` where each group of those colours ends.
static void sort_manifolds(nd_tick tick, nd_substep_level *level, uint32_t ends[GROUP_COUNT]) {
    const nd_indices *awake = &tick.work->list;
    const uint8_t *groups = tick.scene->groups.items;
    uint32_t count = awake->count, start = level->first_manifold = tick.work->manifolds.count;
    uint32_t *sorted = tick.work->manifolds.items;
    uint64_t colors = 0;
    for (uint32_t i = 0; i < count; i++) {
        ends[groups[awake->items[i]]]++;
        colors |= (uint64_t)1 << nd_group_color(groups[awake->items[i]]);
    }
    for (level->colors = colors; colors != 0; colors &= colors - 1) {
        for (int points = 1; points <= ND_MAX_PATCH_POINTS; points++) {
            uint32_t *end = &ends[nd_group((uint32_t)__builtin_ctzll(colors), points)], size = *end;
            *end = start;
            start += size;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[ends[groups[awake->items[i]]]++] = awake->items[i];
    }
    level->end_manifold = tick.work->manifolds.count = start;
}

// Lists the awake manifolds of one level in `list`.
static bool list_manifolds(nd_tick tick, int level) {
    nd_indices *list = &tick.work->list;
    if (!nd_bitset_list(&tick.scene->awake_manifolds, list)) {
        return false;
    }
    if (tick.work->top_level > 0) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < list->count; i++) {
            list->items[kept] = list->items[i];
            kept += nd_level_of(tick.work, tick.scene->manifolds.items[list->items[i]].b) == level;
        }
        list->count = kept;
    }
    return nd_reserve_more(&tick.work->manifolds, list->count);
}

static const nd_contact_kernel *kernel_of(const nd_workspace *work, const nd_substep_level *level,
                                          uint32_t color) {
    bool few = level->end_manifold - level->first_manifold <= FEW_MANIFOLDS;
    return color == ND_OVERFLOW_COLOR ? &nd_contact_kernel_1
           : few                      ? &nd_contact_kernel_4
                                      : work->kernel;
}

// The sizes of the normal and the friction constraints that are laid out so far, in floats.
typedef struct constraint_sizes {
    size_t normal, friction;
} constraint_sizes;

// Rounds a number of floats up to a whole number of cache lines.
static size_t whole_lines(size_t floats) {
    return floats + -floats % (ND_CACHE_LINE / sizeof(float));
}

// Cuts each group of the manifolds in `list` into batches of the kernel's width, and lays out their
// constraints.
static bool batch_level(nd_tick tick, nd_substep_level *level, constraint_sizes *sizes) {
    nd_workspace *work = tick.work;
    uint32_t ends[GROUP_COUNT] = {0};
    sort_manifolds(tick, level, ends);
    level->first_batch = work->batches.count;
    for (uint32_t first = level->first_manifold; first < level->end_manifold;) {
        uint32_t group = tick.scene->groups.items[work->manifolds.items[first]],
                 color = nd_group_color(group);
        const nd_contact_kernel *kernel = kernel_of(work, level, color);
        uint16_t points = (uint16_t)nd_group_points(group);
        if (!nd_reserve_more(&work->batches, nd_block_count(ends[group] - first, kernel->lanes))) {
            return false;
        }
        for (; first < ends[group]; first += kernel->lanes) {
            uint32_t used =
                ends[group] - first < kernel->lanes ? ends[group] - first : kernel->lanes;
            nd_push(&work->batches,
                    ((nd_batch){first, (uint32_t)sizes->normal, (uint32_t)sizes->friction,
                                (uint16_t)used, points}));
            sizes->normal += kernel->constraint_floats[points - 1];
            sizes->friction += kernel->friction_floats[points - 1];
        }
        first = ends[group];
        level->color_ends[color] = work->batches.count;
    }
    level->end_batch = work->batches.count;
    *sizes = (constraint_sizes){whole_lines(sizes->normal), whole_lines(sizes->friction)};
    return true;
}

static bool make_batches(nd_tick tick) {
    nd_workspace *work = tick.work;
    constraint_sizes sizes = {0};
    work->batches.count = work->manifolds.count = 0;
    for (int level = 0; level <= work->top_level; level++) {
        if (!list_manifolds(tick, level) || !batch_level(tick, &work->levels[level], &sizes)) {
            return false;
        }
    }
    work->first_friction = (uint32_t)sizes.normal;
    return nd_clear_and_resize(&work->constraints, sizes.normal + sizes.friction);
}

// The parallel loop over one colour's batches, which start at `first`.
typedef struct color_run {
    nd_contact_job *job;
    const nd_contact_kernel *kernel;
    uint32_t first;
} color_run;

static void run_block(void *context, nd_block block) {
    const color_run *run = context;
    run->kernel->run(run->job, run->first + block.begin, run->first + block.end);
}

// Runs a stage over a level's batches. The overflow colour goes first, on this thread, so that
// contacts with static bodies still come last.
static void run_stage(nd_workspace *work, const nd_substep_level *level, nd_contact_job *job,
                      nd_stage stage) {
    uint32_t colors = (uint32_t)level->colors, first = level->first_batch;
    job->stage = stage;
    if (level->colors >> ND_OVERFLOW_COLOR) {
        job->color_end = level->end_batch;
        nd_contact_kernel_1.run(job, colors ? level->color_ends[31 - __builtin_clz(colors)] : first,
                                level->end_batch);
    }
    for (; colors != 0; colors &= colors - 1) {
        uint32_t end = job->color_end = level->color_ends[__builtin_ctz(colors)];
        color_run run = {job, kernel_of(work, level, 0), first};
        nd_pool_run(work->pool, end - first, MANIFOLD_GRAIN / run.kernel->lanes, run_block, &run);
        first = end;
    }
}

static nd_body_loop loop_from(nd_tick tick, uint32_t first, int level) {
    return (nd_body_loop){tick.scene, tick.work, first, level,
                          tick.scene->substep / (float)(1 << level)};
}

// Runs a task on the awake bodies from the loop's first up to `end`.
static void run_on_bodies(nd_body_loop *loop, uint32_t end, nd_task *task) {
    if (end > loop->first) {
        nd_pool_run(loop->work->pool, end - loop->first, BODY_GRAIN, task, loop);
    }
}

static nd_contact_job make_job(const nd_body_loop *loop) {
    nd_workspace *work = loop->work;
    float substep = loop->substep,
          stiffness = loop->level > 0 ? REFINED_STIFFNESS : CONTACT_STIFFNESS;
    return (nd_contact_job){
        .batches = work->batches.items,
        .sorted = work->manifolds.items,
        .manifolds = loop->scene->manifolds.items,
        .manifold_surfaces = loop->scene->manifold_surfaces.items,
        .slots = loop->scene->slots.items,
        .velocities = work->velocities.items,
        .displacements = work->displacements.items,
        .masses = work->masses.items,
        .integration = work->integration.items,
        .constraints = work->constraints.items,
        .first_friction = work->first_friction,
        .exceeds_cache = nd_exceeds_cache(work),
        .impulse_locations =
            work->rolling.locations.count > 0 ? work->rolling.locations.items : NULL,
        .substep = substep,
        .inverse_substep = 1 / substep,
        .between_bodies = nd_make_softness(stiffness / substep, CONTACT_DAMPING, substep),
        .against_ground = nd_make_softness(GROUND_STIFFNESS / substep, CONTACT_DAMPING, substep),
    };
}

// Multiplies the saved impulses of a level's manifolds by `scale`. Between ticks, they
// are those of one of the world's substeps, so that an island can change its level.
static void scale_impulses(nd_tick tick, const nd_substep_level *level, float scale) {
    for (uint32_t i = level->first_manifold; scale != 1 && i < level->end_manifold; i++) {
        nd_manifold *manifold = &tick.scene->manifolds.items[tick.work->manifolds.items[i]];
        manifold->friction_impulse = nd_scale(manifold->friction_impulse, scale);
        manifold->twist_impulse *= scale;
        for (int k = 0; k < ND_MAX_PATCH_POINTS; k++) {
            manifold->impulses[k] *= scale;
        }
    }
}

// Takes one level's bodies through the tick. The slots after those of level 0 are of things that
// move by themselves, which every level may touch, and so moves afresh.
static void take_substeps(nd_tick tick, int number, nd_substep_hook hook) {
    nd_workspace *work = tick.work;
    const nd_substep_level *level = &work->levels[number];
    nd_body_loop bodies = loop_from(tick, level->first_body, number),
                 shared = loop_from(tick, work->levels[0].end_body, number);
    nd_block shared_slots = {.end = work->velocities.count - 1 - shared.first};
    nd_contact_job job = make_job(&bodies);
    memset(work->displacements.items + shared.first + 1, 0,
           shared_slots.end * sizeof(nd_spatial_vector));
    run_on_bodies(&shared, work->awake.count, nd_load_bodies);
    run_on_bodies(&bodies, level->end_body, nd_load_bodies);
    scale_impulses(tick, level, 1 / (float)(1 << number));
    nd_joint_solver joints = nd_prepare_joints(tick, number, &job);
    run_stage(work, level, &job, ND_STAGE_PREPARE);
    nd_prepare_rolling(tick.scene, &job, work->awake.items + level->first_body,
                       level->end_body - level->first_body, &work->rolling);
    bool may_bounce = tick.scene->totals.bouncy > 0 && atomic_load(&job.any_restitution);
    job.total_impulses = work->events_enabled || work->impulses_wanted || may_bounce
                             ? work->total_impulses.items
                             : NULL;
    int count = tick.scene->substeps << number;
    for (int substep = 0; substep < count; substep++) {
        if (substep > 0) {
            run_on_bodies(&bodies, level->end_body, nd_integrate_velocities);
            run_on_bodies(&shared, work->awake.count, nd_integrate_velocities);
        }
        hook.call(hook.context,
                  (nd_substep){ND_BEFORE_JOINTS, number, substep, count, bodies.substep});
        nd_solve_joints(&joints);
        hook.call(hook.context,
                  (nd_substep){ND_BEFORE_CONTACTS, number, substep, count, bodies.substep});
        run_stage(work, level, &job, ND_STAGE_SOLVE);
        nd_solve_struck_joints(&joints);
        run_on_bodies(&bodies, level->end_body, nd_integrate_positions);
        nd_integrate_positions(&shared, shared_slots);
        nd_resist_rolling(tick.scene, &job, &work->rolling);
        nd_relax_joints(&joints);
        run_stage(work, level, &job, substep + 1 < count ? ND_STAGE_RELAX : ND_STAGE_FINISH);
    }
    hook.call(hook.context, (nd_substep){ND_AFTER_SUBSTEPS, number, count, count, bodies.substep});
    if (may_bounce) {
        run_on_bodies(&bodies, level->end_body, nd_recall_velocities);
        run_on_bodies(&shared, work->awake.count, nd_recall_velocities);
        nd_apply_restitution(tick.scene, &job, work->gyro_states.items, &work->impacts,
                             job.sorted + level->first_manifold,
                             level->end_manifold - level->first_manifold);
    }
    scale_impulses(tick, level, (float)(1 << number));
    run_on_bodies(&bodies, level->end_body, nd_store_bodies);
}

// Level 0 goes last, and even if it is empty, so that the kinematic bodies that follow it have the
// same displacements as in a world with no other level.
static void solve_levels(nd_tick tick, nd_substep_hook hook) {
    nd_workspace *work = tick.work;
    nd_body_loop kinematic = loop_from(tick, work->levels[0].end_body, 0);
    nd_load_morphs(tick);
    for (int level = work->top_level; level >= 0; level--) {
        if (level == 0 || work->levels[level].end_body > work->levels[level].first_body) {
            take_substeps(tick, level, hook);
        }
    }
    run_on_bodies(&kinematic, work->awake.count, nd_store_bodies);
    nd_finish_morphs(tick);
}

static void finish_kinematic_move(nd_scene *scene, uint32_t index) {
    nd_rigid_body *body = &scene->bodies.items[index];
    if (body->target_state == ND_TARGET_PENDING) {
        body->target_state = ND_TARGET_REACHED;
        nd_bitset_add(&scene->dirty, index);
    }
}

// Does the part of storing the bodies that changes shared sets and trees, and so cannot run in
// parallel.
static void apply_body_flags(nd_tick tick) {
    for (uint32_t i = 0; i < tick.work->awake.count; i++) {
        uint8_t flags = tick.work->body_flags.items[i + 1];
        if (flags & ND_FLAG_NEW_BOUNDS) {
            nd_move_proxy(tick.scene, tick.work->awake.items[i]);
        }
        if (flags & ND_FLAG_KINEMATIC) {
            finish_kinematic_move(tick.scene, tick.work->awake.items[i]);
        }
    }
}

bool nd_prepare_solver(nd_tick tick) {
    nd_workspace *work = tick.work;
    uint32_t morph_slots = 0;
    return nd_assign_levels(tick) && make_batches(tick) && nd_list_joints(tick) &&
           nd_list_morphs(tick, &morph_slots) && reserve_slots(work, morph_slots) &&
           nd_reserve_rolling(&work->rolling, tick.scene, work->awake.count) &&
           nd_reserve_impacts(&work->impacts, tick.scene, work->manifolds.count) &&
           nd_clear_and_resize(&work->total_impulses, tick.scene->manifolds.count);
}

void nd_solve(nd_tick tick, nd_substep_hook hook) {
    solve_levels(tick, hook);
    apply_body_flags(tick);
    nd_remove_broken_joints(tick);
}
