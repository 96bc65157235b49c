// Imports a model's file, and finds its clips and nodes by name.
#include "model_file.h"

#include "file_reader.h"
#include "functions.h"
#include "lua_memory.h"
#include "name_suggestions.h"

// A rough size of a vertex, with its share of the indices. It is for script_report_memory.
#define VERTEX_BYTES 64

const nd_model *script_check_model_file(lua_State *L, int index) {
    const script_model_file *file = script_check_object(L, index, SCRIPT_MODEL_FILE, "file");
    if (!file->model) {
        script_fail(L, "the model has been collected");
    }
    return file->model;
}

static uint32_t count_names(const nd_model *model, script_model_names kind) {
    return kind == MODEL_CLIP_NAMES ? model->clip_count : model->node_count;
}

static const char *name_at(const nd_model *model, script_model_names kind, uint32_t index) {
    return kind == MODEL_CLIP_NAMES ? model->clips[index].name : model->nodes[index].name;
}

// A file has a user value for each kind of name: a table of indices that is made on first use.
uint32_t script_find_model_name(lua_State *L, int file, script_model_names kind, int name) {
    file = lua_absindex(L, file);
    name = lua_absindex(L, name);
    if (lua_getiuservalue(L, file, (int)kind) == LUA_TNIL) {
        const nd_model *model = script_check_model_file(L, file);
        lua_pop(L, 1);
        lua_newtable(L);
        for (uint32_t i = count_names(model, kind); i-- > 0;) {
            lua_pushinteger(L, i);
            lua_setfield(L, -2, name_at(model, kind, i));
        }
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, file, (int)kind);
    }
    lua_pushvalue(L, name);
    uint32_t index = lua_rawget(L, -2) == LUA_TNIL ? ND_MODEL_NONE : (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return index;
}

uint32_t script_check_model_name(lua_State *L, int file, script_model_names kind, int name) {
    const char *word = kind == MODEL_CLIP_NAMES ? "clip" : "node";
    name = lua_absindex(L, name);
    if (lua_type(L, name) != LUA_TSTRING) {
        script_fail(L, "the %s must be a name, got %s", word, script_type_name(L, name));
    }
    uint32_t index = script_find_model_name(L, file, kind, name);
    if (index != ND_MODEL_NONE) {
        return index;
    }
    const nd_model *model = script_check_model_file(L, file);
    size_t count = 0;
    const char **names = lua_newuserdatauv(L, (count_names(model, kind) + 1) * sizeof(char *), 0);
    for (uint32_t i = 0; i < count_names(model, kind); i++) {
        names[count] = name_at(model, kind, i);
        count += names[count][0] != '\0';
    }
    names[count] = NULL;
    if (count == 0) {
        script_fail(L, "unknown %s '%s': the model has no named %ss", word, lua_tostring(L, name),
                    word);
    }
    script_fail_unknown_name(L, word, name, names);
}

static size_t estimate_bytes(const nd_model *model) {
    size_t bytes = model->node_count * sizeof *model->nodes;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        bytes += (size_t)model->primitives[i].vertex_count * VERTEX_BYTES;
    }
    for (uint32_t i = 0; i < model->image_count; i++) {
        bytes += model->images[i].file.size;
    }
    return bytes;
}

// Takes (path, contents, reader), and returns a file, or nil and a message.
static int import_model(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    nd_file_bytes contents = script_check_file_bytes(L, 2);
    luaL_checktype(L, 3, LUA_TFUNCTION);
    script_model_file *file =
        script_new_object(L, SCRIPT_MODEL_FILE, sizeof *file, MODEL_NODE_NAMES);
    file->model = NULL;
    nd_error error;
    file->model = nd_import_model(path, contents, script_read_file, L, &error);
    if (!file->model) {
        lua_pushnil(L);
        lua_pushstring(L, error.message);
        return 2;
    }
    script_report_memory(L, estimate_bytes(file->model));
    return 1;
}

static int collect(lua_State *L) {
    script_model_file *file = script_check_self(L, SCRIPT_MODEL_FILE);
    nd_model_release(file->model);
    file->model = NULL;
    return 0;
}

void script_open_model_file(lua_State *L) {
    script_define_class(
        L, SCRIPT_MODEL_FILE,
        &(script_class){"model file", .metamethods = (luaL_Reg[]){{"__gc", collect}, {0}}});
    script_set_functions(L, (luaL_Reg[]){{"import_model", import_model}, {0}});
}
