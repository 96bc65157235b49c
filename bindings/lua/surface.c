// Defines the surface type, and keeps each world up to date with the surfaces that it uses.
#include "surface.h"

#include "arguments.h"
#include "decimal.h"
#include "declaration.h"
#include "functions.h"
#include "lua_memory.h"
#include "registration.h"
#include "vec3.h"

#include <stddef.h>
#include <stdio.h>

// The registry's key for a weak table from each nd_surface to its Lua value.
#define KNOWN_SURFACES "nadir.surfaces"

// A surface's userdata. A checkpoint copies its bytes.
typedef struct script_surface {
    nd_surface *surface;
    nd_surface_settings settings; // As scripts last set them. A destroyed surface is disabled.
    uint64_t serial;              // Counts up with each new world, shape or surface.
    // Whether a reload has declared the surface again since it was destroyed. The script that does
    // so goes on to use it, which must not be an error.
    bool is_placeholder;
} script_surface;

typedef enum setting_kind {
    NUMBER,
    VECTOR,
    FLAG,
    COMBINE_MODE
} setting_kind;

#define SETTING(field, kind)                                                                       \
    { #field, offsetof(nd_surface_settings, field), sizeof((nd_surface_settings){0}.field), kind }

// Each setting is both a field of the table that `nadir.surface` takes, and a property.
static const struct {
    const char *name;
    size_t offset, size;
    setting_kind kind;
} rows[] = {
    SETTING(friction, NUMBER),
    SETTING(restitution, NUMBER),
    SETTING(rolling_resistance, NUMBER),
    SETTING(velocity, VECTOR),
    SETTING(friction_combine, COMBINE_MODE),
    SETTING(restitution_combine, COMBINE_MODE),
    SETTING(label_only, FLAG),
};

#define ROW_COUNT ((int)(sizeof rows / sizeof *rows))

// In the order of nd_combine, from ND_COMBINE_AVERAGE on.
static const char *const combine_names[] = {"average", "minimum", "multiply", "maximum", NULL};

// The address of a row's field. As with strchr, it may be written if `settings` may.
static void *field_of(const nd_surface_settings *settings, int row) {
    return (char *)settings + rows[row].offset;
}

static script_surface *check_live(lua_State *L, int index, const char *name) {
    script_surface *value = script_to_object(L, index, SCRIPT_SURFACE);
    if (!value || !value->surface) {
        script_fail_type(L, index, name, "a surface, such as nadir.surface { friction = 0.1 }");
    }
    if (value->settings.disabled && !value->is_placeholder) {
        script_fail(L, "the %s has been destroyed (check .valid first)",
                    lua_getiuservalue(L, index, SURFACE_NAME) == LUA_TSTRING
                        ? lua_pushfstring(L, "surface '%s'", lua_tostring(L, -1))
                        : "surface");
    }
    return value;
}

nd_surface *script_check_surface(lua_State *L, int index, const char *name) {
    return check_live(L, index, name)->surface;
}

nd_surface **script_new_surface_array(lua_State *L, uint32_t count) {
    nd_surface **surfaces = (nd_surface **)lua_newuserdatauv(L, count * sizeof(nd_surface *), 1);
    lua_newtable(L);
    lua_setiuservalue(L, -2, 1);
    return surfaces;
}

void script_store_surface(lua_State *L, uint32_t place) {
    int value = lua_gettop(L), array = value - 1;
    nd_surface **stored = (nd_surface **)lua_touserdata(L, array) + place;
    *stored = NULL;
    if (lua_toboolean(L, value)) {
        if (!script_to_object(L, value, SCRIPT_SURFACE)) {
            script_fail(L, "surfaces[%u] must be a surface or false, got %s", place + 1,
                        script_type_name(L, value));
        }
        *stored = script_check_surface(L, value, "each of the surfaces");
        lua_getiuservalue(L, array, 1);
        lua_pushvalue(L, value);
        lua_rawsetp(L, -2, *stored);
    }
    lua_settop(L, array);
}

void script_push_surface(lua_State *L, const nd_surface *surface) {
    if (!surface) {
        lua_pushnil(L);
        return;
    }
    script_push_weak_table(L, KNOWN_SURFACES, "v");
    lua_rawgetp(L, -1, surface);
    lua_remove(L, -2);
}

// A stale body has no surface, triangle or part.
static nd_subshape_info describe(const nd_world *world, nd_body body, uint32_t subshape) {
    nd_subshape_info info = {NULL, -1, -1};
    nd_body_describe_subshape(world, body, subshape, &info, NULL);
    return info;
}

void script_push_surface_at(lua_State *L, int world, nd_body body, uint32_t subshape) {
    const script_world *owner = lua_touserdata(L, world);
    script_push_surface(L, describe(owner->world, body, subshape).surface);
}

// Pops a value into a field of the table below it.
static void set_prefixed_field(lua_State *L, const char *prefix, const char *name) {
    char key[32];
    if (*prefix) {
        snprintf(key, sizeof key, "%s%s", prefix, name);
    }
    lua_setfield(L, -2, *prefix ? key : name);
}

void script_set_subshape_fields(lua_State *L, const nd_world *world, nd_body body,
                                uint32_t subshape, const char *prefix) {
    nd_subshape_info info = describe(world, body, subshape);
    if (info.surface) {
        script_push_surface(L, info.surface);
        set_prefixed_field(L, prefix, "surface");
    }
    if (info.triangle >= 0 || info.part >= 0) {
        lua_pushinteger(L, 1 + (lua_Integer)(info.part >= 0 ? info.part : info.triangle));
        set_prefixed_field(L, prefix, info.part >= 0 ? "part" : "triangle");
    }
}

bool script_has_surfaces(const nd_shape *shape) {
    nd_surface *const *surfaces;
    return nd_shape_surfaces(shape, &surfaces) > 0;
}

void script_list_surfaces(lua_State *L, const nd_surface *own, const nd_shape *shape) {
    nd_surface *const *surfaces;
    uint32_t count = nd_shape_surfaces(shape, &surfaces);
    for (uint32_t i = 0; i <= count; i++) {
        script_push_surface(L, i < count ? surfaces[i] : own);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
}

uint64_t script_identify_surfaces(lua_State *L, const nd_surface *own, const nd_shape *shape) {
    static const uint64_t fnv_prime = 0x100000001b3u;
    nd_surface *const *surfaces = NULL;
    uint32_t count = shape ? nd_shape_surfaces(shape, &surfaces) : 0;
    uint64_t hash = 0;
    for (uint32_t i = 0; i <= count; i++, lua_pop(L, 1)) {
        script_push_surface(L, i < count ? surfaces[i] : own);
        const script_surface *value = lua_touserdata(L, -1);
        hash = (hash ^ (value ? value->serial : 0)) * fnv_prime;
    }
    return hash;
}

// Calls `visit` for each surface that the body at stack position `body` lists.
static void each_surface_of(lua_State *L, int body,
                            void (*visit)(lua_State *, nd_world *, script_surface *)) {
    nd_world *world = ((const script_body *)lua_touserdata(L, body))->owner->world;
    int list = lua_gettop(L) + 1;
    if (lua_getiuservalue(L, body, BODY_SURFACES) == LUA_TTABLE) {
        for (lua_Integer i = 1; lua_rawgeti(L, list, i) == LUA_TUSERDATA; i++, lua_pop(L, 1)) {
            visit(L, world, lua_touserdata(L, -1));
        }
    }
    lua_settop(L, list - 1);
}

static void tell_world(lua_State *L, nd_world *world, script_surface *value) {
    nd_error error;
    script_check_ok(
        L, !value->surface || nd_world_set_surface(world, value->surface, &value->settings, &error),
        &error);
}

void script_attach_surfaces(lua_State *L, int body) {
    body = lua_absindex(L, body);
    const script_body *value = lua_touserdata(L, body);
    nd_body_settings settings;
    const nd_world *world = value->owner->world;
    lua_pushnil(L);
    if (nd_body_get_settings(world, value->handle, &settings, NULL) &&
        (settings.surface || script_has_surfaces(settings.shape))) {
        // Making the list can run a finalizer that changes the body, so the body is read again.
        lua_newtable(L);
        lua_replace(L, -2);
        if (nd_body_get_settings(world, value->handle, &settings, NULL)) {
            script_list_surfaces(L, settings.surface, settings.shape);
        }
    }
    lua_setiuservalue(L, body, BODY_SURFACES);
    each_surface_of(L, body, tell_world);
}

static void ask_world(lua_State *L, nd_world *world, script_surface *value) {
    (void)L;
    if (value->surface) {
        value->settings = nd_world_get_surface(world, value->surface);
    }
}

void script_recall_surfaces(lua_State *L) {
    lua_getiuservalue(L, 1, WORLD_BODIES);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (script_to_object(L, -1, SCRIPT_BODY)) {
            each_surface_of(L, lua_gettop(L), ask_world);
        }
    }
    lua_pop(L, 1);
}

// Changes a surface's settings, there and in every world that uses it.
static void change(lua_State *L, script_surface *value, const nd_surface_settings *settings) {
    nd_error error;
    script_check_ok(L, nd_surface_check(settings, &error), &error);
    script_push_weak_table(L, SCRIPT_WORLDS, "k");
    value->settings = *settings;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        const script_world *world = lua_touserdata(L, -2);
        if (!world->destroyed && nd_world_uses_surface(world->world, value->surface)) {
            tell_world(L, world->world, value);
        }
    }
    lua_pop(L, 1);
}

static void read_setting(lua_State *L, int index, int row, nd_surface_settings *settings) {
    void *field = field_of(settings, row);
    const char *name = rows[row].name;
    if (rows[row].kind == NUMBER) {
        *(float *)field = script_check_float(L, index, name);
    } else if (rows[row].kind == VECTOR) {
        *(nd_vec3 *)field = script_narrow(script_check_vec3(L, index, name));
    } else if (rows[row].kind == FLAG) {
        *(bool *)field = script_check_boolean(L, index, name);
    } else {
        *(nd_combine *)field =
            lua_isnil(L, index)
                ? ND_COMBINE_DEFAULT
                : ND_COMBINE_AVERAGE + script_check_option(L, index, name, combine_names);
    }
}

// Reads the table of fields at stack position `table`, and leaves the name and the data on top.
static nd_surface_settings read_fields(lua_State *L, int table) {
    const char *names[ROW_COUNT + 3] = {"name", "data"};
    for (int row = 0; row < ROW_COUNT; row++) {
        names[row + 2] = rows[row].name;
    }
    script_check_fields(L, table, names);
    nd_surface_settings settings = nd_surface_defaults();
    for (int row = 0; row < ROW_COUNT; row++) {
        if (script_get_field(L, table, rows[row].name)) {
            read_setting(L, lua_gettop(L), row, &settings);
        }
    }
    script_push_name_field(L, table);
    if (!script_get_field(L, table, "data")) {
        lua_newtable(L);
    } else if (!lua_istable(L, -1)) {
        script_fail_type(L, lua_gettop(L), "data", "a table");
    }
    return settings;
}

// Pushes a new surface. Its name and its data are on top of the stack.
static void create(lua_State *L, const nd_surface_settings *settings) {
    script_surface *value =
        script_new_object(L, SCRIPT_SURFACE, sizeof *value, SURFACE_USER_VALUES);
    memset(value, 0, sizeof *value);
    value->settings = *settings;
    value->serial = ++script_context_of(L)->last_serial;
    for (int which = SURFACE_NAME; which <= SURFACE_DATA; which++) {
        lua_pushvalue(L, which - SURFACE_DATA - 2);
        lua_setiuservalue(L, -2, which);
    }
    nd_error error;
    value->surface = nd_surface_create(settings, &error);
    script_check_ok(L, value->surface, &error);
    script_push_weak_table(L, KNOWN_SURFACES, "v");
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, value->surface);
    lua_pop(L, 1);
}

static int surface_new(lua_State *L) {
    script_limit_arguments(L, 1);
    nd_surface_settings settings = read_fields(L, 1);
    create(L, &settings);
    return 1;
}

// Applies the edits between two declarations to a live surface.
static void update(lua_State *L, script_surface *live, const nd_surface_settings *before,
                   const nd_surface_settings *now) {
    nd_surface_settings settings = live->settings;
    bool is_edited = false;
    for (int row = 0; row < ROW_COUNT; row++) {
        is_edited |= script_apply_edit(field_of(&settings, row), field_of(before, row),
                                       field_of(now, row), rows[row].size);
    }
    if (is_edited) {
        change(L, live, &settings);
    }
    live->is_placeholder = settings.disabled;
}

// Takes (nil, fields [, surface, declaration]), as the other declare_ functions do but with no
// world. Returns a surface and a declaration, which is a userdata of the declared settings.
static int declare_surface(lua_State *L) {
    lua_settop(L, 4);
    nd_surface_settings now = read_fields(L, 2);
    if (lua_isnil(L, 3)) {
        create(L, &now);
    } else {
        luaL_argcheck(L, lua_isuserdata(L, 4) && lua_rawlen(L, 4) == sizeof now, 4,
                      "not a declaration");
        update(L, script_check_object(L, 3, SCRIPT_SURFACE, "surface"), lua_touserdata(L, 4), &now);
        lua_pushvalue(L, 3);
    }
    *(nd_surface_settings *)lua_newuserdatauv(L, sizeof now, 0) = now;
    return 2;
}

static script_surface *self(lua_State *L) {
    script_check_self(L, SCRIPT_SURFACE);
    return check_live(L, 1, "self");
}

static void get_setting(lua_State *L, int row) {
    const void *field = field_of(&self(L)->settings, row);
    if (rows[row].kind == NUMBER) {
        lua_pushnumber(L, script_float_as_decimal(*(const float *)field));
    } else if (rows[row].kind == VECTOR) {
        script_push_vec3(L, script_vec3_as_decimal(*(const nd_vec3 *)field));
    } else if (rows[row].kind == FLAG) {
        lua_pushboolean(L, *(const bool *)field);
    } else {
        nd_combine mode = *(const nd_combine *)field;
        lua_pushstring(L, mode == ND_COMBINE_DEFAULT ? NULL
                                                     : combine_names[mode - ND_COMBINE_AVERAGE]);
    }
}

static void set_setting(lua_State *L, int row) {
    script_require_writable(L);
    nd_surface_settings settings = self(L)->settings;
    settings.label_only = false; // A script that sets a label's friction means it to be felt.
    read_setting(L, 3, row, &settings);
    change(L, self(L), &settings);
}

static void get_user_value(lua_State *L, int which) {
    script_check_self(L, SCRIPT_SURFACE);
    lua_getiuservalue(L, 1, which);
}

static void get_valid(lua_State *L, int tag) {
    (void)tag;
    const script_surface *value = script_check_self(L, SCRIPT_SURFACE);
    lua_pushboolean(L, !value->settings.disabled);
}

static int surface_destroy(lua_State *L) {
    script_require_writable(L);
    script_limit_arguments(L, 1);
    nd_surface_settings settings = self(L)->settings;
    settings.disabled = true;
    change(L, self(L), &settings);
    return 0;
}

static int surface_tostring(lua_State *L) {
    const script_surface *value = script_check_self(L, SCRIPT_SURFACE);
    const char *suffix = value->settings.disabled ? " (destroyed)" : "";
    if (lua_getiuservalue(L, 1, SURFACE_NAME) == LUA_TSTRING) {
        lua_pushfstring(L, "surface '%s'%s", lua_tostring(L, -1), suffix);
    } else {
        lua_pushfstring(L, "surface%s", suffix);
    }
    return 1;
}

static int surface_collect(lua_State *L) {
    script_surface *value = script_check_self(L, SCRIPT_SURFACE);
    nd_surface_release(value->surface);
    value->surface = NULL;
    return 0;
}

void script_open_surface(lua_State *L) {
    static const script_property properties[] = {
        {"name", get_user_value, NULL, SURFACE_NAME},
        {"data", get_user_value, NULL, SURFACE_DATA},
        {"valid", get_valid, NULL, 0},
        {0},
    };
    script_define_class(
        L, SCRIPT_SURFACE,
        &(script_class){
            "surface", (luaL_Reg[]){{"destroy", surface_destroy}, {0}},
            (luaL_Reg[]){{"__gc", surface_collect}, {"__tostring", surface_tostring}, {0}},
            .properties = properties});
    for (int row = 0; row < ROW_COUNT; row++) {
        script_add_property(L, SCRIPT_SURFACE,
                            (script_property){rows[row].name, get_setting, set_setting, row});
    }
    script_set_functions(L, (luaL_Reg[]){{"surface", surface_new}, {0}});
}

void script_open_surface_declaration(lua_State *L) {
    script_set_native_function(L, "declare_surface", "surface", declare_surface);
}
