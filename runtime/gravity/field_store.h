// A world's fields and planets, and what each body has felt of them: all that gravity carries from
// one tick to the next.
#ifndef ND_FIELD_STORE_H
#define ND_FIELD_STORE_H

#include "nadir/field.h"
#include "scene.h"

typedef struct nd_field_record {
    nd_field_def def;     // Its volume is NULL in a free record.
    uint32_t generation;  // 0 in a free record.
    uint32_t next;        // The next free record.
    nd_bounds bounds;     // As in the tree: it holds the volume throughout the coming tick.
    nd_pose carrier_pose; // When those were fitted.
} nd_field_record;

// The gravity at a place.
typedef struct nd_gravity_sample {
    nd_field field;
    nd_vec3 direction; // Of length 1, even where there is no strength.
    float strength;
    bool contested; // It took rays to choose the field.
} nd_gravity_sample;

typedef struct nd_body_gravity {
    uint32_t generation; // Of the body. With any other, it has felt nothing yet.
    uint32_t planet;     // The last that it was under, as from nd_planet_of; or 0.
    nd_gravity_sample pull;
    uint64_t adrift_since; // A tick. It counts while `adrift`.
    bool adrift;
    bool moved; // It has been teleported since.
} nd_body_gravity;

typedef struct nd_field_totals {
    uint32_t fields;
    uint32_t free_field;
    uint32_t newest;     // The last generation that had been given out when the last tick began.
    uint64_t lost_ticks; // How long a body is adrift before it is lost.
    bool changed;        // A field, or the world's gravity, has been since the last tick.
} nd_field_totals;

typedef struct nd_field_store {
    nd_field_totals totals;
    ND_ARRAY(nd_field_record) fields;
    nd_bitset carried; // Fields with a carrier.
    nd_tree tree;
    nd_indices planets; // In rising order.

    // By body. They may be shorter than the scene's arrays.
    ND_ARRAY(nd_body_gravity) feelings;
    nd_bitset due;      // Even if it sleeps, it is looked at in the next tick.
    nd_bitset wavering; // Its field is contested, so it is looked at now and then.
} nd_field_store;

nd_field_store nd_sky_empty(const nd_world_def *def);
void nd_sky_free(nd_field_store *sky);

// Makes room for one more field, and for every body of the scene. Any change of a field needs it.
bool nd_field_store_reserve(nd_field_store *sky, const nd_scene *scene);

// The first makes room for the second.
bool nd_sky_reserve_copy(nd_field_store *to, const nd_field_store *from);
void nd_sky_copy(nd_field_store *to, const nd_field_store *from);

// The definition has been checked. The first returns the field's index.
uint32_t nd_add_field(nd_field_store *sky, nd_scene *scene, const nd_field_def *def,
                      uint32_t generation);
void nd_change_field(nd_field_store *sky, nd_scene *scene, uint32_t field, const nd_field_def *def);
void nd_remove_field(nd_field_store *sky, nd_scene *scene, uint32_t field);
void nd_remove_carried_fields(nd_field_store *sky, nd_scene *scene, uint32_t body);

// Moves the boxes of these carried fields to where their carriers now take them.
void nd_refit_carried_fields(nd_field_store *sky, const nd_scene *scene, const nd_indices *fields);

// In the world, `time` after the poses in the scene.
nd_pose nd_field_pose(const nd_scene *scene, const nd_field_def *def, float time);

// The generation of a field's planet, or the field's own if it has none. 0 for no field.
static inline uint32_t nd_planet_of(const nd_field_store *sky, nd_field field) {
    uint32_t planet =
        field.generation == 0 ? 0 : sky->fields.items[field.index].def.planet.generation;
    return planet != 0 ? planet : field.generation;
}

// NULL if the body has felt nothing yet.
static inline nd_body_gravity *nd_find_body_gravity(const nd_field_store *sky, nd_body body) {
    bool known = body.index < sky->feelings.count &&
                 sky->feelings.items[body.index].generation == body.generation;
    return known ? &sky->feelings.items[body.index] : NULL;
}

uint64_t nd_digest_sky(uint64_t digest, const nd_field_store *sky);

#endif
