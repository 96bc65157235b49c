// Keeps a character's moving frame matched to its ground, as that ground moves, turns or changes.
#include "moving_ground.h"

#include "ground_surface.h"
#include "joint_graph.h"
#include "neighbours.h"

void nd_leave_ground(nd_move_state *state, float coyote_time) {
    nd_character *character = &state->character;
    if (nd_is_grounded(character)) {
        character->ledge_reach = nd_dot(character->ground.offset, character->vertical) +
                                 character->settings.metrics.radius;
    }
    character->ground = (nd_character_contact){0};
    character->wedged = false;
    character->coyote_time = coyote_time;
}

// Steering in the air pushes on the support too. Otherwise a character could drive a raft by
// jumping against its wall.
void nd_update_support(nd_move_state *state) {
    nd_character *character = &state->character;
    const nd_metrics *metrics = &character->settings.metrics;
    nd_body support = nd_is_grounded(character) ? character->ground.body : character->support;
    const nd_rigid_body *body = &state->scene->bodies.items[support.index];
    bool holds =
        nd_is_dynamic(body) && body->generation == support.generation && support.generation != 0 &&
        body->character == ND_NONE && !nd_moves_freely(character) && !character->swimming &&
        (nd_is_grounded(character) ||
         nd_length(nd_displacement(nd_predicted_pose(state, support.index).position, state->foot)) <
             body->settings.shape->outer_radius + metrics->height + metrics->jump_height);
    if (!holds || character->support.generation != support.generation) {
        character->steady_push = (nd_wrench){0};
    }
    character->support = holds ? support : (nd_body){0};
}

// Light ground may be spinning, so its velocity is measured at the contact. Other ground's is
// measured at the foot.
nd_vec3 nd_ground_velocity(const nd_move_state *state, nd_character_contact contact) {
    uint32_t body = contact.body.index;
    nd_vec3 velocity = nd_predicted_velocity(
        state, body, nd_is_light_ground(state, body) ? contact.offset : ND_ZERO);
    return nd_may_have_surface(state->scene, &contact)
               ? nd_add(velocity, nd_conveyor_velocity(state->scene, &contact))
               : velocity;
}

void nd_match_ground_velocity(nd_move_state *state, float duration) {
    nd_character *character = &state->character;
    nd_body ground = character->ground.body;
    if (!nd_is_grounded(character)) {
        return;
    }
    if (state->scene->bodies.items[ground.index].generation != ground.generation) {
        nd_leave_ground(state, character->settings.metrics.coyote_time);
        return;
    }
    nd_vec3 change =
        nd_sub(nd_ground_velocity(state, character->ground), character->frame_velocity);
    if (nd_is_light_ground(state, ground.index)) {
        // A body that is smaller than the capsule has most likely just been kicked, so the
        // character does not follow it.
        bool kicked = !nd_is_zero(character->controls.move) &&
                      state->scene->bodies.items[ground.index].settings.shape->outer_radius <
                          character->settings.metrics.radius;
        change = nd_limit_length(change, kicked ? 0 : ND_LIGHT_GROUND_ACCELERATION * duration);
    } else if (!nd_is_zero(change) && nd_traction(state) < FLT_MAX) {
        // Slippery ground moves away under the character, which catches up as it walks.
        state->velocity =
            nd_sub(state->velocity, nd_project_on_plane(change, character->ground.normal));
    } else if (character->settings.model == ND_CHARACTER_FORCE) {
        // The force model slides by whatever its ground acceleration cannot match.
        nd_vec3 along = nd_project_on_plane(change, character->ground.normal),
                matched = nd_limit_length(along, character->settings.metrics.ground_acceleration *
                                                     duration);
        state->velocity = nd_add(state->velocity, nd_sub(matched, along));
    }
    character->frame_velocity = nd_add(character->frame_velocity, change);
}

// Returns how far a rotation vector moves the end of `arm`. This is Rodrigues' formula, arranged to
// give only the difference, so that the rounding of a long arm does not make a standing character
// creep.
static nd_vec3 rotation_offset(nd_vec3 arm, nd_vec3 turn) {
    nd_quat q = nd_quat_add_rotation(ND_IDENTITY, turn);
    nd_vec3 axis = {q.x, q.y, q.z}, twice = nd_scale(nd_cross(axis, arm), 2);
    return nd_add_scaled(nd_cross(axis, twice), twice, q.w);
}

void nd_ride_ground(nd_move_state *state, float duration) {
    nd_character *character = &state->character;
    uint32_t index = character->ground.body.index;
    nd_vec3 travel = nd_scale(character->frame_velocity, duration);
    if (nd_is_grounded(character) && !nd_is_light_ground(state, index) &&
        !nd_is_zero(state->scene->bodies.items[index].velocity.angular)) {
        nd_vec3 turn = nd_scale(state->scene->bodies.items[index].velocity.angular, duration),
                arm = nd_displacement(nd_predicted_pose(state, index).position, state->foot);
        // Slippery ground bends the character's path, and turns its velocity, only by friction.
        float traction = nd_traction(state);
        nd_vec3 bend = nd_sub(rotation_offset(arm, turn), nd_cross(turn, arm));
        if (traction < FLT_MAX) {
            nd_vec3 along = nd_project_on_plane(bend, character->ground.normal);
            bend = nd_add(nd_sub(bend, along),
                          nd_limit_length(along, traction * duration * duration / 2));
        } else {
            state->velocity = nd_add(state->velocity, rotation_offset(state->velocity, turn));
        }
        travel = nd_add(travel, bend);
        nd_vec3 up = nd_capsule_axis(state);
        state->rotation = nd_quat_add_rotation(state->rotation, nd_scale(up, nd_dot(turn, up)));
    }
    state->foot = nd_offset(state->foot, travel);
    state->frame_travel = nd_add(state->frame_travel, travel);
    state->time += duration;
    nd_match_ground_velocity(state, duration);
}

// Whether a contact is on another body than the character's ground, or on another of its conveyors.
static bool is_new_ground(const nd_move_state *state, const nd_character_contact *contact) {
    const nd_character_contact *ground = &state->character.ground;
    if (contact->body.generation != ground->body.generation) {
        return true;
    }
    const nd_rigid_body *body = &state->scene->bodies.items[ground->body.index];
    return contact->subshape != ground->subshape && nd_may_have_surface(state->scene, ground) &&
           !nd_is_zero(nd_sub(nd_surface_at(state->scene, body, contact->subshape).velocity,
                              nd_surface_at(state->scene, body, ground->subshape).velocity));
}

void nd_set_ground(nd_move_state *state, nd_character_contact contact) {
    nd_character *character = &state->character;
    float speed = nd_length(state->velocity);
    if (is_new_ground(state, &contact)) {
        nd_vec3 frame = nd_is_light_ground(state, contact.body.index)
                            ? character->frame_velocity
                            : nd_ground_velocity(state, contact),
                change = nd_sub(character->frame_velocity, frame);
        state->velocity = nd_add(state->velocity, change);
        character->frame_velocity = frame;
        if (!nd_is_grounded(character) || !nd_is_zero(change)) {
            speed = nd_length(nd_project_on_plane(state->velocity, character->vertical));
        }
    }
    character->ground = contact;
    character->jumping = character->swimming = false;
    state->velocity =
        nd_project_to_length(state->velocity, contact.normal, character->vertical, speed);
}

void nd_turn_with_carrier(nd_move_state *state) {
    const nd_scene *scene = state->scene;
    const nd_character *character = &state->character;
    uint32_t end = scene->bodies.items[character->body].first_joint;
    while (end != ND_NONE && (scene->joints.items[end / 2].layout.type != ND_JOINT_FIXED ||
                              !nd_is_passenger(scene, end))) {
        end = nd_next_joint(scene, end);
    }
    if (end == ND_NONE) {
        return;
    }
    const nd_rigid_body *carrier = &scene->bodies.items[nd_joint_other(scene, end)];
    nd_vec3 spin = carrier->velocity.angular, up = nd_capsule_axis(state);
    // nd_ride_ground has already turned it with its ground.
    if (nd_is_grounded(character) && !nd_is_light_ground(state, character->ground.body.index)) {
        spin = nd_sub(spin, scene->bodies.items[character->ground.body.index].velocity.angular);
    }
    state->rotation =
        nd_quat_add_rotation(state->rotation, nd_scale(up, nd_dot(spin, up) * scene->dt));
}
