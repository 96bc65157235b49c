# Lists what `cmake --install` and `cpack` deliver. No installed file names the prefix, so an
# installation can be moved.

install(TARGETS libnadir)

# The installed headers are nadir.h, those that it includes, and vector.h. The others in its folder
# are internal.
set(include_folder ${PROJECT_SOURCE_DIR}/runtime/include)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${include_folder}/nadir/nadir.h)
file(STRINGS ${include_folder}/nadir/nadir.h public_headers REGEX "^#include \"")
list(TRANSFORM public_headers REPLACE "^#include \"([^\"]+)\".*" "\\1")
list(TRANSFORM public_headers PREPEND ${include_folder}/)
install(FILES ${include_folder}/nadir/nadir.h ${public_headers}
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/nadir)

install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/NOTICES.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/licenses TYPE DOC)

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
include(CMakePackageConfigHelpers)
configure_file(nadir-config.cmake.in nadir-config.cmake @ONLY)
configure_file(nadir.pc.in nadir.pc @ONLY)
write_basic_package_version_file(nadir-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/nadir-config.cmake
    ${CMAKE_CURRENT_BINARY_DIR}/nadir-config-version.cmake
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/nadir)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/nadir.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES ${include_folder}/nadir/vector.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/nadir)

if(TARGET nadir_play)
    install(TARGETS nadir_play nadir_play_static)
    install(TARGETS nadir_module DESTINATION ${CMAKE_INSTALL_LIBDIR}/lua/5.4)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/bindings/play/include/ TYPE INCLUDE)
    foreach(name nadir-play.pc nadir-play-static.pc)
        configure_file(${name}.in ${name} @ONLY)
        install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    endforeach()
endif()

# Installs `link` as a symbolic link to `target`. Both are relative to the prefix.
function(install_link link target)
    get_filename_component(folder ${link} DIRECTORY)
    file(RELATIVE_PATH way /${folder} /${target})
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/links/${folder})
    file(CREATE_LINK ${way} ${CMAKE_CURRENT_BINARY_DIR}/links/${link} SYMBOLIC)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/links/${link} DESTINATION ${folder})
endfunction()
foreach(name DATADIR DOCDIR LIBDIR)
    file(RELATIVE_PATH ${name} ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_${name}})
endforeach()

# The modules for other languages. Each finds the library by a link beside it, and Python and LuaJIT
# find the modules by links in their own folders.
if(TARGET nadir_play)
    set(bindings ${DATADIR}/nadir/bindings)
    foreach(name csharp luajit python)
        install(DIRECTORY ${PROJECT_SOURCE_DIR}/bindings/${name} DESTINATION ${bindings}
            REGEX "/(__pycache__|[.][^/]*)$" EXCLUDE)
    endforeach()
    get_target_property(abi_version nadir_play SOVERSION)
    set(library libnadir-play.so.${abi_version})
    install_link(${bindings}/python/nadir/${library} ${LIBDIR}/${library})
    install_link(${bindings}/luajit/nadir_ffi/${library} ${LIBDIR}/${library})
    install_link(lib/python3/dist-packages/nadir ${bindings}/python/nadir)
    install_link(${DATADIR}/lua/5.1/nadir_ffi ${bindings}/luajit/nadir_ffi)
    install_link(${DOCDIR}/bindings ${bindings})
endif()

# The rest belongs to the program.
if(NOT NADIR_PROGRAM)
    return()
endif()

install(TARGETS nadir)
# Builds all that is installed, and none of the tests.
add_custom_target(installable)
add_dependencies(installable nadir)
if(TARGET nadir_play)
    add_dependencies(installable nadir_play nadir_play_static nadir_module)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scripts ${PROJECT_SOURCE_DIR}/shaders
    DESTINATION ${CMAKE_INSTALL_DATADIR}/nadir)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

# The manual links to the samples, scripts and shaders by their paths in the source tree, so the
# same paths must exist beside the installed manual.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/tests/samples DESTINATION ${CMAKE_INSTALL_DOCDIR}/tests)
foreach(name scripts shaders)
    install_link(${DOCDIR}/${name} ${DATADIR}/nadir/${name})
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Nadir project")
set(CPACK_PACKAGE_FILE_NAME nadir-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Vehicles, cameras, levels and tests are Lua, and take effect as they are saved.")
# dpkg-shlibdeps finds the libraries that the program links. The packages that it loads on first use
# are listed by hand. The development files are needed only to link the static libraries.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libassimp${NADIR_ASSIMP_MAJOR}, libcjson1, libb64-0d, libsndfile1")
if(NADIR_VIEW)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS
        ", libglfw3, libegl1, libgl1, libgl1-mesa-dri, libportaudio2")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libqhull-dev)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libuv1-dev, libstb-dev, python3-numpy")
# This also has dpkg run ldconfig.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
