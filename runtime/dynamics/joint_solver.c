// Runs the joint kernel over the schedule, on the worker pool.
//
// Most linkages are solved exactly, in one pass. One that is too dense for that, such as a large
// net, is a mesh. Its joints are coloured, and solved one after another in several passes, as
// contacts are.
#include "joint_solver.h"

#include "joint_graph.h"
#include "substep_levels.h"

// A mesh's joints are soft constraints. These are their frequencies, as fractions of the substep
// rate, and their damping ratios. Bending travels through a mesh far more slowly than tension does,
// so a joint that locks an angle must be softer: any stiffer, and hinges or welds shake themselves
// apart.
#define LINEAR_STIFFNESS 0.45f
#define LINEAR_DAMPING 15.0f
#define ANGULAR_STIFFNESS 0.25f
#define ANGULAR_DAMPING 10.0f
// A mesh's body gets this many times the inertia at which its joints' forces would turn it a radian
// in a substep.
#define MESH_STEADINESS 12.0f

// Bodies in each block of a parallel loop.
#define BODY_GRAIN 128

// Friction is weak if, from rest, it would turn its two bodies less than this in a substep, in
// radians.
#define WEAK_FRICTION_ANGLE 0.002f

static bool has_weak_friction(const nd_scene *scene, const nd_joint_record *joint) {
    float response = 0;
    for (int side = joint->bodies[0] == ND_NONE; side < 2; side++) {
        const nd_rigid_body *body = &scene->bodies.items[joint->bodies[side]];
        if (nd_is_dynamic(body)) {
            const nd_sym3 *inverse = &nd_inertia_of(body)->inverse;
            response += body->inverse_mass * nd_max(nd_max(inverse->xx, inverse->yy), inverse->zz);
        }
    }
    return joint->settings.friction * response * scene->substep * scene->substep <
           WEAK_FRICTION_ANGLE;
}

// Returns whether a joint has an awake body, and if so describes it.
static bool describe_joint(nd_tick tick, uint32_t index, nd_awake_joint *awake) {
    const nd_scene *scene = tick.scene;
    const nd_joint_record *joint = &scene->joints.items[index];
    *awake = (nd_awake_joint){index, {ND_NONE, ND_NONE}, .layout = joint->layout};
    if (joint->layout.type == ND_JOINT_BALL &&
        nd_has_law(joint->layout, ND_BALL_DRIVE, ND_LAW_FRICTION) &&
        has_weak_friction(scene, joint)) {
        awake->layout.laws[ND_BALL_DRIVE] ^= 1 << ND_LAW_FRICTION | 1 << ND_LAW_WEAK_FRICTION;
    }
    for (int side = 0; side < 2; side++) {
        uint32_t end = joint->bodies[side];
        if (end == ND_NONE || !nd_bitset_has(&scene->awake, end)) {
            continue;
        }
        const nd_rigid_body *body = &scene->bodies.items[end];
        int level = nd_level_of(tick.work, end);
        awake->bodies[side] = end;
        awake->dynamic[side] = nd_is_dynamic(body);
        awake->locks |= (body->settings.lock_position | body->settings.lock_rotation) != 0;
        awake->level = level > awake->level ? (uint8_t)level : awake->level;
        if (body->character != ND_NONE && nd_is_passenger(scene, 2 * index + (uint32_t)side)) {
            memset(awake->layout.laws + ND_FIRST_ANGLE, 0, ND_JOINT_AXES - ND_FIRST_ANGLE);
        }
    }
    return awake->bodies[0] != ND_NONE || awake->bodies[1] != ND_NONE;
}

bool nd_list_joints(nd_tick tick) {
    const nd_scene *scene = tick.scene;
    nd_workspace *work = tick.work;
    nd_awake_joints *awake = &work->joints.awake;
    awake->count = 0;
    work->joints.any_breakable = false;
    if (!nd_reserve(awake, scene->totals.joints) ||
        !nd_scene_reserve_events(tick.scene, scene->totals.joints)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->joints.count; i++) {
        if (scene->joints.items[i].generation != 0) {
            awake->count += describe_joint(tick, i, &awake->items[awake->count]);
            work->joints.any_breakable |= scene->joints.items[i].breakable;
        }
    }
    return nd_schedule_joints(&work->joints, scene->bodies.count, work->lanes) &&
           nd_clear_and_resize(&work->joint_memory, work->joints.bytes / ND_CACHE_LINE) &&
           nd_clear_and_resize(&work->joint_bodies, awake->count > 0 ? work->awake.count + 1 : 0);
}

// The parallel loop over a level's jointed bodies.
typedef struct body_run {
    const nd_joint_solver *solver;
    const uint32_t *bodies;
    float time; // Seconds of gyroscopic torque.
} body_run;

static void load_body(const nd_joint_job *job, uint32_t index) {
    const nd_rigid_body *body = &job->scene->bodies.items[index];
    uint32_t slot = job->contacts->slots[index];
    nd_joint_body *loaded = &job->bodies[slot];
    *loaded = (nd_joint_body){body->pose.rotation, .mass = job->contacts->masses[slot]};
    if (nd_precesses(body)) {
        loaded->inertia_scale = body->inverse_mass;
        loaded->tensor = nd_inertia_of(body)->tensor;
        loaded->asymmetry = nd_inertia_of(body)->asymmetry;
        loaded->inverse = nd_inertia_of(body)->inverse;
    }
}

// Gives a hard-pulled body of a mesh more inertia, for the reason that linkage_stiffness.h gives.
// Each joint of a mesh is solved alone, so it cannot tell what the others ask of the body.
static void steady_mesh_body(const nd_joint_job *job, uint32_t index) {
    const nd_scene *scene = job->scene;
    const nd_rigid_body *body = &scene->bodies.items[index];
    float torque = 0, substep = job->contacts->substep;
    for (uint32_t end = body->first_joint; end != ND_NONE; end = nd_next_joint(scene, end)) {
        const nd_joint_record *joint = &scene->joints.items[end / 2];
        nd_vec3 arm = nd_sub(nd_to_vec3(joint->frames[end % 2].position), body->local_center);
        torque += joint->force * nd_length(arm);
    }
    nd_joint_body *loaded = &job->bodies[job->contacts->slots[index]];
    nd_inverse_mass *m = &loaded->mass;
    float stiffness =
        MESH_STEADINESS * substep * substep * torque * nd_max(nd_max(m->xx, m->yy), m->zz);
    if (stiffness > 1) {
        float scale = 1 / stiffness;
        *m = (nd_inverse_mass){m->xx * scale, m->yy * scale, m->zz * scale, m->mass,
                               m->xy * scale, m->xz * scale, m->yz * scale, m->locked};
        loaded->inertia_scale *= scale;
    }
}

static void turn_block(void *context, nd_block block) {
    const body_run *run = context;
    const nd_joint_job *job = &run->solver->job;
    uint32_t count = block.end - block.begin;
    for (uint32_t i = block.begin; job->stage == ND_JOINTS_LOAD && i < block.end; i++) {
        load_body(job, run->bodies[i]);
        if (i < run->solver->work->joints.mesh_bodies[run->solver->level]) {
            steady_mesh_body(job, run->bodies[i]);
        }
    }
    nd_joint_kernel_for(count, run->solver->work->lanes)
        ->turn_bodies(job, run->bodies + block.begin, count, run->time);
}

// A body gets half a substep of gyroscopic torque at each end of the tick, and a whole substep
// between its rotations (Strang splitting).
static void turn_bodies(const nd_joint_solver *solver, bool at_end_of_tick) {
    const nd_joint_schedule *schedule = &solver->work->joints;
    uint32_t first = solver->level > 0 ? schedule->body_ends[solver->level - 1] : 0,
             count = schedule->body_ends[solver->level] - first;
    if (count > 0) {
        body_run run = {solver, schedule->bodies.items + first,
                        solver->job.contacts->substep * (at_end_of_tick ? 0.5f : 1)};
        nd_pool_run(solver->work->pool, count, BODY_GRAIN, turn_block, &run);
    }
}

// The parallel loop over one colour's batches.
typedef struct color_run {
    const nd_joint_job *job;
    const nd_linkage_batch *batches;
} color_run;

// Odd passes take the batches in reverse. That matters only in the overflow colour, whose batches
// share bodies and are all in one block.
static void run_block(void *context, nd_block block) {
    const color_run *run = context;
    int pass = run->job->pass;
    for (uint32_t i = block.begin; i < block.end; i++) {
        const nd_linkage_batch *batch =
            &run->batches[pass % 2 ? block.end - 1 - (i - block.begin) : i];
        if (pass < batch->passes) {
            batch->kernel->run(run->job, batch);
        }
    }
}

static void run_color(const nd_joint_solver *solver, const nd_joint_color *color) {
    color_run run = {&solver->job, solver->work->joints.batches.items + color->first_batch};
    nd_pool_run(solver->work->pool, color->end_batch - color->first_batch, color->grain, run_block,
                &run);
}

// Runs a stage's passes. The colours that only a body with many joints needs go forward and
// backward by turns, or that body would gain energy. The others always go forward, which settles a
// net sooner.
static void run_stage(nd_joint_solver *solver, nd_joint_stage stage) {
    const nd_joint_color *colors = solver->work->joints.colors.items;
    uint32_t count = solver->work->joints.colors.count;
    solver->job.stage = stage;
    for (int pass = 0; pass < (stage == ND_JOINTS_LOAD ? 1 : ND_MESH_PASSES); pass++) {
        solver->job.pass = pass;
        for (uint32_t i = 0; i < 2 * count; i++) {
            bool backward = i >= count;
            const nd_joint_color *color = &colors[backward ? 2 * count - 1 - i : i];
            if (color->level == solver->level && pass < color->passes &&
                backward == (color->of_hubs && pass % 2)) {
                run_color(solver, color);
            }
        }
    }
}

nd_joint_solver nd_prepare_joints(nd_tick tick, int level, const nd_contact_job *contacts) {
    nd_workspace *work = tick.work;
    float substep = contacts->substep;
    nd_joint_solver solver = {work, level,
                              (nd_joint_job){
                                  .scene = tick.scene,
                                  .contacts = contacts,
                                  .bodies = work->joint_bodies.items,
                                  .store = &work->joints.store,
                                  .patterns = work->joints.patterns.items,
                                  .members = work->joints.members.items,
                                  .memory = (char *)work->joint_memory.items,
                                  .stage = ND_JOINTS_LOAD,
                                  .substeps_left = tick.scene->substeps << level,
                                  .linear_softness = nd_make_softness(LINEAR_STIFFNESS / substep,
                                                                      LINEAR_DAMPING, substep),
                                  .angular_softness = nd_make_softness(ANGULAR_STIFFNESS / substep,
                                                                       ANGULAR_DAMPING, substep),
                              }};
    if (work->joint_bodies.count > 0) {
        work->joint_bodies.items[0] = (nd_joint_body){.rotation = ND_IDENTITY};
    }
    turn_bodies(&solver, true);
    run_stage(&solver, ND_JOINTS_LOAD);
    return solver;
}

void nd_solve_joints(nd_joint_solver *solver) {
    run_stage(solver, ND_JOINTS_SOLVE);
}

void nd_solve_struck_joints(nd_joint_solver *solver) {
    const nd_joint_schedule *schedule = &solver->work->joints;
    const nd_substep_level *level = &solver->work->levels[solver->level];
    nd_joint_job *job = &solver->job;
    job->pass = 0;
    job->after_contacts = true;
    for (uint32_t i = 0; level->colors != 0 && i < schedule->colors.count; i++) {
        const nd_joint_color *color = &schedule->colors.items[i];
        if (color->level == solver->level && color->passes == 1) {
            run_color(solver, color);
        }
    }
    job->after_contacts = false;
}

void nd_relax_joints(nd_joint_solver *solver) {
    turn_bodies(solver, --solver->job.substeps_left == 0);
    run_stage(solver, ND_JOINTS_RELAX);
}

void nd_remove_broken_joints(nd_tick tick) {
    nd_scene *scene = tick.scene;
    const nd_awake_joints *awake = &tick.work->joints.awake;
    for (uint32_t i = 0; tick.work->joints.any_breakable && i < awake->count; i++) {
        uint32_t index = awake->items[i].joint;
        const nd_joint_record *joint = &scene->joints.items[index];
        if (joint->broken) {
            nd_push(&scene->events,
                    ((nd_event){ND_EVENT_BREAK, nd_handle_of(scene, joint->bodies[0]),
                                nd_handle_of(scene, joint->bodies[1]),
                                .joint = {index, joint->generation}}));
            nd_remove_joint(scene, index);
        }
    }
}
