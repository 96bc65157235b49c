// Each substep places the contact points afresh, applies the last substep's forces as a warm start,
// and then corrects those in one pass: first the struts, and then the tyres.
//
// A stiff correction is applied at once, so that the next wheel sees it (Gauss-Seidel). Soft ones
// are applied together at the end of the pass (Jacobi). The left wheels then get exactly what the
// right ones do, and a fast car holds its line.
#include "wheel_solver.h"

#include "drivetrain_step.h"
#include "tyre.h"
#include "wheel_cast.h"

// The fraction of its spin that a wheel in the air loses each second, to its bearing.
#define BEARING_DRAG 0.2f
// A hull does not sleep while the tread of a wheel moves faster than this, in m/s.
#define REST_TREAD_SPEED 0.05f

// The hull while its wheels are solved. Its mass counts as 1.
typedef struct hull_motion {
    nd_vec3 linear, angular;
    nd_vec3 impulse, angular_impulse; // The sums of what has not been applied yet.
    float max_rigidity;               // The most for which that is stable: see nd_wheel_contact.
    nd_vec3 free_axes; // 1 on each axis along which the hull can move, and 0 on the others.
    nd_sym3 inverse_inertia;
    nd_spatial_vector displacement;
    nd_workspace *work;
    const uint32_t *slots;
} hull_motion;

static hull_motion load_hull(nd_tick tick, const nd_hull *hull) {
    uint32_t body = hull->body, slot = tick.scene->slots.items[body];
    const nd_inverse_mass *m = &tick.work->masses.items[slot];
    const nd_spatial_vector *velocity = &tick.work->velocities.items[slot];
    return (hull_motion){velocity->linear,
                         velocity->angular,
                         ND_ZERO,
                         ND_ZERO,
                         hull->on_dynamic_ground ? 0 : 1 / (float)hull->count,
                         nd_zero_locked_axes(nd_splat(1), (uint8_t)m->locked),
                         nd_sym_scale((nd_sym3){m->xx, m->yy, m->zz, m->xy, m->xz, m->yz},
                                      tick.scene->bodies.items[body].mass),
                         tick.work->displacements.items[slot],
                         tick.work,
                         tick.scene->slots.items};
}

// The change goes into the free velocity too. The next substep would otherwise take it for the
// effect of a contact, and apply it again.
static void change_velocity(nd_workspace *work, uint32_t slot, nd_vec3 linear, nd_vec3 angular) {
    nd_spatial_vector *velocity = &work->velocities.items[slot],
                      *unconstrained = &work->integration.items[slot].free_velocity;
    velocity->linear = nd_add(velocity->linear, linear);
    velocity->angular = nd_add(velocity->angular, angular);
    unconstrained->linear = nd_add(unconstrained->linear, linear);
    unconstrained->angular = nd_add(unconstrained->angular, angular);
}

// Returns the motion of the hull's contact point relative to the ground's. The motions are both
// velocities, or both displacements, and `of_slots` has the ground's.
ND_INLINE nd_vec3 relative_motion(const hull_motion *hull, const nd_wheel_contact *contact,
                                  nd_vec3 linear, nd_vec3 angular,
                                  const nd_spatial_vector *of_slots) {
    nd_vec3 turning = nd_cross(angular, contact->arm);
    if (contact->ground_moves) {
        const nd_spatial_vector *ground = &of_slots[hull->slots[contact->ground]];
        linear = nd_sub(linear, ground->linear);
        turning = nd_sub(turning, nd_cross(ground->angular, contact->ground_arm));
    }
    return nd_add(linear, turning);
}

ND_INLINE nd_vec3 contact_velocity(const hull_motion *hull, const nd_wheel_contact *contact) {
    return relative_motion(hull, contact, hull->linear, hull->angular,
                           hull->work->velocities.items);
}

ND_INLINE nd_vec3 contact_displacement(const hull_motion *hull, const nd_wheel_contact *contact) {
    return relative_motion(hull, contact, hull->displacement.linear, hull->displacement.angular,
                           hull->work->displacements.items);
}

static nd_spatial_vector ground_response(const hull_motion *hull, const nd_wheel_contact *contact,
                                         nd_vec3 impulse) {
    impulse = nd_scale(impulse, contact->reaction);
    return nd_velocity_change(&hull->work->masses.items[hull->slots[contact->ground]], impulse,
                              nd_cross(contact->ground_arm, impulse));
}

ND_INLINE void apply_impulses(hull_motion *hull) {
    nd_vec3 impulse = hull->impulse, free_axes = hull->free_axes;
    hull->linear = nd_add(hull->linear, (nd_vec3){impulse.x * free_axes.x, impulse.y * free_axes.y,
                                                  impulse.z * free_axes.z});
    hull->angular =
        nd_add(hull->angular, nd_sym_apply(&hull->inverse_inertia, hull->angular_impulse));
    hull->impulse = hull->angular_impulse = ND_ZERO;
}

ND_INLINE void store_hull(hull_motion *motion, const nd_hull *hull) {
    uint32_t slot = motion->slots[hull->body];
    const nd_spatial_vector *before = &motion->work->velocities.items[slot];
    apply_impulses(motion);
    change_velocity(motion->work, slot, nd_sub(motion->linear, before->linear),
                    nd_sub(motion->angular, before->angular));
}

// Dynamic ground feels the impulse at once, and the hull at the next apply_impulses.
ND_INLINE void add_impulse(hull_motion *hull, const nd_wheel_contact *contact, nd_vec3 impulse) {
    hull->impulse = nd_add(hull->impulse, impulse);
    hull->angular_impulse = nd_add(hull->angular_impulse, nd_cross(contact->arm, impulse));
    if (contact->reaction > 0) {
        nd_spatial_vector change = ground_response(hull, contact, nd_negate(impulse));
        change_velocity(hull->work, hull->slots[contact->ground], change.linear, change.angular);
    }
}

ND_INLINE void correct(hull_motion *hull, const nd_wheel_contact *contact, nd_vec3 impulse) {
    add_impulse(hull, contact, impulse);
    if (contact->rigidity >= hull->max_rigidity) {
        apply_impulses(hull);
    }
}

// Returns the change in the contact's velocity for a unit impulse in a direction.
ND_INLINE nd_vec3 response_to(const hull_motion *hull, nd_wheel_contact *contact,
                              nd_vec3 direction) {
    nd_vec3 turn = nd_sym_apply(&hull->inverse_inertia, nd_cross(contact->arm, direction)),
            response = nd_add(direction, nd_cross(turn, contact->arm));
    if (contact->reaction > 0) {
        nd_spatial_vector change = ground_response(hull, contact, direction);
        nd_vec3 of_ground = nd_add(change.linear, nd_cross(change.angular, contact->ground_arm));
        contact->ground_response = nd_max(contact->ground_response, nd_dot(of_ground, direction));
        response = nd_add(response, of_ground);
    }
    return response;
}

// The responses only set how fast the passes converge, so those of the first substep serve for all.
static void measure_responses(const hull_motion *hull, nd_wheel_contact *contact) {
    contact->ground_response = 0;
    nd_vec3 forward = response_to(hull, contact, contact->forward);
    contact->normal_response = nd_dot(response_to(hull, contact, contact->normal), contact->normal);
    contact->tyre_response[0] = nd_dot(forward, contact->forward);
    contact->tyre_response[1] = nd_dot(response_to(hull, contact, contact->right), contact->right);
    contact->tyre_response[2] = nd_dot(forward, contact->right);
}

// Compresses a strut by as much as the bodies closed in the last substep. Where a contact or a
// joint moved the tyre otherwise than its own solve expected, the carcass takes up the difference,
// so that a parked wheel cannot creep.
ND_INLINE void follow_motion(const hull_motion *hull, const nd_wheel_contact *contact,
                             float substep) {
    nd_wheel_record *wheel = contact->wheel;
    nd_vec3 moved = nd_sub(contact_displacement(hull, contact), contact->displacement);
    wheel->compression +=
        (contact->rise * substep - nd_dot(moved, contact->normal)) / contact->cosine;
    nd_tyre *tyre = &wheel->tyre;
    moved = nd_add_scaled(moved, contact->belt_velocity, -substep);
    tyre->spring[0] +=
        contact->carcass * (nd_dot(moved, contact->forward) - tyre->speed[0] * substep);
    tyre->spring[1] +=
        contact->carcass * (nd_dot(moved, contact->right) - tyre->speed[1] * substep);
}

static nd_vec3 turn_by(nd_vec3 vector, nd_vec3 rotation) {
    return nd_rotate(nd_quat_add_rotation(ND_IDENTITY, rotation), vector);
}

// Places a contact as it will be halfway through the substep. A wheel that is held to turning
// ground then moves along a chord of its circle, and does not spiral out along tangents.
ND_INLINE void place_contact(const hull_motion *hull, const nd_mat3 *axes, nd_vec3 center,
                             nd_wheel_contact *contact, nd_substep substep) {
    const nd_wheel_record *wheel = contact->wheel;
    const nd_wheel_settings *settings = &wheel->settings;
    float progress = ((float)substep.index + 0.5f) / (float)substep.count - 0.5f;
    nd_vec3 normal = nd_add_scaled(contact->middle_normal, contact->normal_change, progress),
            from_ground = ND_ZERO;
    if (contact->ground_moves) {
        uint32_t slot = hull->slots[contact->ground];
        const nd_spatial_vector *moved = &hull->work->displacements.items[slot];
        from_ground =
            nd_add(contact->from_ground, nd_sub(hull->displacement.linear, moved->linear));
        if (contact->ground_turns) {
            nd_vec3 turn = nd_scale(hull->work->velocities.items[slot].angular, substep.length / 2);
            normal = turn_by(normal, nd_add(moved->angular, turn));
            from_ground = nd_add(from_ground, nd_cross(turn, from_ground));
        }
    }
    nd_wheel_shape shape = {nd_apply(axes, wheel->strut), nd_apply(axes, wheel->axle),
                            settings->radius, wheel->half_width};
    contact->normal = normal = nd_normalize_or(normal, shape.strut);
    contact->cosine = nd_max(nd_dot(normal, shape.strut), ND_MIN_STRUT_COSINE);
    contact->forward = nd_normalize_or(nd_cross(normal, shape.axle), ND_ZERO);
    contact->right = nd_cross(contact->forward, normal);
    nd_vec3 hub = nd_add_scaled(nd_apply(axes, nd_sub(settings->at, center)), shape.strut,
                                wheel->compression);
    contact->arm = nd_sub(hub, nd_contact_to_hub(&shape, normal));
    contact->ground_arm = nd_add(from_ground, contact->arm);
    contact->displacement = contact_displacement(hull, contact);
}

ND_INLINE nd_vec3 tyre_impulse(const nd_wheel_contact *contact, float along, float across) {
    return nd_add_scaled(nd_scale(contact->forward, along), contact->right, across);
}

ND_INLINE nd_vec3 whole_impulse(const nd_wheel_contact *contact) {
    return nd_add_scaled(tyre_impulse(contact, contact->impulse[0], contact->impulse[1]),
                         contact->normal, contact->load);
}

static void begin_tick(nd_wheel_contact *contact) {
    nd_wheel_record *wheel = contact->wheel;
    wheel->previous_compression =
        wheel->is_placed ? wheel->compression : contact->start_compression;
    wheel->compression = contact->start_compression;
    wheel->mean_load = 0;
    wheel->mean_force = ND_ZERO;
    contact->load = 0;
}

void nd_warm_start_wheels(nd_tick tick, const nd_hull *hull, nd_substep substep) {
    const nd_rigid_body *body = &tick.scene->bodies.items[hull->body];
    hull_motion motion = load_hull(tick, hull);
    nd_mat3 axes = nd_matrix(nd_quat_add_rotation(
        body->pose.rotation,
        nd_add_scaled(motion.displacement.angular, motion.angular, substep.length / 2)));
    for (nd_wheel_contact *contact = hull->contacts; contact < hull->contacts + hull->count;
         contact++) {
        const nd_wheel_record *wheel = contact->wheel;
        contact->torque = nd_clamp(wheel->settings.torque * body->inverse_mass,
                                   -ND_MAX_SPECIFIC_TORQUE, ND_MAX_SPECIFIC_TORQUE);
        if (substep.index == 0) {
            begin_tick(contact);
        }
        if (contact->ground == ND_NONE) {
            continue;
        }
        if (substep.index > 0) {
            follow_motion(&motion, contact, substep.length);
        }
        place_contact(&motion, &axes, body->local_center, contact, substep);
        if (substep.index == 0) {
            measure_responses(&motion, contact);
        }
        contact->load = wheel->last_load * substep.length;
        contact->impulse[0] = wheel->tyre.force[0] * substep.length;
        contact->impulse[1] = wheel->tyre.force[1] * substep.length;
        add_impulse(&motion, contact, whole_impulse(contact));
    }
    store_hull(&motion, hull);
}

ND_INLINE void solve_strut(hull_motion *hull, nd_wheel_contact *contact, float substep) {
    float opposite = contact->bar > 0 ? nd_max(contact->opposite->compression, 0) : 0,
          velocity = nd_dot(contact_velocity(hull, contact), contact->normal) - contact->rise,
          load = nd_solve_suspension(contact, velocity, opposite, substep);
    correct(hull, contact, nd_scale(contact->normal, load - contact->load));
    contact->load = load;
}

// Turns a wheel that has no grip on anything.
static void spin_freely(nd_wheel_contact *contact, float brake, float substep) {
    nd_wheel_record *wheel = contact->wheel;
    float spin =
              wheel->tyre.spin + (contact->torque + wheel->transfer) * substep / contact->inertia,
          slowing = brake * substep / contact->inertia + fabsf(spin) * BEARING_DRAG * substep;
    // Traction control holds such a wheel to the speed that it had.
    if (wheel->settings.traction_control && fabsf(spin) > fabsf(wheel->tyre.spin)) {
        float slowest = ND_MIN_SLIP_SPEED / wheel->settings.radius,
              limit = nd_max(fabsf(wheel->tyre.spin), slowest);
        spin = nd_clamp(spin, -limit, limit);
    }
    wheel->tyre = (nd_tyre){.spin = spin - nd_clamp(spin, -slowing, slowing)};
    contact->impulse[0] = contact->impulse[1] = contact->carcass = 0;
}

ND_INLINE void solve_wheel(hull_motion *hull, nd_wheel_contact *contact, float brake,
                           float substep) {
    nd_wheel_record *wheel = contact->wheel;
    if (contact->ground == ND_NONE) {
        spin_freely(contact, brake, substep);
        return;
    }
    float along = contact->impulse[0], across = contact->impulse[1];
    nd_vec3 velocity = nd_sub(contact_velocity(hull, contact), contact->belt_velocity);
    float speed = nd_dot(velocity, contact->forward);
    if (contact->load > 0 && wheel->starts_rolling) {
        wheel->starts_rolling = false;
        wheel->tyre.spin = speed / wheel->settings.radius;
    }
    if (contact->load * contact->friction > ND_MIN_TYRE_IMPULSE) {
        nd_solve_tyre(contact, speed, nd_dot(velocity, contact->right), brake, substep);
    } else {
        spin_freely(contact, brake, substep);
        wheel->tyre.speed[0] = speed;
        wheel->tyre.speed[1] = nd_dot(velocity, contact->right);
    }
    correct(hull, contact,
            tyre_impulse(contact, contact->impulse[0] - along, contact->impulse[1] - across));
    wheel->mean_load += contact->load;
    wheel->mean_force = nd_add(wheel->mean_force, whole_impulse(contact));
}

void nd_solve_wheels(const nd_wheel_store *store, nd_tick tick, const nd_hull *hull,
                     nd_substep substep) {
    const nd_rigid_body *body = &tick.scene->bodies.items[hull->body];
    nd_wheel_contact *end = hull->contacts + hull->count;
    hull_motion motion = load_hull(tick, hull);
    for (nd_wheel_contact *contact = hull->contacts; contact < end; contact++) {
        if (contact->ground != ND_NONE) {
            solve_strut(&motion, contact, substep.length);
        }
    }
    apply_impulses(&motion);
    nd_run_engines(store, hull, body->inverse_mass, substep.length);
    for (nd_wheel_contact *contact = hull->contacts; contact < end; contact++) {
        nd_wheel_record *wheel = contact->wheel;
        solve_wheel(&motion, contact,
                    nd_min(wheel->settings.brake * body->inverse_mass, ND_MAX_SPECIFIC_TORQUE),
                    substep.length);
        float top_spin = (float)ND_MAX_SPEED / wheel->settings.radius;
        wheel->tyre.spin = nd_clamp(wheel->tyre.spin, -top_spin, top_spin);
        wheel->angle += wheel->tyre.spin * substep.length;
        wheel->last_load = contact->load / substep.length;
    }
    nd_solve_differentials(store, hull, substep.length);
    store_hull(&motion, hull);
}

void nd_finish_wheels(nd_tick tick, nd_hull *hull, float substep) {
    const nd_scene *scene = tick.scene;
    hull_motion motion = load_hull(tick, hull);
    float inverse_mass = scene->bodies.items[hull->body].inverse_mass;
    hull->stays_awake = false;
    for (uint32_t i = 0; i < hull->count; i++) {
        const nd_wheel_contact *contact = &hull->contacts[i];
        nd_wheel_record *wheel = contact->wheel;
        wheel->is_placed = true;
        wheel->found_ground = contact->found_ground;
        wheel->normal = contact->found_ground ? contact->end_normal : ND_ZERO;
        if (contact->ground == ND_NONE) {
            wheel->compression = contact->end_compression;
        } else {
            follow_motion(&motion, contact, substep);
            if (contact->ground_turns) {
                uint32_t slot = motion.slots[contact->ground];
                wheel->normal =
                    turn_by(wheel->normal, tick.work->displacements.items[slot].angular);
            }
        }
        bool grounded =
            contact->ground != ND_NONE && (wheel->mean_load > 0 || wheel->compression > 0);
        wheel->ground = nd_handle_of(scene, grounded ? contact->ground : ND_NONE);
        wheel->ground_subshape = grounded ? contact->subshape : 0;
        wheel->mean_load /= scene->dt;
        wheel->mean_force = nd_scale(wheel->mean_force, 1 / scene->dt);
        wheel->angle -= 2 * (float)ND_PI * floorf(wheel->angle / (2 * (float)ND_PI));
        hull->stays_awake |= fabsf(wheel->tyre.spin) * wheel->settings.radius > REST_TREAD_SPEED ||
                             fabsf(contact->torque) > wheel->settings.brake * inverse_mass ||
                             (grounded && !nd_is_zero(contact->belt_velocity));
    }
}
