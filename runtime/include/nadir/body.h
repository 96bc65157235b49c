// Rigid bodies. Every call checks its handle, and whatever changes a body wakes it.
#ifndef NADIR_BODY_H
#define NADIR_BODY_H

#include "nadir/shape.h"
#include "nadir/world.h"

#ifdef __cplusplus
extern "C" {
#endif

// A handle within one world. All zeros is no body. A world never gives a generation twice, and a
// later body has a higher one.
typedef struct nd_body {
    uint32_t index;
    uint32_t generation;
} nd_body;

// A group of bodies and fields: see nadir/field.h. Zero is none.
typedef struct nd_planet {
    uint32_t generation;
} nd_planet;

typedef enum nd_body_type {
    ND_BODY_STATIC,    // Never moves by itself.
    ND_BODY_KINEMATIC, // Moves at the velocity it is given, and nothing pushes it back.
    ND_BODY_DYNAMIC,   // Moved by gravity, forces and contacts. Its shape cannot be a surface.
} nd_body_type;

typedef enum nd_force_mode {
    ND_FORCE,           // N, during the next tick.
    ND_ACCELERATION,    // m/s^2, during the next tick, whatever the mass.
    ND_IMPULSE,         // N s, at once.
    ND_VELOCITY_CHANGE, // m/s, at once, whatever the mass.
} nd_force_mode;

// How a contact gets one value from its two bodies'. Where they ask for different ways, the later
// in this list wins.
typedef enum nd_combine {
    ND_COMBINE_DEFAULT, // The average for friction, and the maximum for restitution.
    ND_COMBINE_AVERAGE,
    ND_COMBINE_MINIMUM,
    ND_COMBINE_MULTIPLY,
    ND_COMBINE_MAXIMUM,
} nd_combine;

// What a body is, as against where it is.
typedef struct nd_body_settings {
    nd_body_type type;
    nd_shape *shape;
    nd_shape *visual; // Unless NULL, it is drawn in place of `shape`. Any kind but a heightfield.
    float mass;       // kg. Zero takes it from `density` and the shape's volume.
    float density;    // kg/m^3.
    float friction;
    float restitution;        // 0 to 1.
    float drag, angular_drag; // 1/s.
    float gravity_scale;
    int layer;
    nd_color color;
    nd_planet planet; // That it is ground of.
    nd_combine friction_combine, restitution_combine;
    // Bits 0, 1 and 2 stop a dynamic body moving along, or turning about, the world's X, Y and Z.
    uint8_t lock_position, lock_rotation;
    bool sensor; // It reports what overlaps it, and touches nothing. Its shape must be solid.
    bool bullet; // When fast, it is swept against dynamic bodies too.
    bool hidden; // It is not drawn. Neither is a sensor that has no `visual`.
    // With this set, a dynamic body has its shape's inertia about another centre.
    bool custom_center;
    nd_vec3 center_of_mass;
} nd_body_settings;

typedef struct nd_velocity {
    nd_vec3 linear; // Of the centre of mass.
    nd_vec3 angular;
} nd_velocity;

typedef struct nd_body_def {
    nd_body_settings settings;
    nd_pose pose; // Of the shape's origin.
    nd_velocity velocity;
} nd_body_def;

typedef struct nd_body_state {
    nd_pose pose;
    nd_velocity velocity;
    nd_point center; // Of mass. Static and kinematic bodies turn about their origin.
    float mass;      // Zero unless the body is dynamic.
    bool awake;
} nd_body_state;

nd_body_def nd_body_defaults(nd_body_type type);
bool nd_body_create(nd_world *world, const nd_body_def *def, nd_body *body, nd_error *error);
bool nd_body_destroy(nd_world *world, nd_body body, nd_error *error);
bool nd_body_is_valid(const nd_world *world, nd_body body);

// Steps through a world's bodies, in no stated order. Start with a zeroed handle.
bool nd_body_next(const nd_world *world, nd_body *body);

bool nd_body_get_settings(const nd_world *world, nd_body body, nd_body_settings *settings,
                          nd_error *error);
bool nd_body_set_settings(nd_world *world, nd_body body, const nd_body_settings *settings,
                          nd_error *error);

bool nd_body_get_state(const nd_world *world, nd_body body, nd_body_state *state, nd_error *error);

// The pose for drawing: `blend` runs from 0, before the last tick, to 1, now.
bool nd_body_get_blended_pose(const nd_world *world, nd_body body, float blend, nd_pose *pose,
                              nd_error *error);

// Teleports the body. The rotation need not have length 1.
bool nd_body_set_pose(nd_world *world, nd_body body, nd_pose pose, nd_error *error);
bool nd_body_set_velocity(nd_world *world, nd_body body, nd_velocity velocity, nd_error *error);
bool nd_body_wake(nd_world *world, nd_body body, nd_error *error);

// Gives a kinematic body the velocity that brings it to `pose` in the next tick. Then it stops.
bool nd_body_move_to(nd_world *world, nd_body body, nd_pose pose, nd_error *error);

// Vectors and points are in world space. Static and kinematic bodies ignore all three.
bool nd_body_add_force(nd_world *world, nd_body body, nd_vec3 force, nd_force_mode mode,
                       nd_error *error);
bool nd_body_add_force_at(nd_world *world, nd_body body, nd_vec3 force, nd_point point,
                          nd_force_mode mode, nd_error *error);
bool nd_body_add_torque(nd_world *world, nd_body body, nd_vec3 torque, nd_force_mode mode,
                        nd_error *error);

// Gives every body that has some form of this heightfield the new one. Queries see it at once. In
// the next tick the surface moves from the old heights to the new, at the velocity that implies.
bool nd_world_morph(nd_world *world, nd_shape *form, nd_error *error);

// The velocity of the body's material at a point in the world, with that of a morphing surface.
bool nd_body_point_velocity(const nd_world *world, nd_body body, nd_point point, nd_vec3 *velocity,
                            nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
