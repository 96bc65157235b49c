// Gives each object in a capture the contents of its copy. See state_capture.h.
#include "coroutine_copy.h"
#include "heap.h"
#include "state_capture.h"
#include "table_copy.h"

#include <string.h>

// The positions on the Lua stack during restore_state.
enum {
    CAPTURE = 1,
    COPIES,
    METATABLES,
    OBJECT,
    COPY
};

// Gives OBJECT the metatable that is on top of the stack. The sandbox does not allow finalizers,
// but a script may have added __gc to the metatable after setting it, and setting it again would
// activate that. So __gc is taken out during the call.
static void set_metatable_without_finalizer(lua_State *L) {
    int metatable = lua_gettop(L);
    lua_pushliteral(L, "__gc");
    lua_pushliteral(L, "__gc");
    bool has_finalizer = lua_rawget(L, metatable) != LUA_TNIL;
    if (has_finalizer) {
        lua_pushliteral(L, "__gc");
        lua_pushnil(L);
        lua_rawset(L, metatable);
    }
    lua_pushvalue(L, metatable);
    lua_setmetatable(L, OBJECT);
    if (has_finalizer) {
        lua_rawset(L, metatable);
    }
}

static void restore_table(lua_State *L) {
    const vm_table *table = vm_table_at(L, OBJECT);
    if (!vm_table_matches(table, vm_table_at(L, COPY))) {
        vm_restore_table(L, OBJECT, COPY);
        vm_forget_key_order(L);
    }
    lua_pushvalue(L, OBJECT);
    if (lua_rawget(L, METATABLES) == LUA_TNIL) {
        lua_setmetatable(L, OBJECT);
    } else if (table->metatable != vm_table_at(L, -1)) {
        set_metatable_without_finalizer(L);
    }
}

bool script_upvalues_match(lua_State *L, int function, int copy) {
    const vm_table *list = vm_table_at(L, copy);
    for (int i = 0; lua_getupvalue(L, function, i + 1); i++) {
        const vm_value *now = vm_thread_of(L)->top - 1, *was = &list->array[i];
        bool same = vm_is_identical(now->payload, now->tag, was->payload, was->tag);
        lua_pop(L, 1);
        if (!same) {
            return false;
        }
    }
    return true;
}

static void restore_function(lua_State *L) {
    if (!script_upvalues_match(L, OBJECT, COPY)) {
        int which = 0;
        do {
            lua_rawgeti(L, COPY, ++which);
        } while (lua_setupvalue(L, OBJECT, which));
    }
}

// A coroutine that is asking for the restore, such as a scenario's, is left to go on.
static void restore_coroutine(lua_State *L) {
    lua_State *coroutine = lua_tothread(L, OBJECT);
    const void *copy = lua_touserdata(L, COPY);
    if (!vm_coroutine_is_active(coroutine) && !vm_coroutine_matches(coroutine, copy)) {
        vm_restore_coroutine(L, coroutine, copy);
    }
}

int script_restore_state(lua_State *L) {
    luaL_checktype(L, CAPTURE, LUA_TTABLE);
    lua_settop(L, CAPTURE);
    lua_getfield(L, CAPTURE, "copies");
    lua_getfield(L, CAPTURE, "metatables");
    luaL_argcheck(L, lua_istable(L, COPIES) && lua_istable(L, METATABLES), 1, "not a capture");
    for (lua_pushnil(L); lua_next(L, COPIES); lua_settop(L, OBJECT)) {
        if (lua_istable(L, OBJECT)) {
            restore_table(L);
        } else if (lua_isfunction(L, OBJECT)) {
            restore_function(L);
        } else if (lua_isthread(L, OBJECT)) {
            restore_coroutine(L);
        } else if (lua_type(L, COPY) == LUA_TSTRING) {
            memcpy(lua_touserdata(L, OBJECT), lua_tostring(L, COPY), lua_rawlen(L, COPY));
        }
    }
    return 0;
}
