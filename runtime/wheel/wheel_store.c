// Adds, changes and removes wheels, and keeps up to date what follows from their settings.
#include "wheel_store.h"

#include "rigid_body.h"
#include "wheel_contact.h"

// Returns the wheel that is nearest to this one's mirror image across the hull, or ND_NONE if the
// wheel itself is.
static uint32_t find_opposite(const nd_wheel_store *store, uint32_t index) {
    const nd_wheel_record *wheel = nd_wheel_at(store, index);
    nd_vec3 at = wheel->settings.at, image = {-at.x, at.y, at.z};
    float nearest = nd_distance_squared(at, image);
    uint32_t found = ND_NONE;
    ND_EACH_WHEEL (i, store, wheel->header.body) {
        float distance = nd_distance_squared(nd_wheel_at(store, i)->settings.at, image);
        if (distance < nearest) {
            nearest = distance;
            found = i;
        }
    }
    return found;
}

// Pairs up a hull's wheels for their anti-roll bars, and sets the hull's `wheel_reach`.
static void lay_out(nd_wheel_store *store, nd_scene *scene, uint32_t hull) {
    float reach = 0;
    ND_EACH_WHEEL (i, store, hull) {
        nd_wheel_record *wheel = nd_wheel_at(store, i);
        const nd_wheel_settings *settings = &wheel->settings;
        wheel->opposite = find_opposite(store, i);
        float top = nd_length(nd_add_scaled(settings->at, wheel->strut, settings->travel));
        reach =
            nd_max(reach, nd_max(nd_length(settings->at), top) +
                              nd_max(settings->radius, wheel->half_width) * (1 + ND_NEAR_GROUND));
    }
    ND_EACH_WHEEL (i, store, hull) {
        uint32_t *opposite = &nd_wheel_at(store, i)->opposite;
        if (*opposite != ND_NONE && nd_wheel_at(store, *opposite)->opposite != i) {
            *opposite = ND_NONE;
        }
    }
    scene->bodies.items[hull].wheel_reach = reach;
}

void nd_wake_hull(nd_scene *scene, uint32_t hull) {
    if (nd_is_dynamic(&scene->bodies.items[hull])) {
        nd_activate_body(scene, hull);
    }
}

void nd_clear_transfers(nd_wheel_store *store, uint32_t hull) {
    ND_EACH_WHEEL (i, store, hull) {
        nd_wheel_at(store, i)->transfer = 0;
    }
}

static void store_settings(nd_wheel_record *wheel, const nd_wheel_settings *settings) {
    double sine, cosine;
    nd_sin_cos(settings->steer, &sine, &cosine);
    wheel->settings = *settings;
    wheel->half_width = nd_wheel_width(settings) / 2;
    wheel->strut = nd_rotate(settings->mount_rotation, ND_UP);
    wheel->axle = nd_rotate(settings->mount_rotation, (nd_vec3){(float)cosine, 0, (float)sine});
}

void nd_lift_wheel(nd_wheel_record *wheel) {
    wheel->is_placed = wheel->found_ground = false;
    wheel->starts_rolling = true;
    wheel->ground = (nd_body){0};
    wheel->tyre = (nd_tyre){.spin = wheel->tyre.spin};
    wheel->last_load = wheel->mean_load = wheel->transfer = 0;
    wheel->mean_force = ND_ZERO;
}

void nd_start_wheel(nd_wheel_store *store, nd_scene *scene, uint32_t index,
                    const nd_wheel_settings *settings) {
    nd_wheel_record *wheel = nd_wheel_at(store, index);
    wheel->drivetrain = ND_NONE;
    nd_lift_wheel(wheel);
    store_settings(wheel, settings);
    lay_out(store, scene, wheel->header.body);
    nd_wake_hull(scene, wheel->header.body);
}

// Whether two wheels' settings have the same bits from one field up to another.
#define SAME_FIELDS(a, b, first, end)                                                              \
    (memcmp((const char *)(a) + offsetof(nd_wheel_settings, first),                                \
            (const char *)(b) + offsetof(nd_wheel_settings, first),                                \
            offsetof(nd_wheel_settings, end) - offsetof(nd_wheel_settings, first)) == 0)

void nd_change_wheel(nd_wheel_store *store, nd_scene *scene, uint32_t index,
                     const nd_wheel_settings *settings) {
    nd_wheel_record *wheel = nd_wheel_at(store, index);
    const nd_wheel_settings *old = &wheel->settings;
    bool same_shape = SAME_FIELDS(old, settings, at, frequency);
    if (same_shape && SAME_FIELDS(old, settings, frequency, abs) && old->abs == settings->abs &&
        old->traction_control == settings->traction_control &&
        old->ground_layers == settings->ground_layers) {
        wheel->settings.visible = settings->visible;
        return;
    }
    store_settings(wheel, settings);
    if (!same_shape) {
        wheel->is_placed = false;
        lay_out(store, scene, wheel->header.body);
    }
    nd_wake_hull(scene, wheel->header.body);
}

void nd_remove_wheel(nd_wheel_store *store, nd_scene *scene, uint32_t index) {
    uint32_t hull = nd_wheel_at(store, index)->header.body;
    nd_components_remove(&store->wheels, index);
    lay_out(store, scene, hull);
    nd_clear_transfers(store, hull);
    for (uint32_t link = scene->bodies.items[hull].first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        scene->touches.items[link / 2].wheel_contact[link % 2] = false;
    }
    nd_wake_hull(scene, hull);
}

void nd_set_driven_wheels(nd_wheel_store *store, nd_scene *scene, uint32_t drivetrain,
                          const nd_wheel *wheels, uint32_t count) {
    uint32_t hull = nd_drivetrain_at(store, drivetrain)->header.body;
    bool changed = false;
    ND_EACH_WHEEL (i, store, hull) {
        nd_wheel_record *wheel = nd_wheel_at(store, i);
        bool listed = false;
        for (uint32_t k = 0; k < count; k++) {
            listed |= wheels[k].index == i;
        }
        if (listed != (wheel->drivetrain == drivetrain)) {
            wheel->drivetrain = listed ? drivetrain : ND_NONE;
            changed = true;
        }
    }
    if (changed) {
        nd_clear_transfers(store, hull);
        nd_wake_hull(scene, hull);
    }
}
