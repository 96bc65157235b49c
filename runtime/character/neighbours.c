// Finds the bodies around a character, classifies them by mass, and predicts where they will be.
#include "neighbours.h"

#include "contact_graph.h"
#include "morph.h"
#include "rigid_body.h"

// A dynamic body is light if it has less than this fraction of the character's mass.
#define LIGHT_MASS_FRACTION 0.5f
// Debris has less than this fraction of the character's mass, and a bounding radius of less than
// this many of the character's radii.
#define DEBRIS_MASS_FRACTION 0.05f
#define DEBRIS_RADII 1.5f

bool nd_is_light_ground(const nd_move_state *state, uint32_t body) {
    const nd_rigid_body *record = &state->scene->bodies.items[body];
    return record->character != ND_NONE ||
           (nd_is_dynamic(record) &&
            record->mass < LIGHT_MASS_FRACTION * state->character.settings.mass);
}

bool nd_is_debris(const nd_move_state *state, uint32_t body) {
    const nd_rigid_body *record = &state->scene->bodies.items[body];
    return nd_mass_class_of(state, body) == ND_MASS_LIGHT && record->character == ND_NONE &&
           record->mass < DEBRIS_MASS_FRACTION * state->character.settings.mass &&
           record->settings.shape->outer_radius <
               DEBRIS_RADII * state->character.settings.metrics.radius;
}

nd_mass_class nd_mass_class_of(const nd_move_state *state, uint32_t body) {
    const nd_rigid_body *record = &state->scene->bodies.items[body];
    if (nd_is_light_ground(state, body) &&
        (record->first_joint == ND_NONE || record->character != ND_NONE)) {
        return ND_MASS_LIGHT;
    }
    bool underfoot = state->character.ground.body.generation == record->generation;
    return nd_is_dynamic(record) && !underfoot ? ND_MASS_HEAVY : ND_MASS_IMMOVABLE;
}

// The solver cannot stop a kinematic character later, so its plan must not count on a loose body
// getting out of the way. Such a body is taken to keep still in the character's moving frame.
nd_pose nd_predicted_pose(const nd_move_state *state, uint32_t body) {
    const nd_rigid_body *record = &state->scene->bodies.items[body];
    const nd_character *character = &state->character;
    if (!nd_has_dynamic_body(character) && nd_mass_class_of(state, body) != ND_MASS_IMMOVABLE &&
        state->time > 0 && character->ground.body.generation != record->generation) {
        return (nd_pose){nd_offset(record->pose.position, state->frame_travel),
                         record->pose.rotation};
    }
    return nd_extrapolate_pose(record, state->time);
}

nd_vec3 nd_predicted_velocity(const nd_move_state *state, uint32_t body, nd_vec3 offset) {
    const nd_rigid_body *record = &state->scene->bodies.items[body];
    if (record->settings.type == ND_BODY_STATIC && !record->previous_shape) {
        return ND_ZERO;
    }
    nd_point now =
        nd_offset(state->foot, nd_add_scaled(offset, record->velocity.linear, -state->time));
    return nd_add(nd_point_velocity(record, now), nd_morph_velocity(state->scene, record, now));
}

bool nd_can_touch(const nd_move_state *state, uint32_t body) {
    return body != state->character.body && !state->scene->bodies.items[body].settings.sensor &&
           nd_should_collide(state->scene, body, state->character.body);
}

nd_bounds nd_capsule_bounds(const nd_move_state *state, nd_capsule capsule) {
    nd_vec3 foot = nd_to_vec3(state->foot), first = nd_add(foot, capsule.ends[0]);
    return nd_bounds_grow(
        nd_bounds_include((nd_bounds){first, first}, nd_add(foot, capsule.ends[1])),
        capsule.radius + 4 * FLT_EPSILON * nd_max_component(nd_abs(foot)));
}

typedef struct subshape_visit {
    nd_neighbour_visitor *visitor;
    void *context;
    uint32_t body;
} subshape_visit;

static void forward_subshape(void *context, const nd_subshape *subshape) {
    const subshape_visit *visit = context;
    visit->visitor(visit->context, visit->body, subshape);
}

void nd_visit_neighbours(const nd_move_state *state, nd_capsule capsule, const float *fall_distance,
                         nd_neighbour_visitor *visitor, void *context) {
    nd_body_search search;
    nd_body_search_begin(&search, state->scene, state->nearby, nd_capsule_bounds(state, capsule));
    for (subshape_visit visit = {visitor, context, 0}; nd_body_search_next(&search, &visit.body);) {
        if (nd_can_touch(state, visit.body)) {
            const nd_rigid_body *body = &state->scene->bodies.items[visit.body];
            nd_pose pose = nd_origin_pose(body, nd_predicted_pose(state, visit.body));
            nd_mesh_cache *cache =
                visit.body == state->character.ground.body.index ? state->ground_cache : NULL;
            nd_visit_subshapes(body->settings.shape, &pose, state->foot,
                               &(nd_subshape_search){capsule, fall_distance,
                                                     state->character.vertical, cache,
                                                     forward_subshape, &visit});
        }
    }
}

typedef struct room_search {
    const nd_move_state *state;
    nd_capsule capsule;
    bool light_bodies_count, free;
} room_search;

static void check_room(void *context, uint32_t body, const nd_subshape *subshape) {
    room_search *search = context;
    nd_closest_point nearest;
    search->free =
        search->free &&
        ((!search->light_bodies_count && nd_mass_class_of(search->state, body) == ND_MASS_LIGHT) ||
         !nd_subshape_closest_point(subshape, search->capsule, -ND_SKIN, &nearest));
}

static bool find_room(const nd_move_state *state, nd_capsule capsule, bool light_bodies_count) {
    room_search search = {state, capsule, light_bodies_count, true};
    nd_visit_neighbours(state, capsule, NULL, check_room, &search);
    return search.free;
}

bool nd_has_room(const nd_move_state *state, nd_capsule capsule) {
    return find_room(state, capsule, false);
}

bool nd_overlaps_nothing(const nd_move_state *state) {
    return find_room(state, nd_current_capsule(state), true);
}

float nd_max_relative_speed(const nd_move_state *state, nd_vec3 velocity, float duration) {
    velocity = nd_add(state->character.frame_velocity, velocity);
    nd_capsule capsule = nd_current_capsule(state);
    capsule.radius *= 2;
    nd_bounds box =
        nd_bounds_sweep(nd_capsule_bounds(state, capsule), nd_scale(velocity, duration));
    float highest = 0;
    nd_body_search search;
    nd_body_search_begin(&search, state->scene, state->nearby, box);
    for (uint32_t body; nd_body_search_next(&search, &body);) {
        if (nd_can_touch(state, body)) {
            nd_vec3 other_velocity = nd_mass_class_of(state, body) == ND_MASS_IMMOVABLE
                                         ? nd_predicted_velocity(state, body, ND_ZERO)
                                         : state->character.frame_velocity;
            highest = nd_max(highest, nd_max(nd_length(nd_sub(velocity, other_velocity)), FLT_MIN));
        }
    }
    return highest;
}

float nd_add_impact(nd_move_state *state, nd_character_contact contact, float speed) {
    const nd_rigid_body *body = &state->scene->bodies.items[contact.body.index];
    int index = 0;
    while (index < state->impulse_count && state->impulses[index].body != contact.body.index) {
        index++;
    }
    if (!nd_is_dynamic(body) || index == ND_MAX_PENDING_IMPULSES) {
        return speed;
    }
    nd_vec3 arm = nd_displacement(nd_predicted_pose(state, contact.body.index).position,
                                  nd_offset(state->foot, contact.offset)),
            turn = nd_cross(arm, contact.normal);
    nd_sym3 inertia = nd_specific_inverse_inertia(body);
    float other_response = body->inverse_mass * (1 + nd_dot(turn, nd_sym_apply(&inertia, turn))),
          own_response = 1 / state->character.settings.mass;
    nd_pending_impulse *pending = &state->impulses[index];
    if (index == state->impulse_count) {
        *pending = state->impulses[state->impulse_count++] =
            (nd_pending_impulse){contact.body.index, ND_ZERO, .arm = arm};
    }
    // The body's velocity does not yet include the impulses from earlier in this tick.
    float closing = nd_max(speed + other_response * nd_dot(pending->impulse, contact.normal), 0);
    pending->impulse =
        nd_add_scaled(pending->impulse, contact.normal, -closing / (other_response + own_response));
    return closing * own_response / (other_response + own_response);
}
