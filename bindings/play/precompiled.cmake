# Defines precompile_lua_library(TARGET), which compiles scripts/nadir/ to bytecode and links that
# into a host as `script_precompiled_library`.
#
# A cross build cannot run the precompile tool. Its list is empty, so the host parses the library's
# source at each start.

if(NOT CMAKE_CROSSCOMPILING)
    add_executable(precompile EXCLUDE_FROM_ALL precompile.c)
    set_target_properties(precompile PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_include_directories(precompile PRIVATE ../lua)
    target_link_libraries(precompile PRIVATE nadir_api nadir_lua)
endif()

function(precompile_lua_library target)
    set(precompiled ${CMAKE_CURRENT_BINARY_DIR}/precompiled.c)
    target_sources(${target} PRIVATE ${precompiled})
    if(CMAKE_CROSSCOMPILING)
        file(WRITE ${precompiled}
            "#include \"precompiled.h\"\nconst script_precompiled script_precompiled_library[1];\n")
        return()
    endif()

    file(GLOB_RECURSE library_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/nadir/*.lua)
    foreach(path ${library_files})
        file(RELATIVE_PATH module ${PROJECT_SOURCE_DIR}/scripts ${path})
        string(REGEX REPLACE "(/init)?\\.lua$" "" module ${module})
        string(REPLACE "/" "." module ${module})
        list(APPEND modules_and_files ${module} ${path})
    endforeach()
    add_custom_command(OUTPUT ${precompiled}
        COMMAND precompile ${precompiled} ${modules_and_files}
        DEPENDS precompile ${library_files} VERBATIM
        COMMENT "Compiling the Lua library")
endfunction()
