// Reading bodies and thrusters from a world, and placing them relative to the camera.
#include "staging.h"

#include "nadir/thruster.h"

#include <cglm/cglm.h>

// A flame's radius, and its half length at full force, as shares of its body's reach. Past this
// many metres of reach it grows no more.
#define FLAME_RADIUS 0.085f
#define FLAME_LENGTH 0.4f
#define MOST_REACH 4.0f

typedef struct placed_body {
    nd_body_settings settings;
    nd_shape *drawn;
    vec3 position; // Relative to the camera.
    versor rotation;
    float reach; // No part of it is further from its position.
} placed_body;

static bool place_body(const nd_frame *frame, nd_body body, placed_body *placed) {
    nd_pose pose;
    if (!nd_body_get_settings(frame->world, body, &placed->settings, NULL) ||
        !nd_body_get_blended_pose(frame->world, body, frame->blend, &pose, NULL)) {
        return false;
    }
    nd_point at = pose.position, eye = frame->camera.position;
    nd_quat q = pose.rotation;
    glm_vec3_copy((vec3){(float)(at.x - eye.x), (float)(at.y - eye.y), (float)(at.z - eye.z)},
                  placed->position);
    glm_quat_init(placed->rotation, q.x, q.y, q.z, q.w);
    placed->drawn = placed->settings.visual ? placed->settings.visual : placed->settings.shape;
    nd_shape_info shape = nd_shape_describe(placed->drawn);
    placed->reach = glm_vec3_norm((vec3){glm_max(-shape.low.x, shape.high.x),
                                         glm_max(-shape.low.y, shape.high.y),
                                         glm_max(-shape.low.z, shape.high.z)});
    return true;
}

// Of something that has this place and turn on the body.
static nd_instance instance_on(placed_body *body, vec3 at, versor turn, nd_color color) {
    vec3 place;
    versor both;
    glm_quat_rotatev(body->rotation, at, place);
    glm_vec3_add(place, body->position, place);
    glm_quat_mul(body->rotation, turn, both);
    return (nd_instance){
        {place[0], place[1], place[2]}, {both[0], both[1], both[2], both[3]}, .color = color};
}

static bool is_within(vec4 planes[6], placed_body *body) {
    bool within = true;
    for (int i = 0; i < 6; i++) {
        within &= !(glm_vec3_dot(planes[i], body->position) + planes[i][3] < -body->reach);
    }
    return within;
}

static bool add_body(nd_models *models, placed_body *body, bool seen) {
    const nd_part whole = {body->drawn, .rotation.w = 1}, *parts;
    uint32_t count = nd_shape_parts(body->drawn, &parts);
    bool ok = true;
    for (uint32_t i = 0; ok && (i < count || i == 0); i++) {
        nd_part part = count > 0 ? parts[i] : whole;
        nd_vec3 at = part.position;
        nd_quat q = part.rotation;
        ok = nd_models_add_shape(models, part.shape,
                                 instance_on(body, (vec3){at.x, at.y, at.z},
                                             (versor){q.x, q.y, q.z, q.w}, body->settings.color),
                                 seen);
    }
    return ok;
}

bool nd_stage_bodies(nd_models *models, const nd_frame *frame, mat4 to_clip, mat4 to_sun) {
    vec4 view[6], sun[6];
    glm_frustum_planes(to_clip, view);
    glm_frustum_planes(to_sun, sun);
    nd_models_clear(models);
    for (nd_body handle = {0}; nd_body_next(frame->world, &handle);) {
        placed_body body;
        if (!place_body(frame, handle, &body) ||
            (!body.settings.hidden && (!body.settings.sensor || body.settings.visual) &&
             !add_body(models, &body, is_within(view, &body) || is_within(sun, &body)))) {
            return false;
        }
    }
    nd_models_upload(models);
    return true;
}

// A damaged thruster glows even when it gives nothing.
static bool add_flame(nd_models *models, placed_body *body, const nd_thruster_settings *thruster,
                      float share) {
    float size = glm_min(body->reach, MOST_REACH), health = thruster->health;
    float radius = size * FLAME_RADIUS * glm_min(4 * sqrtf(share) + 1 - health, 1),
          length = glm_max(size * FLAME_LENGTH * sqrtf(share), radius);
    vec3 push = {thruster->direction.x, thruster->direction.y, thruster->direction.z},
         at = {thruster->at.x, thruster->at.y, thruster->at.z};
    versor turn;
    glm_quat_from_vecs(GLM_YUP, push, turn);
    glm_vec3_muladds(push, radius - length, at);
    nd_color color = {1 - 0.75f * health, 0.15f + 0.6f * health, health * health};
    nd_instance flame = instance_on(body, at, turn, color);
    flame.scale = (nd_vec3){radius, length, radius};
    return radius <= 0 || body->settings.hidden || nd_models_add_ball(models, flame);
}

bool nd_stage_flames(nd_models *models, const nd_frame *frame) {
    nd_models_clear(models);
    for (nd_thruster handle = {0}; nd_thruster_next(frame->world, &handle);) {
        nd_thruster_settings settings;
        nd_thruster_state state;
        placed_body body;
        if (!nd_thruster_get(frame->world, handle, &settings, &state, NULL) ||
            !place_body(frame, state.body, &body) ||
            !add_flame(models, &body, &settings,
                       state.max_force > 0 ? glm_clamp_zo(state.force / state.max_force) : 0)) {
            return false;
        }
    }
    nd_models_upload(models);
    return true;
}
