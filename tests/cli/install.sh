#!/usr/bin/env bash
# Installing from each package and from a fresh clone, and using that away from the checkout.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

BUILD=$(dirname "$NADIR")

# A ball that falls for a second drops 4.9 m.
build_a_c_program() {
    mkdir c && cp "$ROOT/tests/samples/fall.c" c
    cat >c/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(fall C)
find_package(nadir 0.1 REQUIRED)
add_executable(fall fall.c)
target_link_libraries(fall PRIVATE nadir::nadir)
END
    { cmake -S c -B c/build -DCMAKE_PREFIX_PATH="$1" && cmake --build c/build; } >out 2>err || fail "find_package"
    [ "$(c/build/fall)" = "5.1 m" ] || fail "the CMake program is wrong"
    local flags
    flags=$(PKG_CONFIG_PATH=$(dirname "$(find "$1" -name nadir.pc)") pkg-config --cflags --libs nadir)
    eval "cc c/fall.c $flags -o fall" 2>err || fail "pkg-config"
    [ "$(./fall)" = "5.1 m" ] || fail "the pkg-config program is wrong"
    eval "c++ -shared -fPIC -x c++ c/fall.c -x none $flags -Wl,--no-undefined -o fall.so" 2>err ||
        fail "it does not go into a C++ plug-in"
}

# use PREFIX: moves it, and reaches its program through a link.
use() {
    local prefix="$PWD/moved here"
    mv "$1" "$prefix" && ln -s "$prefix/bin/nadir" link
    NADIR=$PWD/link
    nadir 0 --version
    nadir 0 new game
    holds game/.luarc.json "$prefix/share/nadir/scripts"
    (cd game && nadir 0 test && nadir 0 run main --headless && nadir 0 run race --headless --seconds 1) || exit
    build_a_c_program "$prefix"
}

test_the_tarball() {
    cpack --config "$BUILD/CPackConfig.cmake" -G TGZ -B . >out 2>err || fail "cpack"
    mkdir prefix && tar -xzf nadir-*.tar.gz -C prefix --strip-components 1
    use prefix
    nadir 0 run gym --screenshot shot.png --size 64x64 --seconds 0
}

test_the_debian_package() {
    cpack --config "$BUILD/CPackConfig.cmake" -G DEB -B . >out 2>err || fail "cpack"
    dpkg-deb --field nadir_*.deb Depends >depends
    holds depends 'libassimp.*libglfw3.*liblua5.4'
    dpkg-deb --extract nadir_*.deb root
    use root/usr
}

# The clone is deleted, so nothing can be read from it. A release's tree has no history to clone.
test_a_headless_build_of_a_fresh_clone() {
    git clone --quiet "$ROOT" clone 2>/dev/null || { mkdir clone && cp -r "$ROOT"/{CMakeLists.txt,README.md,bindings,docs,packaging,runtime,scripts,shaders} clone; }
    {
        cmake -S clone -B clone/build -DNADIR_VIEW=OFF -DNADIR_TESTS=OFF -DCMAKE_BUILD_TYPE=Debug &&
            cmake --build clone/build --parallel 2 && cmake --install clone/build --prefix "$PWD/prefix"
    } >out 2>err || fail "it does not build"
    ! grep -qE '^(VIEW_|GLAD_)' clone/build/CMakeCache.txt || fail "it looked for GLFW or OpenGL"
    rm -rf clone
    ! ldd prefix/bin/nadir | grep -E 'glfw|GL|X11' || fail "it links those"
    use prefix
    nadir 1 run gym
    holds err 'this build of Nadir has no OpenGL.*--headless'
}

run_tests
