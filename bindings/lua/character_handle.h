// Access to the character behind a Lua value. A character's userdata is a script_body, since the C
// API knows a character by its body's handle.
#ifndef SCRIPT_CHARACTER_HANDLE_H
#define SCRIPT_CHARACTER_HANDLE_H

#include "handles.h"

// Returns the character at stack position `index`. Raises if the value is not a character, or if
// the character has been destroyed.
const script_body *script_check_character(lua_State *L, int index);

// These call the C API, and raise its error if it fails.
nd_character_settings script_get_character_settings(lua_State *L, const script_body *character);
void script_set_character_settings(lua_State *L, const script_body *character,
                                   const nd_character_settings *settings);

#endif
