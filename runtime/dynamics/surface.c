// Looks up a body's surfaces, and the settings that they have in a scene.
#include "surface.h"

#include "hash.h"

uint32_t nd_find_override(const nd_scene *scene, const nd_surface *surface) {
    uint32_t low = 0, high = scene->surface_overrides.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if ((uintptr_t)scene->surface_overrides.items[middle].surface < (uintptr_t)surface) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const nd_surface_settings *nd_settings_of_surface(const nd_scene *scene,
                                                  const nd_surface *surface) {
    uint32_t index = nd_find_override(scene, surface);
    return index < scene->surface_overrides.count &&
                   scene->surface_overrides.items[index].surface == surface
               ? &scene->surface_overrides.items[index].settings
               : &surface->settings;
}

static nd_surface *top_surface(const nd_scene *scene, const nd_rigid_body *body, uint32_t entry,
                               bool counts_labels) {
    nd_surface *layers[] = {nd_surface_of_entry(&body->settings.shape->surfaces, entry),
                            body->settings.surface};
    for (int i = 0; i < 2; i++) {
        const nd_surface_settings *settings =
            layers[i] ? nd_settings_of_surface(scene, layers[i]) : NULL;
        if (settings && !settings->disabled && (counts_labels || !settings->label_only)) {
            return layers[i];
        }
    }
    return NULL;
}

nd_surface *nd_showing_surface(const nd_scene *scene, const nd_rigid_body *body, uint32_t entry) {
    return top_surface(scene, body, entry, true);
}

nd_surface *nd_felt_surface(const nd_scene *scene, const nd_rigid_body *body, uint32_t entry) {
    return top_surface(scene, body, entry, false);
}

nd_surface_settings nd_surface_at_entry(const nd_scene *scene, const nd_rigid_body *body,
                                        uint32_t entry) {
    const nd_surface *surface = nd_felt_surface(scene, body, entry);
    if (!surface) {
        return nd_bare_surface(&body->settings);
    }
    nd_surface_settings settings = *nd_settings_of_surface(scene, surface);
    settings.velocity = nd_rotate(body->pose.rotation, settings.velocity);
    if (settings.friction_combine == ND_COMBINE_DEFAULT) {
        settings.friction_combine = body->settings.friction_combine;
    }
    if (settings.restitution_combine == ND_COMBINE_DEFAULT) {
        settings.restitution_combine = body->settings.restitution_combine;
    }
    return settings;
}

// The number of entries in a body's map of surfaces, counting entry 0, which is the body's own.
static uint32_t entry_count(const nd_rigid_body *body) {
    return 1 + body->settings.shape->surfaces.palette.count;
}

bool nd_uses_surface(const nd_rigid_body *body, const nd_surface *surface) {
    bool found = body->settings.surface == surface;
    for (uint32_t entry = 1; !found && entry < entry_count(body); entry++) {
        found = nd_surface_of_entry(&body->settings.shape->surfaces, entry) == surface;
    }
    return found;
}

void nd_count_surfaces(nd_scene *scene, nd_rigid_body *body) {
    uint32_t index = (uint32_t)(body - scene->bodies.items);
    scene->totals.surfaced -= nd_bitset_has(&scene->surfaced, index);
    scene->totals.rolling_resistant -= body->resists_rolling;
    scene->totals.bouncy -= body->bounces;
    nd_bitset_remove(&scene->surfaced, index);
    body->resists_rolling = body->settings.rolling_resistance > 0;
    body->bounces = body->settings.restitution > 0;
    body->has_only_labels = true;
    if (body->settings.shape && nd_has_surfaces(&body->settings)) {
        nd_bitset_add(&scene->surfaced, index);
        scene->totals.surfaced++;
        for (uint32_t entry = 0; entry < entry_count(body); entry++) {
            nd_surface_settings surface = nd_surface_at_entry(scene, body, entry);
            body->resists_rolling |= surface.rolling_resistance > 0;
            body->bounces |= surface.restitution > 0;
            const nd_surface *own = nd_surface_of_entry(&body->settings.shape->surfaces, entry);
            body->has_only_labels &= !own || nd_settings_of_surface(scene, own)->label_only;
        }
    }
    scene->totals.rolling_resistant += body->resists_rolling;
    scene->totals.bouncy += body->bounces;
}

uint64_t nd_hash_surfaces(const nd_scene *scene, const nd_rigid_body *body, uint64_t digest) {
    for (uint32_t entry = 0; nd_has_surfaces(&body->settings) && entry < entry_count(body);
         entry++) {
        const nd_surface *surface = nd_felt_surface(scene, body, entry);
        if (surface) {
            const nd_surface_settings *s = nd_settings_of_surface(scene, surface);
            const double numbers[] = {entry,
                                      s->friction,
                                      s->restitution,
                                      s->rolling_resistance,
                                      s->friction_combine,
                                      s->restitution_combine};
            digest = nd_hash_numbers(digest, numbers, sizeof numbers / sizeof *numbers);
            digest = nd_hash_vector(digest, s->velocity);
        }
    }
    return digest;
}
