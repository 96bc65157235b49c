// The limit on Lua's memory.
//
// An allocator can neither collect garbage nor raise an error. So it lets the heap go a little over
// the limit and asks for a check, which does both. That margin is also the library's room to report
// the error and to undo the tick. Only what would go beyond it is refused.
#include "host.h"
#include "spares.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define MEGABYTE ((size_t)1 << 20)
#define MARGIN (32 * MEGABYTE)
// No Lua stack is as large. While one is being moved, its frames cannot be read.
#define LARGEST_STACK (17 * MEGABYTE)
#define NO_LIMIT (SIZE_MAX / 2)

typedef struct budget {
    size_t used, limit;
    bool refused; // The last allocation that failed was the limit's doing, at `location`.
    host_location location;
    host_spares spares;
} budget;

static budget *budget_of(lua_State *L) {
    void *heap;
    lua_getallocf(L, &heap);
    return heap;
}

__attribute__((cold)) static bool allow_excess(budget *heap, size_t used, bool may_be_stack) {
    if (used <= heap->limit + MARGIN) {
        host_request_check();
        return true;
    }
    heap->refused = true;
    heap->location.text[0] = '\0';
    if (!may_be_stack) {
        host_locate_script(host_running(), 0, &heap->location);
    }
    return false;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    budget *heap = context;
    size_t held = block ? old_size : 0, used = heap->used - held + size;
    if (size == 0) {
        host_return_block(&heap->spares, block, held);
        heap->used = used;
        return NULL;
    }
    if (used > heap->limit && size > held &&
        !allow_excess(heap, used, block && size <= LARGEST_STACK)) {
        return NULL;
    }
    void *moved = host_resize_block(&heap->spares, block, held, size);
    if (moved) {
        heap->used = used;
    } else {
        heap->refused = false;
    }
    return moved;
}

static void push_refusal(lua_State *L, const host_location *location) {
    lua_pushfstring(L, "%snot enough memory: scripts may use %I MB (--memory-limit sets the limit)",
                    location->text, (lua_Integer)(budget_of(L)->limit / MEGABYTE));
}

void host_check_memory(lua_State *L) {
    const budget *heap = budget_of(L);
    host_location location;
    if (heap->used > heap->limit && host_locate_script(L, 0, &location)) {
        lua_gc(L, LUA_GCCOLLECT);
        if (heap->used > heap->limit) {
            push_refusal(L, &location);
            lua_error(L);
        }
    }
}

void host_explain_memory(lua_State *L) {
    budget *heap = budget_of(L);
    if (heap->refused && lua_type(L, -1) == LUA_TSTRING &&
        strcmp(lua_tostring(L, -1), "not enough memory") == 0) {
        heap->refused = false;
        lua_pop(L, 1);
        push_refusal(L, &heap->location);
    }
}

static int explain(lua_State *L) {
    lua_settop(L, 1);
    host_explain_memory(L);
    return 1;
}

static int set_memory_limit(lua_State *L) {
    lua_Integer megabytes = luaL_checkinteger(L, 1);
    luaL_argcheck(L, megabytes >= 0 && megabytes <= INT_MAX, 1, "out of range");
    budget_of(L)->limit = megabytes > 0 ? (size_t)megabytes * MEGABYTE : NO_LIMIT;
    return 0;
}

void host_open_memory(lua_State *L) {
    static budget heap; // It must outlive the state.
    heap.limit = NO_LIMIT;
    heap.used = (size_t)lua_gc(L, LUA_GCCOUNT) * 1024 + (size_t)lua_gc(L, LUA_GCCOUNTB);
    lua_setallocf(L, allocate, &heap);
    script_set_functions(
        L, (luaL_Reg[]){{"explain", explain}, {"set_memory_limit", set_memory_limit}, {0}});
}
