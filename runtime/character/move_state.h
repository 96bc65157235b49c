// A character part-way through a tick, and the bodies around it as they will be at that moment.
//
// A tick is planned before the solver runs, in strides short enough that nothing can be passed
// through. Other bodies are where their velocities will take them. A mover writes only to itself.
#ifndef ND_MOVE_STATE_H
#define ND_MOVE_STATE_H

#include "character_store.h"
#include "gravity_step.h"
#include "nearby_bodies.h"
#include "piece_search.h"

// The probe is narrower than the capsule by this much, in metres, so that it never catches a wall
// that the capsule rests against. Overlaps up to this deep are left alone.
#define ND_SKIN 5e-4f

// A contact more than about 10 degrees from its face's normal is on an edge.
#define ND_SAME_FACE_COSINE 0.985f

// Flimsy ground speeds a character up by no more than this, in m/s^2.
#define ND_LIGHT_GROUND_ACCELERATION 15.0f

// An impulse for a dynamic body, to be applied before the solver runs.
typedef struct nd_pending_impulse {
    uint32_t body;
    nd_vec3 impulse;
    nd_vec3 arm;       // From its centre.
    nd_velocity saved; // Its velocity before that.
} nd_pending_impulse;

#define ND_MAX_PENDING_IMPULSES 4

typedef struct nd_move_state {
    const nd_scene *scene;
    const nd_field_store *field_store;
    nd_character self;
    nd_point foot;
    nd_quat rotation;
    nd_vec3 velocity; // Relative to `self.frame`.
    nd_gravity_sample pull;
    nd_vec3 gravity; // The same, with its `gravity_scale`.
    float time;      // Since the poses in the scene held.
    nd_vec3 carried; // How far the frame has moved in that time.

    const nd_nearby_bodies *vicinity; // NULL once the bodies have moved.
    nd_mesh_memo *ground_memo;

    // What has happened so far.
    bool jumped, landed;
    float landing_speed;
    nd_body landed_on;
    uint32_t crusher; // A body, or ND_NONE.
    nd_pending_impulse shoves[ND_MAX_PENDING_IMPULSES];
    int shove_count;
} nd_move_state;

// How a character treats a body.
typedef enum nd_mass_class {
    ND_MASS_IMMOVABLE, // Static or kinematic, or dynamic and underfoot: the character gives way to
                       // it.
    ND_MASS_HEAVY,     // Dynamic. It can be climbed, and pushed.
    ND_MASS_LIGHT,     // Dynamic, light and not jointed; or another character. It is pushed and not
                       // climbed.
} nd_mass_class;

nd_mass_class nd_mass_class_of(const nd_move_state *m, uint32_t body);

// Whether a body is too light to carry this character, as its ground.
bool nd_is_light_ground(const nd_move_state *m, uint32_t body);

// Whether a body is too small and light to hold up even a kinematic character.
bool nd_is_debris(const nd_move_state *m, uint32_t body);

static inline bool nd_can_stand_on(const nd_move_state *m, uint32_t body) {
    return m->self.settings.ground_layers >> m->scene->bodies.items[body].settings.layer & 1;
}

static inline nd_vec3 nd_capsule_axis(const nd_move_state *m) {
    return nd_rotate(m->rotation, ND_UP);
}

// Of the middle of its capsule.
static inline nd_point nd_capsule_center(const nd_move_state *m, float half_spine) {
    return nd_offset(m->foot, nd_scale(nd_capsule_axis(m), half_spine));
}

// Relative to the foot.
static inline nd_round nd_current_capsule(const nd_move_state *m) {
    return (nd_round){{ND_ZERO, nd_scale(nd_capsule_axis(m), 2 * nd_half_segment(&m->self))},
                      m->self.settings.metrics.radius};
}

// Where a body's centre will be at the mover's time.
nd_pose nd_predicted_pose(const nd_move_state *m, uint32_t body);

// Of a body's material, at a place relative to the foot.
nd_vec3 nd_predicted_velocity(const nd_move_state *m, uint32_t body, nd_vec3 offset);

typedef void nd_neighbour_visitor(void *context, uint32_t body, const nd_piece *piece);

// Visits the pieces that the character could touch within `round`, which is relative to the foot.
// `fall` is as in nd_piece_search, along its vertical.
void nd_visit_neighbours(const nd_move_state *m, nd_round round, const float *fall,
                         nd_neighbour_visitor *visit, void *context);

// Whether `round` overlaps no body but light ones.
bool nd_has_room(const nd_move_state *m, nd_round round);

// The most that it would move against any body that it could meet in `duration`, in m/s, at that
// velocity in its frame. 0 if none.
float nd_max_relative_speed(const nd_move_state *m, nd_vec3 velocity, float duration);

// Adds a shove for a dynamic body that the character runs into along `-contact.normal`, as an
// impact with no bounce. Returns the speed that this takes from the character.
float nd_add_impact(nd_move_state *m, nd_character_contact contact, float speed);

// `v` moved along `vertical` onto the plane of `normal`, so that it keeps its heading.
static inline nd_vec3 nd_project_vertically(nd_vec3 v, nd_vec3 normal, nd_vec3 vertical) {
    return nd_add_scaled(v, vertical, -nd_dot(v, normal) / nd_dot(vertical, normal));
}

// The same, at a given length.
static inline nd_vec3 nd_project_to_length(nd_vec3 v, nd_vec3 normal, nd_vec3 vertical,
                                           float length) {
    return nd_scale(nd_normalize_or(nd_project_vertically(v, normal, vertical), ND_ZERO), length);
}

// The same, and no longer than it was.
static inline nd_vec3 nd_project_clamped(nd_vec3 v, nd_vec3 normal, nd_vec3 vertical) {
    return nd_limit_length(nd_project_vertically(v, normal, vertical), nd_length(v));
}

#endif
