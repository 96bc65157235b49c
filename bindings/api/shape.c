// The shape type and its constructors.
#include "shape.h"

#include "arguments.h"
#include "fields.h"
#include "vec3.h"

#include <stdio.h>

// In the registry: a weak table from each nd_shape to its Lua value.
#define KNOWN_SHAPES "nadir.shapes"

// Roughly what the core keeps for each triangle of a mesh.
#define TRIANGLE_BYTES 150

static const char *const kind_names[] = {"sphere", "capsule", "box", "hull", "mesh"};

// The Lua value is made first, so that if that fails there is no shape to leak.
static nd_shape **new_holder(lua_State *L) {
    nd_shape **holder = script_new_object(L, SCRIPT_SHAPE, sizeof(nd_shape *), 0);
    *holder = NULL;
    return holder;
}

// Finishes the holder on top of the stack.
static int adopt(lua_State *L, nd_shape **holder, nd_shape *shape, const nd_error *error) {
    script_require(L, shape, error);
    *holder = shape;
    lua_getfield(L, LUA_REGISTRYINDEX, KNOWN_SHAPES);
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, shape);
    lua_pop(L, 1);
    return 1;
}

void script_push_shape(lua_State *L, nd_shape *shape) {
    lua_getfield(L, LUA_REGISTRYINDEX, KNOWN_SHAPES);
    bool known = lua_rawgetp(L, -1, shape) == LUA_TUSERDATA;
    lua_remove(L, -2);
    if (!known) {
        lua_pop(L, 1);
        nd_shape_retain(shape); // First, since making the holder may run finalizers.
        adopt(L, new_holder(L), shape, &(nd_error){0});
    }
}

nd_shape *script_check_shape(lua_State *L, int index, const char *name) {
    nd_shape **holder = script_to_object(L, index, SCRIPT_SHAPE);
    if (!holder || !*holder) {
        script_fail_type(L, index, name, "a shape, such as nadir.box(1, 1, 1)");
    }
    return *holder;
}

static int shape_sphere(lua_State *L) {
    script_limit_arguments(L, 1);
    float radius = script_check_float(L, 1, "radius");
    nd_error error;
    nd_shape **holder = new_holder(L);
    return adopt(L, holder, nd_sphere_create(radius, &error), &error);
}

static int shape_capsule(lua_State *L) {
    script_limit_arguments(L, 2);
    float radius = script_check_float(L, 1, "radius"), height = script_check_float(L, 2, "height");
    nd_error error;
    nd_shape **holder = new_holder(L);
    return adopt(L, holder, nd_capsule_create(radius, height, &error), &error);
}

static int shape_box(lua_State *L) {
    script_limit_arguments(L, 3);
    bool vector = lua_gettop(L) == 1 && lua_type(L, 1) != LUA_TNUMBER;
    nd_point size = vector ? script_check_vec3(L, 1, "size")
                           : script_check_xyz(L, 1, "each of the three sizes");
    nd_error error;
    nd_shape **holder = new_holder(L);
    return adopt(L, holder, nd_box_create(script_narrow(size), &error), &error);
}

// Pushes scratch memory with the points of the list at `index`.
static nd_vec3 *read_points(lua_State *L, int index, const char *name, uint32_t *count) {
    *count = (uint32_t)script_check_list(L, index, name);
    nd_vec3 *points = lua_newuserdatauv(L, *count * sizeof *points, 0);
    for (uint32_t i = 0; i < *count; i++) {
        char label[48];
        snprintf(label, sizeof label, "%s[%u]", name, i + 1);
        lua_rawgeti(L, index, i + 1);
        points[i] = script_narrow(script_check_vec3(L, -1, label));
        lua_pop(L, 1);
    }
    return points;
}

static int shape_hull(lua_State *L) {
    script_limit_arguments(L, 1);
    uint32_t count;
    const nd_vec3 *points = read_points(L, 1, "points", &count);
    nd_error error;
    nd_shape **holder = new_holder(L);
    return adopt(L, holder, nd_hull_create(points, count, &error), &error);
}

// Pushes scratch memory with the indices of the list at `index`, counted from 0.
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

static int shape_mesh(lua_State *L) {
    script_limit_arguments(L, 1);
    script_check_fields(L, 1, (const char *[]){"vertices", "triangles", NULL});
    lua_getfield(L, 1, "vertices");
    lua_getfield(L, 1, "triangles");
    uint32_t vertex_count, index_count;
    const nd_vec3 *vertices = read_points(L, 2, "vertices", &vertex_count);
    const uint32_t *indices = read_indices(L, 3, vertex_count, &index_count);
    script_report_memory(L, (size_t)index_count / 3 * TRIANGLE_BYTES);
    nd_error error;
    nd_shape **holder = new_holder(L);
    return adopt(L, holder,
                 nd_mesh_create(vertices, vertex_count, indices, index_count / 3, &error), &error);
}

static int shape_collect(lua_State *L) {
    nd_shape **holder = script_check_self(L, SCRIPT_SHAPE);
    nd_shape_release(*holder);
    *holder = NULL;
    return 0;
}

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

void script_open_shapes(lua_State *L) {
    static const luaL_Reg constructors[] = {
        {"sphere", shape_sphere}, {"capsule", shape_capsule}, {"box", shape_box},
        {"hull", shape_hull},     {"mesh", shape_mesh},       {0},
    };
    static const script_property properties[] = {
        {"kind", get_info, NULL, KIND},
        {"volume", get_info, NULL, VOLUME},
        {"min", get_info, NULL, LOW},
        {"max", get_info, NULL, HIGH},
        {0},
    };
    script_define_class(
        L, SCRIPT_SHAPE,
        &(script_class){"shape", NULL, (luaL_Reg[]){{"__gc", shape_collect}, {0}}, properties});
    script_set_functions(L, constructors);

    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_setfield(L, LUA_REGISTRYINDEX, KNOWN_SHAPES);
}
