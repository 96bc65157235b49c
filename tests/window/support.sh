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

# Finds the program's window, as $WINDOW, and gives it the keyboard and the pointer.
focus() {
    eventually xdotool search --name 'Nadir$' >/dev/null
    WINDOW=$(xdotool search --name 'Nadir$')
    eventually xdotool windowfocus --sync "$WINDOW" mousemove --window "$WINDOW" 5 5 2>/dev/null
}

# shows REGION CONDITION TEST: as `share`, of the window as it is now.
shows() {
    import -window "$WINDOW" shot.png && share "$@"
}

# say LINE: has the console run it.
say() {
    xdotool key grave && xdotool type "$1" && xdotool key Return grave
}
