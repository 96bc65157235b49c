// The functions of "nadir.native" that reach what the bindings keep for each world and for the
// whole Lua state. Each is described in scripts/types/internal/native.lua.
#include "arguments.h"
#include "functions.h"
#include "handles.h"
#include "registration.h"

static int native_is_stepping(lua_State *L) {
    lua_pushboolean(L, script_check_world(L, 1)->stepping);
    return 1;
}

static int native_tick_advances(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    lua_pushboolean(L, script_tick_advances(world));
    return 1;
}

// Takes a world and its new status. A destroyed world keeps its state until Lua collects it, so it
// can be made to run again.
static int native_set_world_status(lua_State *L) {
    static const char *const names[] = {"running", "stopped", "destroyed", NULL};
    enum {
        RUNNING,
        STOPPED,
        DESTROYED
    };
    script_world *world = script_check_self(L, SCRIPT_WORLD);
    int status = luaL_checkoption(L, 2, NULL, names);
    world->stopped = status != RUNNING;
    world->destroyed = status == DESTROYED || !world->world;
    if (world->destroyed && world->world) {
        nd_world_trim(world->world);
    }
    return 0;
}

// Sets the state of `math.random`, and returns the previous state.
static int native_swap_random(lua_State *L) {
    script_context *context = script_context_of(L);
    uint64_t new_state = (uint64_t)luaL_checkinteger(L, 1);
    lua_pushinteger(L, (lua_Integer)context->random);
    context->random = new_state;
    return 1;
}

static int return_user_value(lua_State *L, int which) {
    script_check_world(L, 1);
    lua_getiuservalue(L, 1, which);
    return 1;
}

static int native_world_storage(lua_State *L) {
    return return_user_value(L, WORLD_STORAGE);
}

static int native_instances(lua_State *L) {
    return return_user_value(L, WORLD_INSTANCES);
}

static int native_owner_of(lua_State *L) {
    script_check_self(L, SCRIPT_BODY);
    lua_getiuservalue(L, 1, BODY_OWNER);
    return 1;
}

static int native_set_owner(lua_State *L) {
    script_check_self(L, SCRIPT_BODY);
    lua_settop(L, 2);
    lua_setiuservalue(L, 1, BODY_OWNER);
    return 0;
}

// Takes (world, enabled). Returns a list of the seconds spent in each phase since the last call,
// and then the numbers of bodies, of awake bodies and of contact manifolds.
static int native_profile(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    nd_world_profile(world->world, lua_toboolean(L, 2) ? world->profile : NULL);
    lua_createtable(L, ND_PHASE_COUNT, 0);
    for (int phase = 0; phase < ND_PHASE_COUNT; phase++) {
        lua_pushnumber(L, world->profile[phase]);
        lua_rawseti(L, -2, phase + 1);
        world->profile[phase] = 0;
    }
    nd_world_info info = nd_world_describe(world->world);
    lua_pushinteger(L, info.bodies);
    lua_pushinteger(L, nd_world_count_awake(world->world));
    lua_pushinteger(L, info.manifolds);
    return 4;
}

// Takes (rate, seed, threads, lanes), which a new world has unless its script gives others.
static int native_set_defaults(lua_State *L) {
    script_context *context = script_context_of(L);
    context->world_defaults.rate = script_check_number(L, 1, "rate");
    context->seed = script_check_integer(L, 2, "seed", LUA_MININTEGER, LUA_MAXINTEGER);
    context->random = (uint64_t)context->seed;
    context->world_defaults.threads = (int)script_check_integer(L, 3, "threads", 0, ND_MAX_THREADS);
    context->world_defaults.lanes = (int)script_check_integer(L, 4, "lanes", 0, nd_widest_lanes());
    return 0;
}

static int native_get_defaults(lua_State *L) {
    lua_pushinteger(L, script_context_of(L)->seed);
    lua_pushnumber(L, script_context_of(L)->world_defaults.rate);
    return 2;
}

// Takes a world, and a table whose keys name the events to deliver. With nil in place of the table,
// the simulation does not look for events at all.
static int native_set_wanted_events(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    lua_settop(L, 2);
    world->listening = lua_istable(L, 2);
    lua_setiuservalue(L, 1, WORLD_WANTED_EVENTS);
    nd_world_report_events(world->world, world->listening);
    return 0;
}

static int native_restart_events(lua_State *L) {
    nd_world_restart_events(script_check_world(L, 1)->world);
    return 0;
}

void script_open_native_world(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"is_stepping", native_is_stepping},
        {"tick_advances", native_tick_advances},
        {"set_world_status", native_set_world_status},
        {"swap_random", native_swap_random},
        {"world_storage", native_world_storage},
        {"instances", native_instances},
        {"owner_of", native_owner_of},
        {"set_owner", native_set_owner},
        {"profile", native_profile},
        {"set_defaults", native_set_defaults},
        {"get_defaults", native_get_defaults},
        {"restart_events", native_restart_events},
        {"set_wanted_events", native_set_wanted_events},
        {0},
    };
    script_set_functions(L, functions);
    lua_pushinteger(L, nd_widest_lanes());
    lua_setfield(L, -2, "widest_lanes");
}
