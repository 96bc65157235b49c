// Copies a coroutine's stack, call frames and open upvalues. Lua moves a stack when it resizes it,
// so a copy holds each place in the stack as an offset.
#include "coroutine_copy.h"

#include <lauxlib.h>
#include <string.h>

typedef struct saved_frame {
    ptrdiff_t function, top;
    vm_frame_state state;
} saved_frame;

typedef struct saved_upvalue {
    vm_upvalue *upvalue;
    ptrdiff_t location;
} saved_upvalue;

// All of a coroutine but its three lists.
typedef struct summary {
    ptrdiff_t slot_count, frame_count, upvalue_count; // The frames include the base frame.
    ptrdiff_t stack_needed; // How many slots the calls may use without asking for more.
    ptrdiff_t last_to_close, error_handler, status, allows_hook;
} summary;

// The frames follow the slots, from the innermost out, and the upvalues follow the frames.
typedef struct saved_coroutine {
    summary summary;
    vm_value slots[];
} saved_coroutine;

static saved_frame *frames_of(const saved_coroutine *saved) {
    return (saved_frame *)(saved->slots + saved->summary.slot_count);
}

static saved_upvalue *upvalues_of(const saved_coroutine *saved) {
    return (saved_upvalue *)(frames_of(saved) + saved->summary.frame_count);
}

static summary summarise(const vm_thread *thread) {
    summary result = {.slot_count = thread->top - thread->stack,
                      .stack_needed = thread->top - thread->stack,
                      .last_to_close = thread->last_to_close - thread->stack,
                      .error_handler = thread->error_handler,
                      .status = thread->status,
                      .allows_hook = thread->allows_hook};
    for (const vm_frame *frame = thread->frame; frame; frame = frame->previous) {
        result.frame_count++;
        if (frame->top - thread->stack > result.stack_needed) {
            result.stack_needed = frame->top - thread->stack;
        }
    }
    for (const vm_upvalue *upvalue = thread->open_upvalues; upvalue; upvalue = upvalue->next) {
        result.upvalue_count++;
    }
    return result;
}

static bool has_summary(const vm_thread *thread, const summary *wanted) {
    summary now = summarise(thread);
    return memcmp(&now, wanted, sizeof now) == 0;
}

bool vm_coroutine_is_active(lua_State *coroutine) {
    const vm_thread *thread = vm_thread_of(coroutine);
    return thread->status == LUA_OK && thread->frame != &thread->base_frame;
}

// Pushes an empty copy with room for the coroutine, and then the list for its objects.
static saved_coroutine *push_empty_copy(lua_State *L, const vm_thread *thread) {
    for (;; lua_pop(L, 2)) {
        summary sizes = summarise(thread);
        size_t bytes = sizeof(saved_coroutine) + (size_t)sizes.slot_count * sizeof(vm_value) +
                       (size_t)sizes.frame_count * sizeof(saved_frame) +
                       (size_t)sizes.upvalue_count * sizeof(saved_upvalue);
        saved_coroutine *saved = lua_newuserdatauv(L, bytes, 1);
        lua_createtable(L, (int)(sizes.slot_count + sizes.upvalue_count), 0);
        // Making those can run a finalizer, which might have resumed the coroutine.
        if (has_summary(thread, &sizes)) {
            saved->summary = sizes;
            return saved;
        }
    }
}

void vm_push_coroutine_copy(lua_State *L, lua_State *coroutine) {
    const vm_thread *thread = vm_thread_of(coroutine);
    saved_coroutine *saved = push_empty_copy(L, thread);
    lua_Integer kept = 0;
    memcpy(saved->slots, thread->stack, (size_t)saved->summary.slot_count * sizeof(vm_value));
    for (const vm_value *slot = thread->stack; slot < thread->top; slot++) {
        if (slot->tag & VM_COLLECTABLE) {
            vm_push(L, slot->payload, slot->tag);
            lua_rawseti(L, -2, ++kept);
        }
    }
    saved_frame *frames = frames_of(saved);
    for (const vm_frame *frame = thread->frame; frame; frame = frame->previous) {
        *frames++ = (saved_frame){frame->function - thread->stack, frame->top - thread->stack,
                                  frame->state};
    }
    saved_upvalue *upvalues = upvalues_of(saved);
    for (vm_upvalue *upvalue = thread->open_upvalues; upvalue; upvalue = upvalue->next) {
        *upvalues++ = (saved_upvalue){upvalue, upvalue->location - thread->stack};
        vm_push(L, (vm_payload){.pointer = upvalue}, VM_UPVALUE_TAG);
        lua_rawseti(L, -2, ++kept);
    }
    lua_setiuservalue(L, -2, 1);
}

bool vm_coroutine_matches(lua_State *coroutine, const void *copy) {
    const vm_thread *thread = vm_thread_of(coroutine);
    const saved_coroutine *saved = copy;
    if (!has_summary(thread, &saved->summary)) {
        return false;
    }
    for (ptrdiff_t i = 0; i < saved->summary.slot_count; i++) {
        const vm_value *a = &thread->stack[i], *b = &saved->slots[i];
        if (!vm_is_identical(a->payload, a->tag, b->payload, b->tag)) {
            return false;
        }
    }
    const saved_frame *was = frames_of(saved);
    for (const vm_frame *frame = thread->frame; frame; frame = frame->previous, was++) {
        if (frame->function != thread->stack + was->function ||
            memcmp(&frame->state, &was->state, sizeof was->state) != 0) {
            return false;
        }
    }
    const saved_upvalue *upvalues = upvalues_of(saved);
    for (const vm_upvalue *upvalue = thread->open_upvalues; upvalue; upvalue = upvalue->next) {
        if (upvalue != upvalues++->upvalue) {
            return false;
        }
    }
    return true;
}

// Lua's API has no way to ask for call frames, or to join the collector's list of threads with open
// upvalues. Running this on a coroutine does both, and leaves the frames there as spare ones.
static const char deepen_source[] = "local depth = ... "
                                    "local function descend() "
                                    "  depth = depth - 1 "
                                    "  if depth > 0 then descend() end "
                                    "end "
                                    "descend()";

static bool has_room(const vm_thread *thread, const summary *wanted) {
    ptrdiff_t frame_count = 0;
    for (const vm_frame *frame = &thread->base_frame; frame && frame_count < wanted->frame_count;
         frame = frame->next) {
        frame_count++;
    }
    return frame_count == wanted->frame_count &&
           thread->stack_end - thread->stack > wanted->stack_needed &&
           (wanted->upvalue_count == 0 || thread->next_with_upvalues != thread);
}

static void push_deepen(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, deepen_source) == LUA_TNIL) {
        lua_pop(L, 1);
        if (luaL_loadstring(L, deepen_source) != LUA_OK) {
            lua_error(L);
        }
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, deepen_source);
    }
}

// Empties a coroutine, which closes its open upvalues, and gives it room for a saved one. Returns
// false if it cannot have that much.
static bool clear_and_make_room(lua_State *L, lua_State *coroutine, const summary *wanted) {
    vm_thread *thread = vm_thread_of(coroutine);
    push_deepen(L);
    thread->last_to_close = thread->stack;
    thread->error_handler = 0;
    thread->c_depth = 0;
    lua_resetthread(coroutine);
    lua_settop(coroutine, 0);
    lua_xmove(L, coroutine, 1);
    lua_checkstack(coroutine, (int)wanted->stack_needed);
    if (!has_room(thread, wanted)) {
        lua_pushinteger(coroutine, wanted->frame_count);
        lua_pcall(coroutine, 1, 0, 0);
        lua_checkstack(coroutine, (int)wanted->stack_needed);
    }
    lua_settop(coroutine, 0);
    return has_room(thread, wanted);
}

void vm_restore_coroutine(lua_State *L, lua_State *coroutine, const void *copy) {
    vm_thread *thread = vm_thread_of(coroutine);
    const saved_coroutine *saved = copy;
    const summary *wanted = &saved->summary;
    if (!clear_and_make_room(L, coroutine, wanted)) {
        // One that died of a stack overflow may not fit, but it only needs to be dead again.
        if (wanted->status != LUA_OK && wanted->status != LUA_YIELD) {
            return;
        }
        luaL_error(L, "not enough memory to restore a coroutine");
    }
    // The collector looks at every coroutine again before it frees anything, so it need not be told
    // of what is written to a stack.
    vm_value *stack = thread->stack;
    memcpy(stack, saved->slots, (size_t)wanted->slot_count * sizeof *stack);
    thread->top = stack + wanted->slot_count;
    thread->last_to_close = stack + wanted->last_to_close;
    thread->error_handler = wanted->error_handler;
    thread->status = (uint8_t)wanted->status;
    thread->allows_hook = (uint8_t)wanted->allows_hook;

    vm_frame *frame = &thread->base_frame;
    for (ptrdiff_t i = wanted->frame_count; i-- > 0; frame = frame->next) {
        const saved_frame *was = &frames_of(saved)[i];
        frame->function = stack + was->function;
        frame->top = stack + was->top;
        frame->state = was->state;
        thread->frame = frame;
    }
    // Each upvalue is the same object as before, so the closures that share it need no change.
    vm_upvalue **link = &thread->open_upvalues;
    for (ptrdiff_t i = 0; i < wanted->upvalue_count; i++) {
        vm_upvalue *upvalue = upvalues_of(saved)[i].upvalue;
        upvalue->location = stack + upvalues_of(saved)[i].location;
        upvalue->link = link;
        upvalue->next = NULL;
        *link = upvalue;
        link = &upvalue->next;
    }
}
