// Keeps each world's table of components, and implements the members that all components have.
#include "component.h"

#include "arguments.h"
#include "callbacks.h"
#include "lua_memory.h"

#include <stdlib.h>

// A destroyed component stays in WORLD_COMPONENTS for a while, since the bindings are not told when
// one goes with its body. The table is pruned each time that it has doubled in size and grown by
// this many more, which keeps the average cost of adding a component constant.
#define PRUNING_SLACK 16

const script_component *script_to_component(lua_State *L, int index) {
    void *component;
    const void *tag = script_get_type_tag(L, index, &component);
    for (script_type type = SCRIPT_FIRST_COMPONENT; type <= SCRIPT_LAST_COMPONENT; type++) {
        if (tag == &script_context_of(L)->types[type]) {
            return component;
        }
    }
    return NULL;
}

bool script_component_is_valid(const script_component *component) {
    return !component->owner->destroyed &&
           component->kind->is_valid(component->owner->world, component->handle);
}

const script_component *script_check_component(lua_State *L, int index,
                                               const script_component_kind *kind,
                                               const script_world *world, const char *name) {
    const script_component *component = index == 1
                                            ? script_check_self(L, kind->type)
                                            : script_check_object(L, index, kind->type, name);
    if (!script_component_is_valid(component)) {
        script_fail(L, "the %s has been destroyed (check .valid first)", kind->name);
    }
    if (world && component->owner != world) {
        script_fail(L, "%s must not belong to another world", name);
    }
    return component;
}

script_component *script_new_component(lua_State *L, int world, const script_component_kind *kind) {
    script_component *component =
        script_new_object(L, kind->type, sizeof *component, OBJECT_USER_VALUES);
    *component = (script_component){lua_touserdata(L, world), .kind = kind};
    lua_pushvalue(L, world);
    lua_setiuservalue(L, -2, OBJECT_WORLD);
    lua_pushvalue(L, -2);
    lua_setiuservalue(L, -2, OBJECT_NAME);
    return component;
}

// Removes the destroyed components from the world's table, which is on top of the stack.
static void prune(lua_State *L, script_world *world) {
    world->components_until_pruning = PRUNING_SLACK;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (script_component_is_valid(lua_touserdata(L, -1))) {
            world->components_until_pruning++;
        } else {
            lua_pushvalue(L, -2);
            lua_pushnil(L);
            lua_rawset(L, -5);
        }
    }
}

void script_register_component(lua_State *L, int world) {
    const script_component *component = lua_touserdata(L, -1);
    lua_getiuservalue(L, world, WORLD_COMPONENTS);
    if (component->owner->components_until_pruning-- == 0) {
        prune(L, component->owner);
    }
    lua_pushvalue(L, -2);
    if (!script_try_rawseti(L, component->handle.generation)) {
        component->kind->destroy(component->owner->world, component->handle, NULL);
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
        const script_component *component = lua_touserdata(L, -1);
        lua_getiuservalue(L, -1, OBJECT_NAME);
        if (lua_rawequal(L, -1, 2) && script_component_is_valid(component) &&
            (oldest == 0 || component->handle.generation < oldest)) {
            oldest = component->handle.generation;
        }
    }
    lua_rawgeti(L, -1, oldest);
}

static int compare_generations(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

void script_list_components(lua_State *L, int world, const script_component_kind *kind) {
    size_t capacity = 0, count = 0;
    lua_getiuservalue(L, world, WORLD_COMPONENTS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        capacity++;
    }
    uint32_t *generations = lua_newuserdatauv(L, capacity * sizeof *generations, 0);
    for (lua_pushnil(L); lua_next(L, -3); lua_pop(L, 1)) {
        const script_component *component = lua_touserdata(L, -1);
        if (count < capacity && component->kind == kind && script_component_is_valid(component)) {
            generations[count++] = component->handle.generation;
        }
    }
    qsort(generations, count, sizeof *generations, compare_generations);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, -3, generations[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_replace(L, -3);
    lua_pop(L, 1);
}

static const script_component *self(lua_State *L) {
    const script_component *component = script_to_component(L, 1);
    if (!component) {
        script_fail(L, "must be called with a colon, got %s", script_type_name(L, 1));
    }
    return component;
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
    const script_component *component = writable_self(L);
    nd_error error;
    script_check_ok(L, component->kind->destroy(component->owner->world, component->handle, &error),
                    &error);
    return 0;
}

static int part_tostring(lua_State *L) {
    const script_component *component = self(L);
    script_push_description(L, component->kind->name, component->handle.generation,
                            script_component_is_valid(component));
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
    // Turn the arguments (body, fields) into (world, fields, nil, nil, body).
    lua_settop(L, 4);
    lua_pushvalue(L, 1);
    lua_getiuservalue(L, 1, OBJECT_WORLD);
    lua_replace(L, 1);
    if (!script_delegate_creation(L, body->owner, kind)) {
        declare(L);
        lua_pop(L, 1); // The declaration is not needed.
    }
    return 1;
}
