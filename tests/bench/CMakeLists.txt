# nadir-scene, jolt-scene and earlier-scene each run a scene once, in one engine. nadir-bench runs
# them by turns, and also takes the figures that have nothing to be compared with.

add_compile_definitions(_GNU_SOURCE)

set(scene_sources calls.c cases.c errors.c joint_scenes.c judges.c nadir_bodies.c nadir_engine.c
    pile_scenes.c run.c scene_parts.c terrain_scenes.c)
add_library(bench_scenes STATIC ${scene_sources} nadir_cars.c)
target_link_libraries(bench_scenes PUBLIC libnadir m)

add_executable(nadir-scene scene_main.c)
target_compile_definitions(nadir-scene PRIVATE BENCH_ENGINE=bench_nadir)
target_link_libraries(nadir-scene PRIVATE bench_scenes)

# The same sources, with the headers and library of the commit that build_commit.sh has built.
set(NADIR_BENCH_EARLIER "" CACHE PATH "The folder of an earlier commit, to build earlier-scene with")
if(EXISTS "${NADIR_BENCH_EARLIER}/build/runtime/libnadir.a")
    set(headers ${NADIR_BENCH_EARLIER}/runtime/include)
    set(cars nadir_no_cars.c)
    if(EXISTS ${headers}/nadir/wheel.h)
        set(cars nadir_cars.c)
    endif()
    pkg_check_modules(QHULL REQUIRED IMPORTED_TARGET qhull_r)
    add_executable(earlier-scene EXCLUDE_FROM_ALL scene_main.c ${scene_sources} ${cars})
    # Otherwise clang-tidy would check these files twice, and once against the old headers.
    set_target_properties(earlier-scene PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_compile_definitions(earlier-scene PRIVATE BENCH_ENGINE=bench_nadir)
    target_include_directories(earlier-scene PRIVATE ${headers})
    target_link_libraries(earlier-scene PRIVATE ${NADIR_BENCH_EARLIER}/build/runtime/libnadir.a
        Threads::Threads PkgConfig::QHULL m ${CMAKE_DL_LIBS})
endif()

add_library(bench_script STATIC script.c)
target_compile_definitions(bench_script PUBLIC NADIR_PROGRAM="$<TARGET_FILE:nadir>"
    BENCH_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(hosting-scene hosting.c)
target_link_libraries(hosting-scene PRIVATE bench_script nadir_play)

add_executable(nadir-bench comparison.c contender.c drawing.c fields.c heap.c main.c memory.c
    scaling.c startup.c threads.c)
target_compile_definitions(nadir-bench PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:nadir-scene>"
    SHADER_FOLDER="${PROJECT_SOURCE_DIR}/shaders")
add_dependencies(nadir-bench nadir nadir-scene hosting-scene)
target_link_libraries(nadir-bench PRIVATE bench_scenes bench_script nadir_view)

enable_language(CXX)
find_package(Jolt CONFIG QUIET)
if(NOT Jolt_FOUND)
    return()
endif()

# In a Release build, Jolt's package asks for a debug renderer and a profiler that conda-forge's
# library does not have, and the link fails.
get_target_property(jolt_definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
string(REGEX REPLACE "JPH_DEBUG_RENDERER|JPH_PROFILE_ENABLED" "" jolt_definitions "${jolt_definitions}")
set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${jolt_definitions}")

# A target of its own, so that Jolt's instruction set flags reach nothing else.
add_library(bench_jolt STATIC jolt_cars.cpp jolt_engine.cpp jolt_joints.cpp jolt_shapes.cpp
    jolt_walkers.cpp)
set_target_properties(bench_jolt PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_compile_options(bench_jolt PRIVATE -fno-rtti)
target_link_libraries(bench_jolt PRIVATE Jolt::Jolt bench_scenes)

add_executable(jolt-scene scene_main.c)
target_compile_definitions(jolt-scene PRIVATE BENCH_ENGINE=bench_jolt)
target_link_libraries(jolt-scene PRIVATE bench_jolt bench_scenes)
