#!/usr/bin/env bash
# Tests mouse capture, losing focus, resizing, and the window's shortcut keys.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/support.sh"

# shellcheck disable=SC2016 # These name the awk fields of the level's output.
frame='$1' tick='$2' x='$3' y='$4' wheel='$5' shots='$6' throttle='$7' dt='$8'

# Starts a level that prints the fields above in each frame, and gives its window the focus.
start_probe_level() {
    cat >probe.lua <<'END'
local nadir = require "nadir"
local frames, x, y, wheel = 0, 0, 0, 0
return {
  title = "Probe",
  actions = { fire = "mouse_left", zoom = "mouse_wheel", own = os.getenv "OWN_KEY" },
  camera = nadir.camera { update = function(self, _, dt, input)
    frames, wheel = frames + 1, wheel + input:motion "zoom"
    x, y = x + input:motion "look_x", y + input:motion "look_y"
    print(frames, self.world.tick, x, y, wheel, SHOTS or 0, input:value "throttle", dt)
  end },
  build = function() end,
  step = function(_, _, _, input)
    SHOTS = (SHOTS or 0) + ((input:pressed "fire" or input:pressed "own") and 1 or 0)
  end,
}
END
    start run probe.lua --size 320x200
    eventually last_line "$frame > 2"
    WINDOW=$(xdotool search --name '^Probe')
    xdotool windowfocus --sync "$WINDOW" mousemove --window "$WINDOW" 100 100
}

# field N: prints field N of the last line of output.
field() {
    tail -n 1 out | cut -f "$1"
}

# Waits until the window has handled all the input sent so far, and then for 20 more frames. Events
# arrive in order, so this sends a notch of the wheel and waits for the level to count it.
wait_for_input() {
    local notches
    notches=$(field 5)
    xdotool click 4
    eventually last_line "$wheel == $notches + 1"
    eventually last_line "$frame > $(field 1) + 20"
}

test_a_click_takes_the_mouse_and_escape_gives_it_back() {
    start_probe_level
    xdotool mousemove_relative 9 9
    wait_for_input
    last_line "$x == 0 && $y == 0" || fail "a free mouse turned the view"
    xdotool click 1
    wait_for_input
    xdotool mousemove_relative -- 40 -30
    eventually last_line "$x == 40 && $y == 30 && $shots == 0"
    xdotool click --delay 0 1
    eventually last_line "$shots == 1"
    xdotool key Escape
    wait_for_input
    xdotool mousemove_relative 9 9
    wait_for_input
    last_line "$x == 40 && $shots == 1" || fail "Escape did not free the mouse"
    xdotool key Escape
    wait "$PID"
}

test_losing_focus_lets_go_of_keys_and_the_mouse() {
    start_probe_level
    xdotool click 1 keydown w
    eventually last_line "$throttle == 1"
    xdotool windowfocus "$(xdotool search --maxdepth 0 --name '')"
    # X soon repeats the held key to the window under the pointer, so any later line will do.
    eventually awk "$throttle == 1 { held = 1 } held && $throttle == 0 { freed = 1 } END { exit !freed }" out
    xdotool keyup w mousemove_relative 9 9
    wait_for_input
    last_line "$x == 0" || fail "the mouse is still taken"
}

test_pause_holds_the_world_and_a_step_is_one_tick() {
    start_probe_level
    xdotool key F6
    wait_for_input
    local held
    held=$(field 2)
    wait_for_input
    last_line "$tick == $held" || fail "the world moved in a pause"
    xdotool key F7 F7 F7
    wait_for_input
    last_line "$tick == $held + 3" || fail "three steps were not three ticks"
    xdotool key F6
    eventually last_line "$tick > $held + 20"
}

# No frame takes less than 4 ms of real time, so only slow motion can give a dt under 2 ms.
test_slow_motion_slows_the_clock_of_ticks_and_cameras() {
    start_probe_level
    xdotool key F8 F8
    eventually last_line "$dt < 0.002"
    xdotool key F8
    wait_for_input
    last_line "$dt >= 0.002" || fail "it did not come back to real time"
}

test_a_key_that_the_level_binds_is_the_levels_and_not_a_shortcut() {
    OWN_KEY=f6 start_probe_level
    xdotool key F6
    eventually last_line "$shots == 1"
    eventually last_line "$tick > $(field 2) + 20"
}

test_a_restart_begins_again_and_a_failed_one_loses_nothing() {
    start_probe_level
    xdotool keydown w key F6 F7 F7
    wait_for_input
    xdotool key F5
    eventually last_line "$tick == 0 && $wheel == 0 && $throttle == 1"
    xdotool keyup w key F7
    eventually last_line "$tick == 1"
    rm probe.lua
    xdotool key F5
    eventually grep -q probe.lua err
    xdotool key F7
    eventually last_line "$tick == 2"
}

# has_title NAME: whether the window's title shows that level.
has_title() {
    [ "$(xdotool getwindowname "$WINDOW")" = "$1 - Nadir" ]
}

test_the_picker_opens_a_level_and_can_be_gone_back_to() {
    start --size 640x400
    eventually xdotool search --name '^Levels' >/dev/null
    WINDOW=$(xdotool search --name '^Levels')
    eventually highlights 1
    xdotool windowfocus --sync "$WINDOW" key Up
    eventually highlights 8
    xdotool key Return
    eventually has_title Playground
    xdotool key F4
    eventually has_title Levels
    xdotool key Return
    eventually has_title Crates
    xdotool key Escape
    wait "$PID" || fail "it did not end with status 0"
}

# highlights N: whether the Nth of the eight rows that the picker has in view is yellow.
highlights() {
    import -window "$WINDOW" row.png &&
        [ "$(convert row.png -crop "20x10+570+$((67 + 33 * $1))" -fx 'r - b > 0.3' -format '%[fx:mean == 1]' info:)" = 1 ]
}

# expect_screenshot NUMBER SIZE: presses F12, which must save a picture of that number and size.
expect_screenshot() {
    wait_for_input
    xdotool key F12
    eventually grep -q "saved screenshot-$1.png" err
    [ "$(identify -format %wx%h "screenshot-$1.png")" = "$2" ] || fail "picture $1 is not $2"
}

test_screenshots_follow_the_size_of_the_window_and_overwrite_nothing() {
    echo mine >screenshot-002.png
    start_probe_level
    expect_screenshot 001 320x200
    xdotool windowsize --sync "$WINDOW" 501 333
    expect_screenshot 003 501x333
    holds screenshot-002.png mine
    xdotool key F11
    expect_screenshot 004 1280x720
    xdotool windowfocus --sync "$WINDOW" key F11 mousemove --window "$WINDOW" 100 100
    expect_screenshot 005 501x333
}

run_tests
