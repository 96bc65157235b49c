// Reads bodies, wheels and thrusters from a world, and makes instances of them relative to the
// camera.
#include "world_instances.h"

#include "nadir/thruster.h"
#include "nadir/wheel.h"

#include <cglm/cglm.h>

// A flame's radius, and its half length at full force, as fractions of its body's bounding radius.
#define FLAME_RADIUS 0.085f
#define FLAME_LENGTH 0.4f
// A body with a larger bounding radius than this, in metres, does not get larger flames.
#define MAX_FLAME_BODY_RADIUS 4.0f

// A body as it is drawn in this frame.
typedef struct drawn_body {
    nd_body_settings settings;
    nd_shape *shape; // The body's visual shape, or its collision shape if it has none.
    vec3 position;   // Relative to the camera.
    versor rotation;
    float bounding_radius; // The radius of a sphere about `position` that contains the shape.
} drawn_body;

static bool read_body(const nd_frame *frame, nd_body body, drawn_body *out) {
    nd_pose pose;
    if (!nd_body_get_settings(frame->world, body, &out->settings, NULL) ||
        !nd_body_get_blended_pose(frame->world, body, frame->blend, &pose, NULL)) {
        return false;
    }
    nd_point at = pose.position, camera = frame->camera.position;
    nd_quat q = pose.rotation;
    glm_vec3_copy(
        (vec3){(float)(at.x - camera.x), (float)(at.y - camera.y), (float)(at.z - camera.z)},
        out->position);
    glm_quat_init(out->rotation, q.x, q.y, q.z, q.w);
    out->shape = out->settings.visual ? out->settings.visual : out->settings.shape;
    nd_shape_info info = nd_shape_describe(out->shape);
    out->bounding_radius =
        glm_vec3_norm((vec3){glm_max(-info.low.x, info.high.x), glm_max(-info.low.y, info.high.y),
                             glm_max(-info.low.z, info.high.z)});
    return true;
}

static nd_rgba color_of(const nd_body_settings *settings) {
    nd_color color = settings->color;
    return (nd_rgba){color.red, color.green, color.blue, 1 - settings->transparency};
}

// Makes an instance for something that has the given position and rotation in the body's space.
static nd_instance make_instance(drawn_body *body, vec3 local_position, versor local_rotation,
                                 nd_rgba color) {
    vec3 position;
    versor rotation;
    glm_quat_rotatev(body->rotation, local_position, position);
    glm_vec3_add(position, body->position, position);
    glm_quat_mul(body->rotation, local_rotation, rotation);
    return (nd_instance){{position[0], position[1], position[2]},
                         {rotation[0], rotation[1], rotation[2], rotation[3]},
                         .color = color};
}

// Adds an instance for each part of a compound, or one instance for any other shape.
static bool add_body(nd_mesh_batches *batches, drawn_body *body, bool visible) {
    const nd_part whole = {body->shape, .rotation.w = 1}, *parts;
    uint32_t count = nd_shape_parts(body->shape, &parts);
    bool ok = true;
    for (uint32_t i = 0; ok && (i < count || i == 0); i++) {
        nd_part part = count > 0 ? parts[i] : whole;
        nd_vec3 at = part.position;
        nd_quat q = part.rotation;
        ok = nd_batches_add_shape(batches, part.shape,
                                  make_instance(body, (vec3){at.x, at.y, at.z},
                                                (versor){q.x, q.y, q.z, q.w},
                                                color_of(&body->settings)),
                                  visible);
    }
    return ok;
}

// Adds a wheel: a tyre, and a hub in the body's colour. The hub is oval, to show the wheel turning.
static bool add_wheel(nd_mesh_batches *batches, const nd_frame *frame, nd_wheel wheel) {
    nd_wheel_settings settings;
    nd_wheel_state state;
    nd_body_settings body;
    nd_pose pose;
    if (!nd_wheel_get(frame->world, wheel, &settings, &state, NULL) ||
        !nd_body_get_settings(frame->world, state.body, &body, NULL) ||
        !nd_wheel_get_pose(frame->world, wheel, frame->blend, &pose, NULL)) {
        return false;
    }
    // A quarter turn about Z puts the cylinder's axis on the axle.
    nd_quat q = pose.rotation;
    versor rotation;
    glm_quat_mul((versor){q.x, q.y, q.z, q.w}, (versor){0, 0, GLM_SQRT1_2f, GLM_SQRT1_2f},
                 rotation);
    nd_point at = pose.position, camera = frame->camera.position;
    float radius = settings.radius, half_width = nd_wheel_width(&settings) / 2;
    nd_instance tyre = {{(float)(at.x - camera.x), (float)(at.y - camera.y),
                         (float)(at.z - camera.z)},
                        {rotation[0], rotation[1], rotation[2], rotation[3]},
                        {radius, half_width, radius},
                        .color = {0.16f, 0.16f, 0.18f, 1 - body.transparency}},
                hub = tyre;
    hub.scale = (nd_vec3){0.65f * radius, 1.05f * half_width, 0.4f * radius};
    hub.color = color_of(&body);
    return !settings.visible || body.hidden ||
           (nd_batches_add_cylinder(batches, tyre) && nd_batches_add_cylinder(batches, hub));
}

// Fills `generations`, by body index, with the generation of each body that is drawn as a model.
static bool find_modelled_bodies(const nd_frame *frame, nd_indices *generations) {
    generations->count = 0;
    for (uint32_t i = 0; i < frame->model_count; i++) {
        nd_body body = frame->models[i].body;
        if (!nd_body_is_valid(frame->world, body)) {
            continue;
        }
        if (!nd_reserve(generations, (size_t)body.index + 1)) {
            return false;
        }
        while (generations->count <= body.index) {
            nd_push(generations, 0);
        }
        generations->items[body.index] = body.generation;
    }
    return true;
}

bool nd_collect_bodies(nd_mesh_batches *batches, const nd_frame *frame,
                       const nd_camera_matrices *camera, nd_indices *modelled) {
    nd_batches_clear(batches);
    if (!find_modelled_bodies(frame, modelled)) {
        return false;
    }
    for (nd_body handle = {0}; nd_body_next(frame->world, &handle);) {
        if (handle.index < modelled->count && modelled->items[handle.index] == handle.generation) {
            continue;
        }
        drawn_body body;
        if (!read_body(frame, handle, &body)) {
            return false;
        }
        bool shown = !body.settings.hidden && (!body.settings.sensor || body.settings.visual);
        bool visible = nd_sphere_in_frustum(&camera->view, body.position, body.bounding_radius) ||
                       nd_sphere_in_frustum(&camera->sun, body.position, body.bounding_radius);
        if (shown && !add_body(batches, &body, visible)) {
            return false;
        }
    }
    for (nd_wheel wheel = {0}; nd_wheel_next(frame->world, &wheel);) {
        if (!add_wheel(batches, frame, wheel)) {
            return false;
        }
    }
    return nd_batches_upload(batches);
}

// Adds a flame: a stretched sphere that trails from the thruster. `throttle` is the fraction of
// full force, from 0 to 1. A damaged thruster glows even when it gives no force.
static bool add_flame(nd_mesh_batches *batches, drawn_body *body,
                      const nd_thruster_settings *thruster, float throttle) {
    float size = glm_min(body->bounding_radius, MAX_FLAME_BODY_RADIUS), health = thruster->health;
    float radius = size * FLAME_RADIUS * glm_min(4 * sqrtf(throttle) + 1 - health, 1),
          length = glm_max(size * FLAME_LENGTH * sqrtf(throttle), radius);
    vec3 direction = {thruster->direction.x, thruster->direction.y, thruster->direction.z},
         at = {thruster->at.x, thruster->at.y, thruster->at.z};
    versor rotation;
    glm_quat_from_vecs(GLM_YUP, direction, rotation);
    glm_vec3_muladds(direction, radius - length, at);
    // This alpha only gets the flame sorted as translucent. flame.frag decides the real one.
    nd_rgba color = {1 - 0.75f * health, 0.15f + 0.6f * health, health * health, 0.5f};
    nd_instance flame = make_instance(body, at, rotation, color);
    flame.scale = (nd_vec3){radius, length, radius};
    return radius <= 0 || body->settings.hidden || nd_batches_add_sphere(batches, flame);
}

bool nd_collect_flames(nd_mesh_batches *batches, const nd_frame *frame) {
    nd_batches_clear(batches);
    for (nd_thruster handle = {0}; nd_thruster_next(frame->world, &handle);) {
        nd_thruster_settings settings;
        nd_thruster_state state;
        drawn_body body;
        if (!nd_thruster_get(frame->world, handle, &settings, &state, NULL) ||
            !read_body(frame, state.body, &body) ||
            !add_flame(batches, &body, &settings,
                       state.max_force > 0 ? glm_clamp_zo(state.force / state.max_force) : 0)) {
            return false;
        }
    }
    return nd_batches_upload(batches);
}
