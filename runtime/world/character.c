// The public API for characters.
#include "character_checks.h"
#include "nadir/body_properties.h"
#include "rigid_body.h"
#include "seat.h"

#define MAX_SPEED_MULTIPLIER 1e3
#define MAX_JUMP_HEIGHT 1e4 // In metres.

nd_character_def nd_character_defaults(void) {
    return (nd_character_def){.settings = {.metrics = nd_metrics_defaults(),
                                           .mass = 70,
                                           .speed_multiplier = 1,
                                           .ground_layers = UINT32_MAX},
                              .pose.rotation = ND_IDENTITY,
                              .color = {0.2f, 0.5f, 0.9f}};
}

static bool check_settings(const nd_character_settings *settings, nd_error *error) {
    return nd_check_range("model", settings->model, ND_CHARACTER_DYNAMIC, ND_CHARACTER_KINEMATIC,
                          error) &&
           nd_metrics_check(&settings->metrics, error) &&
           nd_check_range("mass", settings->mass, ND_MIN_MASS, ND_MAX_MASS, error) &&
           nd_check_range("speed_multiplier", settings->speed_multiplier, 0, MAX_SPEED_MULTIPLIER,
                          error);
}

// Gives a body's settings the values that a character needs, apart from the type.
static void set_up_body(nd_body_settings *body, const nd_character_settings *settings,
                        nd_shape *shape) {
    body->shape = shape;
    body->mass = settings->mass;
    body->friction = body->angular_drag = 0;
    body->lock_rotation = ND_ALL_AXES;
}

// Moves a pose along its own up axis. Half the character's height takes it from the bottom of the
// capsule to the centre.
static nd_pose offset_along_up(nd_pose pose, float height) {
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
    set_up_body(&body.settings, &def->settings, constants.shapes[0]);
    body.settings.type = nd_character_body_type(&def->settings, NULL);
    body.settings.layer = def->layer;
    body.settings.color = def->color;
    body.settings.transparency = def->transparency;
    body.pose = offset_along_up(body.pose, def->settings.metrics.height / 2);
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
    const nd_character *record = nd_find_character(world, character, error);
    if (record) {
        *settings = record->settings;
    }
    return record != NULL;
}

// Whether two settings give the same nd_character_constants and the same body.
static bool same_constants(const nd_character_settings *a, const nd_character_settings *b) {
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
    nd_character *record = nd_find_character(world, character, error);
    if (!record || !check_settings(settings, error)) {
        return false;
    }
    if (same_constants(settings, &record->settings)) {
        record->settings = *settings;
        return true;
    }
    nd_character_constants constants;
    if (!nd_make_character_constants(&world->state.character_store, settings, &constants, error)) {
        return false;
    }
    const nd_rigid_body *body = &world->state.scene.bodies.items[record->body];
    float old_height = nd_character_height(record), old_radius = record->settings.metrics.radius;
    nd_release_character_constants(&record->constants);
    record->constants = constants;
    record->settings = *settings;
    record->ground.offset =
        nd_add_scaled(record->ground.offset, nd_rotate(body->pose.rotation, ND_UP),
                      old_radius - settings->metrics.radius);
    nd_body_settings body_settings = body->settings;
    set_up_body(&body_settings, settings, constants.shapes[record->crouching]);
    body_settings.type = nd_character_body_type(settings, body);
    nd_change_settings(&world->state.scene, record->body, &body_settings);
    if (nd_character_height(record) != old_height) {
        nd_teleport(&world->state.scene, record->body,
                    offset_along_up(body->pose, (nd_character_height(record) - old_height) / 2));
        nd_teleport_riders(&world->state.character_store, &world->state.scene, record->body,
                           body->pose);
    }
    return true;
}

bool nd_character_get_state(const nd_world *world, nd_body character, float blend,
                            nd_character_state *state, nd_error *error) {
    const nd_character *record = nd_find_character(world, character, error);
    nd_pose center;
    if (!record || !nd_body_get_blended_pose(world, character, blend, &center, error)) {
        return false;
    }
    nd_point foot = offset_along_up(center, -nd_half_segment(record)).position;
    *state = (nd_character_state){
        .pose = offset_along_up(center, -nd_character_height(record) / 2),
        .velocity = world->state.scene.bodies.items[record->body].velocity.linear,
        .ground_velocity = record->frame_velocity,
        .ground.normal = record->vertical,
        .height = nd_character_height(record),
        .step_offset = record->step_offset +
                       (record->previous_step_offset - record->step_offset) * (1 - blend),
        .jump_speed = record->constants.jump_speed,
        .crouching = record->crouching,
        .can_jump = nd_is_grounded(record) || record->coyote_time > 0,
        .controls = record->controls,
        .seat = world->state.scene.bodies.items[record->body].seat,
        .swimming = record->swimming};
    if (nd_body_is_valid(world, record->ground.body)) {
        state->ground =
            (nd_surface_touch){record->ground.body, nd_offset(foot, record->ground.offset),
                               record->ground.normal, record->ground.subshape};
    }
    for (const nd_character_contact *wall = record->walls;
         wall < record->walls + record->wall_count; wall++) {
        if (nd_body_is_valid(world, wall->body) && !nd_is_walkable(record, wall->normal)) {
            state->walls[state->wall_count++] = (nd_surface_touch){
                wall->body, nd_offset(foot, wall->offset), wall->normal, wall->subshape};
        }
    }
    return true;
}

bool nd_character_set_pose(nd_world *world, nd_body character, nd_pose pose, nd_error *error) {
    const nd_character *record = nd_find_character(world, character, error);
    return record && nd_check_pose(&pose, error) &&
           nd_body_set_pose(world, character,
                            offset_along_up(pose, nd_character_height(record) / 2), error);
}

bool nd_character_drive(nd_world *world, nd_body character, nd_character_controls controls,
                        nd_error *error) {
    nd_character *record = nd_find_character(world, character, error);
    if (!record || !nd_check_vector("move", controls.move, FLT_MAX, error) ||
        !nd_check_vector("face", controls.face, FLT_MAX, error)) {
        return false;
    }
    record->jump_pressed = record->jump_pressed || (controls.jump && !record->controls.jump);
    record->controls = controls;
    record->controls.move = nd_limit_length(controls.move, 1);
    record->controls.face = nd_limit_length(controls.face, 1);
    return true;
}

bool nd_character_jump(nd_world *world, nd_body character, float height, nd_error *error) {
    nd_character *record = nd_find_character(world, character, error);
    if (!record || !nd_check_range("height", height, 0, MAX_JUMP_HEIGHT, error)) {
        return false;
    }
    record->requested_jump = height;
    return true;
}

bool nd_character_knockback(nd_world *world, nd_body character, nd_vec3 velocity_change,
                            nd_error *error) {
    nd_character *record = nd_find_character(world, character, error);
    if (!record ||
        !nd_check_vector("the change of velocity", velocity_change, ND_MAX_SPEED, error)) {
        return false;
    }
    record->knockback = nd_limit_length(nd_add(record->knockback, velocity_change), ND_MAX_SPEED);
    return true;
}
