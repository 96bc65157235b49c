# The script runtime (vm/, lua/, limits/, play/), and its hosts: the module for a stock Lua (lua54/)
# and the program (app/). Of the simulation they see only its public headers and runtime/os.

# All of the script runtime goes into the shared library libnadir-play.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

add_subdirectory(vm)
add_subdirectory(lua)
add_subdirectory(limits)
add_subdirectory(play)
if(TARGET nadir_play)
    add_subdirectory(lua54)
endif()
if(NADIR_PROGRAM)
    add_subdirectory(app)
endif()
