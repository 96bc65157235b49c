#!/usr/bin/env bash
# Each command that run.sh had in 0.1.0 is accepted, and calls the tools that it is for. The tools
# are mocks that log their arguments, so nothing is installed or built.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../../../cli/support.sh"

# mock PATH STATUS [OUTPUT]
mock() {
    printf '#!/bin/sh\necho "%s $*" >>"%s/calls"\nprintf "%s"\nexit %s\n' "${1##*/}" "$PWD" "${3:-}" "$2" >"$1"
    chmod +x "$1"
}

# Makes a copy of run.sh on a machine where dpkg-query gives this status for every package.
set_up() {
    cp "$ROOT/run.sh" . && mkdir bin build
    mock bin/dpkg-query 0 "$1"
    mock bin/apt-get 1
    mock bin/sudo 1
    for tool in bin/cmake bin/ctest bin/cpack build/nadir; do
        mock $tool 0
    done
}

# run_sh STATUS ARGUMENT...
run_sh() {
    : >calls
    PATH=$PWD/bin:$PATH ./run.sh "${@:2}" >out 2>err
    [ $? = "$1" ] || fail "run.sh ${*:2}: expected status $1"
}

test_play_build_test_and_package() {
    set_up "install ok installed"
    run_sh 0
    holds calls '^nadir run .*--screenshot build/screenshot.png'
    run_sh 0 build
    holds calls '^cmake --build build '
    run_sh 0 test -R some.name
    holds calls '^ctest .*-R some.name'
    run_sh 0 package
    holds calls '^cpack'
}

# These stop at the mock apt-get, which fails.
test_lint_fuzz_and_bench_install_their_tools() {
    set_up "unknown ok not-installed"
    run_sh 1 lint
    holds calls 'install .*clang-tidy'
    run_sh 1 fuzz -runs=1
    holds calls 'install .*libclang-rt-dev'
    run_sh 1 bench pile
    holds calls 'install .*g\+\+'
}

test_usage() {
    set_up "install ok installed"
    run_sh 2 no-such-command
    run_sh 0 --help
    local command
    for command in build test lint fuzz bench package; do
        holds out "run.sh $command"
    done
}

run_tests
