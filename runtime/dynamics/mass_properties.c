// Derives a body's mass properties from its shape, its density, and the settings that override
// them.
#include "mass_properties.h"

static bool has_part_densities(const nd_shape *shape) {
    return shape->kind == ND_SHAPE_COMPOUND && shape->compound.densities;
}

// Returns the distribution of a body's mass, before any override. The body's density is that of
// every part which has none of its own.
static nd_mass_distribution distribution_of(const nd_body_settings *settings) {
    const nd_shape *shape = settings->shape;
    if (!has_part_densities(shape)) {
        return (nd_mass_distribution){(double)settings->density * shape->volume, shape->center,
                                      shape->inertia.tensor};
    }
    nd_mass_distribution rest = shape->compound.other_volume;
    rest.amount *= settings->density;
    return nd_combine_masses(shape->compound.given_mass, rest);
}

double nd_settings_mass(const nd_body_settings *settings) {
    return settings->mass > 0 ? settings->mass : distribution_of(settings).amount;
}

nd_vec3 nd_settings_center(const nd_body_settings *settings) {
    return settings->custom_center ? settings->center_of_mass : distribution_of(settings).center;
}

static bool has_inertia_rotation(const nd_body_settings *settings) {
    return nd_quat_dot(settings->inertia_rotation, settings->inertia_rotation) > 0;
}

bool nd_settings_change_inertia(const nd_body_settings *settings) {
    return !nd_is_zero(settings->inertia) || has_inertia_rotation(settings) ||
           has_part_densities(settings->shape);
}

nd_principal_inertia nd_settings_inertia(const nd_body_settings *settings) {
    nd_principal_inertia principal = nd_principal_axes(distribution_of(settings).tensor);
    if (!nd_is_zero(settings->inertia)) {
        principal.moments = nd_scale(settings->inertia, (float)(1 / nd_settings_mass(settings)));
    }
    if (has_inertia_rotation(settings)) {
        principal.rotation = nd_quat_normalize(settings->inertia_rotation);
    }
    return principal;
}
