#!/usr/bin/env bash
# Tests rewinding, the ghost, the sliders, the console and recordings, with real key presses.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/support.sh"

# shellcheck disable=SC2016 # These name the awk fields of the level's output.
y='$1' tick='$2' height='$3' note='$4'

# start_gym [ARGUMENT...]: starts the gym, changed to print the fields above in each frame.
start_gym() {
    cat >level.lua <<'END'
local nadir = require "nadir"
local level = require "gym.level" { jump_height = nadir.tune("jump_height", 1.5, { min = 1, max = 3 }) }
function level.draw(world, state)
  print(state.player.position.y, world.tick, state.player.metrics.jump_height, state.note)
end
return level
END
    start run level.lua --size 480x360 "$@"
    focus
    eventually last_line "$tick > 20"
}

# field N: prints field N of the last line of output.
field() {
    tail -n 1 out | cut -f "$1"
}

wait_for_frames() {
    local lines
    lines=$(wc -l <out)
    eventually has_lines $((lines + 12))
}

# has_lines N: whether the output has more than N lines.
has_lines() {
    [ "$(wc -l <out)" -gt "$1" ]
}

# Jumps, and waits for the landing.
jump() {
    xdotool keydown space
    eventually last_line "$y > 0.5"
    eventually last_line "$y < 0.01"
    xdotool keyup space
}

# rewind_to TICK: holds Backspace until play is at or before that tick.
rewind_to() {
    xdotool keydown BackSpace
    eventually last_line "$tick <= $1"
    xdotool keyup BackSpace
    wait_for_frames
}

test_rewind_tune_see_the_ghost_and_replay_it_all_headless() {
    start_gym --record a.rec --hash --threads 2
    xdotool click 1 mousemove_relative 5 0
    local before last
    before=$(field 2)
    jump
    xdotool key F6
    wait_for_frames
    last=$(field 2)
    xdotool key --delay 0 BackSpace
    eventually last_line "$tick < $last"
    rewind_to "$before"

    # The slider runs from x = 126 to 466. A jump of 1 m peaks at y = 203, 1.5 m at 176 and 2 m at 147.
    local old='r > 0.9 && g < 0.45' new='g > 0.9 && r < 0.3'
    shows 40x14+220+150 "$new" '== 0' || fail "the ghost is too high"
    xdotool key F2 mousemove --window "$WINDOW" 296 55 click 1
    eventually last_line "$height == 2"
    xdotool mousemove --window "$WINDOW" 296 82 click 1 key F2
    eventually grep -q 'saved tuning-001.lua' err
    eventually shows 40x14+220+150 "$new" '> 0'
    sed -i 's/1\.5,/1,/' level.lua
    eventually last_line "$height == 1"
    eventually shows 40x16+220+181 "$old" '> 0'
    run_in_console 'tune jump_height 2'
    eventually last_line "$height == 2"

    local seen
    seen=$(wc -l <out)
    xdotool key Return
    eventually last_line "$tick > $last + 30"
    tail -n "+$seen" out | awk "$y > top { top = $y } END { exit !(top > 1.6 && top < 2.01) }" ||
        fail "the same input did not give the new jump"
    xdotool key Escape
    wait "$PID" || fail "it did not end well"
    tail -n 1 out >expected
    nadir 0 replay a.rec --headless --hash --threads 1
    cmp out expected || fail "headless, the replay ends elsewhere"
    nadir 0 replay a.rec --size 64x64 --hash
    tail -n 1 out | cmp - expected || fail "in a window, the replay ends elsewhere"
    nadir 0 run level.lua --screenshot shot.png --size 16x16 --seconds 0 --tuning tuning-001.lua
    last_line "$height == 2" || fail "the tuning was not saved"
}

test_taking_over_after_a_rewind_drops_what_came_after() {
    start_gym
    local before last seen
    before=$(field 2)
    jump
    last=$(field 2)
    rewind_to "$before"
    before=$(field 2)
    xdotool keydown shift keydown BackSpace
    eventually last_line "$tick >= $last"
    xdotool keyup BackSpace keyup shift
    rewind_to "$before"
    seen=$(wc -l <out)
    xdotool key F6
    eventually last_line "$tick > $last"
    tail -n "+$seen" out | awk "$y > 0.01 { exit 1 }" || fail "it jumped again"
}

test_a_rewind_that_is_not_exact_says_so_on_screen() {
    cat >level.lua <<'END'
local nadir = require "nadir"
return {
  build = function(world, state) state.ball = world:body { shape = nadir.sphere(1) } end,
  step = function(_, state) state.ball.velocity = { os.clock() % 1, 0, 0 } end,
  draw = function(world) print(0, world.tick) end,
}
END
    start run level.lua --size 480x360
    focus
    eventually last_line "$tick > 60"
    local alert='r > 2 * g && r > 2 * b'
    shows 480x20+0+340 "$alert" '== 0' || fail "there is an alert already"
    rewind_to 40
    eventually grep -q 'not exact.*level.lua:4: os.clock' err
    eventually shows 480x20+0+340 "$alert" '> 0.5'
}

test_the_console_takes_the_keys_and_remembers_its_lines() {
    start_gym
    xdotool key grave
    xdotool type 'state.note = (state.note or 0) + 22'
    xdotool key BackSpace Left
    xdotool type 1
    xdotool key Return
    eventually last_line "$note == 12"
    xdotool key Up Return
    eventually last_line "$note == 24"
    awk "$y > 0.01 { exit 1 }" out || fail "a space in the console was a jump"
    xdotool type 'tele'
    xdotool key Tab
    xdotool type '0 50 0'
    xdotool key Return Escape
    eventually last_line "$y > 10"
}

test_f10_saves_a_scenario_that_passes_and_notices_a_change() {
    mkdir scenarios
    start_gym
    xdotool keydown d
    jump
    run_in_console 'oops('
    sed -i 's/1\.5,/2,/' level.lua
    eventually last_line "$height == 2"
    xdotool keydown space
    eventually last_line "$y > 0.5"
    xdotool key F10 keyup space keyup d
    eventually grep -q 'saved scenarios/played-001.lua' err
    kill "$PID"
    holds scenarios/played-001.lua 'set = .*move_x = 1'
    nadir 0 test scenarios
    sed -i 's/{ jump_height/{ run_speed = 5, jump_height/' level.lua
    nadir 1 test scenarios
    holds out 'position: expected'
}

test_a_draw_that_needs_the_new_step_does_not_lock_a_paused_play() {
    start_gym
    xdotool key F6
    sed -i 's/^return level/function level.step(_, state) state.note = 7 end &/; s/state.note)/state.note + 0)/' level.lua
    eventually grep -q 'level.lua:4' err
    xdotool key F7
    eventually last_line "$note == 7"
}

test_an_error_in_step_is_on_the_screen_until_a_good_save() {
    start_gym
    sed -i 's/^return level/level.step = function() error "oops" end &/' level.lua
    eventually shows 8x8+470+350 'r > 0.4 && g < 0.2' '== 1'
    local stopped
    stopped=$(field 2)
    sed -i 's/error "oops"//' level.lua
    eventually last_line "$tick > $stopped + 5"
    eventually shows 8x8+470+350 'r > 0.4 && g < 0.2' '== 0'
}

# The left end of the rewind bar is pale grey. With no error on the screen, it spans y = 295 to 305.
test_an_error_does_not_cover_the_rewind_bar() {
    start_gym
    xdotool key --delay 0 BackSpace
    local pale='abs(r - 0.667) + abs(g - 0.698) + abs(b - 0.784) < 0.01'
    eventually shows 4x10+25+295 "$pale" '== 1'
    echo 'this is not Lua, and so the save is refused' >>level.lua
    eventually shows 8x8+470+350 'r > 0.4 && g < 0.2' '== 1'
    eventually shows 4x200+25+90 "$pale" '> 0.045'
}

# The plot's line is at y = 389. The present time is at x = 305, and a second is 37 pixels wide.
test_a_rewind_takes_back_only_the_end_of_a_plot() {
    cat >level.lua <<'END'
return {
  build = function() end,
  draw = function(world, _, draw)
    print(0, world.tick)
    draw:plot("flat", 0, { color = "#ff0000" })
  end,
}
END
    start run level.lua --size 480x400
    focus
    eventually last_line "$tick > 300"
    rewind_to 270
    eventually shows 25x10+278+384 'r - g > 0.25' '> 0.1'
    shows 40x10+308+384 'r - g > 0.25' '== 0' || fail "what was undone is still there"
}

run_tests
