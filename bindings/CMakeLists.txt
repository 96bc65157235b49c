# The Lua bindings and the program around them. Of the runtime they see only its public headers.

pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)

add_library(nadir_bindings STATIC
    api/arguments.c api/body.c api/body_actions.c api/body_def.c api/character.c api/character_def.c
    api/draw.c api/events.c api/field.c api/gravity.c api/guide.c api/handles.c api/heap.c
    api/heightfield.c api/hover.c api/import.c api/joint.c api/joint_def.c api/layers.c api/lookup.c
    api/metrics.c api/names.c api/native.c api/noise.c api/object.c api/open.c api/ordered_keys.c
    api/outline.c api/part.c api/pid.c api/planet.c api/quat.c api/queries.c api/random.c
    api/rebuilding.c api/script.c api/shape.c api/snapshot.c api/stable_sort.c api/thruster.c
    api/vec3.c api/world.c)
target_include_directories(nadir_bindings PUBLIC api)
target_link_libraries(nadir_bindings PUBLIC libnadir nadir_assets nadir_overlay PkgConfig::LUA m)
if(NADIR_VIEW)
    target_sources(nadir_bindings PRIVATE api/view.c)
    target_link_libraries(nadir_bindings PUBLIC nadir_view)
else()
    target_sources(nadir_bindings PRIVATE api/no_view.c)
endif()

add_subdirectory(host)
