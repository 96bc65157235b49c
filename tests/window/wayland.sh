#!/usr/bin/env bash
# Tests a window that a Wayland compositor has hidden, as mock_wayland.c imitates one.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/support.sh"

test_a_hidden_window_reloads_and_obeys_ctrl_c() {
    echo 'return { build = type, step = function(world) print("old", world.tick) end }' >level.lua
    set -m # Without job control, a background job ignores SIGINT.
    LD_PRELOAD=$(dirname "$NADIR")/tests/libmock_wayland.so start run level.lua --size 64x64
    # shellcheck disable=SC2016 # This names an awk field.
    eventually last_line '$2 > 30'
    sed -i 's/old/new/' level.lua
    eventually last_line '/new/'
    kill -INT "$PID"
    wait "$PID"
    [ $? = 130 ] || fail "Ctrl-C did not end it with status 130"
}

run_tests
