// Rigid bodies. Every call checks its handle, and any call that changes a body's motion wakes it.
#ifndef NADIR_BODY_H
#define NADIR_BODY_H

#include "nadir/shape.h"
#include "nadir/world.h"

#ifdef __cplusplus
extern "C" {
#endif

// A handle to a body in one world. All zeros means no body. A world never gives out the same
// generation twice, and a body that is created later has a higher one.
typedef struct nd_body {
    uint32_t index;
    uint32_t generation;
} nd_body;

// A handle to a planet, which is a group of bodies and fields: see nadir/field.h. Zero means none.
typedef struct nd_planet {
    uint32_t generation;
} nd_planet;

typedef enum nd_body_type {
    ND_BODY_STATIC,    // Never moves by itself.
    ND_BODY_KINEMATIC, // Moves at the velocity that it is given. Nothing pushes it back.
    ND_BODY_DYNAMIC,   // Moved by gravity, forces and contacts. Its shape must be solid.
} nd_body_type;

// The unit of a force or a torque, and when it takes effect.
typedef enum nd_force_mode {
    ND_FORCE,           // N, during the next tick.
    ND_ACCELERATION,    // m/s^2, during the next tick, whatever the mass.
    ND_IMPULSE,         // N s, at once.
    ND_VELOCITY_CHANGE, // m/s, at once, whatever the mass.
} nd_force_mode;

// A body's properties, apart from its pose and its velocity.
typedef struct nd_body_settings {
    nd_body_type type;
    nd_shape *shape;  // The collision shape. The body holds its own reference.
    nd_shape *visual; // A shape to draw in place of `shape`, or NULL. It cannot be a heightfield.
    float mass;       // kg. 0 means `density` times the shape's volume.
    float density;    // kg/m^3.
    float friction;
    float restitution;        // 0 to 1.
    float drag, angular_drag; // Linear and angular damping, in 1/s.
    float gravity_scale;      // Multiplies the gravity that acts on the body.
    int layer;
    nd_color color;
    nd_planet planet; // The planet that the body belongs to, if any.
    nd_combine friction_combine, restitution_combine;
    // Bits 0, 1 and 2 stop a dynamic body moving along, or turning about, the world's X, Y and Z.
    uint8_t lock_position, lock_rotation;
    bool sensor; // A sensor reports overlaps and collides with nothing. Its shape must be solid.
    bool bullet; // Whether continuous collision detection also stops the body at dynamic bodies.
    bool hidden; // A hidden body is not drawn. Neither is a sensor that has no `visual`.
    // If `custom_center` is set, a dynamic body's centre of mass is at `center_of_mass`, in its own
    // frame. Its inertia about that point is what the shape has about its own centre.
    bool custom_center;
    nd_vec3 center_of_mass;
    // The force that resists rolling, over the load. A contact has the larger of its bodies' two.
    float rolling_resistance;
    // The principal moments of inertia, in kg m^2, whatever the mass and the shape. All zeros means
    // that the mass and the shape decide.
    nd_vec3 inertia;
    // Turns the body's axes onto those of the moments. All zeros means that the shape decides.
    nd_quat inertia_rotation;
    // An intangible body collides with nothing, and neither sensors nor queries find it.
    bool intangible;
    // Covers the body wherever its shape has no surface, or is NULL. The body holds a reference.
    nd_surface *surface;
    float transparency; // 1 minus the alpha that the body is drawn with, so 0 is opaque.
} nd_body_settings;

typedef struct nd_velocity {
    nd_vec3 linear;  // The velocity of the centre of mass, in m/s.
    nd_vec3 angular; // rad/s, in world axes.
} nd_velocity;

// What a body is created from. Start from nd_body_defaults(), and set `settings.shape`.
typedef struct nd_body_def {
    nd_body_settings settings;
    nd_pose pose; // The pose of the shape's origin.
    nd_velocity velocity;
} nd_body_def;

typedef struct nd_body_state {
    nd_pose pose;
    nd_velocity velocity;
    nd_point center; // The centre of mass. For a static or kinematic body, this is its origin.
    float mass;      // Zero unless the body is dynamic.
    bool awake;
} nd_body_state;

// What a body's shape, density and overrides come to.
typedef struct nd_mass_properties {
    float mass;      // kg. Zero unless the body is dynamic.
    nd_vec3 center;  // Where the centre of mass is while the body is dynamic, in its own frame.
    nd_vec3 inertia; // The principal moments, in kg m^2. Zero unless the body is dynamic.
    nd_quat inertia_rotation; // Turns the body's axes onto those of the moments.
} nd_mass_properties;

nd_body_def nd_body_defaults(nd_body_type type);
bool nd_body_create(nd_world *world, const nd_body_def *def, nd_body *body, nd_error *error);
bool nd_body_destroy(nd_world *world, nd_body body, nd_error *error);
bool nd_body_is_valid(const nd_world *world, nd_body body);

// Iterates over a world's bodies, in no particular order. Start with a zeroed handle. Each call
// replaces it with the next body's, and returns false after the last.
bool nd_body_next(const nd_world *world, nd_body *body);

bool nd_body_get_settings(const nd_world *world, nd_body body, nd_body_settings *settings,
                          nd_error *error);
bool nd_body_set_settings(nd_world *world, nd_body body, const nd_body_settings *settings,
                          nd_error *error);

bool nd_body_get_state(const nd_world *world, nd_body body, nd_body_state *state, nd_error *error);
bool nd_body_get_mass_properties(const nd_world *world, nd_body body,
                                 nd_mass_properties *properties, nd_error *error);

// Gets a pose for drawing between ticks. `blend` runs from 0, the pose before the last tick, to 1,
// the current pose.
bool nd_body_get_blended_pose(const nd_world *world, nd_body body, float blend, nd_pose *pose,
                              nd_error *error);

// Teleports a body. The rotation need not be normalised.
bool nd_body_set_pose(nd_world *world, nd_body body, nd_pose pose, nd_error *error);
bool nd_body_set_velocity(nd_world *world, nd_body body, nd_velocity velocity, nd_error *error);
bool nd_body_wake(nd_world *world, nd_body body, nd_error *error);

// Gives a kinematic body the velocity that brings it to `pose` in the next tick. It stops there.
bool nd_body_move_to(nd_world *world, nd_body body, nd_pose pose, nd_error *error);

// These three apply a force at the centre of mass, a force at a point, and a torque. Vectors and
// points are in world space. Static and kinematic bodies ignore them.
bool nd_body_add_force(nd_world *world, nd_body body, nd_vec3 force, nd_force_mode mode,
                       nd_error *error);
bool nd_body_add_force_at(nd_world *world, nd_body body, nd_vec3 force, nd_point point,
                          nd_force_mode mode, nd_error *error);
bool nd_body_add_torque(nd_world *world, nd_body body, nd_vec3 torque, nd_force_mode mode,
                        nd_error *error);

// Makes two bodies pass through each other, or collide again. A sensor does not detect a body that
// it ignores, and queries are not affected. The pair is forgotten when either body is destroyed.
bool nd_world_ignore_collision(nd_world *world, nd_body a, nd_body b, bool ignore, nd_error *error);
bool nd_world_ignores_collision(const nd_world *world, nd_body a, nd_body b);

// Morphs a heightfield. `form` comes from nd_heightfield_morph, and replaces the shape of every
// body that has another form of the same heightfield. Queries see the new heights at once. During
// the next tick the surface moves from the old heights to the new, and pushes what rests on it.
bool nd_world_morph(nd_world *world, nd_shape *form, nd_error *error);

// Gives a surface other settings in one world, for every body that has it now or later, and wakes
// what touches those bodies. The settings are part of the world's snapshots.
bool nd_world_set_surface(nd_world *world, nd_surface *surface, const nd_surface_settings *settings,
                          nd_error *error);
// Returns the settings that a surface has in a world.
nd_surface_settings nd_world_get_surface(const nd_world *world, const nd_surface *surface);
// Whether any of the world's bodies has the surface, on itself or in its shape.
bool nd_world_uses_surface(const nd_world *world, const nd_surface *surface);

// Gets the velocity of the point of a body that is at `point` in the world. For a morphing
// heightfield, this includes the motion of the surface.
bool nd_body_point_velocity(const nd_world *world, nd_body body, nd_point point, nd_vec3 *velocity,
                            nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
