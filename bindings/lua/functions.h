// Registering C functions. Each gets a name as its first upvalue, which script_fail puts in front
// of the function's error messages.
#ifndef SCRIPT_FUNCTIONS_H
#define SCRIPT_FUNCTIONS_H

#include "context.h"

// Sets each function as a field of the table on top of the stack. The list ends with a zeroed
// entry, and may be NULL.
void script_set_functions(lua_State *L, const luaL_Reg *functions);

// Sets one function of "nadir.native" as the field `name` of the table on top of the stack. Its
// errors start with `public_name` instead, which is the function that the user's script called.
void script_set_native_function(lua_State *L, const char *name, const char *public_name,
                                lua_CFunction function);

#endif
