// How Lua 5.4 lays out its objects in memory, from release 5.4.3 on.
//
// Lua's API cannot copy a coroutine, or copy a table so that `#` gives the same answer for a list
// with holes. A checkpoint must do both, so it reads these structures, as quick_reads.h does for
// speed. Lua's own headers for them are not installed with the library. vm_check_layout tests them
// against the Lua that is linked.
#ifndef VM_LAYOUT_H
#define VM_LAYOUT_H

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A value's tag. The low four bits are its type, such as LUA_TTABLE, and the next two a variant.
#define VM_TYPE_BITS 0x0f
#define VM_COLLECTABLE 0x40 // Set if the payload points to an object of the garbage collector.
#define VM_UPVALUE_TAG (LUA_NUMTYPES | VM_COLLECTABLE)
#define VM_SHORT_STRING_TAG (LUA_TSTRING | VM_COLLECTABLE)
#define VM_USERDATA_TAG (LUA_TUSERDATA | VM_COLLECTABLE)
#define VM_LUA_CLOSURE_TAG (LUA_TFUNCTION | VM_COLLECTABLE)
#define VM_FLOAT_TAG (LUA_TNUMBER | 0x10)
#define VM_DEAD_KEY_TAG (LUA_NUMTYPES + 2) // A removed entry's key, whose object may be gone.

typedef union vm_payload {
    void *pointer;
    lua_CFunction function;
    lua_Integer integer;
    lua_Number number;
} vm_payload;

// A value in a table's array, in a closed upvalue, or on a stack.
typedef struct vm_value {
    vm_payload payload;
    uint8_t tag;
    // Only in a to-be-closed variable on a stack: how many slots back the previous one is.
    uint16_t close_link;
} vm_value;

// An entry in the hash part of a table.
typedef struct vm_node {
    vm_payload value;
    uint8_t value_tag, key_tag;
    int next; // The offset to the next entry with the same hash position.
    vm_payload key;
} vm_node;

// The members with which every collectable object starts.
#define VM_OBJECT_HEADER                                                                           \
    void *next_object;                                                                             \
    uint8_t object_tag, marks

// Set in `marks` once the collector has finished looking into the object in this cycle.
#define VM_BLACK 0x20

// Set in a table's `flags` if `array_limit` is a hint for `#`, and not the size of the array.
#define VM_LIMIT_IS_HINT 0x80

typedef struct vm_table {
    VM_OBJECT_HEADER;
    uint8_t flags, log2_node_count;
    unsigned array_limit;
    vm_value *array;
    vm_node *nodes;
    vm_node *last_free; // Every free node is before this one. NULL if there is no hash part.
    struct vm_table *metatable;
} vm_table;

// The start of a string. Short strings with the same text are one object.
typedef struct vm_string {
    VM_OBJECT_HEADER;
    uint8_t extra, short_length;
    unsigned hash;
} vm_string;

// A full userdata that has user values. Its memory follows them.
typedef struct vm_userdata {
    VM_OBJECT_HEADER;
    unsigned short user_value_count;
    size_t size;
    vm_table *metatable;
    void *gray_link;
    vm_value user_values[];
} vm_userdata;

// A full userdata that has none.
typedef struct vm_bare_userdata {
    VM_OBJECT_HEADER;
    unsigned short user_value_count;
    size_t size;
    vm_table *metatable;
    vm_payload memory;
} vm_bare_userdata;

typedef struct vm_lua_closure {
    VM_OBJECT_HEADER;
    uint8_t upvalue_count;
    void *gray_link;
    const void *prototype; // The code, which all closures of one `function` share.
} vm_lua_closure;

typedef struct vm_c_closure {
    VM_OBJECT_HEADER;
    uint8_t upvalue_count;
    void *gray_link;
    lua_CFunction function;
    vm_value upvalues[];
} vm_c_closure;

// A local variable that closures share. While its block is running it is open, and lives on the
// stack. When the block ends, it is closed: the value moves into this struct.
typedef struct vm_upvalue {
    VM_OBJECT_HEADER;
    vm_value *location;
    // While it is open: its place in its coroutine's list, which runs from the top of the stack.
    struct vm_upvalue *next, **link;
} vm_upvalue;

// The part of a call frame that holds no pointer into the stack, and so can be copied as it is.
typedef struct vm_frame_state {
    void *resume_point[3]; // The next instruction, or a C function's continuation.
    int counts;
    short wanted_results;
    unsigned short status;
} vm_frame_state;

typedef struct vm_frame {
    vm_value *function, *top;
    struct vm_frame *previous, *next; // The list goes on past the current frame, with spare ones.
    vm_frame_state state;
} vm_frame;

// A lua_State.
typedef struct vm_thread {
    VM_OBJECT_HEADER;
    uint8_t status, allows_hook;
    unsigned short frame_count;
    vm_value *top;
    void *global_state;
    vm_frame *frame; // The innermost call.
    vm_value *stack_end, *stack;
    vm_upvalue *open_upvalues;
    vm_value *last_to_close; // The newest to-be-closed variable, or `stack` if there is none.
    void *gray_link;
    // The collector's list of threads with open upvalues. A thread that is not in it has itself.
    struct vm_thread *next_with_upvalues;
    void *error_jump;
    vm_frame base_frame;
    lua_Hook hook;
    ptrdiff_t error_handler; // The stack offset of the message handler of `xpcall`, or 0.
    uint32_t c_depth;
} vm_thread;

static inline vm_thread *vm_thread_of(lua_State *L) {
    return (vm_thread *)L;
}

// Returns the table at stack position `index`.
static inline vm_table *vm_table_at(lua_State *L, int index) {
    return (vm_table *)lua_topointer(L, index);
}

static inline size_t vm_array_size(const vm_table *table) {
    if (!(table->flags & VM_LIMIT_IS_HINT)) {
        return table->array_limit;
    }
    size_t size = 1; // Lua keeps a hint only for an array whose size is the next power of two.
    while (size < table->array_limit) {
        size *= 2;
    }
    return size;
}

static inline size_t vm_node_count(const vm_table *table) {
    return table->last_free ? (size_t)1 << table->log2_node_count : 0;
}

static inline bool vm_is_nil(uint8_t tag) {
    return (tag & VM_TYPE_BITS) == LUA_TNIL;
}

// Pushes a value. As with Lua's own functions, the caller must have made room for it.
static inline void vm_push(lua_State *L, vm_payload payload, uint8_t tag) {
    vm_value *slot = vm_thread_of(L)->top++;
    slot->payload = payload;
    slot->tag = tag;
}

// Compares two values exactly. Unlike `==`, it tells 1 from 1.0 and 0.0 from -0.0, and finds a NaN
// equal to itself. Long strings with the same text are different unless they are one object.
static inline bool vm_is_identical(vm_payload a, uint8_t a_tag, vm_payload b, uint8_t b_tag) {
    if (a_tag != b_tag) {
        return false;
    }
    switch (a_tag & VM_TYPE_BITS) {
    case LUA_TNIL:
    case LUA_TBOOLEAN:
        return true;
    case LUA_TNUMBER:
        return a.integer == b.integer;
    default:
        return a.pointer == b.pointer;
    }
}

// Raises an error unless the Lua that is linked has the layout that this file describes.
void vm_check_layout(lua_State *L);

#endif
