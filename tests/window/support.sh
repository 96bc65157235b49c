# shellcheck shell=bash
# Helpers for the tests that open a window. This file adds to tests/cli/support.sh, and starts a
# virtual X display for the test to use.
# shellcheck source=tests/cli/support.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/support.sh"

Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>"$WORK/display" 2>"$WORK/xvfb.log" &
eventually test -s "$WORK/display"
DISPLAY=":$(cat "$WORK/display")"
export DISPLAY

# screen_pixel X Y CONDITION: whether one pixel of the whole display meets an ImageMagick condition.
screen_pixel() {
    import -window root screen.png && pixel screen.png "$@"
}

# Finds the program's window, puts its id in $WINDOW, and gives it the keyboard and the pointer.
focus() {
    eventually xdotool search --name 'Nadir$' >/dev/null
    WINDOW=$(xdotool search --name 'Nadir$')
    eventually xdotool windowfocus --sync "$WINDOW" mousemove --window "$WINDOW" 5 5 2>/dev/null
}

# shows REGION CONDITION TEST: takes a screenshot of the window, finds the fraction of the region's
# pixels that meet an ImageMagick condition, and compares that fraction, as in '> 0.5'.
shows() {
    import -window "$WINDOW" shot.png && share "$@"
}

# run_in_console LINE: opens the console, enters the line, and closes the console again.
run_in_console() {
    xdotool key grave && xdotool type "$1" && xdotool key Return grave
}
