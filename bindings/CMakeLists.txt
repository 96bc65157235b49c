# The script runtime (lua/ and play/), and the program that hosts it (app/). Of the simulation they
# see only its public headers and runtime/os.

pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)

add_subdirectory(lua)
add_subdirectory(play)
if(NADIR_PROGRAM)
    add_subdirectory(app)
endif()
