// Implements `character:sit` and `character:stand`.
#include "arguments.h"
#include "character_handle.h"
#include "pose.h"
#include "registration.h"
#include "vec3.h"

static int character_sit(lua_State *L) {
    script_require_writable(L);
    const script_body *character = script_check_character(L, 1);
    script_limit_arguments(L, 3);
    lua_settop(L, 3);
    nd_pose pose = {.rotation.w = 1};
    if (!lua_isnil(L, 3)) {
        script_check_fields(L, 3, (const char *[]){"position", "rotation", NULL});
        script_read_pose(L, 3, &pose);
    }
    lua_pushvalue(L, 2);
    nd_body seat = script_check_body_in_world(L, character->owner, "the seat");
    nd_error error;
    script_check_ok(
        L, nd_character_sit(character->owner->world, character->handle, seat, pose, &error),
        &error);
    return 0;
}

static int character_stand(lua_State *L) {
    script_require_writable(L);
    const script_body *character = script_check_character(L, 1);
    script_limit_arguments(L, 2);
    nd_vec3 position, *wanted = NULL;
    if (!lua_isnoneornil(L, 2)) {
        script_check_fields(L, 2, (const char *[]){"position", NULL});
        if (script_get_field(L, 2, "position")) {
            position = script_narrow(script_check_vec3(L, -1, "position"));
            wanted = &position;
        }
    }
    bool standing;
    nd_error error;
    script_check_ok(
        L,
        nd_character_stand(character->owner->world, character->handle, wanted, &standing, &error),
        &error);
    lua_pushboolean(L, standing);
    return 1;
}

void script_open_seat(lua_State *L) {
    script_add_methods(L, SCRIPT_CHARACTER,
                       (luaL_Reg[]){{"sit", character_sit}, {"stand", character_stand}, {0}});
}
