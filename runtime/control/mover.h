// A character part-way through a tick, and the bodies around it as they will be at that moment.
//
// A tick is planned before the solver runs, in strides short enough that nothing can be passed
// through. Other bodies are where their velocities will take them. A mover writes only to itself.
#ifndef ND_MOVER_H
#define ND_MOVER_H

#include "crowd.h"
#include "gravity.h"
#include "piece_search.h"
#include "vicinity.h"

// The probe is narrower than the capsule by this much, in metres, so that it never catches a wall
// that the capsule rests against. Overlaps up to this deep are left alone.
#define ND_SKIN 5e-4f

// A contact more than about 10 degrees from its face's normal is on an edge.
#define ND_SAME_FACE 0.985f

// Flimsy ground speeds a character up by no more than this, in m/s^2.
#define ND_FLIMSY_GRIP 15.0f

// An impulse for a dynamic body, to be applied before the solver runs.
typedef struct nd_shove {
    uint32_t body;
    nd_vec3 impulse;
    nd_vec3 arm;       // From its centre.
    nd_velocity saved; // Its velocity before that.
} nd_shove;

#define ND_MAX_SHOVES 4

typedef struct nd_mover {
    const nd_scene *scene;
    const nd_sky *sky;
    nd_character self;
    nd_point foot;
    nd_quat rotation;
    nd_vec3 velocity; // Relative to `self.frame`.
    nd_pull pull;
    nd_vec3 gravity; // The same, with its `gravity_scale`.
    float time;      // Since the poses in the scene held.
    nd_vec3 carried; // How far the frame has moved in that time.

    const nd_vicinity *vicinity; // NULL once the bodies have moved.
    nd_mesh_memo *ground_memo;

    // What has happened so far.
    bool jumped, landed;
    float landing_speed;
    nd_body landed_on;
    uint32_t crusher; // A body, or ND_NONE.
    nd_shove shoves[ND_MAX_SHOVES];
    int shove_count;
} nd_mover;

// How a character treats a body.
typedef enum nd_heft {
    ND_SOLID, // Static or kinematic, or dynamic and underfoot: the character gives way to it.
    ND_HEAVY, // Dynamic. It can be climbed, and pushed.
    ND_LIGHT, // Dynamic, light and not jointed; or another character. It is pushed and not climbed.
} nd_heft;

nd_heft nd_heft_of(const nd_mover *m, uint32_t body);

// Whether a body is too light to carry this character, as its ground.
bool nd_is_flimsy(const nd_mover *m, uint32_t body);

// Whether a body is too small and light to hold up even a kinematic character.
bool nd_is_litter(const nd_mover *m, uint32_t body);

static inline bool nd_can_stand_on(const nd_mover *m, uint32_t body) {
    return m->self.settings.ground_layers >> m->scene->bodies.items[body].settings.layer & 1;
}

static inline nd_vec3 nd_mover_up(const nd_mover *m) {
    return nd_rotate(m->rotation, ND_UP);
}

// Of the middle of its capsule.
static inline nd_point nd_mover_center(const nd_mover *m, float half_spine) {
    return nd_offset(m->foot, nd_scale(nd_mover_up(m), half_spine));
}

// Relative to the foot.
static inline nd_round nd_mover_capsule(const nd_mover *m) {
    return (nd_round){{ND_ZERO, nd_scale(nd_mover_up(m), 2 * nd_half_spine(&m->self))},
                      m->self.settings.metrics.radius};
}

// Where a body's centre will be at the mover's time.
nd_pose nd_foreseen_pose(const nd_mover *m, uint32_t body);

// Of a body's material, at a place relative to the foot.
nd_vec3 nd_foreseen_velocity(const nd_mover *m, uint32_t body, nd_vec3 offset);

typedef void nd_neighbour_visitor(void *context, uint32_t body, const nd_piece *piece);

// Visits the pieces that the character could touch within `round`, which is relative to the foot.
// `fall` is as in nd_piece_search, along its vertical.
void nd_visit_neighbours(const nd_mover *m, nd_round round, const float *fall,
                         nd_neighbour_visitor *visit, void *context);

// Whether `round` overlaps no body but light ones.
bool nd_has_room(const nd_mover *m, nd_round round);

// The most that it would move against any body that it could meet in `duration`, in m/s, at that
// velocity in its frame. 0 if none.
float nd_closing_speed(const nd_mover *m, nd_vec3 velocity, float duration);

// Adds a shove for a dynamic body that the character runs into along `-contact.normal`, as an
// impact with no bounce. Returns the speed that this takes from the character.
float nd_run_into(nd_mover *m, nd_contact contact, float speed);

// `v` moved along `vertical` onto the plane of `normal`, so that it keeps its heading.
static inline nd_vec3 nd_lay_on(nd_vec3 v, nd_vec3 normal, nd_vec3 vertical) {
    return nd_add_scaled(v, vertical, -nd_dot(v, normal) / nd_dot(vertical, normal));
}

// The same, at a given length.
static inline nd_vec3 nd_incline(nd_vec3 v, nd_vec3 normal, nd_vec3 vertical, float length) {
    return nd_scale(nd_normalize_or(nd_lay_on(v, normal, vertical), ND_ZERO), length);
}

// The same, and no longer than it was.
static inline nd_vec3 nd_flatten(nd_vec3 v, nd_vec3 normal, nd_vec3 vertical) {
    return nd_limit_length(nd_lay_on(v, normal, vertical), nd_length(v));
}

#endif
