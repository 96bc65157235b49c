// The public API that creates and destroys a play, and describes it.
#include "bridge.h"
#include "entry.h"
#include "script_runtime.h"
#include "values.h"

#include <stdio.h>
#include <stdlib.h>

// Where scripts see the files that are built into the library. See loader/mount.lua.
#define EMBEDDED_FOLDER "/<nadir>"

// The size of nd_play_def in the first release that had it.
#define FIRST_DEF_SIZE (offsetof(nd_play_def, load) + sizeof(nd_play_loader *))

uint32_t nd_play_abi_version(void) {
    return ND_PLAY_ABI_VERSION;
}

const char *nd_play_version(void) {
    return NADIR_VERSION;
}

static void *allocate_with_malloc(void *context, void *block, size_t old_size, size_t size) {
    (void)context, (void)old_size;
    if (size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, size);
}

// A lua_Alloc. Unlike Lua, it never frees NULL, and gives a new block an `old_size` of 0.
static void *allocate_for_lua(void *context, void *block, size_t old_size, size_t size) {
    const nd_play_def *def = &((nd_play *)context)->def;
    return block || size > 0 ? def->allocate(def->context, block, block ? old_size : 0, size)
                             : NULL;
}

static void set_field(lua_State *L, const char *name, nd_value value) {
    play_push_value(L, &value);
    lua_setfield(L, -2, name);
}

static void push_settings(lua_State *L, const nd_play_def *def) {
    lua_newtable(L);
    set_field(L, "threads", play_integer(def->threads));
    set_field(L, "project", play_string(def->project));
    set_field(L, "rate", play_number(def->rate));
    set_field(L, "seed", play_integer(def->seed));
    set_field(L, "time_limit", play_number(def->time_limit));
    set_field(L, "memory_limit", play_integer(def->memory_limit));
    set_field(L, "trusted", play_boolean(def->trusted));
    set_field(L, "undo_errors", play_boolean(def->undo_errors));
    set_field(L, "has_loader", play_boolean(def->load != NULL));
    set_field(L, "is_embedded", play_boolean(!def->script_folder));
}

static void push_module(lua_State *L, const char *name) {
    lua_getglobal(L, "require");
    lua_pushstring(L, name);
    lua_call(L, 1, 1);
}

// Takes the nd_play, as a light userdata.
static int open_state(lua_State *L) {
    nd_play *play = lua_touserdata(L, 1);
    const char *given = play->def.script_folder;
    nd_path folder = {EMBEDDED_FOLDER};
    if (given && !nd_real_path(given, &folder)) {
        luaL_error(L, "cannot find the script_folder, %s", given);
    }
    script_runtime_open(L, &play->limits.context,
                        &(script_runtime_def){.script_folder = folder.text,
                                              .embedded = given ? NULL : script_embedded_files,
                                              .precompiled = script_precompiled_library,
                                              .check_time = host_check_time});
    lua_createtable(L, PLAY_SLOT_COUNT, 0);
    lua_rawsetp(L, LUA_REGISTRYINDEX, play);

    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_newtable(L);
    host_open_limits(L, &(host_limits_def){"time_limit", "memory_limit", .on_stuck = NULL});
    lua_setfield(L, -2, "nadir.host");
    play_push_bridge(L);
    lua_setfield(L, -2, "nadir.bridge");

    // The sandbox takes a copy of the globals, so the library is loaded before that.
    push_module(L, "nadir.embed.methods");
    play_set_slot(L, PLAY_METHODS);
    play_push_method(L, "configure");
    push_settings(L, &play->def);
    lua_call(L, 1, 0);
    return 0;
}

static nd_play *fail(nd_error *error, nd_error_code code, const char *message) {
    error->code = code;
    snprintf(error->message, sizeof error->message, "%s", message);
    return NULL;
}

nd_play *nd_play_create(const nd_play_def *def, nd_error *error) {
    nd_error ignored;
    nd_play_def own = {0};
    error = error ? error : &ignored;
    if (def && !play_read_sized(&own, sizeof own, def, FIRST_DEF_SIZE, "nd_play_def", error)) {
        return NULL;
    }
    own.allocate = own.allocate ? own.allocate : allocate_with_malloc;
    nd_play *play = own.allocate(own.context, NULL, 0, sizeof *play);
    if (!play) {
        return fail(error, ND_ERROR_MEMORY, "out of memory");
    }
    *play = (nd_play){.def = own, .error = ""};

    play_take_thread(play);
    lua_State *L = play->L = lua_newstate(allocate_for_lua, play);
    int status = LUA_ERRMEM;
    if (L) {
        lua_pushcfunction(L, open_state);
        lua_pushlightuserdata(L, play);
        status = lua_pcall(L, 1, 0, 0);
    }
    play_return_thread(play);
    if (status == LUA_OK) {
        return play;
    }
    if (status == LUA_ERRMEM || lua_type(L, -1) != LUA_TSTRING) {
        fail(error, ND_ERROR_MEMORY, "out of memory");
    } else {
        fail(error, ND_ERROR_ARGUMENT, lua_tostring(L, -1));
    }
    nd_play_destroy(play);
    return NULL;
}

static void free_block(const nd_play_def *def, void *block, size_t size) {
    if (block) {
        def->allocate(def->context, block, size, 0);
    }
}

void nd_play_destroy(nd_play *play) {
    if (!play) {
        return;
    }
    if (play->info.is_recording) {
        nd_play_record(play, NULL);
    }
    if (play->L) {
        play->is_running = true; // A trusted script's finalizer may call the host.
        play_take_thread(play);
        lua_close(play->L);
        play_return_thread(play);
    }
    host_close_limits(&play->limits);
    nd_play_def def = play->def;
    free_block(&def, play->bodies, play->body_capacity * sizeof *play->bodies);
    free_block(&def, play->frame_events, play->frame_event_capacity * sizeof(nd_play_event));
    free_block(&def, play->new_events, play->new_event_capacity * sizeof(nd_play_event));
    free_block(&def, play, sizeof *play);
}

const char *nd_play_error(const nd_play *play) {
    return play->error;
}

const nd_play_info *nd_play_describe(const nd_play *play) {
    return &play->info;
}

uint64_t nd_play_hash(const nd_play *play) {
    return play->world ? nd_world_hash(play->world) : 0;
}

const nd_world *nd_play_world(const nd_play *play) {
    return play->world;
}
