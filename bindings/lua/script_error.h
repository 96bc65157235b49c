// Raising errors that point at the user's line, and catching errors with their tracebacks.
#ifndef SCRIPT_ERROR_H
#define SCRIPT_ERROR_H

#include "context.h"

// Pushes "file:line: " for the innermost running function that is not the Lua library's, or "" if
// there is none.
void script_push_location(lua_State *L);

// Raises "file:line: name: message". The name is the one that the running C function was registered
// with: see functions.h. `format` is as for printf.
__attribute__((noreturn, format(printf, 2, 3))) void script_fail(lua_State *L, const char *format,
                                                                 ...);

// Returns the name of the type of the value at `index`, such as "number", "vec3" or "nil". It may
// leave that name on the stack.
const char *script_type_name(lua_State *L, int index);

// Raises "<name> must be <wanted>, got <the type of the value at index>".
__attribute__((noreturn)) void script_fail_type(lua_State *L, int index, const char *name,
                                                const char *wanted);

// Takes the result of a call to the C API, and raises the call's error if it failed.
static inline void script_check_ok(lua_State *L, bool ok, const nd_error *error) {
    if (!ok) {
        script_fail(L, "%s", error->message);
    }
}

// Raises if a camera or a `draw` function is running. Each binding that changes a world calls this.
void script_require_writable(lua_State *L);

// Like lua_pcall, but returns true on success, and saves the traceback of an error. If the same
// error is raised again and caught further out, its first traceback is kept.
bool script_call(lua_State *L, int argument_count, int result_count);

// Pushes the traceback that script_call saved, or "" if there is none, and then forgets it.
void script_push_traceback(lua_State *L);

// Pushes a traceback of the user's functions on the call stack of `thread`, in the same form.
void script_push_traceback_of(lua_State *L, lua_State *thread);

// Pops a traceback, and saves it as that of the error at the absolute stack position `error`.
// script_call keeps it, if that error is raised next.
void script_save_traceback(lua_State *L, int error);

#endif
