# shellcheck shell=bash
# What the tests of the whole program share. Each is given the program's path, and works in a
# temporary folder. It defines functions named test_*, then calls run_tests.

set -u
NADIR=$(realpath "$1")
ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
WORK=$(mktemp -d)
export NADIR ROOT
trap 'jobs -p | xargs -r kill 2>/dev/null; rm -rf "$WORK"' EXIT
unset DISPLAY WAYLAND_DISPLAY

fail() {
    echo "$*"
    tail -n 20 out err 2>/dev/null
    exit 1
}

# nadir STATUS ARGUMENT...: runs the program, which must exit so. Its output goes to out and err.
nadir() {
    "$NADIR" "${@:2}" >out 2>err
    local status=$?
    [ "$status" = "$1" ] || fail "nadir ${*:2}: expected status $1, got $status"
}

# start ARGUMENT...: runs the program in the background, as $PID, until the test ends.
start() {
    "$NADIR" "$@" >out 2>err &
    PID=$!
    trap 'kill "$PID" 2>/dev/null; wait "$PID" 2>/dev/null' EXIT
}

# on_terminal [NAME=VALUE...] COMMAND...: runs it on one, whose output goes to out.
on_terminal() {
    python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' env -u NO_COLOR "$@" >out </dev/null
}

holds() {
    grep -qE -- "$2" "$1" || fail "$1 lacks /$2/"
}

# eventually COMMAND...: waits for it to succeed. The limit only ends a test that has failed.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.05
    done
}

# last_line CONDITION: whether an awk condition holds for the last line of out.
last_line() {
    tail -n 1 out | awk "$1 { found = 1 } END { exit !found }"
}

# pixel PICTURE X Y CONDITION: whether an ImageMagick condition on r, g and b (0 to 1) holds there.
pixel() {
    [ "$(convert "$1" -crop "1x1+$2+$3" -format "%[fx:$4]" info:)" = 1 ]
}

# share REGION CONDITION TEST: whether the share of pixels of shot.png there that meet the condition passes.
share() {
    [ "$(convert shot.png -crop "$1" -fx "$2" -format "%[fx:mean $3]" info:)" = 1 ]
}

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
