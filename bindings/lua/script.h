// The entry point of the Lua bindings. A host includes this header to open them in a Lua state, and
// to add functions of its own that report errors in the same way.
#ifndef SCRIPT_H
#define SCRIPT_H

#include "context.h"
#include "functions.h"
#include "script_error.h"

// Attaches `context`, which must outlive the state, and registers two modules:
//   "nadir.core"    the part of the public "nadir" module that is written in C
//   "nadir.native"  functions that only the Lua library uses
// It also replaces `next`, `pairs`, `table.sort`, `math.random` and `math.randomseed` with
// deterministic versions, so Lua's standard libraries must be open already.
void script_open(lua_State *L, script_context *context);

#endif
