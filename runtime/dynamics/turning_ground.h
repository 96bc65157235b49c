// Decides which contacts must follow the rotation of a body through the tick: see
// contact_turning.h.
#ifndef ND_TURNING_GROUND_H
#define ND_TURNING_GROUND_H

#include "scene.h"

// A body that turns at w rad/s and carries another round at v m/s makes it creep by about w v for
// each second of a tick's length. Below this value of w v, in m/s^2, that is too little to matter.
#define ND_MIN_TURNING_ACCELERATION 2e-4f
// The series that follow a rotation hold up to this many radians in a substep.
#define ND_MAX_SUBSTEP_TURN 0.3f
// Two bodies turn together if their angular velocities differ by less than this fraction of A's.
#define ND_SHARED_SPIN_TOLERANCE 0.2f
// B must also slide less than this fraction of A's radius in a tick. A contact that turns with A
// has no edge, and would sling B on after it had left the tip of a bat.
#define ND_MAX_SHARED_SLIDE 0.1f
// A dynamic body counts as ground for another from this ratio of masses up.
#define ND_GROUND_MASS_RATIO 8.0f

// Whether a pair's body A is so much heavier than B that B hardly moves it.
static inline bool nd_is_ground_for(const nd_rigid_body *a, const nd_rigid_body *b) {
    return !nd_is_dynamic(a) || a->mass >= ND_GROUND_MASS_RATIO * b->mass;
}

static inline nd_turning nd_turning_of(const nd_scene *scene, const nd_rigid_body *a,
                                       const nd_rigid_body *b) {
    nd_vec3 spin = a->velocity.angular;
    float squared = nd_length_squared(spin);
    if (squared == 0) {
        return ND_TURNING_NONE;
    }
    bool together =
        nd_distance_squared(spin, b->velocity.angular) <
            ND_SHARED_SPIN_TOLERANCE * ND_SHARED_SPIN_TOLERANCE * squared &&
        nd_length(nd_sub(b->velocity.linear, nd_point_velocity(a, b->pose.position))) * scene->dt <
            ND_MAX_SHARED_SLIDE * a->settings.shape->outer_radius;
    if ((!together && !nd_is_ground_for(a, b)) ||
        squared * nd_distance_squared(a->velocity.linear, b->velocity.linear) <
            ND_MIN_TURNING_ACCELERATION * ND_MIN_TURNING_ACCELERATION ||
        sqrtf(squared) * scene->substep > ND_MAX_SUBSTEP_TURN) {
        return ND_TURNING_NONE;
    }
    return together ? ND_TURNING_TOGETHER : ND_TURNING_GROUND;
}

// Returns how far A's rotation carries B's centre in a tick. Between bodies that turn together,
// that part of the travel closes no gap.
static inline nd_vec3 nd_carried_travel(const nd_scene *scene, const nd_rigid_body *a,
                                        const nd_rigid_body *b) {
    return nd_cross(nd_scale(a->velocity.angular, scene->dt),
                    nd_displacement(a->pose.position, b->pose.position));
}

#endif
