// The table of a body's properties: one row for each setting in nd_body_settings.
//
// Defaults, range checks, the reaction to a change, and the language bindings all loop over this
// table, so a new property is a field of nd_body_settings and a row in dynamics/body_properties.c.
// This header is for the bindings. It is not part of nadir.h, and is not installed.
#ifndef NADIR_BODY_PROPERTIES_H
#define NADIR_BODY_PROPERTIES_H

#include "nadir/body.h"

#include <stddef.h>

// An upper bound on nd_body_property_count, for sizing arrays.
#define ND_MAX_BODY_PROPERTIES 48

#define ND_ALL_AXES 7 // The value of an ND_PROPERTY_AXES field with X, Y and Z all set.

// The C type of a property's field, and the rule by which its value is checked and shown.
typedef enum nd_property_kind {
    ND_PROPERTY_NUMBER, // A float from `min` to `max`.
    // A float from `min` to `max`, or 0, which means that the density decides the mass.
    ND_PROPERTY_MASS,
    // A float above `min` and at most `max`. It has no effect unless the mass is 0.
    ND_PROPERTY_DENSITY,
    ND_PROPERTY_FLAG,          // A bool.
    ND_PROPERTY_INVERTED_FLAG, // A bool that holds the opposite of what the property's name says.
    // An enum, to be read as an unsigned int. `options[0]` names the value 0, or the value 1 if the
    // property is `optional`.
    ND_PROPERTY_OPTION,
    ND_PROPERTY_AXES,   // A uint8_t whose bits 0, 1 and 2 stand for the world's X, Y and Z.
    ND_PROPERTY_COLOR,  // An nd_color, with each channel from `min` to `max`.
    ND_PROPERTY_SHAPE,  // An nd_shape pointer.
    ND_PROPERTY_LAYER,  // An int: one of the world's layers.
    ND_PROPERTY_PLANET, // An nd_planet of the same world.
    // An nd_vec3, within `max` on each axis. It is in use only while `custom_center` is set in the
    // same settings, and that flag has no row of its own.
    ND_PROPERTY_CENTER_OF_MASS,
    ND_PROPERTY_INERTIA,  // An nd_vec3 of positive moments, in proportion to the body's mass.
    ND_PROPERTY_ROTATION, // An nd_quat, which need not be normalised.
    ND_PROPERTY_SURFACE,  // An nd_surface pointer.
    ND_PROPERTY_ALPHA,    // A float that holds 1 minus the property's value, which is from 0 to 1.
} nd_property_kind;

// What the simulation must do when a property of a live body changes. Weakest first.
typedef enum nd_property_effect {
    ND_EFFECT_NONE,     // Only store the new value.
    ND_EFFECT_WAKE,     // Wake the body and its neighbours, and find their contacts again.
    ND_EFFECT_REINSERT, // Take the body out of the broad phase and put it back, with new pairs.
} nd_property_effect;

// A default value. The member to set is the one that has the type of the property's field.
typedef union nd_property_value {
    float number;
    bool flag;
    unsigned option;
    int layer;
    nd_color color;
    nd_quat rotation;
} nd_property_value;

typedef struct nd_body_property {
    const char *name;    // The name that scripts and error messages use.
    size_t offset, size; // Where the field lies in nd_body_settings, in bytes.
    nd_property_kind kind;
    nd_property_effect effect;
    bool optional;              // Whether a field of all zeros is allowed, and means "not set".
    double min, max;            // The allowed range, for the kinds that mention one.
    const char *const *options; // For ND_PROPERTY_OPTION: the values' names, ending with NULL.
    nd_property_value default_value;
    // The default for static and kinematic bodies, or NULL if theirs is `default_value` too.
    const nd_property_value *non_dynamic_default;
} nd_body_property;

// The first row is the body's type, on which the defaults of other rows depend.
extern const nd_body_property nd_body_properties[];
extern const int nd_body_property_count;

// The address of a property's field. As with strchr, it may be written if `settings` may.
static inline void *nd_property_field(const nd_body_settings *settings,
                                      const nd_body_property *property) {
    return (char *)settings + property->offset;
}

#endif
