#!/usr/bin/env bash
# Builds the programs that the arguments need in build-bench, and runs nadir-bench with them.
# `./run.sh bench` installs Jolt and the packages first.
set -euo pipefail
cd "$(dirname "$0")/../.."

arguments=() targets=(nadir-bench) peer=(jolt-scene) earlier=
while [ $# != 0 ]; do
    arguments+=("$1")
    if [ "$1" = --no-peer ]; then
        peer=()
    elif [ "$1" = --against ] && [ $# != 1 ]; then
        shift
        earlier=$(tests/bench/build_commit.sh "$1")
        arguments+=("$earlier")
        targets+=(earlier-scene)
    fi
    shift
done

cmake -B build-bench --log-level=WARNING -DNADIR_BENCH=ON -DNADIR_BENCH_EARLIER="$earlier" \
    -DCMAKE_PREFIX_PATH="$PWD/.cache/jolt-physics" >/dev/null
cmake --build build-bench --target "${targets[@]}" "${peer[@]}" --parallel "$(getconf _NPROCESSORS_ONLN)" >&2
# No exec: `memory` reads the peak of the process's children, which would then include the compiler.
build-bench/nadir-bench "${arguments[@]}"
