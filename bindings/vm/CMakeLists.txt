# nadir_lua: Nadir's private copy of Lua 5.4, which is linked statically. It is the stock code, with
# the symbols in redirections.cmake renamed so that they reach the functions in this folder.

set(NADIR_LUA_SOURCE "" CACHE PATH
    "Lua 5.4's src folder, to compile in place of the system's static library")

add_library(nadir_lua STATIC coroutine_copy.c hash_seed.c heap.c layout.c math_library.c
    number_format.c table_copy.c table_length.c table_watch.c
    math/exponential.c math/inverse_trigonometric.c math/trigonometric.c)
set_target_properties(nadir_lua PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(nadir_lua PUBLIC .)
target_link_libraries(nadir_lua PUBLIC m ${CMAKE_DL_LIBS})

set(lua_files lapi lauxlib lbaselib lcode lcorolib lctype ldblib ldebug ldo ldump lfunc lgc linit
    liolib llex lmathlib lmem loadlib lobject lopcodes loslib lparser lstate lstring lstrlib ltable
    ltablib ltm lundump lutf8lib lvm lzio)
include(redirections.cmake)
if(NADIR_LUA_SOURCE)
    include(from_source.cmake)
else()
    include(from_archive.cmake)
endif()

# Lets Lua C modules, which a program loads with `require`, call the program's copy of Lua.
function(export_lua_to_modules program)
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        target_link_options(${program} PRIVATE
            LINKER:--dynamic-list=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/lua_api.list)
    endif()
endfunction()
