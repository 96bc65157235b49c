// Turns a character's up direction by the shortest arc, which carries its heading along, so that no
// direction in the world is special.
#include "posture.h"

#include "moving_ground.h"
#include "obstacles.h"
#include "raycast.h"

#define RADIANS_PER_DEGREE ((float)ND_PI / 180)
// Directions are the same if the sine of the angle between them is under this.
#define ALIGNED_SINE 1e-6f
// On the ground, the capsule turns upright this many times faster than in the air.
#define GROUND_ALIGN_FACTOR 4.0f
// Gravity counts as wrapping round an edge if it is within about 30 degrees of the contact's
// direction there.
#define EDGE_COSINE 0.87f
// Gravity must also be nearer to that direction than the face's normal is, by this margin for
// rounding.
#define COSINE_TOLERANCE 1e-4f
// How far a falling character looks for the ground under it, in metres.
#define LANDING_RAY_LENGTH 100.0
// A character should not land tilted by more than about 20 degrees.
#define TIPPED_COSINE 0.94f

// Returns the rotation vector that turns one unit vector toward another, by at most `max_angle`
// radians. Opposite vectors turn about `axis`.
static nd_vec3 turn_toward(nd_vec3 from, nd_vec3 to, nd_vec3 axis, float max_angle) {
    nd_vec3 across = nd_cross(from, to);
    float sine = nd_length(across), cosine = nd_dot(from, to);
    if (sine < ALIGNED_SINE && cosine > 0) {
        return ND_ZERO;
    }
    return nd_scale(sine < 1e3f * ALIGNED_SINE && cosine < 0 ? axis : nd_scale(across, 1 / sine),
                    nd_min((float)nd_atan2(sine, cosine), max_angle));
}

static nd_gravity_query query_at(const nd_move_state *state, nd_point point) {
    return (nd_gravity_query){point, state->time, state->character.body};
}

// When an airborne character comes under another planet's gravity, its moving frame becomes that
// planet's.
static void follow_planet(nd_move_state *state) {
    nd_character *character = &state->character;
    uint32_t planet = nd_planet_of(state->field_store, state->gravity_sample.field);
    if (planet != 0 && planet != character->planet && !nd_is_grounded(character) &&
        !character->just_placed && !character->controls.fly) {
        nd_body carrier =
            state->field_store->fields.items[state->gravity_sample.field.index].def.carrier;
        if (carrier.generation != 0 || character->planet != 0) {
            nd_vec3 frame = carrier.generation == 0
                                ? ND_ZERO
                                : state->scene->bodies.items[carrier.index].velocity.linear;
            state->velocity = nd_add(state->velocity, nd_sub(character->frame_velocity, frame));
            character->frame_velocity = frame;
        }
    }
    character->planet = planet != 0 ? planet : character->planet;
}

// The field is chosen at the capsule's centre. The direction is sampled at the foot, which is the
// part that goes round an edge: the centre follows only as the capsule turns.
static void sample_gravity(nd_move_state *state) {
    const nd_character *character = &state->character;
    if (state->field_store->totals.fields > 0) {
        nd_gravity_query center =
            query_at(state, nd_capsule_center(state, nd_half_segment(character)));
        state->gravity_sample =
            nd_choose_field(state->field_store, state->scene, center, state->gravity_sample);
        state->gravity_sample.direction =
            nd_sample_field(state->field_store, state->scene, query_at(state, state->foot),
                            state->gravity_sample)
                .direction;
        follow_planet(state);
    }
    state->gravity = nd_scale(nd_sample_acceleration(state->scene, state->gravity_sample),
                              state->scene->bodies.items[character->body].settings.gravity_scale);
}

// Returns the up direction of a character that sticks to surfaces. On an edge, that is the normal
// of the face that it came from, so that the edge acts as a ledge, unless gravity wraps round the
// edge too.
static nd_vec3 surface_up(const nd_character *character, nd_vec3 against_gravity) {
    nd_vec3 contact =
        nd_normalize_or(nd_negate(character->ground.offset), character->ground.normal);
    float with_gravity = nd_dot(contact, against_gravity);
    return !character->wedged && with_gravity > nd_max(nd_dot(contact, character->ground.normal) +
                                                           COSINE_TOLERANCE,
                                                       EDGE_COSINE)
               ? against_gravity
               : character->ground.normal;
}

void nd_update_vertical(nd_move_state *state) {
    nd_character *character = &state->character;
    sample_gravity(state);
    nd_vec3 before = character->vertical;
    character->vertical = nd_normalize_or(nd_negate(state->gravity), character->vertical);
    if (character->settings.stick_to_surface && nd_is_grounded(character)) {
        character->vertical = surface_up(character, character->vertical);
    }
    if (nd_is_grounded(character) && !nd_is_walkable(character, character->ground.normal)) {
        nd_leave_ground(state, 0);
    }
    if (nd_dot(before, character->vertical) < 0) {
        character->jumping = false;
        character->ledge_reach = character->settings.metrics.radius;
    }
}

// Returns the up direction for a falling character to turn toward, which is the normal of the
// ground below if that is walkable. A character that is still tipped over falls slowly enough to
// land on its feet.
static nd_vec3 prepare_landing(nd_move_state *state, nd_vec3 up) {
    nd_character *character = &state->character;
    nd_ray_hit hit =
        nd_cast_ray(state->scene, (nd_ray){nd_capsule_center(state, nd_half_segment(character)),
                                           nd_negate(character->vertical), LANDING_RAY_LENGTH,
                                           character->settings.ground_layers, character->body});
    if (hit.body == ND_NONE) {
        character->orbiting =
            state->gravity_sample.field.generation != 0 &&
            state->field_store->fields.items[state->gravity_sample.field.index].def.kind !=
                ND_FIELD_UNIFORM;
        return character->vertical;
    }
    float rate = character->settings.metrics.align_speed_deg * RADIANS_PER_DEGREE;
    if (nd_dot(up, character->vertical) < TIPPED_COSINE && rate > 0) {
        float time_to_turn = (float)nd_atan2(nd_length(nd_cross(up, character->vertical)),
                                             nd_dot(up, character->vertical)) /
                             rate,
              max_fall_speed = nd_max((float)hit.distance - nd_character_height(character) / 2, 0) /
                               time_to_turn;
        state->velocity = nd_add_scaled(
            state->velocity, character->vertical,
            nd_max(-nd_dot(state->velocity, character->vertical) - max_fall_speed, 0));
    }
    return nd_is_walkable(character, hit.normal) ? hit.normal : character->vertical;
}

// Rotates the capsule about a point that is `pivot` metres along its axis from the foot.
static void turn_about(nd_move_state *state, nd_vec3 turn, float pivot) {
    nd_vec3 up = nd_capsule_axis(state);
    state->rotation = nd_quat_add_rotation(state->rotation, turn);
    state->foot = nd_offset(state->foot, nd_scale(nd_sub(up, nd_capsule_axis(state)), pivot));
}

// Turns the capsule upright: about its foot on the ground, and about its centre in the air. Under
// the world's own gravity, a character that does not stick to surfaces ignores the slope below it.
static void align(nd_move_state *state, float duration) {
    nd_character *character = &state->character;
    character->orbiting = false;
    bool grounded = nd_is_grounded(character),
         falling =
             !grounded && !nd_moves_freely(character) && !character->swimming &&
             !nd_is_zero(state->gravity) &&
             (state->gravity_sample.field.generation != 0 || character->settings.stick_to_surface);
    nd_vec3 up = nd_capsule_axis(state),
            wanted = falling ? prepare_landing(state, up) : character->vertical;
    float max_angle = character->settings.metrics.align_speed_deg * RADIANS_PER_DEGREE * duration;
    nd_vec3 turn = turn_toward(up, wanted, nd_rotate(state->rotation, (nd_vec3){1, 0, 0}),
                               grounded ? GROUND_ALIGN_FACTOR * max_angle : max_angle);
    if (nd_is_zero(turn)) {
        return;
    }
    nd_pose before = {state->foot, state->rotation};
    turn_about(state, turn, grounded ? 0 : nd_half_segment(character));
    if (nd_dot(up, wanted) < TIPPED_COSINE && nd_is_jammed(state)) {
        // With no room to turn over, the capsule is flipped end for end, which fills the same
        // space.
        state->foot = before.position;
        state->rotation = before.rotation;
        if (nd_dot(up, wanted) < 0) {
            turn_about(state, nd_rotate(state->rotation, (nd_vec3){0, 0, (float)ND_PI}),
                       nd_half_segment(character));
        }
    }
}

void nd_set_upright(nd_move_state *state) {
    nd_vec3 up = nd_capsule_axis(state);
    if (nd_dot(up, state->character.vertical) < 1 - ALIGNED_SINE &&
        !nd_has_room(state, nd_current_capsule(state))) {
        turn_about(state,
                   turn_toward(up, state->character.vertical,
                               nd_rotate(state->rotation, (nd_vec3){1, 0, 0}), FLT_MAX),
                   -state->character.settings.metrics.radius);
        nd_update_vertical(state);
    }
}

nd_quat nd_upright_rotation(nd_quat rotation, nd_vec3 up) {
    if (nd_dot(nd_rotate(rotation, ND_UP), up) < 0) {
        rotation = nd_quat_multiply(rotation, (nd_quat){0, 0, 1, 0});
    }
    nd_vec3 turn = turn_toward(nd_rotate(rotation, ND_UP), up, ND_ZERO, FLT_MAX);
    return nd_quat_add_rotation(rotation, turn);
}

void nd_turn_body(nd_move_state *state, float duration) {
    const nd_character *character = &state->character;
    align(state, duration);
    nd_vec3 up = nd_capsule_axis(state), forward = nd_rotate(state->rotation, (nd_vec3){0, 0, -1}),
            facing = nd_is_zero(character->controls.face) ? character->controls.move
                                                          : character->controls.face,
            horizontal = nd_project_on_plane(facing, up);
    if (nd_length_squared(horizontal) > ALIGNED_SINE * nd_length_squared(facing)) {
        nd_vec3 turn =
            turn_toward(forward, nd_normalize_or(horizontal, forward), up,
                        character->settings.metrics.turn_speed_deg * RADIANS_PER_DEGREE * duration);
        state->rotation = nd_quat_add_rotation(state->rotation, nd_scale(up, nd_dot(turn, up)));
    }
}

void nd_crouch_or_stand(nd_move_state *state) {
    nd_character *character = &state->character;
    bool wanted = character->controls.crouch && !character->controls.fly && !character->swimming;
    if (character->crouching && !wanted) {
        nd_capsule headroom = nd_current_capsule(state);
        character->crouching = false;
        headroom.ends[0] = headroom.ends[1];
        headroom.ends[1] = nd_current_capsule(state).ends[1];
        headroom.radius -= ND_SKIN; // A wall that it touches is not in the way.
        wanted = !nd_has_room(state, headroom);
    }
    character->crouching = wanted;
}
