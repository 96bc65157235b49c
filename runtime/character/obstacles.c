// Each obstacle is a plane that the capsule must stay in front of.
#include "obstacles.h"

#include "half_space.h"

// Obstacles count within this many metres, and hold a wedged character within half of it.
#define MARGIN 0.01f
// Normals of one body whose dot product is above this, about 1 degree, are one obstacle.
#define SAME_NORMAL 0.9998f
// An obstacle whose normal leans down by more than this is a ceiling, not a wall.
#define CEILING 0.7f
// On the ground, an obstacle this near to parallel with it cannot be walked out of.
#define LEAST_TILT 0.01f
// Nor can one that closes so fast, at so small an angle, that it would spit the character out at
// more than this many m/s and more than twice its own speed.
#define SQUEEZE_SPEED 10.0f
// A contact within this of square to the capsule's axis is on its side.
#define ON_SIDE 0.05f
// One escape clears at most this share of the radius, so that it cannot go through a thin wall.
#define MOST_PUSH_SHARE 0.5f
// A kinematic character edges out of a loose body by this many m/s, once it is MARGIN inside.
#define EDGING_SPEED 0.5f
// A plane within this many metres of the way out is one that was pressed against.
#define PRESSED 2e-5f

typedef struct gathering {
    const nd_move_state *mover;
    nd_round capsule;
    nd_obstacles *found;
} gathering;

static int rank(const nd_move_state *m, const nd_obstacle *o) {
    return (int)m->scene->bodies.items[o->contact.body.index].settings.type + 3 * (int)o->heft;
}

// With no room left, the farthest makes way.
static void add_obstacle(const nd_move_state *m, nd_obstacles *list, nd_obstacle added) {
    int farthest = 0;
    for (int i = 0; i < list->count; i++) {
        nd_obstacle *o = &list->items[i];
        if (o->contact.body.index == added.contact.body.index &&
            nd_dot(o->contact.normal, added.contact.normal) > SAME_NORMAL) {
            *o = added.gap < o->gap ? added : *o;
            return;
        }
        farthest = o->gap > list->items[farthest].gap ? i : farthest;
    }
    if (list->count == ND_MAX_OBSTACLES) {
        if (list->items[farthest].gap <= added.gap) {
            return;
        }
        memmove(&list->items[farthest], &list->items[farthest + 1],
                (size_t)(--list->count - farthest) * sizeof added);
    }
    int at = list->count++;
    for (; at > 0 && rank(m, &list->items[at - 1]) > rank(m, &added); at--) {
        list->items[at] = list->items[at - 1];
    }
    list->items[at] = added;
}

static void gather(void *context, uint32_t body, const nd_piece *piece) {
    const gathering *g = context;
    nd_nearness near;
    const nd_move_state *m = g->mover;
    if (!nd_piece_near(piece, g->capsule, MARGIN, &near)) {
        return;
    }
    // Two characters at one place would find the same way out, and take it together.
    const nd_rigid_body *other = &m->scene->bodies.items[body];
    if (other->character != ND_NONE && body < m->self.body &&
        near.gap + g->capsule.radius + other->settings.shape->convex.radius < ND_SKIN / 100) {
        near.normal = nd_negate(near.normal);
    }
    bool on_edge = nd_is_walkable(&m->self, near.normal) &&
                   nd_dot(nd_piece_flattest(piece, &near, m->self.vertical), near.normal) <
                       ND_SAME_FACE_COSINE;
    add_obstacle(m, g->found,
                 (nd_obstacle){{nd_handle_of(m->scene, body), near.normal, near.point, on_edge},
                               near.gap,
                               nd_mass_class_of(m, body)});
}

void nd_find_obstacles(const nd_move_state *m, nd_obstacles *found) {
    gathering g = {m, nd_current_capsule(m), found};
    nd_round reach = g.capsule;
    reach.radius += MARGIN;
    found->count = 0;
    nd_visit_neighbours(m, reach, NULL, gather, &g);
}

// An edge that is out of reach is a wall, however flat the contact with it.
bool nd_is_wall(const nd_move_state *m, nd_character_contact contact) {
    const nd_character *c = &m->self;
    if (nd_is_walkable(c, contact.normal)) {
        return contact.on_edge && !nd_is_grounded(c) && !c->controls.fly &&
               nd_can_stand_on(m, contact.body.index) &&
               nd_dot(contact.offset, c->vertical) + c->settings.metrics.radius > c->ledge_reach;
    }
    return nd_dot(contact.normal, c->vertical) > -CEILING;
}

// How far the capsule must move along an obstacle's normal.
static float needed_push(const nd_move_state *m, const nd_obstacle *o, nd_vec3 travel) {
    float depth = nd_min(-o->gap, MOST_PUSH_SHARE * m->self.settings.metrics.radius);
    if (o->heft == ND_MASS_IMMOVABLE) {
        return depth;
    }
    if (nd_has_dynamic_body(&m->self) || nd_is_debris(m, o->contact.body.index)) {
        return -FLT_MAX; // The solver sees to these.
    }
    float edging = depth > MARGIN ? EDGING_SPEED * m->scene->dt : 0;
    return nd_min(depth, nd_max(-nd_dot(travel, o->contact.normal), 0) + edging);
}

// The bound dot(normal, x) >= least, for an x that stays in the ground's plane if there is one.
// Returns false if no such x could meet it.
static bool make_bound(const nd_character *c, nd_vec3 normal, float least, nd_half_space *bound) {
    nd_vec3 along = nd_is_grounded(c) ? nd_reject(normal, c->ground.normal) : normal;
    float tilt = nd_length(along);
    *bound = tilt > LEAST_TILT && least > -FLT_MAX
                 ? (nd_half_space){nd_scale(along, 1 / tilt), least / tilt}
                 : (nd_half_space){ND_UP, -FLT_MAX};
    return tilt > LEAST_TILT || least <= ND_SKIN;
}

// Whether all that would lift the character are walls.
static bool only_walls_lift(const nd_move_state *m, const nd_obstacles *obstacles) {
    for (int i = 0; i < obstacles->count; i++) {
        nd_character_contact contact = obstacles->items[i].contact;
        if (nd_dot(contact.normal, m->self.vertical) > 0 && !nd_is_wall(m, contact)) {
            return false;
        }
    }
    return !nd_is_grounded(&m->self) && !m->self.controls.fly;
}

static bool squeezes(const nd_move_state *m, const nd_obstacle *o) {
    const nd_character *c = &m->self;
    nd_character_contact contact = o->contact;
    if (!nd_is_grounded(c) || o->heft != ND_MASS_IMMOVABLE || o->gap >= 0) {
        return false;
    }
    float tilt = nd_length(nd_reject(contact.normal, c->ground.normal)),
          closing = nd_dot(nd_sub(nd_predicted_velocity(m, contact.body.index, contact.offset),
                                  c->frame_velocity),
                           contact.normal);
    return closing > tilt * nd_max(SQUEEZE_SPEED, 2 * closing) &&
           nd_dot(contact.normal, c->ground.normal) < 0;
}

nd_depenetration nd_find_depenetration(const nd_move_state *m, const nd_obstacles *obstacles,
                                       nd_vec3 travel, float lift, nd_obstacles *pressed) {
    const nd_character *c = &m->self;
    nd_depenetration escape = {.jammed_by = ND_NONE};
    nd_half_space bounds[ND_MAX_OBSTACLES + 1];
    uint32_t dropped = 0;
    int count = obstacles->count;
    for (int i = 0; i < count; i++) {
        const nd_obstacle *o = &obstacles->items[i];
        float need = needed_push(m, o, travel);
        dropped |= (uint32_t)!make_bound(c, o->contact.normal, need, &bounds[i]) << i;
        if (squeezes(m, o)) {
            dropped |= 1u << i;
            bounds[i].least = -FLT_MAX;
        }
        escape.depth = need > 0 && o->gap < -ND_SKIN ? nd_max(escape.depth, need) : escape.depth;
    }
    if (escape.depth == 0) {
        return escape;
    }
    bounds[count] = (nd_half_space){nd_negate(c->vertical), -lift};
    dropped |= nd_shortest_within(bounds, count + only_walls_lift(m, obstacles),
                                  c->settings.metrics.radius, &escape.push);
    for (int i = 0; i < count; i++) {
        const nd_obstacle *o = &obstacles->items[i];
        if (dropped >> i & 1) {
            escape.jammed_by = o->gap < -ND_SKIN / 2 || escape.jammed_by == ND_NONE
                                   ? o->contact.body.index
                                   : escape.jammed_by;
            escape.from_below = nd_dot(o->contact.normal, c->vertical) > 0;
        } else if (nd_dot(bounds[i].normal, escape.push) < bounds[i].least + PRESSED) {
            add_obstacle(m, pressed, *o);
        }
    }
    return escape;
}

bool nd_is_jammed(const nd_move_state *m) {
    nd_obstacles obstacles, pressed = {0};
    nd_find_obstacles(m, &obstacles);
    return nd_find_depenetration(m, &obstacles, ND_ZERO, FLT_MAX, &pressed).jammed_by != ND_NONE;
}

// A body is pushed level with its centre where the capsule's side reaches that, so as not to be
// tripped; and never into the ground.
static nd_character_contact shoving_contact(const nd_move_state *m, nd_character_contact contact) {
    nd_vec3 up = nd_capsule_axis(m);
    if (fabsf(nd_dot(contact.normal, up)) < ON_SIDE) {
        float center =
            nd_dot(nd_between(m->foot, nd_predicted_pose(m, contact.body.index).position), up);
        contact.offset = nd_add_scaled(nd_reject(contact.offset, up), up,
                                       nd_clamp(center, 0, 2 * nd_half_segment(&m->self)));
    } else if (nd_is_grounded(&m->self)) {
        contact.normal =
            nd_normalize_or(nd_reject(contact.normal, m->self.ground.normal), contact.normal);
    }
    return contact;
}

void nd_clip_velocity(nd_move_state *m, const nd_obstacles *pressed) {
    const nd_character *c = &m->self;
    nd_half_space bounds[ND_MAX_OBSTACLES + 1];
    int count = pressed->count;
    for (int i = 0; i < count; i++) {
        nd_character_contact contact = pressed->items[i].contact;
        bool loose = pressed->items[i].heft != ND_MASS_IMMOVABLE;
        contact = loose ? shoving_contact(m, contact) : contact;
        nd_vec3 theirs = nd_predicted_velocity(m, contact.body.index, contact.offset);
        float own = -nd_dot(m->velocity, contact.normal),
              closing = own + nd_dot(nd_sub(theirs, c->frame_velocity), contact.normal);
        if (loose && closing > 0) {
            // One that it was leaning on already may be pinned, so it goes no faster than that.
            float lost = nd_add_impact(m, contact, closing);
            closing = nd_min(nd_touches_wall(c, contact.body) ? closing : lost, nd_max(own, 0));
        }
        make_bound(c, contact.normal, closing, &bounds[i]);
    }
    bounds[count] =
        (nd_half_space){nd_negate(c->vertical), nd_min(nd_dot(m->velocity, c->vertical), 0)};
    nd_vec3 change;
    nd_shortest_within(bounds, count + only_walls_lift(m, pressed), ND_MAX_SPEED, &change);
    m->velocity = nd_add(m->velocity, change);
}

// The least push that keeps a character from sinking into any of them is the normal of the ground
// that they make together.
bool nd_find_wedge(const nd_move_state *m, const nd_obstacles *obstacles,
                   nd_character_contact *footing) {
    const nd_character *c = &m->self;
    nd_half_space bounds[ND_MAX_OBSTACLES];
    int count = 0;
    float most = 0;
    for (int i = 0; i < obstacles->count; i++) {
        const nd_obstacle *o = &obstacles->items[i];
        float upness = nd_dot(o->contact.normal, c->vertical);
        if (o->gap > MARGIN / 2 || nd_is_walkable(c, o->contact.normal)) {
            continue;
        }
        bounds[count++] = (nd_half_space){o->contact.normal, upness};
        if (upness > most && nd_can_stand_on(m, o->contact.body.index)) {
            most = upness;
            *footing = o->contact;
        }
    }
    if (count < 2 || most == 0) {
        return false;
    }
    nd_shortest_within(bounds, count, FLT_MAX, &footing->normal);
    footing->normal = nd_normalize_or(footing->normal, ND_ZERO);
    return nd_is_walkable(c, footing->normal);
}
