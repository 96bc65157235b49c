// Finds the script line that a Lua thread is running, without allocating memory. The watchdog and
// the allocator need this, since neither may create a Lua string.
#ifndef HOST_LOCATION_H
#define HOST_LOCATION_H

#include "file_system.h"
#include "script.h"

// The start of an error message: "file:line: ", or "" if the line is not known.
typedef struct host_location {
    char text[ND_PATH_SIZE + 16];
} host_location;

// Finds the innermost stack frame, from `level` outward, that belongs to a user's script rather
// than to C or the Lua library. If there is none, returns false and leaves `location` empty.
bool host_locate_script(lua_State *L, int level, host_location *location);

#endif
