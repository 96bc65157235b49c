// Tables of named fields, and errors that say which name was probably meant.
#ifndef SCRIPT_NAMES_H
#define SCRIPT_NAMES_H

#include "script.h"

// Raises unless the value is a table whose keys are all in `names`, which ends with NULL.
void script_check_fields(lua_State *L, int index, const char *const *names);

// Pushes a field and returns true, or pushes nothing if it is nil.
bool script_get_field(lua_State *L, int table, const char *name);

// Pushes the field `name`, which is a string or nil.
void script_push_name_field(lua_State *L, int table);

// The one of `names` that `word` is most likely a slip for, or NULL if none is close.
const char *script_nearest_name(const char *word, const char *const *names);

// Pushes "unknown <kind> '<value at index>'", with the nearest of `names` or else all of them.
const char *script_push_unknown_name(lua_State *L, const char *kind, int index,
                                     const char *const *names);
__attribute__((noreturn)) void script_fail_unknown_name(lua_State *L, const char *kind, int index,
                                                        const char *const *names);

#endif
