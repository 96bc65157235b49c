// The state of the wheel subsystem: a world's wheels, and the drivetrains that turn them.
//
// Throughout this folder, the body that the wheels are on is the hull. Forces, torques, impulses
// and inertias are divided by the hull's mass, so they stay valid when a script changes that mass.
#ifndef ND_WHEEL_STORE_H
#define ND_WHEEL_STORE_H

#include "component_pool.h"
#include "nadir/drivetrain.h"
#include "subsystem.h"

// What a tyre carries from one substep to the next. Pairs are along the wheel, then to its right.
typedef struct nd_tyre {
    float spin;         // In rad/s, positive forward.
    float force[2];     // The friction in the last substep, to warm-start.
    float spring[2];    // The force with which the stretched carcass pulls on the ground.
    float speed[2];     // The hub's velocity over the ground.
    float past_peak[2]; // The slip, as a multiple of the slip at which the grip peaks.
} nd_tyre;

typedef struct nd_wheel_record {
    nd_component_header header;
    nd_wheel_settings settings;
    // The direction in which the strut compresses, and that of the steered axle, in the hull's
    // frame.
    nd_vec3 strut, axle;
    float half_width;
    uint32_t opposite;   // The wheel at the other end of the anti-roll bar, or ND_NONE.
    uint32_t drivetrain; // The drivetrain that turns the wheel, or ND_NONE.

    bool is_placed; // False until the first tick after the wheel was made or teleported.
    bool
        starts_rolling; // Whether the next contact gives the wheel the spin of the ground under it.
    bool found_ground;  // Whether the last cast hit anything, even out of the wheel's reach.
    // How far up the strut the hub must be to touch that ground. It is negative in the air, and
    // passes `travel` as the bump stop gives.
    float compression, previous_compression;
    nd_vec3 normal; // That ground's normal.
    nd_body ground; // What bore the wheel in the last tick, or all zeros.
    uint32_t ground_subshape;

    nd_tyre tyre;
    float angle;           // How far the wheel has rolled, in radians, within one turn.
    float last_load;       // The normal force in the last substep, to warm-start.
    float transfer;        // The torque that the differential moves to this wheel from the others.
    float mean_load;       // The normal force, averaged over the last tick.
    nd_vec3 mean_force;    // The whole force, likewise.
    nd_vec3 hull_velocity; // The hull's velocity after the last tick.
} nd_wheel_record;

typedef struct nd_drivetrain_record {
    nd_component_header header;
    nd_drivetrain_settings settings;
    float shift_left; // Seconds until the gear that is being changed to takes the torque.
    float torque;     // The total torque to the wheels in the last substep.
    float spin;       // The wheels' mean spin before that substep.
    float
        max_transfer; // The most torque that the differential can move to a wheel in this substep.
    float rpm;
} nd_drivetrain_record;

typedef struct nd_wheel_store {
    nd_component_pool wheels, drivetrains;
    // Scratch memory for one tick, which is not copied: see wheel_contact.h.
    ND_ARRAY(struct nd_hull) hulls;
    ND_ARRAY(struct nd_wheel_contact) contacts;
    bool any_dynamic_ground;
} nd_wheel_store;

extern const nd_subsystem nd_wheel_subsystem;

static inline nd_wheel_record *nd_wheel_at(const nd_wheel_store *store, uint32_t index) {
    return (nd_wheel_record *)store->wheels.items + index;
}

static inline nd_drivetrain_record *nd_drivetrain_at(const nd_wheel_store *store, uint32_t index) {
    return (nd_drivetrain_record *)store->drivetrains.items + index;
}

// Loops over the indices of a body's wheels, oldest first.
#define ND_EACH_WHEEL(index, store, body)                                                          \
    for (uint32_t index = nd_first_component(&(store)->wheels, body); (index) != ND_NONE;          \
         (index) = nd_wheel_at(store, index)->header.next)

// Fills in a wheel's record, which has just been added to the pool.
void nd_start_wheel(nd_wheel_store *store, nd_scene *scene, uint32_t index,
                    const nd_wheel_settings *settings);
// Gives a wheel settings that have been checked, and wakes its hull if they differ.
void nd_change_wheel(nd_wheel_store *store, nd_scene *scene, uint32_t index,
                     const nd_wheel_settings *settings);
void nd_remove_wheel(nd_wheel_store *store, nd_scene *scene, uint32_t index);
// Wakes a hull whose wheels have changed.
void nd_wake_hull(nd_scene *scene, uint32_t hull);
// Zeroes each wheel's `transfer`, which must add up to nothing within each drivetrain.
void nd_clear_transfers(nd_wheel_store *store, uint32_t hull);
// Makes a wheel forget the ground, as it must when its hull is teleported.
void nd_lift_wheel(nd_wheel_record *wheel);

// Replaces the wheels that a drivetrain turns with a checked list.
void nd_set_driven_wheels(nd_wheel_store *store, nd_scene *scene, uint32_t drivetrain,
                          const nd_wheel *wheels, uint32_t count);

#endif
