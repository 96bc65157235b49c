// The solver's schedule: sorting manifolds into batches, and running the stages colour by colour.
#include "solver.h"

#include "broad_phase.h"
#include "integrate.h"
#include "joint_graph.h"
#include "morph.h"

// An overlap is a spring with this damping ratio, and a frequency of this share of the substep
// rate: 50 Hz at 240 substeps a second. A quarter is the most that is stable. Contacts with the
// ground can have that, as one side does not give.
#define CONTACT_STIFFNESS (5.0f / 24)
#define GROUND_STIFFNESS 0.25f
#define CONTACT_DAMPING 15.0f

#define GROUP_COUNT ((ND_COLORS + 1) * ND_PATCH_POINTS)

// So few would leave most of a wide kernel's lanes idle.
#define FEW_MANIFOLDS 8

// Sizes of a thread's share of a loop: each is a few microseconds of work.
#define BODY_GRAIN 256
#define MANIFOLD_GRAIN 128

static bool reserve_slots(nd_workspace *work, uint32_t patches) {
    uint32_t bodies = work->awake.count + 1, slots = bodies + patches;
    if (!nd_refill(&work->velocities, slots) || !nd_refill(&work->displacements, slots) ||
        !nd_refill(&work->masses, slots) || !nd_refill(&work->drives, slots) ||
        !nd_refill(&work->tumbles, slots) || !nd_refill(&work->reports, bodies) ||
        !nd_refill(&work->islands, bodies)) {
        return false;
    }
    work->tumbles.items[0].shape = NULL;
    work->velocities.items[0] = work->displacements.items[0] = (nd_spatial_vector){0};
    work->masses.items[0] = (nd_inverse_mass){0};
    work->drives.items[0] = (nd_integration_terms){0};
    return true;
}

// A counting sort of the awake manifolds by group. Leaves the end of each group in `ends`, for the
// colours whose bits it sets in the workspace.
static bool sort_manifolds(const nd_scene *scene, nd_workspace *work, uint32_t ends[GROUP_COUNT]) {
    const nd_indices *awake = &work->list;
    if (!nd_bitset_list(&scene->awake_manifolds, &work->list) ||
        !nd_refill(&work->manifolds, awake->count)) {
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
        for (int points = 1; points <= ND_PATCH_POINTS; points++) {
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
    return nd_refill(&work->constraints, constraints + frictions);
}

typedef struct color_run {
    nd_contact_job *job;
    const nd_contact_kernel *kernel;
    uint32_t first;
} color_run;

static void run_block(void *context, nd_block block) {
    const color_run *run = context;
    run->kernel->run(run->job, run->first + block.begin, run->first + block.end);
}

// The overflow goes first, on this thread, so that contacts with the ground still come last.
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
        .drives = work->drives.items,
        .constraints = work->constraints.items,
        .first_friction = work->first_friction,
        .outgrows_cache = nd_exceeds_cache(work),
        .inverse_substep = 1 / scene->substep,
        .between_bodies =
            nd_make_softness(CONTACT_STIFFNESS / scene->substep, CONTACT_DAMPING, scene->substep),
        .against_ground =
            nd_make_softness(GROUND_STIFFNESS / scene->substep, CONTACT_DAMPING, scene->substep),
        .pushes = work->reporting ? work->pushes.items : NULL,
    };
    nd_joint_job joints = {scene, &job, work->tumbles.items, work->joints.items,
                           work->joints.count};
    nd_block patches = {.begin = work->awake.count, .end = work->velocities.count - 1};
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
        nd_integrate_positions(&tick, patches);
        nd_relax_joints(&joints);
        run_stage(work, &job, substep + 1 < scene->substeps ? ND_STAGE_RELAX : ND_STAGE_FINISH);
    }
    if (atomic_load(&job.bounces)) {
        run_stage(work, &job, ND_STAGE_RESTITUTION);
    }
    run_on_bodies(tick, nd_store_bodies);
    nd_finish_morphs(tick);
}

static void follow_kinematic(nd_scene *scene, uint32_t index) {
    nd_rigid_body *body = &scene->bodies.items[index];
    if (body->arrival == ND_TARGET_PENDING) {
        body->arrival = ND_TARGET_REACHED;
        nd_bitset_add(&scene->disturbed, index);
    }
}

// The part of storing the bodies that touches shared sets and trees.
static void read_reports(nd_tick tick) {
    for (uint32_t i = 0; i < tick.work->awake.count; i++) {
        uint8_t report = tick.work->reports.items[i + 1];
        if (report & ND_FLAG_NEW_BOUNDS) {
            nd_move_proxy(tick.scene, tick.work->awake.items[i]);
        }
        if (report & ND_FLAG_KINEMATIC) {
            follow_kinematic(tick.scene, tick.work->awake.items[i]);
        }
    }
}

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
    uint32_t patches = 0;
    return nd_bitset_list(&tick.scene->awake, &work->awake) && make_batches(tick.scene, work) &&
           list_joints(tick) && nd_list_morphs(tick, &patches) && reserve_slots(work, patches) &&
           nd_refill(&work->pushes, work->reporting ? tick.scene->manifolds.count : 0);
}

void nd_solve(nd_tick tick) {
    take_substeps(tick);
    read_reports(tick);
    remove_broken_joints(tick);
}
