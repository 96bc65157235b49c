// Works out where a key comes in the order of `next` and `pairs`.
#include "sort_key.h"

#include "component.h"
#include "heap.h"
#include "shape.h"

#include <string.h>

// The addresses of these are the registry's keys for the string "body", and for a table of the
// names of the built-in functions.
static const char BODY_FIELD = 0, FUNCTION_NAMES = 0;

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

// If the value at stack position `index` is a vector, a shape, a world or an object in a world,
// fills in its rank and numbers.
static void fill_object_key(lua_State *L, int index, script_sort_key *key) {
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

script_sort_key script_make_sort_key(lua_State *L, int index) {
    script_sort_key key = {.rank = OTHER};
    int type = lua_type(L, index), is_whole;
    switch (type) {
    case LUA_TNUMBER:
        key.integer = lua_tointegerx(L, index, &is_whole);
        key.rank = is_whole && key.integer > 0 ? POSITIVE_INTEGER : NUMBER;
        key.numbers[0] = lua_tonumber(L, index);
        return key;
    case LUA_TSTRING:
        key.rank = STRING;
        key.text = lua_tolstring(L, index, &key.length);
        return key;
    case LUA_TBOOLEAN:
        key.rank = BOOLEAN;
        key.integer = lua_toboolean(L, index);
        return key;
    default:
        index = lua_absindex(L, index);
        key.age = vm_age(L, index);
        key.address = lua_topointer(L, index);
    }
    if (type == LUA_TTABLE) {
        // A table with a `body` field, such as a vehicle, comes just after that body.
        lua_rawgetp(L, LUA_REGISTRYINDEX, &BODY_FIELD);
        if (lua_rawget(L, index) == LUA_TUSERDATA) {
            fill_object_key(L, -1, &key);
        }
        key.integer = key.rank != OTHER;
        lua_pop(L, 1);
    } else if (type == LUA_TUSERDATA) {
        fill_object_key(L, index, &key);
    } else if (type == LUA_TFUNCTION && key.age == 0) {
        lua_rawgetp(L, LUA_REGISTRYINDEX, &FUNCTION_NAMES);
        lua_pushvalue(L, index);
        lua_rawget(L, -2);
        key.text = lua_tolstring(L, -1, &key.length);
        lua_pop(L, 2);
    }
    return key;
}

#define RETURN_IF_DIFFERENT(a, b)                                                                  \
    if ((a) != (b)) {                                                                              \
        return (a) < (b) ? -1 : 1;                                                                 \
    }

int script_compare_keys(const script_sort_key *a, const script_sort_key *b) {
    RETURN_IF_DIFFERENT(a->rank, b->rank)
    RETURN_IF_DIFFERENT(a->text == NULL, b->text == NULL)
    if (a->text && b->text) {
        int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
        RETURN_IF_DIFFERENT(order, 0)
        RETURN_IF_DIFFERENT(a->length, b->length)
    }
    for (int i = 0; i < 3; i++) {
        RETURN_IF_DIFFERENT(a->numbers[i], b->numbers[i])
    }
    RETURN_IF_DIFFERENT(a->integer, b->integer)
    RETURN_IF_DIFFERENT(a->age, b->age)
    RETURN_IF_DIFFERENT((uintptr_t)a->address, (uintptr_t)b->address)
    return 0;
}

bool script_is_body_field(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &BODY_FIELD);
    bool is_body = lua_rawequal(L, -1, -2);
    lua_pop(L, 1);
    return is_body;
}

// Records the names of the C functions in the table on top of the stack. Unlike an address,
// a name is the same in every build. The names are in the table at position `names`.
static void name_functions(lua_State *L, int names) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_iscfunction(L, -1) && lua_type(L, -2) == LUA_TSTRING) {
            lua_pushvalue(L, -1);
            lua_pushvalue(L, -3);
            lua_rawset(L, names);
        }
    }
}

void script_open_sort_keys(lua_State *L) {
    lua_pushliteral(L, "body");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &BODY_FIELD);

    lua_newtable(L);
    int names = lua_gettop(L);
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_istable(L, -1)) {
            name_functions(L, names);
        }
    }
    lua_pop(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &FUNCTION_NAMES);
}
