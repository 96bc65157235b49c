// Gravity fields, and the planets that group them.
//
// At most one field acts on a body. Among the fields that contain the body's centre, the one with
// the highest priority wins. A tie goes to the field that pulls toward the nearest surface on the
// ground layer, though the body keeps its current field unless another is nearer by a margin. Any
// tie that remains goes to the oldest field. Outside every field, the world's gravity acts.
#ifndef NADIR_FIELD_H
#define NADIR_FIELD_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

// A handle to a field, with the same rules as nd_body.
typedef struct nd_field {
    uint32_t index;
    uint32_t generation;
} nd_field;

typedef enum nd_field_kind {
    ND_FIELD_SPHERICAL, // Pulls toward the field's origin.
    ND_FIELD_UNIFORM,   // Pulls along the field's own -Y axis.
    ND_FIELD_CAPSULE,   // Pulls toward the part of the field's Y axis that is inside its volume.
} nd_field_kind;

// A field's settings. Start from nd_field_defaults(), and set `volume`.
typedef struct nd_field_def {
    nd_field_kind kind;
    nd_shape *volume; // The region in which the field acts. It must be a solid shape.
    // The body that the field moves with, or all zeros. The field does not act on that body, and is
    // destroyed with it.
    nd_body carrier;
    nd_pose pose;   // In the carrier's frame if there is a carrier, and otherwise in the world.
    float scale;    // Scales the volume, the capsule's axis and the falloff radius together.
    float strength; // m/s^2.
    // Beyond this distance from the centre or the axis, the strength falls by the inverse square
    // law. 0 means that it does not fall.
    float falloff_radius;
    bool outward;     // Whether the field pushes away from its centre or axis, and does not pull.
    double priority;  // Where fields overlap, the highest priority wins.
    nd_planet planet; // The field's planet. A field that has none counts as a planet by itself.
} nd_field_def;

nd_field_def nd_field_defaults(void);
bool nd_field_create(nd_world *world, const nd_field_def *def, nd_field *field, nd_error *error);
bool nd_field_destroy(nd_world *world, nd_field field, nd_error *error);
bool nd_field_get_def(const nd_world *world, nd_field field, nd_field_def *def, nd_error *error);
bool nd_field_set_def(nd_world *world, nd_field field, const nd_field_def *def, nd_error *error);

// Gets the gravity that one field would give at a point, and whether its volume contains the point.
bool nd_field_sample(const nd_world *world, nd_field field, nd_point point, nd_vec3 *gravity,
                     bool *inside, nd_error *error);

// A planet has no properties: it only groups bodies and fields. Destroying a planet leaves them in
// the world, with no planet.
bool nd_planet_create(nd_world *world, nd_planet *planet, nd_error *error);
bool nd_planet_destroy(nd_world *world, nd_planet planet, nd_error *error);
bool nd_planet_is_valid(const nd_world *world, nd_planet planet);

// The gravity at a point, and the field that it comes from.
typedef struct nd_gravity {
    nd_vec3 acceleration; // m/s^2, before a body's `gravity_scale` is applied.
    nd_field field;       // All zeros outside every field.
} nd_gravity;

// Gets the gravity that acts on a body.
bool nd_body_get_gravity(const nd_world *world, nd_body body, nd_gravity *gravity, nd_error *error);
// Gets the gravity that would act on a new body at `point`.
bool nd_world_gravity_at(const nd_world *world, nd_point point, nd_gravity *gravity,
                         nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
