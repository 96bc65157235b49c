// The ball is dropped on each piece by itself, so that a wall never hides the floor behind it.
#include "ground_probe.h"

// Supports within this many metres of the highest are touching too.
#define TOUCHING 1e-3f

// A light body is trodden on only where it is lower than this share of the radius. Otherwise the
// character would climb what it should kick.
#define LIGHT_STEP_SHARE 0.3f
// Treads are felt for with a ball of this share of the radius, at this many places side by side.
#define FEELER_SHARE 0.25f
#define FEELER_PLACES 3
// The highest few steep contacts are enough to find a step among.
#define MOST_STEEP 4

typedef struct hit {
    uint32_t body;
    nd_vec3 normal, point;
    nd_vec3 surface; // The flatter of the normal and the faces there.
    bool on_edge;
    float rise;
} hit;

typedef struct search {
    const nd_move_state *mover;
    const nd_ground_probe *probe;
    nd_vec3 start;
    float radius, distance;
    bool found, buried;
    hit best;
    hit steep[MOST_STEEP];
    int steep_count;
} search;

static float height_of(const search *s, nd_vec3 point) {
    return nd_dot(nd_sub(point, s->probe->level), s->probe->normal) /
           nd_dot(s->mover->self.vertical, s->probe->normal);
}

static nd_drop drop_on(const search *s, uint32_t body, const nd_piece *piece, hit *h) {
    nd_vec3 up = s->mover->self.vertical;
    float distance = s->distance;
    nd_nearness near;
    nd_drop drop = nd_piece_drop(piece, s->start, s->radius, up, &distance, &near);
    if (drop == ND_DROP_LANDS) {
        nd_vec3 face = nd_piece_flattest(piece, &near, up);
        *h = (hit){body,
                   near.normal,
                   near.point,
                   nd_dot(face, up) >= nd_dot(near.normal, up) ? face : near.normal,
                   nd_dot(face, near.normal) < ND_SAME_FACE_COSINE,
                   nd_dot(s->start, up) - distance};
    }
    return drop;
}

static void offer(search *s, hit h) {
    nd_vec3 up = s->mover->self.vertical;
    float highest = s->found ? nd_max(s->best.rise, h.rise) : h.rise;
    if (!s->found || h.rise > s->best.rise + TOUCHING ||
        (h.rise > s->best.rise - TOUCHING && nd_dot(h.surface, up) > nd_dot(s->best.surface, up))) {
        s->best = h;
    }
    s->best.rise = highest;
    s->found = true;
}

// Keeps the list in falling order.
static void keep_steep(search *s, hit h) {
    int at = s->steep_count;
    s->steep_count += s->steep_count < MOST_STEEP;
    for (; at > 0 && s->steep[at - 1].rise < h.rise; at--) {
        if (at < MOST_STEEP) {
            s->steep[at] = s->steep[at - 1];
        }
    }
    if (at < MOST_STEEP) {
        s->steep[at] = h;
    }
}

static void probe_piece(void *context, uint32_t body, const nd_piece *piece) {
    search *s = context;
    const nd_character *c = &s->mover->self;
    hit h;
    if (!nd_can_stand_on(s->mover, body) || drop_on(s, body, piece, &h) != ND_DROP_LANDS) {
        return;
    }
    // The capsule is wider than the ball, so it rests that much higher.
    h.rise += ND_SKIN / nd_max(nd_dot(h.normal, c->vertical), c->constants.min_ground_cosine);
    float height = height_of(s, h.point), radius = c->settings.metrics.radius;
    bool walkable = nd_is_walkable(c, h.normal), underfoot = c->ground.body.index == body;
    bool kicked =
        s->probe->steps && !underfoot && nd_mass_class_of(s->mover, body) == ND_MASS_LIGHT;
    float highest = kicked ? nd_min(s->probe->highest_edge, LIGHT_STEP_SHARE * radius)
                    : walkable && !h.on_edge ? s->probe->highest_edge + 2 * radius
                                             : s->probe->highest_edge;
    if (height > highest || height < s->probe->lowest) {
        return;
    }
    if (walkable) {
        offer(s, h);
        // Nothing lower than this can count now.
        s->distance = nd_min(s->distance, nd_dot(s->start, c->vertical) - s->best.rise + TOUCHING +
                                              ND_SKIN / c->constants.min_ground_cosine);
    } else if (s->probe->steps && !kicked) {
        keep_steep(s, h);
    }
}

static void feel_piece(void *context, uint32_t body, const nd_piece *piece) {
    search *s = context;
    hit h;
    if (nd_mass_class_of(s->mover, body) != ND_MASS_LIGHT) {
        nd_drop drop = drop_on(s, body, piece, &h);
        s->buried = s->buried || drop == ND_DROP_BURIED;
        if (drop == ND_DROP_LANDS) {
            offer(s, h);
        }
    }
}

static void run(search *s, nd_neighbour_visitor *visit) {
    nd_vec3 end = nd_add_scaled(s->start, s->mover->self.vertical, -s->distance);
    nd_visit_neighbours(s->mover, (nd_round){{s->start, end}, s->radius}, &s->distance, visit, s);
}

// Looks at and beyond a steep contact for a walkable tread, low enough and with room to stand.
static bool find_tread(const search *outer, const hit *steep, hit *tread) {
    const nd_move_state *m = outer->mover;
    const nd_ground_probe *probe = outer->probe;
    nd_vec3 up = m->self.vertical,
            inward = nd_normalize_or(nd_reject(nd_negate(steep->normal), up), ND_ZERO);
    float radius = FEELER_SHARE * m->self.settings.metrics.radius;
    for (int place = 0; place < FEELER_PLACES; place++) {
        nd_vec3 over = nd_add_scaled(steep->point, inward, 2 * radius * (float)place);
        float lift = probe->highest_edge - height_of(outer, over) + 2 * radius;
        search s = {m, probe, nd_add_scaled(over, up, lift), radius,
                    .distance = probe->highest_edge - probe->lowest + radius};
        run(&s, feel_piece);
        if (s.buried || (s.found && height_of(outer, s.best.point) > probe->highest_edge)) {
            return false;
        }
        if (s.found && nd_is_walkable(&m->self, s.best.surface)) {
            nd_vec3 rest = nd_add_scaled(nd_reject(over, up), up, s.best.rise);
            nd_vec3 head = nd_add_scaled(rest, up, nd_character_height(&m->self) - 2 * radius);
            *tread = s.best;
            return nd_can_stand_on(m, tread->body) &&
                   nd_has_room(m, (nd_round){{rest, head}, radius});
        }
    }
    return false;
}

// A steep contact holds the character while it climbs a step or comes down one. With nothing near
// below, it is the edge of a ledge, and holds only a character that walks back onto it.
static void try_steps(search *s) {
    for (int i = 0; i < s->steep_count; i++) {
        hit step = s->steep[i], tread;
        if (s->found && step.rise <= s->best.rise) {
            return;
        }
        nd_vec3 away = nd_reject(step.normal, s->mover->self.vertical);
        bool bridged = s->found || i + 1 < s->steep_count || nd_dot(s->probe->travel, away) < 0;
        if (bridged && find_tread(s, &step, &tread)) {
            s->found = true;
            s->best = tread;
            s->best.rise = step.rise;
            return;
        }
    }
}

bool nd_probe_ground(const nd_move_state *m, const nd_ground_probe *probe, nd_ground_hit *support) {
    search s = {m, probe, nd_scale(m->self.vertical, probe->lift),
                m->self.settings.metrics.radius - ND_SKIN,
                .distance = probe->lift + probe->drop + 2 * ND_SKIN};
    run(&s, probe_piece);
    try_steps(&s);
    if (s.found) {
        *support = (nd_ground_hit){
            {nd_handle_of(m->scene, s.best.body), s.best.surface, s.best.point, s.best.on_edge},
            s.best.rise};
    }
    return s.found;
}
