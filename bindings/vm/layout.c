// Tests layout.h against the Lua that is linked, by making objects whose insides are known.
#include "quick_reads.h"

#include <lauxlib.h>

// It is called with a to-be-closed value and a function that yields. It stops with the first as its
// to-be-closed variable, and with `shared` as an open upvalue.
static const char probe[] = "local closable, yield = ... "
                            "local closed <close>, shared = closable, 42 "
                            "yield(function() return shared end)";

static int yield_all(lua_State *L) {
    return lua_yield(L, lua_gettop(L));
}

// Leaves a table on the stack that can be a to-be-closed variable.
static bool table_is_as_described(lua_State *L) {
    lua_createtable(L, 3, 1);
    lua_pushinteger(L, 7);
    lua_rawseti(L, -2, 3);
    lua_pushcfunction(L, yield_all);
    lua_setfield(L, -2, "__close");
    lua_pushvalue(L, -1);
    lua_setmetatable(L, -2);
    const vm_table *table = vm_table_at(L, -1);
    return table->metatable == table && vm_array_size(table) == 3 && vm_node_count(table) == 1 &&
           table->array[2].payload.integer == 7 && table->nodes->value.function == yield_all &&
           table->nodes->key_tag == (LUA_TSTRING | VM_COLLECTABLE) && table->nodes->next == 0;
}

// Reads that table from the top of the stack, and leaves the stack as it was.
static bool small_objects_are_as_described(lua_State *L) {
    const vm_table *table = vm_table_at(L, -1);
    bool same = true;
    for (int user_values = 0; user_values <= 2; user_values++, lua_pop(L, 1)) {
        const void *memory = lua_newuserdatauv(L, 5, user_values);
        vm_userdata *userdata = vm_value_at(L, -1)->payload.pointer;
        same &= vm_memory_of(userdata) == memory && userdata->size == 5 && !userdata->metatable;
    }
    lua_pushnumber(L, 0.5);
    lua_pushcclosure(L, yield_all, 1);
    const vm_c_closure *closure = lua_topointer(L, -1);
    lua_pushliteral(L, "__close");
    const vm_string *key = vm_value_at(L, -1)->payload.pointer;
    same &= closure->function == yield_all && closure->upvalues[0].tag == VM_FLOAT_TAG &&
            key->short_length == 7 && vm_find_short_key(table, key) == table->nodes;
    lua_pop(L, 2);
    return same;
}

// Takes that table from the top of the stack.
static bool coroutine_is_as_described(lua_State *L) {
    const vm_table *closable = vm_table_at(L, -1);
    lua_State *coroutine = lua_newthread(L);
    if (luaL_loadstring(L, probe) != LUA_OK) {
        lua_error(L);
    }
    lua_pushvalue(L, -3);
    lua_pushcfunction(L, yield_all);
    lua_xmove(L, coroutine, 3);
    int results;
    if (lua_resume(coroutine, L, 2, &results) != LUA_YIELD) {
        lua_xmove(coroutine, L, 1);
        lua_error(L);
    }
    // Each pointer is followed only after the members around it have been found in their places.
    const vm_thread *thread = vm_thread_of(coroutine);
    return thread->status == LUA_YIELD && thread->allows_hook == 1 && thread->error_handler == 0 &&
           thread->global_state == vm_thread_of(L)->global_state &&
           thread->base_frame.function == thread->stack && thread->next_with_upvalues != thread &&
           thread->frame->previous->previous == &thread->base_frame &&
           thread->frame->function->payload.function == yield_all &&
           thread->frame->state.wanted_results == 0 && thread->top == thread->frame->function + 2 &&
           thread->last_to_close->payload.pointer == closable &&
           thread->last_to_close - thread->last_to_close->close_link == thread->stack &&
           thread->open_upvalues->link == &thread->open_upvalues &&
           thread->open_upvalues->location->payload.integer == 42;
}

void vm_check_layout(lua_State *L) {
    int top = lua_gettop(L);
    if (!table_is_as_described(L) || !small_objects_are_as_described(L) ||
        !coroutine_is_as_described(L)) {
        luaL_error(L,
                   "Nadir cannot run in this build of %s: it needs a standard "
                   "build of Lua 5.4.3 or a later 5.4",
                   LUA_RELEASE);
    }
    lua_settop(L, top);
}
