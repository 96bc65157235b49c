// Implements the world's methods that take a filter: raycasts, shape casts, overlaps and
// explosions.
#include "arguments.h"
#include "quat.h"
#include "rebuilding.h"
#include "registration.h"
#include "shape.h"
#include "surface.h"

#include <stdlib.h>

// A query keeps this many ignored bodies, and this many hits, on the C stack. More need an
// allocation.
#define INLINE_IGNORED 8
#define INLINE_HITS 32

static const char *const ray_fields[] = {"layers", "ignore", "sensors", NULL};
static const char *const shape_fields[] = {"layers", "ignore", "sensors", "rotation", NULL};

typedef struct query {
    const script_world *world;
    nd_cast cast; // An overlap uses only the shape, the origin and the rotation.
    nd_filter filter;
    nd_body inline_ignored[INLINE_IGNORED];
} query;

// Reads the layer's name on top of the stack, and returns its bit. A layer that the world does not
// have matches nothing, and is not added.
static uint32_t read_layer(lua_State *L, const nd_world *world) {
    int layer = nd_world_find_layer(world, script_check_string(L, -1, "each layer"));
    return layer < 0 ? 0 : 1u << layer;
}

// Reads the filter's `ignore`, which is on top of the stack: a body, a vehicle or a character, or a
// list of those. A long list is stored in a userdata that is left on the stack.
static void read_ignored(lua_State *L, query *q) {
    int list = lua_gettop(L);
    if (!lua_istable(L, list) || script_get_field(L, list, "body")) {
        q->inline_ignored[q->filter.ignore_count++] =
            script_check_body_in_world(L, q->world, "each thing to ignore");
        return;
    }
    uint32_t count = q->filter.ignore_count = (uint32_t)script_check_list(L, list, "ignore");
    nd_body *ignored = count > INLINE_IGNORED ? lua_newuserdatauv(L, count * sizeof *ignored, 0)
                                              : q->inline_ignored;
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        ignored[i] = script_check_body_in_world(L, q->world, "each thing to ignore");
    }
    q->filter.ignore = ignored;
}

// Reads the optional table of options at stack position `index`, which must be the last argument.
// `fields` names the options that are allowed.
static void read_filter(lua_State *L, int index, const char *const *fields, query *q) {
    script_limit_arguments(L, index);
    q->filter = (nd_filter){.layers = UINT32_MAX, .ignore = q->inline_ignored};
    q->cast.rotation = (nd_quat){0, 0, 0, 1};
    if (lua_isnoneornil(L, index)) {
        script_ignore_undeclared_bodies(L, q->world, &q->filter);
        return;
    }
    script_check_fields(L, index, fields);
    if (script_get_field(L, index, "layers")) {
        bool is_list = lua_istable(L, -1);
        q->filter.layers = is_list ? 0 : read_layer(L, q->world->world);
        for (lua_Integer i = is_list ? script_check_list(L, -1, "layers") : 0; i > 0;
             i--, lua_pop(L, 1)) {
            lua_rawgeti(L, -1, i);
            q->filter.layers |= read_layer(L, q->world->world);
        }
    }
    if (script_get_field(L, index, "ignore")) {
        read_ignored(L, q);
    }
    q->filter.sensors =
        script_get_field(L, index, "sensors") && script_check_boolean(L, -1, "sensors");
    if (q->cast.shape && script_get_field(L, index, "rotation")) {
        q->cast.rotation = script_check_quat(L, -1, "rotation");
    }
    script_ignore_undeclared_bodies(L, q->world, &q->filter);
}

// Reads the shape to cast or overlap, which is the method's first argument.
static nd_shape *read_solid(lua_State *L) {
    nd_shape *shape = script_check_shape(L, 2, "the first argument");
    if (nd_shape_describe(shape).volume == 0) {
        script_fail(L, "the shape must be solid: not a mesh or a heightfield");
    }
    return shape;
}

typedef enum cast_form {
    RAY,
    RAY_XYZ, // A ray whose vectors are passed and returned as three numbers each.
    SHAPE
} cast_form;

// Reads the arguments (world [, shape], origin, direction, distance [, options]).
static void read_cast(lua_State *L, cast_form form, query *q) {
    q->world = script_check_world(L, 1);
    q->cast.shape = form == SHAPE ? read_solid(L) : NULL;
    int origin_index = form == SHAPE ? 3 : 2, vector_width = form == RAY_XYZ ? 3 : 1;
    nd_point (*read_vector)(lua_State *, int, const char *) =
        form == RAY_XYZ ? script_check_xyz : script_check_vec3;
    q->cast.origin = read_vector(L, origin_index, "origin");
    q->cast.direction = script_narrow(
        script_normalize(L, read_vector(L, origin_index + vector_width, "direction"), "direction"));
    q->cast.distance = script_check_number(L, origin_index + 2 * vector_width, "distance");
    read_filter(L, origin_index + 2 * vector_width + 1, form == SHAPE ? shape_fields : ray_fields,
                q);
}

static void push_hit(lua_State *L, const nd_hit *hit) {
    const script_world *world = lua_touserdata(L, 1);
    lua_createtable(L, 0, hit->subshape > 0 ? 6 : 4); // A triangle or a part adds fields.
    script_push_body(L, 1, hit->body);
    lua_setfield(L, -2, "body");
    script_push_vec3(L, hit->point);
    lua_setfield(L, -2, "point");
    script_push_vec3(L, script_widen(hit->normal));
    lua_setfield(L, -2, "normal");
    lua_pushnumber(L, hit->distance);
    lua_setfield(L, -2, "distance");
    script_set_subshape_fields(L, world->world, hit->body, hit->subshape, "");
}

static int cast_nearest(lua_State *L, cast_form form) {
    query q;
    read_cast(L, form, &q);
    nd_hit hit;
    nd_error error;
    script_check_ok(L, nd_world_cast(q.world->world, q.cast, &q.filter, &hit, &error), &error);
    if (hit.body.generation == 0) {
        lua_pushnil(L);
    } else if (form == RAY_XYZ) {
        script_push_body(L, 1, hit.body);
        lua_pushnumber(L, hit.distance);
        return 2 + script_push_xyz(L, script_widen(hit.normal));
    } else {
        push_hit(L, &hit);
    }
    return 1;
}

// Sorts bodies, oldest first. A later body always has a higher generation.
static int compare_age(const void *a, const void *b) {
    uint32_t first = ((const nd_body *)a)->generation, second = ((const nd_body *)b)->generation;
    return (first > second) - (first < second);
}

static int compare_distance(const void *a, const void *b) {
    const nd_hit *first = a, *second = b;
    return first->distance == second->distance  ? compare_age(&first->body, &second->body)
           : first->distance > second->distance ? 1
                                                : -1;
}

// Runs a query and pushes a list: of a cast's hits, nearest first, or of an overlap's bodies,
// oldest first. If there are more results than fit, the query is run again with a larger buffer.
static int list_all(lua_State *L, const query *q, bool overlap) {
    union {
        nd_hit hits[INLINE_HITS];
        nd_body bodies[INLINE_HITS];
    } first_buffer;
    void *results = &first_buffer;
    size_t size = overlap ? sizeof(nd_body) : sizeof(nd_hit);
    uint32_t capacity = INLINE_HITS, count;
    for (nd_error error;; capacity = count, results = lua_newuserdatauv(L, count * size, 0)) {
        const nd_world *world = q->world->world;
        nd_pose pose = {q->cast.origin, q->cast.rotation};
        script_check_ok(L,
                        overlap ? nd_world_overlap_bodies(world, q->cast.shape, pose, &q->filter,
                                                          results, capacity, &count, &error)
                                : nd_world_cast_all(world, q->cast, &q->filter, results, capacity,
                                                    &count, &error),
                        &error);
        if (count <= capacity) {
            break;
        }
    }
    qsort(results, count, size, overlap ? compare_age : compare_distance);
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        if (overlap) {
            script_push_body(L, 1, ((const nd_body *)results)[i]);
        } else {
            push_hit(L, (const nd_hit *)results + i);
        }
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int cast_all(lua_State *L, cast_form form) {
    query q;
    read_cast(L, form, &q);
    return list_all(L, &q, false);
}

static int world_raycast(lua_State *L) {
    return cast_nearest(L, RAY);
}
static int world_raycast_xyz(lua_State *L) {
    return cast_nearest(L, RAY_XYZ);
}
static int world_shapecast(lua_State *L) {
    return cast_nearest(L, SHAPE);
}
static int world_raycast_all(lua_State *L) {
    return cast_all(L, RAY);
}
static int world_shapecast_all(lua_State *L) {
    return cast_all(L, SHAPE);
}

static int world_overlap(lua_State *L) {
    query q = {.world = script_check_world(L, 1)};
    q.cast.shape = read_solid(L);
    q.cast.origin = script_check_vec3(L, 3, "position");
    read_filter(L, 4, shape_fields, &q);
    return list_all(L, &q, true);
}

static int world_explode(lua_State *L) {
    query q = {.world = script_check_world(L, 1)};
    script_require_writable(L);
    static const char *const fields[] = {"position", "radius", "impulse", "layers", "ignore", NULL};
    script_check_fields(L, 2, fields);
    read_filter(L, 2, fields, &q);
    nd_explosion explosion;
    lua_getfield(L, 2, "position");
    explosion.position = script_check_vec3(L, -1, "position");
    lua_getfield(L, 2, "radius");
    explosion.radius = script_check_float(L, -1, "radius");
    lua_getfield(L, 2, "impulse");
    explosion.impulse = script_check_float(L, -1, "impulse");
    nd_error error;
    script_check_ok(L, nd_world_explode(q.world->world, explosion, &q.filter, &error), &error);
    return 0;
}

void script_open_queries(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"raycast", world_raycast},
        {"raycast_xyz", world_raycast_xyz},
        {"raycast_all", world_raycast_all},
        {"shapecast", world_shapecast},
        {"shapecast_all", world_shapecast_all},
        {"overlap", world_overlap},
        {"explode", world_explode},
        {0},
    };
    script_add_methods(L, SCRIPT_WORLD, methods);
}
