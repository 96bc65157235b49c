# Adds Lua to nadir_lua from its source in NADIR_LUA_SOURCE, renaming symbols with macros. This is
# for systems that have no static library of Lua, or no objcopy.

target_include_directories(nadir_lua SYSTEM PUBLIC ${NADIR_LUA_SOURCE})

foreach(name ${lua_files})
    # The C library's headers come before the macros, which would otherwise rename what they declare.
    set(text "")
    foreach(header lprefix.h math.h stdio.h string.h math/elementary.h number_format.h)
        string(APPEND text "#include <${header}>\n")
    endforeach()
    foreach(redirection ${redirect_${name}})
        string(REGEX REPLACE "(.*)=(.*)" "#undef \\1\n#define \\1 \\2\n" macro ${redirection})
        string(APPEND text "${macro}")
    endforeach()
    set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/lua/${name}.c)
    file(CONFIGURE OUTPUT ${wrapper} CONTENT "${text}#include <${name}.c>\n")
    set_source_files_properties(${wrapper} PROPERTIES
        COMPILE_DEFINITIONS "LUA_COMPAT_5_3;$<$<PLATFORM_ID:Linux>:LUA_USE_LINUX>"
        COMPILE_OPTIONS "-w;-fvisibility=default")
    target_sources(nadir_lua PRIVATE ${wrapper})
endforeach()
