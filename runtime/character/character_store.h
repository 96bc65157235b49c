// The state of the character subsystem: all that characters carry from one tick to the next.
//
// Throughout this folder, a character's "foot" is the centre of the lower hemisphere of its
// capsule, one radius above the lowest point.
#ifndef ND_CHARACTER_STORE_H
#define ND_CHARACTER_STORE_H

#include "nadir/character.h"
#include "subsystem.h"
#include "vessel.h"

// The gravity, in m/s^2, under which the heights and times in a character's metrics are exact.
#define ND_REFERENCE_GRAVITY 9.81f

// A point at which a character touches a body.
typedef struct nd_character_contact {
    nd_body body;      // All zeros for no contact.
    nd_vec3 normal;    // Points out of the body.
    nd_vec3 offset;    // From the character's foot to the point.
    bool on_edge;      // Whether the point is on an edge or a corner, and not within a face.
    uint32_t subshape; // The triangle or the part of the body's shape that the point is on.
} nd_character_contact;

// Values that are derived from a character's settings whenever those change.
typedef struct nd_character_constants {
    nd_shape *shapes[2]; // The standing and crouching capsules. Each holds a reference.
    float jump_speed;    // The upward speed at the start of a jump, in m/s.
    float rise_gravity;  // The gravity on a rising character, in m/s^2, at ND_REFERENCE_GRAVITY.
    float min_ground_cosine; // The cosine of the steepest walkable slope.
} nd_character_constants;

typedef struct nd_character {
    uint32_t body;
    nd_character_settings settings;
    nd_character_constants constants;

    nd_character_controls controls;
    bool jump_pressed;    // Whether jump has been pressed since the last tick.
    float requested_jump; // The height, in metres, of a jump to make in the next tick, or 0.
    nd_vec3 knockback;    // A change of velocity to apply in the next tick.

    nd_vec3 vertical; // The character's up direction. The capsule may still be turning to match it.
    // The velocity of the ground that the character stands on, or last stood on. Its own movement
    // is measured in this moving frame.
    nd_vec3 frame_velocity;
    uint32_t planet;       // The last planet that acted on the character, as nd_planet_of gives it.
    nd_vec3 last_velocity; // The body's velocity after the last tick, to detect outside changes.
    // What the character stands on. On an edge, the normal is that of the flattest face there.
    nd_character_contact ground;
    nd_character_contact walls[ND_MAX_WALLS];
    int wall_count;

    // The dynamic body that the character stands on, or has jumped from and is still near. It is
    // all zeros if there is none.
    nd_body support;
    nd_wrench steady_push; // The reaction that the support is expected to take in the next tick.

    nd_body crusher; // The body that is crushing the character, or all zeros.

    // Timers, in seconds left. While `stun_time` runs, the controls have less effect.
    float coyote_time, jump_buffer, jump_cooldown, stun_time;
    // In the air: how far the character has fallen from its highest point, in metres. It cannot
    // land on an edge that is higher than this above the bottom of the capsule.
    float ledge_reach;
    // Seconds for which it has touched nothing since it left the ground. A jump makes this FLT_MAX.
    float flight_time;
    float weight_fraction; // How much of a kinematic character's weight its ground bears, 0 to 1.
    float step_offset, previous_step_offset; // See nd_character_state.

    bool just_placed; // Whether it was created or teleported, and has yet to look for the ground.
    bool wedged;      // Whether it stands between several surfaces that are each too steep.
    bool jumping;     // Whether it is rising from its own jump, which releasing jump cuts short.
    bool orbiting;    // Whether it falls toward a field's centre with no ground below it.
    bool crouching;
    bool swimming; // Whether the water holds it up. It is then not on the ground.
} nd_character;

// A body's part in seating: where it sits, and who sits on it. See seat.h.
typedef struct nd_seat_link {
    // For a seated character: the position of its feet, and its rotation, in the seat's frame.
    nd_vec3 position;
    nd_quat rotation;
    // The bodies of the characters on one seat form a linked list, which ends with ND_NONE.
    uint32_t first_rider, next_rider;
} nd_seat_link;

typedef struct nd_character_store {
    ND_ARRAY(nd_character) characters; // The standing ones come first, and then the seated ones.
    uint32_t seated_count;
    // Indexed by body, as far as the last body that has been a seat or has sat on one.
    ND_ARRAY(nd_seat_link) seat_links;

    // These belong to the tick in progress, and are not copied.
    ND_ARRAY(struct nd_move_plan) plans; // One for each standing character.
    bool plans_submitted;                // Whether the plans have changed the bodies' velocities.
    bool any_supported;                  // Whether any plan ends with a `support`.
} nd_character_store;

extern const nd_subsystem nd_character_subsystem;

// Derives the constants from checked settings. The capsules are shared with the last character in
// the store if they have the right size, so that a crowd keeps few shapes in the cache.
bool nd_make_character_constants(const nd_character_store *store,
                                 const nd_character_settings *settings,
                                 nd_character_constants *constants, nd_error *error);
void nd_release_character_constants(const nd_character_constants *constants);

// Makes `body` a character, which takes over the references in `constants`. The caller must have
// reserved room.
void nd_add_character(nd_character_store *store, nd_scene *scene, uint32_t body,
                      const nd_character_settings *settings, nd_character_constants constants);

// Exchanges the characters at two indices of the store.
void nd_swap_characters(nd_character_store *store, nd_scene *scene, uint32_t first,
                        uint32_t second);

// Returns the upward speed, in m/s, that reaches `height` against a gravity and a linear drag.
double nd_speed_to_reach(double height, double gravity, double drag);

// Takes control away after a push of `speed` m/s. A harder push takes it away for longer.
void nd_stun_character(nd_character *character, float speed);

// Returns the number of characters that are not seated. Only these plan moves.
static inline uint32_t nd_standing_count(const nd_character_store *store) {
    return store->characters.count - store->seated_count;
}

// Returns the type that a character's body must have. `body` is NULL if it has none yet.
static inline nd_body_type nd_character_body_type(const nd_character_settings *settings,
                                                  const nd_rigid_body *body) {
    return settings->model == ND_CHARACTER_KINEMATIC || (body && nd_is_seated(body))
               ? ND_BODY_KINEMATIC
               : ND_BODY_DYNAMIC;
}

static inline bool nd_is_grounded(const nd_character *character) {
    return character->ground.body.generation != 0;
}

// Whether the character is flying or scripted. It then neither falls nor stands on anything.
static inline bool nd_moves_freely(const nd_character *character) {
    return character->controls.fly || character->settings.scripted;
}

// Whether `body` is one of the walls that the character touches.
static inline bool nd_touches_wall(const nd_character *character, nd_body body) {
    for (int i = 0; i < character->wall_count; i++) {
        if (character->walls[i].body.generation == body.generation) {
            return true;
        }
    }
    return false;
}

static inline bool nd_has_dynamic_body(const nd_character *character) {
    return character->settings.model != ND_CHARACTER_KINEMATIC;
}

static inline float nd_character_height(const nd_character *character) {
    const nd_metrics *metrics = &character->settings.metrics;
    return character->crouching ? metrics->crouch_height : metrics->height;
}

// The speed, in m/s, at which a full move input makes the character walk.
static inline float nd_top_speed(const nd_character *character) {
    const nd_metrics *metrics = &character->settings.metrics;
    return character->settings.speed_multiplier * (character->crouching ? metrics->crouch_speed
                                                   : character->controls.sprint
                                                       ? metrics->sprint_speed
                                                       : metrics->run_speed);
}

// Half the length of the capsule's segment: the distance from the foot to the capsule's centre.
static inline float nd_half_segment(const nd_character *character) {
    return nd_character_height(character) / 2 - character->settings.metrics.radius;
}

// Whether a surface with this normal is flat enough for the character to stand on.
static inline bool nd_is_walkable(const nd_character *character, nd_vec3 normal) {
    return nd_dot(normal, character->vertical) >= character->constants.min_ground_cosine;
}

#endif
