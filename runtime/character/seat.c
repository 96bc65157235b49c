// Seats characters, carries them, and stands them up again.
#include "seat.h"

#include "broad_phase.h"
#include "island.h"
#include "rigid_body.h"
#include "seat_exit.h"

bool nd_reserve_seat(nd_character_store *store, uint32_t rider, uint32_t seat) {
    uint32_t count = (rider > seat ? rider : seat) + 1;
    if (!nd_reserve(&store->seat_links, count)) {
        return false;
    }
    while (store->seat_links.count < count) {
        nd_push(&store->seat_links, ((nd_seat_link){.first_rider = ND_NONE}));
    }
    return true;
}

bool nd_has_riders(const nd_character_store *store, uint32_t body) {
    return body < store->seat_links.count && store->seat_links.items[body].first_rider != ND_NONE;
}

static nd_character *character_of(const nd_character_store *store, const nd_scene *scene,
                                  uint32_t body) {
    return &store->characters.items[scene->bodies.items[body].character];
}

static nd_pose origin_of(const nd_rigid_body *body) {
    return nd_origin_pose(body, body->pose);
}

// Returns the vector from the bottom of a character's capsule to its centre.
static nd_vec3 feet_to_center(const nd_character *character, nd_quat rotation) {
    return nd_rotate(rotation, (nd_vec3){0, nd_character_height(character) / 2, 0});
}

// Returns the pose of a seated character's body, if its seat's origin has the pose `origin`.
static nd_pose seated_pose(const nd_character_store *store, const nd_character *character,
                           nd_pose origin) {
    const nd_seat_link *link = &store->seat_links.items[character->body];
    nd_vec3 center = nd_add(link->position, feet_to_center(character, link->rotation));
    return (nd_pose){nd_offset(origin.position, nd_rotate(origin.rotation, center)),
                     nd_quat_normalize(nd_quat_multiply(origin.rotation, link->rotation))};
}

static nd_velocity velocity_at(const nd_rigid_body *seat, nd_point at) {
    return (nd_velocity){nd_limit_length(nd_point_velocity(seat, at), ND_MAX_SPEED),
                         seat->velocity.angular};
}

// Gives a character's body the type that goes with its model, and with being seated or not.
static void update_body_type(nd_scene *scene, const nd_character *character) {
    const nd_rigid_body *body = &scene->bodies.items[character->body];
    nd_body_settings settings = body->settings;
    settings.type = nd_character_body_type(&character->settings, body);
    nd_change_settings(scene, character->body, &settings);
}

// Makes a character forget its ground, its walls and all that it was about to do.
static void clear_motion(nd_character *character) {
    *character = (nd_character){character->body,
                                character->settings,
                                character->constants,
                                character->controls,
                                .vertical = character->vertical,
                                .planet = character->planet,
                                .ledge_reach = character->settings.metrics.radius,
                                .crouching = character->crouching};
}

// Takes a character off its seat's list, and puts it among the standing characters.
static void unlink_rider(nd_character_store *store, nd_scene *scene, uint32_t rider) {
    nd_rigid_body *body = &scene->bodies.items[rider];
    nd_seat_link *links = store->seat_links.items;
    uint32_t *next = &links[body->seat.index].first_rider;
    while (*next != rider) {
        next = &links[*next].next_rider;
    }
    *next = links[rider].next_rider;
    body->seat = (nd_body){0};
    nd_swap_characters(store, scene, body->character, nd_standing_count(store));
    store->seated_count--;
}

void nd_take_seat(nd_character_store *store, nd_scene *scene, uint32_t rider, uint32_t seat,
                  nd_vec3 position, nd_quat rotation) {
    nd_rigid_body *body = &scene->bodies.items[rider];
    if (nd_is_seated(body)) {
        unlink_rider(store, scene, rider);
    }
    store->seated_count++;
    nd_swap_characters(store, scene, body->character, nd_standing_count(store));
    nd_seat_link *links = store->seat_links.items;
    links[rider] = (nd_seat_link){position, rotation, ND_NONE, links[seat].first_rider};
    links[seat].first_rider = rider;
    body->seat = nd_handle_of(scene, seat);

    nd_character *character = character_of(store, scene, rider);
    clear_motion(character);
    update_body_type(scene, character);
    nd_pose pose = seated_pose(store, character, origin_of(&scene->bodies.items[seat]));
    body->velocity = velocity_at(&scene->bodies.items[seat], pose.position);
    character->frame_velocity = body->velocity.linear;
    nd_teleport(scene, rider, pose);
}

// Hands a seated character back to its controller, with the velocity of its seat. That velocity is
// its moving frame, so that steering in the air does not brake it. Any upward part is left out of
// the frame, or a character that left a rocket would never come down.
static void release(nd_character_store *store, nd_scene *scene, uint32_t rider, nd_vec3 up) {
    nd_rigid_body *body = &scene->bodies.items[rider];
    nd_vec3 velocity =
        velocity_at(&scene->bodies.items[body->seat.index], body->pose.position).linear;
    unlink_rider(store, scene, rider);
    nd_character *character = character_of(store, scene, rider);
    clear_motion(character);
    character->vertical = up;
    character->last_velocity = velocity;
    character->frame_velocity = nd_add_scaled(velocity, up, -nd_max(nd_dot(velocity, up), 0));
    body->velocity = (nd_velocity){.linear = velocity};
    update_body_type(scene, character);
}

static nd_vec3 up_for(const nd_rigid_body *body, nd_vec3 gravity) {
    return nd_normalize_or(nd_scale(gravity, -body->settings.gravity_scale),
                           nd_rotate(body->pose.rotation, ND_UP));
}

bool nd_leave_seat(nd_character_store *store, nd_scene *scene, uint32_t rider, nd_vec3 gravity,
                   const nd_vec3 *wanted) {
    nd_rigid_body *body = &scene->bodies.items[rider];
    nd_body seat = body->seat;
    nd_vec3 up = up_for(body, gravity);
    nd_pose pose;
    body->seat = (nd_body){0}; // The search must see what the character would touch if it stood.
    bool found =
        nd_find_seat_exit(scene, character_of(store, scene, rider), seat.index, up, wanted, &pose);
    body->seat = seat;
    if (found) {
        release(store, scene, rider, up);
        nd_teleport(scene, rider, pose);
    }
    return found;
}

void nd_teleport_riders(nd_character_store *store, nd_scene *scene, uint32_t seat, nd_pose origin) {
    if (!nd_has_riders(store, seat)) {
        return;
    }
    const nd_seat_link *links = store->seat_links.items;
    for (uint32_t rider = links[seat].first_rider; rider != ND_NONE;
         rider = links[rider].next_rider) {
        nd_teleport(scene, rider, seated_pose(store, character_of(store, scene, rider), origin));
    }
}

void nd_teleport_seated(nd_character_store *store, nd_scene *scene, uint32_t rider,
                        nd_pose center) {
    const nd_rigid_body *body = &scene->bodies.items[rider];
    const nd_character *character = character_of(store, scene, rider);
    nd_point feet =
        nd_offset(center.position, nd_negate(feet_to_center(character, center.rotation)));
    nd_pose origin = origin_of(&scene->bodies.items[body->seat.index]);
    nd_vec3 position = nd_unrotate(origin.rotation, nd_displacement(origin.position, feet));
    nd_seat_link *link = &store->seat_links.items[rider];
    if (nd_length(nd_sub(position, link->position)) > ND_SKIN) {
        release(store, scene, rider, up_for(body, body->gravity));
    } else {
        link->rotation = nd_quat_multiply(nd_quat_inverse(origin.rotation), center.rotation);
    }
}

void nd_remove_from_seats(nd_character_store *store, nd_scene *scene, uint32_t body) {
    nd_rigid_body *bodies = scene->bodies.items;
    if (nd_is_seated(&bodies[body])) {
        unlink_rider(store, scene, body);
    }
    while (nd_has_riders(store, body)) {
        uint32_t rider = store->seat_links.items[body].first_rider;
        bodies[body].settings.intangible = true; // What is being removed is in nobody's way.
        if (!nd_leave_seat(store, scene, rider, bodies[rider].gravity, NULL)) {
            release(store, scene, rider, up_for(&bodies[rider], bodies[rider].gravity));
            nd_teleport(scene, rider, bodies[rider].pose);
        }
    }
}

static void carry_rider(const nd_character_store *store, nd_scene *scene, nd_character *character) {
    uint32_t rider = character->body;
    nd_rigid_body *body = &scene->bodies.items[rider];
    const nd_rigid_body *seat = &scene->bodies.items[body->seat.index];
    if (!nd_bitset_has(&scene->awake, rider)) {
        if (!nd_bitset_has(&scene->awake, body->seat.index)) {
            return;
        }
        nd_wake(scene, rider);
    }
    body->pose = seated_pose(store, character, origin_of(seat));
    body->velocity = velocity_at(seat, body->pose.position);
    character->frame_velocity = body->velocity.linear;
    character->vertical = up_for(body, body->gravity);
    scene->motions.items[rider].last =
        (nd_motion){.travel = nd_displacement(body->previous_pose.position, body->pose.position)};
    if (nd_fit_bounds(scene, rider)) {
        nd_move_proxy(scene, rider);
    }
}

void nd_carry_riders(void *subsystem_state, const nd_step *step) {
    nd_character_store *store = subsystem_state;
    for (uint32_t i = nd_standing_count(store); i < store->characters.count; i++) {
        carry_rider(store, step->tick.scene, &store->characters.items[i]);
    }
}
