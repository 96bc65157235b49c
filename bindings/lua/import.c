// Turns the contents of files into nodes and shapes, for scripts/nadir/scenery/import.lua. For a
// bad file, each function returns nil and a message.
#include "arguments.h"
#include "functions.h"
#include "lua_memory.h"
#include "models/file_reader.h"
#include "nadir/model.h"
#include "registration.h"
#include "shape.h"
#include "surface.h"
#include "vec3.h"

#include <stdlib.h>
#include <string.h>

static int return_failure(lua_State *L, const nd_error *error) {
    lua_pushnil(L);
    lua_pushstring(L, error->message);
    return 2;
}

static void set_vector(lua_State *L, const char *name, nd_point value) {
    script_push_vec3(L, value);
    lua_setfield(L, -2, name);
}

static void set_flag(lua_State *L, const char *name, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, name);
}

// Pushes a custom property as a plain Lua value. A null is nil.
static void push_property(lua_State *L, const nd_model_property *property) {
    luaL_checkstack(L, 3, "custom properties are nested too deeply");
    lua_Integer whole;
    if (!property || property->kind == ND_JSON_NULL) {
        lua_pushnil(L);
    } else if (property->kind == ND_JSON_BOOLEAN) {
        lua_pushboolean(L, property->number != 0);
    } else if (property->kind == ND_JSON_STRING) {
        lua_pushstring(L, property->string);
    } else if (property->kind != ND_JSON_NUMBER) {
        lua_newtable(L);
        for (uint32_t i = 0; i < property->count; i++) {
            push_property(L, &property->items[i]);
            if (property->kind == ND_JSON_OBJECT) {
                lua_setfield(L, -2, property->items[i].key);
            } else {
                lua_rawseti(L, -2, (lua_Integer)i + 1);
            }
        }
    } else if (lua_numbertointeger(property->number, &whole) && (double)whole == property->number) {
        lua_pushinteger(L, whole);
    } else {
        lua_pushnumber(L, property->number);
    }
}

// Pushes a table with a name, which is left out if it is empty, and custom properties.
static void push_named(lua_State *L, const char *name, const nd_model_property *extras) {
    lua_newtable(L);
    lua_pushstring(L, name[0] ? name : NULL);
    lua_setfield(L, -2, "name");
    push_property(L, extras);
    lua_setfield(L, -2, "extras");
}

// Gives the node's table, on top of the stack, a list of its triangles by material. The list of
// materials is at stack position 2.
static void set_parts(lua_State *L, const nd_model *model, const nd_model_mesh *mesh,
                      const nd_asset_node *node) {
    const nd_vec3 *corners = node->corners;
    bool has_look = false;
    lua_newtable(L);
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const nd_model_primitive *primitive = &model->primitives[mesh->first_primitive + i];
        lua_newtable(L);
        lua_pushlstring(L, (const char *)corners, 3 * sizeof *corners * primitive->triangle_count);
        lua_setfield(L, -2, "corners");
        lua_rawgeti(L, 2, (lua_Integer)primitive->material + 1);
        lua_setfield(L, -2, "material");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
        corners += 3 * (size_t)primitive->triangle_count;
        has_look |= primitive->has_colors || !model->materials[primitive->material].is_default;
    }
    lua_setfield(L, -2, "parts");
    set_flag(L, "has_look", has_look);
}

// Takes an nd_asset as a light userdata, and returns a list of tables that describe its nodes.
static int list_nodes(lua_State *L) {
    const nd_asset *asset = lua_touserdata(L, 1);
    const nd_model *model = asset->model;
    lua_newtable(L);
    for (uint32_t i = 0; i < model->material_count; i++) {
        const nd_model_material *material = &model->materials[i];
        push_named(L, material->name, material->extras);
        set_flag(L, "double_sided", material->double_sided);
        set_flag(L, "is_default", material->is_default);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_newtable(L);
    for (uint32_t i = 0; i < model->node_count; i++) {
        const nd_model_node *source = &model->nodes[i];
        const nd_asset_node *node = &asset->nodes[i];
        push_named(L, source->name, source->extras);
        lua_pushinteger(L, source->descendants);
        lua_setfield(L, -2, "descendants");
        set_flag(L, "is_empty", !node->corners && !source->is_joint && !source->is_camera_or_light);
        set_vector(L, "position", node->position);
        set_vector(L, "up", script_widen(node->up));
        set_vector(L, "back", script_widen(node->back));
        if (node->has_color) {
            set_vector(L, "color",
                       (nd_point){node->color.red, node->color.green, node->color.blue});
        }
        if (node->triangle_count > 0) {
            set_parts(L, model, &model->meshes[source->mesh], node);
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
    if (!nd_import_asset(path, script_check_file_bytes(L, 2), script_read_file, L, &asset,
                         &error)) {
        return return_failure(L, &error);
    }
    // The call is protected so that the asset is freed even if Lua runs out of memory.
    lua_pushcfunction(L, list_nodes);
    lua_pushlightuserdata(L, &asset);
    bool ok = lua_pcall(L, 1, 1, 0) == LUA_OK;
    nd_asset_free(&asset);
    return ok ? 1 : lua_error(L);
}

// The triangles of a shape that is being made. While they are only counted, `capacity` is 0.
typedef struct triangle_soup {
    nd_point origin, scale; // Each corner is made relative to `origin`, and then scaled.
    nd_vec3 *corners;
    nd_surface **surfaces; // NULL, or a surface array that is just below each piece on the stack.
    size_t count, capacity;
} triangle_soup;

// Appends the triangles of the piece at stack position `piece`, or their back sides.
static void add_piece(lua_State *L, int piece, bool is_back, triangle_soup *soup) {
    int top = lua_gettop(L);
    lua_getfield(L, piece, "position");
    lua_getfield(L, piece, "corners");
    lua_getfield(L, piece, "surface");
    nd_point scale = soup->scale,
             offset =
                 script_add_scaled(script_check_vec3(L, top + 1, "position"), soup->origin, -1);
    nd_file_bytes bytes = script_check_file_bytes(L, top + 2);
    size_t first = soup->count;
    soup->count += bytes.size / sizeof(nd_vec3[3]);
    if (!soup->corners || soup->count > soup->capacity || soup->count == first) {
        lua_settop(L, top);
        return;
    }
    for (size_t k = 0; k < 3 * (soup->count - first); k++) {
        nd_vec3 v;
        memcpy(&v, bytes.start + (is_back ? k - k % 3 + 2 - k % 3 : k) * sizeof v, sizeof v);
        soup->corners[3 * first + k] = script_narrow((nd_point){
            scale.x * (offset.x + v.x), scale.y * (offset.y + v.y), scale.z * (offset.z + v.z)});
    }
    if (soup->surfaces) {
        lua_pushvalue(L, piece - 1);
        lua_pushvalue(L, top + 3);
        script_store_surface(L, (uint32_t)first);
        for (size_t i = first + 1; i < soup->count; i++) {
            soup->surfaces[i] = soup->surfaces[first];
        }
    }
    lua_settop(L, top);
}

// Appends the triangles of every piece in the list at stack position 1. Returns whether any piece
// has a surface.
static bool add_pieces(lua_State *L, triangle_soup *soup) {
    int piece = lua_gettop(L) + 1;
    bool has_surfaces = false;
    for (lua_Integer i = 1; lua_rawgeti(L, 1, i) == LUA_TTABLE; i++, lua_settop(L, piece - 1)) {
        has_surfaces |= lua_getfield(L, piece, "surface") != LUA_TNIL;
        add_piece(L, piece, false, soup);
        if (lua_getfield(L, piece, "both_sides") != LUA_TNIL && lua_toboolean(L, -1)) {
            add_piece(L, piece, true, soup);
        }
    }
    lua_settop(L, piece - 1);
    return has_surfaces;
}

// Takes (pieces, origin, scale, convex). Returns a hull or a mesh, and the number of triangles that
// were dropped for having no area.
static int shape_from_pieces(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    triangle_soup soup = {script_check_vec3(L, 2, "origin"), script_check_vec3(L, 3, "scale"),
                          .count = 0};
    bool convex = lua_toboolean(L, 4), mirrored = soup.scale.x * soup.scale.y * soup.scale.z < 0,
         has_surfaces = add_pieces(L, &soup);
    if (soup.count > ND_MAX_MESH_TRIANGLES) {
        lua_pushnil(L);
        lua_pushfstring(L, "it has more than %d triangles", ND_MAX_MESH_TRIANGLES);
        return 2;
    }
    uint32_t count = 3 * (uint32_t)soup.count;
    soup.corners = lua_newuserdatauv(L, count * sizeof *soup.corners, 0);
    uint32_t *indices = lua_newuserdatauv(L, count * sizeof *indices, 0);
    soup.surfaces = has_surfaces ? script_new_surface_array(L, count / 3) : NULL;
    soup.capacity = soup.count;
    soup.count = 0;
    add_pieces(L, &soup);
    if (soup.count != soup.capacity) {
        script_fail(L, "the pieces changed while they were read");
    }
    for (uint32_t i = 0; i < count; i++) {
        // A mirroring scale turns the triangles inside out, so reverse the order of each one's
        // corners.
        indices[i] = mirrored ? i - i % 3 + 2 - i % 3 : i;
    }
    script_report_memory(L, (size_t)count / 3 * SCRIPT_TRIANGLE_BYTES);
    script_new_shape(L);
    nd_error error;
    nd_shape *shape = convex ? nd_hull_create(soup.corners, count, &error)
                             : nd_mesh_create_with_surfaces(soup.corners, count, indices,
                                                            soup.surfaces, count / 3, &error);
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
    nd_file_bytes file = script_check_file_bytes(L, 1);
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
    script_set_functions(L, (luaL_Reg[]){{"import_nodes", import_nodes},
                                         {"shape_from_pieces", shape_from_pieces},
                                         {0}});
    script_set_native_function(L, "import_heightfield", "load_heightfield", import_heightfield);
}
