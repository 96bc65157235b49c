// Adding, removing and copying characters, and what follows from their sheets.
#include "character_store.h"

#include "digest.h"

// A slope of exactly the limit is walkable whatever rounding does, in degrees.
#define SLOPE_TOLERANCE 0.01
// A change of velocity of this many m/s, or more, takes all control away.
#define FULL_STAGGER_SPEED 3.0f
// Less drag than this, in 1/s, makes no difference to a jump.
#define LEAST_DRAG 1e-4

// Under gravity g and drag k, a jump that rises for t seconds starts at v = g (e^kt - 1) / k and
// reaches (v - g t) / k. That grows with t, so halving finds the t that gives the height.
static double launch_against_drag(double height, double gravity, double drag) {
    double low = 0, high = sqrt(2 * height / gravity), speed = gravity * high;
    for (int i = 0; i < 60 && drag > LEAST_DRAG; i++) {
        double time = (low + high) / 2;
        speed = gravity * (nd_exp(drag * time) - 1) / drag;
        *((speed - gravity * time) / drag < height ? &low : &high) = time;
    }
    return fmin(speed, ND_MAX_SPEED);
}

static bool same_size(const nd_metrics *a, const nd_metrics *b) {
    return a->radius == b->radius && a->height == b->height && a->crouch_height == b->crouch_height;
}

bool nd_make_character_constants(const nd_character_store *crowd,
                                 const nd_character_settings *settings,
                                 nd_character_constants *build, nd_error *error) {
    const nd_metrics *m = &settings->metrics;
    double sine, cosine;
    nd_sin_cos((m->max_slope_deg + SLOPE_TOLERANCE) * ND_PI / 180, &sine, &cosine);
    *build = (nd_character_constants){.least_upness = (float)cosine - 4 * FLT_EPSILON};
    if (settings->model == ND_CHARACTER_FORCE) {
        build->rise_gravity = ND_REFERENCE_GRAVITY + m->extra_gravity;
        build->launch_speed =
            (float)launch_against_drag(m->jump_height, build->rise_gravity, m->drag);
    } else {
        // One that cannot jump still has to fall.
        build->launch_speed = 2 * m->jump_height / m->time_to_apex;
        build->rise_gravity =
            m->jump_height > 0 ? build->launch_speed / m->time_to_apex : ND_REFERENCE_GRAVITY;
    }
    const nd_character *last = crowd->count > 0 ? &crowd->items[crowd->count - 1] : NULL;
    if (last && same_size(m, &last->settings.metrics)) {
        for (int i = 0; i < 2; i++) {
            nd_shape_retain(build->shapes[i] = last->build.shapes[i]);
        }
        return true;
    }
    build->shapes[0] = nd_capsule_create(m->radius, m->height, error);
    build->shapes[1] =
        build->shapes[0] ? nd_capsule_create(m->radius, m->crouch_height, error) : NULL;
    if (!build->shapes[1]) {
        nd_release_character_constants(build);
    }
    return build->shapes[1] != NULL;
}

void nd_release_character_constants(const nd_character_constants *build) {
    nd_shape_release(build->shapes[0]);
    nd_shape_release(build->shapes[1]);
}

void nd_add_character(nd_character_store *crowd, nd_scene *scene, uint32_t body,
                      const nd_character_settings *settings, nd_character_constants build) {
    nd_rigid_body *record = &scene->bodies.items[body];
    record->character = crowd->count;
    nd_push(crowd,
            ((nd_character){body, *settings, build,
                            .vertical = nd_rotate(record->pose.rotation, ND_UP), .placed = true}));
}

void nd_remove_character(nd_character_store *crowd, nd_scene *scene, uint32_t index) {
    nd_character *gone = &crowd->items[index];
    nd_release_character_constants(&gone->build);
    *gone = crowd->items[--crowd->count];
    scene->bodies.items[gone->body].character = index;
}

void nd_reset_character_ground(nd_character *character) {
    character->placed = true;
    character->footing = (nd_character_contact){0};
    character->frame = ND_ZERO;
    character->wall_count = 0;
    character->coyote = character->step_offset = character->previous_step_offset = 0;
    character->wedged = character->jumping = false;
}

void nd_stun_character(nd_character *character, float speed) {
    character->stagger = nd_max(character->stagger, character->settings.metrics.knockback_time *
                                                        nd_min(speed / FULL_STAGGER_SPEED, 1));
}

uint64_t nd_digest_character(uint64_t digest, const nd_character *c) {
    const double numbers[] = {c->body,        c->settings.model, nd_is_grounded(c), c->coyote,
                              c->jump_buffer, c->jump_cooldown,  c->stagger,        c->jumping};
    digest = nd_digest_numbers(digest, numbers, sizeof numbers / sizeof *numbers);
    return nd_digest_vector(nd_digest_vector(digest, c->frame), c->knockback);
}

static void release_builds(const nd_character_store *crowd) {
    for (uint32_t i = 0; i < crowd->count; i++) {
        nd_release_character_constants(&crowd->items[i].build);
    }
}

void nd_crowd_copy(nd_character_store *to, const nd_character_store *from) {
    for (uint32_t i = 0; i < from->count; i++) {
        nd_shape_retain(from->items[i].build.shapes[0]);
        nd_shape_retain(from->items[i].build.shapes[1]);
    }
    release_builds(to);
    nd_copy(to, from);
}

void nd_crowd_free(nd_character_store *crowd) {
    release_builds(crowd);
    nd_free(crowd);
}
