// The state of the gravity subsystem: a world's fields and planets, and the gravity on each body.
#ifndef ND_FIELD_STORE_H
#define ND_FIELD_STORE_H

#include "nadir/field.h"
#include "subsystem.h"

typedef struct nd_field_record {
    nd_field_def def;     // The volume is NULL in a free record.
    uint32_t generation;  // 0 in a free record.
    uint32_t next;        // In a free record, the index of the next free one.
    nd_bounds bounds;     // The box in the tree, which holds the volume throughout the coming tick.
    nd_pose carrier_pose; // The pose of the carrier body when `bounds` was fitted.
} nd_field_record;

// The gravity at one point.
typedef struct nd_gravity_sample {
    nd_field field;    // The field that acts there, or all zeros for the world's gravity.
    nd_vec3 direction; // A unit vector, even where the strength is 0.
    float strength;    // m/s^2.
    bool tied;         // Whether several fields had the top priority, so that rays had to decide.
} nd_gravity_sample;

// What the gravity subsystem remembers about one body.
typedef struct nd_body_gravity {
    uint32_t generation; // The body that this is about. The record is void for any other.
    uint32_t planet;     // The last planet that acted on the body, as nd_planet_of gives it, or 0.
    nd_gravity_sample sample; // The gravity that the body had in the last tick.
    // The tick at which the body became weightless, or UINT64_MAX once ND_EVENT_LOST has been
    // raised.
    uint64_t weightless_since;
    bool weightless; // Whether the body is outside every field, in a world with no gravity.
    bool teleported; // Whether the body has been teleported since `sample` was taken.
} nd_body_gravity;

// The parts of the store that are not arrays, so that one assignment copies them.
typedef struct nd_field_totals {
    uint32_t fields;          // Number of fields in use.
    uint32_t free_field;      // The first free record, or ND_NONE.
    uint32_t last_generation; // The world's newest generation when the last tick began.
    uint64_t lost_ticks;      // Ticks for which a body must be weightless to raise ND_EVENT_LOST.
    bool changed;             // Whether a field or the world's gravity changed since the last tick.
} nd_field_totals;

typedef struct nd_field_store {
    nd_field_totals totals;
    ND_ARRAY(nd_field_record) fields;
    nd_bitset carried;  // The fields that have a carrier body.
    nd_tree tree;       // The boxes of all fields.
    nd_indices planets; // The generations of all planets, in rising order.

    // These are indexed by body, and may be shorter than the scene's arrays.
    ND_ARRAY(nd_body_gravity) bodies;
    nd_bitset stale_bodies; // Bodies whose gravity is updated in the next tick, even if they sleep.
    nd_bitset tied_bodies; // Bodies whose sample is `tied`. They are updated now and then in sleep.

    ND_ARRAY(nd_gravity_sample) samples; // Scratch memory for one tick, which is not copied.
} nd_field_store;

extern const nd_subsystem nd_gravity_subsystem;

// Makes room for one more field, and for every body of the scene. Call it before adding or changing
// a field.
bool nd_field_store_reserve(nd_field_store *store, const nd_scene *scene);

// Adds a field from a checked definition, and returns its index.
uint32_t nd_add_field(nd_field_store *store, nd_scene *scene, const nd_field_def *def,
                      uint32_t generation);
void nd_change_field(nd_field_store *store, nd_scene *scene, uint32_t field,
                     const nd_field_def *def);
void nd_remove_field(nd_field_store *store, nd_scene *scene, uint32_t field);

// Moves the boxes of the listed fields to follow their carrier bodies, and rebuilds the tree.
void nd_refit_carried_fields(nd_field_store *store, const nd_scene *scene,
                             const nd_indices *fields);

// Returns a field's pose in the world, `time` seconds after the poses in the scene.
nd_pose nd_field_pose(const nd_scene *scene, const nd_field_def *def, float time);

// Returns the generation of a field's planet. A field with no planet counts as a planet by itself,
// and gives its own generation. An all-zero handle gives 0.
static inline uint32_t nd_planet_of(const nd_field_store *store, nd_field field) {
    uint32_t planet =
        field.generation == 0 ? 0 : store->fields.items[field.index].def.planet.generation;
    return planet != 0 ? planet : field.generation;
}

// Returns a body's record, or NULL if its gravity has never been updated.
static inline nd_body_gravity *nd_find_body_gravity(const nd_field_store *store, nd_body body) {
    bool known = body.index < store->bodies.count &&
                 store->bodies.items[body.index].generation == body.generation;
    return known ? &store->bodies.items[body.index] : NULL;
}

#endif
