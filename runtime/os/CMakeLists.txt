# What Nadir needs from the operating system. Each header is one subject, and is the same on every
# system. Each system has its own implementation files.

if(WIN32)
    set(system windows)
else()
    set(system posix)
    add_compile_definitions(_GNU_SOURCE)
endif()

# This part goes into libnadir, so it may use only the C library and threads.
add_layer(os
    SOURCES ${system}.c thread_allocator.c
    USES Threads::Threads)

# Loading shared libraries is kept out of libnadir, so that a program which uses only the
# simulation does not need dlopen.
add_library(nadir_shared_library STATIC ${system}_shared_library.c)
target_include_directories(nadir_shared_library PUBLIC .)
target_link_libraries(nadir_shared_library PRIVATE ${CMAKE_DL_LIBS})

# The rest is built on libuv, which the simulation does not need. The script runtime uses only the
# file system. Signals and child processes are for the nadir program.
if(NADIR_SCRIPTS)
    pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv>=1.41)
    add_library(nadir_file_system STATIC file_system.c)
    target_include_directories(nadir_file_system PUBLIC .)
    target_link_libraries(nadir_file_system PRIVATE PkgConfig::LIBUV)

    add_library(nadir_thread_settings STATIC ${system}_thread_settings.c)
    target_include_directories(nadir_thread_settings PUBLIC .)
    target_link_libraries(nadir_thread_settings PRIVATE m)
endif()
if(NADIR_PROGRAM)
    add_library(nadir_process STATIC console.c worker_process.c)
    target_link_libraries(nadir_process PUBLIC nadir_file_system PRIVATE libnadir PkgConfig::LIBUV)
endif()
