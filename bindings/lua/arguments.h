// Reading numbers, strings, lists and tables of named fields from the Lua stack.
//
// Each script_check_ function reads the value at stack position `index`, and raises an error if it
// is not of the right kind. `name` is what the error message calls the value. Nothing is coerced: a
// string is not a number, and nil is not zero or false.
#ifndef SCRIPT_ARGUMENTS_H
#define SCRIPT_ARGUMENTS_H

#include "script_error.h"

// Raises if the running function has more than `max_count` arguments. Ignoring one would hide a
// mistake in the script.
void script_limit_arguments(lua_State *L, int max_count);

// Returns a finite number.
double script_check_number(lua_State *L, int index, const char *name);

// Returns a finite number, rounded to a float. One that is too large for a float becomes infinity,
// which the C API then refuses with a message that gives the real limit.
float script_check_float(lua_State *L, int index, const char *name);

// Returns a whole number from `low` to `high`, inclusive.
lua_Integer script_check_integer(lua_State *L, int index, const char *name, lua_Integer low,
                                 lua_Integer high);

bool script_check_boolean(lua_State *L, int index, const char *name);

// Returns a string. It refuses one with a zero byte, which C would take for the string's end.
const char *script_check_string(lua_State *L, int index, const char *name);

void script_check_function(lua_State *L, int index, const char *name);

// Reads a string, and returns its index in `options`, which ends with NULL.
int script_check_option(lua_State *L, int index, const char *name, const char *const *options);

// Returns the length of a list: a table that has the keys 1 to n and no others.
lua_Integer script_check_list(lua_State *L, int index, const char *name);

// Raises if the value is a table with more than `max_length` items. It does not walk the table, so
// it refuses a huge one at once.
void script_limit_list(lua_State *L, int index, const char *name, lua_Integer max_length);

// Reads a table of exactly `count` finite numbers into `numbers`. The table is a list, or has the
// first `count` characters of `letters` as its keys: {1, 2, 3} or {x = 1, y = 2, z = 3}.
void script_check_tuple(lua_State *L, int index, const char *name, const char *letters, int count,
                        double *numbers);

// Raises unless the value is a table whose keys are all in `names`, which ends with NULL.
void script_check_fields(lua_State *L, int index, const char *const *names);

// Pushes a field of the table at stack position `table`, and returns true. If the field is nil, it
// pushes nothing and returns false. It grows the stack, so callers may leave many fields there.
bool script_get_field(lua_State *L, int table, const char *name);

// Pushes the field "name" of the table at stack position `table`. Raises unless it is a string or
// nil.
void script_push_name_field(lua_State *L, int table);

#endif
