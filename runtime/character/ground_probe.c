// Casts the sphere against each subshape separately, so that a wall never hides the floor behind
// it.
#include "ground_probe.h"

#include "neighbours.h"

// Hits within this many metres of the highest count as equally high.
#define SAME_HEIGHT 1e-3f

// A character steps on a light body only where that is lower than this fraction of the radius.
// Otherwise it would climb what it should kick.
#define LIGHT_STEP_FRACTION 0.3f
// The tread of a stair is looked for with a smaller sphere, of this fraction of the radius, at this
// many places in a row.
#define TREAD_PROBE_FRACTION 0.25f
#define TREAD_PROBE_COUNT 3
// A wall is beside a stair, and not behind it, if they meet at more than about 12 degrees.
#define SIDE_WALL_SINE 0.2f
// Only the highest few steep hits are searched for a stair.
#define MAX_STEEP_HITS 8

typedef struct sphere_hit {
    uint32_t body, subshape;
    nd_vec3 normal, point;
    nd_vec3 surface; // The flatter of the contact's normal and the normals of the faces there.
    bool on_edge;
    float rise; // How far the foot must rise to rest on the hit.
} sphere_hit;

// One cast of a sphere against the vertical, and what it has found so far.
typedef struct sphere_cast {
    const nd_move_state *state;
    const nd_ground_probe *probe;
    nd_vec3 start; // Relative to the foot.
    float radius, distance;
    bool found, starts_inside;
    nd_vec3 way_out; // If it starts inside anything, the normal of one such thing.
    sphere_hit best;
    // The highest hits that are too steep to stand on, highest first.
    sphere_hit steep[MAX_STEEP_HITS];
    int steep_count;
} sphere_cast;

// Returns the height of a point over the probe's reference plane.
static float height_of(const sphere_cast *cast, nd_vec3 point) {
    return nd_dot(nd_sub(point, cast->probe->plane_point), cast->probe->plane_normal) /
           nd_dot(cast->state->character.vertical, cast->probe->plane_normal);
}

static nd_drop_result cast_at_subshape(const sphere_cast *cast, uint32_t body,
                                       const nd_subshape *subshape, sphere_hit *hit) {
    nd_vec3 up = cast->state->character.vertical;
    float distance = cast->distance;
    nd_closest_point nearest;
    nd_drop_result drop =
        nd_subshape_drop_sphere(subshape, cast->start, cast->radius, up, &distance, &nearest);
    if (drop == ND_DROP_HIT) {
        nd_vec3 face = nd_subshape_flattest_normal(subshape, &nearest, up);
        *hit = (sphere_hit){body,
                            subshape->index,
                            nearest.normal,
                            nearest.point,
                            nd_dot(face, up) >= nd_dot(nearest.normal, up) ? face : nearest.normal,
                            nd_dot(face, nearest.normal) < ND_SAME_FACE_COSINE,
                            nd_dot(cast->start, up) - distance};
    } else if (drop == ND_DROP_INITIAL_OVERLAP) {
        hit->normal = nearest.normal;
    }
    return drop;
}

static void keep_if_best(sphere_cast *cast, sphere_hit hit) {
    nd_vec3 up = cast->state->character.vertical;
    float highest = cast->found ? nd_max(cast->best.rise, hit.rise) : hit.rise;
    if (!cast->found || hit.rise > cast->best.rise + SAME_HEIGHT ||
        (hit.rise > cast->best.rise - SAME_HEIGHT &&
         nd_dot(hit.surface, up) > nd_dot(cast->best.surface, up))) {
        cast->best = hit;
    }
    cast->best.rise = highest;
    cast->found = true;
}

// Inserts a hit in the list of steep ones, which is sorted from highest to lowest. Hits that are
// above one another lead to the same tread, so only the highest of them is kept. Otherwise the
// seams of a wall would fill the list.
static void keep_steep(sphere_cast *cast, sphere_hit hit) {
    const nd_character *character = &cast->state->character;
    for (int i = cast->steep_count; i-- > 0;) {
        nd_vec3 apart =
            nd_project_on_plane(nd_sub(cast->steep[i].point, hit.point), character->vertical);
        if (nd_length(apart) < TREAD_PROBE_FRACTION * character->settings.metrics.radius) {
            if (cast->steep[i].rise >= hit.rise) {
                return;
            }
            memmove(&cast->steep[i], &cast->steep[i + 1],
                    (size_t)(--cast->steep_count - i) * sizeof hit);
        }
    }
    int at = cast->steep_count;
    cast->steep_count += cast->steep_count < MAX_STEEP_HITS;
    for (; at > 0 && cast->steep[at - 1].rise < hit.rise; at--) {
        if (at < MAX_STEEP_HITS) {
            cast->steep[at] = cast->steep[at - 1];
        }
    }
    if (at < MAX_STEEP_HITS) {
        cast->steep[at] = hit;
    }
}

static void probe_subshape(void *context, uint32_t body, const nd_subshape *subshape) {
    sphere_cast *cast = context;
    const nd_character *character = &cast->state->character;
    sphere_hit hit;
    if (!nd_can_stand_on(cast->state, body) ||
        cast_at_subshape(cast, body, subshape, &hit) != ND_DROP_HIT) {
        return;
    }
    // The capsule is wider than the sphere, so it rests that much higher.
    hit.rise += ND_SKIN / nd_max(nd_dot(hit.normal, character->vertical),
                                 character->constants.min_ground_cosine);
    float height = height_of(cast, hit.point), radius = character->settings.metrics.radius;
    bool walkable = nd_is_walkable(character, hit.normal),
         underfoot = character->ground.body.index == body;
    bool kicked = cast->probe->climb_steps && !underfoot &&
                  nd_mass_class_of(cast->state, body) == ND_MASS_LIGHT;
    float highest = kicked ? nd_min(cast->probe->highest_edge, LIGHT_STEP_FRACTION * radius)
                    : walkable && !hit.on_edge ? cast->probe->highest_edge + 2 * radius
                                               : cast->probe->highest_edge;
    if (height > highest || height < cast->probe->lowest_point) {
        return;
    }
    if (walkable) {
        keep_if_best(cast, hit);
        // Nothing lower can be the best hit any more, so the cast is shortened.
        cast->distance = nd_min(cast->distance,
                                nd_dot(cast->start, character->vertical) - cast->best.rise +
                                    SAME_HEIGHT + ND_SKIN / character->constants.min_ground_cosine);
    } else if (cast->probe->climb_steps && !kicked) {
        keep_steep(cast, hit);
    }
}

static void probe_tread_subshape(void *context, uint32_t body, const nd_subshape *subshape) {
    sphere_cast *cast = context;
    sphere_hit hit;
    if (nd_mass_class_of(cast->state, body) != ND_MASS_LIGHT) {
        nd_drop_result drop = cast_at_subshape(cast, body, subshape, &hit);
        if (drop == ND_DROP_INITIAL_OVERLAP) {
            cast->starts_inside = true;
            cast->way_out = hit.normal;
        } else if (drop == ND_DROP_HIT) {
            keep_if_best(cast, hit);
        }
    }
}

static void run_cast(sphere_cast *cast, nd_neighbour_visitor *visit) {
    nd_vec3 end = nd_add_scaled(cast->start, cast->state->character.vertical, -cast->distance);
    nd_visit_neighbours(cast->state, (nd_capsule){{cast->start, end}, cast->radius},
                        &cast->distance, visit, cast);
}

// Drops a small sphere through `point`, from just above the highest step.
static sphere_cast cast_for_tread(const sphere_cast *outer, nd_vec3 point, float radius) {
    const nd_ground_probe *probe = outer->probe;
    float lift = probe->highest_edge - height_of(outer, point) + 2 * radius;
    sphere_cast cast = {outer->state, probe,
                        nd_add_scaled(point, outer->state->character.vertical, lift), radius,
                        .distance = probe->highest_edge - probe->lowest_point + radius};
    run_cast(&cast, probe_tread_subshape);
    return cast;
}

// Looks at and beyond a steep hit for a walkable tread that is low enough and has room to stand on.
static bool find_tread(const sphere_cast *outer, const sphere_hit *steep, sphere_hit *tread) {
    const nd_move_state *state = outer->state;
    const nd_ground_probe *probe = outer->probe;
    nd_vec3 up = state->character.vertical,
            inward = nd_normalize_or(nd_project_on_plane(nd_negate(steep->normal), up), ND_ZERO),
            along_edge = nd_cross(up, inward);
    float radius = TREAD_PROBE_FRACTION * state->character.settings.metrics.radius;
    for (int i = 0; i < TREAD_PROBE_COUNT; i++) {
        nd_vec3 above = nd_add_scaled(steep->point, inward, 2 * radius * (float)i);
        sphere_cast cast = cast_for_tread(outer, above, radius);
        // A wall beside the stair is no reason not to climb it, so the sphere moves along the edge.
        float aside = nd_dot(cast.way_out, along_edge);
        if (cast.starts_inside && fabsf(aside) > SIDE_WALL_SINE) {
            above = nd_add_scaled(above, along_edge, radius / aside);
            cast = cast_for_tread(outer, above, radius);
            // The floor beside a seam of a pillar is not a tread.
            if (!cast.found ||
                height_of(outer, cast.best.point) < height_of(outer, steep->point) - ND_SKIN) {
                return false;
            }
        }
        if (cast.starts_inside ||
            (cast.found && height_of(outer, cast.best.point) > probe->highest_edge)) {
            return false;
        }
        if (cast.found && nd_is_walkable(&state->character, cast.best.surface)) {
            nd_vec3 rest = nd_add_scaled(nd_project_on_plane(above, up), up, cast.best.rise);
            nd_vec3 head =
                nd_add_scaled(rest, up, nd_character_height(&state->character) - 2 * radius);
            *tread = cast.best;
            return nd_can_stand_on(state, tread->body) &&
                   nd_has_room(state, (nd_capsule){{rest, head}, radius});
        }
    }
    return false;
}

// A steep hit supports the character while it climbs a stair or comes down one. With no other hit
// below, it is the edge of a ledge, and supports only a character that walks back onto it.
static void try_steps(sphere_cast *cast) {
    for (int i = 0; i < cast->steep_count; i++) {
        sphere_hit step = cast->steep[i], tread;
        if (cast->found && step.rise <= cast->best.rise) {
            return;
        }
        nd_vec3 away = nd_project_on_plane(step.normal, cast->state->character.vertical);
        bool supported =
            cast->found || i + 1 < cast->steep_count || nd_dot(cast->probe->travel, away) < 0;
        if (supported && find_tread(cast, &step, &tread)) {
            cast->found = true;
            cast->best = tread;
            cast->best.rise = step.rise;
            return;
        }
    }
}

bool nd_probe_ground(const nd_move_state *state, const nd_ground_probe *probe,
                     nd_ground_hit *result) {
    sphere_cast cast = {state, probe, nd_scale(state->character.vertical, probe->lift),
                        state->character.settings.metrics.radius - ND_SKIN,
                        .distance = probe->lift + probe->drop + 2 * ND_SKIN};
    run_cast(&cast, probe_subshape);
    try_steps(&cast);
    if (cast.found) {
        *result = (nd_ground_hit){{nd_handle_of(state->scene, cast.best.body), cast.best.surface,
                                   cast.best.point, cast.best.on_edge, cast.best.subshape},
                                  cast.best.rise};
    }
    return cast.found;
}
