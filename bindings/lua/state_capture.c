// Copying what scripts keep in Lua, and putting it back in place: for a rewind, and to undo a
// reload that failed.
//
// A heap is a table from each object that can be reached to its copy:
//   a table            { metatable or false, key, value, key, value, ... }
//   a script function  { its upvalues }
//   a pid              its bytes, as a string
//   a character        true, since its own fields are a table
// A copy is never changed, so a heap shares with the one before it all that has stayed the same.
#include "functions.h"
#include "handles.h"
#include "registration.h"

#include <string.h>

// Roughly what Lua keeps.
#define TABLE_BYTES 56
#define VALUE_BYTES 16
#define ENTRY_BYTES 36

// The stack of a capture.
enum {
    ROOTS = 1,
    FOREIGN, // Its keys are not entered.
    EARLIER,
    HEAP,
    WAITING,
    OBJECT,
    COPY
};

typedef struct walk {
    lua_State *L;
    lua_Integer waiting, bytes;
    bool met_coroutine;
} walk;

// Unlike `==`, it tells 1 from 1.0 and 0.0 from -0.0, and takes NaN for itself.
static bool is_same(lua_State *L, int a, int b) {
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

// Pushes the object's value after `count` others, and returns true; or false at the end. For a
// table, the stack slots `key` and `key + 1` hold the last entry, and start as nil.
static bool push_next(lua_State *L, int object, int key, lua_Integer count) {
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

static bool is_script_function(lua_State *L, int index) {
    lua_Debug about;
    lua_pushvalue(L, index);
    lua_getinfo(L, ">Su", &about);
    return about.nups > 0 && about.what[0] != 'C' &&
           strncmp(about.source, SCRIPT_LIBRARY_SOURCE, strlen(SCRIPT_LIBRARY_SOURCE)) != 0;
}

// Queues the value on top of the stack, if it can change and has not been met.
static void meet(walk *w) {
    lua_State *L = w->L;
    int type = lua_type(L, -1), value = lua_gettop(L);
    w->met_coroutine |= type == LUA_TTHREAD;
    if (type == LUA_TFUNCTION && lua_iscfunction(L, value)) { // It may be from coroutine.wrap.
        w->met_coroutine |= lua_getupvalue(L, value, 2) && lua_isthread(L, -1);
    } else if (type == LUA_TTABLE || type == LUA_TFUNCTION ||
               script_to_object(L, value, SCRIPT_PID) ||
               script_to_object(L, value, SCRIPT_CHARACTER)) {
        lua_pushvalue(L, value);
        if (lua_rawget(L, HEAP) == LUA_TNIL &&
            (lua_pushvalue(L, value), lua_rawget(L, FOREIGN) == LUA_TNIL) &&
            (type != LUA_TFUNCTION || is_script_function(L, value))) {
            lua_pushvalue(L, value);
            lua_pushboolean(L, true);
            lua_rawset(L, HEAP);
            lua_pushvalue(L, value);
            lua_rawseti(L, WAITING, ++w->waiting);
        }
    }
    lua_settop(L, value);
}

// Whether a table or function is as its copy says. With a walk, it also meets what that holds. Sets
// `*count` to the number of its values.
static bool compare(lua_State *L, walk *w, int object, int copy, lua_Integer *count) {
    int key = lua_gettop(L) + 1;
    bool same = lua_istable(L, copy);
    lua_settop(L, key + 1);
    for (*count = 0; (same || w) && push_next(L, object, key, *count); lua_settop(L, key + 1)) {
        ++*count;
        if (w) {
            meet(w);
        }
        if (same) {
            lua_rawgeti(L, copy, *count);
            same = is_same(L, -1, -2);
        }
    }
    same = same && lua_rawgeti(L, copy, *count + 1) == LUA_TNIL;
    lua_settop(L, key - 1);
    return same;
}

// Leaves the copy of OBJECT at COPY, which has held the earlier one.
static void copy_object(walk *w) {
    lua_State *L = w->L;
    const nd_pid *pid = script_to_object(L, OBJECT, SCRIPT_PID);
    lua_Integer count;
    if (pid) {
        lua_pushlstring(L, (const char *)pid, sizeof *pid);
        w->bytes += TABLE_BYTES + (lua_Integer)sizeof *pid;
    } else if (lua_isuserdata(L, OBJECT)) {
        lua_getiuservalue(L, OBJECT, CHARACTER_SCRIPT_FIELDS);
        meet(w);
        lua_pushboolean(L, true);
    } else if (!compare(L, w, OBJECT, COPY, &count)) {
        lua_settop(L, COPY + 2);
        lua_createtable(L, (int)count, 0);
        for (count = 0; push_next(L, OBJECT, COPY + 1, count);) {
            lua_rawseti(L, COPY + 3, ++count);
        }
        w->bytes += TABLE_BYTES + count * VALUE_BYTES;
    }
    lua_copy(L, -1, COPY);
    lua_settop(L, COPY);
}

// capture(roots, foreign, earlier) gives a heap, the bytes that it adds to the earlier one, and
// whether it met a coroutine.
static int capture(lua_State *L) {
    for (int i = ROOTS; i <= EARLIER; i++) {
        luaL_checktype(L, i, LUA_TTABLE);
    }
    lua_settop(L, EARLIER);
    lua_newtable(L);
    lua_newtable(L);
    walk w = {.L = L};
    lua_pushvalue(L, ROOTS);
    for (meet(&w); w.waiting > 0; w.bytes += ENTRY_BYTES) {
        lua_settop(L, WAITING);
        lua_rawgeti(L, WAITING, w.waiting--);
        lua_pushvalue(L, OBJECT);
        lua_rawget(L, EARLIER);
        copy_object(&w);
        lua_rawset(L, HEAP);
    }
    lua_settop(L, HEAP);
    lua_pushinteger(L, w.bytes);
    lua_pushboolean(L, w.met_coroutine);
    return 3;
}

// Gives a table the metatable on top of the stack. A __gc that has been added to that since must
// not give the table a finalizer, which the sandbox refuses.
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

static int reinstate(lua_State *L) {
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
        } else if (lua_istable(L, object) && !compare(L, NULL, object, copy, &count)) {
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
    script_set_functions(L, (luaL_Reg[]){{"capture", capture}, {"reinstate", reinstate}, {0}});
}
