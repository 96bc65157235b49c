// Sets a body's `visual`, and carries its animation over from one model to the next.
#include "visual.h"

#include "body_model.h"
#include "functions.h"
#include "shape.h"

// Returns the index that a name has in the file on top of the stack, or ND_MODEL_NONE.
static uint32_t find_name(lua_State *L, script_model_names kind, const char *name) {
    lua_pushstring(L, name);
    uint32_t index = script_find_model_name(L, -2, kind, -1);
    lua_pop(L, 1);
    return index;
}

// Gives `to` each clip and posed node of `from` that its own file, on top of the stack, also has.
static void carry_over(lua_State *L, const nd_animator *from, nd_animator *to) {
    const nd_model *old = from->placed.model;
    for (uint32_t i = 0; i < from->playback.count; i++) {
        nd_playing playing = from->playback.stack[i];
        bool has_all = true;
        for (uint32_t k = 0; k < playing.motion.point_count; k++) {
            uint32_t *clip = &playing.motion.points[k].clip;
            *clip = find_name(L, MODEL_CLIP_NAMES, old->clips[*clip].name);
            has_all &= *clip != ND_MODEL_NONE;
        }
        playing.motion.point_count *= has_all;
        to->playback.stack[to->playback.count++] = playing;
    }
    for (uint32_t i = 0; i < from->posed_count; i++) {
        nd_posed_node posed = from->posed[i];
        posed.target.node = find_name(L, MODEL_NODE_NAMES, old->nodes[posed.target.node].name);
        if (posed.target.node != ND_MODEL_NONE) {
            *nd_insert_posed_node(to, posed.target.node) = posed;
        }
    }
}

// Gives the body at stack position `body` an animator for the model at `model`.
static void set_model(lua_State *L, int body, int model) {
    int top = lua_gettop(L);
    script_animator *old = script_push_animator(L, body);
    if (old && old->model == lua_touserdata(L, model)) {
        lua_settop(L, top);
        return;
    }
    if (old) {
        old->is_shared = true; // So that no finalizer changes it while it is read.
    }
    nd_animator *state = script_new_animator(L, model, old ? old->state->posed_count : 0)->state;
    state->body = ((const script_body *)lua_touserdata(L, body))->handle;
    lua_getiuservalue(L, body, BODY_OWNER);
    state->is_character = script_to_object(L, -1, SCRIPT_CHARACTER) != NULL;
    lua_getiuservalue(L, model, MODEL_FILE);
    if (old) {
        carry_over(L, old->state, state);
    }
    lua_pop(L, 2);
    script_store_animator(L, body);
    lua_settop(L, top);
}

void script_check_visual(lua_State *L, int index) {
    if (!lua_isnil(L, index) && !script_to_object(L, index, SCRIPT_MODEL) &&
        !script_to_object(L, index, SCRIPT_SHAPE)) {
        script_fail_type(L, index, "visual", "a shape or a model");
    }
    if (script_to_object(L, index, SCRIPT_MODEL)) {
        script_check_model(L, index);
    }
    if (script_to_object(L, index, SCRIPT_SHAPE) &&
        nd_heightfield_grid(script_check_shape(L, index, "visual")).heights) {
        script_fail(L, "visual cannot be a heightfield: use a mesh");
    }
}

void script_set_visual(lua_State *L, int body, int visual) {
    body = lua_absindex(L, body);
    visual = lua_absindex(L, visual);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    script_check_visual(L, visual);
    const script_body *object = lua_touserdata(L, body);
    nd_shape *shape =
        script_to_object(L, visual, SCRIPT_SHAPE) ? script_check_shape(L, visual, "visual") : NULL;
    nd_world *world = object->owner->world;
    nd_body_settings settings;
    nd_error error;
    script_check_ok(L, nd_body_get_settings(world, object->handle, &settings, &error), &error);
    if (settings.visual != shape) {
        settings.visual = shape;
        script_check_ok(L, nd_body_set_settings(world, object->handle, &settings, &error), &error);
    }
    if (script_to_object(L, visual, SCRIPT_MODEL)) {
        set_model(L, body, visual);
    } else {
        lua_pushnil(L);
        script_store_animator(L, body);
    }
}

bool script_push_body_model(lua_State *L, int body) {
    bool has_model = script_push_animator(L, body) != NULL;
    if (has_model) {
        lua_getiuservalue(L, -1, ANIMATOR_MODEL);
        lua_remove(L, -2);
    }
    return has_model;
}

bool script_is_same_visual(lua_State *L, int a, int b) {
    if (script_to_object(L, a, SCRIPT_SHAPE) && script_to_object(L, b, SCRIPT_SHAPE)) {
        return nd_shape_describe(script_check_shape(L, a, "visual")).digest ==
               nd_shape_describe(script_check_shape(L, b, "visual")).digest;
    }
    return script_is_same_model(L, a, b);
}

// Takes a world, and returns a list of its bodies that have models, in no particular order.
static int bodies_with_models(lua_State *L) {
    const script_world *world = script_check_world(L, 1);
    lua_settop(L, 1);
    lua_newtable(L);
    lua_getiuservalue(L, 1, WORLD_MODELS);
    lua_Integer count = 0;
    for (lua_pushnil(L); lua_next(L, 3); lua_pop(L, 1)) {
        nd_body body = ((const script_animator *)lua_touserdata(L, -1))->state->body;
        if (nd_body_is_valid(world->world, body)) {
            script_push_body(L, 1, body);
            lua_rawseti(L, 2, ++count);
        }
    }
    lua_settop(L, 2);
    return 1;
}

void script_open_visual(lua_State *L) {
    script_set_functions(L, (luaL_Reg[]){{"bodies_with_models", bodies_with_models}, {0}});
}
