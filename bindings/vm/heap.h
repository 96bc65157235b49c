// Gives each Lua object an age: a number that counts up as objects are made.
//
// Every state of the private Lua has this, however it was made. lua_newstate, lua_getallocf and
// lua_setallocf work as usual, but each block that Lua asks the allocator for is 8 bytes larger.
// So memory that Lua will free must come from Lua, and not from the function in lua_getallocf.
#ifndef VM_HEAP_H
#define VM_HEAP_H

#include <lua.h>
#include <stdint.h>

// Returns the age of the table, closure, coroutine or full userdata at stack position `index`. An
// older object has a smaller one. Returns 0 for any other value. Needs one free stack slot.
uint64_t vm_age(lua_State *L, int index);

// Sets the age of the value at stack position `index`, if it has one.
void vm_set_age(lua_State *L, int index, uint64_t age);

// Drops what `next` remembers of the order of tables' keys. Call this after changing tables other
// than through Lua's API. It takes constant time.
void vm_forget_key_order(lua_State *L);

#endif
