// Characters: upright capsules that walk, jump, crouch and fly as a sheet of metrics says.
//
// A character is known by its body's handle, and goes when that body is destroyed. The body's
// origin is the middle of the capsule; the positions here are those of the feet.
#ifndef NADIR_CHARACTER_H
#define NADIR_CHARACTER_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ND_MAX_WALLS 4

typedef enum nd_character_model {
    ND_CHARACTER_DYNAMIC,   // Keeps to the sheet, and other bodies, joints and forces act on it.
    ND_CHARACTER_FORCE,     // Walks by a capped acceleration, and has drag in the air.
    ND_CHARACTER_KINEMATIC, // Keeps to the sheet. Dynamic bodies block it but never move it.
} nd_character_model;

// Heights and times of flight are those under a gravity of 9.81 m/s^2.
typedef struct nd_metrics {
    float height, radius, crouch_height;
    float run_speed, sprint_speed, crouch_speed, fly_speed;
    float step_height, max_slope_deg;
    float turn_speed_deg, align_speed_deg; // Of its heading, and of its up in the air.
    float jump_height, coyote_time, jump_buffer_time;
    float knockback_time;    // How long control takes to come back.
    float push_acceleration; // It pushes a dynamic body with its mass times this, at most.
                             // Not for ND_CHARACTER_FORCE.
    float accel_time, decel_time, air_control;
    float time_to_apex, fall_gravity_multiplier, jump_cut_gravity_multiplier, terminal_fall_speed;
    // Only for ND_CHARACTER_FORCE.
    float ground_acceleration, air_acceleration, extra_gravity, drag, jump_cooldown;
} nd_metrics;

// One field of nd_metrics, for code that treats them all alike.
typedef struct nd_metric {
    const char *name;
    uint32_t offset;
    float usual, least, most;
} nd_metric;

#define ND_METRIC_COUNT ((int)(sizeof(nd_metrics) / sizeof(float)))
extern const nd_metric nd_metric_table[ND_METRIC_COUNT];

static inline float *nd_metric_in(nd_metrics *metrics, int which) {
    return (float *)((char *)metrics + nd_metric_table[which].offset);
}

nd_metrics nd_metrics_defaults(void);
bool nd_metrics_check(const nd_metrics *metrics, nd_error *error);

typedef struct nd_character_settings {
    nd_character_model model;
    nd_metrics metrics;
    float mass;
    float speed_multiplier;
    uint32_t ground_layers; // Bit n is set if layer n can be stood on.
    bool stick_to_surface;  // On the ground, its up is the surface's and gravity pulls into that.
} nd_character_settings;

typedef struct nd_character_def {
    nd_character_settings settings;
    nd_pose pose;
    nd_vec3 velocity;
    int layer;
    nd_color color;
} nd_character_def;

// These hold until they are next given.
typedef struct nd_character_controls {
    nd_vec3 move; // In world axes. A length over 1 counts as 1.
    nd_vec3 face; // Unless zero, it turns to this instead of toward `move`.
    bool jump, sprint, crouch, fly;
} nd_character_controls;

typedef struct nd_surface_touch {
    nd_body body;
    nd_point point;
    nd_vec3 normal; // Out of the body.
} nd_surface_touch;

typedef struct nd_character_state {
    nd_pose pose;
    nd_vec3 velocity;
    nd_vec3 ground_velocity; // Of what it stands on, or last stood on.
    nd_surface_touch ground; // In the air its body is all zeros, and its normal opposes gravity.
    nd_surface_touch walls[ND_MAX_WALLS];
    int wall_count;
    float height; // Standing or crouching, as it is now.
    // Added along up to a position, this spreads the jolt of each step over a moment.
    float step_offset;
    float jump_speed; // With which a jump starts.
    bool crouching;
    bool can_jump; // It is on the ground, or has only just run off it.
    nd_character_controls controls;
} nd_character_state;

nd_character_def nd_character_defaults(void);
bool nd_character_create(nd_world *world, const nd_character_def *def, nd_body *character,
                         nd_error *error);

bool nd_character_get_settings(const nd_world *world, nd_body character,
                               nd_character_settings *settings, nd_error *error);
// Its feet stay where they are.
bool nd_character_set_settings(nd_world *world, nd_body character,
                               const nd_character_settings *settings, nd_error *error);

// `blend` is as for nd_body_get_blended_pose, and 1 gives the state now.
bool nd_character_get_state(const nd_world *world, nd_body character, float blend,
                            nd_character_state *state, nd_error *error);
bool nd_character_set_pose(nd_world *world, nd_body character, nd_pose pose, nd_error *error);

// A press of `jump` counts even if it is let go before the next tick.
bool nd_character_drive(nd_world *world, nd_body character, nd_character_controls controls,
                        nd_error *error);

// Added to its velocity in the next tick. Control then comes back over `knockback_time`.
bool nd_character_knockback(nd_world *world, nd_body character, nd_vec3 velocity_change,
                            nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
