// Error messages for a name that does not exist, with a suggestion of what was meant.
// Each list of `names` ends with NULL.
#ifndef SCRIPT_NAME_SUGGESTIONS_H
#define SCRIPT_NAME_SUGGESTIONS_H

#include "context.h"

// Returns the name that `word` is most likely a misspelling of, or NULL if none is close.
const char *script_nearest_name(const char *word, const char *const *names);

// Pushes and returns the message "unknown <kind> '<value at index>'". The message goes on to
// suggest the nearest of `names`, or if none is near and they are few, lists them all.
const char *script_push_unknown_name(lua_State *L, const char *kind, int index,
                                     const char *const *names);

// Raises the message that script_push_unknown_name makes.
__attribute__((noreturn)) void script_fail_unknown_name(lua_State *L, const char *kind, int index,
                                                        const char *const *names);

#endif
