// Defines the type of a hover rig, `body:hover`, and the declare_hover function through which a
// reload updates a rig. See declaration.h.
#include "arguments.h"
#include "decimal.h"
#include "declaration.h"
#include "functions.h"
#include "layers.h"
#include "registration.h"
#include "surface.h"
#include "thruster.h"
#include "vec3.h"

// The value of `magnetic = true`, in m/s^2. It is enough to hang from a ceiling, with some left
// over for the spring.
#define DEFAULT_MAGNET 40.0f
// If no `range` is given, the range is this many times the height, or the default if that is more.
#define RANGE_PER_HEIGHT 3.0f

static const char *const mode_names[] = {"coordinated", "independent", NULL};

// Each setting is both a field of the table that `body:hover` takes and a property. The code below
// tells a setting's type by its place in this list.
enum {
    // Numbers.
    HEIGHT,
    RANGE,
    FREQUENCY,
    DAMPING,
    BANK,
    PITCH,
    STRENGTH,
    DOWNFORCE,
    // Numbers that may also be true, for a default, or false, for 0.
    STABILISER,
    MAGNETIC,
    // Booleans.
    ENABLED,
    INTEGRATOR,
    PUSH_GROUND,
    // Others.
    MODE,
    GROUND_LAYERS,
    SETTING_COUNT
};

// The settings come first, in the order above.
static const char *const field_names[] = {
    "height",      "range",     "frequency",     "damping",   "bank",    "pitch",
    "strength",    "downforce", "stabiliser",    "magnetic",  "enabled", "integrator",
    "push_ground", "mode",      "ground_layers", "thrusters", "name",    NULL,
};

static nd_hover handle_of(script_handle handle) {
    return (nd_hover){handle.index, handle.generation};
}

static bool is_valid(const nd_world *world, script_handle handle) {
    return nd_hover_get(world, handle_of(handle), NULL, NULL, NULL);
}

static bool destroy(nd_world *world, script_handle handle, nd_error *error) {
    return nd_hover_destroy(world, handle_of(handle), error);
}

static const script_component_kind hover_kind = {SCRIPT_HOVER, "hover", is_valid, destroy};

static float *number_field(nd_hover_settings *s, int which) {
    return (float *[]){&s->height, &s->range,    &s->frequency, &s->damping,    &s->bank,
                       &s->pitch,  &s->strength, &s->downforce, &s->stabiliser, &s->magnet}[which];
}

static bool *flag_field(nd_hover_settings *s, int which) {
    return (bool *[]){&s->enabled, &s->integrator, &s->push_ground}[which - ENABLED];
}

static void read_setting(lua_State *L, int index, nd_world *world, int which,
                         nd_hover_settings *settings) {
    const char *name = field_names[which];
    if (which == MODE) {
        settings->mode = (nd_hover_mode)script_check_option(L, index, name, mode_names);
    } else if (which == GROUND_LAYERS) {
        settings->ground_layers = script_check_layers(L, index, name, world);
    } else if (which >= ENABLED) {
        *flag_field(settings, which) = script_check_boolean(L, index, name);
    } else if (which >= STABILISER && lua_isboolean(L, index)) {
        float when_true = which == MAGNETIC ? DEFAULT_MAGNET : nd_hover_defaults().stabiliser;
        *number_field(settings, which) = lua_toboolean(L, index) ? when_true : 0;
    } else {
        *number_field(settings, which) = script_check_float(L, index, name);
    }
}

static const script_component *self(lua_State *L) {
    return script_check_component(L, 1, &hover_kind, NULL, "self");
}

// Returns a rig's settings. It also fills in `state`, unless that is NULL.
static nd_hover_settings settings_of(lua_State *L, const script_component *hover,
                                     nd_hover_state *state) {
    nd_hover_settings settings;
    nd_error error;
    script_check_ok(
        L, nd_hover_get(hover->owner->world, handle_of(hover->handle), &settings, state, &error),
        &error);
    return settings;
}

static void set_settings(lua_State *L, const script_component *hover,
                         const nd_hover_settings *settings) {
    nd_error error;
    script_check_ok(
        L, nd_hover_set(hover->owner->world, handle_of(hover->handle), settings, &error), &error);
}

static void get_setting(lua_State *L, int which) {
    const script_component *hover = self(L);
    nd_hover_settings settings = settings_of(L, hover, NULL);
    if (which == MODE) {
        lua_pushstring(L, mode_names[settings.mode]);
    } else if (which == GROUND_LAYERS) {
        script_push_layers(L, hover->owner->world, settings.ground_layers);
    } else if (which >= ENABLED) {
        lua_pushboolean(L, *flag_field(&settings, which));
    } else if (which >= STABILISER && *number_field(&settings, which) == 0) {
        lua_pushboolean(L, false);
    } else {
        lua_pushnumber(L, script_float_as_decimal(*number_field(&settings, which)));
    }
}

static void set_setting(lua_State *L, int which) {
    script_require_writable(L);
    const script_component *hover = self(L);
    nd_hover_settings settings = settings_of(L, hover, NULL);
    read_setting(L, 3, hover->owner->world, which, &settings);
    set_settings(L, hover, &settings);
}

// The tags of the properties that come from nd_hover_state.
enum {
    GAP,
    GROUNDED,
    GROUND,
    GROUND_NORMAL,
    GROUND_VELOCITY,
    GROUND_SURFACE,
    BODY
};

static void get_state(lua_State *L, int which) {
    nd_hover_state state;
    settings_of(L, self(L), &state);
    if (which == GAP) {
        lua_pushnumber(L, state.gap);
    } else if (which == GROUNDED) {
        lua_pushboolean(L, state.ground.generation != 0);
    } else if (which == GROUND_SURFACE) {
        lua_getiuservalue(L, 1, OBJECT_WORLD);
        script_push_surface_at(L, lua_gettop(L), state.ground, state.ground_subshape);
    } else if (which == GROUND || which == BODY) {
        lua_getiuservalue(L, 1, OBJECT_WORLD);
        script_push_body(L, lua_gettop(L), which == GROUND ? state.ground : state.body);
    } else {
        script_push_vec3(
            L, script_widen(which == GROUND_NORMAL ? state.ground_normal : state.ground_velocity));
    }
}

static bool next_thruster(const nd_world *world, script_handle handle, nd_thruster *thruster) {
    return nd_hover_next_thruster(world, handle_of(handle), thruster);
}

static void get_thrusters(lua_State *L, int tag) {
    (void)tag;
    script_push_thrusters(L, self(L), next_thruster);
}

static void set_thrusters(lua_State *L, int tag) {
    (void)tag;
    script_require_writable(L);
    const script_component *hover = self(L);
    get_state(L, BODY);
    script_thruster_list *list = script_read_thrusters(L, 3, lua_gettop(L), hover->owner);
    nd_error error;
    script_check_ok(L,
                    nd_hover_set_thrusters(hover->owner->world, handle_of(hover->handle),
                                           list->items, list->count, &error),
                    &error);
    list->created_count = 0;
}

// Reads the table of fields at stack position 2.
static nd_hover_settings read_settings(lua_State *L, nd_world *world) {
    script_check_fields(L, 2, field_names);
    nd_hover_settings settings = nd_hover_defaults();
    for (int which = 0; which < SETTING_COUNT; which++) {
        if (script_get_field(L, 2, field_names[which])) {
            read_setting(L, lua_gettop(L), world, which, &settings);
        } else if (which == RANGE && RANGE_PER_HEIGHT * settings.height > settings.range) {
            settings.range = RANGE_PER_HEIGHT * settings.height;
        }
    }
    return settings;
}

// Returns `live`, with each setting that differs between `before` and `now` taken from `now`.
static nd_hover_settings apply_edits(nd_hover_settings live, nd_hover_settings before,
                                     nd_hover_settings now) {
    for (int which = 0; which < ENABLED; which++) {
        script_apply_edit(number_field(&live, which), number_field(&before, which),
                          number_field(&now, which), sizeof(float));
    }
    for (int which = ENABLED; which < MODE; which++) {
        script_apply_edit(flag_field(&live, which), flag_field(&before, which),
                          flag_field(&now, which), sizeof(bool));
    }
    live.mode = now.mode != before.mode ? now.mode : live.mode;
    live.ground_layers =
        now.ground_layers != before.ground_layers ? now.ground_layers : live.ground_layers;
    return live;
}

// Takes (world, fields, rig or nil, declaration or nil, body), and returns a rig and a declaration.
// If the given rig is on another body, a new rig is created, and the caller must destroy the old
// one.
static int declare_hover(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    lua_settop(L, 5);
    nd_body body = script_check_body_in_world(L, world, "body");
    nd_hover_settings now = read_settings(L, world->world);
    script_thruster_list *list = script_read_thrusters_field(L);
    // The declaration is allocated first, so that running out of memory cannot leave a rig behind.
    *(nd_hover_settings *)script_new_object(L, SCRIPT_HOVER_DECLARATION, sizeof now, 0) = now;
    int declaration = lua_gettop(L);
    script_push_name_field(L, 2);
    const script_component *component = script_to_object(L, 3, SCRIPT_HOVER);
    const nd_hover_settings *before = script_to_object(L, 4, SCRIPT_HOVER_DECLARATION);
    nd_hover_state state = {0};
    nd_hover_settings live =
        component && before ? apply_edits(settings_of(L, component, &state), *before, now) : now;
    nd_error error;
    bool is_reused = component && state.body.generation == body.generation;
    if (is_reused) {
        set_settings(L, component, &live);
        lua_pushvalue(L, 3);
    } else {
        script_component *created = script_new_component(L, 1, &hover_kind);
        nd_hover handle;
        script_check_ok(L, nd_hover_create(world->world, body, &now, &handle, &error), &error);
        created->handle = (script_handle){handle.index, handle.generation};
        script_register_component(L, 1);
        component = created;
    }
    if (!nd_hover_set_thrusters(world->world, handle_of(component->handle), list->items,
                                list->count, &error)) {
        if (!is_reused) {
            destroy(world->world, component->handle, NULL);
        }
        script_fail(L, "%s", error.message);
    }
    list->created_count = 0;
    lua_pushvalue(L, declaration);
    return 2;
}

static int body_hover(lua_State *L) {
    return script_create_on_body(L, "hover", declare_hover);
}

static int check_hover_fields(lua_State *L) {
    script_check_fields(L, 1, field_names);
    return 0;
}

void script_open_hover(lua_State *L) {
    static const script_property properties[] = {
        {"height", get_setting, set_setting, HEIGHT},
        {"range", get_setting, set_setting, RANGE},
        {"frequency", get_setting, set_setting, FREQUENCY},
        {"damping", get_setting, set_setting, DAMPING},
        {"bank", get_setting, set_setting, BANK},
        {"pitch", get_setting, set_setting, PITCH},
        {"strength", get_setting, set_setting, STRENGTH},
        {"downforce", get_setting, set_setting, DOWNFORCE},
        {"stabiliser", get_setting, set_setting, STABILISER},
        {"magnetic", get_setting, set_setting, MAGNETIC},
        {"enabled", get_setting, set_setting, ENABLED},
        {"integrator", get_setting, set_setting, INTEGRATOR},
        {"push_ground", get_setting, set_setting, PUSH_GROUND},
        {"mode", get_setting, set_setting, MODE},
        {"ground_layers", get_setting, set_setting, GROUND_LAYERS},
        {"thrusters", get_thrusters, set_thrusters, 0},
        {"gap", get_state, NULL, GAP},
        {"grounded", get_state, NULL, GROUNDED},
        {"ground", get_state, NULL, GROUND},
        {"ground_normal", get_state, NULL, GROUND_NORMAL},
        {"ground_velocity", get_state, NULL, GROUND_VELOCITY},
        {"ground_surface", get_state, NULL, GROUND_SURFACE},
        {"body", get_state, NULL, BODY},
        {0},
    };
    script_define_component(L, &hover_kind, NULL, properties);
    script_define_class(L, SCRIPT_HOVER_DECLARATION, &(script_class){.name = "declaration"});
    script_add_methods(L, SCRIPT_BODY, (luaL_Reg[]){{"hover", body_hover}, {0}});
    script_set_native_function(L, "declare_hover", "hover", declare_hover);
    script_set_native_function(L, "check_hover_fields", "hover", check_hover_fields);
}
