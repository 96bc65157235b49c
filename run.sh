#!/usr/bin/env bash
# Installs what is missing, builds, and then plays, tests, lints, fuzzes, benchmarks or packages.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
    cat <<'END'
Usage: ./run.sh                 build, and play the first level
       ./run.sh build           build build/nadir and the libraries
       ./run.sh test [ARGS]     run every test; ARGS go to ctest
       ./run.sh quick [ARGS]    run the quick tests, which take under a minute
       ./run.sh lint            run the linters, the type checker, and tests under sanitizers
       ./run.sh fuzz [ARGS]     fuzz the recording reader for five minutes; ARGS go to libFuzzer
       ./run.sh bench [ARGS]    measure Nadir against Jolt, or --against an earlier commit
       ./run.sh package         write a .deb and a .tar.gz into build/
END
}

BUILD_PACKAGES=(gcc libc6-dev make cmake pkg-config liblua5.4-dev libglfw3-dev python3-glad
    libcglm-dev libegl-dev libegl-mesa0 libglx-mesa0 libgl1 libgl1-mesa-dri libqhull-dev libstb-dev
    libassimp-dev libcjson-dev libb64-dev libuv1-dev libsndfile1-dev portaudio19-dev
    fonts-dejavu-core)
PACKAGING_PACKAGES=(dpkg-dev file)
TEST_PACKAGES=(libcmocka-dev xvfb xdotool x11-utils imagemagick git parallel python3 g++
    libmpfr-dev lua5.4 luajit love mono-mcs python3-numpy "${PACKAGING_PACKAGES[@]}")
FUZZ_PACKAGES=(clang libclang-rt-dev)
LINT_PACKAGES=(clang-format clang-tidy lua-check shellcheck gendarme mingw-w64-x86-64-dev
    "${FUZZ_PACKAGES[@]}")
JOBS=$(getconf _NPROCESSORS_ONLN)

say() {
    echo "run.sh: $*" >&2
}

install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        say "this is not Debian or Ubuntu. If the build fails, install your system's packages for: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
    done
    [ ${#missing[@]} != 0 ] || return 0
    if [ "$(id -u)" != 0 ]; then
        as_root=(sudo)
        command -v sudo >/dev/null || {
            say "there is no sudo. As root, run: apt-get install ${missing[*]}"
            exit 1
        }
    fi
    say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq || say "apt-get update failed; trying the lists that are here"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

conda_installer() {
    command -v micromamba || command -v mamba || command -v conda
}

# conda_package NAME VERSION [PACKAGE...]: installs what Debian lacks into .cache/NAME, from conda-forge.
conda_package() {
    [ ! -f ".cache/$1/installed-$2" ] || return 0
    local installer
    installer=$(conda_installer) || {
        say "$1 $2 comes from conda-forge. Install micromamba, mamba or conda, and run this again"
        exit 1
    }
    say "installing from conda-forge into .cache/$1: $1 $2"
    rm -rf ".cache/$1"
    "$installer" create --yes --quiet --prefix "$PWD/.cache/$1" --override-channels --channel conda-forge "$1=$2" "${@:3}"
    touch ".cache/$1/installed-$2"
}

# The Python that runs the package's tests, its linters and the generator of the declarations.
install_python() {
    conda_package gymnasium 1.3.0 mypy=1.20.0 ruff=0.16.9 pycparser=3.0 pip setuptools
}

# build FOLDER TARGET [CMAKE OPTION...]
build() {
    cmake -B "$1" --log-level=WARNING "${@:3}"
    cmake --build "$1" --target "$2" --parallel "$JOBS"
}

install_jolt() {
    conda_package jolt-physics 5.5.0
}

play() {
    if [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
        exec build/nadir run crates
    fi
    say "there is no display, so the level runs headless"
    build/nadir run crates --seconds 3 --screenshot build/screenshot.png
    say "wrote the screenshot build/screenshot.png"
}

# fuzz_recordings [LIBFUZZER OPTION...]: it starts from the seeds alone.
fuzz_recordings() {
    build build-clang-O3 fuzz-recording -DCMAKE_C_COMPILER=clang -DNADIR_SCRIPTS=ON -DNADIR_VIEW=OFF \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O3 -DNADIR_FUZZ=ON >/dev/null
    rm -rf build-clang-O3/corpus
    mkdir build-clang-O3/corpus
    build-clang-O3/fuzz-recording -max_len=512 -timeout=60 -dict=tests/fuzz/recording.dict \
        -artifact_prefix=build-clang-O3/ "$@" build-clang-O3/corpus tests/fuzz/recording-seeds
}

# tidy [CLANG-TIDY OPTION...]: checks each file that standard input names.
tidy() {
    xargs -P "$JOBS" -I FILE clang-tidy --quiet FILE "$@" 2> >(grep -v 'warnings\? generated' >&2)
}

# run_tests FOLDER [CTEST OPTION...]
run_tests() {
    (cd "$1" && ctest --output-on-failure --no-tests=error --parallel "$JOBS" "${@:2}")
}

lint() {
    local sources
    mapfile -t sources < <(find runtime bindings tests -name '*.[ch]' -o -name '*.cpp' | sort)
    say "clang-format, luacheck and shellcheck"
    clang-format --dry-run --Werror "${sources[@]}"
    luacheck --quiet --no-color bindings scripts tests
    shellcheck --external-sources run.sh .ci/run tests/*/*.sh tests/released/*/cli/*.sh

    say "lua-language-server"
    conda_package lua-language-server 3.17.1
    local folder
    for folder in . bindings/luajit; do
        .cache/lua-language-server/bin/lua-language-server --check "$PWD/$folder" --checklevel Warning \
            --logpath .cache/lua-language-server/log
    done

    say "ruff and mypy"
    install_python
    .cache/gymnasium/bin/ruff check --quiet bindings tests
    .cache/gymnasium/bin/ruff format --quiet --diff bindings tests
    .cache/gymnasium/bin/mypy

    say "the C# compiler's warnings, and Gendarme"
    mkdir -p .cache/csharp
    mcs -warn:4 -warnaserror -debug -define:UNITY_5_3_OR_NEWER -main:Drive -out:.cache/csharp/all.exe \
        bindings/csharp/*.cs bindings/csharp/examples/*.cs tests/languages/*.cs
    gendarme --quiet --config tests/languages/gendarme.xml --severity high+ .cache/csharp/all.exe

    say "warnings as errors, and clang-tidy"
    install_jolt
    build build-bench all -DNADIR_BENCH=ON -DNADIR_WERROR=ON -DCMAKE_PREFIX_PATH="$PWD/.cache/jolt-physics"
    printf '%s\n' "${sources[@]}" | grep -v -e '\.h$' -e '^runtime/os/windows' | tidy -p build-bench
    printf '%s\n' runtime/os/windows*.c | tidy -- --target=x86_64-w64-mingw32 --sysroot=/usr -std=c17 -Wall -Wextra

    say "the golden hash, from gcc and clang at -O0 and -O3"
    local compiler level
    for compiler in gcc clang; do
        for level in 0 3; do
            build "build-$compiler-O$level" test_determinism -DCMAKE_C_COMPILER=$compiler -DNADIR_SCRIPTS=OFF \
                -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O$level >/dev/null
            "build-$compiler-O$level/tests/test_determinism" 'every_lane*'
        done
    done

    say "the simulation alone, then the script runtime without the program"
    build build-gcc-O3 all >/dev/null
    run_tests build-gcc-O3 --label-regex quick
    build build-gcc-O3 all -DNADIR_SCRIPTS=ON -DNADIR_PROGRAM=OFF >/dev/null
    run_tests build-gcc-O3 --tests-regex 'script_|^host\.(play|guest)'

    say "libFuzzer, on recordings"
    fuzz_recordings -seed=1 -runs=50000 -verbosity=0

    say "ThreadSanitizer"
    local target
    for target in nadir test_pool test_determinism test_script_runtime test_guest; do
        build build-thread $target -DNADIR_SANITIZE=thread -DNADIR_VIEW=OFF -DCMAKE_BUILD_TYPE=Debug \
            -DCMAKE_C_FLAGS=-O1 >/dev/null
    done
    build-thread/tests/test_pool
    build-thread/tests/test_determinism 'every_thread*'
    build-thread/tests/test_determinism '*on_joints'
    build-thread/tests/test_script_runtime
    build-thread/tests/host/test_guest 'eight_plays*'
    build-thread/nadir test tests/long/threads.lua --timeout 900 --time-limit 0

    say "AddressSanitizer and UndefinedBehaviorSanitizer"
    build build-sanitize all -DNADIR_SANITIZE=address,undefined,float-cast-overflow -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1
    export LSAN_OPTIONS="suppressions='$PWD/tests/leaks.supp':print_suppressions=0"
    run_tests build-sanitize --label-exclude 'graphics|long'
}

case ${1:-play} in
play)
    install_packages "${BUILD_PACKAGES[@]}"
    build build nadir
    play
    ;;
build)
    install_packages "${BUILD_PACKAGES[@]}"
    build build installable
    ;;
test)
    install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
    if conda_installer >/dev/null; then
        install_python
    else
        say "Python's tests will be skipped: they need micromamba, mamba or conda"
    fi
    build build all
    run_tests build "${@:2}"
    ;;
quick)
    install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
    build build all
    run_tests build --label-regex quick "${@:2}"
    ;;
lint)
    install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" "${LINT_PACKAGES[@]}"
    lint
    ;;
fuzz)
    install_packages "${BUILD_PACKAGES[@]}" "${FUZZ_PACKAGES[@]}"
    fuzz_recordings -max_total_time=300 "${@:2}"
    ;;
bench)
    install_packages "${BUILD_PACKAGES[@]}" g++ git lua5.4
    [[ " $* " == *" --no-peer "* ]] || install_jolt
    exec tests/bench/bench.sh "${@:2}"
    ;;
package)
    install_packages "${BUILD_PACKAGES[@]}" "${PACKAGING_PACKAGES[@]}"
    build build installable
    (cd build && cpack)
    ;;
-h | --help)
    usage
    ;;
*)
    usage >&2
    exit 2
    ;;
esac
