// Member lookup for userdata types.
#include "object.h"

#include "functions.h"
#include "names.h"

#include <string.h>

// The closures for __index and __newindex hold the type's name, then this table. It maps each name
// to a method, or to its script_property.
#define MEMBERS lua_upvalueindex(2)
#define SCRIPT_FIELDS lua_upvalueindex(3)

__attribute__((noreturn)) static void fail_unknown_member(lua_State *L) {
    const char *names[64];
    int count = 0;
    for (lua_pushnil(L); count < 63 && lua_next(L, MEMBERS); lua_pop(L, 1)) {
        names[count++] = lua_tostring(L, -2);
    }
    names[count] = NULL;
    script_fail_unknown_name(L, "field", 2, names);
}

// Pushes the member that the key at index 2 names, and returns true. Or else pushes the object's
// table of its own fields.
static bool find_member(lua_State *L) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, MEMBERS) != LUA_TNIL) {
        return true;
    }
    if (lua_type(L, 1) != LUA_TUSERDATA ||
        lua_getiuservalue(L, 1, (int)lua_tointeger(L, SCRIPT_FIELDS)) != LUA_TTABLE) {
        fail_unknown_member(L);
    }
    return false;
}

static int get_member(lua_State *L) {
    if (!find_member(L)) {
        lua_pushvalue(L, 2);
        lua_gettable(L, -2);
        return 1;
    }
    const script_property *property = lua_touserdata(L, -1);
    if (property) {
        property->get(L, property->tag);
    }
    return 1;
}

static int set_member(lua_State *L) {
    if (!find_member(L)) {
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

static void set_metamethod(lua_State *L, const script_class *class, const char *name,
                           lua_CFunction function) {
    lua_pushstring(L, class->name);
    lua_pushvalue(L, -2);
    lua_pushinteger(L, class->script_fields);
    lua_pushcclosure(L, function, 3);
    lua_setfield(L, -3, name);
}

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
    lua_setfield(L, -2, "__metatable"); // Keeps scripts from reaching __gc.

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

void *script_new_object(lua_State *L, script_type type, size_t size, int user_values) {
    const void *mark = &script_context_of(L)->types[type];
    char *object = lua_newuserdatauv(L, size + sizeof mark, user_values);
    memcpy(object + size, &mark, sizeof mark);
    lua_rawgeti(L, LUA_REGISTRYINDEX, script_context_of(L)->types[type].metatable);
    lua_setmetatable(L, -2);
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

void *script_check_self(lua_State *L, script_type type) {
    void *object = script_to_object(L, 1, type);
    if (!object) {
        const char *name = script_context_of(L)->types[type].name;
        script_fail(L, "must be called on a %s, with a colon (%s:%s(...)), got %s", name, name,
                    lua_tostring(L, lua_upvalueindex(1)), script_type_name(L, 1));
    }
    return object;
}
