// Defines the wing type, `body:wing`, and the world's `wind` and `air_density`.
#include "arguments.h"
#include "component_class.h"
#include "decimal.h"
#include "registration.h"
#include "vec3.h"

SCRIPT_COMPONENT_CALLS(wing, world, body);

static int wing_coefficients(lua_State *L) {
    script_check_self(L, SCRIPT_WING);
    const script_component *wing =
        script_check_component(L, 1, &component_class.kind, NULL, "self");
    script_limit_arguments(L, 2);
    nd_wing_coefficients coefficients;
    nd_error error;
    script_check_ok(L,
                    nd_wing_get_coefficients(wing->owner->world, handle_of(wing->handle),
                                             script_check_float(L, 2, "angle"), &coefficients,
                                             &error),
                    &error);
    lua_pushnumber(L, coefficients.lift);
    lua_pushnumber(L, coefficients.drag);
    return 2;
}

#define STATE(field, value_kind)                                                                   \
    { ND_VALUE(nd_wing_state, field), .kind = (value_kind) }

static const nd_value_row state_rows[] = {
    STATE(body, ND_VALUE_BODY),       STATE(force, ND_VALUE_VECTOR),
    STATE(lift, ND_VALUE_NUMBER),     STATE(drag, ND_VALUE_NUMBER),
    STATE(airspeed, ND_VALUE_NUMBER), STATE(angle_of_attack, ND_VALUE_NUMBER),
    STATE(stall, ND_VALUE_NUMBER),    {0},
};

static const luaL_Reg methods[] = {{"coefficients", wing_coefficients}, {0}};

static const script_component_class component_class = {
    .kind = {SCRIPT_WING, "wing", is_valid, destroy},
    .calls = &calls,
    .plural = "wings",
    .on_body = true,
    .settings = nd_wing_setting_rows,
    .state = state_rows,
    .methods = methods,
};

// The tags of the world's properties.
enum {
    WIND,
    AIR_DENSITY
};

static void get_air(lua_State *L, int which) {
    nd_air air = nd_world_get_air(script_check_world(L, 1)->world);
    if (which == WIND) {
        script_push_vec3(L, script_vec3_as_decimal(air.wind));
    } else {
        lua_pushnumber(L, script_float_as_decimal(air.density));
    }
}

static void set_air(lua_State *L, int which) {
    script_require_writable(L);
    nd_world *world = script_check_world(L, 1)->world;
    nd_air air = nd_world_get_air(world);
    if (which == WIND) {
        air.wind = script_narrow(script_check_vec3(L, 3, "wind"));
    } else {
        air.density = script_check_float(L, 3, "air_density");
    }
    nd_error error;
    script_check_ok(L, nd_world_set_air(world, air, &error), &error);
}

void script_open_wing(lua_State *L) {
    static const script_property of_world[] = {
        {"wind", get_air, set_air, WIND}, {"air_density", get_air, set_air, AIR_DENSITY}, {0}};
    script_define_component_class(L, &component_class);
    script_add_properties(L, SCRIPT_WORLD, of_world);
}
