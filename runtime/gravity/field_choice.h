// Which field acts at a place, and how it pulls there. These only read.
#ifndef ND_FIELD_CHOICE_H
#define ND_FIELD_CHOICE_H

#include "field_store.h"

// Where and when gravity is asked for.
typedef struct nd_gravity_query {
    nd_point point;
    float time;    // After the poses in the scene.
    uint32_t body; // That is there, or ND_NONE. Its own fields and surface do not count.
} nd_gravity_query;

// `last` is what was felt before, or all zeros. A tie keeps its field, and the exact centre of a
// field its direction.
nd_gravity_sample nd_choose_field(const nd_field_store *sky, const nd_scene *scene,
                                  nd_gravity_query place, nd_gravity_sample last);

// The pull of `last`'s own field, whether or not that contains the place.
nd_gravity_sample nd_sample_field(const nd_field_store *sky, const nd_scene *scene,
                                  nd_gravity_query place, nd_gravity_sample last);

bool nd_field_contains(const nd_scene *scene, const nd_field_def *def, nd_gravity_query place);

static inline nd_vec3 nd_sample_acceleration(const nd_scene *scene, nd_gravity_sample pull) {
    return pull.field.generation == 0 ? scene->totals.gravity
                                      : nd_scale(pull.direction, pull.strength);
}

#endif
