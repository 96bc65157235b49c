// Registering the Lua library's callbacks, and finding them again.
#include "callbacks.h"

#include "arguments.h"
#include "functions.h"
#include "registration.h"

// The fields of the table that `set_callbacks` takes. Each entry's address is also the key under
// which the registry holds that callback.
static const char *const callback_names[SCRIPT_CALLBACK_COUNT + 1] = {
    [SCRIPT_CALLBACK_SPAWN] = "spawn",
    [SCRIPT_CALLBACK_SUBSCRIBE] = "subscribe",
    [SCRIPT_CALLBACK_DELIVER_EVENTS] = "deliver_events",
    [SCRIPT_CALLBACK_READ_CAMERA] = "read_camera",
    [SCRIPT_CALLBACK_SET_PLANET_CAMERA] = "set_planet_camera",
    [SCRIPT_CALLBACK_GET_PLANET_CAMERA] = "get_planet_camera",
    [SCRIPT_CALLBACK_PLOT] = "plot",
    [SCRIPT_CALLBACK_TRAIL] = "trail",
    [SCRIPT_CALLBACK_MAKE_JOB] = "make_job",
    [SCRIPT_CALLBACK_FIND_SCRIPTED] = "find_scripted",
};

void script_push_callback(lua_State *L, script_callback callback) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &callback_names[callback]) != LUA_TFUNCTION) {
        script_fail(L, "needs the Lua library: require \"nadir\" first");
    }
}

int script_forward_to_callback(lua_State *L, script_callback callback) {
    int count = lua_gettop(L);
    script_push_callback(L, callback);
    lua_insert(L, 1);
    lua_call(L, count, 1);
    return 1;
}

bool script_push_world_callback(lua_State *L, int world, int user_value) {
    bool is_set = lua_getiuservalue(L, world, user_value) == LUA_TFUNCTION;
    if (!is_set) {
        lua_pop(L, 1);
    }
    return is_set;
}

bool script_delegate_creation(lua_State *L, const script_world *world, const char *kind) {
    if (world->stepping || !lua_istable(L, 2)) {
        return false;
    }
    if (!script_push_world_callback(L, 1, WORLD_ON_CREATE)) {
        return false;
    }
    lua_pushstring(L, kind);
    lua_pushvalue(L, 2);
    bool has_body = script_to_object(L, 5, SCRIPT_BODY);
    if (has_body) {
        lua_pushvalue(L, 5);
    }
    lua_call(L, 2 + has_body, 1);
    return true;
}

// Takes a table with a function for each name in `callback_names`.
static int set_callbacks(lua_State *L) {
    script_check_fields(L, 1, callback_names);
    for (int i = 0; i < SCRIPT_CALLBACK_COUNT; i++) {
        lua_getfield(L, 1, callback_names[i]);
        script_check_function(L, -1, callback_names[i]);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &callback_names[i]);
    }
    return 0;
}

// Takes a world, and a function or nil to store in one of its user values.
static int set_world_callback(lua_State *L, int user_value) {
    script_check_world(L, 1);
    lua_settop(L, 2);
    if (!lua_isnil(L, 2)) {
        script_check_function(L, 2, "the callback");
    }
    lua_setiuservalue(L, 1, user_value);
    return 0;
}

static int on_before_tick(lua_State *L) {
    return set_world_callback(L, WORLD_BEFORE_TICK);
}

static int on_after_physics(lua_State *L) {
    return set_world_callback(L, WORLD_AFTER_PHYSICS);
}

static int on_after_tick(lua_State *L) {
    return set_world_callback(L, WORLD_AFTER_TICK);
}

static int on_create(lua_State *L) {
    return set_world_callback(L, WORLD_ON_CREATE);
}

// Takes the function to call after each tick of every world, or nil for none.
static int on_any_tick(lua_State *L) {
    lua_settop(L, 1);
    script_context_of(L)->has_tick_listener = lua_isfunction(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, SCRIPT_TICK_LISTENER);
    return 0;
}

void script_open_callbacks(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"set_callbacks", set_callbacks},
        {"on_before_tick", on_before_tick},
        {"on_after_tick", on_after_tick},
        {"on_create", on_create},
        {"on_any_tick", on_any_tick},
        {"on_after_physics", on_after_physics},
        {0},
    };
    script_set_functions(L, functions);
}
