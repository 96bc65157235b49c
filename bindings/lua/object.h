// Userdata types that have methods and properties. Reading or setting any other member is an error,
// so that a misspelt name is reported.
#ifndef SCRIPT_OBJECT_H
#define SCRIPT_OBJECT_H

#include "quick_reads.h"
#include "script_error.h"

#include <string.h>

// A member that a script reads as `object.name` and sets as `object.name = value`. For both
// functions, the object is at stack position 1 and the name at 2. The getter leaves its result on
// top of the stack, and the setter finds the new value at position 3.
typedef struct script_property {
    const char *name;
    void (*get)(lua_State *L, int tag);
    void (*set)(lua_State *L, int tag); // NULL if the property is read-only.
    int tag; // Passed to both functions, so that several properties can share them.
} script_property;

// The definition of a type. Each list ends with a zeroed entry, and may be NULL. The name and the
// properties are not copied, so they must outlive the Lua state.
typedef struct script_class {
    const char *name;
    const luaL_Reg *methods, *metamethods;
    const script_property *properties;
    // The number of a user value, or 0 for none. If an object has a table in that user value, then
    // any name that is not a member is read from and written to that table.
    int script_fields;
    // The members that a script field of the same name hides, ending with NULL. Each member that is
    // added after a release belongs here, since scripts may already use its name.
    const char *const *overridable;
} script_class;

void script_define_class(lua_State *L, script_type type, const script_class *class);

// These add members to a type that is already defined. Their lists are as in script_class.
void script_add_methods(lua_State *L, script_type type, const luaL_Reg *methods);
void script_add_properties(lua_State *L, script_type type, const script_property *properties);

// Adds one property to a type. It keeps a copy, so the property may be put together at run time.
void script_add_property(lua_State *L, script_type type, script_property property);

// Pushes a new object, and returns its `size` bytes for the caller to fill in.
void *script_new_object(lua_State *L, script_type type, size_t size, int user_values);

// Each object's memory ends with a type tag, which is quicker to check than a metatable. The tag is
// the address of the type's entry in script_context.types. This returns the tag of the value at
// stack position `index`, and sets `*object` to its memory. For a value that is not one of these
// objects, the result matches no type.
static inline const void *script_get_type_tag(lua_State *L, int index, void **object) {
    const void *tag = NULL;
    const vm_value *value = vm_value_at(L, index);
    *object = NULL;
    if (value && value->tag == VM_USERDATA_TAG) {
        vm_userdata *userdata = value->payload.pointer;
        *object = vm_memory_of(userdata);
        if (userdata->size >= sizeof tag) {
            memcpy(&tag, (char *)*object + userdata->size - sizeof tag, sizeof tag);
        }
    }
    return tag;
}

// Returns the object at stack position `index`, or NULL if the value there is not of this type.
static inline void *script_to_object(lua_State *L, int index, script_type type) {
    void *object;
    const void *tag = script_get_type_tag(L, index, &object);
    return tag == &script_context_of(L)->types[type] ? object : NULL;
}

// Like script_to_object, but raises instead of returning NULL. `name` is what the error message
// calls the value.
void *script_check_object(lua_State *L, int index, script_type type, const char *name);

// Raises the error of script_check_self.
__attribute__((noreturn)) void script_fail_self(lua_State *L, script_type type);

// Returns the object that a method was called on. If the first argument is of another type, the
// error reminds the user to call the method with a colon.
static inline void *script_check_self(lua_State *L, script_type type) {
    void *object = script_to_object(L, 1, type);
    if (!object) {
        script_fail_self(L, type);
    }
    return object;
}

#endif
