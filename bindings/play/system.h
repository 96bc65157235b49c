// The module "nadir.system": files and the clock.
#ifndef SCRIPT_SYSTEM_H
#define SCRIPT_SYSTEM_H

#include "script.h"

// Sets the module's functions in the table on top of the stack.
void script_set_system_functions(lua_State *L);

#endif
