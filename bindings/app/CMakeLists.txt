# The nadir program. nadir_host is all of it but main(), so that the fuzzer can link it too.

add_library(nadir_host STATIC console.c data_folder.c mixer.c open.c profiler.c workers.c)
target_include_directories(nadir_host PUBLIC .)
target_link_libraries(nadir_host PUBLIC nadir_script_runtime nadir_limits nadir_process
    nadir_audio_device)
if(NADIR_VIEW)
    target_sources(nadir_host PRIVATE view.c)
    target_link_libraries(nadir_host PUBLIC nadir_view)
else()
    target_sources(nadir_host PRIVATE no_view.c)
endif()
precompile_lua_library(nadir_host)

add_executable(nadir main.c)
target_link_libraries(nadir PRIVATE nadir_host)
export_lua_to_modules(nadir)

file(RELATIVE_PATH data_from_program
    ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/nadir)
target_compile_definitions(nadir_host PRIVATE NADIR_VERSION="${PROJECT_VERSION}"
    NADIR_DATA_FROM_PROGRAM="${data_from_program}")

# In a build folder, the program finds its data through links beside it.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/nadir-data)
foreach(part scripts shaders)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${part} ${PROJECT_BINARY_DIR}/nadir-data/${part} SYMBOLIC)
endforeach()
