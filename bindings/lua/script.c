// Opens each part of the bindings in a Lua state, and makes the two modules.
#include "script.h"

#include "layout.h"
#include "registration.h"

void script_open(lua_State *L, script_context *context) {
    vm_check_layout(L);
    *(script_context **)lua_getextraspace(L) = context;
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);

    lua_newtable(L);
    script_open_vec3(L);
    script_open_quat(L);
    script_open_shape(L);
    script_open_surface(L);
    script_open_heightfield(L);
    script_open_world(L);
    script_open_metrics(L);
    script_open_pid(L);
    lua_setfield(L, -2, "nadir.core");

    script_open_lookup(L);
    script_open_queries(L);
    script_open_layers(L);

    script_open_joint(L);
    script_open_body(L);
    script_open_body_methods(L);
    script_open_character(L);
    script_open_seat(L);
    script_open_gravity(L);

    script_open_random(L);
    script_open_stable_sort(L);

    lua_newtable(L);
    script_open_body_def(L);
    script_open_joint_def(L);
    script_open_character_def(L);
    script_open_field(L);
    script_open_planet(L);
    script_open_thruster(L);
    script_open_hover(L);
    script_open_component_class(L);
    script_open_wheel(L);
    script_open_drivetrain(L);
    script_open_wing(L);
    script_open_flight(L);
    script_open_water(L);
    script_open_draw(L);
    script_open_snapshot(L);
    script_open_platform(L);
    script_open_state_capture(L);
    script_open_noise(L);
    script_open_sound(L);
    script_open_import(L);
    script_open_models(L);
    script_open_rebuilding(L);
    script_open_callbacks(L);
    script_open_native_calls(L);
    script_open_native_names(L);
    script_open_native_quat(L);
    script_open_native_world(L);
    // The Lua library keeps Lua's own `next`, which is quicker where order does not matter.
    lua_getglobal(L, "next");
    lua_setfield(L, -2, "unordered_next");
    script_open_ordered_keys(L);
    lua_setfield(L, -2, "nadir.native");
    lua_pop(L, 1);
}
