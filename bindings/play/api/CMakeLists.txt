# libnadir-play: the API of <nadir/play.h>, as a shared and a static library. Each holds the whole
# script runtime and the simulation, and exports only the functions of the installed headers.

add_library(nadir_play_objects OBJECT
    bodies.c bridge.c entry.c frame.c methods.c play.c tessellation.c values.c)
target_include_directories(nadir_play_objects PUBLIC . ../include)
target_compile_definitions(nadir_play_objects PRIVATE NADIR_VERSION="${PROJECT_VERSION}")
target_link_libraries(nadir_play_objects PUBLIC
    nadir_script_runtime nadir_limits nadir_thread_settings)
precompile_lua_library(nadir_play_objects)
embed_scripts(nadir_play_objects)

include(exports.cmake)

# Links the script runtime, with any further object libraries, into the one object file `output`.
# Every name but those in the file `exports` is then made local, so that even a static library's Lua
# cannot clash with a host's.
function(link_script_runtime output exports)
    set(parts nadir_script_runtime nadir_limits nadir_thread_settings nadir_bindings nadir_lua
        nadir_animation nadir_assets nadir_audio nadir_overlay nadir_file_system
        nadir_shared_library libnadir)
    list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
    set(object_libraries nadir_play_objects ${ARGN})
    list(TRANSFORM object_libraries REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_LINKER} -r -o ${output} ${objects} --whole-archive ${archives}
        COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=${exports} ${output}
        DEPENDS ${object_libraries} ${objects} ${parts} ${exports}
        COMMAND_EXPAND_LISTS VERBATIM COMMENT "Linking the script runtime's objects into one")
endfunction()

set(whole ${CMAKE_CURRENT_BINARY_DIR}/nadir_play.o)
link_script_runtime(${whole} ${export_list})
add_custom_target(nadir_play_whole DEPENDS ${whole})

# The libraries that such an object file needs.
pkg_check_modules(PLAY_NEEDS REQUIRED IMPORTED_TARGET qhull_r libuv stb)
add_library(nadir_play_needs INTERFACE)
target_link_libraries(nadir_play_needs INTERFACE
    PkgConfig::PLAY_NEEDS Threads::Threads m ${CMAKE_DL_LIBS})

add_library(nadir_play SHARED ${whole})
add_library(nadir_play_static STATIC ${whole})
foreach(target nadir_play nadir_play_static)
    add_dependencies(${target} nadir_play_whole)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME nadir-play LINKER_LANGUAGE C
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_include_directories(${target} INTERFACE ../include)
    target_link_libraries(${target} INTERFACE nadir_api PRIVATE nadir_play_needs)
endforeach()
set_target_properties(nadir_play PROPERTIES SOVERSION ${abi_version}
    VERSION ${abi_version}.${PROJECT_VERSION} LINK_DEPENDS ${version_script})
target_link_options(nadir_play PRIVATE LINKER:--version-script=${version_script} LINKER:-Bsymbolic)
