// Checks the userdata of worlds, bodies and joints, and keeps each world's tables of their Lua
// values.
#include "handles.h"

#include "lua_memory.h"

script_world *script_check_world(lua_State *L, int index) {
    script_world *world = index == 1 ? script_check_self(L, SCRIPT_WORLD)
                                     : script_check_object(L, index, SCRIPT_WORLD, "world");
    if (world->destroyed) {
        script_fail(L, "the world has been destroyed");
    }
    return world;
}

script_world *script_check_idle_world(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    if (world->stepping) {
        script_fail(L, "cannot be called from a step function or event handler, in the middle of "
                       "the world's own tick");
    }
    return world;
}

bool script_body_is_valid(const script_body *body) {
    return !body->owner->destroyed && nd_body_is_valid(body->owner->world, body->handle);
}

script_body *script_check_body(lua_State *L, int index, const char *name) {
    script_body *body = index == 1 ? script_check_self(L, SCRIPT_BODY)
                                   : script_check_object(L, index, SCRIPT_BODY, name);
    if (!script_body_is_valid(body)) {
        const char *suffix = body->owner->destroyed ? " with its world" : "";
        if (lua_getiuservalue(L, index, OBJECT_NAME) == LUA_TSTRING) {
            script_fail(L, "the body '%s' has been destroyed%s (check .valid first)",
                        lua_tostring(L, -1), suffix);
        }
        script_fail(L, "the body has been destroyed%s (check .valid first)", suffix);
    }
    return body;
}

void script_push_body(lua_State *L, int world, nd_body handle) {
    lua_getiuservalue(L, world, WORLD_BODIES);
    lua_rawgeti(L, -1, handle.generation == 0 ? 0 : (lua_Integer)handle.index + 1);
    lua_remove(L, -2);
}

void script_clear_find_cache(lua_State *L, int world) {
    world = lua_absindex(L, world);
    lua_newtable(L);
    lua_setiuservalue(L, world, WORLD_FIND_CACHE);
}

bool script_joint_is_valid(const script_joint *joint) {
    nd_joint_def def;
    return !joint->owner->destroyed &&
           nd_joint_get_def(joint->owner->world, joint->handle, &def, NULL);
}

nd_body script_check_body_in_world(lua_State *L, const script_world *world, const char *name) {
    int top = lua_gettop(L);
    if (lua_istable(L, top) || script_to_object(L, top, SCRIPT_CHARACTER)) {
        lua_getfield(L, top, "body");
    }
    const script_body *body = script_check_body(L, lua_gettop(L), name);
    if (body->owner != world) {
        script_fail(L, "%s must not belong to another world", name);
    }
    lua_settop(L, top);
    return body->handle;
}

// Sets the user values of the new object on top of the stack, and stores it in one of its world's
// tables. If memory runs out, it returns false with the error on top of the stack.
static bool try_register(lua_State *L, int world_table, uint32_t handle_index) {
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, OBJECT_WORLD);
    lua_pushvalue(L, -2);
    lua_setiuservalue(L, -2, OBJECT_NAME);
    lua_getiuservalue(L, 1, world_table);
    lua_pushvalue(L, -2);
    if (!script_try_rawseti(L, (lua_Integer)handle_index + 1)) {
        return false;
    }
    lua_pop(L, 1);
    return true;
}

void script_register_body(lua_State *L) {
    const script_body *body = lua_touserdata(L, -1);
    if (!try_register(L, WORLD_BODIES, body->handle.index)) {
        nd_body_destroy(body->owner->world, body->handle, NULL);
        lua_error(L);
    }
}

void script_register_joint(lua_State *L) {
    const script_joint *joint = lua_touserdata(L, -1);
    if (!try_register(L, WORLD_JOINTS, joint->handle.index)) {
        nd_joint_destroy(joint->owner->world, joint->handle, NULL);
        lua_error(L);
    }
}

void script_get_user_value(lua_State *L, int which) {
    if (!script_to_object(L, 1, SCRIPT_JOINT)) {
        script_check_self(L, SCRIPT_BODY);
    }
    lua_getiuservalue(L, 1, which);
}

void script_push_description(lua_State *L, const char *kind, uint32_t generation, bool valid) {
    const char *suffix = valid ? "" : " (destroyed)";
    if (lua_getiuservalue(L, 1, OBJECT_NAME) == LUA_TSTRING) {
        lua_pushfstring(L, "%s '%s'%s", kind, lua_tostring(L, -1), suffix);
    } else {
        lua_pushfstring(L, "%s %I%s", kind, (lua_Integer)generation, suffix);
    }
}
