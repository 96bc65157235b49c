# Tests of the core in C, scenarios in Lua, and tests of the whole program in the shell. Those that
# need a graphics driver have the label "graphics", and those too slow for sanitizers have "long".

pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
    message(STATUS "cmocka is not installed, so the tests are not built")
    return()
endif()

add_library(test_support STATIC unit/reference.c unit/support.c)
target_link_libraries(test_support PUBLIC libnadir PkgConfig::CMOCKA m)
target_include_directories(test_support PUBLIC
    $<TARGET_PROPERTY:nadir_world,INTERFACE_INCLUDE_DIRECTORIES>)

set(units base collision control determinism memory tree world)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*.sh window/*.sh)
list(TRANSFORM scripts REPLACE "\\.sh$" "")
list(FILTER scripts EXCLUDE REGEX "/support$")
set(needs_graphics "window|screenshot|install")
if(NADIR_VIEW)
    list(APPEND units gamepad)
else()
    list(FILTER scripts EXCLUDE REGEX ${needs_graphics})
endif()

foreach(name ${units})
    add_executable(test_${name} unit/test_${name}.c)
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(test_${name} PRIVATE test_support)
    add_test(NAME unit.${name} COMMAND test_${name})
endforeach()

add_executable(sample_fall samples/fall.c)
set_target_properties(sample_fall PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sample_fall PRIVATE libnadir)

# At -O3, GCC takes over a minute to split its vectors into the baseline's.
add_contact_kernel(portable_kernel_16 16 -O1)
target_sources(test_determinism PRIVATE $<TARGET_OBJECTS:portable_kernel_16>)
if(NADIR_VIEW)
    target_link_libraries(test_gamepad PRIVATE nadir_view)
    target_include_directories(test_gamepad PRIVATE ../runtime/view)
endif()
target_link_options(test_memory PRIVATE -Wl,--wrap=malloc)

set(run_scenarios nadir test --jobs 1 --timeout 900)
add_test(NAME scenarios.shipped COMMAND ${run_scenarios} ${PROJECT_SOURCE_DIR}/scripts/scenarios)
add_test(NAME scenarios.api COMMAND ${run_scenarios} --trusted ${CMAKE_CURRENT_SOURCE_DIR}/api)
file(GLOB long_files CONFIGURE_DEPENDS long/*.lua)
foreach(path ${long_files})
    get_filename_component(name ${path} NAME_WE)
    add_test(NAME long.${name} COMMAND ${run_scenarios} --trusted ${path})
    set_tests_properties(long.${name} PROPERTIES LABELS long COST 100)
endforeach()

foreach(script ${scripts})
    string(REPLACE "/" "." name ${script})
    add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh $<TARGET_FILE:nadir>)
    set_tests_properties(${name} PROPERTIES TIMEOUT 900)
    if(script MATCHES ${needs_graphics})
        set_tests_properties(${name} PROPERTIES LABELS graphics)
    endif()
endforeach()
