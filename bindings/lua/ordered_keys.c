// A `next` and `pairs` whose order comes from the keys themselves.
//
// Lua's own order follows addresses and a seed that changes with each run. Here the order is:
// positive integers, other numbers, strings, booleans, vectors, then worlds, shapes, bodies and all
// else in a world by age. Any other keys come last, in an order that is not repeatable.
#include "component.h"
#include "lua_memory.h"
#include "registration.h"
#include "shape.h"

#include <stdlib.h>
#include <string.h>

// In the registry: a weak table from each table that `next` is walking to its sorted keys.
#define WALKS "nadir.walks"

typedef enum rank {
    INDEX,
    NUMBER,
    STRING,
    BOOLEAN,
    VECTOR,
    MADE,
    OTHER
} rank;

typedef struct key {
    rank rank;
    double numbers[3];
    lua_Integer integer;
    const char *text;
    size_t length;
    const void *address; // The last resort.
    lua_Integer place;   // In the list that it was read from.
} key;

static void describe_object(lua_State *L, int index, key *k) {
    const nd_point *vector = script_to_object(L, index, SCRIPT_VEC3);
    const script_body *character = script_to_object(L, index, SCRIPT_CHARACTER),
                      *body = character ? character : script_to_object(L, index, SCRIPT_BODY);
    k->integer = character != NULL;
    const script_joint *joint = script_to_object(L, index, SCRIPT_JOINT);
    const script_component *part = script_to_component(L, index);
    const script_world *world = part    ? part->owner
                                : body  ? body->owner
                                : joint ? joint->owner
                                        : script_to_object(L, index, SCRIPT_WORLD);
    const script_shape *shape = script_to_object(L, index, SCRIPT_SHAPE);
    if (vector) {
        k->rank = VECTOR;
        memcpy(k->numbers, vector, sizeof k->numbers);
    } else if (world || shape) {
        k->rank = MADE;
        k->numbers[0] = (double)(world ? world->serial : shape->serial);
        k->numbers[1] = part    ? part->handle.generation
                        : body  ? body->handle.generation
                        : joint ? joint->handle.generation
                                : 0;
    }
}

static key describe(lua_State *L, int index) {
    key k = {OTHER, .address = lua_topointer(L, index)};
    switch (lua_type(L, index)) {
    case LUA_TNUMBER:
        k.integer = lua_isinteger(L, index) ? lua_tointeger(L, index) : 0;
        k.rank = k.integer > 0 ? INDEX : NUMBER;
        k.numbers[0] = lua_tonumber(L, index);
        break;
    case LUA_TSTRING:
        k.rank = STRING;
        k.text = lua_tolstring(L, index, &k.length);
        k.address = NULL;
        break;
    case LUA_TBOOLEAN:
        k.rank = BOOLEAN;
        k.integer = lua_toboolean(L, index);
        break;
    case LUA_TTABLE:
        // A vehicle, like any table with a body, comes just after that body.
        index = lua_absindex(L, index);
        lua_pushliteral(L, "body");
        lua_rawget(L, index);
        describe_object(L, -1, &k);
        k.integer = 1;
        lua_pop(L, 1);
        break;
    default:
        describe_object(L, index, &k);
    }
    return k;
}

#define DECIDE(a, b)                                                                               \
    if ((a) != (b)) {                                                                              \
        return (a) < (b) ? -1 : 1;                                                                 \
    }

static int compare(const void *first, const void *second) {
    const key *a = first, *b = second;
    DECIDE(a->rank, b->rank)
    if (a->rank == STRING) {
        DECIDE(memcmp(a->text, b->text, a->length < b->length ? a->length : b->length), 0)
        DECIDE(a->length, b->length)
        return 0;
    }
    for (int i = 0; i < 3; i++) {
        DECIDE(a->numbers[i], b->numbers[i])
    }
    DECIDE(a->integer, b->integer)
    DECIDE((uintptr_t)a->address, (uintptr_t)b->address)
    return 0;
}

// Pushes a list of the keys of the table at `table`, in order.
static void push_sorted_keys(lua_State *L, int table) {
    lua_Integer count = 0;
    lua_newtable(L);
    int found = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_pop(L, 1);
        lua_pushvalue(L, -1);
        lua_rawseti(L, found, ++count);
    }
    key *keys = lua_newuserdatauv(L, (size_t)count * sizeof *keys, 0);
    bool sorted = true;
    for (lua_Integer i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, found, i + 1);
        keys[i] = describe(L, -1);
        keys[i].place = i + 1;
        sorted = sorted && (i == 0 || compare(&keys[i - 1], &keys[i]) < 0);
    }
    if (!sorted) {
        qsort(keys, (size_t)count, sizeof *keys, compare);
        lua_createtable(L, (int)count, 0);
        for (lua_Integer i = 0; i < count; i++) {
            lua_rawgeti(L, found, keys[i].place);
            lua_rawseti(L, -2, i + 1);
        }
        lua_replace(L, found);
    }
    lua_settop(L, found);
}

// Returns the first key after `*place` in the list that still has a value, and that value.
static int step(lua_State *L, int table, int keys, lua_Integer *place) {
    while (lua_rawgeti(L, keys, ++*place) != LUA_TNIL) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, table) != LUA_TNIL) {
            return 2;
        }
        lua_pop(L, 2);
    }
    return 1;
}

// The first key needs no sorting, which keeps `next(t) == nil` free of allocation.
static int first_entry(lua_State *L) {
    key least = {0};
    lua_settop(L, 1);
    lua_pushnil(L);
    for (lua_pushnil(L); lua_next(L, 1);) {
        lua_pop(L, 1);
        key candidate = describe(L, 3);
        if (lua_isnil(L, 2) || compare(&candidate, &least) < 0) {
            least = candidate;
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

// How many keys of the list at index 4 come no later than the key at index 2.
static lua_Integer count_up_to(lua_State *L) {
    key wanted = describe(L, 2);
    lua_Integer low = 0, high = (lua_Integer)lua_rawlen(L, 4);
    while (low < high) {
        lua_Integer middle = (low + high + 1) / 2;
        lua_rawgeti(L, 4, middle);
        key there = describe(L, -1);
        bool later = compare(&there, &wanted) > 0;
        lua_pop(L, 1);
        low = later ? low : middle;
        high = later ? middle - 1 : high;
    }
    return low;
}

// A walk's sorted keys are kept until it ends or another begins.
static int ordered_next(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    lua_Integer index = lua_isnil(L, 2)                                  ? 0
                        : lua_isinteger(L, 2) && lua_tointeger(L, 2) > 0 ? lua_tointeger(L, 2)
                                                                         : -1;
    script_push_weak_table(L, WALKS, "k");
    if (index == 0) {
        lua_pushvalue(L, 1);
        lua_pushnil(L);
        lua_rawset(L, 3);
    }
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
    lua_Integer place = count_up_to(L);
    int results = step(L, 1, 4, &place);
    lua_pushvalue(L, 1);
    if (results == 2) {
        lua_pushvalue(L, 4);
    } else {
        lua_pushnil(L);
    }
    lua_rawset(L, 3);
    return results;
}

// Its upvalues are the table, its sorted keys, and the place reached.
static int continue_pairs(lua_State *L) {
    lua_Integer place = lua_tointeger(L, lua_upvalueindex(3));
    // Called by hand with some other key, it is `next`.
    lua_settop(L, 2);
    lua_rawgeti(L, lua_upvalueindex(2), place);
    if (!lua_rawequal(L, 1, lua_upvalueindex(1)) || !lua_rawequal(L, 2, 3)) {
        return ordered_next(L);
    }
    int results = step(L, 1, lua_upvalueindex(2), &place);
    lua_pushinteger(L, results == 2 ? place : 0);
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
    lua_pushcclosure(L, continue_pairs, 3);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

void script_open_ordered_keys(lua_State *L) {
    lua_register(L, "next", ordered_next);
    lua_register(L, "pairs", ordered_pairs);
}
