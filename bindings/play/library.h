// Lets `require` find the Lua half of the library.
#ifndef SCRIPT_LIBRARY_H
#define SCRIPT_LIBRARY_H

#include "embedded.h"
#include "precompiled.h"
#include "script.h"

// The library is the folder "nadir" in `embedded`, or if that is NULL, in `script_folder`.
// `precompiled` may be NULL.
void script_add_library_searcher(lua_State *L, const char *script_folder,
                                 const script_embedded_file *embedded,
                                 const script_precompiled *precompiled);

#endif
