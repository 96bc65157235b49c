// Collects a character's hits in a tick, and tells an impact from leaning on a surface.
#include "hits.h"

#include "rigid_body.h"

// Hits on one body whose normals are within about 25 degrees are hits on one surface.
#define SAME_SURFACE_COSINE 0.9f
// A hit is an impact if the character was already approaching at this many m/s when the tick began.
#define MIN_APPROACH_SPEED 0.1f
// The same for a surface that it was touching. Running along a curved wall approaches it a little
// in every tick.
#define MIN_TOUCHING_APPROACH_SPEED 1.0f
// A surface is level, as a floor or a ceiling is, if its normal is within 45 degrees of vertical.
#define LEVEL_COSINE 0.707f

static bool same_surface(nd_character_contact a, nd_character_contact b) {
    return a.body.generation == b.body.generation &&
           nd_dot(a.normal, b.normal) > SAME_SURFACE_COSINE;
}

void nd_record_hit(nd_move_state *state, nd_character_contact contact, float speed) {
    const nd_character *character = &state->character;
    if (speed <= 0 || !(character->settings.report_impacts || character->settings.scripted)) {
        return;
    }
    for (int i = 0; i < state->hit_count; i++) {
        if (same_surface(state->hits[i].contact, contact)) {
            state->hits[i].speed += speed;
            return;
        }
    }
    if (state->hit_count < ND_MAX_HITS) {
        state->hits[state->hit_count++] = (nd_hit){contact, state->foot, speed};
    }
}

static bool was_touching(const nd_character *before, nd_character_contact contact) {
    bool touching = same_surface(before->ground, contact);
    for (int i = 0; i < before->wall_count; i++) {
        touching = touching || same_surface(before->walls[i], contact);
    }
    return touching;
}

// A character remembers its walls, so a hit on any other wall is new. It does not remember a
// ceiling, or a floor that it slides on while scripted, so there only the approach can tell.
static bool is_impact(const nd_character *before, nd_character_contact contact, float approach) {
    if (was_touching(before, contact)) {
        return approach > MIN_TOUCHING_APPROACH_SPEED;
    }
    return approach > MIN_APPROACH_SPEED ||
           (fabsf(nd_dot(contact.normal, before->vertical)) < LEVEL_COSINE &&
            !nd_is_walkable(before, contact.normal));
}

void nd_add_impact_events(nd_scene *scene, const nd_character *before, const nd_move_state *state) {
    for (int i = 0; before->settings.report_impacts && i < state->hit_count; i++) {
        const nd_hit *hit = &state->hits[i];
        nd_point point = nd_offset(hit->foot, hit->contact.offset);
        nd_vec3 surface_velocity =
            nd_point_velocity(&scene->bodies.items[hit->contact.body.index], point);
        float approach =
            nd_dot(nd_sub(surface_velocity, before->last_velocity), hit->contact.normal);
        if (is_impact(before, hit->contact, approach)) {
            nd_push(&scene->events, ((nd_event){ND_EVENT_IMPACT, nd_handle_of(scene, before->body),
                                                hit->contact.body, .point = point,
                                                .normal = nd_negate(hit->contact.normal),
                                                .impulse = before->settings.mass * hit->speed}));
        }
    }
}
