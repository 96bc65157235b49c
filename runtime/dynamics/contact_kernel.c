// Solves contacts, ND_LANES manifolds at a time, by Erin Catto's soft step (Solver2D, 2024).
//
// Each point has a constraint along the normal. Each patch has one friction constraint at its
// middle, for sliding, and one for twisting. Lever arms and inertia are fixed through the tick, and
// gaps follow from the bodies' displacements through the same Jacobians.
#include "contact_kernel.h"

#include "contact_constraint.h"
#include "contact_prefetch.h"
#include "lanes.h"

// Overlapping bodies are pushed apart no faster than this, in m/s.
#define MAX_PUSH_SPEED 3.0f
// Slower impacts than this, in m/s, do not bounce. It is above what gravity adds in a 30 Hz tick.
#define BOUNCE_SPEED 0.5f
// A point this much farther off than the patch's nearest, in metres, carries no friction.
#define FRICTION_REACH 0.004f
// Axis locks can leave a body all but unable to give way along a normal. Under this share of what
// it would give with no locks, the contact is dropped: the impulse would be enormous.
#define LEAST_RESPONSE 1e-4f
// Passes over the points of a patch each time it is solved, forward and back by turns.
#define SWEEPS 4
// The points of a patch share a bounce evenly only after several rounds.
#define BOUNCE_ROUNDS 3

#define UNROLL _Pragma("GCC unroll 16")

typedef struct lane_twist {
    nd_lane3 linear, angular;
} lane_twist;

typedef struct twist_pair {
    lane_twist a, b;
} twist_pair;

ND_INLINE void find_rows(float *rows[ND_LANES], void *records, size_t size,
                         const uint32_t *indices) {
    UNROLL for (int i = 0; i < ND_LANES; i++) {
        rows[i] = (float *)((char *)records + indices[i] * size);
    }
}

ND_INLINE lane_twist gather_twist(void *records, size_t size, const uint32_t *slots) {
    float *rows[ND_LANES];
    find_rows(rows, records, size, slots);
    return (lane_twist){nd_gather(rows, 0).xyz,
                        nd_gather(rows, FLOATS(nd_spatial_vector, angular)).xyz};
}

ND_INLINE twist_pair gather_twists(nd_spatial_vector *records, const patch_constraint *c) {
    twist_pair twists = {.b = gather_twist(records, sizeof *records, c->slot_b)};
    if (!c->still_a) {
        twists.a = gather_twist(records, sizeof *records, c->slot_a);
    }
    return twists;
}

// Other threads read the bodies that are not dynamic, so those lanes are written to a spare record.
ND_INLINE void scatter_twist(nd_spatial_vector *records, const uint32_t *slots, uint32_t fixed,
                             lane_twist twist) {
    float *rows[ND_LANES];
    nd_spatial_vector spare;
    UNROLL for (int i = 0; i < ND_LANES; i++) {
        rows[i] = (float *)(fixed >> i & 1 ? &spare : &records[slots[i]]);
    }
    nd_scatter(rows, 0, (nd_lane4){twist.linear, twist.linear.z});
    nd_scatter(rows, FLOATS(nd_spatial_vector, angular),
               (nd_lane4){twist.angular, twist.angular.z});
}

ND_INLINE void scatter_velocities(const nd_contact_job *job, const patch_constraint *c,
                                  const twist_pair *v) {
    if (c->fixed_a != (1u << ND_LANES) - 1) {
        scatter_twist(job->velocities, c->slot_a, c->fixed_a, v->a);
    }
    scatter_twist(job->velocities, c->slot_b, c->fixed_b, v->b);
}

// How fast a point's gap opens, given velocities; or how much it has opened, given displacements.
ND_INLINE nd_lane opening(const patch_constraint *c, const point_constraint *p,
                          const twist_pair *v) {
    return nd_dot3(c->normal, nd_sub3(v->b.linear, v->a.linear)) +
           (nd_dot3(p->turn_b, v->b.angular) - nd_dot3(p->turn_a, v->a.angular));
}

// B gets `linear` and `angular_b`, and A the opposite of `linear` and `angular_a`.
ND_INLINE void apply(const patch_constraint *c, twist_pair *v, nd_lane3 linear, nd_lane3 angular_a,
                     nd_lane3 angular_b) {
    v->a.linear = nd_sub3(v->a.linear, nd_multiply3(linear, c->mass_a));
    v->a.angular = nd_sub3(v->a.angular, nd_sym_apply3(&c->inertia_a, angular_a));
    v->b.linear = nd_add3(v->b.linear, nd_multiply3(linear, c->mass_b));
    v->b.angular = nd_add3(v->b.angular, nd_sym_apply3(&c->inertia_b, angular_b));
}

// Applies an impulse along the normal at each point.
ND_INLINE void push_points(const patch_constraint *c, int points, const nd_lane *impulses,
                           twist_pair *v) {
    nd_lane total = impulses[0];
    nd_lane3 angular_a = nd_scale3(c->points[0].turn_a, total),
             angular_b = nd_scale3(c->points[0].turn_b, total);
    UNROLL for (int i = 1; i < points; i++) {
        total += impulses[i];
        angular_a = nd_add_scaled3(angular_a, c->points[i].turn_a, impulses[i]);
        angular_b = nd_add_scaled3(angular_b, c->points[i].turn_b, impulses[i]);
    }
    apply(c, v, nd_scale3(c->normal, total), angular_a, angular_b);
}

ND_INLINE nd_lane coupling(const patch_constraint *c, int points, int i, int k) {
    int first = i < k ? i : k, apart = i < k ? k - i : i - k;
    return apart == 3 ? c->points[points - 1].coupling[0] : c->points[first].coupling[apart - 1];
}

// What one point asks of a pass. Its impulse should fall by mass * (speed + bias) + give * impulse.
typedef struct point_demand {
    nd_lane mass, bias, give;
} point_demand;

// Solves the points of a patch together, and leaves their new totals in `impulses`. The sweeps run
// forward and back, on the small matrix of couplings and not on the bodies. One sweep alone would
// favour the first point, and a stack would creep toward it.
ND_INLINE void solve_points(const patch_constraint *c, int points, const point_demand *demands,
                            nd_lane *impulses, twist_pair *v) {
    nd_lane speeds[ND_PATCH_POINTS], changes[ND_PATCH_POINTS];
    UNROLL for (int i = 0; i < points; i++) {
        speeds[i] = opening(c, &c->points[i], v) + demands[i].bias;
        changes[i] = nd_lane_of(0);
    }
    UNROLL for (int turn = 0; turn <= SWEEPS * (points - 1); turn++) {
        int lap = points > 1 ? turn % (2 * points - 2) : 0,
            i = lap < points ? lap : 2 * points - 2 - lap;
        // `speeds` leaves out a point's own change, so this is its whole change, not an increment.
        nd_lane change = nd_lane_max(-(demands[i].mass * speeds[i] + demands[i].give * impulses[i]),
                                     -impulses[i]);
        UNROLL for (int k = 0; k < points; k++) {
            if (k != i) {
                speeds[k] += coupling(c, points, i, k) * (change - changes[i]);
            }
        }
        changes[i] = change;
    }
    push_points(c, points, changes, v);
    UNROLL for (int i = 0; i < points; i++) {
        impulses[i] += changes[i];
    }
}

ND_INLINE nd_lane3 along_surface(const patch_constraint *c, const patch_friction *f, nd_lane u,
                                 nd_lane v) {
    return nd_add_scaled3(nd_scale3(f->tangent, u), nd_cross3(c->normal, f->tangent), v);
}

ND_INLINE nd_lane twist_impulse_of(const patch_friction *f, int points) {
    return points > 1 ? f->twist_impulse : nd_lane_of(0);
}

// The change in relative speed along one Jacobian row that a unit impulse along another causes,
// from turning alone.
ND_INLINE nd_lane turning_response(const patch_constraint *c, nd_lane3 a1, nd_lane3 b1, nd_lane3 a2,
                                   nd_lane3 b2) {
    return nd_dot3(a1, nd_sym_apply3(&c->inertia_a, a2)) +
           nd_dot3(b1, nd_sym_apply3(&c->inertia_b, b2));
}

// The same from moving alone, between two directions.
ND_INLINE nd_lane moving_response(const patch_constraint *c, nd_lane3 first, nd_lane3 second) {
    return nd_dot3(first, nd_multiply3(nd_add3(c->mass_a, c->mass_b), second));
}

// Unused lanes repeat the batch's last manifold, and are never written back.
ND_INLINE void find_manifolds(const nd_contact_job *job, const nd_batch *batch,
                              float *rows[ND_LANES]) {
    for (int i = 0; i < ND_LANES; i++) {
        rows[i] =
            (float *)&job
                ->manifolds[job->sorted[batch->first + (i < batch->used ? i : batch->used - 1)]];
    }
}

// Returns the inverse mass without its locks.
ND_INLINE nd_lane load_mass(const nd_contact_job *job, const uint32_t *slots, nd_lane3 *mass,
                            nd_lane_sym3 *inertia) {
    float *rows[ND_LANES];
    find_rows(rows, job->masses, sizeof *job->masses, slots);
    nd_lane4 diagonal = nd_gather(rows, 0), rest = nd_gather(rows, FLOATS(nd_inverse_mass, xy));
    nd_mask locked = (nd_mask)rest.w;
    nd_lane zero = nd_lane_of(0);
    *mass = (nd_lane3){nd_select((locked & 1) == 0, diagonal.w, zero),
                       nd_select((locked & 2) == 0, diagonal.w, zero),
                       nd_select((locked & 4) == 0, diagonal.w, zero)};
    *inertia = (nd_lane_sym3){diagonal.xyz.x, diagonal.xyz.y, diagonal.xyz.z,
                              rest.xyz.x,     rest.xyz.y,     rest.xyz.z};
    return diagonal.w;
}

// Returns the least response that a constraint between these bodies counts as any.
ND_INLINE nd_lane load_bodies(const nd_contact_job *job, const nd_batch *batch,
                              float *const *manifolds, patch_constraint *c) {
    uint32_t unused = ((1u << ND_LANES) - 1) & ~((1u << batch->used) - 1), fixed = unused,
             slots = 0;
    for (int i = 0; i < ND_LANES; i++) {
        const nd_manifold *manifold = (const nd_manifold *)manifolds[i];
        c->slot_a[i] = manifold->own_slot != 0 ? manifold->own_slot : job->slots[manifold->a];
        slots |= c->slot_a[i];
        c->slot_b[i] = job->slots[manifold->b];
        fixed |= (uint32_t)(job->masses[c->slot_a[i]].mass == 0) << i;
    }
    c->still_a = slots == 0;
    c->fixed_a = fixed;
    c->fixed_b = unused;
    nd_lane mass_a = load_mass(job, c->slot_a, &c->mass_a, &c->inertia_a);
    c->grounded = mass_a == 0;
    return LEAST_RESPONSE * (mass_a + load_mass(job, c->slot_b, &c->mass_b, &c->inertia_b));
}

// The speed of an impact is the speed at the start of the tick plus what gravity and forces add
// over the gap: v^2 = u^2 + 2 a s. Leaving that out would make a bounce depend on the tick rate.
static void prepare_bounce(nd_contact_job *job, patch_constraint *c, int points,
                           nd_lane restitution) {
    float *rows_a[ND_LANES], *rows_b[ND_LANES];
    find_rows(rows_a, job->drives, sizeof *job->drives, c->slot_a);
    find_rows(rows_b, job->drives, sizeof *job->drives, c->slot_b);
    twist_pair free = {gather_twist(job->drives, sizeof *job->drives, c->slot_a),
                       gather_twist(job->drives, sizeof *job->drives, c->slot_b)};
    nd_lane push =
        nd_dot3(c->normal, nd_sub3(nd_gather(rows_a, FLOATS(nd_integration_terms, push)).xyz,
                                   nd_gather(rows_b, FLOATS(nd_integration_terms, push)).xyz));
    for (int i = 0; i < points; i++) {
        point_constraint *p = &c->points[i];
        nd_lane approach = -opening(c, p, &free) - push;
        nd_lane squared = approach * approach + 2 * push * job->inverse_substep * p->gap;
        nd_mask hard = (approach > BOUNCE_SPEED) & (squared > 0);
        p->bounce = -restitution * nd_lane_sqrt(nd_select(hard, squared, nd_lane_of(0)));
        c->bounces |= nd_any(p->bounce < 0);
    }
    if (c->bounces) {
        atomic_store_explicit(&job->bounces, true, memory_order_relaxed);
    }
}

ND_INLINE void prepare_friction(const patch_constraint *c, patch_friction *f, int points,
                                nd_lane4 last_impulse, nd_lane least) {
    nd_lane3 n = c->normal;
    nd_lane zero = nd_lane_of(0);
    nd_mask mostly_x = n.x * n.x > 0.25f;
    nd_lane3 across = {nd_select(mostly_x, n.y, zero), nd_select(mostly_x, -n.x, n.z),
                       nd_select(mostly_x, zero, -n.y)};
    nd_lane3 u = nd_scale3(across, 1 / nd_lane_sqrt(nd_dot3(across, across))), v = nd_cross3(n, u);
    f->tangent = u;

    nd_lane3 ua = nd_cross3(f->arm_a, u), ub = nd_cross3(f->arm_b, u);
    nd_lane3 va = nd_cross3(f->arm_a, v), vb = nd_cross3(f->arm_b, v);
    nd_lane uu = least + moving_response(c, u, u) + turning_response(c, ua, ub, ua, ub);
    nd_lane vv = least + moving_response(c, v, v) + turning_response(c, va, vb, va, vb);
    nd_lane uv = moving_response(c, u, v) + turning_response(c, ua, ub, va, vb);
    nd_lane inverse = nd_lane_inverse(uu * vv - uv * uv);
    f->slide_mass[0] = vv * inverse;
    f->slide_mass[1] = -uv * inverse;
    f->slide_mass[2] = uu * inverse;
    f->slide_impulse[0] = nd_dot3(last_impulse.xyz, u);
    f->slide_impulse[1] = nd_dot3(last_impulse.xyz, v);
    if (points > 1) {
        f->twist_mass = nd_lane_inverse(turning_response(c, n, n, n, n));
        f->twist_impulse = last_impulse.w;
    }
}

// The middle of the points that are touching, relative to B's centre.
ND_INLINE nd_lane3 find_middle(const nd_lane4 *anchors, int points) {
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
        nd_lane weight = nd_lane_max(1 - farther * (1 / FRICTION_REACH), nd_lane_of(0));
        sum = nd_add_scaled3(sum, anchors[i].xyz, weight);
        total += weight;
    }
    return nd_scale3(sum, 1 / total);
}

ND_INLINE void prepare(nd_contact_job *job, const nd_batch *batch, patch_constraint *c,
                       patch_friction *f, int points) {
    float *rows[ND_LANES];
    find_manifolds(job, batch, rows);
    nd_lane least = load_bodies(job, batch, rows, c);
    nd_lane4 normal = nd_gather(rows, FLOATS(nd_manifold, normal));
    nd_lane4 offset = nd_gather(rows, FLOATS(nd_manifold, offset));
    nd_lane4 last = nd_gather(rows, FLOATS(nd_manifold, impulses));
    nd_lane impulses[ND_PATCH_POINTS] = {last.xyz.x, last.xyz.y, last.xyz.z, last.w};
    c->normal = normal.xyz;
    f->friction = normal.w;
    f->pushed = nd_lane_of(0);
    nd_lane moving = moving_response(c, c->normal, c->normal);

    nd_lane4 anchors[ND_PATCH_POINTS];
    for (int i = 0; i < points; i++) {
        anchors[i] = nd_gather(rows, FLOATS(nd_manifold, points) + 4 * i);
    }
    f->arm_b = find_middle(anchors, points);
    f->arm_a = nd_add3(f->arm_b, offset.xyz);
    for (int i = 0; i < points; i++) {
        point_constraint *p = &c->points[i];
        p->turn_a = nd_cross3(nd_add3(anchors[i].xyz, offset.xyz), c->normal);
        p->turn_b = nd_cross3(anchors[i].xyz, c->normal);
        nd_lane response = moving + turning_response(c, p->turn_a, p->turn_b, p->turn_a, p->turn_b);
        p->mass = nd_select(response > least, nd_lane_inverse(response), nd_lane_of(0));
        p->impulse = impulses[i];
        f->first_gaps[i] = p->gap = anchors[i].w;
        if (points > 1) {
            nd_lane3 outward = nd_sub3(anchors[i].xyz, f->arm_b);
            f->levers[i] = nd_lane_sqrt(nd_dot3(outward, outward));
        }
    }
    UNROLL for (int i = 0; i < points; i++) {
        UNROLL for (int k = i + 1; k < points; k++) {
            const point_constraint *p = &c->points[i], *q = &c->points[k];
            c->points[k - i == 3 ? k : i].coupling[(k - i - 1) % 2] =
                moving + turning_response(c, q->turn_a, q->turn_b, p->turn_a, p->turn_b);
        }
    }
    prepare_friction(c, f, points, nd_gather(rows, FLOATS(nd_manifold, friction_impulse)), least);
    c->bounces = false;
    if (nd_any(offset.w > 0)) {
        prepare_bounce(job, c, points, offset.w);
    }
}

ND_INLINE void warm_start(const nd_contact_job *job, const patch_constraint *c,
                          const patch_friction *f, int points) {
    nd_lane3 linear = along_surface(c, f, f->slide_impulse[0], f->slide_impulse[1]);
    nd_lane3 twist = nd_scale3(c->normal, twist_impulse_of(f, points));
    nd_lane3 angular_a = nd_add3(nd_cross3(f->arm_a, linear), twist);
    nd_lane3 angular_b = nd_add3(nd_cross3(f->arm_b, linear), twist);
    for (int i = 0; i < points; i++) {
        const point_constraint *p = &c->points[i];
        linear = nd_add_scaled3(linear, c->normal, p->impulse);
        angular_a = nd_add_scaled3(angular_a, p->turn_a, p->impulse);
        angular_b = nd_add_scaled3(angular_b, p->turn_b, p->impulse);
    }
    twist_pair v = gather_twists(job->velocities, c);
    apply(c, &v, linear, angular_a, angular_b);
    scatter_velocities(job, c, &v);
}

ND_INLINE void press_points(patch_constraint *c, int points, const point_demand *demands,
                            twist_pair *v) {
    nd_lane impulses[ND_PATCH_POINTS];
    UNROLL for (int i = 0; i < points; i++) {
        impulses[i] = c->points[i].impulse;
    }
    solve_points(c, points, demands, impulses, v);
    UNROLL for (int i = 0; i < points; i++) {
        point_constraint *p = &c->points[i];
        p->impulse = impulses[i];
        if (c->bounces) {
            p->bounce = nd_select((p->impulse > 0) & (p->bounce < 0), -p->bounce, p->bounce);
        }
    }
}

ND_INLINE void solve_friction(const patch_constraint *c, patch_friction *f, twist_pair *v,
                              int points) {
    nd_lane pressure = c->points[0].impulse;
    if (points > 1) {
        nd_lane torque = pressure * f->levers[0];
        for (int i = 1; i < points; i++) {
            pressure += c->points[i].impulse;
            torque += c->points[i].impulse * f->levers[i];
        }
        nd_lane most = f->friction * torque;
        nd_lane wanted = f->twist_impulse -
                         f->twist_mass * nd_dot3(c->normal, nd_sub3(v->b.angular, v->a.angular));
        nd_lane total = nd_lane_min(nd_lane_max(wanted, -most), most);
        nd_lane3 twist = nd_scale3(c->normal, total - f->twist_impulse);
        f->twist_impulse = total;
        v->a.angular = nd_sub3(v->a.angular, nd_sym_apply3(&c->inertia_a, twist));
        v->b.angular = nd_add3(v->b.angular, nd_sym_apply3(&c->inertia_b, twist));
    }

    f->pushed += pressure;

    nd_lane3 slip = nd_sub3(nd_add3(v->b.linear, nd_cross3(v->b.angular, f->arm_b)),
                            nd_add3(v->a.linear, nd_cross3(v->a.angular, f->arm_a)));
    nd_lane slip_u = nd_dot3(slip, f->tangent),
            slip_v = nd_dot3(slip, nd_cross3(c->normal, f->tangent));
    nd_lane total_u = f->slide_impulse[0] - (f->slide_mass[0] * slip_u + f->slide_mass[1] * slip_v);
    nd_lane total_v = f->slide_impulse[1] - (f->slide_mass[1] * slip_u + f->slide_mass[2] * slip_v);
    // Coulomb's cone: the impulse is at most friction times the pressure, in any direction.
    nd_lane size = nd_lane_sqrt(total_u * total_u + total_v * total_v);
    nd_lane share =
        nd_lane_min(f->friction * pressure / nd_lane_max(size, nd_lane_of(1e-20f)), nd_lane_of(1));
    total_u *= share;
    total_v *= share;
    nd_lane3 linear =
        along_surface(c, f, total_u - f->slide_impulse[0], total_v - f->slide_impulse[1]);
    f->slide_impulse[0] = total_u;
    f->slide_impulse[1] = total_v;
    apply(c, v, linear, nd_cross3(f->arm_a, linear), nd_cross3(f->arm_b, linear));
}

// A point that is still apart may close its gap in this substep and no more. One that overlaps is a
// stiff, heavily damped spring.
ND_INLINE void solve(const nd_contact_job *job, patch_constraint *c, int points) {
    nd_mask grounded = c->grounded;
    nd_softness ground = job->against_ground, loose = job->between_bodies;
    nd_lane bias_rate =
        nd_select(grounded, nd_lane_of(ground.bias_rate), nd_lane_of(loose.bias_rate));
    nd_lane mass_scale =
        nd_select(grounded, nd_lane_of(ground.mass_scale), nd_lane_of(loose.mass_scale));
    nd_lane impulse_scale =
        nd_select(grounded, nd_lane_of(ground.impulse_scale), nd_lane_of(loose.impulse_scale));
    point_demand demands[ND_PATCH_POINTS];
    UNROLL for (int i = 0; i < points; i++) {
        const point_constraint *p = &c->points[i];
        nd_mask apart = p->gap > 0;
        nd_lane push = nd_lane_max(p->gap * bias_rate, nd_lane_of(-MAX_PUSH_SPEED));
        demands[i] = (point_demand){nd_select(apart, p->mass, p->mass * mass_scale),
                                    nd_select(apart, p->gap * job->inverse_substep, push),
                                    nd_select(apart, nd_lane_of(0), impulse_scale)};
    }
    twist_pair v = gather_twists(job->velocities, c);
    press_points(c, points, demands, &v);
    scatter_velocities(job, c, &v);
}

// Friction is solved here alone. Solved against the springs too, it keeps tall piles trembling.
ND_INLINE void relax(const nd_contact_job *job, patch_constraint *c, patch_friction *f,
                     int points) {
    twist_pair moved = gather_twists(job->displacements, c);
    point_demand demands[ND_PATCH_POINTS];
    UNROLL for (int i = 0; i < points; i++) {
        point_constraint *p = &c->points[i];
        p->gap = f->first_gaps[i] + opening(c, p, &moved);
        demands[i] = (point_demand){
            .mass = p->mass, .bias = nd_lane_max(p->gap, nd_lane_of(0)) * job->inverse_substep};
    }
    twist_pair v = gather_twists(job->velocities, c);
    press_points(c, points, demands, &v);
    solve_friction(c, f, &v, points);
    scatter_velocities(job, c, &v);
}

// Unused lanes have done the same sums as the lane they repeat, so they may store over it.
ND_INLINE void save(const nd_contact_job *job, const nd_batch *batch, const patch_constraint *c,
                    const patch_friction *f, int points) {
    float *rows[ND_LANES];
    find_manifolds(job, batch, rows);
    nd_lane impulses[ND_PATCH_POINTS] = {0};
    for (int i = 0; i < points; i++) {
        impulses[i] = c->points[i].impulse;
        for (int lane = 0; lane < ND_LANES; lane++) {
            ((nd_manifold *)rows[lane])->points[i].gap = c->points[i].gap[lane];
        }
    }
    nd_scatter(rows, FLOATS(nd_manifold, impulses),
               (nd_lane4){{impulses[0], impulses[1], impulses[2]}, impulses[3]});
    nd_scatter(rows, FLOATS(nd_manifold, friction_impulse),
               (nd_lane4){along_surface(c, f, f->slide_impulse[0], f->slide_impulse[1]),
                          twist_impulse_of(f, points)});
}

// These impulses are not saved: the next tick must not start by bouncing again.
ND_INLINE void bounce(const nd_contact_job *job, patch_constraint *c, patch_friction *f,
                      int points) {
    point_demand demands[ND_PATCH_POINTS];
    UNROLL for (int i = 0; i < points; i++) {
        const point_constraint *p = &c->points[i];
        demands[i] = (point_demand){.mass = nd_select(p->bounce > 0, p->mass, nd_lane_of(0)),
                                    .bias = -p->bounce};
    }
    twist_pair v = gather_twists(job->velocities, c);
    nd_lane impulses[ND_PATCH_POINTS] = {0};
    for (int round = 0; round < (points > 1 ? BOUNCE_ROUNDS : 1); round++) {
        solve_points(c, points, demands, impulses, &v);
    }
    f->pushed += (impulses[0] + impulses[1]) + (impulses[2] + impulses[3]);
    scatter_velocities(job, c, &v);
}

// `points` is a constant at each call, so that the loops over points unroll.
ND_INLINE void run_batch(nd_contact_job *job, const nd_batch *batch, int points) {
    patch_constraint *c = constraint_of(job, batch);
    patch_friction *f = friction_of(job, batch);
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
        relax(job, c, f, points);
        if (job->stage == ND_STAGE_FINISH) {
            save(job, batch, c, f, points);
        }
        break;
    case ND_STAGE_RESTITUTION:
        if (c->bounces) {
            bounce(job, c, f, points);
        }
        break;
    }
    for (int i = 0; job->pushes && job->stage >= ND_STAGE_FINISH && i < batch->used; i++) {
        job->pushes[job->sorted[batch->first + i]] = f->pushed[i];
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
