// Defines userdata types, and looks up their methods and properties.
#include "object.h"

#include "functions.h"
#include "name_suggestions.h"

#include <string.h>

// The upvalues of each metamethod, after the type's name. MEMBERS is a table from each member's
// name to a method, or to a userdata that is its script_property. SCRIPT_FIELDS is the
// `script_fields` of the script_class, and OVERRIDABLE has its `overridable` names as keys, or is
// nil.
enum {
    MEMBERS_UPVALUE = 2,
    SCRIPT_FIELDS_UPVALUE,
    OVERRIDABLE_UPVALUE
};
#define MEMBERS lua_upvalueindex(MEMBERS_UPVALUE)
#define SCRIPT_FIELDS lua_upvalueindex(SCRIPT_FIELDS_UPVALUE)
#define OVERRIDABLE lua_upvalueindex(OVERRIDABLE_UPVALUE)

__attribute__((noreturn)) static void fail_unknown_member(lua_State *L) {
    size_t capacity = 0, count = 0;
    for (lua_pushnil(L); lua_next(L, MEMBERS); lua_pop(L, 1)) {
        capacity++;
    }
    const char **names = lua_newuserdatauv(L, (capacity + 1) * sizeof(char *), 0);
    for (lua_pushnil(L); count < capacity && lua_next(L, MEMBERS); lua_pop(L, 1)) {
        names[count++] = lua_tostring(L, -2);
    }
    names[count] = NULL;
    script_fail_unknown_name(L, "field", 2, names);
}

// Whether a script field hides the member on top of the stack, or is about to because the member
// cannot be set. The member's name is at stack position 2.
static bool is_overridden(lua_State *L, bool setting) {
    int member = lua_gettop(L);
    const script_property *property = lua_touserdata(L, member);
    lua_pushvalue(L, 2);
    bool overridden = lua_rawget(L, OVERRIDABLE) != LUA_TNIL && lua_type(L, 1) == LUA_TUSERDATA &&
                      lua_getiuservalue(L, 1, (int)lua_tointeger(L, SCRIPT_FIELDS)) == LUA_TTABLE;
    if (overridden && (!setting || (property && property->set))) {
        lua_pushvalue(L, 2);
        overridden = lua_gettable(L, -2) != LUA_TNIL;
    }
    lua_settop(L, member);
    return overridden;
}

// If the key at stack position 2 names a member, pushes that member and returns true. Otherwise it
// pushes the object's table of script fields and returns false, or raises if there is no such
// table.
static bool find_member(lua_State *L, bool setting) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, MEMBERS) != LUA_TNIL &&
        (lua_isnil(L, OVERRIDABLE) || !is_overridden(L, setting))) {
        return true;
    }
    if (lua_type(L, 1) != LUA_TUSERDATA ||
        lua_getiuservalue(L, 1, (int)lua_tointeger(L, SCRIPT_FIELDS)) != LUA_TTABLE) {
        fail_unknown_member(L);
    }
    return false;
}

// The usual case of find_member, with no call into Lua: the key is the name of a member that no
// script field can hide. Returns that member's entry, or NULL for any other case.
static inline const vm_node *find_plain_member(lua_State *L) {
    const vm_value *key = vm_value_at(L, 2), *overridable = vm_own_upvalue(L, OVERRIDABLE_UPVALUE);
    if (!key || key->tag != VM_SHORT_STRING_TAG ||
        (!vm_is_nil(overridable->tag) &&
         vm_find_short_key(overridable->payload.pointer, key->payload.pointer))) {
        return NULL;
    }
    return vm_find_short_key(vm_own_upvalue(L, MEMBERS_UPVALUE)->payload.pointer,
                             key->payload.pointer);
}

// Returns the property that a member is, or NULL for a method.
static inline const script_property *property_of(vm_payload member, uint8_t tag) {
    return tag == LUA_TLIGHTUSERDATA ? member.pointer
           : tag == VM_USERDATA_TAG  ? vm_memory_of(member.pointer)
                                     : NULL;
}

// Implements __index.
static int get_member(lua_State *L) {
    const vm_node *member = find_plain_member(L);
    if (member) {
        vm_push(L, member->value, member->value_tag);
    } else if (!find_member(L, false)) {
        lua_pushvalue(L, 2);
        lua_gettable(L, -2);
        return 1;
    }
    const vm_value *found = vm_value_at(L, -1);
    const script_property *property = property_of(found->payload, found->tag);
    if (property) {
        property->get(L, property->tag);
    }
    return 1;
}

// Implements __newindex.
static int set_member(lua_State *L) {
    const vm_node *member = find_plain_member(L);
    const script_property *plain = member ? property_of(member->value, member->value_tag) : NULL;
    if (plain && plain->set && lua_gettop(L) == 3) {
        plain->set(L, plain->tag);
        return 0;
    }
    if (!find_member(L, true)) {
        lua_pushvalue(L, 2);
        lua_pushvalue(L, 3);
        lua_rawset(L, -3);
        return 0;
    }
    const script_property *property = lua_touserdata(L, -1);
    if (!property || !property->set) {
        script_fail(L, "'%s' is %s and cannot be set", lua_tostring(L, 2),
                    property ? "read-only" : "a method");
    }
    lua_settop(L, 3);
    property->set(L, property->tag);
    return 0;
}

// The table of members is on top of the stack, with the metatable below it.
static void set_metamethod(lua_State *L, const script_class *class, const char *name,
                           lua_CFunction function) {
    lua_pushstring(L, class->name);
    lua_pushvalue(L, -2);
    lua_pushinteger(L, class->script_fields);
    if (class->overridable) {
        lua_newtable(L);
        for (const char *const *member = class->overridable; *member; member++) {
            lua_pushboolean(L, true);
            lua_setfield(L, -2, *member);
        }
    } else {
        lua_pushnil(L);
    }
    lua_pushcclosure(L, function, 4);
    lua_setfield(L, -3, name);
}

// The table of members is on top of the stack.
static void set_properties(lua_State *L, const script_property *properties) {
    for (const script_property *property = properties; property && property->name; property++) {
        lua_pushlightuserdata(L, (void *)property);
        lua_setfield(L, -2, property->name);
    }
}

void script_define_class(lua_State *L, script_type type, const script_class *class) {
    lua_newtable(L);
    lua_pushstring(L, class->name);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, class->name);
    lua_setfield(L, -2, "__metatable"); // Hides the metatable, so scripts cannot call __gc.

    lua_newtable(L);
    script_set_functions(L, class->methods);
    set_properties(L, class->properties);
    set_metamethod(L, class, "__index", get_member);
    set_metamethod(L, class, "__newindex", set_member);
    for (const luaL_Reg *metamethod = class->metamethods; metamethod && metamethod->name;
         metamethod++) {
        set_metamethod(L, class, metamethod->name, metamethod->func);
    }
    lua_setfield(L, -2, "members");

    script_context *context = script_context_of(L);
    context->types[type].name = class->name;
    context->types[type].metatable_address = vm_table_at(L, -1);
    context->types[type].metatable = luaL_ref(L, LUA_REGISTRYINDEX);
}

void script_add_methods(lua_State *L, script_type type, const luaL_Reg *methods) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, script_context_of(L)->types[type].metatable);
    lua_getfield(L, -1, "members");
    script_set_functions(L, methods);
    lua_pop(L, 2);
}

void script_add_properties(lua_State *L, script_type type, const script_property *properties) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, script_context_of(L)->types[type].metatable);
    lua_getfield(L, -1, "members");
    set_properties(L, properties);
    lua_pop(L, 2);
}

void script_add_property(lua_State *L, script_type type, script_property property) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, script_context_of(L)->types[type].metatable);
    lua_getfield(L, -1, "members");
    *(script_property *)lua_newuserdatauv(L, sizeof property, 0) = property;
    lua_setfield(L, -2, property.name);
    lua_pop(L, 2);
}

void *script_new_object(lua_State *L, script_type type, size_t size, int user_values) {
    const void *tag = &script_context_of(L)->types[type];
    char *object = lua_newuserdatauv(L, size + sizeof tag, user_values);
    memcpy(object + size, &tag, sizeof tag);
    if (type == SCRIPT_VEC3 || type == SCRIPT_QUAT) {
        // These have no finalizer, and the registry keeps their metatables alive, so there is
        // nothing for lua_setmetatable to tell the collector.
        ((vm_userdata *)vm_value_at(L, -1)->payload.pointer)->metatable =
            script_context_of(L)->types[type].metatable_address;
    } else {
        lua_rawgeti(L, LUA_REGISTRYINDEX, script_context_of(L)->types[type].metatable);
        lua_setmetatable(L, -2);
    }
    return object;
}

void *script_check_object(lua_State *L, int index, script_type type, const char *name) {
    void *object = script_to_object(L, index, type);
    if (!object) {
        script_fail(L, "%s must be a %s, got %s", name, script_context_of(L)->types[type].name,
                    script_type_name(L, index));
    }
    return object;
}

void script_fail_self(lua_State *L, script_type type) {
    const char *name = script_context_of(L)->types[type].name;
    script_fail(L, "must be called on a %s, with a colon (%s:%s(...)), got %s", name, name,
                lua_tostring(L, lua_upvalueindex(1)), script_type_name(L, 1));
}
