// Declares the script_open_ functions, each of which adds one file's types and functions to a Lua
// state. Only script_open calls them. A type must be defined before another file adds members to
// it.
#ifndef SCRIPT_REGISTRATION_H
#define SCRIPT_REGISTRATION_H

#include "context.h"

// These run with the module "nadir.core" on top of the stack, and set their constructors in it.
void script_open_vec3(lua_State *L);
void script_open_quat(lua_State *L);
void script_open_shape(lua_State *L);
void script_open_surface(lua_State *L);
void script_open_heightfield(lua_State *L);
void script_open_world(lua_State *L);
void script_open_metrics(lua_State *L);
void script_open_pid(lua_State *L);

// These only define types or add to them.
void script_open_lookup(lua_State *L);
void script_open_queries(lua_State *L);
void script_open_layers(lua_State *L);
void script_open_joint(lua_State *L);
void script_open_body(lua_State *L);
void script_open_body_methods(lua_State *L);
void script_open_character(lua_State *L);
void script_open_seat(lua_State *L);
void script_open_gravity(lua_State *L);

// These run with the module "nadir.native" on top of the stack, and set their functions in it. Some
// also define types or add to them.
void script_open_body_def(lua_State *L);
void script_open_joint_def(lua_State *L);
void script_open_character_def(lua_State *L);
void script_open_field(lua_State *L);
void script_open_planet(lua_State *L);
void script_open_thruster(lua_State *L);
void script_open_hover(lua_State *L);
void script_open_component_class(lua_State *L);
void script_open_wheel(lua_State *L);
void script_open_drivetrain(lua_State *L);
void script_open_wing(lua_State *L);
void script_open_flight(lua_State *L);
void script_open_water(lua_State *L);
void script_open_draw(lua_State *L);
void script_open_snapshot(lua_State *L);
void script_open_platform(lua_State *L);
void script_open_state_capture(lua_State *L);
void script_open_noise(lua_State *L);
void script_open_sound(lua_State *L);
void script_open_import(lua_State *L);
void script_open_models(lua_State *L);
void script_open_rebuilding(lua_State *L);
void script_open_callbacks(lua_State *L);
void script_open_native_calls(lua_State *L);
void script_open_native_names(lua_State *L);
void script_open_native_quat(lua_State *L);
void script_open_native_world(lua_State *L);

// These replace functions of Lua's standard library with deterministic ones.
void script_open_random(lua_State *L);
void script_open_stable_sort(lua_State *L);
void script_open_ordered_keys(lua_State *L);

#endif
