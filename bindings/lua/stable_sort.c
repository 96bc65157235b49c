// A table.sort that keeps equal items in the order they came in. Lua's own picks its pivots by the
// clock when a large list is going badly, so ties come out differently from run to run.
#include "registration.h"

#include <limits.h>

// On the stack: the list, the comparison or nil, and the two tables that runs are merged between.
enum {
    LIST = 1,
    BEFORE,
    FROM,
    TO
};

// Whether the top value belongs before the one under it.
static bool top_comes_first(lua_State *L) {
    if (lua_isnil(L, BEFORE)) {
        return lua_compare(L, -1, -2, LUA_OPLT);
    }
    lua_pushvalue(L, BEFORE);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -4);
    lua_call(L, 2, 1);
    bool first = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return first;
}

static void merge(lua_State *L, lua_Integer start, lua_Integer middle, lua_Integer end) {
    for (lua_Integer left = start, right = middle, out = start; out < end; out++) {
        bool from_right = left == middle;
        if (left < middle && right < end) {
            lua_rawgeti(L, FROM, left);
            lua_rawgeti(L, FROM, right);
            from_right = top_comes_first(L);
            lua_pop(L, 2);
        }
        lua_rawgeti(L, FROM, from_right ? right++ : left++);
        lua_rawseti(L, TO, out);
    }
}

static int stable_sort(lua_State *L) {
    luaL_checktype(L, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(L, BEFORE)) {
        luaL_checktype(L, BEFORE, LUA_TFUNCTION);
    }
    lua_settop(L, BEFORE);
    lua_Integer count = luaL_len(L, LIST);
    luaL_argcheck(L, count < INT_MAX, LIST, "array too big");
    lua_createtable(L, count > 0 ? (int)count : 0, 0);
    lua_createtable(L, count > 0 ? (int)count : 0, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(L, LIST, i);
        lua_rawseti(L, FROM, i);
    }
    for (lua_Integer run = 1; run < count; run *= 2, lua_rotate(L, FROM, 1)) {
        for (lua_Integer start = 1; start <= count; start += 2 * run) {
            merge(L, start, start + run <= count ? start + run : count + 1,
                  start + 2 * run <= count ? start + 2 * run : count + 1);
        }
    }
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, FROM, i);
        lua_seti(L, LIST, i);
    }
    return 0;
}

void script_open_stable_sort(lua_State *L) {
    lua_getglobal(L, "table");
    lua_pushcfunction(L, stable_sort);
    lua_setfield(L, -2, "sort");
    lua_pop(L, 1);
}
