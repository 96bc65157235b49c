// Defines the thruster type, `body:thruster`, and the declare_thruster function through which a
// reload updates a thruster. See declaration.h.
#include "thruster.h"

#include "arguments.h"
#include "decimal.h"
#include "declaration.h"
#include "functions.h"
#include "registration.h"
#include "vec3.h"

// The tags of the properties. Those up to TORQUE_RATIO are settings, which are also fields of the
// table that `body:thruster` takes. The others come from nd_thruster_state.
enum {
    AT,
    DIRECTION,
    MAX_FORCE,
    THROTTLE,
    HEALTH,
    TORQUE_RATIO,
    FORCE,
    GAP,
    BODY,
    HOVER,
    FLIGHT
};

// The settings come first, in the order above.
static const char *const field_names[] = {"at",     "direction",    "max_force", "throttle",
                                          "health", "torque_ratio", "name",      NULL};

static nd_thruster handle_of(script_handle handle) {
    return (nd_thruster){handle.index, handle.generation};
}

static bool is_valid(const nd_world *world, script_handle handle) {
    return nd_thruster_get(world, handle_of(handle), NULL, NULL, NULL);
}

static bool destroy(nd_world *world, script_handle handle, nd_error *error) {
    return nd_thruster_destroy(world, handle_of(handle), error);
}

const script_component_kind script_thruster_kind = {SCRIPT_THRUSTER, "thruster", is_valid, destroy};

// Returns a setting that is a number.
static float *number_field(nd_thruster_settings *s, int which) {
    return (float *[]){&s->max_force, &s->throttle, &s->health,
                       &s->torque_ratio}[which - MAX_FORCE];
}

static void read_setting(lua_State *L, int index, int which, nd_thruster_settings *settings) {
    const char *name = field_names[which];
    if (which == AT) {
        settings->at = script_narrow(script_check_vec3(L, index, name));
    } else if (which == DIRECTION) {
        settings->direction =
            script_narrow(script_normalize(L, script_check_vec3(L, index, name), name));
    } else if (which != MAX_FORCE) {
        *number_field(settings, which) = script_check_float(L, index, name);
    } else {
        // To the C API, 0 means the default. A script asks for that with nil.
        settings->max_force = lua_isnil(L, index) ? 0 : script_check_float(L, index, name);
        if (!lua_isnil(L, index) && settings->max_force <= 0) {
            script_fail(L, "max_force must be above 0, got %g", lua_tonumber(L, index));
        }
    }
}

// Returns a thruster's settings. It also fills in `state`, unless that is NULL.
static nd_thruster_settings settings_of(lua_State *L, const script_component *thruster,
                                        nd_thruster_state *state) {
    nd_thruster_settings settings;
    nd_error error;
    script_check_ok(L,
                    nd_thruster_get(thruster->owner->world, handle_of(thruster->handle), &settings,
                                    state, &error),
                    &error);
    return settings;
}

static void set_settings(lua_State *L, const script_component *thruster,
                         const nd_thruster_settings *settings) {
    nd_error error;
    script_check_ok(
        L, nd_thruster_set(thruster->owner->world, handle_of(thruster->handle), settings, &error),
        &error);
}

static void get_property(lua_State *L, int which) {
    nd_thruster_state state;
    const script_component *thruster =
        script_check_component(L, 1, &script_thruster_kind, NULL, "self");
    nd_thruster_settings settings = settings_of(L, thruster, &state);
    if (which <= DIRECTION) {
        script_push_vec3(L, script_vec3_as_decimal(which == AT ? settings.at : settings.direction));
    } else if (which >= BODY) {
        lua_getiuservalue(L, 1, OBJECT_WORLD);
        if (which == BODY) {
            script_push_body(L, lua_gettop(L), state.body);
        } else {
            nd_flight flight =
                nd_thruster_get_flight(thruster->owner->world, handle_of(thruster->handle));
            script_push_component(L, lua_gettop(L),
                                  which == HOVER ? state.hover.generation : flight.generation);
        }
    } else if (which >= FORCE) {
        lua_pushnumber(L, which == FORCE ? state.force : state.gap);
    } else {
        lua_pushnumber(L, script_float_as_decimal(which == MAX_FORCE
                                                      ? state.max_force
                                                      : *number_field(&settings, which)));
    }
}

static void set_setting(lua_State *L, int which) {
    script_require_writable(L);
    const script_component *thruster =
        script_check_component(L, 1, &script_thruster_kind, NULL, "self");
    nd_thruster_settings settings = settings_of(L, thruster, NULL);
    read_setting(L, 3, which, &settings);
    set_settings(L, thruster, &settings);
}

#define APPLY_EDIT(field)                                                                          \
    script_apply_edit(&live.field, &before->field, &now.field, sizeof live.field)

// Takes (world, fields, thruster or nil, declaration or nil, body), and returns a thruster and a
// declaration. If the given thruster is on another body, a new one is created, and the caller must
// destroy the old one.
static int declare_thruster(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    lua_settop(L, 5);
    nd_body body = script_check_body_in_world(L, world, "body");
    script_check_fields(L, 2, field_names);
    nd_thruster_settings now = nd_thruster_defaults();
    for (int which = AT; which <= TORQUE_RATIO; which++) {
        if (script_get_field(L, 2, field_names[which])) {
            read_setting(L, lua_gettop(L), which, &now);
        } else if (which == AT) {
            script_fail(L, "needs the place that it is mounted, such as at = { 0, -0.25, 0 }");
        }
    }
    // The declaration is allocated first, so that running out of memory cannot leave a thruster
    // behind.
    *(nd_thruster_settings *)script_new_object(L, SCRIPT_THRUSTER_DECLARATION, sizeof now, 0) = now;
    int declaration = lua_gettop(L);
    script_push_name_field(L, 2);
    const script_component *old = script_to_object(L, 3, SCRIPT_THRUSTER);
    const nd_thruster_settings *before = script_to_object(L, 4, SCRIPT_THRUSTER_DECLARATION);
    nd_thruster_state state = {0};
    nd_thruster_settings live = old && before ? settings_of(L, old, &state) : now;
    if (old && before && state.body.generation == body.generation) {
        APPLY_EDIT(at);
        APPLY_EDIT(direction);
        APPLY_EDIT(max_force);
        APPLY_EDIT(throttle);
        APPLY_EDIT(health);
        APPLY_EDIT(torque_ratio);
        set_settings(L, old, &live);
        lua_pushvalue(L, 3);
    } else {
        script_component *component = script_new_component(L, 1, &script_thruster_kind);
        nd_thruster thruster;
        nd_error error;
        script_check_ok(L, nd_thruster_create(world->world, body, &now, &thruster, &error), &error);
        component->handle = (script_handle){thruster.index, thruster.generation};
        script_register_component(L, 1);
    }
    lua_pushvalue(L, declaration);
    return 2;
}

static int body_thruster(lua_State *L) {
    return script_create_on_body(L, "thruster", declare_thruster);
}

static int world_thrusters(lua_State *L) {
    script_check_world(L, 1);
    script_list_components(L, 1, &script_thruster_kind);
    return 1;
}

static int check_thruster_fields(lua_State *L) {
    script_check_fields(L, 1, field_names);
    return 0;
}

// The registry's key for the metatable of a script_thruster_list.
#define THRUSTER_LIST "nadir.thruster_list"

// The __close metamethod of a script_thruster_list.
static int destroy_created_thrusters(lua_State *L) {
    const script_thruster_list *list = lua_touserdata(L, 1);
    for (uint32_t i = 0; i < list->created_count; i++) {
        nd_thruster_destroy(list->world, list->items[list->count + i], NULL);
    }
    return 0;
}

script_thruster_list *script_read_thrusters(lua_State *L, int index, int body,
                                            const script_world *world) {
    script_limit_list(L, index, "thrusters", ND_MAX_HOVER_THRUSTERS);
    uint32_t count = (uint32_t)script_check_list(L, index, "thrusters");
    if (count == 0) {
        script_fail(L, "thrusters must list at least one");
    }
    script_thruster_list *list =
        lua_newuserdatauv(L, sizeof *list + 2 * sizeof *list->items * count, 0);
    *list = (script_thruster_list){world->world, count, 0};
    luaL_setmetatable(L, THRUSTER_LIST);
    lua_toclose(L, -1);
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        bool is_table = lua_rawgeti(L, index, i + 1) == LUA_TTABLE;
        if (is_table) {
            lua_getfield(L, body, "thruster");
            lua_pushvalue(L, body);
            lua_rotate(L, -3, -1);
            lua_call(L, 2, 1);
        }
        script_handle handle = script_check_component(L, lua_gettop(L), &script_thruster_kind,
                                                      world, "each of thrusters")
                                   ->handle;
        list->items[i] = (nd_thruster){handle.index, handle.generation};
        if (is_table) {
            list->items[count + list->created_count++] = list->items[i];
        }
    }
    return list;
}

script_thruster_list *script_read_thrusters_field(lua_State *L) {
    if (!script_get_field(L, 2, "thrusters")) {
        script_fail(L,
                    "needs thrusters, such as thrusters = { body:thruster { at = { 0, 0, 0 } } }");
    }
    return script_read_thrusters(L, lua_gettop(L), 5, script_check_world(L, 1));
}

void script_push_thrusters(lua_State *L, const script_component *driver,
                           bool (*next)(const nd_world *, script_handle, nd_thruster *)) {
    lua_getiuservalue(L, 1, OBJECT_WORLD);
    int world = lua_gettop(L);
    lua_newtable(L);
    nd_thruster thruster = {0};
    for (lua_Integer i = 1; next(driver->owner->world, driver->handle, &thruster); i++) {
        script_push_component(L, world, thruster.generation);
        lua_rawseti(L, -2, i);
    }
}

void script_open_thruster(lua_State *L) {
    static const script_property properties[] = {
        {"at", get_property, set_setting, AT},
        {"direction", get_property, set_setting, DIRECTION},
        {"max_force", get_property, set_setting, MAX_FORCE},
        {"throttle", get_property, set_setting, THROTTLE},
        {"health", get_property, set_setting, HEALTH},
        {"torque_ratio", get_property, set_setting, TORQUE_RATIO},
        {"force", get_property, NULL, FORCE},
        {"gap", get_property, NULL, GAP},
        {"body", get_property, NULL, BODY},
        {"hover", get_property, NULL, HOVER},
        {"flight", get_property, NULL, FLIGHT},
        {0},
    };
    luaL_newmetatable(L, THRUSTER_LIST);
    lua_pushcfunction(L, destroy_created_thrusters);
    lua_setfield(L, -2, "__close");
    lua_pop(L, 1);
    script_define_component(L, &script_thruster_kind, NULL, properties);
    script_define_class(L, SCRIPT_THRUSTER_DECLARATION, &(script_class){.name = "declaration"});
    script_add_methods(L, SCRIPT_BODY, (luaL_Reg[]){{"thruster", body_thruster}, {0}});
    script_add_methods(L, SCRIPT_WORLD, (luaL_Reg[]){{"thrusters", world_thrusters}, {0}});
    script_set_native_function(L, "declare_thruster", "thruster", declare_thruster);
    script_set_native_function(L, "check_thruster_fields", "thruster", check_thruster_fields);
}
