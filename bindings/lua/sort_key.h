// The order in which `next` and `pairs` visit keys.
//
// Lua's own order depends on addresses. Here it is: positive integers, other numbers, strings,
// booleans, vectors, then worlds, shapes and the objects in a world, and then all else. Within each
// of the last two groups the oldest comes first.
#ifndef SCRIPT_SORT_KEY_H
#define SCRIPT_SORT_KEY_H

#include "context.h"

// What a table's key is sorted by. Keys are compared by each member in turn.
typedef struct script_sort_key {
    int rank; // The group.
    // A string's bytes, or the name of a built-in function. NULL for any other key.
    const char *text;
    size_t length;
    // A number's value, or a vector's components. For an object, the serial number of the shape or
    // the world, and then the object's generation in that world.
    double numbers[3];
    // An integer's exact value, or a boolean's. For a body it is 0, and for a character or a table
    // that has that body it is 1.
    lua_Integer integer;
    uint64_t age;        // See vm/heap.h.
    const void *address; // Orders light userdata, and C functions that have no name.
} script_sort_key;

// Prepares the state for script_make_sort_key. Call it once the standard libraries are open.
void script_open_sort_keys(lua_State *L);

// Returns the sort key of the value at stack position `index`. It uses two stack slots, and neither
// allocates nor raises.
script_sort_key script_make_sort_key(lua_State *L, int index);

// Returns a negative number if `a` comes first, a positive one if `b` does, and else 0.
int script_compare_keys(const script_sort_key *a, const script_sort_key *b);

// Whether the value on top of the stack is "body", the one field that affects a table's sort key.
bool script_is_body_field(lua_State *L);

#endif
