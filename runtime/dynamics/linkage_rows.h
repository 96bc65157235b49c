// Builds the rows of a linkage's joints, and gives each its target, compliance and bounds. Only
// joint_kernel.c uses it.
#ifndef ND_LINKAGE_ROWS_H
#define ND_LINKAGE_ROWS_H

#include "linkage_matrix.h"
#include "linkage_stiffness.h"

// The fraction of a position error that is corrected in each substep.
#define CORRECTION 0.3f
// Rigid rows are given this much compliance, as a fraction of their response. Rows that may repeat
// or oppose each other need far more, so that their impulses stay of a sensible size.
#define LEAST_COMPLIANCE 1e-10f
#define REDUNDANT_COMPLIANCE 1e-6f
// A servo's speed is this many times its distance from its target, in 1/s.
#define SERVO_RATE 30.0f
// A linear limit starts in the active set if it is within this many m/s of acting. Rows leave the
// set all at once, but join it only one neighbour after another, which is slow in a long rope.
#define NEARLY_ACTING 0.25f
// Under this speed, in rad/s, a ball joint's friction keeps its direction more than it opposes the
// slip.
#define STICKING_SPEED 0.05f

// Returns a joint's linear impulse on B, or its torque on B about the anchor, from the rows'
// totals.
ND_INLINE nd_lane3 total_impulse(const linkage *l, const nd_pattern_block *block, bool linear) {
    nd_lane3 sum = linear ? (nd_lane3){0} : l->joints[block - l->blocks].friction;
    for (uint32_t i = block->first_row; i < block->end_row; i++) {
        const lane_row *row = &l->rows[i];
        if (is_linear(l->kinds[i]) == linear && l->kinds[i].law != ND_LAW_SWAY) {
            sum = nd_add_scaled3(sum, linear ? row->linear : row->angular[1], row->total);
        }
    }
    return sum;
}

// Returns the vector that three rows' impulses, or their totals, add up to.
ND_INLINE nd_lane3 drive_vector(const lane_row *rows, bool totals) {
    nd_lane3 sum = {0};
    for (int i = 0; i < 3; i++) {
        sum = nd_add_scaled3(sum, rows[i].angular[1], totals ? rows[i].total : rows[i].impulse);
    }
    return sum;
}

// Builds three rows that drive a ball joint's angular velocity to `wanted`, with a torque that is
// bounded in any direction. The first row lies along the slip. The other two are dampers, which is
// what a turn of the slip meets: the torque over the slip's speed.
static void build_bounded_drive(const linkage *l, const nd_pattern_block *block, lane_row *rows,
                                nd_lane3 wanted) {
    nd_lane3 slip = nd_sub3(nd_sub3(l->bodies[block->joint.bodies[1]].incoming.angular,
                                    l->bodies[block->joint.bodies[0]].incoming.angular),
                            wanted);
    nd_lane3 impulse = drive_vector(rows, false), total = drive_vector(rows, true);
    nd_lane per_impulse = nd_lane_inverse(rows->terms[ND_TERM_FORCE] * l->substep),
            damper = nd_length3(slip) * per_impulse;
    nd_lane_mat3 axes = nd_axes_around(nd_normalize_or3(
        nd_add_scaled3(slip, total, -STICKING_SPEED * per_impulse), rows->angular[1]));
    for (int i = 0; i < 3; i++) {
        nd_lane3 axis = rows[i].angular[0] = rows[i].angular[1] = axes.columns[i];
        rows[i].value = nd_dot3(axis, wanted);
        rows[i].impulse = nd_dot3(axis, impulse);
        rows[i].total = nd_dot3(axis, total);
        rows[i].terms[ND_TERM_TARGET] = i > 0 ? damper : nd_lane_of(0);
    }
}

// Builds the three rows of a ball joint's spring, motor or friction. The spring's are along B's
// axes.
static void build_ball_drive(const linkage *l, const nd_pattern_block *block,
                             const lane_joint *joint, uint32_t first) {
    lane_row *rows = &l->rows[first];
    if (l->kinds[first].law == ND_LAW_FRICTION) {
        build_bounded_drive(l, block, rows, (nd_lane3){0});
        return;
    }
    nd_lane_quat goal = nd_lane_quat_multiply(joint->now.frames[0], joint->target);
    nd_lane3 error =
        nd_rotation_vector(nd_lane_quat_multiply(joint->now.frames[1], nd_lane_quat_inverse(goal)));
    if (l->kinds[first].law == ND_LAW_SERVO) {
        float rate = nd_min(SERVO_RATE, 0.5f / l->substep);
        build_bounded_drive(
            l, block, rows,
            nd_limit_length3(nd_scale3(error, nd_lane_of(-rate)), rows->terms[ND_TERM_SPEED]));
        return;
    }
    nd_lane_mat3 axes = nd_lane_matrix(joint->now.frames[1]);
    for (int i = 0; i < 3; i++) {
        rows[i].angular[0] = rows[i].angular[1] = axes.columns[i];
        rows[i].value = nd_dot3(axes.columns[i], error) + rows[i].terms[ND_TERM_TARGET];
    }
}

// Returns the value of an angle for one of its rows. An angle with limits counts its turns. One
// without is taken the short way from the row's target.
ND_INLINE nd_lane angle_for(const nd_pattern_block *block, lane_joint *joint, nd_joint_row kind,
                            const lane_row *row) {
    int i = kind.coordinate - ND_FIRST_ANGLE;
    nd_lane angle = joint->angles[i], target = row->terms[ND_TERM_TARGET];
    if (!nd_has_law(block->joint.layout, kind.coordinate, ND_LAW_LIMIT)) {
        return target + nd_lane_wrap(angle - target);
    }
    if (kind.law == ND_LAW_LIMIT) {
        joint->turns[i] = turns_in_limits(angle, joint->turns[i], row->terms[ND_TERM_LOW],
                                          row->terms[ND_TERM_HIGH]);
    }
    return angle + ND_TURN * joint->turns[i];
}

// Builds a joint's Jacobians and values for the bodies' present poses.
static void build_rows(const linkage *l, const nd_pattern_block *block, lane_joint *joint) {
    const lane_body *a = &l->bodies[block->joint.bodies[0]],
                    *b = &l->bodies[block->joint.bodies[1]];
    nd_joint_layout layout = block->joint.layout;
    bool with_angles = (layout.laws[3] | layout.laws[4] | layout.laws[5]) != 0;
    lane_coordinate coordinates[ND_JOINT_AXES];
    joint->now =
        place_frames(&joint->anchors, a->rotation, b->rotation, nd_sub3(b->travel, a->travel));
    measure_joint(layout, &joint->anchors, &joint->now, with_angles, coordinates);
    for (int i = 0; with_angles && i < 3; i++) {
        nd_lane angle = coordinates[ND_FIRST_ANGLE + i].value;
        joint->turns[i] = count_turns(angle, joint->angles[i], joint->turns[i]);
        joint->angles[i] = angle;
    }
    nd_lane3 arm_a = nd_add3(joint->now.arms[0], joint->now.separation);
    for (uint32_t i = block->first_row; i < block->end_row; i++) {
        nd_joint_row kind = l->kinds[i];
        lane_row *row = &l->rows[i];
        const lane_coordinate *coordinate = &coordinates[kind.coordinate];
        if (is_linear(kind)) {
            row->linear = coordinate->direction;
            row->angular[0] =
                nd_cross3(kind.law == ND_LAW_SWAY ? joint->now.arms[0] : arm_a, row->linear);
            row->angular[1] = nd_cross3(joint->now.arms[1], row->linear);
            row->value = coordinate->value;
        } else if (!is_ball_drive(block, kind)) {
            row->angular[0] = row->angular[1] = coordinate->direction;
            row->value = angle_for(block, joint, kind, row);
        } else if (kind.part == 0) {
            build_ball_drive(l, block, joint, i);
        }
    }
    find_leverage(l, block, joint);
}

// Sets the compliance of a joint's rows, from the matrix. A compliance of 0 turns a spring or a
// sway row off.
static void find_compliance(const linkage *l, const nd_pattern_block *block,
                            const lane_joint *joint) {
    const lane_body *a = &l->bodies[block->joint.bodies[0]],
                    *b = &l->bodies[block->joint.bodies[1]];
    // Axis locks can leave a row with no response but rounding, so a little of these is added.
    nd_lane3 masses = nd_add3(a->inverse_mass, b->inverse_mass);
    nd_lane spare[2] = {0.01f * (trace_of(&a->steady_inverse) + trace_of(&b->steady_inverse)),
                        0.01f * (masses.x + masses.y + masses.z)};
    nd_lane springs[ND_JOINT_AXES + 2];
    bool have_springs = false;
    for (uint32_t i = block->first_row; i < block->end_row; i++) {
        nd_joint_row kind = l->kinds[i];
        lane_row *row = &l->rows[i];
        nd_lane response = response_of(l, i), scale = response + spare[is_linear(kind)];
        if (kind.law == ND_LAW_SPRING) {
            // An implicit Euler step of a spring (Catto, Soft Constraints, 2011).
            nd_mask per_mass = row->terms[ND_TERM_PER_MASS] > 0;
            row->compliance =
                nd_lane_inverse(l->substep * (row->terms[ND_TERM_DAMPER] +
                                              l->substep * row->terms[ND_TERM_STIFFNESS]));
            if (nd_any(per_mass)) {
                if (!have_springs) {
                    find_spring_responses(l, block, springs);
                    have_springs = true;
                }
                row->compliance *=
                    nd_select(per_mass, springs[kind.coordinate + kind.part], nd_lane_of(1));
            }
            row->compliance = nd_lane_min(row->compliance, nd_lane_of(1e30f));
        } else if (kind.law == ND_LAW_SWAY) {
            nd_lane stiffness = sway_mass(l, joint, joint->load) * response;
            row->compliance =
                response * nd_lane_inverse(nd_lane_min(stiffness, nd_lane_of(MAX_STIFFNESS)) - 1);
        } else if (kind.law == ND_LAW_LOCK) {
            row->compliance =
                scale * (l->pattern->redundant ? REDUNDANT_COMPLIANCE : LEAST_COMPLIANCE);
        } else {
            // A motor or friction that gave way would creep, and its force is bounded anyway.
            bool may_conflict =
                is_ball_drive(block, kind) || (kind.law == ND_LAW_LIMIT && l->pattern->redundant);
            row->compliance = scale * (may_conflict ? REDUNDANT_COMPLIANCE : LEAST_COMPLIANCE);
            if (is_ball_drive(block, kind)) {
                row->compliance =
                    nd_lane_min(row->compliance + row->terms[ND_TERM_TARGET], nd_lane_of(1e30f));
            }
        }
    }
}

// Returns the mean speed that a joint's linear coordinates gain in a substep only because its
// bodies turn. Allowing for it keeps the bodies on their arcs, where they would drift out along
// tangents.
ND_INLINE nd_lane3 drift_of(const linkage *l, const nd_pattern_block *block,
                            const lane_frames *now) {
    const lane_spatial *a = &l->bodies[block->joint.bodies[0]].held,
                       *b = &l->bodies[block->joint.bodies[1]].held;
    nd_joint_layout layout = block->joint.layout;
    nd_lane3 sum = nd_sub3(centripetal(b->angular, now->arms[1], l->substep),
                           centripetal(a->angular, now->arms[0], l->substep));
    if (!(layout.laws[0] & layout.laws[1] & layout.laws[2] & 1 << ND_LAW_LOCK)) {
        nd_lane3 line = now->separation,
                 slide = nd_sub3(nd_add3(b->linear, nd_cross3(b->angular, now->arms[1])),
                                 nd_add3(a->linear, nd_cross3(a->angular, now->arms[0])));
        if (layout.type == ND_JOINT_DISTANCE) {
            nd_lane squared =
                nd_lane_max(nd_dot3(line, line), nd_lane_of(MIN_SWAY_LENGTH * MIN_SWAY_LENGTH));
            sum = nd_sub3(
                sum, centripetal(nd_scale3(nd_cross3(line, slide), 1 / squared), line, l->substep));
        } else {
            sum = nd_add3(sum, nd_cross3(a->angular, nd_sub3(nd_cross3(a->angular, line),
                                                             nd_add3(slide, slide))));
        }
    }
    return nd_scale3(sum, nd_lane_of(0.5f * l->substep));
}

// Returns the speed with which a position error is corrected. The relaxing stage takes it away
// again.
ND_INLINE nd_lane correction(const linkage *l, nd_lane error) {
    float rate = l->job->stage != ND_JOINTS_SOLVE ? 0
                 : l->batch->in_mesh              ? l->job->linear_softness.bias_rate
                                                  : CORRECTION / l->substep;
    return nd_lane_within(-rate * error, nd_lane_of(ND_MAX_CORRECTION));
}

// Returns how far a row's value is above its lower or its upper bound, which may be moving.
ND_INLINE nd_lane above_bound(const linkage *l, const lane_row *row, int upper) {
    float time_left = (float)l->job->substeps_left * l->substep;
    return row->value -
           (row->terms[ND_TERM_LOW + upper] - row->terms[ND_TERM_LOW_SPEED + upper] * time_left);
}

// Returns the least speed that a lower limit allows, or the most that an upper one does. A joint
// that is within the limit may reach it in this substep, and go no further.
ND_INLINE nd_lane limit_speed(const linkage *l, const lane_row *row, int upper) {
    nd_lane error = above_bound(l, row, upper);
    return row->terms[ND_TERM_LOW_SPEED + upper] + nd_select((upper ? -1.0f : 1.0f) * error > 0,
                                                             error * (-1 / l->substep),
                                                             correction(l, error));
}

// One row serves both limits: whichever the joint is nearer to after a substep at its present
// speed.
ND_INLINE void aim_limit(const linkage *l, lane_row *row, nd_lane speed, bool new_substep) {
    if (new_substep) {
        row->upper = above_bound(l, row, 0) + above_bound(l, row, 1) + 2 * l->substep * speed > 0;
    }
    // Limits that are equal hold the joint both ways.
    nd_mask shut = row->terms[ND_TERM_LOW] == row->terms[ND_TERM_HIGH];
    row->target =
        nd_select(shut, row->terms[ND_TERM_LOW_SPEED] + correction(l, above_bound(l, row, 0)),
                  nd_select(row->upper, limit_speed(l, row, 1), limit_speed(l, row, 0)));
    row->low = nd_lane_if(row->upper | shut, row->low);
    row->high = nd_lane_if(~row->upper | shut, row->high);
}

// Aims a motor, a servo or friction. A motor does not push against its own joint's limit: the two
// impulses would cancel, and if they were huge their rounding would not.
ND_INLINE void aim_drive(const linkage *l, const nd_pattern_block *block, uint32_t index) {
    nd_joint_row kind = l->kinds[index];
    lane_row *row = &l->rows[index];
    row->high = row->terms[ND_TERM_FORCE] * l->substep;
    row->low = -row->high;
    if (is_ball_drive(block, kind)) {
        row->target = row->value;
    } else if (kind.law == ND_LAW_SERVO) {
        row->target = nd_lane_within((row->terms[ND_TERM_TARGET] - row->value) *
                                         nd_min(SERVO_RATE, 0.5f / l->substep),
                                     row->terms[ND_TERM_SPEED]);
    } else {
        row->target = row->terms[ND_TERM_SPEED];
        for (uint32_t i = block->first_row; i < index; i++) {
            if (l->kinds[i].law == ND_LAW_LIMIT && l->kinds[i].coordinate == kind.coordinate) {
                row->target = nd_lane_clamp(row->target, limit_speed(l, &l->rows[i], 0),
                                            limit_speed(l, &l->rows[i], 1));
            }
        }
    }
}

// Guesses whether a row is active, from the impulse that it last had.
ND_INLINE void guess_active(lane_row *row, nd_joint_row kind) {
    row->active = row->low < row->high;
    if (kind.law == ND_LAW_LIMIT) {
        nd_mask near = nd_select(row->upper, -row->shortfall, row->shortfall) >
                       (is_linear(kind) ? -NEARLY_ACTING : 0);
        row->active &= near | ((row->guess > row->low) & (row->guess < row->high));
        row->total = nd_lane_of(0);
    } else if (is_bounded(kind)) {
        row->active &= nd_lane_abs(row->guess) < 0.999f * row->high;
        row->total = nd_select(row->guess > 0, row->high, row->low);
    } else {
        row->total = nd_lane_of(0);
    }
}

// Sets the targets, bounds and shortfalls of a joint's rows, for one pass.
static void aim_rows(const linkage *l, const nd_pattern_block *block, const lane_joint *joint,
                     nd_lane3 common) {
    const lane_body *a = &l->bodies[block->joint.bodies[0]],
                    *b = &l->bodies[block->joint.bodies[1]];
    bool solving = l->job->stage == ND_JOINTS_SOLVE, new_substep = begins_substep(l);
    nd_lane3 drift = solving ? drift_of(l, block, &joint->now) : (nd_lane3){0};
    for (uint32_t i = block->first_row; i < block->end_row; i++) {
        nd_joint_row kind = l->kinds[i];
        lane_row *row = &l->rows[i];
        nd_lane speed = row_speed(row, kind, &a->velocity, &b->velocity);
        nd_mask off = joint->broken;
        row->high = nd_lane_of(FLT_MAX);
        row->low = -row->high;
        if (kind.law == ND_LAW_LOCK) {
            row->target = row->terms[ND_TERM_LOW_SPEED] + correction(l, above_bound(l, row, 0));
        } else if (kind.law == ND_LAW_LIMIT) {
            aim_limit(l, row, speed, new_substep);
        } else if (kind.law == ND_LAW_SPRING) {
            // A spring uses the position at the start of the substep, in the relaxing stage too.
            nd_lane stiffness = row->terms[ND_TERM_STIFFNESS],
                    rate = stiffness *
                           nd_lane_inverse(row->terms[ND_TERM_DAMPER] + l->substep * stiffness);
            if (new_substep) {
                row->target = rate * (row->terms[ND_TERM_TARGET] - row->value);
            }
            off |= row->compliance == 0;
        } else if (kind.law == ND_LAW_SWAY) {
            nd_lane per_load = sway_mass(l, joint, response_of(l, i));
            nd_lane held = row_speed(row, kind, &a->held, &b->held),
                    together = nd_dot3(row->linear, nd_cross3(common, joint->now.separation));
            row->target = (held + (together - held) * damping_of(l)) *
                          carried_fraction(per_load * joint->load, per_load * joint->held_load);
            row->impulse = nd_lane_of(0);
            off |= row->compliance == 0;
        } else {
            aim_drive(l, block, i);
        }
        if (solving && is_linear(kind) && kind.law != ND_LAW_SPRING && kind.law != ND_LAW_SWAY) {
            speed += nd_dot3(row->linear, drift);
        }
        row->low = nd_lane_if(~off, row->low);
        row->high = nd_lane_if(~off, row->high);
        // A rigid row's compliance only steadies the solve. If it acted on the whole impulse in the
        // relaxing stage, a taut bridge would seem to be for ever sinking.
        row->shortfall = row->target - speed;
        if (kind.law == ND_LAW_SPRING || is_ball_drive(block, kind)) {
            row->shortfall -= row->compliance * row->impulse;
        }
        guess_active(row, kind);
    }
}

#endif
