#!/usr/bin/env bash
# The LÖVE example, in a window.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/../window/support.sh"

export NADIR_LIBRARY=${NADIR%/*}/libnadir-play.so.1

# The hover car is the only red thing, until its class is edited.
test_it_draws_and_drives_a_shipped_class_and_reloads_it_on_save() {
    cp -r "$ROOT/scripts" scripts
    cat >level.lua <<'END'
local nadir = require "nadir"
return {
  camera = "cameras.chase",
  build = function(world, state)
    world:body { type = "static", shape = nadir.box(900, 1, 900), color = "#00c000" }
    state.player = world:spawn("vehicles.hover_car", { position = { 0, 2, 0 }, player = true })
  end,
  step = function(_, state)
    state.drove = state.drove or state.player.position.z < -5 and not print "drove"
  end,
}
END
    HOME=$PWD XDG_DATA_HOME=$PWD love "$ROOT/bindings/luajit/examples/love" level.lua scripts >out 2>err &
    trap 'kill -9 $!' EXIT
    eventually xdotool search --onlyvisible --name '^Nadir in' >/dev/null
    WINDOW=$(xdotool search --onlyvisible --name '^Nadir in')
    eventually shows 800x100+0+500 'g > 0.5 && r < 0.1' '> 0.8'
    shows 800x40+0+50 'b > 0.8' '> 0.9' || fail "the sky is not at the top"
    shows 200x200+300+250 'r > 2 * g && r > 2 * b' '> 0.02' || fail "the car is not drawn"
    xdotool windowfocus --sync "$WINDOW" keydown w
    eventually grep -q drove out
    xdotool keyup w

    local class=scripts/vehicles/hover_car.lua
    echo 'oops(' >>$class
    eventually grep -q 'hover_car.lua:[0-9]' out
    sed -E '$d; s/color = "#[0-9a-f]+"/color = "#ff00ff"/' -i $class
    eventually shows 200x200+300+250 'r > 0.5 && b > 0.5 && g < 0.1' '> 0.02'
}

run_tests
