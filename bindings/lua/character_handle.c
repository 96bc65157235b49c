// Checks a character's userdata, and gets and sets the character's settings.
#include "character_handle.h"

const script_body *script_check_character(lua_State *L, int index) {
    const script_body *character = index == 1
                                       ? script_check_self(L, SCRIPT_CHARACTER)
                                       : script_check_object(L, index, SCRIPT_CHARACTER, "it");
    if (!script_body_is_valid(character)) {
        script_fail(L, "the character has been destroyed (check .valid first)");
    }
    return character;
}

nd_character_settings script_get_character_settings(lua_State *L, const script_body *character) {
    nd_character_settings settings;
    nd_error error;
    script_check_ok(
        L, nd_character_get_settings(character->owner->world, character->handle, &settings, &error),
        &error);
    return settings;
}

void script_set_character_settings(lua_State *L, const script_body *character,
                                   const nd_character_settings *settings) {
    nd_error error;
    script_check_ok(
        L, nd_character_set_settings(character->owner->world, character->handle, settings, &error),
        &error);
}
