#!/usr/bin/env bash
# Tests installing from each package and from a fresh clone, and using the result outside the checkout.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

BUILD=$(dirname "$NADIR")

# build_a_c_program PREFIX: builds the C sample with CMake, with pkg-config, and as a C++ plug-in.
# The sample's ball starts at 10 m and falls 4.9 m in its one second.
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
        fail "libnadir does not link into a C++ plug-in"
}

# build_a_host PREFIX: builds the sample host against each library, with CMake and with pkg-config.
# It runs in a new project, with the installed scripts out of its reach.
build_a_host() {
    mkdir host && cp "$ROOT/tests/samples/drive.c" host
    cat >host/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(drive C)
find_package(nadir 0.1 REQUIRED COMPONENTS play play_static)
foreach(library play play_static)
    add_executable(${library} drive.c)
    target_link_libraries(${library} PRIVATE nadir::${library})
endforeach()
END
    { cmake -S host -B host/build -DCMAKE_PREFIX_PATH="$1" && cmake --build host/build; } >out 2>err || fail "find_package"
    local libraries package flags program
    libraries=$(dirname "$(find "$1" -name libnadir-play.so)")
    for package in nadir-play nadir-play-static; do
        flags=$(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs $package)
        eval "cc host/drive.c $flags -o host/build/$package" 2>err || fail "pkg-config $package"
    done
    ! ldd host/build/{play_static,nadir-play-static} | grep libnadir || fail "a static build is not static"
    mv "$1/share/nadir" hidden
    for program in play play_static nadir-play nadir-play-static; do
        (cd game && LD_LIBRARY_PATH=$libraries ../host/build/$program) >out 2>err || fail "$program failed"
    done
    mv hidden "$1/share/nadir"
    (cd game && nadir 0 replay drive.rec --headless) || exit
}

# check_licences PREFIX: Nadir's licence is installed, and so is each library's, under a notice that
# names the library and links to the text.
check_licences() {
    local docs=$1/share/doc/nadir library text
    holds "$docs/LICENSE" '^MIT License$'
    holds "$docs/LICENSE" '^Copyright .* the Nadir authors$'
    for library in Lua Qhull libuv stb assimp GLFW DejaVu cglm glad 'Khronos OpenGL' khrplatform; do
        text=$(sed -nE "s/^\| [^|]*$library.*\]\((licenses\/[^)]+)\).*/\1/p" "$docs/NOTICES.md")
        [ -n "$text" ] || fail "NOTICES.md links to no licence for $library"
        cmp "$ROOT/$text" "$docs/$text" || fail "the licence of $library is not installed"
    done
    # Qhull asks for a copy of its COPYING.txt, and for a notice of where its source can be obtained.
    holds "$docs/licenses/qhull/COPYING.txt" 'Qhull, Copyright'
    holds "$docs/NOTICES.md" 'obtained from <http://www.qhull.org>'
}

# check_headers PREFIX: the installed headers are exactly those that the compiler reads for the three
# that programs include.
check_headers() {
    (cd "$1/include" && cc -MM -I. nadir/{nadir,play,vector}.h) >out 2>err || fail "nadir.h does not compile"
    diff <(grep -oE 'nadir/[a-z_]+\.h' out | sort -u) <(cd "$1/include" && find nadir -type f | sort) ||
        fail "an internal header is installed"
}

# use_other_languages PREFIX: each installed example finds its module and the library, and they agree.
use_other_languages() {
    local bindings=$1/share/nadir/bindings
    LUA_PATH="$1/share/lua/5.1/?.lua;$1/share/lua/5.1/?/init.lua" \
        luajit "$bindings/luajit/examples/drive.lua" >out 2>err || fail "the LuaJIT module"
    tail -n 1 out >expected
    PYTHONPATH=$1/lib/python3/dist-packages /usr/bin/python3 -B "$bindings/python/examples/drive.py" >out 2>err ||
        fail "the Python package"
    tail -n 1 out | cmp - expected || fail "Python's hash differs"
    mcs -out:drive.exe "$bindings"/csharp/{Nadir,examples/Drive}.cs >out 2>err || fail "mcs"
    LD_LIBRARY_PATH=$(dirname "$(find "$1/lib" -name libnadir-play.so)") mono drive.exe >out 2>err || fail "C#"
    tail -n 1 out | cmp - expected || fail "C#'s hash differs"
}

# use_installation PREFIX: moves the installation to a path with a space, checks its files, and runs
# its program through a symbolic link.
use_installation() {
    local prefix="$PWD/moved here"
    mv "$1" "$prefix" && ln -s "$prefix/bin/nadir" link
    NADIR=$PWD/link
    nadir 0 --version
    nadir 0 new game
    holds game/.luarc.json "$prefix/share/nadir/scripts"
    (cd game && nadir 0 test && nadir 0 run main --headless && nadir 0 run race --headless --seconds 1) || exit
    check_licences "$prefix"
    check_headers "$prefix"
    build_a_c_program "$prefix"
    build_a_host "$prefix"
    LUA_CPATH="$(dirname "$(find "$prefix" -path '*/lua/5.4/nadir.so')")/?.so" \
        lua5.4 "$ROOT/tests/samples/racer.lua" >out 2>err || fail "the Lua module"
    holds out '^3 s: [1-9][0-9] m/s$'
    use_other_languages "$prefix"
}

test_the_tarball() {
    cpack --config "$BUILD/CPackConfig.cmake" -G TGZ -B . >out 2>err || fail "cpack"
    mkdir prefix && tar -xzf nadir-*.tar.gz -C prefix --strip-components 1
    use_installation prefix
    nadir 0 run gym --screenshot shot.png --size 64x64 --seconds 0
}

test_the_debian_package() {
    cpack --config "$BUILD/CPackConfig.cmake" -G DEB -B . >out 2>err || fail "cpack"
    dpkg-deb --field nadir_*.deb Depends >depends
    holds depends 'libassimp.*libglfw3'
    dpkg-deb --extract nadir_*.deb root
    use_installation root/usr
}

# The clone is deleted before the program runs, so the program cannot read from it. A released
# source tree has no Git history, so it is copied instead of cloned.
test_a_headless_build_of_a_fresh_clone() {
    git clone --quiet "$ROOT" clone 2>/dev/null || { mkdir clone && cp -r "$ROOT"/{CMakeLists.txt,LICENSE,NOTICES.md,README.md,bindings,docs,licenses,packaging,runtime,scripts,shaders} clone; }
    {
        cmake -S clone -B clone/build -DNADIR_VIEW=OFF -DNADIR_TESTS=OFF -DCMAKE_BUILD_TYPE=Debug &&
            cmake --build clone/build --parallel 2 && cmake --install clone/build --prefix "$PWD/prefix"
    } >out 2>err || fail "the clone does not build"
    ! grep -qE '^(VIEW_|GLAD_)' clone/build/CMakeCache.txt || fail "a headless build looked for GLFW or OpenGL"
    rm -rf clone
    ! ldd prefix/bin/nadir | grep -E 'glfw|GL|X11' || fail "a headless build links a graphics library"
    use_installation prefix
    nadir 1 run gym
    holds err 'this build of Nadir has no OpenGL.*--headless'
}

run_tests
