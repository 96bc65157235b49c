// Copies the state that scripts keep in Lua, and restores it in place. A checkpoint uses this for a
// rewind, and to undo a reload that failed.
//
// A capture is a table from each reachable object to a copy of that object's contents:
//   a table              { metatable or false, key, value, key, value, ... }
//   a script's function  { upvalue, upvalue, ... }
//   a pid                its bytes, as a string
//   a character          true, since its script fields are a table with an entry of its own
//   a world              true, since the same goes for the data of each of its bodies
// A body has no entry, but leads to its data. The world's snapshot says which table that is.
// A copy never changes, so a capture shares with the previous one the copies of unchanged objects.
#include "functions.h"
#include "handles.h"
#include "registration.h"

#include <string.h>

// Rough sizes of Lua's own data, for estimating the memory that a capture takes.
#define TABLE_BYTES 56 // An empty table.
#define VALUE_BYTES 16 // An item of a list.
#define ENTRY_BYTES 36 // An entry in the capture.

// The positions on the Lua stack during capture_state. The first three are its arguments.
enum {
    ROOTS = 1, // The table from which the traversal starts.
    EXCLUDED,  // A table whose keys are the objects that must not be copied or looked into.
    PREVIOUS,  // An earlier capture.
    CAPTURE,   // The capture that is being made.
    PENDING,   // A list of the objects that have been visited but not yet copied.
    OBJECT,    // The object that is being copied.
    COPY       // That object's copy.
};

typedef struct traversal {
    lua_State *L;
    lua_Integer pending_count; // The length of PENDING.
    lua_Integer bytes;         // The estimated memory that is not shared with PREVIOUS.
    bool found_coroutine;      // A coroutine cannot be copied, so the caller is told of one.
} traversal;

// Compares two values exactly. Unlike `==`, it tells 1 from 1.0 and 0.0 from -0.0, and finds a NaN
// equal to itself.
static bool is_identical(lua_State *L, int a, int b) {
    if (lua_type(L, a) != LUA_TNUMBER || lua_type(L, b) != LUA_TNUMBER) {
        return lua_rawequal(L, a, b);
    }
    if (lua_isinteger(L, a) || lua_isinteger(L, b)) {
        return lua_isinteger(L, a) && lua_isinteger(L, b) && lua_rawequal(L, a, b);
    }
    union {
        double number;
        uint64_t bits;
    } first = {lua_tonumber(L, a)}, second = {lua_tonumber(L, b)};
    return first.bits == second.bits;
}

// Steps through the contents of a table or a function, in the order in which a copy lists them.
// `count` is the number of values so far. It pushes the next value and returns true, or returns
// false at the end. For a table, the stack positions `key` and `key + 1` hold the current key and
// value, and must start as nil.
static bool push_next_value(lua_State *L, int object, int key, lua_Integer count) {
    if (lua_isfunction(L, object)) {
        return lua_getupvalue(L, object, (int)count + 1) != NULL;
    }
    if (count == 0) {
        if (!lua_getmetatable(L, object)) {
            lua_pushboolean(L, false);
        }
    } else if (count % 2 == 0) {
        lua_pushvalue(L, key + 1);
    } else {
        lua_pushvalue(L, key);
        if (!lua_next(L, object)) {
            return false;
        }
        lua_replace(L, key + 1);
        lua_copy(L, -1, key);
    }
    return true;
}

// Returns whether a function has upvalues to copy: it has some, and is neither C nor the Lua
// library's.
static bool is_script_function(lua_State *L, int index) {
    lua_Debug info;
    lua_pushvalue(L, index);
    lua_getinfo(L, ">Su", &info);
    return info.nups > 0 && info.what[0] != 'C' &&
           strncmp(info.source, SCRIPT_LIBRARY_SOURCE, strlen(SCRIPT_LIBRARY_SOURCE)) != 0;
}

// Adds the value on top of the stack to PENDING, if it is a mutable object that is not excluded and
// has not been visited before.
static void visit(traversal *walk) {
    lua_State *L = walk->L;
    int type = lua_type(L, -1), value = lua_gettop(L);
    walk->found_coroutine |= type == LUA_TTHREAD;
    if (type == LUA_TFUNCTION && lua_iscfunction(L, value)) {
        // The function that the program's `coroutine.wrap` returns has its coroutine as upvalue 2.
        walk->found_coroutine |= lua_getupvalue(L, value, 2) && lua_isthread(L, -1);
    } else if (type == LUA_TUSERDATA && script_to_object(L, value, SCRIPT_BODY)) {
        lua_getiuservalue(L, value, BODY_DATA);
        visit(walk);
    } else if (type == LUA_TTABLE || type == LUA_TFUNCTION ||
               script_to_object(L, value, SCRIPT_WORLD) || script_to_object(L, value, SCRIPT_PID) ||
               script_to_object(L, value, SCRIPT_CHARACTER)) {
        lua_pushvalue(L, value);
        if (lua_rawget(L, CAPTURE) == LUA_TNIL &&
            (lua_pushvalue(L, value), lua_rawget(L, EXCLUDED) == LUA_TNIL) &&
            (type != LUA_TFUNCTION || is_script_function(L, value))) {
            lua_pushvalue(L, value);
            lua_pushboolean(L, true);
            lua_rawset(L, CAPTURE);
            lua_pushvalue(L, value);
            lua_rawseti(L, PENDING, ++walk->pending_count);
        }
    }
    lua_settop(L, value);
}

// Returns whether the table or function at stack position `object` has the contents that `copy`
// lists. If `walk` is not NULL, it also visits each value, and sets `*count` to their number.
static bool matches_copy(lua_State *L, traversal *walk, int object, int copy, lua_Integer *count) {
    int key = lua_gettop(L) + 1;
    bool same = lua_istable(L, copy);
    lua_settop(L, key + 1);
    for (*count = 0; (same || walk) && push_next_value(L, object, key, *count);
         lua_settop(L, key + 1)) {
        ++*count;
        if (walk) {
            visit(walk);
        }
        if (same) {
            lua_rawgeti(L, copy, *count);
            same = is_identical(L, -1, -2);
        }
    }
    same = same && lua_rawgeti(L, copy, *count + 1) == LUA_TNIL;
    lua_settop(L, key - 1);
    return same;
}

// Copies OBJECT. On entry, COPY holds the object's copy from the previous capture, or nil. On
// return it holds an up-to-date copy, which is the same table if nothing has changed.
static void copy_object(traversal *walk) {
    lua_State *L = walk->L;
    const nd_pid *pid = script_to_object(L, OBJECT, SCRIPT_PID);
    lua_Integer count;
    if (pid) {
        lua_pushlstring(L, (const char *)pid, sizeof *pid);
        walk->bytes += TABLE_BYTES + (lua_Integer)sizeof *pid;
    } else if (script_to_object(L, OBJECT, SCRIPT_WORLD)) {
        lua_getiuservalue(L, OBJECT, WORLD_BODIES);
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            visit(walk);
        }
        lua_pushboolean(L, true);
    } else if (lua_isuserdata(L, OBJECT)) {
        lua_getiuservalue(L, OBJECT, CHARACTER_BODY);
        visit(walk);
        lua_getiuservalue(L, OBJECT, CHARACTER_SCRIPT_FIELDS);
        visit(walk);
        lua_pushboolean(L, true);
    } else if (!matches_copy(L, walk, OBJECT, COPY, &count)) {
        lua_settop(L, COPY + 2);
        lua_createtable(L, (int)count, 0);
        for (count = 0; push_next_value(L, OBJECT, COPY + 1, count);) {
            lua_rawseti(L, COPY + 3, ++count);
        }
        walk->bytes += TABLE_BYTES + count * VALUE_BYTES;
    }
    lua_copy(L, -1, COPY);
    lua_settop(L, COPY);
}

// Takes (roots, excluded, previous). Returns a capture, the bytes that it adds to the previous one,
// and whether it found a coroutine.
static int capture_state(lua_State *L) {
    for (int i = ROOTS; i <= PREVIOUS; i++) {
        luaL_checktype(L, i, LUA_TTABLE);
    }
    lua_settop(L, PREVIOUS);
    lua_newtable(L);
    lua_newtable(L);
    traversal walk = {.L = L};
    lua_pushvalue(L, ROOTS);
    for (visit(&walk); walk.pending_count > 0; walk.bytes += ENTRY_BYTES) {
        lua_settop(L, PENDING);
        lua_rawgeti(L, PENDING, walk.pending_count--);
        lua_pushvalue(L, OBJECT);
        lua_rawget(L, PREVIOUS);
        copy_object(&walk);
        lua_rawset(L, CAPTURE);
    }
    lua_settop(L, CAPTURE);
    lua_pushinteger(L, walk.bytes);
    lua_pushboolean(L, walk.found_coroutine);
    return 3;
}

// Gives a table the metatable that is on top of the stack. The sandbox does not allow finalizers,
// but a script may have added __gc to the metatable after setting it, and setting it again would
// activate that. So __gc is taken out during the call.
static void restore_metatable(lua_State *L, int table) {
    int metatable = lua_gettop(L);
    lua_pushliteral(L, "__gc");
    lua_pushliteral(L, "__gc");
    lua_rawget(L, metatable);
    bool has_finalizer = !lua_isnil(L, -1);
    if (has_finalizer) {
        lua_pushliteral(L, "__gc");
        lua_pushnil(L);
        lua_rawset(L, metatable);
    }
    lua_pushvalue(L, metatable);
    lua_setmetatable(L, table);
    if (has_finalizer) {
        lua_rawset(L, metatable);
    }
}

// Empties a table, and fills it from its copy.
static void refill_table(lua_State *L, int table, int copy) {
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_copy(L, -2, -1);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
    lua_Integer count = (lua_Integer)lua_rawlen(L, copy);
    for (lua_Integer i = 2; i < count; i += 2) {
        lua_rawgeti(L, copy, i);
        lua_rawgeti(L, copy, i + 1);
        lua_rawset(L, table);
    }
    if (lua_rawgeti(L, copy, 1) == LUA_TTABLE) {
        restore_metatable(L, table);
    } else {
        lua_pushnil(L);
        lua_setmetatable(L, table);
    }
}

// Takes a capture, and gives each object in it the contents of its copy.
static int restore_state(lua_State *L) {
    const int object = 2, copy = 3;
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    for (lua_pushnil(L); lua_next(L, 1); lua_settop(L, object)) {
        nd_pid *pid = script_to_object(L, object, SCRIPT_PID);
        lua_Integer count;
        if (pid && lua_type(L, copy) == LUA_TSTRING && lua_rawlen(L, copy) == sizeof *pid) {
            memcpy(pid, lua_tostring(L, copy), sizeof *pid);
        } else if (!lua_istable(L, copy)) {
            continue;
        } else if (lua_istable(L, object) && !matches_copy(L, NULL, object, copy, &count)) {
            refill_table(L, object, copy);
        } else if (lua_isfunction(L, object) && is_script_function(L, object)) {
            int which = 0;
            do {
                lua_rawgeti(L, copy, ++which);
            } while (lua_setupvalue(L, object, which));
        }
    }
    return 0;
}

void script_open_state_capture(lua_State *L) {
    script_set_functions(
        L, (luaL_Reg[]){{"capture_state", capture_state}, {"restore_state", restore_state}, {0}});
}
