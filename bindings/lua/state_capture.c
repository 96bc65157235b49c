// Walks everything that scripts can reach, and copies whatever can change. See state_capture.h.
#include "state_capture.h"

#include "coroutine_copy.h"
#include "functions.h"
#include "handles.h"
#include "registration.h"
#include "shape.h"
#include "surface.h"
#include "table_copy.h"

#include <lualib.h>
#include <string.h>

// For estimating the memory that a capture keeps alive.
#define ENTRY_BYTES 40  // An entry in one of its tables.
#define OBJECT_BYTES 64 // A vector, a short string or a closure.
#define HULL_TRIANGLE_BYTES 36
#define PART_BYTES 600   // A part of a compound, with a small shape of its own.
#define LARGE_BYTES 1024 // A string or a shape of this size is counted once, and at its real size.

// The positions on the Lua stack during capture_state. The first three are its arguments.
enum {
    ROOTS = 1, // The table from which the traversal starts.
    EXCLUDED,  // A table whose keys are the objects that must not be copied or looked into.
    PREVIOUS,  // An earlier capture, or nil.
    PREVIOUS_COPIES,
    PREVIOUS_LARGE,
    // The fields of the capture that is being made.
    COPIES,
    METATABLES,
    LARGE,
    WORLDS,
    PENDING, // A list of the objects that have been visited but not yet copied.
    OBJECT,  // The object that is being copied.
    COPY     // That object's copy.
};

typedef struct traversal {
    lua_State *L;
    lua_CFunction gmatch_iterator;
    lua_Integer pending_count; // The length of PENDING.
    // The memory of the copies, that of the originals which they keep alive, and how much of both
    // PREVIOUS has too.
    size_t copy_bytes, kept_bytes, shared_bytes;
    const char *uncopied; // Describes something that was found and cannot be copied.
} traversal;

// Returns whether a table has the key that is on top of the stack.
static bool has_key(lua_State *L, int table) {
    lua_pushvalue(L, -1);
    bool found = lua_rawget(L, table) != LUA_TNIL;
    lua_pop(L, 1);
    return found;
}

// Adds the value on top of the stack to a table's keys.
static void add_key(lua_State *L, int table) {
    lua_pushvalue(L, -1);
    lua_pushboolean(L, true);
    lua_rawset(L, table);
}

// Counts the memory of a string or a shape, which is on top of the stack.
static void count_large(traversal *walk, size_t bytes) {
    if (bytes >= LARGE_BYTES && !has_key(walk->L, LARGE)) {
        add_key(walk->L, LARGE);
        walk->kept_bytes += bytes;
        walk->shared_bytes += has_key(walk->L, PREVIOUS_LARGE) ? bytes : 0;
    }
}

// Counts a shape's own memory, without that of a compound's parts. Returns whether it is large and
// had not been counted. A morphed heightfield is left out, because a snapshot's size has it.
static bool count_shape_itself(traversal *walk, nd_shape *shape) {
    nd_shape_info info = nd_shape_describe(shape);
    if (info.kind <= ND_SHAPE_BOX || info.first_form != shape) {
        return false;
    }
    const nd_part *parts;
    size_t triangles = nd_shape_triangles(shape, NULL, 0), before = walk->kept_bytes;
    size_t bytes = info.kind == ND_SHAPE_MESH   ? triangles * SCRIPT_TRIANGLE_BYTES
                   : info.kind == ND_SHAPE_HULL ? triangles * HULL_TRIANGLE_BYTES
                   : info.kind == ND_SHAPE_HEIGHTFIELD
                       ? triangles / 2 * sizeof(float)
                       : (size_t)nd_shape_parts(shape, &parts) * PART_BYTES;
    lua_pushlightuserdata(walk->L, shape);
    count_large(walk, bytes);
    lua_pop(walk->L, 1);
    return walk->kept_bytes > before;
}

static void count_shape(traversal *walk, nd_shape *shape) {
    const nd_part *parts;
    if (shape && count_shape_itself(walk, shape)) {
        for (uint32_t i = nd_shape_parts(shape, &parts); i-- > 0;) {
            count_shape_itself(walk, parts[i].shape);
        }
    }
}

// Adds the value on top of the stack to PENDING, unless it is excluded or has been there before.
static void add_pending(traversal *walk) {
    lua_State *L = walk->L;
    if (!has_key(L, COPIES) && !has_key(L, EXCLUDED)) {
        add_key(L, COPIES);
        lua_pushvalue(L, -1);
        lua_rawseti(L, PENDING, ++walk->pending_count);
    }
}

// Adds a user value of the userdata on top of the stack to PENDING, if that value is a table.
static void add_user_table(traversal *walk, int which) {
    if (lua_getiuservalue(walk->L, -1, which) == LUA_TTABLE) {
        add_pending(walk);
    }
    lua_pop(walk->L, 1);
}

// Returns whether the function on top of the stack has upvalues, and is not the Lua library's.
static bool has_script_upvalues(lua_State *L) {
    lua_Debug info;
    lua_pushvalue(L, -1);
    lua_getinfo(L, ">Su", &info);
    return info.nups > 0 &&
           strncmp(info.source, SCRIPT_LIBRARY_SOURCE, strlen(SCRIPT_LIBRARY_SOURCE)) != 0;
}

// Notes a userdata, on top of the stack, that is not one of Nadir's.
static void note_foreign_userdata(traversal *walk) {
    const luaL_Stream *stream = luaL_testudata(walk->L, -1, LUA_FILEHANDLE);
    if (stream) {
        bool is_standard = stream->f == stdin || stream->f == stdout || stream->f == stderr;
        walk->uncopied = stream->closef && !is_standard ? "an open file" : walk->uncopied;
    } else if (lua_getmetatable(walk->L, -1)) {
        lua_pop(walk->L, 1);
        walk->uncopied = "an object of a C module";
    }
}

// Visits the userdata on top of the stack.
static void visit_userdata(traversal *walk) {
    lua_State *L = walk->L;
    const script_context *context = script_context_of(L);
    void *object;
    uintptr_t offset = (uintptr_t)script_get_type_tag(L, -1, &object) - (uintptr_t)context->types;
    switch (offset < sizeof context->types ? offset / sizeof *context->types : SCRIPT_TYPE_COUNT) {
    case SCRIPT_WORLD:
    case SCRIPT_CHARACTER:
    case SCRIPT_PID:
        add_pending(walk);
        break;
    case SCRIPT_SURFACE:
        add_pending(walk);
        add_user_table(walk, SURFACE_DATA);
        break;
    case SCRIPT_BODY:
        // The world's snapshot says which table is a body's data, but does not copy that table.
        add_user_table(walk, BODY_DATA);
        lua_getiuservalue(L, -1, OBJECT_WORLD);
        add_pending(walk);
        lua_pop(L, 1);
        break;
    case SCRIPT_SHAPE:
        count_shape(walk, ((script_shape *)object)->shape);
        add_user_table(walk, SHAPE_SURFACES);
        break;
    case SCRIPT_TYPE_COUNT:
        note_foreign_userdata(walk);
        break;
    default:
        break;
    }
}

// Visits the value on top of the stack, and pops it. Returns the memory that it takes, unless that
// is counted elsewhere.
static size_t visit(traversal *walk) {
    lua_State *L = walk->L;
    size_t bytes = 0;
    switch (lua_type(L, -1)) {
    case LUA_TTABLE:
        add_pending(walk);
        break;
    case LUA_TTHREAD:
        if (!vm_coroutine_is_active(lua_tothread(L, -1))) {
            add_pending(walk);
        }
        break;
    case LUA_TFUNCTION:
        if (has_script_upvalues(L)) {
            add_pending(walk);
        }
        break;
    case LUA_TUSERDATA:
        visit_userdata(walk);
        bytes = OBJECT_BYTES;
        break;
    case LUA_TSTRING:
        bytes = lua_rawlen(L, -1);
        count_large(walk, bytes);
        bytes = bytes < LARGE_BYTES ? bytes : 0;
        break;
    default:
        break;
    }
    lua_pop(L, 1);
    return bytes;
}

static size_t visit_raw(traversal *walk, vm_payload payload, uint8_t tag) {
    if (!(tag & VM_COLLECTABLE) || tag == VM_UPVALUE_TAG) {
        return 0;
    }
    vm_push(walk->L, payload, tag);
    return visit(walk);
}

// Visits a table's keys and values. Returns the memory of the table and of the small ones.
static size_t visit_entries(traversal *walk, const vm_table *table) {
    size_t bytes = vm_table_bytes(table);
    for (size_t i = 0, count = vm_array_size(table); i < count; i++) {
        bytes += visit_raw(walk, table->array[i].payload, table->array[i].tag);
    }
    for (size_t i = 0, count = vm_node_count(table); i < count; i++) {
        const vm_node *node = &table->nodes[i];
        if (!vm_is_nil(node->value_tag)) {
            visit_raw(walk, node->key, node->key_tag);
            bytes += visit_raw(walk, node->value, node->value_tag);
        }
    }
    return bytes;
}

// Each copy_ function copies OBJECT, and visits what that refers to. On entry, COPY holds the
// object's copy from the previous capture, or nil. On return it holds an up-to-date copy, which is
// the same one if nothing has changed. The result is the copy's memory.

static size_t copy_table(traversal *walk) {
    lua_State *L = walk->L;
    if (lua_isnil(L, COPY) || !vm_table_matches(vm_table_at(L, OBJECT), vm_table_at(L, COPY))) {
        vm_push_table_copy(L, OBJECT);
        lua_replace(L, COPY);
    }
    if (lua_getmetatable(L, OBJECT)) {
        lua_pushvalue(L, OBJECT);
        lua_pushvalue(L, -2);
        lua_rawset(L, METATABLES);
        visit(walk);
    }
    return visit_entries(walk, vm_table_at(L, COPY));
}

static size_t copy_coroutine(traversal *walk) {
    lua_State *L = walk->L, *coroutine = lua_tothread(L, OBJECT);
    if (lua_isnil(L, COPY) || !vm_coroutine_matches(coroutine, lua_touserdata(L, COPY))) {
        vm_push_coroutine_copy(L, coroutine);
        lua_replace(L, COPY);
    }
    lua_getiuservalue(L, COPY, 1);
    return lua_rawlen(L, COPY) + visit_entries(walk, vm_table_at(L, -1));
}

// A C function's upvalues are mostly its own workings, which are not looked into. Those that belong
// to a script are the coroutine of `coroutine.wrap`, the file of `io.lines`, and the position of
// `string.gmatch`.
static void visit_c_upvalues(traversal *walk) {
    lua_State *L = walk->L;
    for (int i = 1; lua_getupvalue(L, OBJECT, i); i++, lua_settop(L, COPY)) {
        if (lua_isuserdata(L, -1) && lua_tocfunction(L, OBJECT) == walk->gmatch_iterator) {
            add_pending(walk);
        } else if (lua_isthread(L, -1) || luaL_testudata(L, -1, LUA_FILEHANDLE)) {
            visit(walk);
        }
    }
}

static size_t copy_function(traversal *walk) {
    lua_State *L = walk->L;
    if (lua_isnil(L, COPY) || !script_upvalues_match(L, OBJECT, COPY)) {
        lua_Debug info;
        lua_pushvalue(L, OBJECT);
        lua_getinfo(L, ">u", &info);
        lua_createtable(L, info.nups, 0);
        for (int i = 1; lua_getupvalue(L, OBJECT, i); i++) {
            lua_rawseti(L, -2, i);
        }
        lua_replace(L, COPY);
    }
    if (lua_iscfunction(L, OBJECT)) {
        visit_c_upvalues(walk);
        return vm_table_bytes(vm_table_at(L, COPY));
    }
    return visit_entries(walk, vm_table_at(L, COPY));
}

// Visits what scripts keep in a world, and counts the shapes that its snapshot will keep alive.
static void visit_world(traversal *walk, const script_world *world) {
    lua_State *L = walk->L;
    if (world->destroyed) {
        return;
    }
    lua_pushvalue(L, OBJECT);
    lua_rawseti(L, WORLDS, (lua_Integer)lua_rawlen(L, WORLDS) + 1);
    lua_getiuservalue(L, OBJECT, WORLD_STORAGE);
    visit(walk);
    lua_getiuservalue(L, OBJECT, WORLD_INSTANCES);
    visit_entries(walk, vm_table_at(L, -1));
    lua_getiuservalue(L, OBJECT, WORLD_BODIES);
    for (lua_pushnil(L); lua_next(L, COPY + 2); lua_settop(L, COPY + 3)) {
        const script_body *body = script_to_object(L, -1, SCRIPT_BODY);
        nd_body_settings settings;
        if (body && nd_body_get_settings(world->world, body->handle, &settings, NULL)) {
            count_shape(walk, settings.shape);
            count_shape(walk, settings.visual);
            add_user_table(walk, BODY_DATA);
            add_user_table(walk, BODY_SURFACES);
        }
    }
}

static size_t copy_userdata(traversal *walk) {
    lua_State *L = walk->L;
    const script_world *world = script_to_object(L, OBJECT, SCRIPT_WORLD);
    if (world) {
        visit_world(walk, world);
        lua_pushboolean(L, true);
    } else if (script_to_object(L, OBJECT, SCRIPT_CHARACTER)) {
        for (int which = 1; which <= CHARACTER_USER_VALUES; which++) {
            lua_getiuservalue(L, OBJECT, which);
            visit(walk);
        }
        lua_pushboolean(L, true);
    } else {
        lua_pushlstring(L, lua_touserdata(L, OBJECT), lua_rawlen(L, OBJECT));
    }
    lua_replace(L, COPY);
    return lua_rawlen(L, COPY);
}

static void copy_next_pending(traversal *walk) {
    lua_State *L = walk->L;
    int type = lua_rawgeti(L, PENDING, walk->pending_count--);
    lua_pushvalue(L, OBJECT);
    bool was_there = lua_rawget(L, PREVIOUS_COPIES) != LUA_TNIL;
    const void *previous_copy = lua_topointer(L, COPY);
    size_t bytes = type == LUA_TTABLE      ? copy_table(walk)
                   : type == LUA_TFUNCTION ? copy_function(walk)
                   : type == LUA_TTHREAD   ? copy_coroutine(walk)
                                           : copy_userdata(walk);
    size_t original = type == LUA_TTABLE ? vm_table_bytes(vm_table_at(L, OBJECT)) : bytes;
    walk->copy_bytes += bytes + ENTRY_BYTES;
    walk->kept_bytes += original;
    if (was_there) {
        walk->shared_bytes += original + (previous_copy == lua_topointer(L, COPY) ? bytes : 0);
    }
    lua_settop(L, COPY);
    lua_rawset(L, COPIES);
}

// Pushes a field of the previous capture, or an empty table if there is none.
static void push_previous(lua_State *L, const char *field) {
    if (lua_isnil(L, PREVIOUS)) {
        lua_newtable(L);
    } else {
        luaL_checktype(L, PREVIOUS, LUA_TTABLE);
        lua_getfield(L, PREVIOUS, field);
        luaL_checktype(L, -1, LUA_TTABLE);
    }
}

static void set_bytes(lua_State *L, const char *field, size_t bytes) {
    lua_pushinteger(L, (lua_Integer)bytes);
    lua_setfield(L, -2, field);
}

static void push_capture(const traversal *walk) {
    static const char *const names[] = {"copies", "metatables", "large", "worlds"};
    lua_State *L = walk->L;
    lua_newtable(L);
    for (int field = COPIES; field <= WORLDS; field++) {
        lua_pushvalue(L, field);
        lua_setfield(L, -2, names[field - COPIES]);
    }
    set_bytes(L, "copy_bytes", walk->copy_bytes);
    set_bytes(L, "kept_bytes", walk->kept_bytes);
    set_bytes(L, "shared_bytes", walk->shared_bytes);
    lua_pushstring(L, walk->uncopied);
    lua_setfield(L, -2, "uncopied");
}

// Takes (roots, excluded, previous). Its upvalue is an iterator that string.gmatch returned.
static int capture_state(lua_State *L) {
    luaL_checktype(L, ROOTS, LUA_TTABLE);
    luaL_checktype(L, EXCLUDED, LUA_TTABLE);
    lua_settop(L, PREVIOUS);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    push_previous(L, "copies");
    push_previous(L, "large");
    lua_createtable(L, 0, (int)vm_node_count(vm_table_at(L, PREVIOUS_COPIES)) / 2);
    while (lua_gettop(L) < PENDING) {
        lua_newtable(L);
    }
    traversal walk = {.L = L, .gmatch_iterator = lua_tocfunction(L, lua_upvalueindex(1))};
    visit_entries(&walk, vm_table_at(L, ROOTS));
    while (walk.pending_count > 0) {
        copy_next_pending(&walk);
    }
    push_capture(&walk);
    return 1;
}

void script_open_state_capture(lua_State *L) {
    lua_getglobal(L, LUA_STRLIBNAME);
    lua_getfield(L, -1, "gmatch");
    lua_remove(L, -2);
    lua_pushliteral(L, "");
    lua_pushliteral(L, "");
    lua_call(L, 2, 1);
    lua_pushcclosure(L, capture_state, 1);
    lua_setfield(L, -2, "capture_state");
    script_set_functions(L, (luaL_Reg[]){{"restore_state", script_restore_state}, {0}});
}
