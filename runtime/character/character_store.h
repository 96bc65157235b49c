// The characters of a world: all that they carry from one tick to the next.
#ifndef ND_CHARACTER_STORE_H
#define ND_CHARACTER_STORE_H

#include "nadir/character.h"
#include "scene.h"

// The gravity, in m/s^2, under which a sheet holds as it is written.
#define ND_REFERENCE_GRAVITY 9.81f

// A place where a character touches a body.
typedef struct nd_character_contact {
    nd_body body;   // All zeros for none.
    nd_vec3 normal; // Out of the body.
    nd_vec3 offset; // From the middle of the capsule's lower cap, which is called its foot.
    bool on_edge;
} nd_character_contact;

// What follows from the settings.
typedef struct nd_character_constants {
    nd_shape *shapes[2]; // Standing and crouching. A character holds a reference to each.
    float launch_speed;
    float rise_gravity; // Under ND_REFERENCE_GRAVITY.
    float least_upness; // The cosine of the steepest slope that is walkable.
} nd_character_constants;

typedef struct nd_character {
    uint32_t body;
    nd_character_settings settings;
    nd_character_constants build;

    nd_character_controls controls;
    bool jump_pressed; // Since the last tick.
    nd_vec3 knockback;

    nd_vec3 vertical;             // What it takes for up. Its body may be turning to that.
    nd_vec3 frame;                // The velocity of the ground that it is on, or last left.
    uint32_t planet;              // The last that it was under, as from nd_planet_of.
    nd_vec3 last_velocity;        // As the last tick left its body, so that a change can be told.
    nd_character_contact footing; // On an edge, this has the normal of the flattest face there.
    nd_character_contact walls[ND_MAX_WALLS];
    int wall_count;

    nd_body crusher; // What is passing into it, if anything.

    // Seconds that are left of each.
    float coyote, jump_buffer, jump_cooldown, stagger;
    float reach; // In the air: how far it has sunk from its highest. No higher edge is footing.
    float load;  // The share of a kinematic character's weight that its ground bears.
    float step_offset, previous_step_offset;

    bool placed;   // It has been put somewhere, and has yet to look for the ground there.
    bool wedged;   // Its footing is several steep surfaces.
    bool jumping;  // It is rising from a jump of its own, which can be cut short.
    bool orbiting; // It falls toward a centre that has no ground.
    bool crouching;
} nd_character;

typedef ND_ARRAY(nd_character) nd_character_store;

// Works out a build from checked settings. It shares the last character's shapes if they fit, so
// that a crowd keeps few in the cache.
bool nd_make_character_constants(const nd_character_store *crowd,
                                 const nd_character_settings *settings,
                                 nd_character_constants *build, nd_error *error);
void nd_release_character_constants(const nd_character_constants *build);

// Room must have been reserved. The character takes over the build's references.
void nd_add_character(nd_character_store *crowd, nd_scene *scene, uint32_t body,
                      const nd_character_settings *settings, nd_character_constants build);
void nd_remove_character(nd_character_store *crowd, nd_scene *scene, uint32_t index);

// After a teleport: it has no ground, and no ground that it left.
void nd_reset_character_ground(nd_character *character);

// Takes away control for a time that suits a change of velocity of this size.
void nd_stun_character(nd_character *character, float speed);

// Adds what it remembers of its past, which its body does not show.
uint64_t nd_digest_character(uint64_t digest, const nd_character *c);

// `to` must have room.
void nd_crowd_copy(nd_character_store *to, const nd_character_store *from);
void nd_crowd_free(nd_character_store *crowd);

static inline bool nd_is_grounded(const nd_character *c) {
    return c->footing.body.generation != 0;
}

static inline bool nd_touches_wall(const nd_character *c, nd_body body) {
    for (int i = 0; i < c->wall_count; i++) {
        if (c->walls[i].body.generation == body.generation) {
            return true;
        }
    }
    return false;
}

static inline bool nd_has_dynamic_body(const nd_character *c) {
    return c->settings.model != ND_CHARACTER_KINEMATIC;
}

static inline float nd_character_height(const nd_character *c) {
    return c->crouching ? c->settings.metrics.crouch_height : c->settings.metrics.height;
}

// From its foot to the middle of its capsule.
static inline float nd_half_segment(const nd_character *c) {
    return nd_character_height(c) / 2 - c->settings.metrics.radius;
}

static inline bool nd_is_walkable(const nd_character *c, nd_vec3 normal) {
    return nd_dot(normal, c->vertical) >= c->build.least_upness;
}

#endif
