// Characters as a subsystem of the world: the table of functions that the world calls.
#include "character_step.h"
#include "hash.h"
#include "move_state.h"
#include "seat.h"

static void release_shapes(const nd_character_store *store) {
    for (uint32_t i = 0; i < store->characters.count; i++) {
        nd_release_character_constants(&store->characters.items[i].constants);
    }
}

static void free_state(void *state) {
    nd_character_store *store = state;
    release_shapes(store);
    nd_free(&store->characters);
    nd_free(&store->seat_links);
    nd_free(&store->plans);
}

static bool reserve_copy(void *to_state, const void *from_state) {
    nd_character_store *to = to_state;
    const nd_character_store *from = from_state;
    return nd_reserve(&to->characters, from->characters.count) &&
           nd_reserve(&to->seat_links, from->seat_links.count);
}

static void copy(void *to_state, const void *from_state) {
    nd_character_store *to = to_state;
    const nd_character_store *from = from_state;
    for (uint32_t i = 0; i < from->characters.count; i++) {
        nd_shape_retain(from->characters.items[i].constants.shapes[0]);
        nd_shape_retain(from->characters.items[i].constants.shapes[1]);
    }
    release_shapes(to);
    nd_copy(&to->characters, &from->characters);
    nd_copy(&to->seat_links, &from->seat_links);
    to->seated_count = from->seated_count;
}

static uint64_t size(const void *state) {
    const nd_character_store *store = state;
    return nd_bytes(&store->characters) + nd_bytes(&store->seat_links);
}

static uint64_t hash_seats(const nd_character_store *store, uint64_t digest) {
    const nd_seat_link *links = store->seat_links.items;
    for (uint32_t seat = 0; seat < store->seat_links.count; seat++) {
        for (uint32_t i = links[seat].first_rider; i != ND_NONE; i = links[i].next_rider) {
            nd_quat q = links[i].rotation;
            const double numbers[] = {seat, i, q.x, q.y, q.z, q.w};
            digest = nd_hash_numbers(digest, numbers, sizeof numbers / sizeof *numbers);
            digest = nd_hash_vector(digest, links[i].position);
        }
    }
    return digest;
}

// The scene hashes each character's body. This adds the state that the body does not show.
static uint64_t hash(const void *state, uint64_t digest) {
    const nd_character_store *store = state;
    for (uint32_t i = 0; i < store->characters.count; i++) {
        const nd_character *character = &store->characters.items[i];
        const double numbers[] = {character->body,           character->settings.model,
                                  nd_is_grounded(character), character->coyote_time,
                                  character->jump_buffer,    character->jump_cooldown,
                                  character->stun_time,      character->jumping};
        digest = nd_hash_numbers(digest, numbers, sizeof numbers / sizeof *numbers);
        digest = nd_hash_vector(digest, character->frame_velocity);
        digest = nd_hash_vector(digest, character->knockback);
        // These count only when they are in use, so recordings that never use them keep their
        // hashes.
        if (character->settings.scripted || character->requested_jump > 0) {
            const double requests[] = {character->settings.scripted, character->requested_jump};
            digest = nd_hash_numbers(digest, requests, sizeof requests / sizeof *requests);
        }
        if (character->swimming) {
            digest = nd_hash_number(digest, character->settings.metrics.swim_speed);
        }
    }
    return hash_seats(store, digest);
}

// If the body is a character's, removes that character. The last standing one takes its place.
static void remove_body(void *state, nd_scene *scene, uint32_t body) {
    nd_character_store *store = state;
    nd_remove_from_seats(store, scene, body);
    uint32_t index = scene->bodies.items[body].character;
    if (index == ND_NONE) {
        return;
    }
    nd_release_character_constants(&store->characters.items[index].constants);
    nd_swap_characters(store, scene, index, nd_standing_count(store) - 1);
    nd_swap_characters(store, scene, nd_standing_count(store) - 1, store->characters.count - 1);
    store->characters.count--;
}

// A teleported character forgets its ground and its walls. One that is only rotated keeps them.
static void teleport_body(void *state, nd_scene *scene, uint32_t body, nd_pose origin) {
    nd_character_store *store = state;
    const nd_rigid_body *record = &scene->bodies.items[body];
    nd_teleport_riders(store, scene, body, origin);
    if (nd_is_seated(record)) {
        nd_teleport_seated(store, scene, body, origin);
    }
    if (record->character == ND_NONE || nd_is_seated(record) ||
        nd_length(nd_displacement(record->pose.position, origin.position)) <= ND_SKIN) {
        return;
    }
    nd_character *character = &store->characters.items[record->character];
    character->just_placed = true;
    character->ground = (nd_character_contact){0};
    character->support = (nd_body){0};
    character->frame_velocity = ND_ZERO;
    character->wall_count = 0;
    character->coyote_time = character->step_offset = character->previous_step_offset = 0;
    character->wedged = character->jumping = character->swimming = false;
}

static uint32_t max_events(const void *state, const nd_scene *scene) {
    (void)scene;
    return ND_EVENTS_PER_CHARACTER * ((const nd_character_store *)state)->characters.count;
}

const nd_subsystem nd_character_subsystem = {
    .free = free_state,
    .reserve_copy = reserve_copy,
    .copy = copy,
    .size = size,
    .hash = hash,
    .remove_body = remove_body,
    .teleport_body = teleport_body,
    .max_events = max_events,
    .prepare[ND_PLAN_MOTION] = nd_plan_characters,
    .cancel = nd_cancel_plans,
    .advance[ND_BEFORE_SOLVER] = nd_couple_characters,
    .advance[ND_AFTER_SOLVER] = nd_finish_characters,
    .advance[ND_AFTER_SWEEPS] = nd_carry_riders,
};
