// One linearly implicit step of a body under its wings.
//
// The air can damp a light body, or swing it into the wind, in far less than a tick, so the forces
// at the start of the tick would overshoot. Each force is instead taken at a fraction theta of the
// way through the tick, by extrapolating along its derivatives (the theta method). That is a linear
// system in the six changes of velocity. In a steady glide nothing changes, and the forces are
// exactly those of the polar at any tick rate.
//
// The unknowns are in energy coordinates, in which the kinetic energy of a kilogram is half of the
// squared length of its velocity. A velocity is S times its coordinates, where S S^T is the
// mobility.
#include "air_response.h"

#include "linear_system.h"

// Pure damping gives pivots of 1 or more. A pivot under this means that the body is unstable in the
// air, as a dart is when it flies backward, and that it turns round faster than a tick can follow.
#define MIN_PIVOT 0.5
// The body's rotation is extrapolated along a straight line, and so by at most this many radians.
#define MAX_EXTRAPOLATED_TURN 1.0f

// The lower triangle of the Cholesky factor of a mobility.
typedef struct factor {
    double xx, yx, yy, zx, zy, zz;
} factor;

typedef struct air_system {
    const nd_air_problem *problem;
    factor linear, angular;
    double impulse_scale; // Turns a force into a change of velocity over the tick.
    bool damping_only;    // Whether to leave out every derivative that could be unstable.
    double theta;
    double others[6]; // The change in velocity that is expected from everything but the air.
} air_system;

static factor factorise(nd_sym3 m) {
    double xx = sqrt((double)m.xx), yx = m.xy / xx, zx = m.xz / xx,
           yy = sqrt(fmax(m.yy - yx * yx, FLT_EPSILON * m.yy)), zy = (m.yz - yx * zx) / yy;
    return (factor){xx, yx, yy, zx, zy, sqrt(fmax(m.zz - zx * zx - zy * zy, FLT_EPSILON * m.zz))};
}

static void multiply_transposed(const factor *s, nd_vec3 v, double out[3]) {
    out[0] = s->xx * v.x + s->yx * v.y + s->zx * v.z;
    out[1] = s->yy * v.y + s->zy * v.z;
    out[2] = s->zz * v.z;
}

static void divide(const factor *s, nd_vec3 v, double out[3]) {
    out[0] = v.x / s->xx;
    out[1] = (v.y - s->yx * out[0]) / s->yy;
    out[2] = (v.z - s->zx * out[0] - s->zy * out[1]) / s->zz;
}

static nd_vec3 multiply(const factor *s, const double v[3]) {
    return nd_to_vec3((nd_point){s->xx * v[0], s->yx * v[0] + s->yy * v[1],
                                 s->zx * v[0] + s->zy * v[1] + s->zz * v[2]});
}

static void velocity_coordinates(const air_system *system, nd_velocity velocity, double out[6]) {
    divide(&system->linear, velocity.linear, out);
    divide(&system->angular, velocity.angular, out + 3);
}

static void force_coordinates(const air_system *system, nd_vec3 force, nd_vec3 arm, double out[6]) {
    multiply_transposed(&system->linear, force, out);
    multiply_transposed(&system->angular, nd_cross(arm, force), out + 3);
}

static void add_scaled(double to[6], const double v[6], double scale) {
    for (int i = 0; i < 6; i++) {
        to[i] += v[i] * scale;
    }
}

static nd_vec3 damping_of(const air_system *system, const nd_wing_panel *panel, int axis) {
    nd_vec3 along = panel->axes[axis], damping = panel->damping[axis];
    return system->damping_only ? nd_scale(along, nd_dot(damping, along)) : damping;
}

// Finds the row that turns a change in the body's velocity into one in a panel's airspeed along an
// axis. A change of spin also turns the body, which swings the airflow round in its frame. That is
// the same as if the panel were further back.
static void airspeed_row(const air_system *system, const nd_wing_panel *panel, int axis,
                         double row[6]) {
    float time = system->damping_only ? 0 : system->problem->turn_time;
    force_coordinates(system, panel->axes[axis],
                      nd_add_scaled(panel->arm, system->problem->motion.linear, -time), row);
}

// Returns the change in every panel's velocity that the body's present spin makes in a whole tick.
static nd_vec3 swing_of(const nd_air_problem *problem) {
    nd_vec3 turn = nd_scale(problem->motion.angular, problem->dt);
    return nd_cross(problem->motion.linear, nd_limit_length(turn, MAX_EXTRAPOLATED_TURN));
}

// Sets `others`. What contacts, wheels and joints did in the last tick is expected again, so a wing
// that is held still gives its whole force, however light its body is. Without a joint, no more is
// expected than would resist the forces, since the rest was an impact.
static void expect_others(air_system *system, const double impulse[6]) {
    double reaction[6];
    velocity_coordinates(system, system->problem->applied, system->others);
    velocity_coordinates(system, system->problem->reaction, reaction);
    double size = sqrt(nd_dot6(reaction, reaction)),
           most = sqrt(nd_dot6(system->others, system->others)) + sqrt(nd_dot6(impulse, impulse));
    add_scaled(system->others, reaction,
               system->problem->jointed || size <= most ? 1 : most / size);
}

// Finds the air's change to the velocity, from its `impulse` at the start of the tick. Returns
// false if the result cannot be trusted.
static bool solve(air_system *system, const double impulse[6], double change[6]) {
    const nd_air_problem *problem = system->problem;
    nd_matrix6 matrix = {0};
    nd_vec3 swing = swing_of(problem);
    double swing_impulse[6] = {0}, column[6], row[6], stiffness = 0;
    for (uint32_t i = 0; i < problem->panel_count; i++) {
        const nd_wing_panel *panel = &problem->panels[i];
        for (int axis = 0; axis < ND_PANEL_AXES; axis++) {
            force_coordinates(system, damping_of(system, panel, axis), panel->arm, column);
            airspeed_row(system, panel, axis, row);
            nd_matrix6_add_outer(&matrix, column, row, system->impulse_scale);
            add_scaled(swing_impulse, column,
                       system->impulse_scale * nd_dot(panel->axes[axis], swing));
        }
    }
    for (int i = 0; i < 6; i++) {
        stiffness += fabs(matrix.rows[i][i]);
    }
    // This theta nearly gives an exponential decay its exact rate. It is 1/2, and second-order
    // accurate, for a heavy body. It tends to 1, which never overshoots, for a light one.
    double theta = system->theta = (3 + stiffness) / (6 + stiffness);
    for (int i = 0; i < 6; i++) {
        change[i] = impulse[i] - theta * nd_dot6(matrix.rows[i], system->others) -
                    (theta - 0.5) * swing_impulse[i];
        for (int k = 0; k < 6; k++) {
            matrix.rows[i][k] = theta * matrix.rows[i][k] + (i == k);
        }
    }
    return nd_solve6(&matrix, change, MIN_PIVOT);
}

// Moves each panel's force along its derivatives to the value that the solution gave it.
static void correct_forces(const air_system *system, const double change[6]) {
    const nd_air_problem *problem = system->problem;
    nd_vec3 swing = swing_of(problem);
    for (nd_wing_panel *panel = problem->panels; panel < problem->panels + problem->panel_count;
         panel++) {
        for (int axis = 0; axis < ND_PANEL_AXES; axis++) {
            double row[6];
            airspeed_row(system, panel, axis, row);
            double gain = system->theta * (nd_dot6(row, change) + nd_dot6(row, system->others)) +
                          (system->theta - 0.5) * nd_dot(panel->axes[axis], swing);
            panel->force =
                nd_add_scaled(panel->force, damping_of(system, panel, axis), (float)-gain);
        }
    }
}

// Keeps the air from doing work on the body, in the frame of the wind, which the extrapolation
// could otherwise do in a violent tumble. If the body would have the mean velocity m without the
// air, a change c does the work dot(c, m + c / 2). The changes that do none fill a ball about -m,
// of radius |m|, so this takes the nearest point of that ball.
static void forbid_work(const air_system *system, double change[6]) {
    const nd_air_problem *problem = system->problem;
    double mean[6], others[6], from_center[6];
    velocity_coordinates(system, problem->motion, mean);
    velocity_coordinates(system, problem->applied, others);
    add_scaled(mean, problem->jointed ? system->others : others, 0.5);
    if (nd_dot6(change, mean) + nd_dot6(change, change) / 2 > 0) {
        memcpy(from_center, mean, sizeof mean);
        add_scaled(from_center, change, 1);
        add_scaled(change, from_center,
                   sqrt(nd_dot6(mean, mean) / nd_dot6(from_center, from_center)) - 1);
    }
}

nd_velocity nd_solve_air_response(const nd_air_problem *problem) {
    air_system system = {problem, factorise(problem->linear_mobility),
                         factorise(problem->angular_mobility),
                         .impulse_scale = (double)problem->dt * problem->inverse_mass};
    double impulse[6] = {0}, force[6], change[6];
    for (uint32_t i = 0; i < problem->panel_count; i++) {
        force_coordinates(&system, problem->panels[i].force, problem->panels[i].arm, force);
        add_scaled(impulse, force, system.impulse_scale);
    }
    expect_others(&system, impulse);
    if (!solve(&system, impulse, change)) {
        system.damping_only = true;
        solve(&system, impulse, change);
    }
    correct_forces(&system, change);
    forbid_work(&system, change);
    return (nd_velocity){multiply(&system.linear, change), multiply(&system.angular, change + 3)};
}
