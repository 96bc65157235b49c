// The module "nadir.bridge": what a play's Lua code needs of its host. Each callback runs with the
// host's own thread settings.
#include "bridge.h"

#include "embedded.h"
#include "entry.h"
#include "handles.h"
#include "values.h"

static int log_line(lua_State *L) {
    nd_play *play = play_of(L);
    const char *line = luaL_checkstring(L, 1);
    if (play->def.log) {
        play_return_thread(play);
        play->def.log(play->def.context, lua_toboolean(L, 2) ? ND_LOG_NOTICE : ND_LOG_PRINT, line);
        play_take_thread(play);
    }
    return 0;
}

static int read_from_host(lua_State *L) {
    nd_play *play = play_of(L);
    const char *path = luaL_checkstring(L, 1);
    size_t size = 0;
    play_return_thread(play);
    const void *bytes = play->def.load(play->def.context, path, &size);
    play_take_thread(play);
    if (bytes) {
        lua_pushlstring(L, bytes, size);
    }
    return bytes ? 1 : 0;
}

static int read_embedded(lua_State *L) {
    const script_embedded_file *file =
        script_find_embedded(script_embedded_files, luaL_checkstring(L, 1));
    if (file) {
        lua_pushlstring(L, file->start, (size_t)(file->end - file->start));
    }
    return file ? 1 : 0;
}

static int set_world(lua_State *L) {
    nd_play *play = play_of(L);
    lua_settop(L, 1);
    const script_world *world = script_to_object(L, 1, SCRIPT_WORLD);
    play->world = world ? world->world : NULL;
    if (world && world->serial != play->world_serial) {
        play->world_serial = world->serial;
        play->info.world_number++;
        play->info.rate = nd_world_describe(world->world).settings.rate;
        play->new_event_count = 0;
    }
    play_set_slot(L, PLAY_WORLD);
    return 0;
}

static int set_info(lua_State *L) {
    nd_play_info *info = &play_of(L)->info;
    info->tick = (uint64_t)lua_tointeger(L, 1);
    info->is_repeat = lua_toboolean(L, 2);
    info->has_quit = lua_toboolean(L, 3);
    info->is_recording = lua_toboolean(L, 4);
    return 0;
}

void play_push_bridge(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"log", log_line},
        {"read_from_host", read_from_host},
        {"read_embedded", read_embedded},
        {"set_world", set_world},
        {"set_info", set_info},
        {0},
    };
    lua_newtable(L);
    script_set_functions(L, functions);
}

typedef struct host_function {
    nd_play_function *function;
    void *context;
} host_function;

static int call_host_function(lua_State *L) {
    nd_play *play = play_of(L);
    const host_function *host = lua_touserdata(L, lua_upvalueindex(1));
    int count = (int)lua_tointeger(L, 2);
    luaL_checkstack(L, 2 * count + LUA_MINSTACK, NULL);
    nd_value *arguments = lua_newuserdatauv(L, (size_t)count * sizeof *arguments, 0), result = {0};
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 1, i + 1);
        arguments[i] = play_to_value(L, -1);
    }
    play_return_thread(play);
    bool ok = host->function(host->context, arguments, (uint32_t)count, &result);
    play_take_thread(play);
    lua_pushboolean(L, ok);
    play_push_value(L, &result);
    return 2;
}

void play_push_host_function(lua_State *L, nd_play_function *function, void *context) {
    *(host_function *)lua_newuserdatauv(L, sizeof(host_function), 0) =
        (host_function){function, context};
    lua_pushcclosure(L, call_host_function, 1);
}
