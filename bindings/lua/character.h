// The character type, whose userdata is a script_body, and the type of its sheet.
#ifndef SCRIPT_CHARACTER_H
#define SCRIPT_CHARACTER_H

#include "handles.h"

// The fields of nd_character_settings, which are both fields of its table and properties.
typedef enum script_trait {
    TRAIT_MODEL,
    TRAIT_METRICS,
    TRAIT_MASS,
    TRAIT_SPEED_MULTIPLIER,
    TRAIT_GROUND_LAYERS,
    TRAIT_STICK_TO_SURFACE,
    TRAIT_COUNT,
} script_trait;

void script_read_trait(lua_State *L, int index, nd_world *world, script_trait which,
                       nd_character_settings *settings);
// For all but TRAIT_METRICS.
void script_push_trait(lua_State *L, const nd_world *world, script_trait which,
                       const nd_character_settings *settings);

// These raise if the character has been destroyed.
const script_body *script_check_character(lua_State *L, int index);
nd_character_settings script_character_settings(lua_State *L, const script_body *character);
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
