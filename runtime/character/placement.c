// Depenetration sees each obstacle as one plane, so between obstacles that face each other it can
// only push the capsule out of one and into the next. A character that is placed there is moved to
// the nearest open place instead, which is found by trying places along rays from its centre.
#include "placement.h"

#include "move_step.h"
#include "obstacles.h"
#include "posture.h"

// The most pushes with which depenetration may clear a place.
#define MAX_PUSHES 16
// The rays go out at this many headings, both level and rising at 45 degrees. One more goes
// straight up.
#define HEADINGS 16
// Places are tried at intervals of this fraction of the radius, as far away as this many heights.
// However thin the capsule is, a ray has no more than the last number of them.
#define INTERVAL_FRACTION 0.25f
#define SEARCH_HEIGHTS 2.0f
#define MAX_PLACES 64
// A surface is an overhang, such as the underside of a leaning plank, if the downward part of its
// normal is between these. That leaves out walls and ceilings that are within 3 degrees of true.
#define MIN_OVERHANG 0.05f
#define MAX_OVERHANG 0.998f
// A place beyond an overhang counts as this many times farther away than it is.
#define OVERHANG_COST 3.0f
// A ray leads deeper into a surface if its cosine with the surface's normal is under minus this.
#define INWARD_COSINE 0.01f

bool nd_push_clear(nd_move_state *state, float limit) {
    nd_point start = state->foot;
    for (int i = 0; i < MAX_PUSHES; i++) {
        nd_obstacles obstacles, pressed = {0};
        nd_find_obstacles(state, &obstacles);
        // The list is in order of mass class, so this leaves only the immovable bodies.
        while (obstacles.count > 0 &&
               obstacles.items[obstacles.count - 1].mass_class != ND_MASS_IMMOVABLE) {
            obstacles.count--;
        }
        nd_depenetration way_out =
            nd_find_depenetration(state, &obstacles, ND_ZERO, FLT_MAX, &pressed);
        state->foot = nd_offset(state->foot, way_out.push);
        if (way_out.depth == 0) {
            return true;
        }
        if (way_out.jammed_by != ND_NONE ||
            nd_length(nd_displacement(start, state->foot)) > limit) {
            return false;
        }
    }
    return false;
}

// A ray from the capsule's centre, and how many metres of it are usable.
typedef struct escape_ray {
    const nd_move_state *state;
    nd_vec3 origin, direction;
    float length;      // The distance to the first surface that may not be crossed.
    float to_overhang; // The distance to the first overhang, which may be crossed.
} escape_ray;

static void clip_ray(void *context, uint32_t body, const nd_subshape *subshape) {
    escape_ray *ray = context;
    if (nd_mass_class_of(ray->state, body) != ND_MASS_IMMOVABLE) {
        return;
    }
    float distance = ray->length;
    nd_closest_point hit;
    nd_drop_result result = nd_subshape_drop_sphere(subshape, ray->origin, ND_SKIN,
                                                    nd_negate(ray->direction), &distance, &hit);
    if (result == ND_DROP_MISS || nd_dot(hit.normal, ray->direction) > -INWARD_COSINE) {
        return;
    }
    float downward = -nd_dot(hit.normal, ray->state->character.vertical);
    float *limit =
        downward > MIN_OVERHANG && downward < MAX_OVERHANG ? &ray->to_overhang : &ray->length;
    *limit = nd_min(*limit, result == ND_DROP_HIT ? distance : 0);
}

// The nearest open place so far. Its cost is its distance in metres, weighted by OVERHANG_COST.
typedef struct open_place {
    nd_point foot;
    float cost;
} open_place;

static void search_ray(const nd_move_state *state, nd_vec3 direction, open_place *best) {
    const nd_metrics *metrics = &state->character.settings.metrics;
    float reach = SEARCH_HEIGHTS * metrics->height,
          interval = nd_max(INTERVAL_FRACTION * metrics->radius, reach / MAX_PLACES);
    nd_vec3 center = nd_scale(nd_capsule_axis(state), nd_half_segment(&state->character));
    escape_ray ray = {state, center, direction, reach, FLT_MAX};
    nd_visit_neighbours(state,
                        (nd_capsule){{center, nd_add_scaled(center, direction, reach)}, ND_SKIN},
                        NULL, clip_ray, &ray);
    nd_move_state trial = *state;
    for (int i = 1; i <= MAX_PLACES; i++) {
        float distance = interval * (float)i,
              cost = distance > ray.to_overhang ? OVERHANG_COST * distance : distance;
        if (distance > ray.length || cost >= best->cost) {
            return;
        }
        trial.foot = nd_offset(state->foot, nd_scale(direction, distance));
        if (nd_push_clear(&trial, INTERVAL_FRACTION * metrics->radius)) {
            *best = (open_place){trial.foot, cost};
        }
    }
}

// Returns the nearest place where the capsule fits, and that is not behind a wall, a floor or a
// ceiling. If there is none within reach, returns the place where the character is.
static nd_point find_open_place(const nd_move_state *state) {
    open_place best = {state->foot, FLT_MAX};
    for (int i = 0; i < HEADINGS; i++) {
        double sine, cosine;
        nd_sin_cos(2 * ND_PI * i / HEADINGS, &sine, &cosine);
        nd_vec3 level = nd_rotate(state->rotation, (nd_vec3){(float)sine, 0, -(float)cosine});
        search_ray(state, level, &best);
        search_ray(state, nd_normalize_or(nd_add(level, nd_capsule_axis(state)), level), &best);
    }
    search_ray(state, nd_capsule_axis(state), &best);
    return best.foot;
}

void nd_settle_character(nd_move_state *state) {
    nd_set_upright(state);
    // The ground lifts a character whose feet are a little below it, so overlaps are judged from
    // there.
    nd_move_state standing = *state;
    nd_find_initial_ground(&standing);
    nd_move_state trial = *state;
    trial.foot = standing.foot;
    trial.character.controls.fly = true; // Lets obstacles push it in any direction.
    trial.character.crouching = state->character.crouching || state->character.controls.crouch;
    if (nd_has_room(&trial, nd_current_capsule(&trial))) {
        *state = standing;
        return;
    }
    nd_move_state pushed = trial;
    state->foot = nd_push_clear(&pushed, FLT_MAX) ? pushed.foot : find_open_place(&trial);
    nd_find_initial_ground(state);
}
