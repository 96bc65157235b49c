// Solves contacts, ND_LANES manifolds at a time, by Erin Catto's soft step (Solver2D, 2024).
//
// Each point has a constraint along the normal. Each manifold has one friction constraint at its
// centre for sliding, and one for twisting about the normal. Lever arms and inertia are fixed
// through the tick, and gaps follow from the bodies' displacements through the same Jacobians.
// Contacts on turning ground are the exception: see contact_turning.h.
//
// Throughout, `c` is a batch's normal constraint, `f` its friction constraint, and `v` the
// velocities of its bodies.
#include "contact_kernel.h"

#include "contact_constraint.h"
#include "contact_prefetch.h"
#include "contact_turning.h"
#include "lanes.h"

// Overlapping bodies are pushed apart no faster than this, in m/s.
#define MAX_PUSH_SPEED 3.0f
// A point whose gap is this much larger than the manifold's smallest, in metres, does not count
// toward the centre of friction.
#define FRICTION_GAP 0.004f
// Gauss-Seidel sweeps over a manifold's points each time it is solved, alternately forward and
// backward.
#define SWEEPS 4
// A patch resists rocking by this fraction less than its points' springs would. At their full
// stiffness the correction lags the rocking, and a thin wall sways more and more.
#define ROCKING_RELIEF 0.25f

ND_INLINE spatial_pair gather_pair(nd_spatial_vector *records, const normal_constraint *c) {
    spatial_pair pair = {.b = gather_spatial(records, sizeof *records, c->slot_b)};
    if (!c->a_at_rest) {
        pair.a = gather_spatial(records, sizeof *records, c->slot_a);
    }
    return pair;
}

ND_INLINE void scatter_velocities(const nd_contact_job *job, const normal_constraint *c,
                                  const spatial_pair *v) {
    if (c->read_only_a != (1u << ND_LANES) - 1) {
        scatter_spatial(job->velocities, c->slot_a, c->read_only_a, v->a);
    }
    scatter_spatial(job->velocities, c->slot_b, c->read_only_b, v->b);
}

// Multiplies by a point's Jacobian. For velocities, this gives how fast the gap opens. For
// displacements, it gives how much the gap has opened.
ND_INLINE nd_lane along_normal(const normal_constraint *c, const point_constraint *p,
                               const spatial_pair *v) {
    return nd_dot3(c->normal, nd_sub3(v->b.linear, v->a.linear)) +
           (nd_dot3(p->angular_b, v->b.angular) - nd_dot3(p->angular_a, v->a.angular));
}

// B gets `linear` and `angular_b`, and A the opposite of `linear` and `angular_a`.
ND_INLINE void apply_impulse(const normal_constraint *c, spatial_pair *v, nd_lane3 linear,
                             nd_lane3 angular_a, nd_lane3 angular_b) {
    v->a.linear = nd_sub3(v->a.linear, nd_multiply3(linear, c->mass_a));
    v->a.angular = nd_sub3(v->a.angular, nd_sym_apply3(&c->inertia_a, angular_a));
    v->b.linear = nd_add3(v->b.linear, nd_multiply3(linear, c->mass_b));
    v->b.angular = nd_add3(v->b.angular, nd_sym_apply3(&c->inertia_b, angular_b));
}

// Applies an impulse along the normal at each point.
ND_INLINE void apply_normal_impulses(const normal_constraint *c, int points,
                                     const nd_lane *impulses, spatial_pair *v) {
    nd_lane total = impulses[0];
    nd_lane3 angular_a = nd_scale3(c->points[0].angular_a, total),
             angular_b = nd_scale3(c->points[0].angular_b, total);
    UNROLL for (int i = 1; i < points; i++) {
        total += impulses[i];
        angular_a = nd_add_scaled3(angular_a, c->points[i].angular_a, impulses[i]);
        angular_b = nd_add_scaled3(angular_b, c->points[i].angular_b, impulses[i]);
    }
    apply_impulse(c, v, nd_scale3(c->normal, total), angular_a, angular_b);
}

// The change in normal speed at point k for a unit impulse at point i, which is symmetric.
ND_INLINE nd_lane coupling(const normal_constraint *c, int points, int i, int k) {
    int first = i < k ? i : k, offset = i < k ? k - i : i - k;
    return offset == 3 ? c->points[points - 1].coupling[0] : c->points[first].coupling[offset - 1];
}

// The terms of one point's update in a pass. Its impulse falls by
// mass * (speed + bias) + impulse_scale * impulse.
typedef struct point_terms {
    nd_lane mass, bias, impulse_scale;
} point_terms;

// Solves the points of a manifold together, and leaves their new accumulated impulses in
// `impulses`. The sweeps work on the small matrix of couplings, and update the bodies only at the
// end. A single sweep would favour the first point, and a stack would creep toward it.
ND_INLINE void solve_points(const normal_constraint *c, int points, const point_terms *terms,
                            nd_lane *impulses, spatial_pair *v) {
    nd_lane speeds[ND_MAX_PATCH_POINTS], changes[ND_MAX_PATCH_POINTS];
    UNROLL for (int i = 0; i < points; i++) {
        speeds[i] = along_normal(c, &c->points[i], v) + terms[i].bias;
        changes[i] = nd_lane_of(0);
    }
    UNROLL for (int visit = 0; visit <= SWEEPS * (points - 1); visit++) {
        int cycle = points > 1 ? visit % (2 * points - 2) : 0,
            i = cycle < points ? cycle : 2 * points - 2 - cycle;
        // `speeds` leaves out a point's own change, so this is its whole change, not an increment.
        nd_lane change = nd_lane_max(
            -(terms[i].mass * speeds[i] + terms[i].impulse_scale * impulses[i]), -impulses[i]);
        UNROLL for (int k = 0; k < points; k++) {
            if (k != i) {
                speeds[k] += coupling(c, points, i, k) * (change - changes[i]);
            }
        }
        changes[i] = change;
    }
    apply_normal_impulses(c, points, changes, v);
    UNROLL for (int i = 0; i < points; i++) {
        impulses[i] += changes[i];
    }
}

// Converts components along the two tangents to a vector in world axes.
ND_INLINE nd_lane3 tangent_vector(const normal_constraint *c, const friction_constraint *f,
                                  nd_lane u, nd_lane v) {
    return nd_add_scaled3(nd_scale3(f->tangent, u), nd_cross3(c->normal, f->tangent), v);
}

ND_INLINE nd_lane twist_impulse_of(const friction_constraint *f, int points) {
    return points > 1 ? f->twist_impulse : nd_lane_of(0);
}

// The angular part of J1 M^-1 J2^T: the change in relative speed along one Jacobian row for a unit
// impulse along another.
ND_INLINE nd_lane angular_response(const normal_constraint *c, nd_lane3 a1, nd_lane3 b1,
                                   nd_lane3 a2, nd_lane3 b2) {
    return nd_dot3(a1, nd_sym_apply3(&c->inertia_a, a2)) +
           nd_dot3(b1, nd_sym_apply3(&c->inertia_b, b2));
}

// The linear part of J1 M^-1 J2^T, for two directions.
ND_INLINE nd_lane linear_response(const normal_constraint *c, nd_lane3 first, nd_lane3 second) {
    return nd_dot3(first, nd_multiply3(nd_add3(c->mass_a, c->mass_b), second));
}

// Returns the index of a lane's manifold. Unused lanes repeat the batch's last one, and never write
// to its bodies.
ND_INLINE uint32_t manifold_in_lane(const nd_contact_job *job, const nd_batch *batch, int lane) {
    return job->sorted[batch->first + (lane < batch->used ? lane : batch->used - 1)];
}

ND_INLINE void find_manifolds(const nd_contact_job *job, const nd_batch *batch,
                              float *rows[ND_LANES]) {
    for (int i = 0; i < ND_LANES; i++) {
        rows[i] = (float *)&job->manifolds[manifold_in_lane(job, batch, i)];
    }
}

// Loads the inverse masses and inertias. Returns the inverse mass as it would be with no axis
// locks.
ND_INLINE nd_lane load_mass(const nd_contact_job *job, const uint32_t *slots, nd_lane3 *mass,
                            nd_lane_sym3 *inertia) {
    float *rows[ND_LANES];
    find_records(rows, job->masses, sizeof *job->masses, slots);
    return gather_mass(rows, 0, mass, inertia);
}

// Loads the slots and masses of a batch's bodies. Returns the response below which a constraint
// between them is dropped: see ND_MIN_RESPONSE.
ND_INLINE nd_lane load_bodies(const nd_contact_job *job, const nd_batch *batch,
                              float *const *manifolds, normal_constraint *c) {
    uint32_t unused = ((1u << ND_LANES) - 1) & ~((1u << batch->used) - 1), read_only = unused,
             slots = 0, turning = 0;
    for (int i = 0; i < ND_LANES; i++) {
        const nd_manifold *manifold = (const nd_manifold *)manifolds[i];
        c->slot_a[i] = nd_slot_a(job, manifold);
        turning |= manifold->turning;
        slots |= c->slot_a[i];
        c->slot_b[i] = job->slots[manifold->b];
        read_only |= (uint32_t)(job->masses[c->slot_a[i]].mass == 0) << i;
    }
    c->turning = c->turning_together = 0;
    for (int i = 0; turning != 0 && i < ND_LANES; i++) {
        nd_turning kind = ((const nd_manifold *)manifolds[i])->turning;
        c->turning |= (uint16_t)((kind != ND_TURNING_NONE) << i);
        c->turning_together |= (uint16_t)((kind == ND_TURNING_TOGETHER) << i);
    }
    c->a_at_rest = slots == 0;
    c->on_conveyor = false;
    for (int i = 0; job->manifold_surfaces && i < ND_LANES; i++) {
        c->on_conveyor |= ((const nd_manifold *)manifolds[i])->on_conveyor;
    }
    c->read_only_a = read_only;
    c->read_only_b = unused;
    nd_lane mass_a = load_mass(job, c->slot_a, &c->mass_a, &c->inertia_a);
    c->a_not_dynamic = mass_a == 0;
    return ND_MIN_RESPONSE * (mass_a + load_mass(job, c->slot_b, &c->mass_b, &c->inertia_b));
}

ND_INLINE void prepare_friction(const normal_constraint *c, friction_constraint *f, int points,
                                nd_lane4 last_impulse, nd_lane min_response) {
    nd_lane3 n = c->normal;
    nd_lane zero = nd_lane_of(0);
    nd_mask mostly_x = n.x * n.x > 0.25f;
    nd_lane3 across = {nd_select(mostly_x, n.y, zero), nd_select(mostly_x, -n.x, n.z),
                       nd_select(mostly_x, zero, -n.y)};
    nd_lane3 u = nd_scale3(across, 1 / nd_lane_sqrt(nd_dot3(across, across))), v = nd_cross3(n, u);
    f->tangent = u;

    nd_lane3 ua = nd_cross3(f->arm_a, u), ub = nd_cross3(f->arm_b, u);
    nd_lane3 va = nd_cross3(f->arm_a, v), vb = nd_cross3(f->arm_b, v);
    nd_lane uu = min_response + linear_response(c, u, u) + angular_response(c, ua, ub, ua, ub);
    nd_lane vv = min_response + linear_response(c, v, v) + angular_response(c, va, vb, va, vb);
    nd_lane uv = linear_response(c, u, v) + angular_response(c, ua, ub, va, vb);
    nd_lane inverse = nd_lane_inverse(uu * vv - uv * uv);
    f->slide_mass[0] = vv * inverse;
    f->slide_mass[1] = -uv * inverse;
    f->slide_mass[2] = uu * inverse;
    f->slide_impulse[0] = nd_dot3(last_impulse.xyz, u);
    f->slide_impulse[1] = nd_dot3(last_impulse.xyz, v);
    if (points > 1) {
        f->twist_mass = nd_lane_inverse(angular_response(c, n, n, n, n));
        f->twist_impulse = last_impulse.w;
    }
}

// Returns the weighted average of the points that are touching, relative to B's centre. Each
// anchor's `w` is its gap.
ND_INLINE nd_lane3 friction_center(const nd_lane4 *anchors, int points) {
    if (points == 1) {
        return anchors[0].xyz;
    }
    nd_lane nearest = anchors[0].w, total = nd_lane_of(0);
    for (int i = 1; i < points; i++) {
        nearest = nd_lane_min(nearest, anchors[i].w);
    }
    nearest = nd_lane_max(nearest, nd_lane_of(0));
    nd_lane3 sum = {0};
    for (int i = 0; i < points; i++) {
        nd_lane farther = nd_lane_max(anchors[i].w - nearest, nd_lane_of(0));
        nd_lane weight = nd_lane_max(1 - farther * (1 / FRICTION_GAP), nd_lane_of(0));
        sum = nd_add_scaled3(sum, anchors[i].xyz, weight);
        total += weight;
    }
    return nd_scale3(sum, 1 / total);
}

// Builds a batch's constraints. Each gather loads a vector of nd_manifold with the float that
// follows it, so `normal.w` is the friction and `offset.w` is the restitution.
ND_INLINE void prepare(nd_contact_job *job, const nd_batch *batch, normal_constraint *c,
                       friction_constraint *f, int points) {
    float *rows[ND_LANES];
    find_manifolds(job, batch, rows);
    nd_lane min_response = load_bodies(job, batch, rows, c);
    nd_lane4 normal = nd_gather(rows, FLOAT_OFFSET(nd_manifold, normal));
    nd_lane4 offset = nd_gather(rows, FLOAT_OFFSET(nd_manifold, offset));
    nd_lane4 last = nd_gather(rows, FLOAT_OFFSET(nd_manifold, impulses));
    nd_lane impulses[ND_MAX_PATCH_POINTS] = {last.xyz.x, last.xyz.y, last.xyz.z, last.w};
    c->normal = normal.xyz;
    f->friction = normal.w;
    f->total_impulse = nd_lane_of(0);
    nd_lane linear_part = linear_response(c, c->normal, c->normal);

    nd_lane4 anchors[ND_MAX_PATCH_POINTS];
    for (int i = 0; i < points; i++) {
        anchors[i] = nd_gather(rows, FLOAT_OFFSET(nd_manifold, points) + 4 * i);
    }
    f->arm_b = friction_center(anchors, points);
    f->arm_a = nd_add3(f->arm_b, offset.xyz);
    for (int i = 0; i < points; i++) {
        point_constraint *p = &c->points[i];
        p->angular_a = nd_cross3(nd_add3(anchors[i].xyz, offset.xyz), c->normal);
        p->angular_b = nd_cross3(anchors[i].xyz, c->normal);
        nd_lane response = linear_part + angular_response(c, p->angular_a, p->angular_b,
                                                          p->angular_a, p->angular_b);
        p->mass = nd_select(response > min_response, nd_lane_inverse(response), nd_lane_of(0));
        p->impulse = impulses[i];
        f->initial_gaps[i] = p->gap = anchors[i].w;
        if (points > 1) {
            nd_lane3 outward = nd_sub3(anchors[i].xyz, f->arm_b);
            f->twist_radii[i] = nd_lane_sqrt(nd_dot3(outward, outward));
        }
    }
    UNROLL for (int i = 0; i < points; i++) {
        UNROLL for (int k = i + 1; k < points; k++) {
            const point_constraint *p = &c->points[i], *q = &c->points[k];
            c->points[k - i == 3 ? k : i].coupling[(k - i - 1) % 2] =
                linear_part +
                angular_response(c, q->angular_a, q->angular_b, p->angular_a, p->angular_b);
        }
    }
    prepare_friction(c, f, points, nd_gather(rows, FLOAT_OFFSET(nd_manifold, friction_impulse)),
                     min_response);
    if (nd_any(offset.w > 0)) {
        atomic_store_explicit(&job->any_restitution, true, memory_order_relaxed);
    }
    for (int i = 0; job->impulse_locations && i < batch->used; i++) {
        job->impulse_locations[job->sorted[batch->first + i]] = (nd_impulse_location){
            (const float *)&c->points[0].impulse + i, sizeof(point_constraint) / sizeof(float)};
    }
}

// Applies all of a batch's accumulated impulses to `v`.
ND_INLINE void apply_accumulated(const normal_constraint *c, const friction_constraint *f,
                                 int points, spatial_pair *v) {
    nd_lane3 linear = tangent_vector(c, f, f->slide_impulse[0], f->slide_impulse[1]);
    nd_lane3 twist = nd_scale3(c->normal, twist_impulse_of(f, points));
    nd_lane3 angular_a = nd_add3(nd_cross3(f->arm_a, linear), twist);
    nd_lane3 angular_b = nd_add3(nd_cross3(f->arm_b, linear), twist);
    for (int i = 0; i < points; i++) {
        const point_constraint *p = &c->points[i];
        linear = nd_add_scaled3(linear, c->normal, p->impulse);
        angular_a = nd_add_scaled3(angular_a, p->angular_a, p->impulse);
        angular_b = nd_add_scaled3(angular_b, p->angular_b, p->impulse);
    }
    apply_impulse(c, v, linear, angular_a, angular_b);
}

ND_INLINE void warm_start(const nd_contact_job *job, const normal_constraint *c,
                          const friction_constraint *f, int points) {
    spatial_pair v = gather_pair(job->velocities, c);
    apply_accumulated(c, f, points, &v);
    scatter_velocities(job, c, &v);
}

ND_INLINE void solve_normals(normal_constraint *c, int points, const point_terms *terms,
                             spatial_pair *v) {
    nd_lane impulses[ND_MAX_PATCH_POINTS];
    UNROLL for (int i = 0; i < points; i++) {
        impulses[i] = c->points[i].impulse;
    }
    solve_points(c, points, terms, impulses, v);
    UNROLL for (int i = 0; i < points; i++) {
        c->points[i].impulse = impulses[i];
    }
}

// Solves twisting friction, and then sliding friction. `wanted_slip` is the relative velocity at
// which the surfaces do not slide, or NULL if that is zero in every lane.
ND_INLINE void solve_friction(const normal_constraint *c, friction_constraint *f, spatial_pair *v,
                              int points, const nd_lane3 *wanted_slip) {
    nd_lane normal_impulse = c->points[0].impulse;
    if (points > 1) {
        nd_lane torque = normal_impulse * f->twist_radii[0];
        for (int i = 1; i < points; i++) {
            normal_impulse += c->points[i].impulse;
            torque += c->points[i].impulse * f->twist_radii[i];
        }
        nd_lane max_twist = f->friction * torque;
        nd_lane wanted = f->twist_impulse -
                         f->twist_mass * nd_dot3(c->normal, nd_sub3(v->b.angular, v->a.angular));
        nd_lane total = nd_lane_min(nd_lane_max(wanted, -max_twist), max_twist);
        nd_lane3 twist = nd_scale3(c->normal, total - f->twist_impulse);
        f->twist_impulse = total;
        v->a.angular = nd_sub3(v->a.angular, nd_sym_apply3(&c->inertia_a, twist));
        v->b.angular = nd_add3(v->b.angular, nd_sym_apply3(&c->inertia_b, twist));
    }

    f->total_impulse += normal_impulse;

    nd_lane3 slip = nd_sub3(nd_add3(v->b.linear, nd_cross3(v->b.angular, f->arm_b)),
                            nd_add3(v->a.linear, nd_cross3(v->a.angular, f->arm_a)));
    if (wanted_slip) {
        slip = nd_sub3(slip, *wanted_slip);
    }
    nd_lane slip_u = nd_dot3(slip, f->tangent),
            slip_v = nd_dot3(slip, nd_cross3(c->normal, f->tangent));
    nd_lane total_u = f->slide_impulse[0] - (f->slide_mass[0] * slip_u + f->slide_mass[1] * slip_v);
    nd_lane total_v = f->slide_impulse[1] - (f->slide_mass[1] * slip_u + f->slide_mass[2] * slip_v);
    // Coulomb's law: the impulse is at most the friction times the normal impulse, in any
    // direction.
    nd_lane limit = f->friction * normal_impulse;
    nd_mask slides = total_u * total_u + total_v * total_v > limit * limit;
    // Sliding friction opposes the slip. The mass matrix would turn it aside, and so steer a body
    // whose manifold is off its centre, so its direction comes from the mean mass instead.
    nd_lane mass = 0.5f * (f->slide_mass[0] + f->slide_mass[2]);
    total_u = nd_select(slides, f->slide_impulse[0] - mass * slip_u, total_u);
    total_v = nd_select(slides, f->slide_impulse[1] - mass * slip_v, total_v);
    nd_lane size = nd_lane_sqrt(total_u * total_u + total_v * total_v);
    nd_lane scale = nd_lane_min(limit / nd_lane_max(size, nd_lane_of(1e-20f)), nd_lane_of(1));
    total_u *= scale;
    total_v *= scale;
    nd_lane3 linear =
        tangent_vector(c, f, total_u - f->slide_impulse[0], total_v - f->slide_impulse[1]);
    f->slide_impulse[0] = total_u;
    f->slide_impulse[1] = total_v;
    apply_impulse(c, v, linear, nd_cross3(f->arm_a, linear), nd_cross3(f->arm_b, linear));
}

// Returns the mean of a manifold's gaps, counting those that are open as 0.
ND_INLINE nd_lane mean_overlap(const normal_constraint *c, int points) {
    nd_lane sum = nd_lane_min(c->points[0].gap, nd_lane_of(0));
    UNROLL for (int i = 1; i < points; i++) {
        sum += nd_lane_min(c->points[i].gap, nd_lane_of(0));
    }
    return sum * (1 / (float)points);
}

// The soft pass. A point that is still apart is speculative: it may close its gap in this substep
// and no more. A point that overlaps is a stiff, heavily damped spring.
ND_INLINE void solve(const nd_contact_job *job, normal_constraint *c, int points) {
    nd_mask a_not_dynamic = c->a_not_dynamic;
    nd_softness ground = job->against_ground, between = job->between_bodies;
    nd_lane bias_rate =
        nd_select(a_not_dynamic, nd_lane_of(ground.bias_rate), nd_lane_of(between.bias_rate));
    nd_lane mass_scale =
        nd_select(a_not_dynamic, nd_lane_of(ground.mass_scale), nd_lane_of(between.mass_scale));
    nd_lane impulse_scale = nd_select(a_not_dynamic, nd_lane_of(ground.impulse_scale),
                                      nd_lane_of(between.impulse_scale));
    nd_lane mean = mean_overlap(c, points);
    point_terms terms[ND_MAX_PATCH_POINTS];
    UNROLL for (int i = 0; i < points; i++) {
        const point_constraint *p = &c->points[i];
        nd_mask separated = p->gap > 0;
        nd_lane error = p->gap;
        if (points > 1) {
            error += (mean - error) * ROCKING_RELIEF;
        }
        nd_lane soft_bias = nd_lane_max(error * bias_rate, nd_lane_of(-MAX_PUSH_SPEED));
        terms[i] = (point_terms){nd_select(separated, p->mass, p->mass * mass_scale),
                                 nd_select(separated, p->gap * job->inverse_substep, soft_bias),
                                 nd_select(separated, nd_lane_of(0), impulse_scale)};
    }
    spatial_pair v = gather_pair(job->velocities, c);
    if (c->turning_together) {
        nd_lane opening = chord_normal_speed(c, chord_velocity(&v, job->substep));
        UNROLL for (int i = 0; i < points; i++) {
            terms[i].bias -= opening;
        }
    }
    solve_normals(c, points, terms, &v);
    scatter_velocities(job, c, &v);
}

// Moves a turning batch's constraints on to the next substep. That substep warm-starts each body
// with its velocity minus its free velocity, so the free velocities take up the difference between
// the impulses along the old Jacobians and along the new.
static void turn_constraints(const nd_contact_job *job, normal_constraint *c,
                             friction_constraint *f, int points, const spatial_pair *v,
                             const spatial_pair *displacements) {
    spatial_pair before = {0}, after = {0};
    apply_accumulated(c, f, points, &before);
    advance_jacobians(c, f, points, v, job->substep);
    apply_accumulated(c, f, points, &after);
    for (int i = 0; i < points; i++) {
        f->initial_gaps[i] = nd_select(
            lanes_in(c->turning_together),
            c->points[i].gap - along_normal(c, &c->points[i], displacements), f->initial_gaps[i]);
    }
    for (int side = 0; side < 2; side++) {
        const lane_spatial *old = side ? &before.b : &before.a, *new = side ? &after.b : &after.a;
        nd_lane3 linear = nd_sub3(old->linear, new->linear),
                 angular = nd_sub3(old->angular, new->angular);
        for (uint32_t lanes = c->turning & ~(side ? c->read_only_b : c->read_only_a); lanes != 0;
             lanes &= lanes - 1) {
            int i = __builtin_ctz(lanes);
            nd_spatial_vector *velocity =
                &job->integration[side ? c->slot_b[i] : c->slot_a[i]].free_velocity;
            velocity->linear =
                nd_add(velocity->linear, (nd_vec3){linear.x[i], linear.y[i], linear.z[i]});
            velocity->angular =
                nd_add(velocity->angular, (nd_vec3){angular.x[i], angular.y[i], angular.z[i]});
        }
    }
}

// Adds the velocity of each lane's conveyor to `slip`. The other lanes keep their bits.
static void add_conveyors(const nd_contact_job *job, const nd_batch *batch, nd_lane3 *slip) {
    for (int i = 0; i < ND_LANES; i++) {
        uint32_t index = manifold_in_lane(job, batch, i);
        if (job->manifolds[index].on_conveyor) {
            nd_vec3 belt = job->manifold_surfaces[index].slip;
            slip->x[i] += belt.x;
            slip->y[i] += belt.y;
            slip->z[i] += belt.z;
        }
    }
}

// The relaxing pass. Friction is solved only here, because solving it in the soft pass too keeps
// tall piles jittering. `moving_ground` is whether any lane is turning or on a conveyor.
ND_INLINE void relax(const nd_contact_job *job, const nd_batch *batch, normal_constraint *c,
                     friction_constraint *f, int points, bool moving_ground) {
    bool turning = moving_ground && c->turning;
    spatial_pair displacements = gather_pair(job->displacements, c);
    nd_lane3 wanted_slip = {0};
    nd_lane opening = nd_lane_of(0), opened = opening;
    if (turning) {
        spatial_pair v = gather_pair(job->velocities, c);
        nd_lane3 chord = chord_velocity(&v, job->substep);
        wanted_slip = select3(lanes_in(c->turning), chord, wanted_slip);
        opening = chord_normal_speed(c, chord);
        opened = opening * job->substep;
    }
    if (moving_ground && c->on_conveyor) {
        add_conveyors(job, batch, &wanted_slip);
    }
    point_terms terms[ND_MAX_PATCH_POINTS];
    UNROLL for (int i = 0; i < points; i++) {
        point_constraint *p = &c->points[i];
        p->gap = f->initial_gaps[i] + along_normal(c, p, &displacements) - opened;
        terms[i] = (point_terms){.mass = p->mass,
                                 .bias = nd_lane_max(p->gap, nd_lane_of(0)) * job->inverse_substep -
                                         opening};
    }
    spatial_pair v = gather_pair(job->velocities, c);
    solve_normals(c, points, terms, &v);
    solve_friction(c, f, &v, points, moving_ground ? &wanted_slip : NULL);
    scatter_velocities(job, c, &v);
    if (turning) {
        turn_constraints(job, c, f, points, &v, &displacements);
    }
}

// Stores the impulses and gaps in the manifolds. Unused lanes have computed the same values as the
// lane that they repeat, so they may overwrite it.
ND_INLINE void save(const nd_contact_job *job, const nd_batch *batch, const normal_constraint *c,
                    const friction_constraint *f, int points) {
    float *rows[ND_LANES];
    find_manifolds(job, batch, rows);
    nd_lane impulses[ND_MAX_PATCH_POINTS] = {0};
    for (int i = 0; i < points; i++) {
        impulses[i] = c->points[i].impulse;
        for (int lane = 0; lane < ND_LANES; lane++) {
            ((nd_manifold *)rows[lane])->points[i].gap = c->points[i].gap[lane];
        }
    }
    nd_scatter(rows, FLOAT_OFFSET(nd_manifold, impulses),
               (nd_lane4){{impulses[0], impulses[1], impulses[2]}, impulses[3]});
    nd_scatter(rows, FLOAT_OFFSET(nd_manifold, friction_impulse),
               (nd_lane4){tangent_vector(c, f, f->slide_impulse[0], f->slide_impulse[1]),
                          twist_impulse_of(f, points)});
}

// Few batches are on moving ground, so their pass is kept out of the loop over the others.
__attribute__((noinline)) static void relax_on_moving_ground(const nd_contact_job *job,
                                                             const nd_batch *batch) {
    normal_constraint *c = constraint_of(job, batch);
    friction_constraint *f = friction_of(job, batch);
    switch (batch->points) {
    case 1:
        relax(job, batch, c, f, 1, true);
        break;
    case 2:
        relax(job, batch, c, f, 2, true);
        break;
    case 3:
        relax(job, batch, c, f, 3, true);
        break;
    default:
        relax(job, batch, c, f, 4, true);
        break;
    }
}

// `points` is a constant at each call, so that the loops over points unroll.
ND_INLINE void run_batch(nd_contact_job *job, const nd_batch *batch, int points) {
    normal_constraint *c = constraint_of(job, batch);
    friction_constraint *f = friction_of(job, batch);
    switch (job->stage) {
    case ND_STAGE_PREPARE:
        prepare(job, batch, c, f, points);
        warm_start(job, c, f, points);
        break;
    case ND_STAGE_SOLVE:
        solve(job, c, points);
        break;
    case ND_STAGE_RELAX:
    case ND_STAGE_FINISH:
        if (c->turning | c->on_conveyor) {
            relax_on_moving_ground(job, batch);
        } else {
            relax(job, batch, c, f, points, false);
        }
        if (job->stage == ND_STAGE_FINISH) {
            save(job, batch, c, f, points);
        }
        break;
    }
    for (int i = 0; job->total_impulses && job->stage == ND_STAGE_FINISH && i < batch->used; i++) {
        job->total_impulses[job->sorted[batch->first + i]] = f->total_impulse[i];
    }
}

static void run(nd_contact_job *job, uint32_t first_batch, uint32_t end_batch) {
    const nd_batch *end = job->batches + end_batch;
    for (const nd_batch *batch = job->batches + first_batch; batch < end; batch++) {
        prefetch_after(job, batch);
        switch (batch->points) {
        case 1:
            run_batch(job, batch, 1);
            break;
        case 2:
            run_batch(job, batch, 2);
            break;
        case 3:
            run_batch(job, batch, 3);
            break;
        default:
            run_batch(job, batch, 4);
            break;
        }
    }
}

const nd_contact_kernel ND_KERNEL_NAME = {
    ND_LANES,
    {CONSTRAINT_FLOATS(1), CONSTRAINT_FLOATS(2), CONSTRAINT_FLOATS(3), CONSTRAINT_FLOATS(4)},
    {FRICTION_FLOATS(1), FRICTION_FLOATS(2), FRICTION_FLOATS(3), FRICTION_FLOATS(4)},
    run};
