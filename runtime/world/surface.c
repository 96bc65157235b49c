// The public API that changes a surface in a world, and tells what a piece of a body is.
#include "surface.h"

#include "checks.h"
#include "nadir/query.h"
#include "rigid_body.h"

static bool same_settings(const nd_surface_settings *a, const nd_surface_settings *b) {
    return a->friction == b->friction && a->restitution == b->restitution &&
           a->rolling_resistance == b->rolling_resistance &&
           nd_is_zero(nd_sub(a->velocity, b->velocity)) &&
           a->friction_combine == b->friction_combine &&
           a->restitution_combine == b->restitution_combine && a->disabled == b->disabled &&
           a->label_only == b->label_only;
}

// Stores a surface's settings in a scene, which must have room for one more override.
static void store_override(nd_scene *scene, nd_surface *surface,
                           const nd_surface_settings *settings) {
    uint32_t index = nd_find_override(scene, surface),
             following = scene->surface_overrides.count - index;
    nd_surface_override *place = &scene->surface_overrides.items[index];
    if (following == 0 || place->surface != surface) {
        memmove(place + 1, place, following * sizeof *place);
        scene->surface_overrides.count++;
        place->surface = nd_surface_retain(surface);
    }
    place->settings = *settings;
}

bool nd_world_set_surface(nd_world *world, nd_surface *surface, const nd_surface_settings *settings,
                          nd_error *error) {
    nd_scene *scene = &world->state.scene;
    nd_indices *list = &world->work.list;
    if (!nd_surface_check(settings, error)) {
        return false;
    }
    nd_surface_settings old = *nd_settings_of_surface(scene, surface);
    if (same_settings(settings, &old)) {
        return true;
    }
    if (!nd_reserve_more(&scene->surface_overrides, 1) || !nd_bitset_list(&scene->surfaced, list)) {
        return nd_out_of_memory(error);
    }
    store_override(scene, surface, settings);
    bool changes_counts = (settings->rolling_resistance > 0) != (old.rolling_resistance > 0) ||
                          (settings->restitution > 0) != (old.restitution > 0) ||
                          settings->disabled != old.disabled ||
                          settings->label_only != old.label_only;
    for (uint32_t i = 0; i < list->count; i++) {
        nd_rigid_body *body = &scene->bodies.items[list->items[i]];
        if (nd_uses_surface(body, surface)) {
            if (changes_counts) {
                nd_count_surfaces(scene, body);
            }
            nd_wake_neighbours(scene, list->items[i]);
            nd_activate_body(scene, list->items[i]);
        }
    }
    return true;
}

nd_surface_settings nd_world_get_surface(const nd_world *world, const nd_surface *surface) {
    return *nd_settings_of_surface(&world->state.scene, surface);
}

bool nd_world_uses_surface(const nd_world *world, const nd_surface *surface) {
    const nd_scene *scene = &world->state.scene;
    for (uint32_t i = 0; scene->totals.surfaced > 0 && i < scene->bodies.count; i++) {
        if (nd_bitset_has(&scene->surfaced, i) &&
            nd_uses_surface(&scene->bodies.items[i], surface)) {
            return true;
        }
    }
    return false;
}

bool nd_body_describe_subshape(const nd_world *world, nd_body body, uint32_t subshape,
                               nd_subshape_info *info, nd_error *error) {
    const nd_rigid_body *record = nd_find_body(world, body, error);
    if (!record) {
        return false;
    }
    const nd_shape *shape = record->settings.shape;
    int32_t given = -1;
    if (subshape < nd_subshape_count(shape)) {
        given = (int32_t)(shape->given_indices ? shape->given_indices[subshape] : subshape);
    }
    *info = (nd_subshape_info){
        nd_showing_surface(&world->state.scene, record, nd_surface_entry(shape, subshape)),
        nd_is_triangle_shape(shape) ? given : -1, shape->kind == ND_SHAPE_COMPOUND ? given : -1};
    return true;
}
