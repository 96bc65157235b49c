// Thrusters, and the hover rigs that drive them. Both are destroyed with the body that they are on.
#ifndef NADIR_THRUSTER_H
#define NADIR_THRUSTER_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

// Handles to a thruster and to a hover rig, with the same rules as nd_body.
typedef struct nd_thruster {
    uint32_t index;
    uint32_t generation;
} nd_thruster;

typedef struct nd_hover {
    uint32_t index;
    uint32_t generation;
} nd_hover;

// In every tick, a thruster pushes its body with a force of throttle * health * max_force.
typedef struct nd_thruster_settings {
    // The mount point and the direction of the push, in the body's frame. The direction must not be
    // zero.
    nd_vec3 at, direction;
    // Newtons. With 0, a thruster in a rig takes an equal share of the rig's `strength`, and any
    // other thruster has the body's weight. That weight is under the local gravity, or under 9.81
    // m/s^2 if the local gravity is weaker.
    float max_force;
    float throttle, health; // 0 to 1. A rig sets the throttles of the thrusters that it drives.
    // A rotor's reaction torque on the body, about `direction`, in N m for each newton of thrust.
    float torque_ratio;
} nd_thruster_settings;

typedef struct nd_thruster_state {
    nd_body body;
    nd_hover hover;  // The rig that drives the thruster, or all zeros.
    float max_force; // The maximum force in newtons, with a setting of 0 worked out.
    float force;     // The force in the last tick, in newtons.
    float gap; // The distance to the ground in the last tick, or infinity if none was in range.
} nd_thruster_state;

nd_thruster_settings nd_thruster_defaults(void);
// Mounts a thruster on a dynamic body.
bool nd_thruster_create(nd_world *world, nd_body body, const nd_thruster_settings *settings,
                        nd_thruster *thruster, nd_error *error);
bool nd_thruster_destroy(nd_world *world, nd_thruster thruster, nd_error *error);
// Either `settings` or `state` may be NULL.
bool nd_thruster_get(const nd_world *world, nd_thruster thruster, nd_thruster_settings *settings,
                     nd_thruster_state *state, nd_error *error);
bool nd_thruster_set(nd_world *world, nd_thruster thruster, const nd_thruster_settings *settings,
                     nd_error *error);

// Iterates over a world's thrusters, as nd_body_next does over its bodies.
bool nd_thruster_next(const nd_world *world, nd_thruster *thruster);

typedef enum nd_hover_mode {
    ND_HOVER_COORDINATED, // One controller for lift, pitch and roll drives all the thrusters.
    ND_HOVER_INDEPENDENT, // Each thruster has its own ray, PID and fixed share of the weight.
} nd_hover_mode;

// A hover rig casts rays down from its body, and sets its thrusters' throttles to hold a height.
typedef struct nd_hover_settings {
    nd_hover_mode mode;
    float height;    // The height to hold the thrusters' mounts at, over the ground.
    float range;     // The length of the rays, from the mounts. It must be more than `height`.
    float frequency; // The natural frequency of the suspension, in Hz.
    float damping;   // The damping ratio: 1 is critical damping.
    // The most angular acceleration, in rad/s^2, that the rig adds where its thrusters cannot turn
    // the hull. 0 is off.
    float stabiliser;
    // The most acceleration, in m/s^2, with which the rig pulls the hull toward the ground. The
    // magnet also cancels gravity along the ground. 0 is off.
    float magnet;
    float downforce; // More pull toward the ground, in m/s^2, which does not cancel gravity.
    float strength;  // Thrusters with no `max_force` share this many times the body's weight.
    // The tilt to hold relative to the ground, in radians. Positive values put the right side down
    // and the nose up.
    float bank, pitch;
    uint32_t ground_layers; // Bit n is set if the rays hit layer n.
    bool enabled;
    bool integrator;  // Whether an integral term makes up for cargo and other extra weight.
    bool push_ground; // Whether the thrust pushes back on dynamic ground.
} nd_hover_settings;

// What a rig's rays found at the start of the last tick.
typedef struct nd_hover_state {
    nd_body body;
    nd_body ground; // The body that the nearest ray hit, or all zeros if none hit.
    // The distance from the middle of the mounts to a plane fitted through the hits, or infinity if
    // no ray hit.
    float gap;
    nd_vec3 ground_normal;    // The plane's normal. If no ray hit, it points against gravity.
    nd_vec3 ground_velocity;  // The velocity of the ground, or conveyor, that the rays last hit.
    uint32_t ground_subshape; // The triangle or the part of `ground` that the nearest ray hit.
} nd_hover_state;

nd_hover_settings nd_hover_defaults(void);
// Mounts a rig on a dynamic body. It drives no thrusters until nd_hover_set_thrusters is called.
bool nd_hover_create(nd_world *world, nd_body body, const nd_hover_settings *settings,
                     nd_hover *hover, nd_error *error);
// Destroys a rig. Its thrusters remain, with their throttles set to 0.
bool nd_hover_destroy(nd_world *world, nd_hover hover, nd_error *error);
// Either `settings` or `state` may be NULL.
bool nd_hover_get(const nd_world *world, nd_hover hover, nd_hover_settings *settings,
                  nd_hover_state *state, nd_error *error);
bool nd_hover_set(nd_world *world, nd_hover hover, const nd_hover_settings *settings,
                  nd_error *error);

// Sets the thrusters that a rig drives. Each must be on the rig's body, be listed once, and not be
// driven by another rig or by a flight controller.
bool nd_hover_set_thrusters(nd_world *world, nd_hover hover, const nd_thruster *thrusters,
                            uint32_t count, nd_error *error);
// Iterates over a rig's thrusters, in the order in which they were set. Start with a zeroed handle.
bool nd_hover_next_thruster(const nd_world *world, nd_hover hover, nd_thruster *thruster);

#ifdef __cplusplus
}
#endif

#endif
