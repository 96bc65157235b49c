# shellcheck shell=bash
# What the tests in a window share: a display of their own, beside what the other tests have.
# shellcheck source=tests/cli/support.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/support.sh"

Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>"$WORK/display" 2>"$WORK/xvfb.log" &
eventually test -s "$WORK/display"
DISPLAY=":$(cat "$WORK/display")"
export DISPLAY

screen() {
    import -window root screen.png && pixel screen.png "$@"
}
