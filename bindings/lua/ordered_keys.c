// Replaces `next` and `pairs` with versions that visit a table's keys in the same order in every
// run.
//
// Lua's own order depends on addresses, and on a hash seed that changes with each run. Here the
// keys are sorted: positive integers, other numbers, strings, booleans, vectors, and then worlds,
// shapes and the objects in a world, oldest first. Any other keys come last, oldest first.
#include "component.h"
#include "heap.h"
#include "lua_memory.h"
#include "registration.h"
#include "shape.h"

#include <stdlib.h>
#include <string.h>

// The registry's key for a weak table. For each table that `next` is in the middle of, it holds the
// list of that table's sorted keys.
#define SORTED_KEYS "nadir.sorted_keys"

// The groups of keys, in the order in which they are visited.
typedef enum rank {
    POSITIVE_INTEGER,
    NUMBER,
    STRING,
    BOOLEAN,
    VECTOR,
    OBJECT,
    OTHER
} rank;

// What a table's key is sorted by. Keys are compared by rank, and then by the members below in
// turn.
typedef struct sort_key {
    rank rank;
    // For a string: its bytes. Nothing else is compared.
    const char *text;
    size_t length;
    // A number's value, or a vector's components. For an object, the serial number of the shape or
    // the world, and then the object's generation in that world.
    double numbers[3];
    // An integer's exact value, or a boolean's. For a body it is 0, and for a character or a table
    // that has that body it is 1.
    lua_Integer integer;
    uint64_t age;
    const void *address; // Breaks any remaining tie, though not repeatably.

    lua_Integer position; // Not compared: the key's index in the unsorted list.
} sort_key;

// If the value at stack position `index` is a vector, a shape, a world or an object in a world,
// fills in its rank and numbers.
static void fill_object_key(lua_State *L, int index, sort_key *key) {
    const nd_point *vector = script_to_object(L, index, SCRIPT_VEC3);
    const script_body *character = script_to_object(L, index, SCRIPT_CHARACTER),
                      *body = character ? character : script_to_object(L, index, SCRIPT_BODY);
    key->integer = character != NULL;
    const script_joint *joint = script_to_object(L, index, SCRIPT_JOINT);
    const script_component *component = script_to_component(L, index);
    const script_world *world = component ? component->owner
                                : body    ? body->owner
                                : joint   ? joint->owner
                                          : script_to_object(L, index, SCRIPT_WORLD);
    const script_shape *shape = script_to_object(L, index, SCRIPT_SHAPE);
    if (vector) {
        key->rank = VECTOR;
        memcpy(key->numbers, vector, sizeof key->numbers);
    } else if (world || shape) {
        key->rank = OBJECT;
        key->numbers[0] = (double)(world ? world->serial : shape->serial);
        key->numbers[1] = component ? component->handle.generation
                          : body    ? body->handle.generation
                          : joint   ? joint->handle.generation
                                    : 0;
    }
}

static sort_key make_sort_key(lua_State *L, int index) {
    sort_key key = {OTHER, .age = vm_age(L, index), .address = lua_topointer(L, index)};
    switch (lua_type(L, index)) {
    case LUA_TNUMBER:
        key.integer = lua_isinteger(L, index) ? lua_tointeger(L, index) : 0;
        key.rank = key.integer > 0 ? POSITIVE_INTEGER : NUMBER;
        key.numbers[0] = lua_tonumber(L, index);
        break;
    case LUA_TSTRING:
        key.rank = STRING;
        key.text = lua_tolstring(L, index, &key.length);
        key.address = NULL;
        break;
    case LUA_TBOOLEAN:
        key.rank = BOOLEAN;
        key.integer = lua_toboolean(L, index);
        break;
    case LUA_TTABLE:
        // A table with a `body` field, such as a vehicle, comes just after that body.
        index = lua_absindex(L, index);
        lua_pushliteral(L, "body");
        lua_rawget(L, index);
        fill_object_key(L, -1, &key);
        key.integer = key.rank != OTHER;
        lua_pop(L, 1);
        break;
    default:
        fill_object_key(L, index, &key);
    }
    return key;
}

#define RETURN_IF_DIFFERENT(a, b)                                                                  \
    if ((a) != (b)) {                                                                              \
        return (a) < (b) ? -1 : 1;                                                                 \
    }

static int compare_keys(const void *first, const void *second) {
    const sort_key *a = first, *b = second;
    RETURN_IF_DIFFERENT(a->rank, b->rank)
    if (a->rank == STRING) {
        size_t shorter = a->length < b->length ? a->length : b->length;
        RETURN_IF_DIFFERENT(memcmp(a->text, b->text, shorter), 0)
        RETURN_IF_DIFFERENT(a->length, b->length)
        return 0;
    }
    for (int i = 0; i < 3; i++) {
        RETURN_IF_DIFFERENT(a->numbers[i], b->numbers[i])
    }
    RETURN_IF_DIFFERENT(a->integer, b->integer)
    RETURN_IF_DIFFERENT(a->age, b->age)
    RETURN_IF_DIFFERENT((uintptr_t)a->address, (uintptr_t)b->address)
    return 0;
}

// Pushes a sorted list of the keys of the table at stack position `table`.
static void push_sorted_keys(lua_State *L, int table) {
    lua_Integer count = 0;
    lua_newtable(L);
    int list = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_pop(L, 1);
        lua_pushvalue(L, -1);
        lua_rawseti(L, list, ++count);
    }
    sort_key *keys = lua_newuserdatauv(L, (size_t)count * sizeof *keys, 0);
    bool is_sorted = true;
    for (lua_Integer i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        keys[i] = make_sort_key(L, -1);
        keys[i].position = i + 1;
        is_sorted = is_sorted && (i == 0 || compare_keys(&keys[i - 1], &keys[i]) < 0);
    }
    if (!is_sorted) {
        qsort(keys, (size_t)count, sizeof *keys, compare_keys);
        lua_createtable(L, (int)count, 0);
        for (lua_Integer i = 0; i < count; i++) {
            lua_rawgeti(L, list, keys[i].position);
            lua_rawseti(L, -2, i + 1);
        }
        lua_replace(L, list);
    }
    lua_settop(L, list);
}

// Advances `*position` in the list at `keys`, to the next key that still has a value in the table.
// It pushes that key and value and returns 2, or at the end pushes nil and returns 1.
static int push_next_entry(lua_State *L, int table, int keys, lua_Integer *position) {
    while (lua_rawgeti(L, keys, ++*position) != LUA_TNIL) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, table) != LUA_TNIL) {
            return 2;
        }
        lua_pop(L, 2);
    }
    return 1;
}

// Returns the smallest key of the table at stack position 1, with its value. This needs no sorted
// list, so `next(t) == nil` allocates nothing.
static int first_entry(lua_State *L) {
    sort_key smallest = {0};
    lua_settop(L, 1);
    lua_pushnil(L);
    for (lua_pushnil(L); lua_next(L, 1);) {
        lua_pop(L, 1);
        sort_key candidate = make_sort_key(L, 3);
        if (lua_isnil(L, 2) || compare_keys(&candidate, &smallest) < 0) {
            smallest = candidate;
            lua_copy(L, 3, 2);
        }
    }
    if (lua_isnil(L, 2)) {
        return 1;
    }
    lua_pushvalue(L, 2);
    lua_rawget(L, 1);
    return 2;
}

// Returns how many keys of the sorted list at stack position 4 are not after the key at position 2,
// by binary search.
static lua_Integer count_up_to(lua_State *L) {
    sort_key wanted = make_sort_key(L, 2);
    lua_Integer low = 0, high = (lua_Integer)lua_rawlen(L, 4);
    while (low < high) {
        lua_Integer middle = (low + high + 1) / 2;
        lua_rawgeti(L, 4, middle);
        sort_key middle_key = make_sort_key(L, -1);
        bool is_later = compare_keys(&middle_key, &wanted) > 0;
        lua_pop(L, 1);
        low = is_later ? low : middle;
        high = is_later ? middle - 1 : high;
    }
    return low;
}

// Implements `next`. A table's sorted keys are cached until the traversal ends or another one
// starts.
static int ordered_next(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    lua_Integer index = lua_isnil(L, 2)                                  ? 0
                        : lua_isinteger(L, 2) && lua_tointeger(L, 2) > 0 ? lua_tointeger(L, 2)
                                                                         : -1;
    script_push_weak_table(L, SORTED_KEYS, "k");
    if (index == 0) {
        lua_pushvalue(L, 1);
        lua_pushnil(L);
        lua_rawset(L, 3);
    }
    // In a list, the next key is simply the next integer.
    if (index >= 0 && index < LUA_MAXINTEGER && lua_rawgeti(L, 1, index + 1) != LUA_TNIL) {
        lua_pushinteger(L, index + 1);
        lua_insert(L, -2);
        return 2;
    }
    if (index == 0) {
        return first_entry(L);
    }
    lua_settop(L, 3);
    lua_pushvalue(L, 1);
    if (lua_rawget(L, 3) == LUA_TNIL) {
        lua_pop(L, 1);
        push_sorted_keys(L, 1);
    }
    lua_Integer position = count_up_to(L);
    int results = push_next_entry(L, 1, 4, &position);
    lua_pushvalue(L, 1);
    if (results == 2) {
        lua_pushvalue(L, 4);
    } else {
        lua_pushnil(L);
    }
    lua_rawset(L, 3);
    return results;
}

// The iterator that `pairs` returns. Its upvalues are the table, the list of its sorted keys, and
// the position reached in that list.
static int pairs_iterator(lua_State *L) {
    lua_Integer position = lua_tointeger(L, lua_upvalueindex(3));
    // If a script calls the iterator itself, with another table or key, it behaves as `next`.
    lua_settop(L, 2);
    lua_rawgeti(L, lua_upvalueindex(2), position);
    if (!lua_rawequal(L, 1, lua_upvalueindex(1)) || !lua_rawequal(L, 2, 3)) {
        return ordered_next(L);
    }
    int results = push_next_entry(L, 1, lua_upvalueindex(2), &position);
    lua_pushinteger(L, results == 2 ? position : 0);
    lua_replace(L, lua_upvalueindex(3));
    return results;
}

static int ordered_pairs(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_call(L, 1, 3);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_pushvalue(L, 1);
    push_sorted_keys(L, 1);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, pairs_iterator, 3);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

// native.inherit_age(new, old): `new` takes the place of `old` in the order of keys.
static int inherit_age(lua_State *L) {
    lua_settop(L, 2);
    uint64_t age = vm_age(L, 2);
    if (age != 0) {
        vm_set_age(L, 1, age);
    }
    return 0;
}

void script_open_ordered_keys(lua_State *L) {
    lua_pushcfunction(L, inherit_age);
    lua_setfield(L, -2, "inherit_age");
    lua_register(L, "next", ordered_next);
    lua_register(L, "pairs", ordered_pairs);
}
