# Mesh and image import. assimp is loaded on first use, so the build needs only its headers and the
# name of its library file.

pkg_check_modules(ASSIMP REQUIRED assimp)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
string(REGEX MATCH "^[0-9]+" assimp_major ${ASSIMP_VERSION})
set(NADIR_ASSIMP_MAJOR ${assimp_major} CACHE INTERNAL "")

add_library(nadir_assets STATIC assimp_library.c image.c import.c polygon.c text.c
    validation.c)
target_include_directories(nadir_assets PRIVATE ../base)
target_include_directories(nadir_assets SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})
target_compile_definitions(nadir_assets PRIVATE ND_ASSIMP_LIBRARY="libassimp.so.${assimp_major}")
target_link_libraries(nadir_assets PUBLIC libnadir PRIVATE PkgConfig::STB nadir_shared_library m)
