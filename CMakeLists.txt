cmake_minimum_required(VERSION 3.18)
project(nadir VERSION 0.1.0 LANGUAGES C)

option(NADIR_TESTS "Build the tests, if cmocka is installed" ON)
option(NADIR_WERROR "Treat warnings as errors" OFF)
option(NADIR_BENCH "Build the benchmark, which needs Jolt" OFF)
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
add_compile_definitions(_GNU_SOURCE)
if(NADIR_WERROR)
    add_compile_options(-Werror)
endif()
if(NADIR_SANITIZE)
    add_compile_options(-fsanitize=${NADIR_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${NADIR_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(runtime)
add_subdirectory(bindings)
if(NADIR_BENCH)
    add_subdirectory(tests/bench)
endif()
