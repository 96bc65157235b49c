# The script runtime: the bindings, and what the Lua library needs of C. A host links this.

add_library(nadir_script_runtime STATIC library.c script_runtime.c system.c)
target_include_directories(nadir_script_runtime PUBLIC .)
target_link_libraries(nadir_script_runtime PUBLIC nadir_bindings PRIVATE nadir_file_system)

include(embedded.cmake)
include(precompiled.cmake)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    add_subdirectory(api)
endif()
