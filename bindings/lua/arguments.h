// Reading plain values off the Lua stack. Nothing is coerced: a string is not a number, and nil is
// not zero or false. `name` is what an error calls the value.
#ifndef SCRIPT_ARGUMENTS_H
#define SCRIPT_ARGUMENTS_H

#include "script.h"

// "number", "vec3", "nil" and so on.
const char *script_type_name(lua_State *L, int index);

__attribute__((noreturn)) void script_fail_type(lua_State *L, int index, const char *name,
                                                const char *wanted);

// Finite.
double script_check_number(lua_State *L, int index, const char *name);
// Beyond a float's range it gives infinity, which the C API then refuses with the real limit.
float script_check_float(lua_State *L, int index, const char *name);
lua_Integer script_check_integer(lua_State *L, int index, const char *name, lua_Integer low,
                                 lua_Integer high);
bool script_check_boolean(lua_State *L, int index, const char *name);
// With no zero byte, at which C would take it to end.
const char *script_check_string(lua_State *L, int index, const char *name);
void script_check_function(lua_State *L, int index, const char *name);

// The place of the string in `options`, which ends with NULL.
int script_check_option(lua_State *L, int index, const char *name, const char *const *options);

// The length of a table that has the keys 1 to n and no others.
lua_Integer script_check_list(lua_State *L, int index, const char *name);

// Raises if the value is a table with more than `most` items. It reads none of them.
void script_limit_list(lua_State *L, int index, const char *name, lua_Integer most);

// Reads a table of exactly `count` numbers: a list, or keyed by the first `count` of `letters`.
void script_check_tuple(lua_State *L, int index, const char *name, const char *letters, int count,
                        double *numbers);

// {r, g, b} from 0 to 1, as a table or a vec3, or "#rrggbb".
nd_color script_check_color(lua_State *L, int index, const char *name);

// A setting that went through a float, as it was most likely written: 0.6 and not 0.60000002.
double script_float_as_decimal(float value);

// Raises if there are more than `most` arguments: one that is ignored is a mistake unseen.
void script_limit_arguments(lua_State *L, int most);

#endif
