// Solves bounded least squares through its dual, which has three unknowns however many actuators
// there are.
//
// Given the Lagrange multipliers m, an actuator's output is clamp(preference * dot(effect, m)). At
// the right m, the unmet demand equals REGULARISATION * m. That is the minimum of a convex,
// piecewise quadratic function, so Newton's method with an exact line search gets there in a few
// steps.
#include "control_allocation.h"

// The cost of effort relative to the cost of error. It also keeps the problem solvable when no
// actuator acts in some direction.
#define REGULARISATION 1e-7
// The demand is met to within this fraction of itself.
#define PRECISION 1e-7
#define MAX_NEWTON_STEPS 24
#define MAX_BISECTIONS 50

typedef struct problem {
    nd_actuator *actuators;
    uint32_t count;
    nd_vec3 demand;
} problem;

// The solver works in doubles, and uses nd_point as its vector type.
static double dot(nd_point a, nd_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static nd_point widen(nd_vec3 v) {
    return (nd_point){v.x, v.y, v.z};
}
static nd_point add_scaled(nd_point a, nd_point b, double scale) {
    return (nd_point){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static double unclamped_output(const nd_actuator *actuator, nd_point multipliers) {
    return actuator->preference * dot(widen(actuator->effect), multipliers);
}

// Sets the outputs for the given multipliers. Returns the residual, which is the negative gradient
// of the dual function.
static nd_point set_outputs(const problem *task, nd_point multipliers) {
    nd_point residual = add_scaled(widen(task->demand), multipliers, -REGULARISATION);
    for (nd_actuator *actuator = task->actuators; actuator < task->actuators + task->count;
         actuator++) {
        double unclamped = unclamped_output(actuator, multipliers),
               output = unclamped < actuator->low    ? actuator->low
                        : unclamped > actuator->high ? actuator->high
                                                     : unclamped;
        actuator->output = (float)output;
        residual = add_scaled(residual, widen(actuator->effect), -output);
    }
    return residual;
}

// Returns the Newton step. Only the actuators that are within their limits add to the Hessian.
static nd_point newton_step(const problem *task, nd_point multipliers, nd_point residual) {
    nd_point x = {REGULARISATION, 0, 0}, y = {0, REGULARISATION, 0}, z = {0, 0, REGULARISATION};
    for (const nd_actuator *actuator = task->actuators; actuator < task->actuators + task->count;
         actuator++) {
        double unclamped = unclamped_output(actuator, multipliers);
        if (unclamped >= actuator->low && unclamped <= actuator->high) {
            nd_point effect = widen(actuator->effect);
            x = add_scaled(x, effect, actuator->preference * effect.x);
            y = add_scaled(y, effect, actuator->preference * effect.y);
            z = add_scaled(z, effect, actuator->preference * effect.z);
        }
    }
    // Solved by L D L^T elimination. Cramer's rule would lose the regularisation among far larger
    // products.
    double yx = x.y / x.x, zx = x.z / x.x, pivot_y = y.y - yx * x.y,
           zy = (y.z - yx * x.z) / pivot_y, pivot_z = z.z - zx * x.z - zy * zy * pivot_y,
           v = residual.y - yx * residual.x;
    nd_point step = {.z = (residual.z - zx * residual.x - zy * v) / pivot_z};
    step.y = v / pivot_y - zy * step.z;
    step.x = residual.x / x.x - yx * step.y - zx * step.z;
    return step;
}

void nd_allocate_demand(nd_actuator *actuators, uint32_t count, nd_vec3 demand) {
    problem task = {actuators, count, demand};
    double tolerance_squared = PRECISION * PRECISION * (1 + nd_length_squared(demand));
    nd_point multipliers = {0, 0, 0}, residual = set_outputs(&task, multipliers);
    for (int steps = 0; steps < MAX_NEWTON_STEPS && dot(residual, residual) > tolerance_squared;
         steps++) {
        nd_point step = newton_step(&task, multipliers, residual);
        double low = 0, high = 1;
        residual = set_outputs(&task, add_scaled(multipliers, step, high));
        // If the step went past the minimum along its line, bisect for that minimum. Stopping just
        // beyond it lets the next step see whichever limit was crossed there.
        bool overshot = dot(residual, step) < 0 && dot(residual, residual) > tolerance_squared;
        for (int i = 0; overshot && i < MAX_BISECTIONS && high - low > 1e-4 * high; i++) {
            double middle = low > 0 ? (low + high) / 2 : high / 8;
            *(dot(set_outputs(&task, add_scaled(multipliers, step, middle)), step) > 0 ? &low
                                                                                       : &high) =
                middle;
        }
        multipliers = add_scaled(multipliers, step, high);
        residual = overshot ? set_outputs(&task, multipliers) : residual;
    }
}
