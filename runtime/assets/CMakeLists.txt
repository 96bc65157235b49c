# Model, mesh and image import. assimp, cJSON and libb64 are loaded on first use, so the build needs
# only their headers and the names of their library files.

pkg_check_modules(ASSIMP REQUIRED assimp)
pkg_check_modules(CJSON REQUIRED libcjson)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
find_path(B64_INCLUDE_DIR b64/cdecode.h REQUIRED)
find_library(B64_LIBRARY b64 REQUIRED)
string(REGEX MATCH "^[0-9]+" assimp_major ${ASSIMP_VERSION})
set(NADIR_ASSIMP_MAJOR ${assimp_major} CACHE INTERNAL "")
get_filename_component(b64_file ${B64_LIBRARY} REALPATH)
get_filename_component(b64_file ${b64_file} NAME)

add_library(nadir_assets STATIC
    assimp_library.c assimp_model.c collision_geometry.c draco.c gltf.c gltf_accessors.c
    gltf_clips.c gltf_document.c gltf_materials.c gltf_meshes.c image.c json.c model.c
    model_builder.c model_transform.c polygon.c text.c text_filter.c)
target_include_directories(nadir_assets PRIVATE ../base)
target_include_directories(nadir_assets SYSTEM PRIVATE
    ${ASSIMP_INCLUDE_DIRS} ${CJSON_INCLUDE_DIRS} ${B64_INCLUDE_DIR})
target_compile_definitions(nadir_assets PRIVATE ND_ASSIMP_LIBRARY="libassimp.so.${assimp_major}"
    ND_CJSON_LIBRARY="libcjson.so.1" ND_B64_LIBRARY="${b64_file}")
target_link_libraries(nadir_assets PUBLIC libnadir PRIVATE PkgConfig::STB nadir_shared_library m)
