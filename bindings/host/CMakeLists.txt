# The nadir program.

add_executable(nadir library.c main.c process.c system.c watchdog.c)
file(RELATIVE_PATH data_from_program
    ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/nadir)
target_compile_definitions(nadir PRIVATE NADIR_VERSION="${PROJECT_VERSION}"
    NADIR_DATA_FROM_PROGRAM="${data_from_program}")

# In a build folder, the program finds its data through links beside it.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/nadir-data)
foreach(part scripts shaders)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${part} ${PROJECT_BINARY_DIR}/nadir-data/${part} SYMBOLIC)
endforeach()
target_link_libraries(nadir PRIVATE nadir_bindings Threads::Threads)
