// The public calls for characters: they check their arguments and pass them on.
#include "checks.h"
#include "rigid_body.h"

#define MAX_SPEED_MULTIPLIER 1e3

nd_character_def nd_character_defaults(void) {
    return (nd_character_def){.settings = {.metrics = nd_metrics_defaults(),
                                           .mass = 70,
                                           .speed_multiplier = 1,
                                           .ground_layers = UINT32_MAX},
                              .pose.rotation = ND_IDENTITY,
                              .color = {0.2f, 0.5f, 0.9f}};
}

static nd_character *find_character(const nd_world *world, nd_body handle, nd_error *error) {
    const nd_rigid_body *body = nd_find_body(world, handle, error);
    if (body && body->character == ND_NONE) {
        nd_set_error(error, ND_ERROR_ARGUMENT, "the body is not a character's");
    }
    return body && body->character != ND_NONE
               ? &world->state.character_store.characters.items[body->character]
               : NULL;
}

static bool check_settings(const nd_character_settings *settings, nd_error *error) {
    return nd_check_range("model", settings->model, ND_CHARACTER_DYNAMIC, ND_CHARACTER_KINEMATIC,
                          error) &&
           nd_metrics_check(&settings->metrics, error) &&
           nd_check_range("mass", settings->mass, ND_MIN_MASS, ND_MAX_MASS, error) &&
           nd_check_range("speed_multiplier", settings->speed_multiplier, 0, MAX_SPEED_MULTIPLIER,
                          error);
}

static void fit_body(nd_body_settings *body, const nd_character_settings *settings,
                     nd_shape *shape) {
    body->type = settings->model == ND_CHARACTER_KINEMATIC ? ND_BODY_KINEMATIC : ND_BODY_DYNAMIC;
    body->shape = shape;
    body->mass = settings->mass;
    body->friction = body->angular_drag = 0;
    body->lock_rotation = 7;
}

// From the feet to the middle with half the height, and back with its negative.
static nd_pose raised(nd_pose pose, float height) {
    pose.position = nd_offset(pose.position, nd_rotate(pose.rotation, (nd_vec3){0, height, 0}));
    return pose;
}

bool nd_character_create(nd_world *world, const nd_character_def *def, nd_body *character,
                         nd_error *error) {
    nd_body_def body = nd_body_defaults(ND_BODY_DYNAMIC);
    body.pose = def->pose;
    nd_character_constants constants;
    if (!check_settings(&def->settings, error) || !nd_check_pose(&body.pose, error) ||
        !nd_check_limit("characters", world->state.character_store.characters.count,
                        ND_MAX_CHARACTERS, error) ||
        !(nd_reserve_more(&world->state.character_store.characters, 1) ||
          nd_out_of_memory(error)) ||
        !nd_make_character_constants(&world->state.character_store, &def->settings, &constants,
                                     error)) {
        return false;
    }
    fit_body(&body.settings, &def->settings, constants.shapes[0]);
    body.settings.layer = def->layer;
    body.settings.color = def->color;
    body.pose = raised(body.pose, def->settings.metrics.height / 2);
    body.velocity.linear = def->velocity;
    if (!nd_body_create(world, &body, character, error)) {
        nd_release_character_constants(&constants);
        return false;
    }
    nd_add_character(&world->state.character_store, &world->state.scene, character->index,
                     &def->settings, constants);
    nd_activate_body(&world->state.scene, character->index);
    return true;
}

bool nd_character_get_settings(const nd_world *world, nd_body character,
                               nd_character_settings *settings, nd_error *error) {
    const nd_character *c = find_character(world, character, error);
    if (c) {
        *settings = c->settings;
    }
    return c != NULL;
}

static bool same_build(const nd_character_settings *a, const nd_character_settings *b) {
    nd_metrics first = a->metrics, second = b->metrics;
    for (int i = 0; i < ND_METRIC_COUNT; i++) {
        if (*nd_metric_in(&first, i) != *nd_metric_in(&second, i)) {
            return false;
        }
    }
    return a->model == b->model && a->mass == b->mass;
}

bool nd_character_set_settings(nd_world *world, nd_body character,
                               const nd_character_settings *settings, nd_error *error) {
    nd_character *c = find_character(world, character, error);
    if (!c || !check_settings(settings, error)) {
        return false;
    }
    if (same_build(settings, &c->settings)) {
        c->settings = *settings;
        return true;
    }
    nd_character_constants constants;
    if (!nd_make_character_constants(&world->state.character_store, settings, &constants, error)) {
        return false;
    }
    const nd_rigid_body *body = &world->state.scene.bodies.items[c->body];
    float old_height = nd_character_height(c), old_radius = c->settings.metrics.radius;
    nd_release_character_constants(&c->constants);
    c->constants = constants;
    c->settings = *settings;
    c->ground.offset = nd_add_scaled(c->ground.offset, nd_rotate(body->pose.rotation, ND_UP),
                                     old_radius - settings->metrics.radius);
    nd_body_settings fitted = body->settings;
    fit_body(&fitted, settings, constants.shapes[c->crouching]);
    nd_change_settings(&world->state.scene, c->body, &fitted);
    if (nd_character_height(c) != old_height) {
        nd_teleport(&world->state.scene, c->body,
                    raised(body->pose, (nd_character_height(c) - old_height) / 2));
    }
    return true;
}

bool nd_character_get_state(const nd_world *world, nd_body character, float blend,
                            nd_character_state *state, nd_error *error) {
    const nd_character *c = find_character(world, character, error);
    nd_pose middle;
    if (!c || !nd_body_get_blended_pose(world, character, blend, &middle, error)) {
        return false;
    }
    nd_point foot = raised(middle, -nd_half_segment(c)).position;
    *state = (nd_character_state){
        .pose = raised(middle, -nd_character_height(c) / 2),
        .velocity = world->state.scene.bodies.items[c->body].velocity.linear,
        .ground_velocity = c->frame_velocity,
        .ground.normal = c->vertical,
        .height = nd_character_height(c),
        .step_offset = c->step_offset + (c->previous_step_offset - c->step_offset) * (1 - blend),
        .jump_speed = c->constants.jump_speed,
        .crouching = c->crouching,
        .can_jump = nd_is_grounded(c) || c->coyote_time > 0,
        .controls = c->controls};
    if (nd_body_is_valid(world, c->ground.body)) {
        state->ground =
            (nd_surface_touch){c->ground.body, nd_offset(foot, c->ground.offset), c->ground.normal};
    }
    for (const nd_character_contact *wall = c->walls; wall < c->walls + c->wall_count; wall++) {
        if (nd_body_is_valid(world, wall->body) && !nd_is_walkable(c, wall->normal)) {
            state->walls[state->wall_count++] =
                (nd_surface_touch){wall->body, nd_offset(foot, wall->offset), wall->normal};
        }
    }
    return true;
}

bool nd_character_set_pose(nd_world *world, nd_body character, nd_pose pose, nd_error *error) {
    const nd_character *c = find_character(world, character, error);
    return c && nd_check_pose(&pose, error) &&
           nd_body_set_pose(world, character, raised(pose, nd_character_height(c) / 2), error);
}

bool nd_character_drive(nd_world *world, nd_body character, nd_character_controls controls,
                        nd_error *error) {
    nd_character *c = find_character(world, character, error);
    if (!c || !nd_check_vector("move", controls.move, FLT_MAX, error) ||
        !nd_check_vector("face", controls.face, FLT_MAX, error)) {
        return false;
    }
    c->jump_pressed = c->jump_pressed || (controls.jump && !c->controls.jump);
    c->controls = controls;
    c->controls.move = nd_limit_length(controls.move, 1);
    c->controls.face = nd_limit_length(controls.face, 1);
    return true;
}

bool nd_character_knockback(nd_world *world, nd_body character, nd_vec3 velocity_change,
                            nd_error *error) {
    nd_character *c = find_character(world, character, error);
    if (!c || !nd_check_vector("the change of velocity", velocity_change, ND_MAX_SPEED, error)) {
        return false;
    }
    c->knockback = nd_limit_length(nd_add(c->knockback, velocity_change), ND_MAX_SPEED);
    return true;
}
