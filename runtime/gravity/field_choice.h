// Which field acts at a place, and how it pulls there. These only read.
#ifndef ND_FIELD_CHOICE_H
#define ND_FIELD_CHOICE_H

#include "sky.h"

// Where and when gravity is asked for.
typedef struct nd_place {
    nd_point point;
    float time;    // After the poses in the scene.
    uint32_t body; // That is there, or ND_NONE. Its own fields and surface do not count.
} nd_place;

// `last` is what was felt before, or all zeros. A tie keeps its field, and the exact centre of a
// field its direction.
nd_pull nd_choose_pull(const nd_sky *sky, const nd_scene *scene, nd_place place, nd_pull last);

// The pull of `last`'s own field, whether or not that contains the place.
nd_pull nd_same_field_pull(const nd_sky *sky, const nd_scene *scene, nd_place place, nd_pull last);

bool nd_field_contains(const nd_scene *scene, const nd_field_def *def, nd_place place);

static inline nd_vec3 nd_pull_acceleration(const nd_scene *scene, nd_pull pull) {
    return pull.field.generation == 0 ? scene->totals.gravity
                                      : nd_scale(pull.direction, pull.strength);
}

#endif
