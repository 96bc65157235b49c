#!/usr/bin/env bash
# The FFI module, under LuaJIT.
# shellcheck source=tests/languages/support.sh
source "$(dirname "$0")/support.sh"

export LUA_PATH="$ROOT/bindings/luajit/?.lua;$ROOT/bindings/luajit/?/init.lua"

test_the_example_gives_the_programs_hash() {
    check_example love.md luajit/examples/drive.lua luajit "$ROOT/bindings/luajit/examples/drive.lua"
}

test_the_module() {
    luajit "$ROOT/tests/languages/module.lua" >out 2>err || fail "a test failed"
    check_recording host.rec
}

test_a_missing_library_is_named() {
    ! NADIR_LIBRARY=nowhere.so luajit -e 'require "nadir_ffi"' >out 2>err || fail "it loaded"
    holds err 'nowhere.so.*Install Nadir, or set NADIR_LIBRARY'
}

run_tests
