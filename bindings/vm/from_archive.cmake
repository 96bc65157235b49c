# Adds Lua to nadir_lua from the system's static library, renaming symbols with objcopy.

pkg_search_module(LUA REQUIRED lua5.4 lua-5.4 lua54 lua>=5.4)
find_file(NADIR_LUA_ARCHIVE NAMES liblua5.4.a liblua54.a liblua.a
    HINTS ${LUA_LIBDIR} ${LUA_LIBRARY_DIRS} NO_DEFAULT_PATH DOC "Lua 5.4's static library")
if(NOT NADIR_LUA_ARCHIVE)
    message(FATAL_ERROR "Lua 5.4's static library is not in ${LUA_LIBDIR}. Install it, or set "
        "NADIR_LUA_ARCHIVE to its path, or set NADIR_LUA_SOURCE to the src folder of Lua 5.4.")
endif()
target_include_directories(nadir_lua SYSTEM PUBLIC ${LUA_INCLUDE_DIRS})

set(folder ${CMAKE_CURRENT_BINARY_DIR}/lua)
file(MAKE_DIRECTORY ${folder})
foreach(name ${lua_files})
    # The streams are renamed in every file: see standard_streams.c.
    set(options ${redirect_${name}} stdin=vm_stdin stdout=vm_stdout stderr=vm_stderr)
    list(TRANSFORM options PREPEND --redefine-sym=)
    add_custom_command(OUTPUT ${folder}/${name}.o
        COMMAND ${CMAKE_AR} x ${NADIR_LUA_ARCHIVE} ${name}.o
        COMMAND ${CMAKE_OBJCOPY} ${options} ${name}.o
        DEPENDS ${NADIR_LUA_ARCHIVE} redirections.cmake WORKING_DIRECTORY ${folder} VERBATIM
        COMMENT "Taking ${name}.o from Lua's library")
    target_sources(nadir_lua PRIVATE ${folder}/${name}.o)
endforeach()
target_sources(nadir_lua PRIVATE standard_streams.c)
