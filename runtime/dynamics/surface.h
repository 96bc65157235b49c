// What each piece of a body feels like: its surface if it has one, or else the body's own settings.
#ifndef ND_SURFACE_H
#define ND_SURFACE_H

#include "scene.h"

static inline bool nd_has_surfaces(const nd_body_settings *settings) {
    return settings->surface || settings->shape->surfaces.entries;
}

// Returns where a surface is in the scene's `surface_overrides`, or where it would be inserted.
uint32_t nd_find_override(const nd_scene *scene, const nd_surface *surface);

// Returns the settings that a surface has in a scene.
const nd_surface_settings *nd_settings_of_surface(const nd_scene *scene, const nd_surface *surface);

// Returns the surface that shows at an entry of a body's map of surfaces, or NULL if none does.
nd_surface *nd_showing_surface(const nd_scene *scene, const nd_rigid_body *body, uint32_t entry);

// The same, but passes over labels, to return the surface that contacts feel.
nd_surface *nd_felt_surface(const nd_scene *scene, const nd_rigid_body *body, uint32_t entry);

// Returns a body's own settings, as if they were a surface's.
static inline nd_surface_settings nd_bare_surface(const nd_body_settings *body) {
    return (nd_surface_settings){body->friction, body->restitution, body->rolling_resistance,
                                 .friction_combine = body->friction_combine,
                                 .restitution_combine = body->restitution_combine};
}

// The same as nd_surface_at, for an entry of the body's map of surfaces.
nd_surface_settings nd_surface_at_entry(const nd_scene *scene, const nd_rigid_body *body,
                                        uint32_t entry);

// Returns what a body feels like at one of its subshapes, with `velocity` in world axes. A
// subshape that the body no longer has counts as having no surface of its own.
static inline nd_surface_settings nd_surface_at(const nd_scene *scene, const nd_rigid_body *body,
                                                uint32_t subshape) {
    return nd_has_surfaces(&body->settings)
               ? nd_surface_at_entry(scene, body, nd_surface_entry(body->settings.shape, subshape))
               : nd_bare_surface(&body->settings);
}

// Combines two values by the later of their modes, or by `default_mode` if neither has one.
static inline float nd_combine_values(float a, float b, nd_combine mode_a, nd_combine mode_b,
                                      nd_combine default_mode) {
    nd_combine mode = mode_a > mode_b ? mode_a : mode_b;
    mode = mode == ND_COMBINE_DEFAULT ? default_mode : mode;
    return mode == ND_COMBINE_AVERAGE    ? (a + b) / 2
           : mode == ND_COMBINE_MINIMUM  ? nd_min(a, b)
           : mode == ND_COMBINE_MULTIPLY ? a * b
                                         : nd_max(a, b);
}

static inline float nd_combine_friction(float a, float b, nd_combine mode_a, nd_combine mode_b) {
    return nd_combine_values(a, b, mode_a, mode_b, ND_COMBINE_AVERAGE);
}

// Whether a body has a surface, on itself or in its shape.
bool nd_uses_surface(const nd_rigid_body *body, const nd_surface *surface);

// Brings what the scene counts of a body's surfaces, restitution and rolling resistance up to
// date. Call it after changing any of them, or after freeing the body's shape.
void nd_count_surfaces(nd_scene *scene, nd_rigid_body *body);

// Mixes the settings of all of a body's surfaces into a hash.
uint64_t nd_hash_surfaces(const nd_scene *scene, const nd_rigid_body *body, uint64_t digest);

#endif
