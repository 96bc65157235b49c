// The state of the water subsystem: a world's waters, and a tree of their boxes.
#ifndef ND_WATER_STORE_H
#define ND_WATER_STORE_H

#include "component_pool.h"
#include "field_store.h"
#include "waves.h"

typedef struct nd_water_record {
    nd_component_header header;
    nd_water_settings settings;
    nd_bounds bounds;    // The box in the tree. It holds the waves, and covers the coming tick.
    nd_wave_clock clock; // Kept up to date only while there are waves.
} nd_water_record;

// What the water did to one awake body in this tick, for undoing and acting on after the solver.
typedef struct nd_wet_body {
    bool floats;   // Whether still water holds the body up, so that it may sleep.
    bool in_waves; // Whether waves can reach the body, so that it may not.
    bool has_added_mass;
    // If it has, these are the body's own values.
    bool has_own_inertia;
    float mass, inverse_mass;
    nd_inertia own_inertia;
} nd_wet_body;

typedef struct nd_water_store {
    nd_component_pool waters;
    nd_tree tree;
    nd_indices moving; // The waters that have waves or are on a body, in no particular order.

    // Scratch memory, which is not copied. It is indexed like the workspace's `awake`.
    ND_ARRAY(nd_wet_body) wet_bodies;
} nd_water_store;

extern const nd_subsystem nd_water_subsystem;

static inline nd_water_record *nd_water_record_at(const nd_water_store *store, uint32_t index) {
    return nd_component_at(&store->waters, index);
}

static inline bool nd_has_waves(const nd_water_record *water) {
    return water->settings.wave_height > 0;
}

// Returns the body that a water is on, or NULL.
static inline const nd_rigid_body *nd_water_carrier(const nd_scene *scene,
                                                    const nd_water_record *water) {
    nd_body body = water->settings.body;
    return body.generation != 0 ? &scene->bodies.items[body.index] : NULL;
}

// Returns the pose of a water's body `time` seconds from now, or the identity if it has none.
nd_pose nd_water_frame(const nd_scene *scene, const nd_water_record *water, float time);
// Returns the pose of a water's volume in the world, given its frame.
nd_pose nd_water_pose(const nd_water_record *water, const nd_pose *frame);

// Makes room for one more water, apart from its record.
bool nd_water_store_reserve(nd_water_store *store);
// Gives checked settings to a new, zeroed record or to one in use, and wakes what they can affect.
void nd_set_water(nd_water_store *store, nd_scene *scene, const nd_field_store *fields,
                  uint32_t index, const nd_water_settings *settings);
void nd_remove_water(nd_water_store *store, nd_scene *scene, uint32_t index);

// Moves a water's box to where its frame is, and wakes the bodies in the old box and the new.
void nd_refit_water(nd_water_store *store, nd_scene *scene, uint32_t index, const nd_pose *frame);

// Sets the `rate` and `up` of a water's clock from the gravity at the top of its volume.
void nd_read_wave_gravity(const nd_scene *scene, const nd_field_store *fields,
                          nd_water_record *water);

#endif
