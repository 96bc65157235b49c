// Reads and pushes each of a character's settings.
#include "character_settings.h"

#include "arguments.h"
#include "decimal.h"
#include "layers.h"
#include "metrics.h"

static const char *const model_names[] = {"dynamic", "force", "kinematic", NULL};

const char *const script_character_fields[] = {
    "model",         "metrics",
    "mass",          "speed_multiplier",
    "ground_layers", "stick_to_surface",
    "scripted",      "name",
    "position",      "rotation",
    "velocity",      "layer",
    "color",         "data",
    "visual",        NULL,
};

void script_read_character_setting(lua_State *L, int index, nd_world *world,
                                   script_character_setting which,
                                   nd_character_settings *settings) {
    const char *name = script_character_fields[which];
    switch (which) {
    case CHARACTER_SETTING_MODEL:
        settings->model = (nd_character_model)script_check_option(L, index, name, model_names);
        break;
    case CHARACTER_SETTING_METRICS:
        script_read_metrics(L, index, &settings->metrics);
        break;
    case CHARACTER_SETTING_GROUND_LAYERS:
        settings->ground_layers =
            lua_isnil(L, index) ? UINT32_MAX : script_check_layers(L, index, name, world);
        break;
    case CHARACTER_SETTING_STICK_TO_SURFACE:
        settings->stick_to_surface = script_check_boolean(L, index, name);
        break;
    case CHARACTER_SETTING_SCRIPTED:
        settings->scripted = script_check_boolean(L, index, name);
        break;
    default:
        *(which == CHARACTER_SETTING_MASS ? &settings->mass : &settings->speed_multiplier) =
            script_check_float(L, index, name);
    }
}

void script_push_character_setting(lua_State *L, const nd_world *world,
                                   script_character_setting which,
                                   const nd_character_settings *settings) {
    switch (which) {
    case CHARACTER_SETTING_MODEL:
        lua_pushstring(L, model_names[settings->model]);
        break;
    case CHARACTER_SETTING_GROUND_LAYERS:
        script_push_layers(L, world, settings->ground_layers);
        break;
    case CHARACTER_SETTING_STICK_TO_SURFACE:
        lua_pushboolean(L, settings->stick_to_surface);
        break;
    case CHARACTER_SETTING_SCRIPTED:
        lua_pushboolean(L, settings->scripted);
        break;
    default:
        lua_pushnumber(L, script_float_as_decimal(which == CHARACTER_SETTING_MASS
                                                      ? settings->mass
                                                      : settings->speed_multiplier));
    }
}
