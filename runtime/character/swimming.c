// Compares the depth of the water over a character's feet with the depth at which it floats.
#include "swimming.h"

#include "moving_ground.h"
#include "water_query.h"

// A character floats as a column of this density does, in kg/m^3. A quarter of its height is then
// out of fresh water.
#define CHARACTER_DENSITY 750.0f
// It floats no higher than this fraction of its height, however dense the liquid is.
#define MIN_DRAFT 0.25f
// The next three are fractions of the draft. A swimmer stands up at less than the first depth. A
// wader starts to swim at more than the second, so that it does not switch back and forth. A
// swimmer that is thrown up, or left behind by the water, starts to fall at less than the third.
#define STANDING_DEPTH 1.03f
#define FLOATING_DEPTH 1.06f
#define FALLING_DEPTH 0.6f
// A swimmer is at the surface at less than this fraction of its draft.
#define SURFACE_DEPTH 1.25f
// A character near the surface that rises faster than this, in m/s, is jumping out of the water.
#define LEAPING_SPEED 0.25f
// Shallow water is looked for this fraction of the radius above the lowest point of the capsule,
// which may itself be just under the water's floor.
#define ANKLE_FRACTION 0.25f

// Samples the water at the capsule's centre or, if that is dry, at its ankles. The depth is that
// of the bottom of the capsule. The water is known only for the start of the tick, so the capsule,
// moved by `travel`, is taken back by as far as its frame has carried it since then.
static bool sample_water(const nd_move_state *state, nd_vec3 travel, nd_water_sample *water) {
    const nd_character *character = &state->character;
    float radius = character->settings.metrics.radius;
    nd_vec3 up = nd_normalize_or(nd_negate(state->gravity), character->vertical),
            to_center = nd_scale(nd_capsule_axis(state), nd_half_segment(character));
    nd_point center =
        nd_offset(state->foot, nd_add(to_center, nd_sub(travel, state->frame_travel)));
    float half_height = nd_character_height(character) / 2;
    const float heights[] = {half_height, ANKLE_FRACTION * radius};
    for (size_t i = 0; i < sizeof heights / sizeof *heights; i++) {
        nd_point point = nd_offset(center, nd_scale(up, heights[i] - half_height));
        if (nd_water_at(state->water_store, state->scene, point, up, water)) {
            water->depth += heights[i];
            return true;
        }
    }
    return false;
}

static bool should_swim(const nd_move_state *state, nd_vec3 water_velocity) {
    const nd_character *character = &state->character;
    const nd_immersion *immersion = &state->immersion;
    if (nd_moves_freely(character) || immersion->draft > character->settings.metrics.height) {
        return false;
    }
    if (nd_is_grounded(character) || character->swimming) {
        return immersion->depth >
               (character->swimming ? FALLING_DEPTH : FLOATING_DEPTH) * immersion->draft;
    }
    nd_vec3 velocity = nd_sub(nd_add(character->frame_velocity, state->velocity), water_velocity);
    bool leaping = nd_dot(velocity, character->vertical) > LEAPING_SPEED;
    return immersion->depth > (leaping ? SURFACE_DEPTH : 1) * immersion->draft;
}

// Makes the water the character's moving frame. The character itself gains at most `max_gain` m/s.
static void match_water(nd_move_state *state, nd_vec3 water_velocity, float max_gain) {
    nd_vec3 change = nd_sub(water_velocity, state->character.frame_velocity);
    state->velocity = nd_add(state->velocity, nd_sub(nd_limit_length(change, max_gain), change));
    state->character.frame_velocity = water_velocity;
}

void nd_update_swimming(nd_move_state *state, float duration) {
    nd_character *character = &state->character;
    const nd_metrics *metrics = &character->settings.metrics;
    nd_water_sample water;
    if (!state->water_store || !sample_water(state, ND_ZERO, &water) || water.density <= 0) {
        state->immersion = (nd_immersion){0};
        character->swimming = false;
        return;
    }
    state->immersion = (nd_immersion){
        water.depth, metrics->height * nd_max(CHARACTER_DENSITY / water.density, MIN_DRAFT)};
    bool was_swimming = character->swimming;
    character->swimming = should_swim(state, water.velocity);
    if (character->swimming) {
        // Waves accelerate water by less than gravity. Any more is the edge of another current.
        match_water(state, water.velocity, was_swimming ? nd_length(state->gravity) * duration : 0);
        // A swimmer at the surface can jump, as it can in its coyote time.
        nd_leave_ground(state,
                        nd_is_at_surface(state) ? metrics->coyote_time + 2 * state->scene->dt : 0);
        character->ledge_reach = metrics->step_height;
        character->jumping = false;
    }
}

float nd_distance_in_water(const nd_move_state *state, nd_vec3 velocity, nd_vec3 travel) {
    const nd_character *character = &state->character;
    nd_water_sample water;
    if (nd_is_grounded(character) || nd_moves_freely(character)) {
        return 0;
    }
    return state->immersion.depth > 0 || sample_water(state, travel, &water)
               ? nd_length(velocity) * state->scene->dt
               : 0;
}

bool nd_is_out_of_depth(const nd_move_state *state) {
    return state->character.swimming &&
           state->immersion.depth > STANDING_DEPTH * state->immersion.draft;
}

bool nd_is_at_surface(const nd_move_state *state) {
    return state->character.swimming &&
           state->immersion.depth < SURFACE_DEPTH * state->immersion.draft;
}
