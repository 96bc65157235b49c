// Replaces `next` and `pairs` with versions that visit a table's keys in the same order in every
// run. sort_key.h gives the order.
#include "heap.h"
#include "key_index.h"
#include "registration.h"
#include "sort_key.h"

#include <stdlib.h>

typedef struct listed_key {
    script_sort_key key;
    lua_Integer position; // The key's index in the unsorted list.
} listed_key;

static int compare_listed(const void *a, const void *b) {
    return script_compare_keys(&((const listed_key *)a)->key, &((const listed_key *)b)->key);
}

// Pushes a sorted list of the keys of the table at stack position `table`.
static void push_sorted_keys(lua_State *L, int table) {
    lua_Integer count = 0;
    lua_newtable(L);
    int list = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_pop(L, 1);
        lua_pushvalue(L, -1);
        lua_rawseti(L, list, ++count);
    }
    listed_key *keys = lua_newuserdatauv(L, (size_t)count * sizeof *keys, 0);
    bool is_sorted = true;
    for (lua_Integer i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        keys[i] = (listed_key){script_make_sort_key(L, -1), i + 1};
        is_sorted = is_sorted && (i == 0 || compare_listed(&keys[i - 1], &keys[i]) < 0);
    }
    if (!is_sorted) {
        qsort(keys, (size_t)count, sizeof *keys, compare_listed);
        lua_createtable(L, (int)count, 0);
        for (lua_Integer i = 0; i < count; i++) {
            lua_rawgeti(L, list, keys[i].position);
            lua_rawseti(L, -2, i + 1);
        }
        lua_replace(L, list);
    }
    lua_settop(L, list);
}

// Advances `*position` in the list at `keys`, to the next key that still has a value in the table.
// It pushes that key and value and returns 2, or at the end pushes nil and returns 1.
static int push_next_entry(lua_State *L, int table, int keys, lua_Integer *position) {
    while (lua_rawgeti(L, keys, ++*position) != LUA_TNIL) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, table) != LUA_TNIL) {
            return 2;
        }
        lua_pop(L, 2);
    }
    return 1;
}

// Implements `next`, whose result depends only on what the table holds now.
static int ordered_next(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    // In a list, the next key is simply the next integer.
    lua_Integer index = lua_isinteger(L, 2) ? lua_tointeger(L, 2) : 0;
    bool is_in_list = lua_isnil(L, 2) || (index > 0 && index < LUA_MAXINTEGER);
    if (is_in_list && lua_rawgeti(L, 1, index + 1) != LUA_TNIL) {
        lua_pushinteger(L, index + 1);
        lua_insert(L, -2);
        return 2;
    }
    return script_push_next_entry(L);
}

// The iterator that `pairs` returns. Its upvalues are the table, the list of its sorted keys, and
// the position reached in that list.
static int pairs_iterator(lua_State *L) {
    lua_Integer position = lua_tointeger(L, lua_upvalueindex(3));
    // If a script calls the iterator itself, with another table or key, it behaves as `next`.
    lua_settop(L, 2);
    lua_rawgeti(L, lua_upvalueindex(2), position);
    if (!lua_rawequal(L, 1, lua_upvalueindex(1)) || !lua_rawequal(L, 2, 3)) {
        return ordered_next(L);
    }
    int results = push_next_entry(L, 1, lua_upvalueindex(2), &position);
    lua_pushinteger(L, results == 2 ? position : 0);
    lua_replace(L, lua_upvalueindex(3));
    return results;
}

static int ordered_pairs(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_call(L, 1, 3);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_pushvalue(L, 1);
    push_sorted_keys(L, 1);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, pairs_iterator, 3);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

// native.inherit_age(new, old): `new` takes the place of `old` in the order of keys.
static int inherit_age(lua_State *L) {
    lua_settop(L, 2);
    uint64_t age = vm_age(L, 2);
    if (age != 0) {
        vm_set_age(L, 1, age);
    }
    return 0;
}

void script_open_ordered_keys(lua_State *L) {
    script_open_sort_keys(L);
    script_open_key_index(L);
    lua_pushcfunction(L, inherit_age);
    lua_setfield(L, -2, "inherit_age");
    lua_register(L, "next", ordered_next);
    lua_register(L, "pairs", ordered_pairs);
}
