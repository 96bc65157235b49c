// A tick of the world, as a list of phases, and the profiler that times them.
#include "broad_phase.h"
#include "clock.h"
#include "continuous.h"
#include "errors.h"
#include "events.h"
#include "island.h"
#include "joint_gaps.h"
#include "narrow_phase.h"
#include "solver.h"
#include "world_data.h"

void nd_world_trim(nd_world *world) {
    nd_workspace_trim(&world->work);
}

void nd_world_profile(nd_world *world, double *seconds) {
    world->profile = seconds;
}

// Charges the time since the last call to `phase`, if the world is being profiled.
static void end_phase(nd_world *world, nd_phase phase) {
    if (world->profile) {
        double now = nd_clock_seconds();
        world->profile[phase] += now - world->phase_start;
        world->phase_start = now;
    }
}

// Ends a phase that can fail, and passes on its result.
static bool timed(nd_world *world, nd_phase phase, bool succeeded) {
    end_phase(world, phase);
    return succeeded;
}

// The first half of a tick finds forces and contacts, and reserves all the memory that the second
// half needs. It can fail, but it moves no body.
static bool prepare(nd_world *world, const nd_step *step) {
    nd_world_state *state = &world->state;
    return timed(world, ND_PHASE_GRAVITY, nd_state_prepare(state, ND_APPLY_GRAVITY, step)) &&
           timed(world, ND_PHASE_THRUSTERS, nd_state_prepare(state, ND_APPLY_FORCES, step)) &&
           timed(world, ND_PHASE_CHARACTERS, nd_state_prepare(state, ND_PLAN_MOTION, step)) &&
           timed(world, ND_PHASE_PAIRS, nd_find_pairs(step->tick)) &&
           timed(world, ND_PHASE_CONTACTS, nd_update_contacts(step->tick)) &&
           timed(world, ND_PHASE_THRUSTERS, nd_state_prepare(state, ND_FIND_CONSTRAINTS, step)) &&
           nd_prepare_events(step->tick, nd_state_max_events(state)) &&
           nd_prepare_solver(step->tick);
}

// What the solver passes back to the subsystems in each substep.
typedef struct substep_context {
    nd_world_state *state;
    const nd_step *step;
} substep_context;

static void take_substep(void *context, nd_substep substep) {
    const substep_context *given = context;
    nd_state_substep(given->state, given->step, substep);
}

// The second half of a tick moves the bodies. It cannot fail.
static void advance(nd_world *world, const nd_step *step) {
    nd_world_state *state = &world->state;
    nd_state_advance(state, ND_BEFORE_SOLVER, step);
    nd_solve(step->tick, (nd_substep_hook){take_substep, &(substep_context){state, step}});
    end_phase(world, ND_PHASE_SOLVER);

    nd_state_advance(state, ND_AFTER_SOLVER, step);
    end_phase(world, ND_PHASE_CHARACTERS);

    nd_sweep_fast_bodies(step->tick);
    nd_close_joint_gaps(step->tick);
    end_phase(world, ND_PHASE_SWEEPS);

    nd_state_advance(state, ND_AFTER_SWEEPS, step);
    nd_find_events(step->tick);
    end_phase(world, ND_PHASE_EVENTS);

    nd_sleep_islands(step->tick);
    state->scene.totals.tick++;
    end_phase(world, ND_PHASE_SLEEP);
}

static bool report_failed_tick(const nd_world *world, nd_error *error) {
    if (!world->work.too_many_pairs) {
        return nd_out_of_memory(error);
    }
    return nd_fail(error, ND_ERROR_LIMIT,
                   "a world can hold at most %d pairs of bodies that are near each other: spread "
                   "them out, or destroy some",
                   ND_MAX_PAIRS);
}

bool nd_world_step(nd_world *world, nd_error *error) {
    nd_step step = nd_state_begin_step(&world->state, &world->work, world->last_generation);
    world->phase_start = world->profile ? nd_clock_seconds() : 0;
    world->work.too_many_pairs = false;
    nd_drop_delivered_events(&world->state.scene);
    if (!prepare(world, &step)) {
        nd_state_cancel(&world->state, &step);
        return report_failed_tick(world, error);
    }
    advance(world, &step);
    return true;
}
