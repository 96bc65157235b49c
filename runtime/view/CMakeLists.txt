# The window and renderer. They read the simulation only through its public API.

# Overlays and the names of controls. Scripts need these even in a headless build, so they must not
# include any header of GLFW or OpenGL.
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
add_library(nadir_overlay STATIC control_names.c hud_image.c overlay.c text_layout.c)
target_include_directories(nadir_overlay PRIVATE ../base)
target_link_libraries(nadir_overlay PUBLIC libnadir PRIVATE PkgConfig::STB)
if(NOT NADIR_VIEW)
    target_sources(nadir_overlay PRIVATE no_typeface.c)
    return()
endif()

# The font is compiled in, so the program needs none installed.
find_file(NADIR_FONT DejaVuSans.ttf REQUIRED DOC "The TrueType font for text on screen"
    PATHS /usr/share/fonts /usr/local/share/fonts
    PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts truetype TTF)
add_custom_command(OUTPUT font_file.c
    COMMAND ${CMAKE_COMMAND} -DFONT=${NADIR_FONT} -DOUTPUT=font_file.c
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_font.cmake
    DEPENDS ${NADIR_FONT} embed_font.cmake VERBATIM COMMENT "Embedding the font")
target_sources(nadir_overlay PRIVATE typeface.c ${CMAKE_CURRENT_BINARY_DIR}/font_file.c)

# GLFW and EGL are loaded on first use, so only their headers are needed here.
pkg_check_modules(WINDOWING REQUIRED glfw3 egl)
pkg_check_modules(VIEW REQUIRED IMPORTED_TARGET cglm stb)
find_program(GLAD_PROGRAM glad REQUIRED)

# Without --reproducible, glad fetches the OpenGL registry from the network.
set(glad_folder ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
    OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/include/glad/gl.h
    COMMAND ${GLAD_PROGRAM} --quiet --reproducible --api gl:core=3.3 --extensions=
            --out-path ${glad_folder} c
    COMMENT "Generating the OpenGL loader")
add_library(nadir_glad STATIC ${glad_folder}/src/gl.c)
target_include_directories(nadir_glad SYSTEM PUBLIC ${glad_folder}/include)
target_compile_options(nadir_glad PRIVATE -w)

add_library(nadir_view STATIC
    controls.c font.c gamepads.c mesh_batch.c offscreen.c overlay_renderer.c renderer.c
    resource_file.c shader_program.c view.c water_mesh.c water_renderer.c window.c world_instances.c)
target_sources(nadir_view PRIVATE overlay_layout.c overlay_mesh.c overlay_textures.c)
target_sources(nadir_view PRIVATE
    camera_matrices.c model_cache.c model_draws.c model_renderer.c translucency.c)
target_include_directories(nadir_view PRIVATE ../base ../os)
target_include_directories(nadir_view SYSTEM PUBLIC ${WINDOWING_INCLUDE_DIRS})
target_link_libraries(nadir_view PUBLIC nadir_overlay PRIVATE nadir_assets nadir_glad PkgConfig::VIEW
    nadir_shared_library m)
