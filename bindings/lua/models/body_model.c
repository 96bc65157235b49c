// Keeps each body's animator, and copies it when a snapshot shares it.
#include "body_model.h"

#include "character_handle.h"

const script_body *script_check_shown_body(lua_State *L) {
    if (script_to_object(L, 1, SCRIPT_CHARACTER)) {
        script_check_character(L, 1);
        lua_getiuservalue(L, 1, CHARACTER_BODY);
        lua_replace(L, 1);
    }
    return script_check_body(L, 1, "self");
}

// Pushes the WORLD_MODELS of the body at stack position `body`, and returns the body's key in it.
static lua_Integer push_table(lua_State *L, int body) {
    const script_body *object = lua_touserdata(L, body);
    lua_getiuservalue(L, body, OBJECT_WORLD);
    lua_getiuservalue(L, -1, WORLD_MODELS);
    lua_remove(L, -2);
    return (lua_Integer)object->handle.index + 1;
}

void script_store_animator(lua_State *L, int body) {
    lua_Integer key = push_table(L, body);
    lua_insert(L, -2);
    lua_rawseti(L, -2, key);
    lua_pop(L, 1);
}

// A destroyed body's animator stays in the table until another body has its index.
script_animator *script_push_animator(lua_State *L, int body) {
    const script_body *object = lua_touserdata(L, body);
    lua_Integer key = push_table(L, body);
    lua_rawgeti(L, -1, key);
    lua_remove(L, -2);
    script_animator *animator = lua_touserdata(L, -1);
    if (animator && animator->state->body.generation == object->handle.generation &&
        animator->model->file->model) {
        return animator;
    }
    lua_pop(L, 1);
    lua_pushnil(L);
    return NULL;
}

// Pushes the file of the animator at stack position `index`.
static void push_file(lua_State *L, int index) {
    lua_getiuservalue(L, index, ANIMATOR_MODEL);
    lua_getiuservalue(L, -1, MODEL_FILE);
    lua_remove(L, -2);
}

script_animator *script_check_animator(lua_State *L) {
    script_animator *animator = script_push_animator(L, 1);
    if (!animator) {
        script_fail(L, "the body has no model: give it one with visual = nadir.load_model(path)");
    }
    push_file(L, -1);
    return animator;
}

script_animator *script_new_animator(lua_State *L, int model, uint32_t capacity) {
    model = lua_absindex(L, model);
    size_t size = sizeof(script_animator) + sizeof(nd_animator) + capacity * sizeof(nd_posed_node);
    script_animator *animator = lua_newuserdatauv(L, size, ANIMATOR_MODEL);
    *animator = (script_animator){lua_touserdata(L, model), (nd_animator *)(animator + 1),
                                  .capacity = capacity};
    *animator->state = (nd_animator){.placed = animator->model->placed};
    lua_pushvalue(L, model);
    lua_setiuservalue(L, -2, ANIMATOR_MODEL);
    return animator;
}

// Allocating can run a finalizer. The original is marked as shared meanwhile, so that it does not
// outgrow the copy.
script_animator *script_copy_animator(lua_State *L, int index, uint32_t extra) {
    script_animator *original = lua_touserdata(L, index);
    original->is_shared = true;
    lua_getiuservalue(L, index, ANIMATOR_MODEL);
    script_animator *copy = script_new_animator(L, -1, original->state->posed_count + extra);
    lua_remove(L, -2);
    memcpy(copy->state, original->state,
           sizeof(nd_animator) + original->state->posed_count * sizeof(nd_posed_node));
    return copy;
}

nd_animator *script_edit_animator(lua_State *L, int index, uint32_t extra) {
    script_animator *animator = lua_touserdata(L, index);
    if (animator->is_shared || animator->state->posed_count + extra > animator->capacity) {
        animator = script_copy_animator(L, index, extra * (1 + animator->state->posed_count / 2));
        lua_pushvalue(L, -1);
        script_store_animator(L, 1);
        lua_replace(L, index);
    }
    return animator->state;
}

size_t script_share_animators(lua_State *L, int world) {
    size_t bytes = 0;
    lua_getiuservalue(L, world, WORLD_MODELS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        script_animator *animator = lua_touserdata(L, -1);
        bytes += animator->is_shared ? 0 : lua_rawlen(L, -1);
        animator->is_shared = true;
    }
    lua_pop(L, 1);
    return bytes;
}

nd_instant script_instant_of(lua_State *L, const script_world *world) {
    const script_context *context = script_context_of(L);
    return nd_instant_of(world->world, context->read_only ? context->blend : 1);
}

// The address of this is the registry's key for the block of memory.
static const char POSE_MEMORY;

bool script_reserve_pose_memory(lua_State *L, size_t size) {
    bool fits =
        lua_rawgetp(L, LUA_REGISTRYINDEX, &POSE_MEMORY) != LUA_TNIL && lua_rawlen(L, -1) >= size;
    lua_pop(L, 1);
    if (!fits) {
        lua_newuserdatauv(L, size + size / 2, 0);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &POSE_MEMORY);
    }
    return fits;
}

void *script_push_pose_memory(lua_State *L, size_t size) {
    script_reserve_pose_memory(L, size);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &POSE_MEMORY);
    return lua_touserdata(L, -1);
}
