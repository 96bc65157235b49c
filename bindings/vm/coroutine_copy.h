// Copies a coroutine that is not running, and restores it in place: where it is in each call, its
// local variables, and which of those it shares with closures.
//
// A copy is a userdata. Its one user value is a list of the objects on the coroutine's stack, which
// keeps them alive. That list also has upvalues in it, so scripts must never see it.
#ifndef VM_COROUTINE_COPY_H
#define VM_COROUTINE_COPY_H

#include "layout.h"

// Returns whether a coroutine is running, or is waiting for another that it has resumed. Part of
// its state is then on the C stack, so it can be neither copied nor restored.
bool vm_coroutine_is_active(lua_State *coroutine);

// Pushes a copy of a coroutine.
void vm_push_coroutine_copy(lua_State *L, lua_State *coroutine);

// Returns whether a coroutine is still as it was when the copy was made. `copy` is the userdata's
// memory.
bool vm_coroutine_matches(lua_State *coroutine, const void *copy);

// Makes a coroutine as it was when the copy was made, even if it has ended since. No __close
// metamethod is called. The caller keeps both on its stack.
void vm_restore_coroutine(lua_State *L, lua_State *coroutine, const void *copy);

#endif
