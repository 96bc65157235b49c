// Turns the contents of files into nodes and shapes, for scripts/nadir/scenery/import.lua. For a
// bad file, each function returns nil and a message.
#include "arguments.h"
#include "functions.h"
#include "lua_memory.h"
#include "nadir/assets.h"
#include "registration.h"
#include "shape.h"
#include "vec3.h"

#include <stdlib.h>
#include <string.h>

static int return_failure(lua_State *L, const nd_error *error) {
    lua_pushnil(L);
    lua_pushstring(L, error->message);
    return 2;
}

static nd_file_bytes check_bytes(lua_State *L, int index) {
    nd_file_bytes bytes;
    bytes.start = luaL_checklstring(L, index, &bytes.size);
    return bytes;
}

// Takes the reader function, and a path as a light userdata. Making the path's string can raise, so
// it is done here, inside the protected call.
static int call_reader(lua_State *L) {
    lua_pushstring(L, lua_touserdata(L, 2));
    lua_replace(L, 2);
    lua_call(L, 1, 1);
    return 1;
}

// The importer's nd_file_reader, which calls the Lua function at stack position 3. That function
// must keep the string that it returns alive. assimp is on the C stack here, so no Lua error may
// escape.
static nd_file_bytes read_file(void *context, const char *path) {
    lua_State *L = context;
    nd_file_bytes bytes = {0};
    lua_pushcfunction(L, call_reader);
    lua_pushvalue(L, 3);
    lua_pushlightuserdata(L, (void *)path);
    if (lua_pcall(L, 2, 1, 0) == LUA_OK && lua_type(L, -1) == LUA_TSTRING) {
        bytes.start = lua_tolstring(L, -1, &bytes.size);
    }
    lua_pop(L, 1);
    return bytes;
}

static void set_vector(lua_State *L, const char *name, nd_point value) {
    script_push_vec3(L, value);
    lua_setfield(L, -2, name);
}

// Takes an nd_asset as a light userdata, and returns a list of tables that describe its nodes.
static int list_nodes(lua_State *L) {
    const nd_asset *asset = lua_touserdata(L, 1);
    lua_newtable(L);
    for (uint32_t i = 0; i < asset->count; i++) {
        const nd_asset_node *node = &asset->nodes[i];
        lua_newtable(L);
        lua_pushstring(L, node->name[0] ? node->name : NULL);
        lua_setfield(L, -2, "name");
        lua_pushinteger(L, node->descendants);
        lua_setfield(L, -2, "descendants");
        set_vector(L, "position", node->position);
        set_vector(L, "up", script_widen(node->up));
        set_vector(L, "back", script_widen(node->back));
        if (node->has_color) {
            set_vector(L, "color",
                       (nd_point){node->color.red, node->color.green, node->color.blue});
        }
        if (node->corners) {
            lua_pushlstring(L, (const char *)node->corners,
                            3 * sizeof(nd_vec3) * node->triangle_count);
            lua_setfield(L, -2, "corners");
        }
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

// Takes (path, contents, reader), and returns a list of nodes.
static int import_nodes(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    nd_asset asset;
    nd_error error;
    luaL_checktype(L, 3, LUA_TFUNCTION);
    if (!nd_import_asset(path, check_bytes(L, 2), read_file, L, &asset, &error)) {
        return return_failure(L, &error);
    }
    // The call is protected so that the asset is freed even if Lua runs out of memory.
    lua_pushcfunction(L, list_nodes);
    lua_pushlightuserdata(L, &asset);
    bool ok = lua_pcall(L, 1, 1, 0) == LUA_OK;
    nd_asset_free(&asset);
    return ok ? 1 : lua_error(L);
}

// Returns the number of triangle corners in the list of nodes at stack position 1. It writes up to
// `capacity` of them to `corners`, relative to `origin` and scaled.
static size_t gather_corners(lua_State *L, nd_point origin, nd_point scale, nd_vec3 *corners,
                             size_t capacity) {
    size_t count = 0;
    int top = lua_gettop(L);
    for (lua_Integer i = 1; lua_rawgeti(L, 1, i) == LUA_TTABLE; i++, lua_settop(L, top)) {
        lua_getfield(L, -1, "position");
        lua_getfield(L, -2, "corners");
        nd_point offset = script_add_scaled(script_check_vec3(L, -2, "position"), origin, -1);
        nd_file_bytes bytes = check_bytes(L, -1);
        for (size_t k = 0; k < bytes.size / sizeof(nd_vec3); k++, count++) {
            nd_vec3 v;
            memcpy(&v, bytes.start + k * sizeof v, sizeof v);
            if (count < capacity) {
                corners[count] =
                    script_narrow((nd_point){scale.x * (offset.x + v.x), scale.y * (offset.y + v.y),
                                             scale.z * (offset.z + v.z)});
            }
        }
    }
    lua_settop(L, top);
    return count;
}

// Takes (nodes, origin, scale, convex). Returns a hull or a mesh, and the number of triangles that
// were dropped for having no area.
static int shape_from_nodes(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    nd_point origin = script_check_vec3(L, 2, "origin"), scale = script_check_vec3(L, 3, "scale");
    bool convex = lua_toboolean(L, 4), mirrored = scale.x * scale.y * scale.z < 0;
    uint32_t count = (uint32_t)gather_corners(L, origin, scale, NULL, 0);
    nd_vec3 *corners = lua_newuserdatauv(L, count * sizeof *corners, 0);
    uint32_t *indices = lua_newuserdatauv(L, count * sizeof *indices, 0);
    gather_corners(L, origin, scale, corners, count);
    for (uint32_t i = 0; i < count; i++) {
        // A mirroring scale turns the triangles inside out, so reverse the order of each one's
        // corners.
        indices[i] = mirrored ? i - i % 3 + 2 - i % 3 : i;
    }
    script_report_memory(L, (size_t)count / 3 * SCRIPT_TRIANGLE_BYTES);
    script_new_shape(L);
    nd_error error;
    nd_shape *shape = convex ? nd_hull_create(corners, count, &error)
                             : nd_mesh_create(corners, count, indices, count / 3, &error);
    if (!shape) {
        return return_failure(L, &error);
    }
    script_adopt_shape(L, shape, &error);
    lua_pushinteger(L, convex ? 0 : count / 3 - nd_shape_triangles(shape, NULL, 0));
    return 2;
}

// Takes (contents, cell, low, high), and returns a heightfield.
static int import_heightfield(lua_State *L) {
    float cell = script_check_float(L, 2, "cell");
    double low = script_check_float(L, 3, "low"), high = script_check_float(L, 4, "high");
    nd_file_bytes file = check_bytes(L, 1);
    script_new_shape(L);
    nd_image image;
    nd_error error = {ND_ERROR_MEMORY, "out of memory"};
    if (!nd_import_image(file, &image, &error)) {
        return return_failure(L, &error);
    }
    size_t count = (size_t)image.columns * image.rows;
    float *heights = malloc(count * sizeof *heights);
    for (size_t i = 0; heights && i < count; i++) {
        heights[i] = (float)(low + (high - low) * image.samples[i] / UINT16_MAX);
    }
    nd_shape *shape =
        heights ? nd_heightfield_create(image.columns, image.rows, cell, heights, &error) : NULL;
    free(heights);
    free(image.samples);
    return shape ? script_adopt_shape(L, shape, &error) : return_failure(L, &error);
}

void script_open_import(lua_State *L) {
    script_set_functions(
        L,
        (luaL_Reg[]){{"import_nodes", import_nodes}, {"shape_from_nodes", shape_from_nodes}, {0}});
    script_set_native_function(L, "import_heightfield", "load_heightfield", import_heightfield);
}
