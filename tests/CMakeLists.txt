# The tests, by the product that they need: the simulation, the script runtime, then the program.
#
# Labels: "quick" is the subset that `./run.sh quick` runs, "graphics" needs a graphics driver, and
# "long" is too slow for the sanitizers.

add_compile_definitions(_GNU_SOURCE)
pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
    message(STATUS "cmocka is not installed, so the tests are not built")
    return()
endif()

add_library(test_support STATIC unit/reference.c unit/support.c)
target_link_libraries(test_support PUBLIC libnadir PkgConfig::CMOCKA m)
target_include_directories(test_support PUBLIC
    unit $<TARGET_PROPERTY:nadir_world,INTERFACE_INCLUDE_DIRECTORIES>)

# Builds FOLDER/test_NAME.c as the test FOLDER.NAME, with any further libraries.
function(add_c_test folder name)
    add_executable(test_${name} ${folder}/test_${name}.c)
    set_target_properties(test_${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(test_${name} PRIVATE test_support ${ARGN})
    add_test(NAME ${folder}.${name} COMMAND test_${name})
    set_tests_properties(${folder}.${name} PROPERTIES LABELS quick)
endfunction()

# The simulation.

foreach(name base character collision control determinism limits memory pool tree triangles world)
    add_c_test(unit ${name})
endforeach()
add_c_test(unit os nadir_shared_library)
target_link_options(test_memory PRIVATE -Wl,--wrap=malloc)
target_link_options(test_pool PRIVATE -Wl,--wrap=pthread_cond_wait,--wrap=pthread_mutex_lock)
set_tests_properties(unit.limits PROPERTIES LABELS long TIMEOUT 900)
# The quick subset checks only a part of the golden hash's variants.
set_tests_properties(unit.determinism PROPERTIES LABELS "")
add_test(NAME unit.golden_hash COMMAND test_determinism every_thread*)
set_tests_properties(unit.golden_hash PROPERTIES LABELS quick)

# At -O3, GCC takes over a minute to split this kernel's vectors into the baseline's.
add_contact_kernel(portable_kernel_16 16 -O1)
target_sources(test_determinism PRIVATE $<TARGET_OBJECTS:portable_kernel_16>)

add_executable(sample_fall samples/fall.c)
set_target_properties(sample_fall PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sample_fall PRIVATE libnadir)

# The script runtime.

if(NOT NADIR_SCRIPTS)
    return()
endif()

add_c_test(unit model nadir_assets)
target_link_libraries(test_memory PRIVATE nadir_assets)
target_compile_definitions(test_memory PRIVATE TEST_IMPORT)
pkg_check_modules(MPFR IMPORTED_TARGET mpfr)
if(MPFR_FOUND)
    add_c_test(unit elementary nadir_lua PkgConfig::MPFR)
else()
    message(STATUS "MPFR is not installed, so the elementary functions are not tested")
endif()
add_c_test(unit script_memory nadir_bindings)
target_link_options(test_script_memory PRIVATE -Wl,--wrap=malloc)
add_c_test(runtime script_runtime nadir_script_runtime)
get_filename_component(script_folder ${PROJECT_SOURCE_DIR}/scripts REALPATH)
target_compile_definitions(test_script_runtime PRIVATE
    SCRIPT_FOLDER="${script_folder}" TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/runtime")

# The program.

if(NOT NADIR_PROGRAM)
    return()
endif()

add_subdirectory(fuzz)
if(NADIR_VIEW)
    add_c_test(unit gamepad nadir_view)
    target_include_directories(test_gamepad PRIVATE ../runtime/view)
    add_library(mock_gamepads MODULE window/mock_gamepads.c)
    add_library(mock_wayland MODULE window/mock_wayland.c)
    add_library(mock_portaudio MODULE window/mock_portaudio.c)
    set_target_properties(mock_portaudio PROPERTIES OUTPUT_NAME portaudio SUFFIX .so.2
        LIBRARY_OUTPUT_DIRECTORY mock_sound)
    target_link_libraries(mock_portaudio PRIVATE Threads::Threads)
endif()

set(run_scenarios nadir test --jobs 1 --timeout 900)
add_test(NAME scenarios.shipped
    COMMAND ${run_scenarios} ${PROJECT_SOURCE_DIR}/scripts/examples/scenarios)
set_tests_properties(scenarios.shipped PROPERTIES LABELS quick)

set(api_helpers "^(carts|containers|definition_reader|edited_project|floors|fuzz_stage|fuzz_values|glb|hovering|mesh_files|model_files|random_scenes|script_generator|sound_waves|support|type_definitions|walking|write_hero|write_reference|write_sounds)$")
set(slow_api_files "^(arguments|character_(crowds|laws|rafts)|coasting|energy_law|extremes|joint_loads|live|moving_walls|planets|random_scripts)$")
file(GLOB api_files CONFIGURE_DEPENDS api/*.lua)
foreach(path ${api_files})
    get_filename_component(name ${path} NAME_WE)
    if(NOT name MATCHES ${api_helpers})
        add_test(NAME scenarios.api.${name} COMMAND ${run_scenarios} --trusted ${path})
        if(NOT name MATCHES ${slow_api_files})
            set_tests_properties(scenarios.api.${name} PROPERTIES LABELS quick)
        endif()
    endif()
endforeach()

file(GLOB long_files CONFIGURE_DEPENDS long/*.lua)
foreach(path ${long_files})
    get_filename_component(name ${path} NAME_WE)
    add_test(NAME long.${name} COMMAND ${run_scenarios} --trusted ${path})
    set_tests_properties(long.${name} PROPERTIES LABELS long COST 100)
endforeach()

set(needs_graphics "window|screenshot|install|love")
set(quick_scripts "commands|examples|import|project|revisions|trust")
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*.sh window/*.sh
    languages/*.sh)
list(TRANSFORM scripts REPLACE "\\.sh$" "")
list(FILTER scripts EXCLUDE REGEX "/support$")
if(NOT NADIR_VIEW)
    list(FILTER scripts EXCLUDE REGEX ${needs_graphics})
endif()
# These runtimes are not built with the sanitizers, so they cannot load a library that is.
if(NADIR_SANITIZE OR NOT TARGET nadir_play)
    list(FILTER scripts EXCLUDE REGEX "^languages/")
endif()
foreach(script ${scripts})
    string(REPLACE "/" "." name ${script})
    add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh $<TARGET_FILE:nadir>)
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77)
    if(script MATCHES ${needs_graphics})
        set_tests_properties(${name} PROPERTIES LABELS graphics)
    elseif(script MATCHES ${quick_scripts})
        set_tests_properties(${name} PROPERTIES LABELS quick)
    endif()
endforeach()
