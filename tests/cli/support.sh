# shellcheck shell=bash
# Shared by the tests of the whole program. A test script is given the program's path as its
# argument. It sources this file, defines functions named test_*, and then calls run_tests.
#
# $NADIR is the program, $ROOT is the top of the source tree, and $WORK is a temporary folder.

set -u
NADIR=$(realpath "$1")
ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
WORK=$(mktemp -d)
export NADIR ROOT
export NADIR_MUTE=1 # No test plays on the real sound device.
trap 'jobs -p | xargs -r kill 2>/dev/null; rm -rf "$WORK"' EXIT
unset DISPLAY WAYLAND_DISPLAY

# fail MESSAGE: ends the test as a failure, and shows the end of the program's last output.
fail() {
    echo "$*"
    tail -n 20 out err 2>/dev/null
    exit 1
}

# nadir STATUS ARGUMENT...: runs the program, and fails unless it exits with STATUS. Its standard
# output goes to the file `out`, and its standard error to the file `err`.
nadir() {
    "$NADIR" "${@:2}" >out 2>err
    local status=$?
    [ "$status" = "$1" ] || fail "nadir ${*:2}: expected status $1, got $status"
}

# start ARGUMENT...: runs the program in the background until the test ends, with its output in
# `out` and `err`. Sets $PID to its process ID.
start() {
    "$NADIR" "$@" >out 2>err &
    PID=$!
    trap 'kill "$PID" 2>/dev/null; wait "$PID" 2>/dev/null' EXIT
}

# on_terminal [NAME=VALUE...] COMMAND...: runs the command on a pseudo-terminal, with those
# environment variables. The terminal's output goes to `out`.
on_terminal() {
    python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' env -u NO_COLOR "$@" >out </dev/null
}

# holds FILE PATTERN: fails unless a line of the file matches the extended regular expression.
holds() {
    grep -qE -- "$2" "$1" || fail "$1 lacks /$2/"
}

# eventually COMMAND...: repeats the command until it succeeds. The limit of 60 s is not a check of
# speed: it only keeps a failed test from hanging.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.05
    done
}

# last_line CONDITION: succeeds if the awk condition is true of the last line of `out`.
last_line() {
    tail -n 1 out | awk "$1 { found = 1 } END { exit !found }"
}

# pixel PICTURE X Y CONDITION: succeeds if the pixel at X, Y meets the condition, which is an
# ImageMagick expression of r, g and b, each from 0 to 1.
pixel() {
    [ "$(convert "$1" -crop "1x1+$2+$3" -format "%[fx:$4]" info:)" = 1 ]
}

# share REGION CONDITION COMPARISON: succeeds if the fraction of the pixels in a region of shot.png
# that meet the condition passes the comparison, such as '> 0.5'. REGION is WIDTHxHEIGHT+X+Y.
share() {
    [ "$(convert shot.png -crop "$1" -fx "$2" -format "%[fx:mean $3]" info:)" = 1 ]
}

# run_tests: runs each test_* function in a subshell and an empty folder of its own. Fails if any
# test fails, or if there is none.
run_tests() {
    local name passed=0 failed=0
    for name in $(compgen -A function test_); do
        mkdir "$WORK/$name"
        if (cd "$WORK/$name" && "$name"); then
            echo "ok    $name"
            passed=$((passed + 1))
        else
            echo "FAIL  $name"
            failed=$((failed + 1))
        fi
    done
    echo "$passed passed, $failed failed"
    [ "$failed" = 0 ] && [ "$passed" != 0 ]
}
