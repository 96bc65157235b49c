// The public functions with which a host adds, finds, moves and removes bodies.
#include "entry.h"
#include "values.h"
#include "vec3.h"

// The size of nd_play_body_def in the first release that had it.
#define FIRST_DEF_SIZE (offsetof(nd_play_body_def, fields) + sizeof(nd_value *))

static nd_value body_value(nd_body body) {
    return (nd_value){.type = ND_VALUE_BODY, .body = body};
}

// NULL stands for the origin, and the identity.
static nd_value position_of(const nd_pose *pose) {
    return (nd_value){.type = ND_VALUE_VECTOR, .vector = pose ? pose->position : (nd_point){0}};
}

static nd_value rotation_of(const nd_pose *pose) {
    return (nd_value){.type = ND_VALUE_ROTATION, .rotation = pose ? pose->rotation : (nd_quat){0}};
}

// Pushes a list with room for `count` items of one of the host's arrays.
static void push_list(lua_State *L, const char *name, const void *array, uint64_t count,
                      uint64_t limit) {
    if (count > limit || (count > 0 && !array)) {
        luaL_error(L, "add_body: %s must be an array of at most %I items", name,
                   (lua_Integer)limit);
    }
    lua_createtable(L, (int)count, 0);
}

static void push_vertices(lua_State *L, const nd_play_body_def *def, uint64_t limit) {
    push_list(L, "vertices", def->vertices, def->vertex_count, limit);
    for (uint32_t i = 0; i < def->vertex_count; i++) {
        script_push_vec3(L, script_widen(def->vertices[i]));
        lua_rawseti(L, -2, i + 1);
    }
}

static void push_mesh(lua_State *L, const nd_play_body_def *def) {
    const uint64_t limit = 3 * (uint64_t)ND_MAX_MESH_TRIANGLES;
    lua_newtable(L);
    push_vertices(L, def, limit);
    lua_setfield(L, -2, "vertices");
    push_list(L, "indices", def->indices, 3 * (uint64_t)def->triangle_count, limit);
    for (uint32_t i = 0; i < 3 * def->triangle_count; i++) {
        if (def->indices[i] >= def->vertex_count) {
            luaL_error(L, "add_body: indices[%I] is %I, and there are only %I vertices",
                       (lua_Integer)i, (lua_Integer)def->indices[i],
                       (lua_Integer)def->vertex_count);
        }
        lua_pushinteger(L, (lua_Integer)def->indices[i] + 1);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "triangles");
}

static void push_heightfield(lua_State *L, const nd_play_body_def *def) {
    lua_newtable(L);
    lua_pushinteger(L, def->columns);
    lua_setfield(L, -2, "columns");
    lua_pushinteger(L, def->rows);
    lua_setfield(L, -2, "rows");
    lua_pushnumber(L, def->cell);
    lua_setfield(L, -2, "cell");
    push_list(L, "heights", def->heights, (uint64_t)def->columns * def->rows,
              (uint64_t)ND_MAX_HEIGHTFIELD_SIDE * ND_MAX_HEIGHTFIELD_SIDE);
    for (uint32_t i = 0; i < def->columns * def->rows; i++) {
        lua_pushnumber(L, def->heights[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "heights");
}

// Pushes the name of the function of `nadir` that makes the shape, and then its arguments.
static void push_shape(lua_State *L, const nd_play_body_def *def) {
    switch (def->shape) {
    case ND_SHAPE_SPHERE:
        lua_pushliteral(L, "sphere");
        lua_pushnumber(L, def->radius);
        break;
    case ND_SHAPE_CAPSULE:
    case ND_SHAPE_CYLINDER:
        lua_pushstring(L, def->shape == ND_SHAPE_CAPSULE ? "capsule" : "cylinder");
        lua_pushnumber(L, def->radius);
        lua_pushnumber(L, def->height);
        break;
    case ND_SHAPE_BOX:
        lua_pushliteral(L, "box");
        script_push_vec3(L, script_widen(def->box_size));
        break;
    case ND_SHAPE_HULL:
        lua_pushliteral(L, "hull");
        push_vertices(L, def, ND_MAX_HULL_POINTS);
        break;
    case ND_SHAPE_MESH:
        lua_pushliteral(L, "mesh");
        push_mesh(L, def);
        break;
    case ND_SHAPE_HEIGHTFIELD:
        lua_pushliteral(L, "heightfield");
        push_heightfield(L, def);
        break;
    default:
        luaL_error(L, "add_body: the shape must be a sphere, capsule, box, hull, cylinder, mesh or "
                      "heightfield. Make a compound with nd_play_call");
    }
}

typedef struct addition {
    nd_play_body_def def;
    nd_value result;
} addition;

static void add_body(lua_State *L, void *argument) {
    static const char *const types[] = {"static", "kinematic", "dynamic"};
    addition *added = argument;
    const nd_play_body_def *def = &added->def;
    if ((unsigned)def->type > ND_BODY_DYNAMIC) {
        luaL_error(L, "add_body: %d is not a type of body", (int)def->type);
    }
    const nd_value arguments[] = {play_string(types[def->type]), play_string(def->name),
                                  position_of(&def->pose), rotation_of(&def->pose),
                                  play_or_nil(def->fields)};
    play_push_method(L, "add_body");
    for (size_t i = 0; i < sizeof arguments / sizeof *arguments; i++) {
        play_push_value(L, &arguments[i]);
    }
    push_shape(L, def);
    lua_call(L, lua_gettop(L) - 1, 1);
    play_give_result(L, &added->result);
}

// Passes on the body that a call has returned, if the host wants it.
static bool give_body(const nd_value *result, nd_body *body) {
    if (body) {
        *body = result->body;
    }
    return true;
}

bool nd_play_add_body(nd_play *play, const nd_play_body_def *def, nd_body *body) {
    addition added;
    nd_error error;
    if (!play_read_sized(&added.def, sizeof *def, def, FIRST_DEF_SIZE, "nd_play_body_def",
                         &error)) {
        return play_fail(play, "%s", error.message);
    }
    return play_run(play, add_body, &added) && give_body(&added.result, body);
}

bool nd_play_spawn(nd_play *play, const char *class_name, const nd_pose *pose, int32_t player,
                   const nd_value *options, nd_body *body) {
    nd_value result;
    return PLAY_INVOKE(play, "spawn", &result, play_string(class_name), position_of(pose),
                       rotation_of(pose), play_integer(player), play_or_nil(options)) &&
           give_body(&result, body);
}

bool nd_play_find(nd_play *play, const char *name, nd_body *body) {
    nd_value result;
    return PLAY_INVOKE(play, "find", &result, play_string(name)) && give_body(&result, body);
}

bool nd_play_move_body(nd_play *play, nd_body body, const nd_pose *pose) {
    return PLAY_INVOKE(play, "move_body", NULL, body_value(body), position_of(pose),
                       rotation_of(pose));
}

bool nd_play_remove_body(nd_play *play, nd_body body) {
    return PLAY_INVOKE(play, "remove_body", NULL, body_value(body));
}

bool nd_play_set_user_data(nd_play *play, nd_body body, void *user_data) {
    if (!play->world) {
        return play_fail(play, "no level is open");
    }
    nd_error error;
    nd_allocator outer = nd_thread_allocator;
    nd_thread_allocator = (nd_allocator){play->def.allocate, play->def.context};
    bool ok = nd_body_set_user_data(play->world, body, user_data, &error);
    nd_thread_allocator = outer;
    return ok || play_fail(play, "%s", error.message);
}
