// Chooses the field that acts at a point, and samples its gravity there. These functions only read.
#ifndef ND_FIELD_CHOICE_H
#define ND_FIELD_CHOICE_H

#include "field_store.h"

// A point and a time at which gravity is wanted.
typedef struct nd_gravity_query {
    nd_point point;
    float time; // Seconds after the poses in the scene, for fields whose carriers are moving.
    // The body at the point, or ND_NONE. Its own fields and its own surface are ignored.
    uint32_t body;
} nd_gravity_query;

// Chooses the field at a point, and samples it. `last` is the previous sample for the same body, or
// all zeros. A tie keeps the field of `last`, and at the exact centre of a field its direction is
// kept.
nd_gravity_sample nd_choose_field(const nd_field_store *store, const nd_scene *scene,
                                  nd_gravity_query query, nd_gravity_sample last);

// Samples the field of `last`, whether or not that field contains the point.
nd_gravity_sample nd_sample_field(const nd_field_store *store, const nd_scene *scene,
                                  nd_gravity_query query, nd_gravity_sample last);

bool nd_field_contains(const nd_scene *scene, const nd_field_def *def, nd_gravity_query query);

// Returns a sample's gravity as a vector, in m/s^2.
static inline nd_vec3 nd_sample_acceleration(const nd_scene *scene, nd_gravity_sample sample) {
    return sample.field.generation == 0 ? scene->totals.gravity
                                        : nd_scale(sample.direction, sample.strength);
}

#endif
