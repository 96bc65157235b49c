// The table of body properties, and the default settings that follow from it.
#include "nadir/body_properties.h"

#include "maths.h"

#include <string.h>

// Upper limits for properties that have no natural one. Each is far beyond any real use, and small
// enough that the products in the solver still fit a float.
#define MAX_DRAG 1e6 // 1/s.
#define MAX_GRAVITY_SCALE 1e3
// The range of a moment of inertia over the mass, in m^2. It is about that which shapes have.
#define MIN_SPECIFIC_INERTIA 1e-8
#define MAX_SPECIFIC_INERTIA 1e12

// The first three members of a row. FIELD is for a property that has the name of its field.
#define NAMED_FIELD(name, field)                                                                   \
    name, offsetof(nd_body_settings, field), sizeof((nd_body_settings){0}.field)
#define FIELD(field) NAMED_FIELD(#field, field)

static const char *const type_names[] = {"static", "kinematic", "dynamic", NULL};
static const char *const combine_names[] = {"average", "minimum", "multiply", "maximum", NULL};

// NOLINTBEGIN(bugprone-sizeof-expression): the field of a shape is a pointer.
const nd_body_property nd_body_properties[] = {
    {FIELD(type), ND_PROPERTY_OPTION, ND_EFFECT_REINSERT, .options = type_names},
    {FIELD(shape), ND_PROPERTY_SHAPE, .effect = ND_EFFECT_REINSERT},
    {FIELD(mass), ND_PROPERTY_MASS, ND_EFFECT_WAKE, .min = ND_MIN_MASS, .max = ND_MAX_MASS},
    {FIELD(density), ND_PROPERTY_DENSITY, ND_EFFECT_WAKE, .max = ND_MAX_DENSITY,
     .default_value.number = 1000},
    {FIELD(friction), ND_PROPERTY_NUMBER, ND_EFFECT_WAKE, .max = ND_MAX_FRICTION,
     .default_value.number = ND_DEFAULT_FRICTION},
    {FIELD(restitution), ND_PROPERTY_NUMBER, ND_EFFECT_WAKE, .max = 1},
    {FIELD(drag), ND_PROPERTY_NUMBER, ND_EFFECT_WAKE, .max = MAX_DRAG},
    {FIELD(angular_drag), ND_PROPERTY_NUMBER, ND_EFFECT_WAKE, .max = MAX_DRAG,
     .default_value.number = 0.05f},
    {FIELD(gravity_scale), ND_PROPERTY_NUMBER, ND_EFFECT_WAKE, .min = -MAX_GRAVITY_SCALE,
     .max = MAX_GRAVITY_SCALE, .default_value.number = 1},
    {FIELD(layer), ND_PROPERTY_LAYER, ND_EFFECT_WAKE, .default_value.layer = ND_LAYER_DEFAULT,
     .non_dynamic_default = &(const nd_property_value){.layer = ND_LAYER_GROUND}},
    {FIELD(color), ND_PROPERTY_COLOR, ND_EFFECT_NONE, .max = 1,
     .default_value.color = {0.9f, 0.6f, 0.3f},
     .non_dynamic_default = &(const nd_property_value){.color = {0.62f, 0.64f, 0.67f}}},
    {FIELD(friction_combine), ND_PROPERTY_OPTION, ND_EFFECT_WAKE, .optional = true,
     .options = combine_names},
    {FIELD(restitution_combine), ND_PROPERTY_OPTION, ND_EFFECT_WAKE, .optional = true,
     .options = combine_names},
    {FIELD(lock_position), ND_PROPERTY_AXES, .effect = ND_EFFECT_WAKE},
    {FIELD(lock_rotation), ND_PROPERTY_AXES, .effect = ND_EFFECT_WAKE},
    {FIELD(sensor), ND_PROPERTY_FLAG, .effect = ND_EFFECT_REINSERT},
    {FIELD(bullet), ND_PROPERTY_FLAG, .effect = ND_EFFECT_NONE},
    {FIELD(center_of_mass), ND_PROPERTY_CENTER_OF_MASS, ND_EFFECT_REINSERT, .optional = true,
     .max = ND_MAX_SIZE},
    {FIELD(visual), ND_PROPERTY_SHAPE, ND_EFFECT_NONE, .optional = true},
    {NAMED_FIELD("visible", hidden), ND_PROPERTY_INVERTED_FLAG, .effect = ND_EFFECT_NONE},
    {FIELD(planet), ND_PROPERTY_PLANET, ND_EFFECT_NONE, .optional = true},
    {FIELD(rolling_resistance), ND_PROPERTY_NUMBER, ND_EFFECT_WAKE, .max = ND_MAX_FRICTION},
    {FIELD(inertia), ND_PROPERTY_INERTIA, ND_EFFECT_WAKE, .optional = true,
     .min = MIN_SPECIFIC_INERTIA, .max = MAX_SPECIFIC_INERTIA},
    {FIELD(inertia_rotation), ND_PROPERTY_ROTATION, ND_EFFECT_WAKE, .optional = true},
    {NAMED_FIELD("collidable", intangible), ND_PROPERTY_INVERTED_FLAG, .effect = ND_EFFECT_WAKE},
    {FIELD(surface), ND_PROPERTY_SURFACE, ND_EFFECT_WAKE, .optional = true},
    // This comes after `color`, so that it overrides the alpha of a script's colour.
    {NAMED_FIELD("alpha", transparency), ND_PROPERTY_ALPHA, ND_EFFECT_NONE, .max = 1},
};
// NOLINTEND(bugprone-sizeof-expression)

#define ROW_COUNT (sizeof nd_body_properties / sizeof *nd_body_properties)
_Static_assert(ROW_COUNT <= ND_MAX_BODY_PROPERTIES, "raise ND_MAX_BODY_PROPERTIES");
const int nd_body_property_count = ROW_COUNT;

nd_body_def nd_body_defaults(nd_body_type type) {
    nd_body_def def = {.pose.rotation = ND_IDENTITY};
    for (size_t i = 0; i < ROW_COUNT; i++) {
        const nd_body_property *property = &nd_body_properties[i];
        const nd_property_value *value = type != ND_BODY_DYNAMIC && property->non_dynamic_default
                                             ? property->non_dynamic_default
                                             : &property->default_value;
        memcpy(nd_property_field(&def.settings, property), value, property->size);
    }
    def.settings.type = type;
    return def;
}
