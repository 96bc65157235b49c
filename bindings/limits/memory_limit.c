// A Lua allocator that enforces the memory limit.
//
// An allocator can neither collect garbage nor raise an error. So this one lets the heap go over
// the limit by a margin, and asks the watchdog's hook to call host_check_memory(), which can do
// both. The margin also gives the library room to report the error and undo the tick. Only an
// allocation that would go beyond the margin is refused.
#include "memory_limit.h"

#include <limits.h>
#include <stdint.h>

#define MEGABYTE ((size_t)1 << 20)
#define MARGIN (32 * MEGABYTE)
#define NO_LIMIT (SIZE_MAX / 2)

// A Lua stack has at most a million slots of 16 bytes, so a larger block is not a stack.
#define MAX_STACK_BYTES (17 * MEGABYTE)

static host_memory *memory_of(lua_State *L) {
    void *memory;
    lua_getallocf(L, &memory);
    return memory;
}

// Decides on an allocation that would take the heap over the limit, to `used` bytes.
__attribute__((cold)) static bool allow_over_limit(host_memory *memory, size_t used,
                                                   bool can_read_stack) {
    if (used <= memory->limit + MARGIN) {
        host_request_check(memory->watchdog);
        return true;
    }
    memory->was_refused = true;
    memory->refused_at.text[0] = '\0';
    if (can_read_stack) {
        host_locate_script(memory->watchdog->running, 0, &memory->refused_at);
    }
    return false;
}

// While Lua is resizing a stack, the frames on that stack are not valid.
static bool can_read_stack_during(const void *block, size_t size) {
    return !block || size == 0 || size > MAX_STACK_BYTES;
}

// A lua_Alloc. For a new block, Lua passes the type of the object in place of `old_size`.
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    host_memory *memory = context;
    host_safepoint(memory->watchdog, can_read_stack_during(block, size));
    old_size = block ? old_size : 0;
    size_t used = memory->used - old_size + size;
    if (size == 0) {
        host_free_block(&memory->cache, block, old_size);
        memory->used = used;
        return NULL;
    }
    if (used > memory->limit && size > old_size &&
        !allow_over_limit(memory, used, can_read_stack_during(block, size))) {
        return NULL;
    }
    void *resized = host_resize_block(&memory->cache, block, old_size, size);
    if (resized) {
        memory->used = used;
    } else {
        memory->was_refused = false;
    }
    return resized;
}

static void push_limit_error(lua_State *L, const host_location *location) {
    lua_pushfstring(L, "%snot enough memory: scripts may use %I MB (%s sets the limit)",
                    location->text, (lua_Integer)(memory_of(L)->limit / MEGABYTE),
                    memory_of(L)->setting);
}

void host_check_memory(lua_State *L) {
    const host_memory *memory = memory_of(L);
    host_location location;
    if (memory->used > memory->limit && host_locate_script(L, 0, &location)) {
        lua_gc(L, LUA_GCCOLLECT);
        if (memory->used > memory->limit) {
            push_limit_error(L, &location);
            lua_error(L);
        }
    }
}

void host_explain_memory_error(lua_State *L) {
    host_memory *memory = memory_of(L);
    if (memory->was_refused && lua_type(L, -1) == LUA_TSTRING &&
        strcmp(lua_tostring(L, -1), "not enough memory") == 0) {
        memory->was_refused = false;
        lua_pop(L, 1);
        push_limit_error(L, &memory->refused_at);
    }
}

static int explain_memory_error(lua_State *L) {
    lua_settop(L, 1);
    host_explain_memory_error(L);
    return 1;
}

static int set_memory_limit(lua_State *L) {
    lua_Integer megabytes = luaL_checkinteger(L, 1);
    luaL_argcheck(L, megabytes >= 0 && megabytes <= INT_MAX, 1, "out of range");
    memory_of(L)->limit = megabytes > 0 ? (size_t)megabytes * MEGABYTE : NO_LIMIT;
    return 0;
}

void host_open_memory(lua_State *L, host_memory *memory, host_watchdog *watchdog,
                      const char *setting) {
    memory->setting = setting;
    memory->cache.allocate = lua_getallocf(L, &memory->cache.context);
    memory->watchdog = watchdog;
    memory->limit = NO_LIMIT;
    memory->used = (size_t)lua_gc(L, LUA_GCCOUNT) * 1024 + (size_t)lua_gc(L, LUA_GCCOUNTB);
    lua_setallocf(L, allocate, memory);
    script_set_functions(L, (luaL_Reg[]){{"explain_memory_error", explain_memory_error},
                                         {"set_memory_limit", set_memory_limit},
                                         {0}});
}
