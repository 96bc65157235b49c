// Working with Lua's memory: weak tables, memory held outside Lua, and running out of memory.
#ifndef SCRIPT_LUA_MEMORY_H
#define SCRIPT_LUA_MEMORY_H

#include "context.h"

// Pushes the weak table that the registry holds under `name`, and creates it on first use. `mode`
// is "k" for weak keys or "v" for weak values.
void script_push_weak_table(lua_State *L, const char *name, const char *mode);

// Makes the garbage collector work as if Lua had allocated `bytes`. Call this for memory that a
// userdata holds outside Lua, or garbage of that kind would pile up unnoticed.
void script_report_memory(lua_State *L, size_t bytes);

// Like lua_rawseti on the table just below the top value, but does not raise. If memory runs out it
// returns false and leaves the error in place of the value, so that the caller can undo its work.
bool script_try_rawseti(lua_State *L, lua_Integer key);

#endif
