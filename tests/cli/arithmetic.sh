#!/usr/bin/env bash
# Nothing that a script can reach uses the C library's transcendental functions, whose last bits
# differ between systems.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

INEXACT='a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma'

# Only the renderer, whose results no script sees, may call the float versions.
test_the_program_takes_no_transcendental_function_from_the_c_library() {
    nm --undefined-only "$NADIR" >symbols || fail "nm"
    holds symbols ' U fmod@'
    ! grep -E " U ($INEXACT)l?@" symbols || fail "the program calls the functions above"

    local build
    build=$(dirname "$NADIR")
    find "$build/runtime" "$build/bindings" -name '*.a' -not -path "$build/runtime/view/*" \
        -exec nm --print-file-name --undefined-only {} + >symbols
    holds symbols 'libnadir_lua.a:.* U vm_pow$'
    ! grep -E " U ($INEXACT)[fl]?$" symbols || fail "the files above call the C library"
}

test_the_tables_are_what_their_generator_prints() {
    python3 "$ROOT/bindings/vm/math/write_tables.py" | diff - "$ROOT/bindings/vm/math/tables.h"
}

run_tests
