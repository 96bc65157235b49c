// Implements `world:character`, and the declare_character function through which a reload updates a
// character. See declaration.h.
#include "arguments.h"
#include "body_def.h"
#include "callbacks.h"
#include "character_handle.h"
#include "character_settings.h"
#include "color.h"
#include "declaration.h"
#include "functions.h"
#include "layers.h"
#include "models/visual.h"
#include "pose.h"
#include "rebuilding.h"
#include "registration.h"
#include "vec3.h"

// Reads the table of fields at stack position 2. The values stay on the stack, and the visual,
// the data and the name (or nil for each) end up on top.
static nd_character_def read_def(lua_State *L, const script_world *world) {
    script_check_fields(L, 2, script_character_fields);
    nd_character_def def = nd_character_defaults();
    for (script_character_setting which = 0; which < CHARACTER_SETTING_COUNT; which++) {
        if (script_get_field(L, 2, script_character_fields[which])) {
            script_read_character_setting(L, lua_gettop(L), world->world, which, &def.settings);
        }
    }
    if (script_get_field(L, 2, "layer")) {
        def.layer = script_check_layer(L, -1, "layer", world->world);
    }
    if (script_get_field(L, 2, "color")) {
        script_read_color(L, -1, "color", &def.color, &def.transparency);
    }
    script_read_pose(L, 2, &def.pose);
    if (script_get_field(L, 2, "velocity")) {
        def.velocity = script_narrow(script_check_vec3(L, -1, "velocity"));
    }
    if (!script_get_field(L, 2, "visual")) {
        lua_pushnil(L);
    }
    script_check_visual(L, lua_gettop(L));
    script_push_data_field(L, 2);
    script_push_name_field(L, 2);
    return def;
}

// Creates a character and its body, and pushes the character's Lua value. The world is at stack
// position 1, and the visual, the data and the name are on top.
static void create(lua_State *L, script_world *world, const nd_character_def *def) {
    int name = lua_gettop(L);
    script_body *character =
        script_new_object(L, SCRIPT_CHARACTER, sizeof *character, CHARACTER_USER_VALUES);
    *character = (script_body){.owner = world};
    lua_pushvalue(L, name);
    script_body *body = script_new_object(L, SCRIPT_BODY, sizeof *body, BODY_USER_VALUES);
    *body = *character;
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, name + 1, CHARACTER_BODY);
    lua_pushvalue(L, name + 1);
    lua_setiuservalue(L, -2, BODY_OWNER);
    lua_pushvalue(L, name - 1);
    lua_setiuservalue(L, -2, BODY_DATA);
    nd_error error;
    script_check_ok(L, nd_character_create(world->world, def, &body->handle, &error), &error);
    *character = *body;
    script_register_body(L);
    if (!lua_isnil(L, name - 2)) {
        script_set_visual(L, -1, name - 2);
    }
    lua_settop(L, name + 1);
}

static int world_character(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    script_limit_arguments(L, 2);
    if (!script_delegate_creation(L, world, "character")) {
        nd_character_def def = read_def(L, world);
        create(L, world, &def);
    }
    return 1;
}

#define APPLY_EDIT(live, field) script_apply_edit(&(live), &before.field, &now.field, sizeof(live))

// Applies the edits since the previous declaration to a character. Its pose and velocity are left
// alone, even if they were edited.
static void update(lua_State *L, const script_body *character, nd_character_def before,
                   nd_character_def now) {
    nd_character_settings live = script_get_character_settings(L, character);
    for (int i = 0; i < ND_METRIC_COUNT; i++) {
        script_apply_edit(nd_metric_in(&live.metrics, i), nd_metric_in(&before.settings.metrics, i),
                          nd_metric_in(&now.settings.metrics, i), sizeof(float));
    }
    APPLY_EDIT(live.model, settings.model);
    APPLY_EDIT(live.mass, settings.mass);
    APPLY_EDIT(live.speed_multiplier, settings.speed_multiplier);
    APPLY_EDIT(live.ground_layers, settings.ground_layers);
    APPLY_EDIT(live.stick_to_surface, settings.stick_to_surface);
    APPLY_EDIT(live.scripted, settings.scripted);
    script_set_character_settings(L, character, &live);

    nd_world *world = character->owner->world;
    nd_body_settings body;
    nd_error error;
    script_check_ok(L, nd_body_get_settings(world, character->handle, &body, &error), &error);
    APPLY_EDIT(body.layer, layer);
    APPLY_EDIT(body.color, color);
    APPLY_EDIT(body.transparency, transparency);
    script_check_ok(L, nd_body_set_settings(world, character->handle, &body, &error), &error);
}

// Takes (world, fields [, character, declaration]), and returns a character and a declaration. The
// declaration's userdata is an nd_character_def, and its one user value is the visual.
static int declare_character(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    lua_settop(L, 4);
    nd_character_def now = read_def(L, world);
    int visual = lua_gettop(L) - 2;
    if (lua_isnil(L, 3)) {
        create(L, world, &now);
    } else {
        const nd_character_def *before =
            script_check_object(L, 4, SCRIPT_CHARACTER_DECLARATION, "declaration");
        update(L, script_check_character(L, 3), *before, now);
        lua_getiuservalue(L, 4, 1);
        if (!script_is_same_visual(L, lua_gettop(L), visual)) {
            lua_getiuservalue(L, 3, CHARACTER_BODY);
            script_set_visual(L, -1, visual);
        }
        script_set_declared_pose(L, lua_touserdata(L, 3), true, &now.pose);
        lua_pushvalue(L, 3);
    }
    *(nd_character_def *)script_new_object(L, SCRIPT_CHARACTER_DECLARATION, sizeof now, 1) = now;
    lua_pushvalue(L, visual);
    lua_setiuservalue(L, -2, 1);
    return 2;
}

// Takes a character, and the table in which to keep the fields that its class sets on it.
static int set_script_fields(lua_State *L) {
    script_check_character(L, 1);
    lua_settop(L, 2);
    lua_setiuservalue(L, 1, CHARACTER_SCRIPT_FIELDS);
    return 0;
}

// Takes (character [, on]), and returns whether the character now raises "impact" events.
static int report_impacts(lua_State *L) {
    const script_body *character = script_check_character(L, 1);
    nd_character_settings settings = script_get_character_settings(L, character);
    if (lua_isboolean(L, 2)) {
        settings.report_impacts = lua_toboolean(L, 2);
        script_set_character_settings(L, character, &settings);
    }
    lua_pushboolean(L, settings.report_impacts);
    return 1;
}

void script_open_character_def(lua_State *L) {
    script_define_class(L, SCRIPT_CHARACTER_DECLARATION, &(script_class){.name = "declaration"});
    script_add_methods(L, SCRIPT_WORLD, (luaL_Reg[]){{"character", world_character}, {0}});
    script_set_native_function(L, "declare_character", "character", declare_character);
    script_set_native_function(L, "set_script_fields", "character", set_script_fields);
    script_set_native_function(L, "report_impacts", "character", report_impacts);
}
