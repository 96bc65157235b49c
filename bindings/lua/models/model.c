// Makes a model from a file and the options of `nadir.load_model`, and defines its properties.
#include "model.h"

#include "arguments.h"
#include "decimal.h"
#include "functions.h"
#include "name_suggestions.h"
#include "quat.h"

#include <math.h>

// The default rotation. A half turn about Y takes glTF's front, +Z, to our forward, -Z.
#define HALF_TURN ((nd_quat){0, 1, 0, 0})

// The range of a scale's size. A model's matrices then keep their precision.
#define MIN_SCALE 1e-6
#define MAX_SCALE 1e6

const script_model *script_check_model(lua_State *L, int index) {
    const script_model *model = script_check_object(L, index, SCRIPT_MODEL, "the model");
    if (!model->file->model) {
        script_fail(L, "the model has been collected");
    }
    return model;
}

static bool is_same_vector(nd_vec3 a, nd_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool script_is_same_model(lua_State *L, int a, int b) {
    const script_model *first = script_to_object(L, a, SCRIPT_MODEL),
                       *second = script_to_object(L, b, SCRIPT_MODEL);
    if (!first || !second) {
        return lua_isnil(L, a) && lua_isnil(L, b);
    }
    nd_quat p = first->placed.rotation, q = second->placed.rotation;
    return first->file == second->file && first->first_node == second->first_node &&
           first->node_count == second->node_count && first->is_tinted == second->is_tinted &&
           first->tinted_material == second->tinted_material &&
           is_same_vector(first->placed.scale, second->placed.scale) &&
           is_same_vector(first->placed.offset, second->placed.offset) && p.x == q.x &&
           p.y == q.y && p.z == q.z && p.w == q.w;
}

// Converts a point of the model to the body's frame.
static nd_point place_point(const nd_placed_model *placed, nd_point p) {
    nd_point scaled = {p.x * placed->scale.x, p.y * placed->scale.y, p.z * placed->scale.z};
    return script_add_scaled(script_rotate(placed->rotation, scaled, false),
                             script_widen(placed->offset), 1);
}

static nd_vec3 check_scale(lua_State *L, int index) {
    double uniform = lua_type(L, index) == LUA_TNUMBER ? script_check_number(L, index, "scale") : 0;
    nd_point scale = lua_type(L, index) == LUA_TNUMBER ? (nd_point){uniform, uniform, uniform}
                                                       : script_check_vec3(L, index, "scale");
    nd_point size = {fabs(scale.x), fabs(scale.y), fabs(scale.z)};
    if (fmin(size.x, fmin(size.y, size.z)) < MIN_SCALE ||
        fmax(size.x, fmax(size.y, size.z)) > MAX_SCALE) {
        script_fail(L, "scale must be from %g to %g on each axis, or the negative of that",
                    MIN_SCALE, MAX_SCALE);
    }
    return script_narrow(scale);
}

// Reads the options `node` and `children`, and puts the node's origin at the model's.
static void select_nodes(lua_State *L, script_model *model) {
    const nd_model *file = model->placed.model;
    model->node_count = file->node_count;
    if (!script_get_field(L, 2, "node")) {
        return;
    }
    model->first_node = lua_isinteger(L, -1)
                            ? (uint32_t)script_check_integer(L, -1, "node", 1, file->node_count) - 1
                            : script_check_model_name(L, 1, MODEL_NODE_NAMES, -1);
    const nd_model_node *node = &file->nodes[model->first_node];
    bool has_children = !script_get_field(L, 2, "children") || lua_toboolean(L, -1);
    model->node_count = 1 + (has_children ? node->descendants : 0);
    const float *origin = node->rest.m + 12;
    model->placed.offset =
        script_narrow(place_point(&model->placed, (nd_point){-origin[0], -origin[1], -origin[2]}));
}

// Whether the file says nothing about the colour of the model's nodes, as an STL file does not.
static bool is_colorless(const script_model *model) {
    const nd_model *file = model->placed.model;
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t mesh = file->nodes[model->first_node + i].mesh;
        for (uint32_t k = 0; mesh != ND_MODEL_NONE && k < file->meshes[mesh].primitive_count; k++) {
            const nd_model_primitive *part =
                &file->primitives[file->meshes[mesh].first_primitive + k];
            if (part->colors || !file->materials[part->material].is_default) {
                return false;
            }
        }
    }
    return true;
}

// Reads the option `tint`, which is a boolean or the name of a material.
static void select_tint(lua_State *L, script_model *model) {
    if (!script_get_field(L, 2, "tint")) {
        model->is_tinted = is_colorless(model);
        return;
    }
    model->is_tinted = lua_toboolean(L, -1);
    if (lua_isboolean(L, -1)) {
        return;
    }
    int index = lua_gettop(L);
    const char *name = script_check_string(L, index, "tint");
    const nd_model *file = model->placed.model;
    const char **names = lua_newuserdatauv(L, (file->material_count + 1) * sizeof(char *), 0);
    for (uint32_t i = file->material_count; i-- > 0;) {
        names[i] = file->materials[i].name;
        model->tinted_material = strcmp(names[i], name) == 0 ? i + 1 : model->tinted_material;
    }
    names[file->material_count] = NULL;
    if (model->tinted_material == 0) {
        script_fail_unknown_name(L, "material", index, names);
    }
}

// Takes (file, options), and returns a model.
static int place_model(lua_State *L) {
    script_model model = {
        .placed = {script_check_model_file(L, 1), .scale = {1, 1, 1}, .rotation = HALF_TURN},
        .file = lua_touserdata(L, 1),
    };
    luaL_checktype(L, 2, LUA_TTABLE);
    if (script_get_field(L, 2, "scale")) {
        model.placed.scale = check_scale(L, lua_gettop(L));
    }
    if (script_get_field(L, 2, "rotation")) {
        model.placed.rotation = script_check_quat(L, -1, "rotation");
    }
    select_nodes(L, &model);
    select_tint(L, &model);
    if (script_get_field(L, 2, "position")) {
        nd_point position = script_check_vec3(L, -1, "position");
        if (script_dot(position, position) > ND_MAX_SIZE * ND_MAX_SIZE) {
            script_fail(L, "position must be within %g m of the body", ND_MAX_SIZE);
        }
        model.placed.offset =
            script_narrow(script_add_scaled(position, script_widen(model.placed.offset), 1));
    }
    *(script_model *)script_new_object(L, SCRIPT_MODEL, sizeof model, MODEL_FILE) = model;
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, MODEL_FILE);
    return 1;
}

// Pushes a corner of the bounding box: the highest if `sign` is 1, and the lowest if it is -1.
static void get_corner(lua_State *L, int sign) {
    const script_model *model = script_check_model(L, 1);
    nd_point most = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < model->node_count; i++) {
        const nd_model_node *node = &model->placed.model->nodes[model->first_node + i];
        for (int corner = 0; corner < 8 && node->low.x <= node->high.x; corner++) {
            nd_point p =
                place_point(&model->placed, (nd_point){(corner & 1 ? node->high : node->low).x,
                                                       (corner & 2 ? node->high : node->low).y,
                                                       (corner & 4 ? node->high : node->low).z});
            most = (nd_point){fmax(most.x, sign * p.x), fmax(most.y, sign * p.y),
                              fmax(most.z, sign * p.z)};
        }
    }
    nd_point corner = most.x > -INFINITY ? script_add_scaled((nd_point){0, 0, 0}, most, sign)
                                         : script_widen(model->placed.offset);
    script_push_vec3(L, script_vec3_as_decimal(script_narrow(corner)));
}

// Pushes a list of the clips' names. Indexing it with a name gives that clip's length, through a
// metatable, so that `pairs` sees only the list.
static void get_clips(lua_State *L, int tag) {
    (void)tag;
    const nd_model *file = script_check_model(L, 1)->placed.model;
    lua_createtable(L, (int)file->clip_count, 0);
    lua_newtable(L);
    lua_newtable(L);
    for (uint32_t i = file->clip_count; i-- > 0;) {
        lua_pushstring(L, file->clips[i].name);
        lua_rawseti(L, -4, (lua_Integer)i + 1);
        lua_pushnumber(L, script_float_as_decimal(file->clips[i].duration));
        lua_setfield(L, -2, file->clips[i].name);
    }
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}

static void get_nodes(lua_State *L, int tag) {
    (void)tag;
    const script_model *model = script_check_model(L, 1);
    lua_newtable(L);
    for (uint32_t i = 0, count = 0; i < model->node_count; i++) {
        const char *name = model->placed.model->nodes[model->first_node + i].name;
        if (name[0]) {
            lua_pushstring(L, name);
            lua_rawseti(L, -2, ++count);
        }
    }
}

static int model_equals(lua_State *L) {
    lua_pushboolean(L, script_is_same_model(L, 1, 2));
    return 1;
}

// An address would differ from run to run, so the description has none.
static int model_tostring(lua_State *L) {
    const script_model *model = script_check_model(L, 1);
    lua_pushfstring(L, "model (nodes: %d, clips: %d)", (int)model->node_count,
                    (int)model->placed.model->clip_count);
    return 1;
}

void script_open_model(lua_State *L) {
    static const script_property properties[] = {
        {"min", get_corner, NULL, -1},
        {"max", get_corner, NULL, 1},
        {"clips", get_clips, NULL, 0},
        {"nodes", get_nodes, NULL, 0},
        {0},
    };
    static const luaL_Reg metamethods[] = {
        {"__eq", model_equals}, {"__tostring", model_tostring}, {0}};
    script_define_class(L, SCRIPT_MODEL,
                        &(script_class){"model", NULL, metamethods, .properties = properties});
    script_set_native_function(L, "place_model", "load_model", place_model);
}
