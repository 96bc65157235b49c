# Tests that whatever has been released still works. Each release has a folder of frozen files, and
# this file says how they are run. See docs/compatibility.md.

set(releases 0.1.0)

# Adds the test released.RELEASE.NAME, which runs the rest of the arguments.
function(add_released_test release name)
    add_test(NAME released.${release}.${name} COMMAND ${ARGN})
    set_tests_properties(released.${release}.${name} PROPERTIES TIMEOUT 900 LABELS quick)
endfunction()

# Adds a test that is one C file, built as a user builds it: on the public headers and libnadir.
function(add_released_program release name source)
    set(target released_${release}_${name})
    add_executable(${target} ${release}/${source})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${target} PRIVATE libnadir m)
    # A struct may gain fields at its end, which a frozen initialiser then leaves out.
    target_compile_options(${target} PRIVATE -Wno-missing-field-initializers -Wno-missing-braces)
    add_released_test(${release} ${name} ${target})
endfunction()

foreach(release ${releases})
    set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${release})
    add_released_test(${release} frozen bash ${CMAKE_CURRENT_SOURCE_DIR}/frozen.sh ${folder})
    add_released_program(${release} c_declarations c/declarations.c)
    add_released_program(${release} c_program project/host/main.c)
    add_released_test(${release} c_headers bash ${CMAKE_CURRENT_SOURCE_DIR}/headers.sh ${folder}
        ${PROJECT_SOURCE_DIR}/runtime/include ${CMAKE_C_COMPILER})

    if(TARGET nadir)
        set(run_scenarios nadir test --jobs 1 --timeout 900 --time-limit 0)
        add_released_test(${release} lua ${run_scenarios} ${folder}/lua)
        add_released_test(${release} trusted ${run_scenarios} --trusted ${folder}/trusted.lua)
        foreach(script commands project run_sh)
            add_released_test(${release} ${script} bash ${folder}/cli/${script}.sh $<TARGET_FILE:nadir>)
        endforeach()
    endif()
    if(TARGET nadir AND NADIR_VIEW)
        add_released_test(${release} graphics bash ${folder}/cli/graphics.sh $<TARGET_FILE:nadir>)
        set_tests_properties(released.${release}.graphics PROPERTIES LABELS graphics)
    endif()
endforeach()
