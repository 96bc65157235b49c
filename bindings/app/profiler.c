// The script profiler. A hook on calls and returns charges the time since the last one to the
// script function that was running. That includes the C functions and the library's functions that
// it called, but not other script functions, and not the physics.
#include "host.h"

#include "clock.h"
#include "functions.h"
#include "quick_reads.h"
#include "script_limits.h"

#include <stdio.h>
#include <string.h>

// The size of the hash table of functions. It is a power of two, and is kept half empty. Functions
// beyond that are charged to their callers.
#define TABLE_SIZE 4096
// How many frames are searched for a script's function.
#define MAX_FRAMES 32

typedef struct function_times {
    const void *prototype; // NULL in an unused entry.
    bool is_listed;        // False for one of the library's functions.
    double seconds;
    lua_Integer calls;
    char name[40], place[128];
} function_times;

typedef struct profile {
    function_times *running; // NULL while no script function is.
    double last_time;
    bool lists_library;
    uint32_t count;
    function_times functions[TABLE_SIZE];
} profile;

// Its address is the registry's key for the userdata that holds the profile.
static const char profile_key;

static profile *profile_of(lua_State *L) {
    return script_context_of(L)->profile;
}

static void charge(profile *self) {
    if (self->running) {
        self->running->seconds += nd_clock_seconds() - self->last_time;
    }
}

// Fills in the entry of the function at a level of the call stack.
static void describe(lua_State *L, int level, const profile *self, function_times *function) {
    lua_Debug frame;
    lua_getstack(L, level, &frame);
    lua_getinfo(L, "Sn", &frame);
    function->is_listed = self->lists_library || strncmp(frame.source, SCRIPT_LIBRARY_SOURCE,
                                                         strlen(SCRIPT_LIBRARY_SOURCE)) != 0;
    snprintf(function->name, sizeof function->name, "%s", frame.name ? frame.name : "");
    const char *file = frame.source[0] == '@' ? frame.source + 1 : frame.short_src;
    size_t length = strlen(file), room = sizeof function->place - 16;
    snprintf(function->place, sizeof function->place, "%s:%d",
             file + (length > room ? length - room : 0), frame.linedefined);
}

// Returns the entry of the Lua function in a frame, or NULL if the table is full.
static function_times *find_function(lua_State *L, profile *self, const vm_frame *frame,
                                     int level) {
    const void *prototype = ((const vm_lua_closure *)frame->function->payload.pointer)->prototype;
    uint32_t index = (uint32_t)((uintptr_t)prototype * 2654435761u >> 12) % TABLE_SIZE;
    while (self->functions[index].prototype && self->functions[index].prototype != prototype) {
        index = (index + 1) % TABLE_SIZE;
    }
    function_times *function = &self->functions[index];
    if (!function->prototype) {
        if (self->count == TABLE_SIZE / 2) {
            return NULL;
        }
        self->count++;
        function->prototype = prototype;
        describe(L, level, self, function);
    }
    return function;
}

static void on_call_or_return(lua_State *L, lua_Debug *event) {
    host_watchdog *watchdog = &host_limits_of(L)->watchdog;
    profile *self = profile_of(L);
    host_safepoint(watchdog, true);
    if (!self) { // This coroutine kept its hook when the profiler stopped.
        host_set_idle_hook(watchdog, L, NULL);
        return;
    }
    const vm_frame *frame = vm_thread_of(L)->frame;
    bool is_return = event->event == LUA_HOOKRET;
    function_times *running = NULL;
    for (int level = 0; !running && frame->previous && level < MAX_FRAMES;
         level++, frame = frame->previous) {
        if (frame->function->tag == VM_LUA_CLOSURE_TAG && !(is_return && level == 0)) {
            function_times *function = find_function(L, self, frame, level);
            running = function && function->is_listed ? function : NULL;
            if (running && level == 0) {
                running->calls++;
            }
        }
    }
    if (running != self->running) {
        charge(self);
        self->running = running;
        self->last_time = nd_clock_seconds();
    }
}

// A script that steps a world is not charged for the physics. The next call or return goes on.
static void pause_for_physics(lua_State *L) {
    charge(profile_of(L));
    profile_of(L)->running = NULL;
}

// Takes whether to list the library's own functions too. Forgets what has been measured so far.
static int start_profile(lua_State *L) {
    bool lists_library = lua_toboolean(L, 1);
    profile *self = lua_newuserdatauv(L, sizeof *self, 0);
    memset(self, 0, sizeof *self);
    self->lists_library = lists_library;
    lua_rawsetp(L, LUA_REGISTRYINDEX, &profile_key);
    script_context_of(L)->profile = self;
    script_context_of(L)->before_physics = pause_for_physics;
    host_set_idle_hook(&host_limits_of(L)->watchdog, L, on_call_or_return);
    return 0;
}

// Returns a list of the functions that have run, in no order.
static int stop_profile(lua_State *L) {
    const profile *self = profile_of(L);
    script_context_of(L)->profile = NULL;
    script_context_of(L)->before_physics = NULL;
    host_set_idle_hook(&host_limits_of(L)->watchdog, L, NULL);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &profile_key); // Keeps the profile while it is read.
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &profile_key);
    lua_newtable(L);
    for (int i = 0, listed = 0; self && i < TABLE_SIZE; i++) {
        const function_times *function = &self->functions[i];
        if (function->is_listed) {
            lua_createtable(L, 0, 4);
            lua_pushstring(L, function->name);
            lua_setfield(L, -2, "name");
            lua_pushstring(L, function->place);
            lua_setfield(L, -2, "place");
            lua_pushnumber(L, function->seconds);
            lua_setfield(L, -2, "seconds");
            lua_pushinteger(L, function->calls);
            lua_setfield(L, -2, "calls");
            lua_rawseti(L, -2, ++listed);
        }
    }
    return 1;
}

void host_open_profiler(lua_State *L) {
    script_set_functions(
        L, (luaL_Reg[]){{"start_profile", start_profile}, {"stop_profile", stop_profile}, {0}});
}
