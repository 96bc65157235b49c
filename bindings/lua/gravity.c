// The members that tell what gravity acts on a body, a character or a point, and from which field.
#include "arguments.h"
#include "character_handle.h"
#include "component.h"
#include "decimal.h"
#include "registration.h"
#include "vec3.h"

// The tags of the properties.
enum {
    GRAVITY,
    FIELD,
    PLANET
};

// Outside every field, the acceleration is the world's `gravity` setting. It is converted as that
// setting is, so that a script finds the two equal.
static nd_point acceleration_of(nd_gravity gravity) {
    return gravity.field.generation == 0 ? script_vec3_as_decimal(gravity.acceleration)
                                         : script_widen(gravity.acceleration);
}

// Pushes the gravity, the field or the planet of the body at stack position `index`.
static void push_gravity(lua_State *L, int index, int tag) {
    const script_body *body = script_check_body(L, index, "self");
    const nd_world *world = body->owner->world;
    nd_gravity gravity;
    nd_body_settings settings;
    nd_error error;
    script_check_ok(L,
                    nd_body_get_gravity(world, body->handle, &gravity, &error) &&
                        nd_body_get_settings(world, body->handle, &settings, &error),
                    &error);
    if (tag == GRAVITY) {
        script_push_vec3(L, script_add_scaled((nd_point){0, 0, 0}, acceleration_of(gravity),
                                              script_float_as_decimal(settings.gravity_scale)));
        return;
    }
    // A field that belongs to no planet counts as a planet of its own.
    nd_field_def def;
    bool has_planet = tag == PLANET && nd_field_get_def(world, gravity.field, &def, NULL) &&
                      def.planet.generation != 0;
    lua_getiuservalue(L, index, OBJECT_WORLD);
    script_push_component(L, lua_gettop(L),
                          has_planet ? def.planet.generation : gravity.field.generation);
}

static void get_of_body(lua_State *L, int tag) {
    push_gravity(L, 1, tag);
}

static void get_of_character(lua_State *L, int tag) {
    script_check_character(L, 1);
    lua_getiuservalue(L, 1, CHARACTER_BODY);
    push_gravity(L, lua_gettop(L), tag);
}

static int world_gravity_at(lua_State *L) {
    const script_world *world = script_check_world(L, 1);
    script_limit_arguments(L, 2);
    nd_gravity gravity;
    nd_error error;
    script_check_ok(
        L, nd_world_gravity_at(world->world, script_check_vec3(L, 2, "point"), &gravity, &error),
        &error);
    script_push_vec3(L, acceleration_of(gravity));
    script_push_component(L, 1, gravity.field.generation);
    return 2;
}

void script_open_gravity(lua_State *L) {
    static const script_property of_body[] = {
        {"gravity", get_of_body, NULL, GRAVITY}, {"field", get_of_body, NULL, FIELD}, {0}};
    static const script_property of_character[] = {{"gravity", get_of_character, NULL, GRAVITY},
                                                   {"field", get_of_character, NULL, FIELD},
                                                   {"planet", get_of_character, NULL, PLANET},
                                                   {0}};
    script_add_properties(L, SCRIPT_BODY, of_body);
    script_add_properties(L, SCRIPT_CHARACTER, of_character);
    script_add_methods(L, SCRIPT_WORLD, (luaL_Reg[]){{"gravity_at", world_gravity_at}, {0}});
}
