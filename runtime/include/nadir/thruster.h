// Thrusters, and the hover rigs that drive them. Both go when their body is destroyed.
#ifndef NADIR_THRUSTER_H
#define NADIR_THRUSTER_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

// Handles, as a body's is.
typedef struct nd_thruster {
    uint32_t index;
    uint32_t generation;
} nd_thruster;

typedef struct nd_hover {
    uint32_t index;
    uint32_t generation;
} nd_hover;

// It pushes with throttle * health * max_force, in every tick.
typedef struct nd_thruster_settings {
    nd_vec3 at, direction; // In the body's frame. The direction is of the push, and not zero.
    // Newtons. With 0, a rig's thrusters share its `strength`, and any other has the body's weight.
    // A weight is under the gravity there, or 9.81 m/s^2 if that is more.
    float max_force;
    float throttle, health; // 0 to 1. A rig sets its thrusters' throttles.
} nd_thruster_settings;

typedef struct nd_thruster_state {
    nd_body body;
    nd_hover hover;  // All zeros if none drives it.
    float max_force; // As it comes to now.
    float force;     // In the last tick.
    float gap; // To the ground under it in the last tick. Infinite if there was none in range.
} nd_thruster_state;

nd_thruster_settings nd_thruster_defaults(void);
bool nd_thruster_create(nd_world *world, nd_body body, const nd_thruster_settings *settings,
                        nd_thruster *thruster, nd_error *error);
bool nd_thruster_destroy(nd_world *world, nd_thruster thruster, nd_error *error);
// Either `settings` or `state` may be NULL.
bool nd_thruster_get(const nd_world *world, nd_thruster thruster, nd_thruster_settings *settings,
                     nd_thruster_state *state, nd_error *error);
bool nd_thruster_set(nd_world *world, nd_thruster thruster, const nd_thruster_settings *settings,
                     nd_error *error);

// Steps through the world's thrusters. Start with a zeroed handle.
bool nd_thruster_next(const nd_world *world, nd_thruster *thruster);

typedef enum nd_hover_mode {
    ND_HOVER_COORDINATED, // One demand for lift, pitch and roll, shared among the thrusters.
    ND_HOVER_INDEPENDENT, // Each has its own ray and PID, and a fixed share of the weight.
} nd_hover_mode;

typedef struct nd_hover_settings {
    nd_hover_mode mode;
    float height;    // Of the mounts over the ground.
    float range;     // Of the rays, from the mounts.
    float frequency; // Hz.
    float damping;   // 1 is critical.
    // The most that it turns the hull by, in rad/s^2, where the thrusters cannot. 0 is off.
    float stabiliser;
    // The most that it pulls toward the ground with, in m/s^2. It also cancels gravity along the
    // ground. 0 is off.
    float magnet;
    float downforce;   // The same, and added to that, but it leaves gravity alone.
    float strength;    // Thrusters with no `max_force` share this many times the body's weight.
    float bank, pitch; // The tilt to hold against the ground: right side down, and nose up.
    uint32_t ground_layers;
    bool enabled;
    bool integrator;  // It learns to carry weight that is not the body's own.
    bool push_ground; // Its thrust pushes back on dynamic ground.
} nd_hover_settings;

// As its rays found things at the start of the last tick.
typedef struct nd_hover_state {
    nd_body body;
    nd_body ground;          // Under its nearest ray. All zeros if none hit.
    float gap;               // To the fitted plane, at the middle of the mounts; or infinite.
    nd_vec3 ground_normal;   // Of that plane; or against gravity.
    nd_vec3 ground_velocity; // Under it; or of the ground that it last had.
} nd_hover_state;

nd_hover_settings nd_hover_defaults(void);
// It starts with no thrusters.
bool nd_hover_create(nd_world *world, nd_body body, const nd_hover_settings *settings,
                     nd_hover *hover, nd_error *error);
// Its thrusters stay, with their throttles shut.
bool nd_hover_destroy(nd_world *world, nd_hover hover, nd_error *error);
// Either `settings` or `state` may be NULL.
bool nd_hover_get(const nd_world *world, nd_hover hover, nd_hover_settings *settings,
                  nd_hover_state *state, nd_error *error);
bool nd_hover_set(nd_world *world, nd_hover hover, const nd_hover_settings *settings,
                  nd_error *error);

// Each must be on the rig's body, listed once, and driven by no other rig.
bool nd_hover_set_thrusters(nd_world *world, nd_hover hover, const nd_thruster *thrusters,
                            uint32_t count, nd_error *error);
// Steps through them in that order. Start with a zeroed handle.
bool nd_hover_next_thruster(const nd_world *world, nd_hover hover, nd_thruster *thruster);

#ifdef __cplusplus
}
#endif

#endif
