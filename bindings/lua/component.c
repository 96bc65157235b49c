// A world keeps its parts' values by generation. Those that went with a body are cleared out later.
#include "component.h"

#include "arguments.h"
#include "callbacks.h"
#include "lua_memory.h"

#include <stdlib.h>

// The table is cleared out once it has doubled, and grown by this many.
#define SPARE_PARTS 16

const script_component *script_to_component(lua_State *L, int index) {
    void *part;
    const void *mark = script_get_type_tag(L, index, &part);
    for (script_type type = SCRIPT_FIRST_COMPONENT; type <= SCRIPT_LAST_COMPONENT; type++) {
        if (mark == &script_context_of(L)->types[type]) {
            return part;
        }
    }
    return NULL;
}

bool script_component_is_valid(const script_component *part) {
    return !part->owner->destroyed && part->kind->is_valid(part->owner->world, part->handle);
}

const script_component *script_check_component(lua_State *L, int index,
                                               const script_component_kind *kind,
                                               const script_world *world, const char *name) {
    const script_component *part = index == 1 ? script_check_self(L, kind->type)
                                              : script_check_object(L, index, kind->type, name);
    if (!script_component_is_valid(part)) {
        script_fail(L, "the %s has been destroyed (check .valid first)", kind->name);
    }
    if (world && part->owner != world) {
        script_fail(L, "%s must not belong to another world", name);
    }
    return part;
}

script_component *script_new_component(lua_State *L, int world, const script_component_kind *kind) {
    script_component *part = script_new_object(L, kind->type, sizeof *part, OBJECT_USER_VALUES);
    *part = (script_component){lua_touserdata(L, world), .kind = kind};
    lua_pushvalue(L, world);
    lua_setiuservalue(L, -2, OBJECT_WORLD);
    lua_pushvalue(L, -2);
    lua_setiuservalue(L, -2, OBJECT_NAME);
    return part;
}

void script_register_component(lua_State *L, int world) {
    const script_component *part = lua_touserdata(L, -1);
    lua_getiuservalue(L, world, WORLD_COMPONENTS);
    if (part->owner->components_until_pruning-- == 0) {
        part->owner->components_until_pruning = SPARE_PARTS;
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            if (script_component_is_valid(lua_touserdata(L, -1))) {
                part->owner->components_until_pruning++;
            } else {
                lua_pushvalue(L, -2);
                lua_pushnil(L);
                lua_rawset(L, -5);
            }
        }
    }
    lua_pushvalue(L, -2);
    if (!script_try_rawseti(L, part->handle.generation)) {
        part->kind->destroy(part->owner->world, part->handle, NULL);
        lua_error(L);
    }
    lua_pop(L, 1);
}

void script_push_component(lua_State *L, int world, uint32_t generation) {
    lua_getiuservalue(L, world, WORLD_COMPONENTS);
    lua_rawgeti(L, -1, generation);
    lua_remove(L, -2);
}

void script_find_component(lua_State *L) {
    uint32_t oldest = 0;
    lua_getiuservalue(L, 1, WORLD_COMPONENTS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 2)) {
        const script_component *part = lua_touserdata(L, -1);
        lua_getiuservalue(L, -1, OBJECT_NAME);
        if (lua_rawequal(L, -1, 2) && script_component_is_valid(part) &&
            (oldest == 0 || part->handle.generation < oldest)) {
            oldest = part->handle.generation;
        }
    }
    lua_rawgeti(L, -1, oldest);
}

static int rising(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

void script_list_components(lua_State *L, int world, const script_component_kind *kind) {
    size_t room = 0, count = 0;
    lua_getiuservalue(L, world, WORLD_COMPONENTS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        room++;
    }
    uint32_t *generations = lua_newuserdatauv(L, room * sizeof *generations, 0);
    for (lua_pushnil(L); lua_next(L, -3); lua_pop(L, 1)) {
        const script_component *part = lua_touserdata(L, -1);
        if (count < room && part->kind == kind && script_component_is_valid(part)) {
            generations[count++] = part->handle.generation;
        }
    }
    qsort(generations, count, sizeof *generations, rising);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, -3, generations[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_replace(L, -3);
    lua_pop(L, 1);
}

static const script_component *self(lua_State *L) {
    const script_component *part = script_to_component(L, 1);
    if (!part) {
        script_fail(L, "must be called with a colon, got %s", script_type_name(L, 1));
    }
    return part;
}

static const script_component *writable_self(lua_State *L) {
    script_require_writable(L);
    return script_check_component(L, 1, self(L)->kind, NULL, "self");
}

static void get_valid(lua_State *L, int tag) {
    (void)tag;
    lua_pushboolean(L, script_component_is_valid(self(L)));
}

static void get_user_value(lua_State *L, int which) {
    self(L);
    lua_getiuservalue(L, 1, which);
}

static void set_name(lua_State *L, int which) {
    writable_self(L);
    if (!lua_isnil(L, 3)) {
        script_check_string(L, 3, "name");
    }
    lua_setiuservalue(L, 1, which);
}

static int part_destroy(lua_State *L) {
    const script_component *part = writable_self(L);
    nd_error error;
    script_check_ok(L, part->kind->destroy(part->owner->world, part->handle, &error), &error);
    return 0;
}

static int part_tostring(lua_State *L) {
    const script_component *part = self(L);
    script_push_description(L, part->kind->name, part->handle.generation,
                            script_component_is_valid(part));
    return 1;
}

void script_define_component(lua_State *L, const script_component_kind *kind,
                             const luaL_Reg *methods, const script_property *properties) {
    static const script_property common[] = {
        {"valid", get_valid, NULL, 0},
        {"name", get_user_value, set_name, OBJECT_NAME},
        {"world", get_user_value, NULL, OBJECT_WORLD},
        {0},
    };
    script_define_class(L, kind->type,
                        &(script_class){kind->name, methods,
                                        (luaL_Reg[]){{"__tostring", part_tostring}, {0}},
                                        .properties = properties});
    script_add_methods(L, kind->type, (luaL_Reg[]){{"destroy", part_destroy}, {0}});
    script_add_properties(L, kind->type, common);
}

int script_create_on_body(lua_State *L, const char *kind, lua_CFunction declare) {
    const script_body *body = script_check_body(L, 1, "self");
    script_require_writable(L);
    script_limit_arguments(L, 2);
    lua_settop(L, 4);
    lua_pushvalue(L, 1);
    lua_getiuservalue(L, 1, OBJECT_WORLD);
    lua_replace(L, 1);
    if (!script_delegate_creation(L, body->owner, kind)) {
        declare(L);
        lua_pop(L, 1);
    }
    return 1;
}
