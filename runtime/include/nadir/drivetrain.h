// Drivetrains. Each is an engine, a gearbox and a differential that turn some of a body's wheels,
// and is destroyed with that body.
#ifndef NADIR_DRIVETRAIN_H
#define NADIR_DRIVETRAIN_H

#include "nadir/wheel.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ND_MAX_DRIVETRAINS 1000000
#define ND_MAX_DRIVETRAIN_VALUES 16 // Gears, or points of an engine's curve.

typedef enum nd_differential {
    ND_DIFFERENTIAL_OPEN,    // Every wheel gets the same torque.
    ND_DIFFERENTIAL_LIMITED, // Some of the torque moves from the faster wheels to the slower.
    ND_DIFFERENTIAL_LOCKED,  // Every wheel has the same spin.
} nd_differential;

typedef struct nd_drivetrain_list {
    uint32_t count; // At least 1.
    float values[ND_MAX_DRIVETRAIN_VALUES];
} nd_drivetrain_list;

typedef struct nd_drivetrain_settings {
    // The engine's peak torque in N m. 0 gives enough for 0.75 g with the default gears.
    float max_torque;
    // Fractions of `max_torque`, at evenly spaced engine speeds from 0 to `max_rpm`.
    nd_drivetrain_list curve;
    // Below `idle_rpm` the clutch slips. At `max_rpm` a limiter cuts the torque.
    float idle_rpm, max_rpm;
    float engine_braking; // The fraction of `max_torque` that resists at `max_rpm`, off throttle.

    nd_drivetrain_list gears; // The ratios of the forward gears, first gear first.
    float reverse_gear, final_drive;
    bool automatic;   // Whether the gearbox sets `gear`, and takes a negative throttle as reverse.
    float shift_time; // How long a change of forward gear cuts the torque for, in seconds.

    nd_differential differential;
    // The fraction of its share of the throttle's torque that a limited differential can move to a
    // wheel or from it.
    float locking;

    float throttle; // From -1 to 1. With a manual gearbox, its sign is ignored.
    int gear;       // -1 is reverse, 0 is neutral, and 1 is first.
} nd_drivetrain_settings;

typedef struct nd_drivetrain_state {
    nd_body body;
    float rpm;    // The engine's speed.
    float torque; // The total torque to the wheels in the last tick, in N m, positive forward.
} nd_drivetrain_state;

nd_drivetrain_settings nd_drivetrain_defaults(void);
// Mounts a drivetrain on a dynamic body. It turns no wheels until nd_drivetrain_set_wheels.
bool nd_drivetrain_create(nd_world *world, nd_body body, const nd_drivetrain_settings *settings,
                          nd_drivetrain *drivetrain, nd_error *error);
// Destroys a drivetrain. Its wheels remain, and roll freely.
bool nd_drivetrain_destroy(nd_world *world, nd_drivetrain drivetrain, nd_error *error);
// Either `settings` or `state` may be NULL.
bool nd_drivetrain_get(const nd_world *world, nd_drivetrain drivetrain,
                       nd_drivetrain_settings *settings, nd_drivetrain_state *state,
                       nd_error *error);
// Wakes the body if any setting differs.
bool nd_drivetrain_set(nd_world *world, nd_drivetrain drivetrain,
                       const nd_drivetrain_settings *settings, nd_error *error);

// Sets the wheels that a drivetrain turns. Each must be on the drivetrain's body, and not be turned
// by another drivetrain.
bool nd_drivetrain_set_wheels(nd_world *world, nd_drivetrain drivetrain, const nd_wheel *wheels,
                              uint32_t count, nd_error *error);
// Iterates over a drivetrain's wheels, oldest first. Start with a zeroed handle.
bool nd_drivetrain_next_wheel(const nd_world *world, nd_drivetrain drivetrain, nd_wheel *wheel);

#ifdef __cplusplus
}
#endif

#endif
