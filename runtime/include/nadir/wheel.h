// Wheels. Each is a suspension strut and a tyre on a dynamic body, and is destroyed with that body.
// A wheel is not a body: its shape is cast along the strut to find the ground.
#ifndef NADIR_WHEEL_H
#define NADIR_WHEEL_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ND_MAX_WHEELS 1000000
#define ND_MAX_BODY_WHEELS 64

// Handles to a wheel and to a drivetrain, with the same rules as nd_body.
typedef struct nd_wheel {
    uint32_t index;
    uint32_t generation;
} nd_wheel;

typedef struct nd_drivetrain {
    uint32_t index;
    uint32_t generation;
} nd_drivetrain;

typedef struct nd_wheel_settings {
    nd_vec3 at; // The hub at full droop, in the body's frame.
    // Turns the strut from the body's axes, in which it compresses toward +Y and the wheel rolls
    // toward -Z.
    nd_quat mount_rotation;
    float radius;
    float width;  // 0 gives 0.7 times the radius.
    float travel; // From full droop to the bump stop, in metres.
    // The natural frequency of the body on its wheels in Hz, and the damping ratio. Each spring is
    // sized for its share of the body's mass, so all sag alike.
    float frequency, damping;
    // The stiffness of the anti-roll bar to the opposite wheel, as a multiple of the spring's.
    float anti_roll;

    // The peak coefficient of friction on ground of the default friction. On other ground it is in
    // proportion to that ground's friction.
    float grip;
    float sliding_grip;                     // The fraction of the peak that is left in a full skid.
    float peak_slip_ratio, peak_slip_angle; // Where the grip peaks. The angle is in radians.
    float rolling_resistance; // The resisting force over the load, unless the ground's is more.
    float inertia; // About the axle, in kg m^2. 0 gives that of a typical wheel for its load.

    float steer;  // In radians, positive to the right.
    float torque; // In N m, positive forward. A drivetrain's torque is added to it.
    float brake;  // The most torque with which the brake resists turning, in N m.
    // Whether the brake, and the drive torque, are eased so as not to pass the peak of the grip.
    bool abs, traction_control;

    uint32_t ground_layers; // Bit n is set if the wheel touches layer n, given that its body can.
    bool visible;           // Whether the renderer draws the wheel.
} nd_wheel_settings;

// A wheel after the last tick. Vectors are in world axes.
typedef struct nd_wheel_state {
    nd_body body;
    nd_drivetrain drivetrain; // The drivetrain that turns the wheel, or all zeros.
    bool grounded;
    nd_body ground;           // What the wheel is on, or all zeros.
    uint32_t ground_subshape; // The triangle or part of the ground: see surface.h.
    nd_point contact_point;   // In the air, the bottom of the wheel.
    nd_vec3 contact_normal;   // In the air, the direction of the strut.
    nd_vec3 force;            // The ground's whole force on the wheel, averaged over the tick.
    float load;               // The part of that force that is along the normal, in newtons.
    float compression;        // From 0 at full droop to `travel`, in metres.
    float spin;               // In rad/s, positive forward.
    float speed;              // Over the ground, along the wheel. In the air, the tread's speed.
    // The tread's speed less the ground's, over the larger of the two: -1 for a locked wheel that
    // moves forward, and up to 1 in wheelspin.
    float slip_ratio;
    float slip_angle; // In radians, positive if the wheel slides to its right.
} nd_wheel_state;

nd_wheel_settings nd_wheel_defaults(void);
// Mounts a wheel on a dynamic body.
bool nd_wheel_create(nd_world *world, nd_body body, const nd_wheel_settings *settings,
                     nd_wheel *wheel, nd_error *error);
bool nd_wheel_destroy(nd_world *world, nd_wheel wheel, nd_error *error);
// Either `settings` or `state` may be NULL.
bool nd_wheel_get(const nd_world *world, nd_wheel wheel, nd_wheel_settings *settings,
                  nd_wheel_state *state, nd_error *error);
// Wakes the body if any setting differs.
bool nd_wheel_set(nd_world *world, nd_wheel wheel, const nd_wheel_settings *settings,
                  nd_error *error);

// Gives the pose at which to draw a wheel whose axle is its X axis: compressed, steered and rolled.
// `blend` is as for nd_body_get_blended_pose, and 1 gives the pose after the last tick.
bool nd_wheel_get_pose(const nd_world *world, nd_wheel wheel, float blend, nd_pose *pose,
                       nd_error *error);

// Returns a wheel's width, with a setting of 0 worked out.
float nd_wheel_width(const nd_wheel_settings *settings);

// Iterates over a world's wheels, as nd_body_next does over its bodies.
bool nd_wheel_next(const nd_world *world, nd_wheel *wheel);

#ifdef __cplusplus
}
#endif

#endif
