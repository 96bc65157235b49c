# The Lua types: each checks its arguments and calls the C API.

add_library(nadir_bindings STATIC
    arguments.c body.c body_methods.c body_def.c callbacks.c character.c character_def.c
    draw.c events.c field.c gravity.c platform.c handles.c state_capture.c
    heightfield.c hover.c import.c joint.c joint_def.c layers.c lookup.c
    metrics.c names.c native.c noise.c object.c open.c ordered_keys.c
    outline.c component.c pid.c planet.c quat.c queries.c random.c
    rebuilding.c script.c shape.c snapshot.c stable_sort.c thruster.c
    vec3.c world.c)
target_include_directories(nadir_bindings PUBLIC .)
target_link_libraries(nadir_bindings PUBLIC libnadir nadir_assets nadir_overlay PkgConfig::LUA m)
