#!/usr/bin/env bash
# Each command and flag of 0.1.0 that needs a graphics driver has its documented effect.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/../../../window/support.sh"

PROJECT=$(realpath "$(dirname "$0")/../project")

has_size() {
    [ "$(identify -format %wx%h "$1")" = "$2" ] || fail "$1 is not $2"
}

red_pixels() {
    convert "$1" -fuzz 20% -fill black +opaque red -fill white -opaque red -format '%[fx:round(mean*w*h)]' info:
}

test_screenshot_frames_and_size() {
    cp -r "$PROJECT/." .
    nadir 0 run yard --seconds 0.05 --frames frames --size 96x64 --record a.rec
    [ "$(echo frames/*)" = "frames/000001.png frames/000002.png frames/000003.png" ] || fail "wrong frames"
    has_size frames/000003.png 96x64
    nadir 0 replay a.rec --screenshot shot.png
    has_size shot.png 1280x720
}

test_ui_scale_and_shaders() {
    echo 'return { build = function() end, draw = function(_, _, draw) draw:text("MMM", "#ff0000") end }' >level.lua
    nadir 0 run level.lua --seconds 0 --size 320x160 --screenshot small.png --ui-scale 1
    cp -r "$ROOT/shaders" own
    nadir 0 run level.lua --seconds 0 --size 320x160 --screenshot large.png --ui-scale 4 --shaders own
    (($(red_pixels large.png) > 4 * $(red_pixels small.png))) || fail "the text did not grow"
    echo "not GLSL" | tee own/* >out
    nadir 1 run level.lua --seconds 0 --size 320x160 --screenshot broken.png --shaders own
}

test_run_and_show_open_a_window() {
    echo 'return { title = "Mine", build = function() end }' >level.lua
    start run level.lua --size 160x120
    eventually xdotool search --name '^Mine' >/dev/null
    kill "$PID" && wait "$PID"
    echo 'local t = require "nadir.test"
t.scenario("Shown", function(world) world:step() t.ok(print "it ran" == nil) end)' >a.lua
    start test a.lua --show Shown --size 160x120 --ui-scale 1
    eventually xdotool search --name '^Shown' >/dev/null
    eventually grep -q 'it ran' out
}

test_nadir_alone_opens_a_window() {
    start
    eventually xdotool search --name 'Nadir$' >/dev/null
}

run_tests
