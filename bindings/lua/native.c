// Helpers for the Lua half of the library. They are no part of the API: see
// scripts/types/internal/native.lua.
#include "arguments.h"
#include "handles.h"
#include "nadir/view.h"
#include "names.h"
#include "types.h"

static int native_location(lua_State *L) {
    script_push_location(L);
    return 1;
}

static int native_type(lua_State *L) {
    if (lua_isnone(L, 1)) {
        script_fail(L, "needs a value");
    }
    lua_pushstring(L, script_type_name(L, 1));
    return 1;
}

// Pushes scratch memory with the strings of the list at `index`, then NULL.
static const char **read_names(lua_State *L, int index) {
    lua_Integer count = script_check_list(L, index, "names");
    const char **names = lua_newuserdatauv(L, ((size_t)count + 1) * sizeof(char *), 0);
    for (lua_Integer i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, i + 1);
        names[i] = script_check_string(L, -1, "each name");
    }
    names[count] = NULL;
    return names;
}

static int native_unknown(lua_State *L) {
    const char *kind = script_check_string(L, 1, "kind");
    script_push_unknown_name(L, kind, 2, read_names(L, 3));
    return 1;
}

static int native_nearest(lua_State *L) {
    const char *word = script_check_string(L, 1, "word");
    lua_pushstring(L, script_nearest_name(word, read_names(L, 2)));
    return 1;
}

static int native_try(lua_State *L) {
    script_check_function(L, 1, "the first argument");
    bool ok = script_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    luaL_checkstack(L, 3, NULL);
    lua_pushboolean(L, ok);
    lua_insert(L, 1);
    if (!ok) {
        script_push_traceback(L);
    }
    return lua_gettop(L);
}

// call(fn, ...) calls `fn`. If that raises, the traceback is kept for a `try` further out.
static int native_call(lua_State *L) {
    script_check_function(L, 1, "the first argument");
    return script_call(L, lua_gettop(L) - 1, LUA_MULTRET) ? lua_gettop(L) : lua_error(L);
}

static int native_observe(lua_State *L) {
    script_context *context = script_context_of(L);
    float blend = script_check_float(L, 1, "blend"), outer_blend = context->blend;
    script_check_function(L, 2, "the second argument");
    bool outer = context->read_only;
    context->read_only = true;
    context->blend = blend;
    bool ok = script_call(L, lua_gettop(L) - 2, 0);
    context->read_only = outer;
    context->blend = outer_blend;
    return ok ? 0 : lua_error(L);
}

static int native_is_observing(lua_State *L) {
    lua_pushboolean(L, script_context_of(L)->read_only);
    return 1;
}

static int native_is_stepping(lua_State *L) {
    lua_pushboolean(L, script_check_world(L, 1)->stepping);
    return 1;
}

static int native_swap_random(lua_State *L) {
    script_context *context = script_context_of(L);
    uint64_t next = (uint64_t)luaL_checkinteger(L, 1);
    lua_pushinteger(L, (lua_Integer)context->random);
    context->random = next;
    return 1;
}

static int give_user_value(lua_State *L, int which) {
    script_check_world(L, 1);
    lua_getiuservalue(L, 1, which);
    return 1;
}

static int native_storage(lua_State *L) {
    return give_user_value(L, WORLD_STORAGE);
}

static int native_instances(lua_State *L) {
    return give_user_value(L, WORLD_INSTANCES);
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

// profile(world, on) gives the seconds of each phase since the last call, and the world's counts.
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

// configure(rate, seed, threads, lanes) sets what a world has unless its script says otherwise.
static int native_configure(lua_State *L) {
    script_context *context = script_context_of(L);
    context->world_defaults.rate = script_check_number(L, 1, "rate");
    context->seed = script_check_integer(L, 2, "seed", LUA_MININTEGER, LUA_MAXINTEGER);
    context->random = (uint64_t)context->seed;
    context->world_defaults.threads = (int)script_check_integer(L, 3, "threads", 0, ND_MAX_THREADS);
    context->world_defaults.lanes = (int)script_check_integer(L, 4, "lanes", 0, nd_widest_lanes());
    return 0;
}

static int native_defaults(lua_State *L) {
    lua_pushinteger(L, script_context_of(L)->seed);
    lua_pushnumber(L, script_context_of(L)->world_defaults.rate);
    return 2;
}

// listen(world, wanted): the keys of `wanted` name the events to deliver. With nil, the simulation
// does not look for events at all.
static int native_listen(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    lua_settop(L, 2);
    world->listening = lua_istable(L, 2);
    lua_setiuservalue(L, 1, WORLD_WANTED_EVENTS);
    nd_world_report_events(world->world, world->listening);
    return 0;
}

static int native_control_names(lua_State *L) {
    lua_newtable(L);
    for (int i = 0; nd_control_name(i); i++) {
        lua_pushstring(L, nd_control_name(i));
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

// Calls the function in its upvalue. A Lua function that is tail-called loses its caller's line,
// and a C function does not.
static int call_keeping_caller(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

// Upvalue 2 names a field of the first argument: a table that may have the result for the second.
static int recall_or_call(lua_State *L) {
    int count = lua_gettop(L);
    if (count == 2 && lua_istable(L, 1)) {
        lua_pushvalue(L, lua_upvalueindex(2));
        if (lua_rawget(L, 1) == LUA_TTABLE) {
            lua_pushvalue(L, 2);
            if (lua_rawget(L, 3) != LUA_TNIL) {
                return 1;
            }
        }
        lua_settop(L, count);
    }
    return call_keeping_caller(L);
}

static int native_entry(lua_State *L) {
    script_check_function(L, 1, "the argument");
    lua_settop(L, 2);
    lua_pushcclosure(L, lua_isnil(L, 2) ? call_keeping_caller : recall_or_call, 2);
    return 1;
}

void script_open_native(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"location", native_location},
        {"type", native_type},
        {"unknown", native_unknown},
        {"nearest", native_nearest},
        {"try", native_try},
        {"observe", native_observe},
        {"is_observing", native_is_observing},
        {"is_stepping", native_is_stepping},
        {"swap_random", native_swap_random},
        {"call", native_call},
        {"storage", native_storage},
        {"instances", native_instances},
        {"owner_of", native_owner_of},
        {"set_owner", native_set_owner},
        {"control_names", native_control_names},
        {"entry", native_entry},
        {"configure", native_configure},
        {"defaults", native_defaults},
        {"listen", native_listen},
        {"profile", native_profile},
        {0},
    };
    script_set_functions(L, functions);
    lua_pushinteger(L, nd_widest_lanes());
    lua_setfield(L, -2, "widest_lanes");
}
