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
    target_compile_definitions(earlier-scene PRIVATE BENCH_ENGINE=bench_nadir)
    target_include_directories(earlier-scene PRIVATE ${headers})
    target_link_libraries(earlier-scene PRIVATE ${NADIR_BENCH_EARLIER}/build/runtime/libnadir.a
        Threads::Threads PkgConfig::QHULL m ${CMAKE_DL_LIBS})
endif()
