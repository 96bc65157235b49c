// Checks a body's settings: each property against its row of the table, and the shape against the
// kind of body.
#include "body_settings.h"

#include "checks.h"
#include "mass_properties.h"
#include "nadir/body_properties.h"

static bool check_shapes(const nd_body_settings *settings, nd_error *error) {
    if (!settings->shape) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "a body needs a shape");
    }
    if (settings->visual && settings->visual->kind == ND_SHAPE_HEIGHTFIELD) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "visual cannot be a heightfield: use a mesh");
    }
    if (nd_is_triangle_shape(settings->shape) &&
        (settings->type == ND_BODY_DYNAMIC || settings->sensor)) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "a mesh or heightfield has no volume, so its body cannot be %s: use a hull "
                       "or a compound%s",
                       settings->sensor ? "a sensor" : "dynamic",
                       settings->sensor ? "" : ", or make it static");
    }
    return true;
}

// Where the density decides a dynamic body's mass, that mass must be in range too.
static bool check_density(const nd_body_property *property, const nd_body_settings *settings,
                          nd_error *error) {
    if (!(settings->density > property->min && settings->density <= property->max)) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "%s must be above %g and at most %g, got %g",
                       property->name, property->min, property->max, settings->density);
    }
    return settings->mass != 0 || settings->type != ND_BODY_DYNAMIC ||
           nd_check_range("mass (density times volume)", nd_settings_mass(settings), ND_MIN_MASS,
                          ND_MAX_MASS, error);
}

static bool check_inertia(const nd_body_property *property, const nd_body_settings *settings,
                          nd_error *error) {
    nd_vec3 moments = settings->inertia;
    if (nd_is_zero(moments)) {
        return true;
    }
    if (!nd_is_within(moments, FLT_MAX) || nd_min_component(moments) <= 0) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "inertia must be finite and above 0 on each axis, got (%g, %g, %g): "
                       "lock_rotation stops a body turning",
                       moments.x, moments.y, moments.z);
    }
    double mass = nd_settings_mass(settings);
    return settings->type != ND_BODY_DYNAMIC ||
           (nd_min_component(moments) >= property->min * mass &&
            nd_max_component(moments) <= property->max * mass) ||
           nd_fail(error, ND_ERROR_ARGUMENT,
                   "inertia must be from %g to %g on each axis for a mass of %g, got (%g, %g, %g)",
                   property->min * mass, property->max * mass, mass, moments.x, moments.y,
                   moments.z);
}

static bool check_rotation(const nd_body_property *property, nd_quat rotation, nd_error *error) {
    float squared = nd_quat_dot(rotation, rotation);
    return squared == 0 || (squared > 1e-20f && squared < 1e20f) ||
           nd_fail(error, ND_ERROR_ARGUMENT, "%s must be finite", property->name);
}

static bool check_option(const nd_body_property *property, unsigned value, nd_error *error) {
    int value_count = property->optional;
    for (const char *const *name = property->options; *name; name++) {
        value_count++;
    }
    return nd_check_range(property->name, value, 0, value_count - 1, error);
}

static bool check_color(const nd_body_property *property, nd_color color, nd_error *error) {
    return nd_check_range("color's red", color.red, property->min, property->max, error) &&
           nd_check_range("color's green", color.green, property->min, property->max, error) &&
           nd_check_range("color's blue", color.blue, property->min, property->max, error);
}

static bool check_property(const nd_world *world, const nd_body_property *property,
                           const nd_body_settings *settings, nd_error *error) {
    const void *field = nd_property_field(settings, property);
    const float *number = field;
    switch (property->kind) {
    case ND_PROPERTY_NUMBER:
        return nd_check_range(property->name, *number, property->min, property->max, error);
    case ND_PROPERTY_MASS:
        return *number == 0 ||
               nd_check_range(property->name, *number, property->min, property->max, error);
    case ND_PROPERTY_DENSITY:
        return check_density(property, settings, error);
    case ND_PROPERTY_OPTION:
        return check_option(property, *(const unsigned *)field, error);
    case ND_PROPERTY_AXES:
        return nd_check_range("each lock", *(const uint8_t *)field, 0, ND_ALL_AXES, error);
    case ND_PROPERTY_COLOR:
        return check_color(property, *(const nd_color *)field, error);
    case ND_PROPERTY_ALPHA:
        return nd_check_range(property->name, 1.0 - *number, property->min, property->max, error);
    case ND_PROPERTY_LAYER:
        return nd_check_range(property->name, *(const int *)field, 0, world->layer_count - 1,
                              error);
    case ND_PROPERTY_PLANET:
        return nd_check_planet(world, *(const nd_planet *)field, error);
    case ND_PROPERTY_CENTER_OF_MASS:
        return nd_check_vector(property->name, *(const nd_vec3 *)field, property->max, error);
    case ND_PROPERTY_INERTIA:
        return check_inertia(property, settings, error);
    case ND_PROPERTY_ROTATION:
        return check_rotation(property, *(const nd_quat *)field, error);
    case ND_PROPERTY_FLAG:
    case ND_PROPERTY_INVERTED_FLAG:
    case ND_PROPERTY_SURFACE:
    case ND_PROPERTY_SHAPE: // See check_shapes.
        break;
    }
    return true;
}

bool nd_check_body_settings(const nd_world *world, const nd_body_settings *settings,
                            nd_error *error) {
    bool valid = check_shapes(settings, error);
    for (int i = 0; valid && i < nd_body_property_count; i++) {
        valid = check_property(world, &nd_body_properties[i], settings, error);
    }
    return valid;
}
