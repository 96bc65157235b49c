// Surfaces: what a body, a part of a compound, a triangle or a heightfield's cell is covered with.
//
// Like a shape, a surface is immutable, reference-counted, and belongs to no world. Bodies and
// shapes hold their own references. To give a surface other settings in one world, see
// nd_world_set_surface.
#ifndef NADIR_SURFACE_H
#define NADIR_SURFACE_H

#include "nadir/error.h"
#include "nadir/values.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ND_MAX_SHAPE_SURFACES 65535 // Different surfaces in one shape.
#define ND_MAX_FRICTION 1e3         // The highest friction or rolling resistance.
#define ND_DEFAULT_FRICTION 0.6f    // The friction of a new body or surface.

typedef struct nd_surface nd_surface;

// How a contact combines the friction, or the restitution, of its two bodies. If the bodies ask for
// different modes, the one that is later in this list is used.
typedef enum nd_combine {
    ND_COMBINE_DEFAULT, // The average for friction, and the maximum for restitution.
    ND_COMBINE_AVERAGE,
    ND_COMBINE_MINIMUM,
    ND_COMBINE_MULTIPLY,
    ND_COMBINE_MAXIMUM,
} nd_combine;

// Where a body has a surface, these replace the body's settings of the same names.
typedef struct nd_surface_settings {
    float friction;
    float restitution;        // 0 to 1.
    float rolling_resistance; // The force that resists rolling, over the load.
    // How fast the surface runs over its body, as a conveyor's belt does, in m/s in the body's
    // frame. Only the part that lies along a contact has any effect.
    nd_vec3 velocity;
    nd_combine friction_combine, restitution_combine; // ND_COMBINE_DEFAULT keeps the body's mode.
    bool disabled; // A disabled surface is neither felt nor reported, as if it were not there.
    // A label is reported as any surface is, but is not felt: what is under it applies instead.
    bool label_only;
} nd_surface_settings;

nd_surface_settings nd_surface_defaults(void);

// Checks the settings as nd_surface_create and nd_world_set_surface do.
bool nd_surface_check(const nd_surface_settings *settings, nd_error *error);

// Returns a surface with one reference, or NULL on failure.
nd_surface *nd_surface_create(const nd_surface_settings *settings, nd_error *error);

// These add and remove a reference, as nd_shape_retain and nd_shape_release do.
nd_surface *nd_surface_retain(nd_surface *surface);
void nd_surface_release(nd_surface *surface);

#ifdef __cplusplus
}
#endif

#endif
