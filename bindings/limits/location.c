// Finds the script line that a Lua thread is running.
#include "location.h"

#include <stdio.h>
#include <string.h>

// How many frames are searched. Reaching a frame takes time in proportion to its level, so
// searching all of a runaway recursion's stack would take minutes.
#define MAX_LEVELS 200

bool host_locate_script(lua_State *L, int level, host_location *location) {
    for (lua_Debug frame; level < MAX_LEVELS && lua_getstack(L, level, &frame); level++) {
        // Asking for the line first avoids examining a C function, which may be in the middle of
        // returning when the watchdog's thread looks.
        if (lua_getinfo(L, "l", &frame) && frame.currentline > 0 && lua_getinfo(L, "S", &frame) &&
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
