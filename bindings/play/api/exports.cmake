# Reads what libnadir-play exports from its headers. Sets `abi_version`, and writes the files
# `export_list`, for objcopy, and `version_script`, for the linker.
#
# The functions of play.h and vector.h have a stable ABI. The rest of the simulation's API takes
# structs that grow, so its symbols have the release as their version. A program that uses them then
# fails to load with another release, and does not misread memory.

set(play_header ${CMAKE_CURRENT_SOURCE_DIR}/../include/nadir/play.h)
set(include_folder ${PROJECT_SOURCE_DIR}/runtime/include)

# Sets `result` to the functions and constants that some headers declare.
function(list_functions result)
    set(names "")
    foreach(header ${ARGN})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
        file(READ ${header} text)
        string(REGEX REPLACE "//[^\n]*|\n(typedef|static inline)[^\n]*" "" text "${text}")
        string(REGEX MATCHALL "nd_[a-z0-9_]+\\(" declared "${text}")
        string(REGEX MATCHALL "\nextern const [a-z0-9_]+ nd_[a-z0-9_]+" constants "${text}")
        list(TRANSFORM constants REPLACE ".* " "")
        list(APPEND names ${declared} ${constants})
    endforeach()
    list(TRANSFORM names REPLACE "\\(" "")
    set(${result} ${names} PARENT_SCOPE)
endfunction()

file(STRINGS ${include_folder}/nadir/nadir.h simulation_headers REGEX "^#include \"")
list(TRANSFORM simulation_headers REPLACE "^#include \"([^\"]+)\".*" "${include_folder}/\\1")
list_functions(stable ${play_header} ${include_folder}/nadir/vector.h)
list_functions(simulation ${include_folder}/nadir/nadir.h ${simulation_headers})

file(STRINGS ${play_header} abi_version REGEX "^#define ND_PLAY_ABI_VERSION")
string(REGEX MATCH "[0-9]+$" abi_version "${abi_version}")

set(export_list ${CMAKE_CURRENT_BINARY_DIR}/exports.txt)
string(JOIN "\n" lines ${stable} ${simulation})
file(CONFIGURE OUTPUT ${export_list} CONTENT "${lines}\n")

set(version_script ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${version_script} CONTENT
    "NADIR_PLAY_${abi_version} { global: ${stable}; local: *; };
NADIR_${PROJECT_VERSION} { global: ${simulation}; };\n")
