// Gravity fields, and the planets that group them.
//
// One field at most acts on a body. Of those that contain its centre, the highest priority wins;
// then the one along whose pull the ground layer is nearest, by a margin over the one that it has;
// then the oldest. Outside every field the world's gravity acts.
#ifndef NADIR_FIELD_H
#define NADIR_FIELD_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

// A handle, as a body's is.
typedef struct nd_field {
    uint32_t index;
    uint32_t generation;
} nd_field;

typedef enum nd_field_kind {
    ND_FIELD_SPHERICAL, // Toward its origin.
    ND_FIELD_UNIFORM,   // Along its own -Y.
    ND_FIELD_CAPSULE,   // Toward the nearest point of its Y axis, as far as its volume's runs.
} nd_field_kind;

typedef struct nd_field_def {
    nd_field_kind kind;
    nd_shape *volume; // Solid.
    nd_body carrier;  // All zeros for none. It feels no field of its own, and takes them with it.
    nd_pose pose;     // In the carrier's frame, if it has one.
    float scale;      // Of the volume, the axis and the falloff radius together.
    float strength;   // m/s^2.
    // Unless 0: beyond this distance from its centre or axis, it weakens by the inverse square.
    float falloff_radius;
    bool outward; // It pushes away instead.
    double priority;
    nd_planet planet; // With none, it is a planet of its own.
} nd_field_def;

nd_field_def nd_field_defaults(void);
bool nd_field_create(nd_world *world, const nd_field_def *def, nd_field *field, nd_error *error);
bool nd_field_destroy(nd_world *world, nd_field field, nd_error *error);
bool nd_field_get_def(const nd_world *world, nd_field field, nd_field_def *def, nd_error *error);
bool nd_field_set_def(nd_world *world, nd_field field, const nd_field_def *def, nd_error *error);

// What a field would give at a point, and whether its volume contains that.
bool nd_field_sample(const nd_world *world, nd_field field, nd_point point, nd_vec3 *gravity,
                     bool *inside, nd_error *error);

// A planet is only a group. Destroying one leaves its bodies and fields without.
bool nd_planet_create(nd_world *world, nd_planet *planet, nd_error *error);
bool nd_planet_destroy(nd_world *world, nd_planet planet, nd_error *error);
bool nd_planet_is_valid(const nd_world *world, nd_planet planet);

typedef struct nd_gravity {
    nd_vec3 acceleration; // Before any body's `gravity_scale`.
    nd_field field;       // All zeros outside every field.
} nd_gravity;

bool nd_body_get_gravity(const nd_world *world, nd_body body, nd_gravity *gravity, nd_error *error);
// What a new body would feel there.
bool nd_world_gravity_at(const nd_world *world, nd_point point, nd_gravity *gravity,
                         nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
