// Tries places on ever larger spheres around the seat. The way to a place may lead through the seat
// and other loose bodies, as a door would, but not through scenery.
#include "seat_exit.h"

#include "neighbours.h"
#include "placement.h"
#include "posture.h"

// Each ring of directions has this many headings.
#define HEADINGS 8
// Each sphere is larger than the last by this fraction of the capsule's radius, or of its own
// radius if that is more. The search so crosses a hull of any size in a few dozen spheres.
#define RADIUS_STEP 0.5f
#define SPHERE_GROWTH 0.125f
// The search reaches this many of the character's heights beyond the far side of the seat's body.
#define SEARCH_HEIGHTS 2.0f
// How many times the distance between the best sphere and the one before it is halved.
#define REFINEMENTS 5
// A line leads into a surface if its cosine with the surface's normal is under minus this.
#define INWARD_COSINE 1e-3f

// A ring of directions: their level and upward parts, and what a metre along them costs. A place
// beside the seat is preferred to one above it, and that to one below it.
typedef struct ring {
    float level, rise, cost;
} ring;

static const ring rings[] = {
    {1, 0, 1}, {0.8f, 0.6f, 1.5f}, {0, 1, 1.5f}, {0.8f, -0.6f, 4}, {0, -1, 4},
};

typedef struct exit_search {
    nd_move_state state; // The upright character. Its foot is where the search starts.
    uint32_t seat;
} exit_search;

// A segment from the state's foot, which is shortened to end at the first scenery along it.
typedef struct sight_line {
    const exit_search *search;
    nd_vec3 direction;
    float length;
} sight_line;

// A seat that is a mesh may be a whole building, so its triangles count as scenery.
static void clip_at_scenery(void *context, uint32_t body, const nd_subshape *subshape) {
    sight_line *line = context;
    const nd_rigid_body *record = &line->search->state.scene->bodies.items[body];
    if (nd_is_dynamic(record) || record->character != ND_NONE ||
        (body == line->search->seat && subshape->convex)) {
        return;
    }
    float distance = line->length;
    nd_closest_point hit;
    nd_drop_result result = nd_subshape_drop_sphere(subshape, ND_ZERO, ND_SKIN,
                                                    nd_negate(line->direction), &distance, &hit);
    // A line that starts inside scenery may lead out of it, but not deeper in.
    if (result != ND_DROP_MISS && nd_dot(hit.normal, line->direction) < -INWARD_COSINE) {
        line->length = result == ND_DROP_HIT ? distance : 0;
    }
}

// Returns the fraction of the way from the search's foot to `point` that is clear of scenery.
static float clear_fraction(const exit_search *search, nd_point point) {
    nd_vec3 way = nd_displacement(search->state.foot, point);
    float length = nd_length(way);
    if (length < ND_SKIN) {
        return 1;
    }
    sight_line line = {search, nd_scale(way, 1 / length), length};
    nd_visit_neighbours(&search->state, (nd_capsule){{ND_ZERO, way}, ND_SKIN}, NULL,
                        clip_at_scenery, &line);
    return line.length / length;
}

// Whether the character can stand with its foot at `*foot`. Scenery may first push that place a
// little, so that a sloping floor or a low ceiling does not rule it out.
static bool try_place(const exit_search *search, nd_point *foot) {
    nd_move_state trial = search->state;
    trial.foot = *foot;
    if (!nd_push_clear(&trial, nd_character_height(&trial.character) / 2) ||
        !nd_overlaps_nothing(&trial) || clear_fraction(search, trial.foot) < 1) {
        return false;
    }
    *foot = trial.foot;
    return true;
}

// Moves the search's foot to a point that is on the same side of the scenery as the seat's body. A
// seated character collides with nothing, so in an overturned car it may be under the ground.
static void start_beside_seat(exit_search *search) {
    const nd_rigid_body *seat = &search->state.scene->bodies.items[search->seat];
    nd_pose origin = nd_origin_pose(seat, seat->pose);
    nd_point foot = search->state.foot;
    nd_bounds box = nd_shape_bounds(seat->settings.shape, ND_IDENTITY);
    box = nd_bounds_grow(box, -nd_min(search->state.character.settings.metrics.radius,
                                      nd_min_component(nd_bounds_size(box)) / 2));
    nd_vec3 local = nd_unrotate(origin.rotation, nd_displacement(origin.position, foot));
    if (!nd_is_triangle_shape(seat->settings.shape)) {
        local = nd_vec3_min(nd_vec3_max(local, box.low), box.high);
    }
    nd_point inside = nd_offset(origin.position, nd_rotate(origin.rotation, local));
    if (nd_is_dynamic(seat)) { // The corners of a tilted hull's box may be under the ground too.
        inside = nd_offset(inside, nd_limit_length(nd_displacement(inside, seat->pose.position),
                                                   nd_character_height(&search->state.character)));
    }
    search->state.foot = inside;
    float fraction = clear_fraction(search, foot);
    search->state.foot =
        fraction < 1 ? nd_offset(inside, nd_scale(nd_displacement(inside, foot), fraction / 2))
                     : foot;
}

// The cheapest place so far. It is `distance` metres along `direction`, and there was no room at
// the `blocked` distance.
typedef struct exit_place {
    nd_point foot;
    nd_vec3 direction;
    float blocked, distance, cost;
} exit_place;

static bool try_along(const exit_search *search, exit_place *place) {
    place->foot = nd_offset(search->state.foot, nd_scale(place->direction, place->distance));
    return try_place(search, &place->foot);
}

// Tries the places on one sphere. The first heading is to the character's left.
static void search_sphere(const exit_search *search, float blocked, float distance,
                          exit_place *best) {
    for (const ring *row = rings; row < rings + sizeof rings / sizeof *rings; row++) {
        int headings = row->level > 0 ? HEADINGS : 1;
        for (int i = 0; i < headings && row->cost * distance < best->cost; i++) {
            double sine, cosine;
            nd_sin_cos(2 * ND_PI * i / HEADINGS, &sine, &cosine);
            nd_vec3 local = {-row->level * (float)cosine, row->rise, row->level * (float)sine};
            exit_place place = {.direction = nd_rotate(search->state.rotation, local),
                                blocked,
                                distance,
                                row->cost * distance};
            *best = try_along(search, &place) ? place : *best;
        }
    }
}

static bool find_nearest_place(const exit_search *search, nd_point *foot) {
    const nd_metrics *metrics = &search->state.character.settings.metrics;
    const nd_shape *hull = search->state.scene->bodies.items[search->seat].settings.shape;
    float reach = 2 * hull->outer_radius + SEARCH_HEIGHTS * metrics->height, blocked = 0;
    exit_place best = {.cost = FLT_MAX};
    while (blocked < nd_min(reach, best.cost)) {
        float distance = blocked + nd_max(RADIUS_STEP * metrics->radius, SPHERE_GROWTH * blocked);
        search_sphere(search, blocked, distance, &best);
        blocked = distance;
    }
    if (best.cost == FLT_MAX) {
        return false;
    }
    for (int i = 0; i < REFINEMENTS; i++) {
        exit_place nearer = best;
        nearer.distance = (best.blocked + best.distance) / 2;
        if (try_along(search, &nearer)) {
            best = nearer;
        } else {
            best.blocked = nearer.distance;
        }
    }
    *foot = best.foot;
    return true;
}

bool nd_find_seat_exit(const nd_scene *scene, const nd_character *character, uint32_t seat,
                       nd_vec3 up, const nd_vec3 *wanted, nd_pose *center) {
    nd_pose seated = scene->bodies.items[character->body].pose;
    float half_segment = nd_half_segment(character);
    exit_search search = {{scene, .character = *character, .rotation = seated.rotation}, seat};
    nd_move_state *state = &search.state;
    state->character.vertical = up;
    state->character.controls.fly = true; // Lets obstacles push it in any direction.
    state->foot = nd_offset(seated.position, nd_scale(nd_capsule_axis(state), -half_segment));
    state->rotation = nd_upright_rotation(seated.rotation, up);
    start_beside_seat(&search);

    nd_point foot;
    bool found = false;
    if (wanted) {
        nd_pose origin = nd_origin_pose(&scene->bodies.items[seat], scene->bodies.items[seat].pose);
        foot = nd_offset(origin.position, nd_add_scaled(nd_rotate(origin.rotation, *wanted), up,
                                                        character->settings.metrics.radius));
        found = try_place(&search, &foot);
    }
    if (!found) {
        foot = nd_offset(seated.position, nd_scale(up, -half_segment));
        found = try_place(&search, &foot) || find_nearest_place(&search, &foot);
    }
    *center = (nd_pose){nd_offset(foot, nd_scale(up, half_segment)), state->rotation};
    return found;
}
