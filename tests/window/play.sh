#!/usr/bin/env bash
# Plays shipped levels in a real window, with real key presses, and edits their files during play.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/support.sh"

test_a_car_drives_on_through_good_and_broken_saves() {
    mkdir levels vehicles
    cp "$ROOT/scripts/vehicles/hover_car.lua" vehicles
    sed '$d' "$ROOT/scripts/examples/levels/crates.lua" >levels/crates.lua
    cat >>levels/crates.lua <<'END'
local step = level.step
function level.step(world, state, dt, input)
  step(world, state, dt, input)
  local car = state.player
  state.resets = (state.resets or 0) + (input:pressed "reset" and 1 or 0)
  print(("%.3f %.3f %.3f %d %d"):format(car.position.z, car.velocity:length(), car.forward.x, state.resets, world.tick))
end
return level
END
    # shellcheck disable=SC2016 # These name the awk fields of the level's output.
    local z='$1' speed='$2' heading='$3' resets='$4' tick='$5'
    start run levels/crates.lua
    eventually last_line "$z > 25 && $z < 27"
    xdotool mousemove 600 300
    eventually screen_pixel 650 510 'r > 2 * g'

    xdotool keydown s
    eventually last_line "$z > 28"
    xdotool keyup s keydown space
    eventually last_line "$speed < 0.02"
    local parked
    parked=$(tail -n 1 out | cut -d ' ' -f 1)

    sed -i 's/#e5432e/#2040ff/' vehicles/hover_car.lua
    eventually screen_pixel 650 510 'b > 2 * r'
    sed -i 's/#7f9c68/#ff00ff/' levels/crates.lua
    eventually screen_pixel 300 690 'r > 2 * g && b > 2 * g'
    last_line "($z - $parked) ^ 2 < 0.04" || fail "a reload moved the car"

    echo 'end' >>vehicles/hover_car.lua
    eventually screen_pixel 1270 714 'r > 0.4 && g < 0.15 && b < 0.2'
    holds err 'hover_car.lua:[0-9]+: .* expected'
    xdotool keyup space keydown d
    eventually last_line "$heading > 0.3"
    xdotool keyup d
    sed -i '$d' vehicles/hover_car.lua
    eventually screen_pixel 1270 714 'b > 0.5'

    xdotool key --delay 0 r
    eventually last_line "$resets == 1 && $z < 26.1"
    eventually last_line "$resets == 1 && $tick > $(wc -l <out) + 20"
    xdotool keydown w
    eventually last_line "$z < 20"
    xdotool keyup w key Escape
    wait "$PID" || fail "Escape did not end play with status 0"
}

test_the_keys_walk_jump_and_turn_a_character_in_the_gym() {
    cat >gym.lua <<'END'
local level = require "gym.level" {}
local step = level.step
function level.step(world, state, dt, input)
  step(world, state, dt, input)
  local player = state.player
  player.color = "#1040ff" -- Nothing else in the gym is blue.
  print(("%.3f %.3f %.3f %s"):format(player.position.y, player.position.z, player.forward.x, player.model))
end
return level
END
    # shellcheck disable=SC2016 # These name the awk fields of the level's output.
    local y='$1' z='$2' heading='$3' model='$4'
    start run gym.lua
    eventually last_line "$z == 8"
    xdotool mousemove 600 300
    eventually screen_pixel 640 418 'b > 2 * r'
    xdotool key 3 keydown w
    eventually last_line "$z == 0.35 && $model == \"kinematic\""
    xdotool keydown space
    eventually last_line "$y > 1.4 && $z < -0.5"
    xdotool keyup space keyup w key v keydown Right
    eventually last_line "$heading > 0.5"
    xdotool keyup Right
    screen_pixel 640 418 'b < 2 * r' || fail "the first-person camera sees its own body"
    xdotool key Escape
    wait "$PID"
}

test_a_window_gives_the_same_hash_as_a_headless_run() {
    nadir 0 run crates --headless --seconds 1 --hash
    mv out expected
    nadir 0 run crates --seconds 1 --hash
    cmp out expected
}

run_tests
