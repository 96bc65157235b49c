// Characters: upright capsules that walk, jump, crouch, swim and fly, as a set of metrics
// describes.
//
// A character is identified by its body's handle, and is destroyed with that body. The body's
// origin is the centre of the capsule, but the positions in this header are at the bottom of the
// capsule.
#ifndef NADIR_CHARACTER_H
#define NADIR_CHARACTER_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ND_MAX_WALLS 4 // The most walls that a character reports touching at once.

// How a character moves, and what can push it.
typedef enum nd_character_model {
    ND_CHARACTER_DYNAMIC,   // Follows its metrics exactly. Bodies, joints and forces push it.
    ND_CHARACTER_FORCE,     // Walks with a limited acceleration, and has drag in the air.
    ND_CHARACTER_KINEMATIC, // Follows its metrics exactly. Dynamic bodies only block it.
} nd_character_model;

// The numbers that describe how a character moves, in metres, seconds and degrees. Jump heights and
// times hold under a gravity of 9.81 m/s^2.
typedef struct nd_metrics {
    float height, radius, crouch_height;
    float run_speed, sprint_speed, crouch_speed, fly_speed;
    float step_height, max_slope_deg;
    // Degrees per second at which the character turns to face a direction, and at which it turns
    // upright in the air.
    float turn_speed_deg, align_speed_deg;
    float jump_height, coyote_time, jump_buffer_time;
    float knockback_time; // How long control takes to come back after a knockback.
    // The character pushes a dynamic body with a force of at most its own mass times this.
    float push_acceleration;
    // The next seven metrics do not apply to ND_CHARACTER_FORCE.
    float accel_time, decel_time, air_control;
    float time_to_apex, fall_gravity_multiplier, jump_cut_gravity_multiplier, terminal_fall_speed;
    // These five metrics are for ND_CHARACTER_FORCE.
    float ground_acceleration, air_acceleration, extra_gravity, drag, jump_cooldown;
    float swim_speed; // Through the water, for every model.
} nd_metrics;

// Describes one field of nd_metrics, for code that loops over all of them.
typedef struct nd_metric {
    const char *name;
    uint32_t offset;          // Where the field lies in nd_metrics, in bytes.
    float usual, least, most; // The default, the minimum and the maximum.
} nd_metric;

#define ND_METRIC_COUNT ((int)(sizeof(nd_metrics) / sizeof(float)))
extern const nd_metric nd_metric_table[ND_METRIC_COUNT];

// Returns the address of the field that row `which` of nd_metric_table describes.
static inline float *nd_metric_in(nd_metrics *metrics, int which) {
    return (float *)((char *)metrics + nd_metric_table[which].offset);
}

nd_metrics nd_metrics_defaults(void);
// Checks that each metric is within its range, and that the sizes agree with each other.
bool nd_metrics_check(const nd_metrics *metrics, nd_error *error);

typedef struct nd_character_settings {
    nd_character_model model;
    nd_metrics metrics;
    float mass;
    float speed_multiplier; // Multiplies the speeds of running, sprinting, crouching, swimming and
                            // flying.
    uint32_t ground_layers; // Bit n is set if layer n can be stood on.
    // Whether, on the ground, the character takes the surface's normal for up, and gravity pulls it
    // into that surface.
    bool stick_to_surface;
    // Whether the character keeps the velocity that is set on its body, with no gravity, steering
    // or jumping. It is then never on the ground, but it still collides and slides.
    bool scripted;
    bool report_impacts; // Whether the character raises ND_EVENT_IMPACT.
} nd_character_settings;

// What a character is created from. Start from nd_character_defaults().
typedef struct nd_character_def {
    nd_character_settings settings;
    nd_pose pose;
    nd_vec3 velocity;
    int layer;
    nd_color color;
    float transparency; // As in nd_body_settings.
} nd_character_def;

// A character's input. It stays in effect until the next call of nd_character_drive.
typedef struct nd_character_controls {
    nd_vec3 move; // The direction to move in, in world axes. A length over 1 counts as 1.
    nd_vec3 face; // The direction to face. If this is zero, the character faces along `move`.
    bool jump, sprint, crouch, fly;
} nd_character_controls;

// A point at which a character touches the ground or a wall.
typedef struct nd_surface_touch {
    nd_body body;
    nd_point point;
    nd_vec3 normal;    // Points out of the body.
    uint32_t subshape; // The triangle or the part that is touched, as in nd_hit.
} nd_surface_touch;

typedef struct nd_character_state {
    nd_pose pose;
    nd_vec3 velocity;
    nd_vec3 ground_velocity; // The velocity of the ground that it is on, or last left.
    // In the air, `ground.body` is all zeros and `ground.normal` points against gravity.
    nd_surface_touch ground;
    nd_surface_touch walls[ND_MAX_WALLS];
    int wall_count;
    float height; // The current height, standing or crouching.
    // Add this along the up direction to a camera or a model, to smooth the jolt of stepping up or
    // down.
    float step_offset;
    float jump_speed; // The upward speed at the start of a jump.
    bool crouching;
    bool can_jump; // Whether the character is on the ground, afloat, or in its coyote time.
    nd_character_controls controls;
    nd_body seat; // The body that the character sits on, or all zeros.
    // Whether the character is in water too deep to stand in. `ground_velocity` is then the
    // water's, `crouch` dives, and `jump` rises.
    bool swimming;
} nd_character_state;

nd_character_def nd_character_defaults(void);
bool nd_character_create(nd_world *world, const nd_character_def *def, nd_body *character,
                         nd_error *error);

bool nd_character_get_settings(const nd_world *world, nd_body character,
                               nd_character_settings *settings, nd_error *error);
// Changes a character's settings. If its height changes, the bottom of the capsule stays in place.
bool nd_character_set_settings(nd_world *world, nd_body character,
                               const nd_character_settings *settings, nd_error *error);

// Gets a character's state. `blend` is as for nd_body_get_blended_pose, and 1 gives the current
// state.
bool nd_character_get_state(const nd_world *world, nd_body character, float blend,
                            nd_character_state *state, nd_error *error);
// Teleports a character. A seated one leaves its seat, unless it is only turned.
bool nd_character_set_pose(nd_world *world, nd_body character, nd_pose pose, nd_error *error);

// Sets a character's controls. A press of `jump` counts even if it is released before the next
// tick.
bool nd_character_drive(nd_world *world, nd_body character, nd_character_controls controls,
                        nd_error *error);

// Makes a character jump in the next tick, from the ground or in the air. It rises by `height`
// metres under its present gravity, whether or not `jump` is held, and keeps its level velocity.
// This takes the place of any press of `jump`. It does nothing if the height is 0, or if the
// character is flying, scripted or without gravity in that tick.
bool nd_character_jump(nd_world *world, nd_body character, float height, nd_error *error);

// Adds to a character's velocity in the next tick. Control then comes back over `knockback_time`.
bool nd_character_knockback(nd_world *world, nd_body character, nd_vec3 velocity_change,
                            nd_error *error);

// Seats a character on a body, with its feet at `pose` in that body's frame. It then goes wherever
// the body does, and its controls, jumps and knockbacks do nothing. It has no weight and collides
// with nothing, but sensors and queries find it. It stands when the body is destroyed.
bool nd_character_sit(nd_world *world, nd_body character, nd_body body, nd_pose pose,
                      nd_error *error);

// Stands a seated character upright, with its seat's velocity, at the nearest place where it fits
// that is not behind a wall. If `position` is not NULL, that place in the seat's frame is tried
// first. With no room anywhere, the character stays seated, and `*standing` is set to false.
bool nd_character_stand(nd_world *world, nd_body character, const nd_vec3 *position, bool *standing,
                        nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
