#!/usr/bin/env bash
# Tests pausing, changing level, the picker and closing the window, with real key presses.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/support.sh"

# shellcheck disable=SC2016 # These name the awk fields of the levels' output.
title='$1' tick='$2' paused='$3' coins='$4' held='$5' dt='$6'

# write_level NAME NEXT: writes a level that prints the fields above in each frame. Escape pauses
# it, N takes a coin to the level NEXT, S slows it down, and Q quits.
write_level() {
    mkdir -p levels
    cat >"levels/$1.lua" <<END
-- The level called $1. It is for a test.
local nadir = require "nadir"
local state_now
return {
  title = "$1",
  actions = { pause = "escape", next = "n", slow = "s", quit = "q" },
  camera = nadir.camera { update = function(self, _, dt, input)
    input:motion "look_x"
    print("$1", self.world.tick, self.world.paused, state_now.coins, input:value "pause", dt)
  end },
  build = function(world, state)
    state.player = world:body { shape = nadir.sphere(1), velocity = { state.coins or 0, 0, 0 } }
    state_now, state.coins = state, state.coins or 0
  end,
  step = function(world, state, _, input)
    if input:pressed "pause" then world.paused = not world.paused end
    if input:pressed "next" then nadir.load_level("$2", { coins = state.coins + 1 }) end
    if input:pressed "slow" then world.time_scale = 0.01 end
    if input:pressed "quit" then nadir.quit() end
  end,
}
END
}

start_levels() {
    write_level one two
    write_level two one
    start run one --size 320x200 "$@"
    focus
    eventually last_line "$tick > 10"
}

has_title() {
    [ "$(xdotool getwindowname "$WINDOW")" = "$1 - Nadir" ]
}

# has_lines N: whether the output has more than N lines.
has_lines() {
    [ "$(wc -l <out)" -gt "$1" ]
}

wait_for_frames() {
    eventually has_lines $(($(wc -l <out) + 12))
}

test_a_level_that_binds_escape_gets_it_even_with_the_mouse_captured() {
    start_levels
    xdotool click 1 keydown Escape
    eventually last_line "$paused == \"true\" && $held == 1"
    local stopped_at
    stopped_at=$(tail -n 1 out | cut -f 2)
    xdotool keyup Escape
    eventually last_line "$held == 0"
    xdotool key grave Escape # This one closes the console.
    wait_for_frames
    last_line "$paused == \"true\" && $tick == $stopped_at" || fail "the pause did not hold"
    xdotool key Escape
    eventually last_line "$tick > $stopped_at"
    xdotool key q
    wait "$PID" || fail "quitting did not end with status 0"
}

test_the_time_scale_slows_the_ticks_and_the_camera() {
    start_levels
    xdotool key s
    # A frame counts for at most 0.25 s, which at this scale is 0.15 of a tick.
    eventually last_line "$dt <= 0.0025"
    wait_for_frames
    tail -n 12 out | awk "NR == 1 { first = $tick } END { exit $tick - first > 2 }" || fail "it ran too fast"
}

test_the_window_follows_a_change_of_level_and_a_rewind_across_it() {
    start_levels --record a.rec --hash
    xdotool key F3 n
    eventually has_title two
    eventually last_line "$title == \"two\" && $coins == 1 && $tick > 5"
    xdotool keydown BackSpace
    eventually has_title one
    xdotool keyup BackSpace
    wait_for_frames
    xdotool key Return
    eventually last_line "$title == \"two\" && $tick > 30"

    # F5 keeps the coin, and reads the file even where a reload would refuse it.
    sed -i 's/title = "two"/title = "edited", world = { rate = 100 }/' levels/two.lua
    eventually grep -q "rate is fixed" err
    xdotool key F5
    eventually has_title edited
    wait_for_frames
    last_line "$coins == 1" || fail "F5 lost the state"
    xdotool key F10
    eventually grep -q "saved played-001.lua" err
    xdotool key q
    wait "$PID" || fail "it did not end well"
    tail -n 1 out >expected
    nadir 0 replay a.rec --headless --hash
    cmp out expected || fail "the replay ends elsewhere"
    holds played-001.lua 'restart = true'
    holds played-001.lua 'velocity, \{ 1.000, '
    nadir 0 test played-001.lua
}

test_closing_the_window_finishes_the_scenario() {
    # Run a second time, as the export does, this level takes seconds over its first ticks.
    cat >slow.lua <<'END'
local is_rerun = io.open "started"
io.open("started", "w"):close()
return { build = function() end, step = function(world)
  print(world.tick)
  local start = os.clock()
  while is_rerun and os.getenv "SLOW" and world.tick < 20 and os.clock() < start + 0.1 do end
end }
END
    SLOW=1 start run slow.lua --size 320x200 --trusted
    focus
    # shellcheck disable=SC2016 # This is an awk field.
    eventually last_line '$1 > 20'
    xdotool key --delay 0 F10 Escape
    wait "$PID" || fail "it did not end well"
    holds err "finishing the scenario"
    nadir 0 test played-001.lua
}

test_the_picker_lists_the_projects_levels_first() {
    write_level crates crates
    start --size 640x400
    focus
    xdotool key Return
    eventually has_title crates
    xdotool key F4
    eventually has_title Levels
    xdotool key Down Return
    eventually has_title Crates # The first shipped level has the same name.
}

run_tests
