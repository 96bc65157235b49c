// The plan has dealt with the ground and with all that is solid, steps and steep slopes included.
// Those contacts are opened just enough to let it through, and so answer only to other pushes.
#include "solver_coupling.h"

// Keeps a contact that is to bear weight on the rigid side of touching, in metres.
#define BEARING_GAP 1e-6f
// No contact this far off, in metres, does anything.
#define OUT_OF_REACH 1e6f
// A joint that draws it off the ground faster than this, in m/s, lifts it. Anything else needs
// more.
#define JOINT_LIFT_SPEED 0.03f
#define CONTACT_LIFT_SPEED 0.5f
// A dynamic body of this many times its mass crushes a character that cannot give way, if it comes
// at this many m/s or presses with this many times the character's weight.
#define CRUSHING_MASSES 10.0f
#define CRUSHING_SPEED 0.25f
#define CRUSHING_WEIGHTS 5.0f
// The cosine of an angle, about 25 degrees, within which two normals leave no way out between them.
#define OPPOSED 0.9f
// A contact that leans less than this from the ground's normal is left as it is.
#define LEAST_SIDEWAYS 0.1f
// A kinematic character weighs on its ground as no more than this many times the ground's own mass,
// and its load follows the ground's give at this rate, in 1/s.
#define MOST_LOAD 20.0f
#define LOAD_RATE 10.0f

static bool stays_grounded(const nd_move_plan *plan) {
    const nd_character *c = &plan->mover.self;
    return nd_is_grounded(c) && c->ground.body.generation == plan->first_ground.generation;
}

static bool is_loose(const nd_rigid_body *body) {
    return nd_is_dynamic(body) || body->character != ND_NONE;
}

// The part of gravity that the solver presses it to the ground with.
static nd_vec3 pressure(const nd_move_plan *plan) {
    const nd_move_state *m = &plan->mover;
    nd_vec3 normal = m->self.ground.normal;
    return stays_grounded(plan)
               ? nd_scale(normal, -nd_length(m->gravity) * nd_dot(normal, m->self.vertical))
               : ND_ZERO;
}

// The solver has nothing to add for a character that has only the scenery near it. Its contact with
// its ground is set from the plan in any case, so that pair need not be collided again. Returns it,
// or ND_NONE.
static uint32_t find_steady_pair(const nd_scene *scene, const nd_move_plan *plan) {
    const nd_character *c = &plan->mover.self;
    const nd_rigid_body *body = &scene->bodies.items[c->body];
    uint32_t steady = ND_NONE;
    if (!nd_has_dynamic_body(c) || !stays_grounded(plan) || body->first_joint != ND_NONE) {
        return ND_NONE;
    }
    for (uint32_t link = body->first_link; link != ND_NONE; link = scene->links.items[link].next) {
        uint32_t other = nd_link_other(scene, link);
        if (is_loose(&scene->bodies.items[other])) {
            return ND_NONE;
        }
        if (other == c->ground.body.index &&
            scene->pairs.items[link / 2].first_manifold != ND_NONE) {
            steady = link / 2;
        }
    }
    return steady;
}

// Substeps of h under an acceleration a add a t (t + h) / 2 to the distance.
void nd_submit_plan(nd_scene *scene, const nd_character *before, nd_move_plan *plan) {
    nd_rigid_body *body = &scene->bodies.items[before->body];
    float dt = scene->dt;
    nd_vec3 travel =
        nd_between(body->pose.position, nd_capsule_center(&plan->mover, nd_half_segment(before)));
    plan->steady_pair = find_steady_pair(scene, plan);
    if (plan->steady_pair != ND_NONE) {
        scene->pairs.items[plan->steady_pair].slack = FLT_MAX;
    }
    plan->saved_velocity = body->velocity;
    plan->saved_acceleration = body->acceleration;
    plan->intent = nd_has_dynamic_body(before) ? plan->intent : ND_ZERO;
    plan->start_velocity = nd_limit_length(
        nd_add_scaled(nd_scale(travel, 1 / dt), plan->intent, -(dt + scene->substep) / (2 * dt)),
        ND_MAX_SPEED);
    body->velocity = (nd_velocity){.linear = plan->start_velocity};
    if (nd_has_dynamic_body(before)) {
        nd_vec3 wanted = nd_add_scaled(pressure(plan), plan->intent, 1 / dt);
        body->acceleration.linear =
            nd_add_scaled(wanted, body->gravity, -body->settings.gravity_scale);
    }
}

// A manifold as the character sees it.
typedef struct meeting {
    nd_manifold *manifold;
    int points;
    uint32_t other;
    float sign; // Its normal times this points at the character.
} meeting;

static nd_vec3 normal_of(const meeting *e) {
    return nd_scale(e->manifold->normal, e->sign);
}

// The most that the plan closes a point's gap in `time`.
static float approach(const nd_scene *scene, const nd_move_plan *plan, const meeting *e, int point,
                      float time) {
    nd_point at = nd_offset(scene->bodies.items[e->manifold->b].pose.position,
                            e->manifold->points[point].position);
    nd_vec3 normal = normal_of(e), theirs = nd_point_velocity(&scene->bodies.items[e->other], at);
    float speed = nd_dot(nd_sub(theirs, plan->start_velocity), normal),
          gain = -nd_dot(plan->intent, normal) / scene->dt;
    return (nd_max(speed, 0) + nd_max(gain, 0) * (time + scene->substep) / 2) * time;
}

static void open_for_plan(const nd_scene *scene, const nd_move_plan *plan, const meeting *e) {
    for (int i = 0; i < e->points; i++) {
        float *gap = &e->manifold->points[i].gap;
        *gap = nd_max(*gap, approach(scene, plan, e, i, scene->dt + scene->substep) + BEARING_GAP);
    }
}

static void bear_weight(const nd_scene *scene, const nd_move_plan *plan, const meeting *e) {
    e->manifold->normal = nd_scale(plan->mover.self.ground.normal, e->sign);
    for (int i = 0; i < e->points; i++) {
        e->manifold->points[i].gap = approach(scene, plan, e, i, scene->dt) + BEARING_GAP;
    }
}

static void switch_off(const meeting *e) {
    for (int i = 0; i < e->points; i++) {
        e->manifold->points[i].gap = OUT_OF_REACH;
        e->manifold->impulses[i] = 0;
    }
}

// A kinematic body is infinitely strong, so its own move must press on nothing: it pushes by
// shoves.
static void spare_loose_body(const nd_scene *scene, const nd_move_plan *plan, const meeting *e) {
    float speed =
        nd_dot(nd_sub(plan->mover.self.frame_velocity, plan->start_velocity), normal_of(e));
    for (int i = 0; i < e->points; i++) {
        e->manifold->points[i].gap += nd_max(speed, 0) * (scene->dt + scene->substep) + ND_SKIN;
    }
}

// From the ground, what is too steep to climb is pushed as a wall is.
static void stand_contact_up(const nd_character *c, const meeting *e) {
    nd_vec3 normal = normal_of(e), along = nd_reject(normal, c->ground.normal);
    float tilt = nd_length(along);
    if (nd_is_grounded(c) && nd_dot(normal, c->ground.normal) > 0 && tilt > LEAST_SIDEWAYS) {
        e->manifold->normal = nd_scale(along, e->sign / tilt);
        for (int i = 0; i < e->points; i++) {
            e->manifold->points[i].gap /= tilt;
        }
    }
}

// Whether the ground or a wall keeps it from moving along `way`.
static bool is_backed(const nd_move_state *m, nd_vec3 way) {
    const nd_character *c = &m->self;
    bool backed = nd_is_grounded(c) && nd_dot(way, c->ground.normal) < -OPPOSED;
    for (int i = 0; i < c->wall_count; i++) {
        backed = backed || (nd_mass_class_of(m, c->walls[i].body.index) == ND_MASS_IMMOVABLE &&
                            nd_dot(way, c->walls[i].normal) < -OPPOSED);
    }
    return backed;
}

// No solver holds such a weight on so light a body, so it is let through, as a kinematic one is.
static bool crushes(const nd_move_state *m, const meeting *e) {
    const nd_rigid_body *other = &m->scene->bodies.items[e->other];
    const nd_character *c = &m->self;
    float gap = FLT_MAX, impulse = 0;
    for (int i = 0; i < e->points; i++) {
        gap = nd_min(gap, e->manifold->points[i].gap);
        impulse += e->manifold->impulses[i];
    }
    if (c->crusher.generation == other->generation && gap < 0) {
        return true;
    }
    float closing =
        nd_dot(nd_sub(nd_point_velocity(other, m->foot), c->frame_velocity), normal_of(e));
    return other->mass >= CRUSHING_MASSES * c->settings.mass && is_backed(m, normal_of(e)) &&
           ((closing > CRUSHING_SPEED && gap < closing * m->scene->dt) ||
            impulse >
                CRUSHING_WEIGHTS * c->settings.mass * ND_REFERENCE_GRAVITY * m->scene->substep);
}

static void meet_loose_body(nd_move_plan *plan, const meeting *e) {
    nd_move_state *m = &plan->mover;
    if (crushes(m, e)) {
        m->crusher = e->other;
        switch_off(e);
        return;
    }
    stand_contact_up(&m->self, e);
    if (!nd_has_dynamic_body(&m->self) && !nd_is_debris(m, e->other)) {
        spare_loose_body(m->scene, plan, e);
    }
}

static bool is_underfoot(const nd_move_plan *plan, const nd_rigid_body *body) {
    return body->generation == plan->first_ground.generation ||
           body->generation == plan->mover.self.ground.body.generation;
}

void nd_couple_plan(nd_scene *scene, nd_move_plan *plan) {
    const nd_character *c = &plan->mover.self;
    const nd_rigid_body *body = &scene->bodies.items[c->body];
    meeting bearer = {0};
    plan->coupled = nd_has_dynamic_body(c) && body->first_joint != ND_NONE;
    for (uint32_t link = body->first_link; link != ND_NONE; link = scene->links.items[link].next) {
        nd_pair *pair = &scene->pairs.items[link / 2];
        uint32_t other = nd_link_other(scene, link);
        const nd_rigid_body *record = &scene->bodies.items[other];
        bool loose = is_loose(record), underfoot = is_underfoot(plan, record);
        pair->slack = 0; // Its manifolds are no longer the true ones.
        for (uint32_t i = pair->first_manifold; i != ND_NONE; i = scene->manifolds.items[i].next) {
            meeting e = {&scene->manifolds.items[i], nd_group_points(scene->groups.items[i]), other,
                         link % 2 ? 1.0f : -1.0f};
            e.manifold->friction = 0;
            plan->coupled = plan->coupled || (loose && nd_has_dynamic_body(c));
            if (loose && (!underfoot || record->generation == c->crusher.generation)) {
                meet_loose_body(plan, &e);

                continue;
            }
            e.manifold->restitution = 0;
            if (!nd_has_dynamic_body(c) || link / 2 == plan->steady_pair) {
                switch_off(&e);
                bearer = nd_has_dynamic_body(c) && !bearer.manifold ? e : bearer;
                continue;
            }
            open_for_plan(scene, plan, &e);
            float upness = nd_dot(normal_of(&e), c->vertical);
            if (underfoot &&
                upness > (bearer.manifold ? nd_dot(normal_of(&bearer), c->vertical) : 0)) {
                bearer = e;
            }
        }
    }
    if (bearer.manifold && stays_grounded(plan)) {
        bear_weight(scene, plan, &bearer);
    }
}

// How far dynamic ground has ended from where the plan foresaw it, at the character's foot.
static nd_vec3 ground_error(const nd_move_plan *plan) {
    const nd_move_state *m = &plan->mover;
    const nd_rigid_body *ground = &m->scene->bodies.items[m->self.ground.body.index];
    nd_vec3 arm = nd_between(plan->foreseen_ground.position, m->foot),
            turn = nd_quat_difference(plan->foreseen_ground.rotation, ground->pose.rotation);
    return nd_add(nd_between(plan->foreseen_ground.position, ground->pose.position),
                  nd_cross(turn, arm));
}

void nd_reconcile_plan(const nd_character *before, nd_move_plan *plan) {
    nd_move_state *m = &plan->mover;
    const nd_character *c = &m->self;
    const nd_rigid_body *body = &m->scene->bodies.items[c->body],
                        *ground = &m->scene->bodies.items[c->ground.body.index];
    bool grounded = nd_is_grounded(c), afloat = grounded && nd_is_dynamic(ground), lifted = false;
    if (!plan->coupled && !afloat) {
        return;
    }
    nd_vec3 travel = ND_ZERO, change = ND_ZERO, normal = c->ground.normal;
    if (plan->coupled) {
        travel = nd_between(nd_capsule_center(m, nd_half_segment(before)), body->pose.position);
        change = nd_sub(body->velocity.linear, nd_add(plan->start_velocity, plan->intent));
    }
    if (grounded && plan->coupled && (!afloat || body->first_joint != ND_NONE)) {
        float theirs =
            afloat ? nd_dot(nd_sub(nd_point_velocity(ground, m->foot), c->frame_velocity), normal)
                   : 0;
        float rise = nd_min(nd_dot(change, normal),
                            nd_dot(nd_sub(body->velocity.linear, c->frame_velocity), normal));
        lifted =
            rise - theirs > (body->first_joint != ND_NONE ? JOINT_LIFT_SPEED : CONTACT_LIFT_SPEED);
    }
    if (grounded && !lifted) {
        travel = nd_reject(travel, normal);
        change = nd_reject(change, normal);
    }
    if (afloat && !lifted) {
        float dt = m->scene->dt, most = nd_is_light_ground(m, c->ground.body.index)
                                            ? ND_LIGHT_GROUND_ACCELERATION * dt * dt
                                            : ND_MAX_SIZE;
        m->foot = nd_offset(m->foot, nd_limit_length(ground_error(plan), most));
    }
    nd_correct_plan(plan, travel, change, lifted);
}

// A kinematic character has no contact to weigh through. Its load eases off while the ground gives
// way under it, or the two would drive each other down ever faster.
nd_vec3 nd_weight_on_ground(nd_move_plan *plan) {
    nd_move_state *m = &plan->mover;
    nd_character *c = &m->self;
    const nd_rigid_body *ground = &m->scene->bodies.items[c->ground.body.index];
    float gravity = nd_length(m->gravity), dt = m->scene->dt;
    if (!stays_grounded(plan) || !nd_is_dynamic(ground) || gravity == 0) {
        c->weight_fraction = 0;
        return ND_ZERO;
    }
    nd_vec3 weight =
        nd_scale(c->vertical, -gravity * nd_min(c->settings.mass, MOST_LOAD * ground->mass));
    if (nd_has_dynamic_body(c)) {
        return nd_reject(weight, c->ground.normal);
    }
    float sinking =
        nd_dot(nd_sub(plan->foreseen_ground_velocity, nd_point_velocity(ground, m->foot)),
               c->vertical) /
        dt;
    c->weight_fraction +=
        (nd_clamp(1 - sinking / gravity, 0, 1) - c->weight_fraction) * nd_min(LOAD_RATE * dt, 1);
    return nd_scale(weight, c->weight_fraction);
}
