# The Lua bindings: userdata types and functions that check their arguments and call the C API.

add_library(nadir_bindings STATIC
    arguments.c body.c body_def.c body_methods.c body_settings.c callbacks.c character.c
    character_def.c character_handle.c character_settings.c color.c component.c component_class.c
    decimal.c draw.c drivetrain.c events.c field.c flight.c functions.c gravity.c handles.c
    heightfield.c hover.c import.c joint.c joint_def.c joint_settings.c key_index.c key_tree.c
    layers.c lookup.c lua_memory.c metrics.c name_suggestions.c native_calls.c native_names.c
    native_world.c noise.c object.c ordered_keys.c outline.c pid.c planet.c platform.c pose.c quat.c
    queries.c random.c rebuilding.c script.c script_error.c seat.c shape.c snapshot.c sort_key.c
    stable_sort.c state_capture.c state_restore.c surface.c thruster.c vec3.c water.c wheel.c wing.c
    world.c)
target_include_directories(nadir_bindings PUBLIC .)
target_link_libraries(nadir_bindings PUBLIC libnadir nadir_animation nadir_assets nadir_overlay
    nadir_lua)
add_subdirectory(hud)
add_subdirectory(sound)
add_subdirectory(models)
