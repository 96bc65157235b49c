// Checking worlds and bodies.
#include "handles.h"

#include "names.h"
#include "rebuilding.h"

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
        const char *how = body->owner->destroyed ? " with its world" : "";
        if (lua_getiuservalue(L, index, OBJECT_NAME) == LUA_TSTRING) {
            script_fail(L, "the body '%s' has been destroyed%s (check .valid first)",
                        lua_tostring(L, -1), how);
        }
        script_fail(L, "the body has been destroyed%s (check .valid first)", how);
    }
    return body;
}

nd_pose script_body_pose(lua_State *L, const script_body *body) {
    const script_context *context = script_context_of(L);
    nd_pose pose;
    nd_error error;
    script_check_ok(L,
                    nd_body_get_blended_pose(body->owner->world, body->handle,
                                             context->read_only ? context->blend : 1, &pose,
                                             &error),
                    &error);
    script_use_declared_pose(L, body, false, &pose);
    return pose;
}

void script_push_body(lua_State *L, int world, nd_body handle) {
    lua_getiuservalue(L, world, WORLD_BODIES);
    lua_rawgeti(L, -1, handle.generation == 0 ? 0 : (lua_Integer)handle.index + 1);
    lua_remove(L, -2);
}

bool script_delegate_creation(lua_State *L, const script_world *world, const char *kind) {
    if (world->stepping || !lua_istable(L, 2)) {
        return false;
    }
    if (lua_getiuservalue(L, 1, WORLD_ON_CREATE) != LUA_TFUNCTION) {
        lua_pop(L, 1);
        return false;
    }
    lua_pushstring(L, kind);
    lua_pushvalue(L, 2);
    bool mounted = script_to_object(L, 5, SCRIPT_BODY);
    if (mounted) {
        lua_pushvalue(L, 5);
    }
    lua_call(L, 2 + mounted, 1);
    return true;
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

void script_enrol(lua_State *L) {
    const script_joint *joint = script_to_object(L, -1, SCRIPT_JOINT);
    const script_body *body = lua_touserdata(L, -1);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, OBJECT_WORLD);
    lua_pushvalue(L, -2);
    lua_setiuservalue(L, -2, OBJECT_NAME);
    lua_getiuservalue(L, 1, joint ? WORLD_JOINTS : WORLD_BODIES);
    lua_pushvalue(L, -2);
    if (!script_try_rawseti(L,
                            (lua_Integer)(joint ? joint->handle.index : body->handle.index) + 1)) {
        if (joint) {
            nd_joint_destroy(joint->owner->world, joint->handle, NULL);
        } else {
            nd_body_destroy(body->owner->world, body->handle, NULL);
        }
        lua_error(L);
    }
    lua_pop(L, 1);
}

void script_get_user_value(lua_State *L, int which) {
    if (!script_to_object(L, 1, SCRIPT_JOINT)) {
        script_check_self(L, SCRIPT_BODY);
    }
    lua_getiuservalue(L, 1, which);
}

void script_push_description(lua_State *L, const char *kind, uint32_t generation, bool valid) {
    const char *fate = valid ? "" : " (destroyed)";
    if (lua_getiuservalue(L, 1, OBJECT_NAME) == LUA_TSTRING) {
        lua_pushfstring(L, "%s '%s'%s", kind, lua_tostring(L, -1), fate);
    } else {
        lua_pushfstring(L, "%s %I%s", kind, (lua_Integer)generation, fate);
    }
}
