#!/usr/bin/env bash
# The C# file, under Mono.
# shellcheck source=tests/languages/support.sh
source "$(dirname "$0")/support.sh"

# compile OPTION_OR_SOURCE...: builds program.exe with the binding.
compile() {
    mcs -out:program.exe "$ROOT/bindings/csharp/Nadir.cs" "$@" >out 2>err || fail "mcs"
}

test_the_example_gives_the_programs_hash() {
    compile "$ROOT/bindings/csharp/examples/Drive.cs"
    check_example csharp.md csharp/examples/Drive.cs mono program.exe
    holds out '^Forward at [1-9][0-9] m/s$'
}

test_the_binding() {
    compile -define:UNITY_5_3_OR_NEWER "$ROOT"/tests/languages/*.cs
    mono program.exe >out 2>err || fail "a test failed"
    check_recording host.rec
}

run_tests
