// Userdata types with methods and properties. An unknown member is an error, to read or to write.
#ifndef SCRIPT_OBJECT_H
#define SCRIPT_OBJECT_H

#include "script.h"

#include <string.h>

// The object is at stack index 1, and the value to set at 3. `tag` lets properties share code.
typedef struct script_property {
    const char *name;
    void (*get)(lua_State *L, int tag);
    void (*set)(lua_State *L, int tag); // NULL if it is read-only.
    int tag;
} script_property;

// Each list ends with a zeroed entry, and may be NULL.
typedef struct script_class {
    const char *name;
    const luaL_Reg *methods, *metamethods;
    const script_property *properties;
    // Unless 0: a user value that may be a table. Then any other member is read and set there.
    int script_fields;
} script_class;

void script_define_class(lua_State *L, script_type type, const script_class *class);

// These add to a class that is already defined.
void script_add_methods(lua_State *L, script_type type, const luaL_Reg *methods);
void script_add_properties(lua_State *L, script_type type, const script_property *properties);

// Pushes a new object, whose memory is for the caller to fill in.
void *script_new_object(lua_State *L, script_type type, size_t size, int user_values);

// An object ends with the address of its type's entry in the context, which is quicker to check
// than a metatable. Returns that, or something else for a value that is no object.
static inline const void *script_get_type_tag(lua_State *L, int index, void **object) {
    const void *mark = NULL;
    *object = lua_touserdata(L, index);
    size_t size = *object ? lua_rawlen(L, index) : 0;
    if (size >= sizeof mark) {
        memcpy(&mark, (char *)*object + size - sizeof mark, sizeof mark);
    }
    return mark;
}

// The object at `index`, or NULL if the value there is anything else.
static inline void *script_to_object(lua_State *L, int index, script_type type) {
    void *object;
    return script_get_type_tag(L, index, &object) == &script_context_of(L)->types[type] ? object
                                                                                        : NULL;
}

// `name` is what the error calls the value.
void *script_check_object(lua_State *L, int index, script_type type, const char *name);

// The object that a method was called on.
void *script_check_self(lua_State *L, script_type type);

#endif
