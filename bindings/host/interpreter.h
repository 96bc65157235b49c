// A Lua state with the bindings, the Lua library and the watchdog in it.
#ifndef HOST_INTERPRETER_H
#define HOST_INTERPRETER_H

#include "options.h"
#include "script.h"

// Makes a state, calls `body` in it with `data` as a light userdata at index 1, and closes it.
// Returns false, having printed the error, if anything was raised.
bool host_with_interpreter(const host_options *options, lua_CFunction body, void *data);

// Pushes a function of one of the Lua library's modules.
void host_push_library_function(lua_State *L, const char *module, const char *name);

#endif
