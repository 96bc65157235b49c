// The half of the module that is linked with Nadir's private Lua. The other half can call only
// these functions, which CMakeLists.txt lists too.
#ifndef MODULE_PRIVATE_SIDE_H
#define MODULE_PRIVATE_SIDE_H

#include "endpoint.h"
#include "nadir/play.h"

// Opens the script runtime in a new private state, and makes it the peer of `host`. If it fails, it
// returns false and fills in `error`.
bool module_open_runtime(module_endpoint *host, nd_error *error);

// Closes the peer of `host`, if it has one.
void module_close_runtime(module_endpoint *host);

// Returns the text of one of the shipped scripts, by its path within scripts/, or NULL.
const char *module_find_script(const char *name, size_t *size);

#endif
