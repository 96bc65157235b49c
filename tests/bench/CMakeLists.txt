# The benchmark links the same libnadir as the program, and Jolt as its peer.

add_compile_definitions(_GNU_SOURCE)
enable_language(CXX)
find_package(Jolt CONFIG REQUIRED)

# In a Release build, Jolt's package asks for a debug renderer and a profiler that conda-forge's
# library does not have, and the link fails.
get_target_property(jolt_definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
string(REGEX REPLACE "JPH_DEBUG_RENDERER|JPH_PROFILE_ENABLED" "" jolt_definitions "${jolt_definitions}")
set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${jolt_definitions}")

# A target of its own, so that Jolt's instruction set flags reach nothing else.
add_library(bench_jolt STATIC jolt_cars.cpp jolt_engine.cpp jolt_joints.cpp)
set_target_properties(bench_jolt PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_compile_options(bench_jolt PRIVATE -fno-rtti)
target_link_libraries(bench_jolt PRIVATE Jolt::Jolt)

add_executable(nadir-bench cars.c cases.c drawing.c fields.c heap.c joints.c main.c nadir_cars.c
    nadir_engine.c nadir_joints.c scaling.c scene.c script.c startup.c threads.c)
target_compile_definitions(nadir-bench PRIVATE JOLT_BUILD="5.5.0 from conda-forge"
    NADIR_PROGRAM="$<TARGET_FILE:nadir>" BENCH_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
    SHADER_FOLDER="${PROJECT_SOURCE_DIR}/shaders")
add_dependencies(nadir-bench nadir)
target_link_libraries(nadir-bench PRIVATE libnadir nadir_view bench_jolt m)
