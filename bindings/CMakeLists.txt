# The script runtime (vm/, lua/ and play/), and the program that hosts it (app/). Of the simulation
# they see only its public headers and runtime/os.

add_subdirectory(vm)
add_subdirectory(lua)
add_subdirectory(play)
if(NADIR_PROGRAM)
    add_subdirectory(app)
endif()
