// Finds the characters around one, places the boundaries between them, and decides who gives way.
#include "crowd.h"

#include "half_space.h"
#include "neighbours.h"

// Added to each character's speed toward the other, in m/s, when they divide their gap in
// proportion to those speeds. Two that stand still then get half each.
#define MIN_CLAIM 0.1f
// A character is held up if it advances at less than this fraction of the speed that it asks for.
#define HELD_UP_FRACTION 0.6f
// A character leaves this fraction of its radius free for one ahead of it that is held up.
#define COURTESY_FRACTION 0.12f
// It makes that room at up to this fraction of its top speed.
#define GIVE_WAY_FRACTION 0.3f
// How many times it tries a smaller step back, when there is no room for a whole one.
#define BACK_AWAY_ATTEMPTS 4
// Two characters whose headings are within about 25 degrees of opposite are meeting head on, and
// neither is ahead of the other.
#define HEAD_ON_COSINE 0.9f
// Two characters are level if they head at each other equally directly, to within this cosine.
#define LEVEL_COSINE 1e-3f

static nd_vec3 heading_of(const nd_character *character) {
    return nd_normalize_or(nd_project_on_plane(character->controls.move, character->vertical),
                           ND_ZERO);
}

static nd_vec3 own_velocity(const nd_scene *scene, const nd_character *character) {
    return nd_sub(scene->bodies.items[character->body].velocity.linear, character->frame_velocity);
}

// Returns how fast a character moves, or is about to move, in a direction, plus MIN_CLAIM.
static float claim_on_gap(const nd_scene *scene, const nd_character *character, nd_vec3 direction) {
    float moving = nd_dot(nd_add(own_velocity(scene, character), character->knockback), direction),
          wanted = nd_dot(character->controls.move, direction) * nd_top_speed(character);
    return nd_max(nd_max(moving, wanted), 0) + MIN_CLAIM;
}

static bool is_walking(const nd_character *character) {
    return nd_is_grounded(character) && character->stun_time == 0 &&
           !nd_is_zero(heading_of(character));
}

// Characters that press toward one opening form an arch across it, which holds unless some of them
// step back. So a walking character gives way to one that is ahead of it and held up. Of two
// characters, the one behind is the one that heads more directly at the other. That orders a crowd
// by its distance from a common goal. `normal` points from `other` to `own`.
static bool gives_way(const nd_scene *scene, const nd_character *own, const nd_character *other,
                      nd_vec3 normal) {
    if (!is_walking(own) || !is_walking(other)) {
        return false;
    }
    nd_vec3 own_heading = heading_of(own), other_heading = heading_of(other);
    float behind = -nd_dot(nd_add(own_heading, other_heading), normal);
    return (fabsf(behind) > LEVEL_COSINE ? behind > 0 : own->body > other->body) &&
           nd_dot(own_heading, other_heading) > -HEAD_ON_COSINE &&
           nd_dot(own_velocity(scene, other), other_heading) <
               HELD_UP_FRACTION * nd_top_speed(other) * nd_length(other->controls.move);
}

// Sets the contact and the gap of a member.
static void measure_gap(const nd_move_state *state, const nd_character *other,
                        nd_crowd_member *member) {
    const nd_rigid_body *body = &state->scene->bodies.items[other->body];
    nd_capsule own = nd_current_capsule(state);
    nd_vec3 center = nd_displacement(state->foot, body->pose.position),
            half = nd_rotate(body->pose.rotation, (nd_vec3){0, nd_half_segment(other), 0}), on_own,
            on_other;
    nd_nearest_on_segments(own.ends[0], own.ends[1], nd_sub(center, half), nd_add(center, half),
                           &on_own, &on_other);
    nd_vec3 apart = nd_sub(on_own, on_other);
    float distance = nd_length(apart);
    // Two characters at the very same place take opposite ways out.
    nd_vec3 normal = distance > ND_SKIN ? nd_scale(apart, 1 / distance)
                                        : nd_scale(nd_perpendicular(state->character.vertical),
                                                   other->body < state->character.body ? 1 : -1);
    member->contact =
        (nd_character_contact){nd_handle_of(state->scene, other->body), normal,
                               nd_add_scaled(on_own, normal, -own.radius), .on_edge = false};
    member->gap = distance - own.radius - other->settings.metrics.radius;
}

// Returns false for a character that is above or below this one. That is ground or a load.
static bool describe_member(const nd_move_state *state, const nd_character *other,
                            nd_crowd_member *member) {
    // Both characters must come to the same answers, so both read the stored states.
    const nd_character *own = nd_stored_character(state, state->character.body);
    measure_gap(state, other, member);
    nd_vec3 normal = member->contact.normal;
    if (nd_is_walkable(own, normal) || nd_is_walkable(other, nd_negate(normal))) {
        return false;
    }
    // The room that one leaves free for the other is all the other's to use.
    bool yields = gives_way(state->scene, own, other, normal),
         leads = !yields && gives_way(state->scene, other, own, nd_negate(normal));
    float gap = nd_max(member->gap, 0),
          courtesy = COURTESY_FRACTION *
                     nd_min(own->settings.metrics.radius, other->settings.metrics.radius),
          reserved = yields || leads ? nd_min(courtesy, gap) : 0,
          own_claim = claim_on_gap(state->scene, own, nd_negate(normal)),
          other_claim = claim_on_gap(state->scene, other, normal);
    member->room =
        (leads ? reserved : 0) + (gap - reserved) * own_claim / (own_claim + other_claim);
    member->drift = nd_dot(nd_sub(other->frame_velocity, own->frame_velocity), normal) / 2;
    member->bounded = !nd_has_dynamic_body(own) || !nd_has_dynamic_body(other);
    bool stuck_together =
        !nd_has_dynamic_body(own) && !nd_has_dynamic_body(other) && member->gap < -4 * ND_SKIN;
    member->wanted_gap = yields ? courtesy : stuck_together ? 0 : -FLT_MAX;
    return true;
}

// In a full list, the member replaces the farthest.
static void add_member(nd_crowd *crowd, const nd_crowd_member *member) {
    if (crowd->count < ND_MAX_CROWD) {
        crowd->members[crowd->count++] = *member;
        return;
    }
    nd_crowd_member *farthest = crowd->members;
    for (int i = 1; i < crowd->count; i++) {
        farthest = crowd->members[i].gap > farthest->gap ? &crowd->members[i] : farthest;
    }
    *farthest = member->gap < farthest->gap ? *member : *farthest;
}

// A quick test for the usual case. The list of nearby bodies reaches at least a radius beyond the
// capsule, which is far enough for a short move.
static bool is_alone(const nd_move_state *state, float distance) {
    const nd_nearby_bodies *nearby = state->nearby;
    for (uint32_t i = 0; i < nearby->count; i++) {
        if (state->scene->bodies.items[nearby->bodies[i]].character != ND_NONE) {
            return false;
        }
    }
    return nearby->count < ND_MAX_NEARBY_BODIES &&
           2 * distance < (1 - COURTESY_FRACTION) * state->character.settings.metrics.radius;
}

void nd_find_crowd(const nd_move_state *state, float distance, nd_crowd *crowd) {
    crowd->count = 0;
    if (is_alone(state, distance)) {
        return;
    }
    crowd->start = state->foot;
    nd_capsule reach = nd_current_capsule(state);
    reach.radius += COURTESY_FRACTION * reach.radius + 2 * distance;
    nd_body_search search;
    nd_body_search_begin(&search, state->scene, state->nearby, nd_capsule_bounds(state, reach));
    for (uint32_t body; nd_body_search_next(&search, &body);) {
        nd_crowd_member member;
        if (state->scene->bodies.items[body].character != ND_NONE && nd_can_touch(state, body) &&
            describe_member(state, nd_stored_character(state, body), &member)) {
            add_member(crowd, &member);
        }
    }
}

// Returns how far the character has moved away from a member's boundary in this tick.
static float retreat_from(const nd_move_state *state, const nd_crowd_member *member) {
    nd_vec3 moved = nd_sub(nd_displacement(state->crowd->start, state->foot), state->frame_travel);
    return nd_dot(moved, member->contact.normal) - member->drift * state->time;
}

float nd_boundary_gap(const nd_move_state *state, const nd_crowd_member *member) {
    return member->room + retreat_from(state, member);
}

bool nd_has_boundary(const nd_move_state *state, uint32_t body) {
    for (int i = 0; state->crowd && i < state->crowd->count; i++) {
        if (state->crowd->members[i].contact.body.index == body) {
            return state->crowd->members[i].bounded;
        }
    }
    return false;
}

// The conditions on a change to a step's travel, in order of priority.
typedef struct steering {
    nd_vec3 travel, plane_normal;
    nd_half_space spaces[ND_MAX_WALLS + 2 * ND_MAX_CROWD];
    int count;
} steering;

// Requires the travel along `normal` to be at least `minimum` metres.
static void require_travel(steering *steer, nd_vec3 normal, float minimum) {
    nd_vec3 along = nd_normalize_or(nd_project_on_plane(normal, steer->plane_normal), ND_ZERO);
    if (!nd_is_zero(along)) {
        steer->spaces[steer->count++] =
            (nd_half_space){along, minimum - nd_dot(steer->travel, along)};
    }
}

// Returns the least change that meets the conditions so far, and moves away from each member by the
// metres that are `wanted`. If there is no room for that, it settles for less.
static nd_vec3 back_away(steering *steer, const nd_crowd *crowd, const float *wanted) {
    int first = steer->count;
    float fraction = 1;
    nd_vec3 change;
    for (int attempt = 0; attempt < BACK_AWAY_ATTEMPTS; attempt++) {
        steer->count = first;
        for (int i = 0; i < crowd->count; i++) {
            if (wanted[i] > 0) {
                require_travel(steer, crowd->members[i].contact.normal, fraction * wanted[i]);
            }
        }
        if (nd_solve_half_spaces(steer->spaces, steer->count, FLT_MAX, &change) >> first == 0) {
            break;
        }
        fraction /= 3;
    }
    return change;
}

nd_vec3 nd_give_way(nd_move_state *state, nd_vec3 travel, float duration) {
    const nd_character *character = &state->character;
    const nd_crowd *crowd = state->crowd;
    float longest = nd_top_speed(character) * duration, wanted[ND_MAX_CROWD];
    bool in_the_way = false;
    for (int i = 0; i < crowd->count; i++) {
        const nd_crowd_member *member = &crowd->members[i];
        wanted[i] = nd_min(member->wanted_gap - member->gap - retreat_from(state, member),
                           GIVE_WAY_FRACTION * longest);
        in_the_way = in_the_way || wanted[i] > nd_dot(travel, member->contact.normal);
    }
    if (!in_the_way) {
        return travel;
    }
    steering steer = {travel,
                      nd_is_grounded(character) ? character->ground.normal : character->vertical,
                      .count = 0};
    for (int i = 0; i < character->wall_count; i++) {
        if (state->scene->bodies.items[character->walls[i].body.index].character == ND_NONE) {
            require_travel(&steer, character->walls[i].normal, 0);
        }
    }
    for (int i = 0; i < crowd->count; i++) {
        const nd_crowd_member *member = &crowd->members[i];
        require_travel(&steer, member->contact.normal,
                       nd_min(nd_max(-nd_boundary_gap(state, member), wanted[i]), 0));
    }
    nd_vec3 change = back_away(&steer, crowd, wanted);
    // Backing out of a narrow wedge takes a long move, of which this step makes only a part.
    nd_vec3 level = nd_project_on_plane(travel, steer.plane_normal),
            steered = nd_limit_length(nd_add(level, change),
                                      nd_max(nd_length(level), GIVE_WAY_FRACTION * longest));
    state->velocity =
        nd_add_scaled(nd_scale(steer.plane_normal, nd_dot(state->velocity, steer.plane_normal)),
                      steered, 1 / duration);
    return nd_add(nd_sub(travel, level), steered);
}
