// Depenetration and velocity clipping. Each obstacle is a plane that the capsule must stay in front
// of, and the shortest vector that satisfies all the planes is the answer.
#include "obstacles.h"

#include "crowd.h"
#include "half_space.h"
#include "hits.h"

// Obstacles are listed within this many metres. Within half of it, they can support a wedged
// character.
#define OBSTACLE_MARGIN 0.01f
// Normals of one body whose dot product is above this, about 1 degree, are one obstacle.
#define SAME_NORMAL_COSINE 0.9998f
// An obstacle whose normal is within about 45 degrees of straight down is a ceiling, and not a
// wall.
#define CEILING_COSINE 0.7f
// A character cannot walk out of an obstacle that is almost parallel to the ground: one whose tilt
// from it has a sine under this.
#define MIN_TILT 0.01f
// An obstacle crushes a character, and does not push it aside, if it closes so fast and at so small
// an angle that the character would shoot out at more than this many m/s, and at more than twice
// the obstacle's own speed.
#define SQUEEZE_SPEED 10.0f
// Several obstacles together may push this many times as far or as fast as the strongest would
// alone. That is enough for a wedge of about 40 degrees.
#define WEDGE_GAIN 3.0f
// A contact is on the capsule's side if the cosine between its normal and the axis is under this.
#define SIDE_COSINE 0.05f
// One depenetration moves the capsule by at most this fraction of its radius, so that it cannot go
// through a thin wall.
#define MAX_PUSH_FRACTION 0.5f
// A kinematic character that is more than OBSTACLE_MARGIN inside a loose body moves out at this
// many m/s.
#define ESCAPE_SPEED 0.5f
// An obstacle overhangs if the downward part of its normal is more than this, which allows for
// rounding.
#define OVERHANG_COSINE 1e-3f
// A plane that is within this many metres of the solution is one that pushed the capsule.
#define ACTIVE_PLANE_TOLERANCE 2e-5f

typedef struct obstacle_search {
    const nd_move_state *state;
    nd_capsule capsule;
    nd_obstacles *found;
} obstacle_search;

// Lower comes first: by mass class, and then by body type.
static int priority(const nd_move_state *state, const nd_obstacle *obstacle) {
    return (int)state->scene->bodies.items[obstacle->contact.body.index].settings.type +
           3 * (int)obstacle->mass_class;
}

// Inserts an obstacle in order of priority. Of two with the same body and normal, the deeper stays.
// In a full list, the farthest is dropped.
static void add_obstacle(const nd_move_state *state, nd_obstacles *list, nd_obstacle added) {
    int farthest = 0;
    for (int i = 0; i < list->count; i++) {
        nd_obstacle *obstacle = &list->items[i];
        if (obstacle->contact.body.index == added.contact.body.index &&
            nd_dot(obstacle->contact.normal, added.contact.normal) > SAME_NORMAL_COSINE) {
            *obstacle = added.gap < obstacle->gap ? added : *obstacle;
            return;
        }
        farthest = obstacle->gap > list->items[farthest].gap ? i : farthest;
    }
    if (list->count == ND_MAX_OBSTACLES) {
        if (list->items[farthest].gap <= added.gap) {
            return;
        }
        memmove(&list->items[farthest], &list->items[farthest + 1],
                (size_t)(--list->count - farthest) * sizeof added);
    }
    int at = list->count++;
    for (; at > 0 && priority(state, &list->items[at - 1]) > priority(state, &added); at--) {
        list->items[at] = list->items[at - 1];
    }
    list->items[at] = added;
}

static void collect_subshape(void *context, uint32_t body, const nd_subshape *subshape) {
    const obstacle_search *search = context;
    nd_closest_point nearest;
    const nd_move_state *state = search->state;
    if ((state->crowd && nd_has_boundary(state, body)) ||
        !nd_subshape_closest_point(subshape, search->capsule, OBSTACLE_MARGIN, &nearest)) {
        return;
    }
    bool on_edge =
        nd_is_walkable(&state->character, nearest.normal) &&
        nd_dot(nd_subshape_flattest_normal(subshape, &nearest, state->character.vertical),
               nearest.normal) < ND_SAME_FACE_COSINE;
    add_obstacle(state, search->found,
                 (nd_obstacle){{nd_handle_of(state->scene, body), nearest.normal, nearest.point,
                                on_edge, subshape->index},
                               nearest.gap,
                               nd_mass_class_of(state, body),
                               false});
}

void nd_find_obstacles(const nd_move_state *state, nd_obstacles *found) {
    obstacle_search search = {state, nd_current_capsule(state), found};
    nd_capsule reach = search.capsule;
    reach.radius += OBSTACLE_MARGIN;
    found->count = 0;
    nd_visit_neighbours(state, reach, NULL, collect_subshape, &search);
    for (int i = 0; state->crowd && i < state->crowd->count; i++) {
        const nd_crowd_member *member = &state->crowd->members[i];
        float gap = nd_boundary_gap(state, member);
        if (member->bounded && gap < OBSTACLE_MARGIN &&
            member->contact.body.generation != state->character.ground.body.generation) {
            add_obstacle(state, found, (nd_obstacle){member->contact, gap, ND_MASS_LIGHT, true});
        }
    }
}

// An edge that is above the character's `ledge_reach` is a wall, however flat the contact with it.
bool nd_is_wall(const nd_move_state *state, nd_character_contact contact) {
    const nd_character *character = &state->character;
    if (nd_is_walkable(character, contact.normal)) {
        return contact.on_edge && !nd_is_grounded(character) && !nd_moves_freely(character) &&
               nd_can_stand_on(state, contact.body.index) &&
               nd_dot(contact.offset, character->vertical) + character->settings.metrics.radius >
                   character->ledge_reach;
    }
    return nd_dot(contact.normal, character->vertical) > -CEILING_COSINE;
}

// Returns how far the capsule must move along an obstacle's normal.
static float needed_push(const nd_move_state *state, const nd_obstacle *obstacle, nd_vec3 travel) {
    float depth =
        nd_min(-obstacle->gap, MAX_PUSH_FRACTION * state->character.settings.metrics.radius);
    if (obstacle->mass_class == ND_MASS_IMMOVABLE || obstacle->is_boundary) {
        return depth;
    }
    if (nd_has_dynamic_body(&state->character) ||
        nd_is_debris(state, obstacle->contact.body.index)) {
        return -FLT_MAX; // The solver resolves these overlaps.
    }
    // The character walks out, so it gains little on a body that is almost above or below it.
    const nd_character *character = &state->character;
    nd_vec3 normal = obstacle->contact.normal,
            along = nd_is_grounded(character)
                        ? nd_project_on_plane(normal, character->ground.normal)
                        : normal;
    float escape_step =
              depth > OBSTACLE_MARGIN ? ESCAPE_SPEED * state->scene->dt * nd_length(along) : 0,
          need = nd_min(depth, escape_step - nd_dot(along, travel));
    return need > ACTIVE_PLANE_TOLERANCE ? need : nd_min(need, 0);
}

// Makes the half-space dot(normal, x) >= minimum, for an x that stays in the ground's plane if the
// character is on the ground. Returns false if no such x could satisfy it.
static bool make_half_space(const nd_character *character, nd_vec3 normal, float minimum,
                            nd_half_space *space) {
    nd_vec3 along =
        nd_is_grounded(character) ? nd_project_on_plane(normal, character->ground.normal) : normal;
    float tilt = nd_length(along);
    *space = tilt > MIN_TILT && minimum > -FLT_MAX
                 ? (nd_half_space){nd_scale(along, 1 / tilt), minimum / tilt}
                 : (nd_half_space){ND_UP, -FLT_MAX};
    return tilt > MIN_TILT || minimum <= ND_SKIN;
}

// Whether the character is falling freely, and every obstacle that would lift it is a wall.
static bool only_walls_lift(const nd_move_state *state, const nd_obstacles *obstacles) {
    for (int i = 0; i < obstacles->count; i++) {
        nd_character_contact contact = obstacles->items[i].contact;
        if (nd_dot(contact.normal, state->character.vertical) > 0 && !nd_is_wall(state, contact)) {
            return false;
        }
    }
    return !nd_is_grounded(&state->character) && !nd_moves_freely(&state->character);
}

// Whether an obstacle is crushing the character against the ground: see SQUEEZE_SPEED.
static bool squeezes(const nd_move_state *state, const nd_obstacle *obstacle) {
    const nd_character *character = &state->character;
    nd_character_contact contact = obstacle->contact;
    if (!nd_is_grounded(character) || obstacle->mass_class != ND_MASS_IMMOVABLE ||
        obstacle->gap >= 0) {
        return false;
    }
    float tilt = nd_length(nd_project_on_plane(contact.normal, character->ground.normal)),
          closing = nd_dot(nd_sub(nd_predicted_velocity(state, contact.body.index, contact.offset),
                                  character->frame_velocity),
                           contact.normal);
    return closing > tilt * nd_max(SQUEEZE_SPEED, 2 * closing) &&
           nd_dot(contact.normal, character->ground.normal) < 0;
}

// Whether an obstacle is only touching the capsule, and might be a stair or the foot of a ramp. The
// ground probe gets the first chance to lift the capsule over such a thing, so it must not stop a
// character that some other obstacle is pushing. If it is a wall, the next search finds an overlap.
static bool is_left_to_probe(const nd_move_state *state, const nd_obstacle *obstacle,
                             const nd_obstacles *pressed) {
    nd_character_contact contact = obstacle->contact;
    if (!nd_is_grounded(&state->character) || obstacle->gap < -ND_SKIN ||
        nd_dot(contact.normal, state->character.vertical) < -OVERHANG_COSINE) {
        return false;
    }
    for (int i = 0; i < pressed->count; i++) {
        if (pressed->items[i].contact.body.index == contact.body.index &&
            nd_dot(pressed->items[i].contact.normal, contact.normal) > ND_SAME_FACE_COSINE) {
            return false;
        }
    }
    return true;
}

// Returns how far depenetration may move the capsule, in metres. Obstacles that close like scissors
// crush a character, and do not shoot it out: see SQUEEZE_SPEED.
static float longest_push(const nd_move_state *state, const nd_half_space *spaces, int count,
                          nd_vec3 travel) {
    float longest = nd_max(SQUEEZE_SPEED * state->scene->dt, 2 * nd_length(travel));
    for (int i = 0; i < count; i++) {
        longest = nd_max(longest, WEDGE_GAIN * spaces[i].offset);
    }
    return nd_min(longest, state->character.settings.metrics.radius);
}

nd_depenetration nd_find_depenetration(const nd_move_state *state, const nd_obstacles *obstacles,
                                       nd_vec3 travel, float lift, nd_obstacles *pressed) {
    const nd_character *character = &state->character;
    nd_depenetration result = {.jammed_by = ND_NONE};
    nd_half_space spaces[ND_MAX_OBSTACLES + 1];
    uint32_t dropped = 0;
    int count = obstacles->count;
    for (int i = 0; i < count; i++) {
        const nd_obstacle *obstacle = &obstacles->items[i];
        float need = is_left_to_probe(state, obstacle, pressed)
                         ? -FLT_MAX
                         : needed_push(state, obstacle, travel);
        dropped |= (uint32_t)!make_half_space(character, obstacle->contact.normal, need, &spaces[i])
                   << i;
        if (squeezes(state, obstacle)) {
            dropped |= 1u << i;
            spaces[i].offset = -FLT_MAX;
        }
        result.depth =
            need > 0 && obstacle->gap < -ND_SKIN ? nd_max(result.depth, need) : result.depth;
    }
    if (result.depth == 0) {
        return result;
    }
    spaces[count] = (nd_half_space){nd_negate(character->vertical), -lift};
    dropped |= nd_solve_half_spaces(spaces, count + only_walls_lift(state, obstacles),
                                    longest_push(state, spaces, count, travel), &result.push);
    for (int i = 0; i < count; i++) {
        const nd_obstacle *obstacle = &obstacles->items[i];
        if (dropped >> i & 1) {
            result.jammed_by = obstacle->gap < -ND_SKIN / 2 || result.jammed_by == ND_NONE
                                   ? obstacle->contact.body.index
                                   : result.jammed_by;
            result.from_below = nd_dot(obstacle->contact.normal, character->vertical) > 0;
        } else if (nd_dot(spaces[i].normal, result.push) <
                   spaces[i].offset + ACTIVE_PLANE_TOLERANCE) {
            add_obstacle(state, pressed, *obstacle);
        }
    }
    return result;
}

bool nd_is_jammed(const nd_move_state *state) {
    nd_obstacles obstacles, pressed = {0};
    nd_find_obstacles(state, &obstacles);
    return nd_find_depenetration(state, &obstacles, ND_ZERO, FLT_MAX, &pressed).jammed_by !=
           ND_NONE;
}

// Adjusts the contact at which a body is pushed. The capsule's side pushes as near to the height of
// the body's centre as it reaches, so as not to tip the body over. Its caps never push a body into
// the ground.
static nd_character_contact pushing_contact(const nd_move_state *state,
                                            nd_character_contact contact) {
    nd_vec3 up = nd_capsule_axis(state);
    if (fabsf(nd_dot(contact.normal, up)) < SIDE_COSINE) {
        float center = nd_dot(
            nd_displacement(state->foot, nd_predicted_pose(state, contact.body.index).position),
            up);
        contact.offset = nd_add_scaled(nd_project_on_plane(contact.offset, up), up,
                                       nd_clamp(center, 0, 2 * nd_half_segment(&state->character)));
    } else if (nd_is_grounded(&state->character)) {
        contact.normal = nd_normalize_or(
            nd_project_on_plane(contact.normal, state->character.ground.normal), contact.normal);
    }
    return contact;
}

void nd_clip_velocity(nd_move_state *state, const nd_obstacles *pressed) {
    const nd_character *character = &state->character;
    nd_half_space spaces[ND_MAX_OBSTACLES + 1];
    int count = pressed->count;
    float fastest = 0; // The highest speed that any one obstacle forces on the character.
    for (int i = 0; i < count; i++) {
        nd_character_contact contact = pressed->items[i].contact;
        bool loose = pressed->items[i].mass_class != ND_MASS_IMMOVABLE;
        contact = loose ? pushing_contact(state, contact) : contact;
        nd_vec3 other_velocity = nd_predicted_velocity(state, contact.body.index, contact.offset);
        float own_speed = -nd_dot(state->velocity, contact.normal),
              closing = own_speed +
                        nd_dot(nd_sub(other_velocity, character->frame_velocity), contact.normal);
        float lost = loose ? 0 : closing;
        if (loose && closing > 0) {
            // A body that the character was already touching may be pinned, so the character slows
            // to that body's speed.
            lost = nd_add_impact(state, contact, closing);
            closing = nd_touches_wall(character, contact.body) ? closing : lost;
        }
        // A loose body can stop the character, but never speed it up.
        closing = loose ? nd_min(closing, own_speed) : closing;
        // The contact's offset was measured before the capsule was pushed out of the overlap.
        nd_character_contact hit = contact;
        hit.offset = nd_add_scaled(hit.offset, hit.normal, nd_min(pressed->items[i].gap, 0));
        nd_record_hit(state, hit, lost);
        make_half_space(character, contact.normal, closing, &spaces[i]);
        fastest = nd_max(fastest, spaces[i].offset + nd_dot(spaces[i].normal, state->velocity));
    }
    spaces[count] = (nd_half_space){nd_negate(character->vertical),
                                    nd_min(nd_dot(state->velocity, character->vertical), 0)};
    nd_vec3 change;
    nd_solve_half_spaces(spaces, count + only_walls_lift(state, pressed), ND_MAX_SPEED, &change);
    state->velocity =
        nd_limit_length(nd_add(state->velocity, change),
                        nd_max(nd_length(state->velocity) + fastest, WEDGE_GAIN * fastest));
}

// The shortest push that keeps the character from sinking into any of the obstacles is the normal
// of the ground that they form together.
bool nd_find_wedge(const nd_move_state *state, const nd_obstacles *obstacles,
                   nd_character_contact *ground) {
    const nd_character *character = &state->character;
    nd_half_space spaces[ND_MAX_OBSTACLES];
    int count = 0;
    float max_cosine = 0;
    for (int i = 0; i < obstacles->count; i++) {
        const nd_obstacle *obstacle = &obstacles->items[i];
        float cosine = nd_dot(obstacle->contact.normal, character->vertical);
        if (obstacle->gap > OBSTACLE_MARGIN / 2 ||
            nd_is_walkable(character, obstacle->contact.normal)) {
            continue;
        }
        spaces[count++] = (nd_half_space){obstacle->contact.normal, cosine};
        if (cosine > max_cosine && nd_can_stand_on(state, obstacle->contact.body.index)) {
            max_cosine = cosine;
            *ground = obstacle->contact;
        }
    }
    if (count < 2 || max_cosine == 0) {
        return false;
    }
    nd_solve_half_spaces(spaces, count, FLT_MAX, &ground->normal);
    ground->normal = nd_normalize_or(ground->normal, ND_ZERO);
    return nd_is_walkable(character, ground->normal);
}
