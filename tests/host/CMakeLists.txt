# libnadir-play, as a host sees it. These programs have only the installed headers and one library.

pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND OR NOT TARGET nadir_play)
    return()
endif()
add_compile_definitions(_GNU_SOURCE)

add_library(host_support STATIC support.c)
target_link_libraries(host_support PUBLIC nadir_api PkgConfig::CMOCKA Threads::Threads m)
target_include_directories(host_support PUBLIC ${PROJECT_SOURCE_DIR}/bindings/play/include)
target_compile_definitions(host_support PUBLIC PROJECT="${CMAKE_CURRENT_SOURCE_DIR}/project")

function(add_host_program name library)
    add_executable(${name} ${name}.c)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE host_support ${library})
endfunction()

foreach(name play guest long_runs)
    add_host_program(test_${name} nadir_play)
    add_test(NAME host.${name} COMMAND test_${name})
endforeach()
set_tests_properties(host.play PROPERTIES LABELS quick)
set_tests_properties(host.long_runs PROPERTIES LABELS long COST 100)

# tests/cli/hosting.sh runs this one.
add_host_program(record_in_host nadir_play_static)

add_executable(sample_drive ../samples/drive.c)
set_target_properties(sample_drive PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sample_drive PRIVATE nadir_play)
