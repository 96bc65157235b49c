#!/usr/bin/env bash
# Tests the debug views, the profiler, the free camera, and inspecting and dragging bodies.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/support.sh"

# shellcheck disable=SC2016 # These name the awk fields of the level's output.
x='$1' throttle='$2' tick='$3'

# start_level [ARGUMENT...]: starts a level that has something for each debug view to show. The camera
# looks along -z from 10 m away with a 90 degree field of view, so at z = 0 a metre is 24 pixels.
start_level() {
    cat >level.lua <<'END'
local nadir = require "nadir"
return {
  sky = "stars",
  camera = { mode = "static", position = { 0, 0, 10 }, pivot = { 0, 0, 0 }, fov_deg = 90 },
  draw = type,
  build = function(world, state)
    local function add(fields) fields.color = "#404040" return world:body(fields) end
    add { type = "static", shape = nadir.box(20, 1, 2), position = { 0, -4.5, 0 } }
    add { shape = nadir.box(1, 1, 1), position = { -6, -3.5, 0 } }
    state.box = add { shape = nadir.box(2, 2, 2), gravity_scale = 0 }
    world:character { position = { -3, -4, 0 }, color = "#404040" }
    add { shape = nadir.box(2, 0.2, 1), position = { 4, -3, 0 } }:hover { thrusters = { { at = { -1, 0, 0 } }, { at = { 1, 0, 0 } } } }
    world:joint { type = "ball", a = add { shape = nadir.sphere(0.2), position = { -6, 1, 0 } }, anchor = { -6, 3, 0 } }
    world:field { kind = "uniform", volume = nadir.box(3, 3, 3), position = { 6, 3, 0 } }
  end,
  step = function(world, state, _, input) print(state.box.position.x, input:value "throttle", world.tick) end,
}
END
    start run level.lua --size 640x480 "$@"
    focus
    eventually last_line "$tick > 60"
}

test_each_debug_view_comes_and_goes_with_its_key() {
    start_level
    local number region color
    while read -r number region color; do
        shows "$region" "$color" '== 0' || fail "view $number is there before its key"
        xdotool key "alt+$number"
        eventually shows "$region" "$color" '> 0'
        xdotool key "alt+$number"
        eventually shows "$region" "$color" '== 0'
    done <<'END'
1 40x60+500+320 g > 0.7 && r < 0.3
2 50x30+150+320 r > 0.9 && g < 0.3
3 50x40+150+305 b > 0.9 && r < 0.3
4 40x60+228+285 g > 0.8 && r < 0.3
5 70x24+380+316 g > 0.9 && r < 0.3
6 110x110+410+110 r > 0.9 && g > 0.7 && b < 0.4
7 8x30+172+180 r > 0.9 && b > 0.9 && g < 0.4
END
}

test_the_command_that_a_failure_prints_shows_its_scenario() {
    cat >a.lua <<'END'
local t, nadir = require "nadir.test", require "nadir"
t.scenario("it's red", function(world)
  world:body { shape = nadir.sphere(5), gravity_scale = 0, color = "#ff0000" }
  world:run(0.5)
  t.equal(world.tick, 0)
end)
END
    nadir 1 test a.lua
    local command
    command=$(sed -n 's/.*watch it: nadir //p' out)
    eval "start $command --size 320x240"
    focus
    eventually grep -q 'a.lua:5: expected 0, got 30' out
    eventually shows 10x10+155+100 'r > 2 * g' '== 1'
    eventually shows 4x4+314+234 'r > 0.4 && g < 0.2' '== 1'
    xdotool key Escape
    wait "$PID"
    [ $? = 1 ] || fail "it did not end with status 1"
}

test_f3_shows_the_profiler_and_f1_shows_the_keys() {
    start_level
    xdotool key F3
    eventually shows 150x22+325+31 'r > 0.8 && b < 0.4' '> 0.01'  # The heading.
    eventually shows 150x22+380+300 'r > 0.8 && b < 0.4' '> 0.01' # The level's `step` function.
    xdotool key F3 F1
    eventually shows 150x22+10+75 'r > 0.8 && b < 0.4' '> 0.01'
    xdotool key Escape
    eventually shows 150x22+10+75 'r > 0.8 && b < 0.4' '== 0'
}

test_the_free_camera_takes_the_keys_and_gives_them_back() {
    start_level
    local middle=(6x6+326+246 'g > 0.1')
    shows "${middle[@]}" '== 1' || fail "the box is not in the middle"
    xdotool key F9 keydown s keydown d
    eventually shows "${middle[@]}" '< 0.5'
    xdotool keyup s keyup d key F9
    eventually shows "${middle[@]}" '== 1'
    awk "$throttle != 0 { exit 1 }" out || fail "the level saw its keys"
    xdotool key F9 mousemove --window "$WINDOW" 100 100 mousedown 3 mousemove --window "$WINDOW" 200 100 mouseup 3
    eventually shows "${middle[@]}" '< 0.5'
    shows 6x6+230+237 'g > 0.1' '== 1' || fail "a drag of 100 pixels did not turn it by 20 degrees"
}

# The box's face is 9 m away, where 80 pixels are 3 m.
test_a_click_inspects_a_body_and_a_drag_moves_it_and_is_recorded() {
    start_level --record a.rec --hash
    local heading=(100x22+20+290 'r > 0.8 && b < 0.4')
    xdotool mousemove --window "$WINDOW" 320 240 mousedown 1
    eventually shows "${heading[@]}" '> 0.01'
    xdotool mousemove --window "$WINDOW" 400 240
    eventually last_line "($x - 3) ^ 2 < 1e-6"
    xdotool mouseup 1 mousemove --window "$WINDOW" 600 100 click 1
    eventually shows "${heading[@]}" '== 0'
    xdotool key Escape
    wait "$PID"
    mv out expected
    nadir 0 replay a.rec --headless --hash
    cmp out expected || fail "the drag was not replayed"
}

test_the_views_of_wheels_and_fluids_draw_their_forces() {
    cat >level.lua <<'END'
local nadir = require "nadir"
return {
  camera = { mode = "static", position = { 0, 3, 12 }, pivot = { 0, 1, 0 } },
  sky = "stars",
  build = function(world)
    world:body { type = "static", shape = nadir.box(8, 1, 8), position = { -5, -0.5, 0 }, color = "#404040" }
    world:spawn("vehicles.car", { position = { -4, 0.6, 0 } })
    world:water { volume = nadir.box(4, 2, 4), position = { 4, -1, 0 }, color = "#202020" }
    world:body { shape = nadir.box(1, 1, 1), density = 500, position = { 4, 0, 0 }, color = "#404040" }
  end,
  step = function(world) print(world.tick) end,
}
END
    start run level.lua --size 640x480
    focus
    eventually last_line "\$1 > 60"
    local number region blue='b > 0.9 && g > 0.7 && r < 0.3'
    while read -r number region; do
        shows "$region" "$blue" '== 0' || fail "view $number is there before its key"
        xdotool key "alt+$number"
        eventually shows "$region" "$blue" '> 0'
    done <<'END'
8 300x300+0+100
9 300x300+340+100
END
}

run_tests
