# The simulation, in layers. A layer is given the headers of those below it and no others, so an
# include that points the wrong way does not compile.

pkg_check_modules(QHULL REQUIRED IMPORTED_TARGET qhull_r)

# So that libnadir can go into a shared library, as an engine's plug-in is.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

add_library(nadir_api INTERFACE)
target_include_directories(nadir_api INTERFACE include)

function(add_layer name)
    cmake_parse_arguments(LAYER "" "" "SOURCES;USES" ${ARGN})
    add_library(nadir_${name} OBJECT ${LAYER_SOURCES})
    target_include_directories(nadir_${name} PUBLIC .)
    target_link_libraries(nadir_${name} PUBLIC ${LAYER_USES})
endfunction()

# Lowest first. The character, vehicle and wheel layers do not see each other.
set(layers os base collision dynamics gravity water character vehicle wheel world)
foreach(layer ${layers})
    add_subdirectory(${layer})
endforeach()

# Builds the contact kernel as `symbol`, for a lane count, with any further compiler flags.
function(add_contact_kernel symbol lanes)
    add_library(${symbol} OBJECT ${PROJECT_SOURCE_DIR}/runtime/dynamics/contact_kernel.c)
    target_compile_definitions(${symbol} PRIVATE ND_LANES=${lanes} ND_KERNEL_NAME=${symbol})
    target_compile_options(${symbol} PRIVATE -Wno-psabi ${ARGN})
    target_link_libraries(${symbol} PRIVATE nadir_dynamics)
endfunction()

# Builds the contact kernel and the joint kernel, as one target.
macro(add_kernels lanes)
    add_contact_kernel(nd_contact_kernel_${lanes} ${lanes} ${ARGN})
    target_sources(nd_contact_kernel_${lanes} PRIVATE dynamics/joint_kernel.c)
    target_compile_definitions(nd_contact_kernel_${lanes}
        PRIVATE ND_JOINT_KERNEL_NAME=nd_joint_kernel_${lanes})
    list(APPEND kernels nd_contact_kernel_${lanes})
endmacro()

# Only the two wide kernels use more than the baseline instruction set, and they are chosen at run
# time, so one build runs on any x86-64 processor.
add_kernels(1)
add_kernels(4)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    add_kernels(8 -mavx2)
    add_kernels(16 -mavx512f -mavx512dq)
endif()

add_library(libnadir STATIC)
set_target_properties(libnadir PROPERTIES OUTPUT_NAME nadir)
list(TRANSFORM layers PREPEND nadir_ OUTPUT_VARIABLE layer_targets)
foreach(part ${layer_targets} ${kernels})
    target_sources(libnadir PRIVATE $<TARGET_OBJECTS:${part}>)
endforeach()
target_link_libraries(libnadir PUBLIC nadir_api PRIVATE Threads::Threads PkgConfig::QHULL m)

# These are not part of the simulation, and only use its public API.
if(NADIR_SCRIPTS)
    add_subdirectory(assets)
    add_subdirectory(animation)
    add_subdirectory(audio)
    add_subdirectory(view)
endif()
