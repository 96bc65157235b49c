// The argument checks that the public calls share. Each fills in the error when it fails.
#ifndef ND_CHECKS_H
#define ND_CHECKS_H

#include "errors.h"
#include "world_data.h"

// Returns the record of a body, or NULL if the handle is stale.
static inline nd_rigid_body *nd_find_body(const nd_world *world, nd_body body, nd_error *error) {
    if (body.generation != 0 && body.index < world->state.scene.bodies.count &&
        world->state.scene.bodies.items[body.index].generation == body.generation) {
        return &world->state.scene.bodies.items[body.index];
    }
    nd_set_error(error, ND_ERROR_STALE_HANDLE, "the body has been destroyed");
    return NULL;
}

// Checks that each component is finite and within `limit`. The error calls the value `name`.
static inline bool nd_check_point(const char *name, nd_point p, double limit, nd_error *error) {
    return (fabs(p.x) <= limit && fabs(p.y) <= limit && fabs(p.z) <= limit) ||
           nd_fail(error, ND_ERROR_ARGUMENT, "%s must be within %g on each axis, got (%g, %g, %g)",
                   name, limit, p.x, p.y, p.z);
}

static inline bool nd_check_vector(const char *name, nd_vec3 v, double limit, nd_error *error) {
    return nd_check_point(name, (nd_point){v.x, v.y, v.z}, (float)limit, error);
}

// Checks a pose, and normalises its rotation.
static inline bool nd_check_pose(nd_pose *pose, nd_error *error) {
    float squared = nd_quat_dot(pose->rotation, pose->rotation);
    if (!(squared > 1e-20f && squared < 1e20f)) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "rotation must be finite and not zero");
    }
    pose->rotation = nd_quat_normalize(pose->rotation);
    return nd_check_point("position", pose->position, ND_MAX_POSITION, error);
}

// Checks that a planet exists. The zero handle, which means no planet, passes too.
static inline bool nd_check_planet(const nd_world *world, nd_planet planet, nd_error *error) {
    return planet.generation == 0 || nd_planet_is_valid(world, planet) ||
           nd_fail(error, ND_ERROR_STALE_HANDLE, "the planet has been destroyed");
}

// Checks that a world which holds `count` of these things may have another.
static inline bool nd_check_limit(const char *things, uint32_t count, uint32_t limit,
                                  nd_error *error) {
    return count < limit ||
           nd_fail(error, ND_ERROR_LIMIT, "a world can hold at most %u %s", limit, things);
}

// Returns a new generation for a handle, or 0 if the world has used them all.
static inline uint32_t nd_take_generation(nd_world *world, nd_error *error) {
    if (world->last_generation == UINT32_MAX) {
        return nd_fail(error, ND_ERROR_LIMIT, "a world can make at most %u things in its life",
                       UINT32_MAX);
    }
    return ++world->last_generation;
}

#endif
