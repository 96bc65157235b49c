// Passing the contents of files from Lua to an importer.
#ifndef SCRIPT_FILE_READER_H
#define SCRIPT_FILE_READER_H

#include "context.h"
#include "nadir/assets.h"

// Returns the string at stack position `index`.
nd_file_bytes script_check_file_bytes(lua_State *L, int index);

// An nd_file_reader whose context is a Lua state. It calls the function at stack position 3, which
// must keep the string that it returns alive.
nd_file_bytes script_read_file(void *context, const char *path);

#endif
