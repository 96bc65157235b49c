// The state of a character part-way through a tick, while its move is being planned.
//
// A tick is planned before the solver runs, in steps short enough that nothing can be tunnelled
// through. Planning reads the scene, and writes only to this state, so characters are planned in
// parallel.
#ifndef ND_MOVE_STATE_H
#define ND_MOVE_STATE_H

#include "character_store.h"
#include "gravity_step.h"
#include "nearby_bodies.h"
#include "subshape_search.h"

// The ground probe is narrower than the capsule by this much, in metres, so that it never catches a
// wall that the capsule rests against. Overlaps up to this deep are left alone.
#define ND_SKIN 5e-4f

// A contact whose normal is more than about 10 degrees from its face's normal is on an edge.
#define ND_SAME_FACE_COSINE 0.985f

// Ground that is much lighter than a character accelerates it by no more than this, in m/s^2.
#define ND_LIGHT_GROUND_ACCELERATION 15.0f

// An impulse from a character on a dynamic body, to be applied before the solver runs.
typedef struct nd_pending_impulse {
    uint32_t body;
    nd_vec3 impulse;
    nd_vec3 arm; // From the body's centre of mass to the point of application.
    // The body's velocity before the impulse, in case the tick is cancelled.
    nd_velocity saved_velocity;
} nd_pending_impulse;

#define ND_MAX_PENDING_IMPULSES 4

// A surface that stopped or turned the character in this tick.
typedef struct nd_hit {
    nd_character_contact contact;
    nd_point foot; // Where the character's foot was at that moment.
    float speed;   // The speed that the character lost along the normal, in m/s.
} nd_hit;

#define ND_MAX_HITS 3

// How deep a character is in water. Both are in metres, and are 0 if it is dry.
typedef struct nd_immersion {
    float depth; // From the surface to the bottom of the capsule.
    float draft; // The depth at which it floats. In a thin liquid, that is more than its height.
} nd_immersion;

typedef struct nd_move_state {
    const nd_scene *scene;
    const nd_field_store *field_store;
    const struct nd_water_store *water_store; // NULL if the world has no water.
    const nd_character *stored; // All the characters, as they were at the start of the tick.
    nd_character character;     // A working copy, which replaces the stored one when the tick ends.
    nd_point foot;              // The centre of the capsule's lower hemisphere.
    nd_quat rotation;
    nd_vec3 velocity; // Relative to `character.frame_velocity`.
    nd_gravity_sample gravity_sample;
    nd_vec3 gravity; // The sample's acceleration, times the body's `gravity_scale`.
    nd_immersion immersion;
    float time; // Seconds since the start of the tick, which is when the poses in the scene apply.
    nd_vec3 frame_travel; // How far the ground has carried the character in that time.

    const nd_nearby_bodies *nearby; // Speeds up searches. It is NULL once the bodies have moved.
    nd_mesh_cache *ground_cache;    // Speeds up searches of the mesh that the character stands on.
    // The characters around this one. It is NULL if there are none, or once the bodies have moved.
    const struct nd_crowd *crowd;

    // What has happened so far in this tick.
    bool jumped, landed;
    float landing_speed, impact_speed; // Along the vertical, and along the ground's normal.
    nd_body landed_on;
    uint32_t crusher; // The body that is crushing the character, or ND_NONE.
    nd_pending_impulse impulses[ND_MAX_PENDING_IMPULSES];
    int impulse_count;
    nd_hit hits[ND_MAX_HITS];
    int hit_count;
} nd_move_state;

// Returns the character that has this body, as it was at the start of the tick.
static inline const nd_character *nd_stored_character(const nd_move_state *state, uint32_t body) {
    return &state->stored[state->scene->bodies.items[body].character];
}

// The capsule's own up direction, which can lag behind the character's `vertical`.
static inline nd_vec3 nd_capsule_axis(const nd_move_state *state) {
    return nd_rotate(state->rotation, ND_UP);
}

// Returns the centre of a capsule that has the character's foot, and a segment of twice
// `half_segment`.
static inline nd_point nd_capsule_center(const nd_move_state *state, float half_segment) {
    return nd_offset(state->foot, nd_scale(nd_capsule_axis(state), half_segment));
}

// Returns the character's capsule, relative to its foot.
static inline nd_capsule nd_current_capsule(const nd_move_state *state) {
    return (nd_capsule){
        {ND_ZERO, nd_scale(nd_capsule_axis(state), 2 * nd_half_segment(&state->character))},
        state->character.settings.metrics.radius};
}

// Projects `v` along `vertical` onto the plane that has `normal`, so that it keeps its heading.
static inline nd_vec3 nd_project_vertically(nd_vec3 v, nd_vec3 normal, nd_vec3 vertical) {
    return nd_add_scaled(v, vertical, -nd_dot(v, normal) / nd_dot(vertical, normal));
}

// Like nd_project_vertically, but the result has the given length.
static inline nd_vec3 nd_project_to_length(nd_vec3 v, nd_vec3 normal, nd_vec3 vertical,
                                           float length) {
    return nd_scale(nd_normalize_or(nd_project_vertically(v, normal, vertical), ND_ZERO), length);
}

// Like nd_project_vertically, but the result is no longer than `v`.
static inline nd_vec3 nd_project_clamped(nd_vec3 v, nd_vec3 normal, nd_vec3 vertical) {
    return nd_limit_length(nd_project_vertically(v, normal, vertical), nd_length(v));
}

#endif
