// Defines the shape type, and the constructors for every shape but the heightfield.
#include "shape.h"

#include "arguments.h"
#include "functions.h"
#include "lua_memory.h"
#include "quat.h"
#include "registration.h"
#include "surface.h"

#include <stdio.h>

// The registry's key for a weak table from each nd_shape to its Lua value. A heightfield is listed
// under its original version.
#define KNOWN_SHAPES "nadir.shapes"

// In the order of nd_shape_kind.
static const char *const kind_names[] = {"sphere",   "capsule",  "box",  "hull",
                                         "cylinder", "compound", "mesh", "heightfield"};

script_shape *script_new_shape(lua_State *L) {
    script_shape *value = script_new_object(L, SCRIPT_SHAPE, sizeof *value, SHAPE_SURFACES);
    *value = (script_shape){.serial = ++script_context_of(L)->last_serial};
    return value;
}

int script_adopt_shape(lua_State *L, nd_shape *shape, const nd_error *error) {
    script_check_ok(L, shape, error);
    script_shape *value = lua_touserdata(L, -1);
    nd_shape_release(value->shape);
    value->shape = shape;
    script_push_weak_table(L, KNOWN_SHAPES, "v");
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, nd_shape_describe(shape).first_form);
    lua_pop(L, 1);
    // All versions of a heightfield have the same surfaces, so their list is made only once.
    if (lua_getiuservalue(L, -1, SHAPE_SURFACES) == LUA_TNIL && script_has_surfaces(value->shape)) {
        lua_newtable(L);
        script_list_surfaces(L, NULL, value->shape);
        lua_setiuservalue(L, -3, SHAPE_SURFACES);
    }
    lua_pop(L, 1);
    return 1;
}

// Pushes and returns the shape's Lua value. If it has none, this pushes nothing and returns NULL.
static script_shape *push_known_shape(lua_State *L, const nd_shape *shape) {
    const nd_shape *original = nd_shape_describe(shape).first_form;
    script_push_weak_table(L, KNOWN_SHAPES, "v");
    lua_rawgetp(L, -1, original);
    lua_remove(L, -2);
    // script_rebind_shape leaves a stale entry behind, so check that the value still holds this
    // shape.
    script_shape *known = lua_touserdata(L, -1);
    if (known && known->shape && nd_shape_describe(known->shape).first_form == original) {
        return known;
    }
    lua_pop(L, 1);
    return NULL;
}

static int push_empty_value(lua_State *L) {
    script_new_shape(L);
    return 1;
}

void script_push_shape(lua_State *L, nd_shape *shape) {
    if (push_known_shape(L, shape)) {
        return;
    }
    // Take the reference first, since allocating the value can run a finalizer that releases the
    // shape. The allocation is protected, so that the reference does not leak if it fails.
    nd_shape_retain(shape);
    lua_pushcfunction(L, push_empty_value);
    if (lua_pcall(L, 0, 1, 0) != LUA_OK) {
        nd_shape_release(shape);
        lua_error(L);
    }
    script_adopt_shape(L, shape, &(nd_error){0});
}

void script_rebind_shape(lua_State *L, nd_shape *shape, nd_shape *version) {
    if (push_known_shape(L, shape)) {
        script_adopt_shape(L, nd_shape_retain(version), &(nd_error){0});
        lua_pop(L, 1);
    }
}

nd_shape *script_check_shape(lua_State *L, int index, const char *name) {
    const script_shape *value = script_to_object(L, index, SCRIPT_SHAPE);
    if (!value || !value->shape) {
        script_fail_type(L, index, name, "a shape, such as nadir.box(1, 1, 1)");
    }
    return value->shape;
}

static int shape_sphere(lua_State *L) {
    script_limit_arguments(L, 1);
    float radius = script_check_float(L, 1, "radius");
    nd_error error;
    script_new_shape(L);
    return script_adopt_shape(L, nd_sphere_create(radius, &error), &error);
}

static int create_from_radius_and_height(lua_State *L,
                                         nd_shape *(*create)(float, float, nd_error *)) {
    script_limit_arguments(L, 2);
    float radius = script_check_float(L, 1, "radius"), height = script_check_float(L, 2, "height");
    nd_error error;
    script_new_shape(L);
    return script_adopt_shape(L, create(radius, height, &error), &error);
}

static int shape_capsule(lua_State *L) {
    return create_from_radius_and_height(L, nd_capsule_create);
}
static int shape_cylinder(lua_State *L) {
    return create_from_radius_and_height(L, nd_cylinder_create);
}

static int shape_compound(lua_State *L) {
    script_limit_arguments(L, 1);
    script_limit_list(L, 1, "the parts", ND_MAX_COMPOUND_PARTS);
    uint32_t count = (uint32_t)script_check_list(L, 1, "the parts");
    nd_part *parts =
        lua_newuserdatauv(L, count * (sizeof *parts + sizeof(nd_surface *) + sizeof(float)), 0);
    nd_surface **surfaces = (nd_surface **)(parts + count);
    float *densities = (float *)(surfaces + count);
    lua_createtable(L, (int)count, 0); // Keeps each part's shape and surface alive.
    for (uint32_t i = 0; i < count; i++, lua_settop(L, 3)) {
        lua_rawgeti(L, 1, i + 1);
        script_check_fields(
            L, 4, (const char *[]){"shape", "position", "rotation", "density", "surface", NULL});
        parts[i] = (nd_part){.rotation.w = 1};
        if (script_get_field(L, 4, "position")) {
            parts[i].position = script_narrow(script_check_vec3(L, -1, "a part's position"));
        }
        if (script_get_field(L, 4, "rotation")) {
            parts[i].rotation = script_check_quat(L, -1, "a part's rotation");
        }
        densities[i] = 0;
        if (script_get_field(L, 4, "density")) {
            densities[i] = script_check_float(L, -1, "a part's density");
            if (densities[i] <= 0) { // The C API would accept 0, and use the body's density.
                script_fail(L, "the density of part %u must be above 0, got %g", i + 1,
                            densities[i]);
            }
        }
        surfaces[i] = NULL;
        if (script_get_field(L, 4, "surface")) {
            surfaces[i] = script_check_surface(L, lua_gettop(L), "a part's surface");
            lua_rawseti(L, 3, -(lua_Integer)i - 1);
        }
        lua_getfield(L, 4, "shape");
        parts[i].shape = script_check_shape(L, -1, "a part's shape");
        if (nd_shape_describe(parts[i].shape).volume == 0) {
            script_fail(L, "part %u must be solid: not a mesh or a heightfield", i + 1);
        }
        lua_rawseti(L, 3, i + 1);
    }
    nd_error error;
    script_new_shape(L);
    return script_adopt_shape(
        L, nd_compound_create_with_surfaces(parts, densities, surfaces, count, &error), &error);
}

static int shape_box(lua_State *L) {
    script_limit_arguments(L, 3);
    bool is_vector = lua_gettop(L) == 1 && lua_type(L, 1) != LUA_TNUMBER;
    nd_point size = is_vector ? script_check_vec3(L, 1, "size")
                              : script_check_xyz(L, 1, "each of the three sizes");
    nd_error error;
    script_new_shape(L);
    return script_adopt_shape(L, nd_box_create(script_narrow(size), &error), &error);
}

// Reads the list of points at stack position `index`. They are returned in a userdata that is left
// on the stack.
static nd_vec3 *read_points(lua_State *L, int index, const char *name, uint32_t *count) {
    *count = (uint32_t)script_check_list(L, index, name);
    nd_vec3 *points = lua_newuserdatauv(L, *count * sizeof *points, 0);
    for (uint32_t i = 0; i < *count; i++) {
        // Formatting a name for errors is slow, so it is skipped for a vec3, which cannot be wrong.
        char label[48] = "";
        if (lua_rawgeti(L, index, i + 1) != LUA_TUSERDATA ||
            !script_to_object(L, -1, SCRIPT_VEC3)) {
            snprintf(label, sizeof label, "%s[%u]", name, i + 1);
        }
        points[i] = script_narrow(script_check_vec3(L, -1, label));
        lua_pop(L, 1);
    }
    return points;
}

static int shape_hull(lua_State *L) {
    script_limit_arguments(L, 1);
    script_limit_list(L, 1, "the points", ND_MAX_HULL_POINTS);
    uint32_t count;
    const nd_vec3 *points = read_points(L, 1, "points", &count);
    nd_error error;
    script_new_shape(L);
    return script_adopt_shape(L, nd_hull_create(points, count, &error), &error);
}

// Reads the list of one-based vertex indices at stack position `index`. They are returned
// zero-based, in a userdata that is left on the stack.
static uint32_t *read_indices(lua_State *L, int index, uint32_t vertex_count, uint32_t *count) {
    *count = (uint32_t)script_check_list(L, index, "triangles");
    uint32_t *indices = lua_newuserdatauv(L, *count * sizeof *indices, 0);
    for (uint32_t i = 0; i < *count; i++) {
        lua_Integer vertex = lua_rawgeti(L, index, i + 1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
        if (vertex < 1 || vertex > vertex_count) {
            script_fail(L, "triangles[%u] must be an index of a vertex, from 1 to %u, got %s",
                        i + 1, vertex_count,
                        lua_type(L, -1) == LUA_TNUMBER ? lua_tostring(L, -1)
                                                       : script_type_name(L, -1));
        }
        indices[i] = (uint32_t)vertex - 1;
        lua_pop(L, 1);
    }
    if (*count % 3 != 0) {
        script_fail(L, "triangles must hold three indices for each triangle, got %u in all",
                    *count);
    }
    return indices;
}

// Reads the list at stack position `index`, which has a surface or false for each triangle. They
// are returned in a userdata that is left on the stack.
static nd_surface **read_triangle_surfaces(lua_State *L, int index, uint32_t count) {
    lua_Integer length = script_check_list(L, index, "surfaces");
    if (length != count) {
        script_fail(L,
                    "surfaces must hold a surface or false for each of the %u triangles, got %lld",
                    count, (long long)length);
    }
    nd_surface **surfaces = script_new_surface_array(L, count);
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(L, index, i + 1);
        script_store_surface(L, i);
    }
    return surfaces;
}

static int shape_mesh(lua_State *L) {
    script_limit_arguments(L, 1);
    script_check_fields(L, 1, (const char *[]){"vertices", "triangles", "surfaces", NULL});
    lua_getfield(L, 1, "vertices");
    lua_getfield(L, 1, "triangles");
    script_limit_list(L, 2, "the vertices", 3 * ND_MAX_MESH_TRIANGLES);
    if (lua_istable(L, 3) && lua_rawlen(L, 3) / 3 > ND_MAX_MESH_TRIANGLES) {
        script_fail(L, "the triangles must number at most %d, got %llu", ND_MAX_MESH_TRIANGLES,
                    (unsigned long long)lua_rawlen(L, 3) / 3);
    }
    uint32_t vertex_count, index_count;
    const nd_vec3 *vertices = read_points(L, 2, "vertices", &vertex_count);
    const uint32_t *indices = read_indices(L, 3, vertex_count, &index_count);
    nd_surface **surfaces = script_get_field(L, 1, "surfaces")
                                ? read_triangle_surfaces(L, lua_gettop(L), index_count / 3)
                                : NULL;
    script_report_memory(L, (size_t)index_count / 3 * SCRIPT_TRIANGLE_BYTES);
    nd_error error;
    script_new_shape(L);
    return script_adopt_shape(L,
                              nd_mesh_create_with_surfaces(vertices, vertex_count, indices,
                                                           surfaces, index_count / 3, &error),
                              &error);
}

static int shape_collect(lua_State *L) {
    script_shape *value = script_check_self(L, SCRIPT_SHAPE);
    nd_shape_release(value->shape);
    value->shape = NULL;
    return 0;
}

// The tags of the properties.
enum {
    KIND,
    VOLUME,
    LOW,
    HIGH
};

static void get_info(lua_State *L, int tag) {
    nd_shape_info info = nd_shape_describe(script_check_shape(L, 1, "self"));
    if (tag == KIND) {
        lua_pushstring(L, kind_names[info.kind]);
    } else if (tag == VOLUME) {
        lua_pushnumber(L, info.volume);
    } else {
        script_push_vec3(L, script_widen(tag == LOW ? info.low : info.high));
    }
}

void script_open_shape(lua_State *L) {
    static const luaL_Reg constructors[] = {
        {"sphere", shape_sphere},     {"capsule", shape_capsule},
        {"box", shape_box},           {"hull", shape_hull},
        {"mesh", shape_mesh},         {"cylinder", shape_cylinder},
        {"compound", shape_compound}, {0},
    };
    static const script_property properties[] = {
        {"kind", get_info, NULL, KIND},
        {"volume", get_info, NULL, VOLUME},
        {"min", get_info, NULL, LOW},
        {"max", get_info, NULL, HIGH},
        {0},
    };
    script_define_class(L, SCRIPT_SHAPE,
                        &(script_class){"shape", NULL, (luaL_Reg[]){{"__gc", shape_collect}, {0}},
                                        .properties = properties});
    script_set_functions(L, constructors);
}
