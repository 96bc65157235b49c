# nadir.so: the module that `require "nadir"` loads in a stock Lua 5.4. It holds the whole script
# runtime, with a private Lua, and exports only luaopen_nadir.

# The private Lua's names are made local before host_side.c is linked, so that file's calls reach
# the host's Lua instead.
add_library(nadir_module_private OBJECT private_side.c)
target_link_libraries(nadir_module_private PRIVATE nadir_play_objects)
set(entry_points ${CMAKE_CURRENT_BINARY_DIR}/entry_points.txt)
file(CONFIGURE OUTPUT ${entry_points}
    CONTENT "module_open_runtime\nmodule_close_runtime\nmodule_find_script\n")
set(runtime ${CMAKE_CURRENT_BINARY_DIR}/runtime.o)
link_script_runtime(${runtime} ${entry_points} nadir_module_private)

add_library(nadir_module MODULE host_side.c ${runtime})
set_target_properties(nadir_module nadir_module_private PROPERTIES C_VISIBILITY_PRESET hidden)
set_target_properties(nadir_module PROPERTIES
    OUTPUT_NAME nadir PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(nadir_module SYSTEM PRIVATE
    $<TARGET_PROPERTY:nadir_lua,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(nadir_module PRIVATE ../play/include)
target_link_libraries(nadir_module PRIVATE nadir_api nadir_play_needs)
# Lua unloads a module when it closes, which it can do in the middle of a call from the module.
target_link_options(nadir_module PRIVATE LINKER:-z,nodelete)
