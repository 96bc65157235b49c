// Solves a bounded least-squares problem in six dimensions through its dual, so that the cost is
// linear in the number of thrusters.
//
// With throttles x from 0 to 1, it minimises
//
//     |unmet demand|^2 / (2 REGULARISATION) + the sum of limit * (x + SHARING * x^2 / 2).
//
// The term in x is the fuel, which keeps thrusters from pushing against each other. The term in x^2
// spreads the work among thrusters that are equally useful. Given the Lagrange multipliers m, a
// throttle is clamp((dot(effect, m) - 1) / SHARING), and at the right m the unmet demand equals
// REGULARISATION * m. Newton's method with an exact line search finds that m in finitely many
// steps.
#include "thrust_allocation.h"

#include "linear_system.h"

// The cost of fuel relative to that of error, in units of all the thrusters' force together.
#define REGULARISATION 1e-9
// The total thrust is within half of this fraction of the least that would do.
#define SHARING 0.2
// The search ends when the residual is this fraction of the demand, or after this many steps.
// Random layouts of up to a thousand thrusters need less than half as many.
#define PRECISION 1e-8
#define MAX_NEWTON_STEPS 150

// An error in the torque counts this many times as much as one in the force.
#define TORQUE_PRIORITY 50.0
// The torque about an axis has that priority only if some thruster has this much leverage about it,
// in radii of gyration. With less, the priority falls as the square. An engine that is slightly off
// centre, with nothing to balance it, then still fires.
#define FULL_LEVERAGE 0.4

// A prime above twice any number of thrusters. Stepping by it visits a list in a scattered order.
#define SCATTER 2654435761u

typedef struct problem {
    nd_thrust_share *shares;
    uint32_t count;
    // The demand, less REGULARISATION times the multipliers.
    double target[ND_WRENCH_AXES];
} problem;

static double clamp(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

// Returns the factor by which one axis of every wrench is multiplied.
static double axis_weight(const problem *task, int axis, nd_vec3 gyration) {
    if (axis < 3) {
        return 1;
    }
    double radius = nd_component(gyration, axis - 3), lever = 0;
    for (uint32_t i = 0; i < task->count; i++) {
        lever = task->shares[i].limit > 0 ? fmax(lever, fabs(task->shares[i].effect[axis])) : lever;
    }
    double leverage = lever / (radius * FULL_LEVERAGE);
    // Dividing by a lever that is longer than the radius keeps every weighted effect moderate.
    return clamp(TORQUE_PRIORITY * leverage * leverage, 1, TORQUE_PRIORITY) / fmax(radius, lever);
}

// Weights the axes, and scales the limits to add up to 1. It also clamps each axis of the demand to
// what the thrusters could give on that axis alone, so that an absurd demand on one axis cannot
// outweigh the others.
static void normalise(problem *task, const double demand[ND_WRENCH_AXES], nd_vec3 gyration,
                      double total) {
    for (uint32_t i = 0; i < task->count; i++) {
        task->shares[i].limit /= total;
    }
    for (int axis = 0; axis < ND_WRENCH_AXES; axis++) {
        double weight = axis_weight(task, axis, gyration), least = 0, most = 0;
        for (nd_thrust_share *share = task->shares; share < task->shares + task->count; share++) {
            share->effect[axis] *= weight;
            *(share->effect[axis] < 0 ? &least : &most) += share->effect[axis] * share->limit;
        }
        task->target[axis] = clamp(demand[axis] * weight / total, least, most);
    }
}

// Sets the throttles from the levels, and finds the residual, which is the dual's negative
// gradient.
static void set_throttles(const problem *task, double residual[ND_WRENCH_AXES]) {
    memcpy(residual, task->target, sizeof task->target);
    for (nd_thrust_share *share = task->shares; share < task->shares + task->count; share++) {
        share->throttle = share->limit > 0 ? clamp(share->level, 0, 1) : 0;
        for (int axis = 0; axis < ND_WRENCH_AXES; axis++) {
            residual[axis] -= share->effect[axis] * share->limit * share->throttle;
        }
    }
}

// Finds the Newton step in the multipliers, and each level's part of it. Only the thrusters that
// are between their limits add to the Hessian.
static void find_step(const problem *task, const double residual[ND_WRENCH_AXES],
                      double step[ND_WRENCH_AXES]) {
    nd_matrix6 hessian = nd_matrix6_diagonal(REGULARISATION);
    for (const nd_thrust_share *share = task->shares; share < task->shares + task->count; share++) {
        if (share->level >= 0 && share->level <= 1) {
            nd_matrix6_add_outer(&hessian, share->effect, share->effect, share->limit / SHARING);
        }
    }
    memcpy(step, residual, sizeof task->target);
    nd_solve6(&hessian, step, REGULARISATION);
    for (nd_thrust_share *share = task->shares; share < task->shares + task->count; share++) {
        share->level_step = nd_dot6(share->effect, step) / SHARING;
    }
}

// A fraction of a Newton step, and how steeply the dual still descends there.
typedef struct line_point {
    double fraction, descent;
} line_point;

static line_point point_at(const problem *task, double fraction, double first_descent,
                           double step_squared) {
    double descent = first_descent - REGULARISATION * step_squared * fraction;
    for (const nd_thrust_share *share = task->shares; share < task->shares + task->count; share++) {
        double throttle = clamp(share->level + fraction * share->level_step, 0, 1);
        descent -= SHARING * share->level_step * share->limit * (throttle - share->throttle);
    }
    return (line_point){fraction, descent};
}

// Returns the fraction of the step, up to 1, at which the dual is least. The descent is linear
// between the points where a throttle meets a limit, so the search narrows a bracket at those
// points until none is left inside. In a scattered order, only a logarithmic number of them are
// tried.
static double search_line(const problem *task, double first_descent, double step_squared) {
    line_point low = {0, first_descent}, high = point_at(task, 1, first_descent, step_squared);
    if (high.descent >= 0) {
        return 1;
    }
    uint32_t corners = 2 * task->count, stride = SCATTER % corners;
    for (uint32_t i = 0, corner = 0; i < corners; i++) {
        corner += stride - (corner + stride >= corners ? corners : 0);
        const nd_thrust_share *share = &task->shares[corner / 2];
        double fraction =
            share->level_step != 0 ? ((double)(corner % 2) - share->level) / share->level_step : 0;
        if (fraction > low.fraction && fraction < high.fraction) {
            line_point point = point_at(task, fraction, first_descent, step_squared);
            *(point.descent > 0 ? &low : &high) = point;
        }
    }
    return low.fraction +
           (high.fraction - low.fraction) * low.descent / (low.descent - high.descent);
}

void nd_allocate_thrust(nd_thrust_share *shares, uint32_t count,
                        const double demand[ND_WRENCH_AXES], nd_vec3 gyration) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += shares[i].limit;
        shares[i].throttle = 0;
        shares[i].level = -1 / SHARING;
    }
    if (total == 0) {
        return;
    }
    problem task = {shares, count, {0}};
    normalise(&task, demand, gyration, total);
    double tolerance_squared = PRECISION * PRECISION * nd_dot6(task.target, task.target),
           residual[ND_WRENCH_AXES], step[ND_WRENCH_AXES];
    set_throttles(&task, residual);
    for (int steps = 0; steps < MAX_NEWTON_STEPS && nd_dot6(residual, residual) > tolerance_squared;
         steps++) {
        find_step(&task, residual, step);
        double descent = nd_dot6(residual, step);
        if (!(descent > 0)) {
            return;
        }
        double fraction = search_line(&task, descent, nd_dot6(step, step));
        // The levels are updated, and not found again from the multipliers, which are huge for an
        // impossible demand. Rounding then only disturbs the fuel's cost, and not the residual.
        for (uint32_t i = 0; i < count; i++) {
            shares[i].level += fraction * shares[i].level_step;
        }
        for (int axis = 0; axis < ND_WRENCH_AXES; axis++) {
            task.target[axis] -= REGULARISATION * fraction * step[axis];
        }
        set_throttles(&task, residual);
    }
}
