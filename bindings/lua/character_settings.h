// Converting a character's settings to and from Lua values. Each setting is both a field of the
// table that `world:character` takes and a property of the character.
#ifndef SCRIPT_CHARACTER_SETTINGS_H
#define SCRIPT_CHARACTER_SETTINGS_H

#include "context.h"

// The members of nd_character_settings.
typedef enum script_character_setting {
    CHARACTER_SETTING_MODEL,
    CHARACTER_SETTING_METRICS,
    CHARACTER_SETTING_MASS,
    CHARACTER_SETTING_SPEED_MULTIPLIER,
    CHARACTER_SETTING_GROUND_LAYERS,
    CHARACTER_SETTING_STICK_TO_SURFACE,
    CHARACTER_SETTING_SCRIPTED,
    CHARACTER_SETTING_COUNT,
} script_character_setting;

// The fields of the table that `world:character` takes, ending with NULL. The settings come first,
// in the order of script_character_setting.
extern const char *const script_character_fields[];

// Reads the value at stack position `index` into one member of `settings`.
void script_read_character_setting(lua_State *L, int index, nd_world *world,
                                   script_character_setting which, nd_character_settings *settings);

// Pushes one member of `settings`. For the metrics, use script_push_metrics instead.
void script_push_character_setting(lua_State *L, const nd_world *world,
                                   script_character_setting which,
                                   const nd_character_settings *settings);

#endif
