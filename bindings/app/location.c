// Where a script is, for a signal handler or an allocator, which cannot make a Lua string.
#include "host.h"

#include <stdio.h>
#include <string.h>

#define MOST_LEVELS 200 // To look through, however deep the stack is.

bool host_locate_script(lua_State *L, int level, host_location *location) {
    for (lua_Debug frame; level < MOST_LEVELS && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.currentline > 0 &&
            strncmp(frame.source, SCRIPT_LIBRARY_SOURCE, strlen(SCRIPT_LIBRARY_SOURCE)) != 0) {
            snprintf(location->text, sizeof location->text,
                     "%s:%d: ", frame.source[0] == '@' ? frame.source + 1 : frame.short_src,
                     frame.currentline);
            return true;
        }
    }
    location->text[0] = '\0';
    return false;
}
