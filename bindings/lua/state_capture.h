// A capture is a copy of the state that scripts keep in Lua. state_capture.c makes one, and
// state_restore.c puts it back in place. scripts/types/internal/native.lua lists its fields.
//
// Its field `copies` is a table from each reachable object that can change to a copy of it:
//   a table                  a table with the same layout and no metatable: see table_copy.h
//   a coroutine              see coroutine_copy.h
//   a function               the list of its upvalues
//   a pid, a gmatch's state  its bytes, as a string
//   a surface                its bytes too. Its data has an entry of its own
//   a world, a character     true, since what they lead to has entries of its own
// A copy never changes, so a capture shares with the previous one the copies of unchanged objects.
#ifndef SCRIPT_STATE_CAPTURE_H
#define SCRIPT_STATE_CAPTURE_H

#include "context.h"

// Returns whether the function at stack position `function` has the upvalues that the list at
// position `copy` holds.
bool script_upvalues_match(lua_State *L, int function, int copy);

// Implements `native.restore_state`, which takes a capture.
int script_restore_state(lua_State *L);

#endif
