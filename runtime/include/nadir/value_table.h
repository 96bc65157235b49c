// Tables that describe the fields of a struct, such as a wheel's settings or its state.
//
// Range checks, the hash and the language bindings all loop over such a table, so a new setting is
// a field and a row. This header is for the bindings. It is not part of nadir.h, and is not
// installed.
#ifndef NADIR_VALUE_TABLE_H
#define NADIR_VALUE_TABLE_H

#include "nadir/values.h"

#include <stddef.h>

// The C type of a field, and the rule by which its value is checked.
typedef enum nd_value_kind {
    ND_VALUE_NUMBER,    // A float from `min` to `max`.
    ND_VALUE_INTEGER,   // An int from `min` to `max`.
    ND_VALUE_FLAG,      // A bool.
    ND_VALUE_OPTION,    // An enum, to be read as an unsigned int. `options` names its values.
    ND_VALUE_LAYERS,    // A uint32_t with a bit for each layer.
    ND_VALUE_VECTOR,    // An nd_vec3, within `max` on each axis.
    ND_VALUE_DIRECTION, // An nd_vec3 that is not zero. The check normalises it.
    ND_VALUE_POINT,     // An nd_point in the world.
    ND_VALUE_ROTATION,  // An nd_quat that is not zero. The check normalises it.
    ND_VALUE_BODY,      // An nd_body, or all zeros. Only a state has these.
    ND_VALUE_CUSTOM,    // Anything else. The table's owner checks, hashes and binds it.
} nd_value_kind;

// One field. A table is an array of these that ends with a zeroed row.
typedef struct nd_value_row {
    const char *name;    // The name that scripts and error messages use.
    size_t offset, size; // Where the field lies in its struct, in bytes.
    nd_value_kind kind;
    double min, max;
    const char *const *options; // Ends with NULL.
    // For a field that a script must give: an example of its value, for the error message.
    const char *required;
    // For a number: whether 0 is allowed too, and means "not set". A script writes that as nil.
    bool optional;
} nd_value_row;

// Starts a row: {ND_VALUE(nd_wheel_settings, radius), ND_VALUE_NUMBER, .min = 0.01, .max = 100}.
#define ND_VALUE(type, field) #field, offsetof(type, field), sizeof(((type *)0)->field)

// The address of a row's field. As with strchr, it may be written if `values` may.
static inline void *nd_value_field(const void *values, const nd_value_row *row) {
    return (char *)values + row->offset;
}

// The settings of each kind of component.
extern const nd_value_row nd_wheel_setting_rows[], nd_drivetrain_setting_rows[],
    nd_wing_setting_rows[], nd_flight_setting_rows[], nd_water_setting_rows[];

#endif
