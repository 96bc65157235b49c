// The character type, whose userdata is a script_body, and the type of its sheet.
#ifndef SCRIPT_CHARACTER_H
#define SCRIPT_CHARACTER_H

#include "handles.h"

// The fields of nd_character_settings, which are both fields of its table and properties.
typedef enum script_character_setting {
    CHARACTER_SETTING_MODEL,
    CHARACTER_SETTING_METRICS,
    CHARACTER_SETTING_MASS,
    CHARACTER_SETTING_SPEED_MULTIPLIER,
    CHARACTER_SETTING_GROUND_LAYERS,
    CHARACTER_SETTING_STICK_TO_SURFACE,
    CHARACTER_SETTING_COUNT,
} script_character_setting;

void script_read_character_setting(lua_State *L, int index, nd_world *world,
                                   script_character_setting which, nd_character_settings *settings);
// For all but CHARACTER_SETTING_METRICS.
void script_push_character_setting(lua_State *L, const nd_world *world,
                                   script_character_setting which,
                                   const nd_character_settings *settings);

// These raise if the character has been destroyed.
const script_body *script_check_character(lua_State *L, int index);
nd_character_settings script_get_character_settings(lua_State *L, const script_body *character);
void script_set_character_settings(lua_State *L, const script_body *character,
                                   const nd_character_settings *settings);

// Lays a table of metrics, or another character's, over a sheet.
void script_read_metrics(lua_State *L, int index, nd_metrics *metrics);
// Pushes a live view of the sheet of the character at `index`.
void script_push_metrics(lua_State *L, int index);

void script_open_character(lua_State *L);
// Sets `metrics` in the table on top of the stack.
void script_open_metrics(lua_State *L);
// Adds `character` to the world type, and sets the helpers for classes and reloads in the table on
// top of the stack.
void script_open_character_def(lua_State *L);

#endif
