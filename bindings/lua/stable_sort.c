// Replaces `table.sort` with a stable sort: a bottom-up merge sort. Lua's own quicksort picks
// pivots from the clock when a large list partitions badly, so equal items end up in another order
// in each run.
#include "registration.h"

#include <limits.h>

// The positions on the Lua stack during a sort.
enum {
    LIST = 1,
    COMPARE,    // The comparison function, or nil.
    SOURCE,     // The table that holds the sorted runs.
    DESTINATION // The table that they are merged into. The two swap after each pass.
};

// Returns whether the value on top of the stack sorts strictly before the value below it.
static bool top_comes_first(lua_State *L) {
    if (lua_isnil(L, COMPARE)) {
        return lua_compare(L, -1, -2, LUA_OPLT);
    }
    lua_pushvalue(L, COMPARE);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -4);
    lua_call(L, 2, 1);
    bool is_first = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return is_first;
}

// Merges the sorted runs [start, middle) and [middle, end). A tie goes to the first run.
static void merge(lua_State *L, lua_Integer start, lua_Integer middle, lua_Integer end) {
    for (lua_Integer left = start, right = middle, out = start; out < end; out++) {
        bool from_right = left == middle;
        if (left < middle && right < end) {
            lua_rawgeti(L, SOURCE, left);
            lua_rawgeti(L, SOURCE, right);
            from_right = top_comes_first(L);
            lua_pop(L, 2);
        }
        lua_rawgeti(L, SOURCE, from_right ? right++ : left++);
        lua_rawseti(L, DESTINATION, out);
    }
}

static int stable_sort(lua_State *L) {
    luaL_checktype(L, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(L, COMPARE)) {
        luaL_checktype(L, COMPARE, LUA_TFUNCTION);
    }
    lua_settop(L, COMPARE);
    lua_Integer count = luaL_len(L, LIST);
    luaL_argcheck(L, count < INT_MAX, LIST, "array too big");
    lua_createtable(L, count > 0 ? (int)count : 0, 0);
    lua_createtable(L, count > 0 ? (int)count : 0, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(L, LIST, i);
        lua_rawseti(L, SOURCE, i);
    }
    for (lua_Integer run_length = 1; run_length < count;
         run_length *= 2, lua_rotate(L, SOURCE, 1)) {
        for (lua_Integer start = 1; start <= count; start += 2 * run_length) {
            merge(L, start, start + run_length <= count ? start + run_length : count + 1,
                  start + 2 * run_length <= count ? start + 2 * run_length : count + 1);
        }
    }
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, SOURCE, i);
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
