// Finding the bodies around a mover, and foreseeing them.
#include "move_state.h"

#include "contact_graph.h"
#include "morph.h"
#include "rigid_body.h"

// A dynamic body is light if it has less than this share of the character's mass.
#define LIGHT_SHARE 0.5f
// Litter has less than this share, and is no wider than this many of its radii.
#define LITTER_SHARE 0.05f
#define LITTER_RADII 1.5f

bool nd_is_light_ground(const nd_move_state *m, uint32_t body) {
    const nd_rigid_body *record = &m->scene->bodies.items[body];
    return record->character != ND_NONE ||
           (nd_is_dynamic(record) && record->mass < LIGHT_SHARE * m->self.settings.mass);
}

bool nd_is_debris(const nd_move_state *m, uint32_t body) {
    const nd_rigid_body *record = &m->scene->bodies.items[body];
    return nd_mass_class_of(m, body) == ND_MASS_LIGHT && record->character == ND_NONE &&
           record->mass < LITTER_SHARE * m->self.settings.mass &&
           record->settings.shape->outer_radius < LITTER_RADII * m->self.settings.metrics.radius;
}

nd_mass_class nd_mass_class_of(const nd_move_state *m, uint32_t body) {
    const nd_rigid_body *record = &m->scene->bodies.items[body];
    if (nd_is_light_ground(m, body) &&
        (record->first_joint == ND_NONE || record->character != ND_NONE)) {
        return ND_MASS_LIGHT;
    }
    bool underfoot = m->self.ground.body.generation == record->generation;
    return nd_is_dynamic(record) && !underfoot ? ND_MASS_HEAVY : ND_MASS_IMMOVABLE;
}

// A kinematic character cannot be stopped later, so it does not count on a body getting out of its
// way: it takes such a body to keep still in its own frame, or if it is a character that is coming,
// to come on.
nd_pose nd_predicted_pose(const nd_move_state *m, uint32_t body) {
    const nd_rigid_body *record = &m->scene->bodies.items[body];
    if (!nd_has_dynamic_body(&m->self) && nd_mass_class_of(m, body) != ND_MASS_IMMOVABLE &&
        m->time > 0 && m->self.ground.body.generation != record->generation) {
        nd_vec3 toward = nd_normalize_or(
            nd_between(record->pose.position, m->scene->bodies.items[m->self.body].pose.position),
            ND_ZERO);
        float coming =
            record->character == ND_NONE
                ? 0
                : nd_max(nd_dot(nd_sub(record->velocity.linear, m->self.frame_velocity), toward),
                         0);
        return (nd_pose){
            nd_offset(record->pose.position, nd_add_scaled(m->carried, toward, coming * m->time)),
            record->pose.rotation};
    }
    return nd_extrapolate_pose(record, m->time);
}

nd_vec3 nd_predicted_velocity(const nd_move_state *m, uint32_t body, nd_vec3 offset) {
    const nd_rigid_body *record = &m->scene->bodies.items[body];
    if (record->settings.type == ND_BODY_STATIC && !record->previous_shape) {
        return ND_ZERO;
    }
    nd_point now = nd_offset(m->foot, nd_add_scaled(offset, record->velocity.linear, -m->time));
    return nd_add(nd_point_velocity(record, now), nd_morph_velocity(m->scene, record, now));
}

static bool can_touch(const nd_move_state *m, uint32_t body) {
    return body != m->self.body && !m->scene->bodies.items[body].settings.sensor &&
           nd_should_collide(m->scene, body, m->self.body);
}

static nd_bounds bounds_of(const nd_move_state *m, nd_round round) {
    nd_vec3 foot = nd_round_point(m->foot), first = nd_add(foot, round.ends[0]);
    return nd_bounds_grow(nd_bounds_include((nd_bounds){first, first}, nd_add(foot, round.ends[1])),
                          round.radius + 4 * FLT_EPSILON * nd_largest(nd_abs(foot)));
}

typedef struct visit {
    nd_neighbour_visitor *visitor;
    void *context;
    uint32_t body;
} visit;

static void pass_on(void *context, const nd_piece *piece) {
    const visit *v = context;
    v->visitor(v->context, v->body, piece);
}

void nd_visit_neighbours(const nd_move_state *m, nd_round round, const float *fall,
                         nd_neighbour_visitor *visitor, void *context) {
    nd_body_search search;
    nd_body_search_begin(&search, m->scene, m->vicinity, bounds_of(m, round));
    for (visit v = {visitor, context, 0}; nd_body_search_next(&search, &v.body);) {
        if (can_touch(m, v.body)) {
            const nd_rigid_body *body = &m->scene->bodies.items[v.body];
            nd_pose pose = nd_origin_pose(body, nd_predicted_pose(m, v.body));
            nd_mesh_memo *memo = v.body == m->self.ground.body.index ? m->ground_memo : NULL;
            nd_visit_pieces(body->settings.shape, &pose, m->foot,
                            &(nd_piece_search){round, fall, m->self.vertical, memo, pass_on, &v});
        }
    }
}

typedef struct room {
    const nd_move_state *mover;
    nd_round round;
    bool free;
} room;

static void check_room(void *context, uint32_t body, const nd_piece *piece) {
    room *r = context;
    nd_nearness near;
    r->free = r->free && (nd_mass_class_of(r->mover, body) == ND_MASS_LIGHT ||
                          !nd_piece_near(piece, r->round, -ND_SKIN, &near));
}

bool nd_has_room(const nd_move_state *m, nd_round round) {
    room r = {m, round, true};
    nd_visit_neighbours(m, round, NULL, check_room, &r);
    return r.free;
}

float nd_max_relative_speed(const nd_move_state *m, nd_vec3 velocity, float duration) {
    velocity = nd_add(m->self.frame_velocity, velocity);
    nd_round round = nd_current_capsule(m);
    round.radius *= 2;
    nd_bounds box = nd_bounds_sweep(bounds_of(m, round), nd_scale(velocity, duration));
    float most = 0;
    nd_body_search search;
    nd_body_search_begin(&search, m->scene, m->vicinity, box);
    for (uint32_t body; nd_body_search_next(&search, &body);) {
        if (can_touch(m, body)) {
            nd_vec3 theirs = nd_mass_class_of(m, body) == ND_MASS_IMMOVABLE
                                 ? nd_predicted_velocity(m, body, ND_ZERO)
                                 : m->self.frame_velocity;
            most = nd_max(most, nd_max(nd_length(nd_sub(velocity, theirs)), FLT_MIN));
        }
    }
    return most;
}

float nd_add_impact(nd_move_state *m, nd_character_contact contact, float speed) {
    const nd_rigid_body *body = &m->scene->bodies.items[contact.body.index];
    int place = 0;
    while (place < m->shove_count && m->shoves[place].body != contact.body.index) {
        place++;
    }
    if (!nd_is_dynamic(body) || place == ND_MAX_PENDING_IMPULSES) {
        return speed;
    }
    nd_vec3 arm = nd_between(nd_predicted_pose(m, contact.body.index).position,
                             nd_offset(m->foot, contact.offset)),
            turn = nd_cross(arm, contact.normal);
    nd_sym3 inertia = nd_specific_inverse_inertia(body);
    float theirs = body->inverse_mass * (1 + nd_dot(turn, nd_sym_apply(&inertia, turn))),
          ours = 1 / m->self.settings.mass;
    nd_pending_impulse *shove = &m->shoves[place];
    if (place == m->shove_count) {
        *shove = m->shoves[m->shove_count++] =
            (nd_pending_impulse){contact.body.index, ND_ZERO, .arm = arm};
    }
    // The body does not yet show what this tick has already given it.
    float closing = nd_max(speed + theirs * nd_dot(shove->impulse, contact.normal), 0);
    shove->impulse = nd_add_scaled(shove->impulse, contact.normal, -closing / (theirs + ours));
    return closing * ours / (theirs + ours);
}
