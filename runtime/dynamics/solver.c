// The solver's schedule: sorts manifolds into SIMD batches, and runs each stage colour by colour.
#include "solver.h"

#include "broad_phase.h"
#include "integrate.h"
#include "joint_graph.h"
#include "morph.h"

// A contact's overlap is corrected by a soft constraint. The stiffnesses are its frequency as a
// fraction of the substep rate: 5/24 is 50 Hz at 240 substeps a second. A quarter is the most that
// is stable, and contacts with static or kinematic bodies can use it, because one side does not
// move. The damping is a damping ratio.
#define CONTACT_STIFFNESS (5.0f / 24)
#define GROUND_STIFFNESS 0.25f
#define CONTACT_DAMPING 15.0f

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
    work->gyro_states.items[0].shape = NULL;
    work->velocities.items[0] = work->displacements.items[0] = (nd_spatial_vector){0};
    work->masses.items[0] = (nd_inverse_mass){0};
    work->integration.items[0] = (nd_integration_terms){0};
    return true;
}

// Sorts the awake manifolds by group, with a counting sort. Sets the workspace's `colors`, and
// leaves in `ends` where each group of those colours ends.
static bool sort_manifolds(const nd_scene *scene, nd_workspace *work, uint32_t ends[GROUP_COUNT]) {
    const nd_indices *awake = &work->list;
    if (!nd_bitset_list(&scene->awake_manifolds, &work->list) ||
        !nd_clear_and_resize(&work->manifolds, awake->count)) {
        return false;
    }
    const uint8_t *groups = scene->groups.items;
    uint32_t count = awake->count, start = 0;
    uint64_t colors = 0;
    for (uint32_t i = 0; i < count; i++) {
        ends[groups[awake->items[i]]]++;
        colors |= (uint64_t)1 << nd_group_color(groups[awake->items[i]]);
    }
    for (work->colors = colors; colors != 0; colors &= colors - 1) {
        for (int points = 1; points <= ND_MAX_PATCH_POINTS; points++) {
            uint32_t *end = &ends[nd_group((uint32_t)__builtin_ctzll(colors), points)], size = *end;
            *end = start;
            start += size;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        work->manifolds.items[ends[groups[awake->items[i]]]++] = awake->items[i];
    }
    return true;
}

static const nd_contact_kernel *kernel_of(const nd_workspace *work, uint32_t color) {
    return color == ND_OVERFLOW_COLOR               ? &nd_contact_kernel_1
           : work->manifolds.count <= FEW_MANIFOLDS ? &nd_contact_kernel_4
                                                    : work->kernel;
}

// Cuts each group of manifolds into batches of the kernel's width, and lays out their constraints.
static bool make_batches(const nd_scene *scene, nd_workspace *work) {
    uint32_t ends[GROUP_COUNT] = {0};
    work->batches.count = 0;
    if (!sort_manifolds(scene, work, ends)) {
        return false;
    }
    size_t constraints = 0, frictions = 0; // In floats.
    for (uint32_t first = 0; first < work->manifolds.count;) {
        uint32_t group = scene->groups.items[work->manifolds.items[first]],
                 color = nd_group_color(group);
        const nd_contact_kernel *kernel = kernel_of(work, color);
        uint16_t points = (uint16_t)nd_group_points(group);
        if (!nd_reserve_more(&work->batches, nd_block_count(ends[group] - first, kernel->lanes))) {
            return false;
        }
        for (; first < ends[group]; first += kernel->lanes) {
            uint32_t used =
                ends[group] - first < kernel->lanes ? ends[group] - first : kernel->lanes;
            nd_push(&work->batches, ((nd_batch){first, (uint32_t)constraints, (uint32_t)frictions,
                                                (uint16_t)used, points}));
            constraints += kernel->constraint_floats[points - 1];
            frictions += kernel->friction_floats[points - 1];
        }
        first = ends[group];
        work->color_ends[color] = work->batches.count;
    }
    constraints += -constraints % (ND_CACHE_LINE / sizeof(float));
    work->first_friction = (uint32_t)constraints;
    return nd_clear_and_resize(&work->constraints, constraints + frictions);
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

// Runs a stage over all batches. The overflow colour goes first, on this thread, so that contacts
// with static bodies still come last.
static void run_stage(nd_workspace *work, nd_contact_job *job, nd_stage stage) {
    uint32_t colors = (uint32_t)work->colors, first = 0;
    job->stage = stage;
    if (work->colors >> ND_OVERFLOW_COLOR) {
        job->color_end = work->batches.count;
        nd_contact_kernel_1.run(job, colors ? work->color_ends[31 - __builtin_clz(colors)] : 0,
                                work->batches.count);
    }
    for (; colors != 0; colors &= colors - 1) {
        uint32_t end = job->color_end = work->color_ends[__builtin_ctz(colors)];
        color_run run = {job, kernel_of(work, 0), first};
        nd_pool_run(work->pool, end - first, MANIFOLD_GRAIN / run.kernel->lanes, run_block, &run);
        first = end;
    }
}

static void run_on_bodies(nd_tick tick, nd_task *task) {
    nd_pool_run(tick.work->pool, tick.work->awake.count, BODY_GRAIN, task, &tick);
}

static void take_substeps(nd_tick tick) {
    nd_scene *scene = tick.scene;
    nd_workspace *work = tick.work;
    nd_contact_job job = {
        .batches = work->batches.items,
        .sorted = work->manifolds.items,
        .manifolds = scene->manifolds.items,
        .slots = scene->slots.items,
        .velocities = work->velocities.items,
        .displacements = work->displacements.items,
        .masses = work->masses.items,
        .integration = work->integration.items,
        .constraints = work->constraints.items,
        .first_friction = work->first_friction,
        .exceeds_cache = nd_exceeds_cache(work),
        .inverse_substep = 1 / scene->substep,
        .between_bodies =
            nd_make_softness(CONTACT_STIFFNESS / scene->substep, CONTACT_DAMPING, scene->substep),
        .against_ground =
            nd_make_softness(GROUND_STIFFNESS / scene->substep, CONTACT_DAMPING, scene->substep),
        .total_impulses = work->events_enabled ? work->total_impulses.items : NULL,
    };
    nd_joint_job joints = {scene, &job, work->gyro_states.items, work->joints.items,
                           work->joints.count};
    nd_block morph_slots = {.begin = work->awake.count, .end = work->velocities.count - 1};
    run_on_bodies(tick, nd_load_bodies);
    nd_load_morphs(tick);
    nd_prepare_joints(&joints);
    run_stage(work, &job, ND_STAGE_PREPARE);
    for (int substep = 0; substep < scene->substeps; substep++) {
        if (substep > 0) {
            run_on_bodies(tick, nd_integrate_velocities);
        }
        nd_solve_joints(&joints);
        run_stage(work, &job, ND_STAGE_SOLVE);
        run_on_bodies(tick, nd_integrate_positions);
        nd_integrate_positions(&tick, morph_slots);
        nd_relax_joints(&joints);
        run_stage(work, &job, substep + 1 < scene->substeps ? ND_STAGE_RELAX : ND_STAGE_FINISH);
    }
    if (atomic_load(&job.any_restitution)) {
        run_stage(work, &job, ND_STAGE_RESTITUTION);
    }
    run_on_bodies(tick, nd_store_bodies);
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

// Lists the joints that have an awake body.
static bool list_joints(nd_tick tick) {
    const nd_scene *scene = tick.scene;
    tick.work->joints.count = 0;
    if (!nd_reserve(&tick.work->joints, scene->totals.joints) ||
        !nd_scene_reserve_events(tick.scene, scene->totals.joints)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->joints.count; i++) {
        const nd_joint_record *joint = &scene->joints.items[i];
        if (joint->generation != 0 &&
            (nd_bitset_has(&scene->awake, joint->bodies[1]) ||
             (joint->bodies[0] != ND_NONE && nd_bitset_has(&scene->awake, joint->bodies[0])))) {
            tick.work->joints.items[tick.work->joints.count++].joint = i;
        }
    }
    return true;
}

static void remove_broken_joints(nd_tick tick) {
    nd_scene *scene = tick.scene;
    for (uint32_t i = 0; i < tick.work->joints.count; i++) {
        const nd_joint_constraint *constraint = &tick.work->joints.items[i];
        const nd_joint_record *joint = &scene->joints.items[constraint->joint];
        if (constraint->broken) {
            nd_push(&scene->events,
                    ((nd_event){ND_EVENT_BREAK, nd_handle_of(scene, joint->bodies[0]),
                                nd_handle_of(scene, joint->bodies[1]),
                                .joint = {constraint->joint, joint->generation}}));
            nd_remove_joint(scene, constraint->joint);
        }
    }
}

bool nd_prepare_solver(nd_tick tick) {
    nd_workspace *work = tick.work;
    uint32_t morph_slots = 0;
    return nd_bitset_list(&tick.scene->awake, &work->awake) && make_batches(tick.scene, work) &&
           list_joints(tick) && nd_list_morphs(tick, &morph_slots) &&
           reserve_slots(work, morph_slots) &&
           nd_clear_and_resize(&work->total_impulses,
                               work->events_enabled ? tick.scene->manifolds.count : 0);
}

void nd_solve(nd_tick tick) {
    take_substeps(tick);
    apply_body_flags(tick);
    remove_broken_joints(tick);
}
