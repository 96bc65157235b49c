cmake_minimum_required(VERSION 3.18)
project(nadir VERSION 0.1.0 LANGUAGES C
    DESCRIPTION "A Lua-scriptable 3D physics runtime for building how a game moves")

# The simulation is always built. Each of these three needs the one before it.
include(CMakeDependentOption)
option(NADIR_SCRIPTS "Build the script runtime, which needs Lua" ON)
cmake_dependent_option(NADIR_PROGRAM "Build the nadir program" ON NADIR_SCRIPTS OFF)
cmake_dependent_option(NADIR_VIEW "Build the window and the renderer, which need GLFW and OpenGL"
    ON NADIR_PROGRAM OFF)

option(NADIR_TESTS "Build the tests, if cmocka is installed" ON)
option(NADIR_WERROR "Treat warnings as errors" OFF)
option(NADIR_BENCH "Build the benchmark, with Jolt as its peer if Jolt is installed" OFF)
option(NADIR_FUZZ "Build the fuzzer, which needs clang" OFF)
set(NADIR_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A fused multiply-add rounds once where a multiply and an add round twice, so letting the compiler
# choose would make results depend on the processor.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow)
# When GCC 12 pairs up x and y, it drops the rounding from (double)(float)x.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    add_compile_options($<$<COMPILE_LANGUAGE:C>:-fno-tree-slp-vectorize>)
endif()
# Most of a binding is calls into Lua, which this takes one jump off.
add_compile_options(-fno-plt)
# Only runtime/os and the tests define _GNU_SOURCE. Elsewhere the standard headers declare no POSIX
# function, so a system call that does not go through runtime/os fails to compile.
add_compile_options($<$<COMPILE_LANGUAGE:C>:-Werror=implicit-function-declaration>)
if(NADIR_WERROR)
    add_compile_options(-Werror)
endif()
if(NADIR_SANITIZE)
    add_compile_options(-fsanitize=${NADIR_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${NADIR_SANITIZE})
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(runtime)
if(NADIR_SCRIPTS)
    add_subdirectory(bindings)
endif()
add_subdirectory(packaging)
if(NADIR_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(tests/host)
    add_subdirectory(tests/released)
endif()
if(NADIR_BENCH)
    add_subdirectory(tests/bench)
endif()
