// Converts between nd_value and Lua's values.
#include "values.h"

#include "handles.h"
#include "nadir/vector.h"
#include "quat.h"

#include <math.h>

// The stack slots that converting one level of tables may need.
#define SLOTS_PER_LEVEL 8

// The conversion of one value, with all that it holds.
typedef struct conversion {
    lua_State *L;
    size_t items; // Keys and values so far.
    int depth;
    const void *ancestors[ND_PLAY_MAX_VALUE_DEPTH]; // The tables that are being converted.
    int anchors; // The stack position of the list that keeps a result's memory alive.
} conversion;

static void enter_table(conversion *self, const void *table, size_t items) {
    self->items += items;
    if (self->depth == ND_PLAY_MAX_VALUE_DEPTH) {
        luaL_error(self->L, "a value's tables may nest %d deep at most", ND_PLAY_MAX_VALUE_DEPTH);
    }
    if (self->items > ND_PLAY_MAX_VALUE_ITEMS) {
        luaL_error(self->L, "a value may hold %d items at most", ND_PLAY_MAX_VALUE_ITEMS);
    }
    luaL_checkstack(self->L, SLOTS_PER_LEVEL, NULL);
    self->ancestors[self->depth++] = table;
}

static void push_body(lua_State *L, const nd_value *value) {
    const nd_world *world = play_of(L)->world;
    if (!world || !nd_body_is_valid(world, value->body)) {
        luaL_error(L, "the body has been destroyed");
    }
    play_push_slot(L, PLAY_WORLD);
    script_push_body(L, -1, value->body);
    lua_remove(L, -2);
    if (value->type == ND_VALUE_INSTANCE) {
        if (lua_getiuservalue(L, -1, BODY_OWNER) == LUA_TNIL) {
            luaL_error(L, "the body is not that of a vehicle or a character");
        }
        lua_remove(L, -2);
    }
}

static void push_rotation(lua_State *L, nd_quat q) {
    if (!isfinite(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w)) {
        luaL_error(L, "a rotation must be finite");
    }
    script_push_quat(L, nd_quat_normalized(q));
}

static void push_value(conversion *self, const nd_value *value);

static void push_table(conversion *self, const nd_value *value) {
    bool is_list = value->type == ND_VALUE_LIST;
    enter_table(self, value, (size_t)value->count * (is_list ? 1 : 2));
    if (value->count > 0 && !value->items) {
        luaL_error(self->L, "a list or a table has a count, but no items");
    }
    lua_createtable(self->L, is_list ? (int)value->count : 0, is_list ? 0 : (int)value->count);
    const nd_value *item = value->items;
    for (uint32_t i = 0; i < value->count; i++) {
        if (is_list) {
            lua_pushinteger(self->L, i + 1);
        } else {
            push_value(self, item++);
        }
        push_value(self, item++);
        lua_rawset(self->L, -3);
    }
    self->depth--;
}

static void push_value(conversion *self, const nd_value *value) {
    lua_State *L = self->L;
    switch (value ? value->type : ND_VALUE_NIL) {
    case ND_VALUE_NIL:
        lua_pushnil(L);
        break;
    case ND_VALUE_BOOLEAN:
        lua_pushboolean(L, value->number != 0);
        break;
    case ND_VALUE_NUMBER:
        lua_pushnumber(L, value->number);
        break;
    case ND_VALUE_INTEGER:
        lua_pushinteger(L, value->integer);
        break;
    case ND_VALUE_STRING:
        if (!value->text) {
            luaL_error(L, "a string's text must not be NULL");
        } else {
            lua_pushlstring(L, value->text, value->count ? value->count : strlen(value->text));
        }
        break;
    case ND_VALUE_VECTOR:
        script_push_vec3(L, value->vector);
        break;
    case ND_VALUE_ROTATION:
        push_rotation(L, value->rotation);
        break;
    case ND_VALUE_BODY:
    case ND_VALUE_INSTANCE:
        push_body(L, value);
        break;
    case ND_VALUE_LIST:
    case ND_VALUE_TABLE:
        push_table(self, value);
        break;
    default:
        luaL_error(L, "a value of type %d cannot be passed to Lua", (int)value->type);
    }
}

void play_push_value(lua_State *L, const nd_value *value) {
    conversion self;
    self.L = L;
    self.items = self.depth = 0;
    luaL_checkstack(L, SLOTS_PER_LEVEL, NULL);
    push_value(&self, value);
}

// Pops a value into the list of anchors.
static void anchor(conversion *self) {
    lua_rawseti(self->L, self->anchors, (lua_Integer)lua_rawlen(self->L, self->anchors) + 1);
}

// Pops a string, and returns it as a value of the given type.
static nd_value pop_text(conversion *self, nd_value_type type) {
    size_t length;
    const char *text = lua_tolstring(self->L, -1, &length);
    if (length > UINT32_MAX) {
        luaL_error(self->L, "a string is too long to pass to the host");
    }
    anchor(self);
    return (nd_value){.type = type, .count = (uint32_t)length, .text = text};
}

static nd_value to_other(conversion *self, int index) {
    lua_pushstring(self->L, script_type_name(self->L, index));
    return pop_text(self, ND_VALUE_OTHER);
}

// A body of another world, such as one that a script has made for itself, has no handle in this
// one.
static nd_value to_body(conversion *self, int index, const script_body *body, nd_value_type type) {
    return body->owner->world == play_of(self->L)->world
               ? (nd_value){.type = type, .body = body->handle}
               : to_other(self, index);
}

// Returns the body of the vehicle at stack position `index`, or NULL for any other table.
static const script_body *body_of_vehicle(lua_State *L, int index) {
    lua_pushliteral(L, "body");
    lua_rawget(L, index);
    const script_body *body = script_to_object(L, -1, SCRIPT_BODY);
    return body && (lua_getiuservalue(L, -1, BODY_OWNER), lua_rawequal(L, -1, index)) ? body : NULL;
}

static nd_value to_value(conversion *self, int index);

// The keys of a table come in no particular order.
static nd_value to_table(conversion *self, int index) {
    lua_State *L = self->L;
    for (int i = 0; i < self->depth; i++) {
        if (self->ancestors[i] == lua_topointer(L, index)) {
            return to_other(self, index);
        }
    }
    size_t count = 0;
    lua_Integer length = (lua_Integer)lua_rawlen(L, index);
    bool is_list = true;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), count++) {
        is_list &=
            lua_isinteger(L, -2) && lua_tointeger(L, -2) >= 1 && lua_tointeger(L, -2) <= length;
    }
    is_list &= count == (size_t)length;
    size_t item_count = count * (is_list ? 1 : 2), filled = 0;
    enter_table(self, lua_topointer(L, index), item_count);
    nd_value *items =
        memset(lua_newuserdatauv(L, item_count * sizeof *items, 0), 0, item_count * sizeof *items);
    anchor(self);
    // A collection may empty a weak table meanwhile, and a finalizer may add to any.
    int key = lua_gettop(L) + 1;
    for (lua_pushnil(L); filled < item_count && lua_next(L, index); lua_settop(L, key)) {
        if (!is_list) {
            items[filled++] = to_value(self, key);
            items[filled++] = to_value(self, key + 1);
        } else if ((size_t)lua_tointeger(L, key) - 1 < count) {
            items[lua_tointeger(L, key) - 1] = to_value(self, key + 1);
        }
    }
    self->depth--;
    return (nd_value){.type = is_list ? ND_VALUE_LIST : ND_VALUE_TABLE,
                      .count = (uint32_t)(is_list ? count : filled / 2),
                      .items = items};
}

static nd_value to_object(conversion *self, int index) {
    lua_State *L = self->L;
    const script_body *body = script_to_object(L, index, SCRIPT_BODY);
    if (body) {
        return to_body(self, index, body, ND_VALUE_BODY);
    }
    body = lua_istable(L, index) ? body_of_vehicle(L, index)
                                 : script_to_object(L, index, SCRIPT_CHARACTER);
    if (body) {
        return to_body(self, index, body, ND_VALUE_INSTANCE);
    }
    if (script_to_object(L, index, SCRIPT_VEC3)) {
        return (nd_value){.type = ND_VALUE_VECTOR, .vector = script_check_vec3(L, index, "")};
    }
    if (script_to_object(L, index, SCRIPT_QUAT)) {
        return (nd_value){.type = ND_VALUE_ROTATION, .rotation = script_check_quat(L, index, "")};
    }
    return lua_istable(L, index) ? to_table(self, index) : to_other(self, index);
}

// This may leave values on the stack.
static nd_value to_value(conversion *self, int index) {
    lua_State *L = self->L;
    luaL_checkstack(L, SLOTS_PER_LEVEL, NULL);
    switch (lua_type(L, index)) {
    case LUA_TNIL:
        return (nd_value){0};
    case LUA_TBOOLEAN:
        return (nd_value){.type = ND_VALUE_BOOLEAN, .number = lua_toboolean(L, index)};
    case LUA_TNUMBER:
        return (nd_value){.type = lua_isinteger(L, index) ? ND_VALUE_INTEGER : ND_VALUE_NUMBER,
                          .number = lua_tonumber(L, index),
                          .integer = lua_isinteger(L, index) ? lua_tointeger(L, index) : 0};
    case LUA_TSTRING:
        lua_pushvalue(L, index);
        return pop_text(self, ND_VALUE_STRING);
    default:
        return to_object(self, index);
    }
}

nd_value play_to_value(lua_State *L, int index) {
    index = lua_absindex(L, index);
    lua_newtable(L);
    conversion self = {.L = L, .anchors = lua_gettop(L)};
    nd_value value = to_value(&self, index);
    lua_settop(L, self.anchors);
    return value;
}
