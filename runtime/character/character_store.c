// Adds characters, and derives their constants from their settings.
#include "character_store.h"

// Added to the slope limit, in degrees, so that rounding never makes a slope of exactly the limit
// too steep.
#define SLOPE_TOLERANCE 0.01
// A change of velocity of this many m/s, or more, takes all control away.
#define FULL_STUN_SPEED 3.0f
// Less drag than this, in 1/s, makes no difference to a jump.
#define MIN_DRAG 1e-4

// Under gravity g and drag k, a jump that rises for t seconds starts at v = g (e^kt - 1) / k, and
// reaches the height (v - g t) / k. That height grows with t, so bisection finds the t that is
// wanted.
double nd_speed_to_reach(double height, double gravity, double drag) {
    double low = 0, high = sqrt(2 * height / gravity), speed = gravity * high;
    for (int i = 0; i < 60 && drag > MIN_DRAG; i++) {
        double time = (low + high) / 2;
        speed = gravity * (nd_exp(drag * time) - 1) / drag;
        *((speed - gravity * time) / drag < height ? &low : &high) = time;
    }
    return fmin(speed, ND_MAX_SPEED);
}

static bool same_size(const nd_metrics *a, const nd_metrics *b) {
    return a->radius == b->radius && a->height == b->height && a->crouch_height == b->crouch_height;
}

bool nd_make_character_constants(const nd_character_store *store,
                                 const nd_character_settings *settings,
                                 nd_character_constants *constants, nd_error *error) {
    const nd_metrics *metrics = &settings->metrics;
    double sine, cosine;
    nd_sin_cos((metrics->max_slope_deg + SLOPE_TOLERANCE) * ND_PI / 180, &sine, &cosine);
    *constants = (nd_character_constants){.min_ground_cosine = (float)cosine - 4 * FLT_EPSILON};
    if (settings->model == ND_CHARACTER_FORCE) {
        constants->rise_gravity = ND_REFERENCE_GRAVITY + metrics->extra_gravity;
        constants->jump_speed =
            (float)nd_speed_to_reach(metrics->jump_height, constants->rise_gravity, metrics->drag);
    } else {
        // A character with no jump height still has to fall, so it gets the reference gravity.
        constants->jump_speed = 2 * metrics->jump_height / metrics->time_to_apex;
        constants->rise_gravity = metrics->jump_height > 0
                                      ? constants->jump_speed / metrics->time_to_apex
                                      : ND_REFERENCE_GRAVITY;
    }
    const nd_character *last =
        store->characters.count > 0 ? &store->characters.items[store->characters.count - 1] : NULL;
    if (last && same_size(metrics, &last->settings.metrics)) {
        for (int i = 0; i < 2; i++) {
            nd_shape_retain(constants->shapes[i] = last->constants.shapes[i]);
        }
        return true;
    }
    constants->shapes[0] = nd_capsule_create(metrics->radius, metrics->height, error);
    constants->shapes[1] = constants->shapes[0]
                               ? nd_capsule_create(metrics->radius, metrics->crouch_height, error)
                               : NULL;
    if (!constants->shapes[1]) {
        nd_release_character_constants(constants);
    }
    return constants->shapes[1] != NULL;
}

void nd_release_character_constants(const nd_character_constants *constants) {
    nd_shape_release(constants->shapes[0]);
    nd_shape_release(constants->shapes[1]);
}

void nd_add_character(nd_character_store *store, nd_scene *scene, uint32_t body,
                      const nd_character_settings *settings, nd_character_constants constants) {
    nd_rigid_body *record = &scene->bodies.items[body];
    record->character = store->characters.count;
    nd_push(&store->characters, ((nd_character){body, *settings, constants,
                                                .vertical = nd_rotate(record->pose.rotation, ND_UP),
                                                .just_placed = true}));
    nd_swap_characters(store, scene, record->character, nd_standing_count(store) - 1);
}

void nd_swap_characters(nd_character_store *store, nd_scene *scene, uint32_t first,
                        uint32_t second) {
    nd_character *characters = store->characters.items, moved = characters[first];
    characters[first] = characters[second];
    characters[second] = moved;
    scene->bodies.items[characters[first].body].character = first;
    scene->bodies.items[moved.body].character = second;
}

void nd_stun_character(nd_character *character, float speed) {
    character->stun_time = nd_max(character->stun_time, character->settings.metrics.knockback_time *
                                                            nd_min(speed / FULL_STUN_SPEED, 1));
}
