// Lets `require` find the Lua half of the library.
#ifndef SCRIPT_LIBRARY_H
#define SCRIPT_LIBRARY_H

#include "precompiled.h"
#include "script.h"

// The library is the folder "nadir" in `script_folder`. `precompiled` may be NULL.
void script_add_library_searcher(lua_State *L, const char *script_folder,
                                 const script_precompiled *precompiled);

#endif
