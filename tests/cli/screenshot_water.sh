#!/usr/bin/env bash
# Checks how water is drawn, through screenshots.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# Takes a picture of white ground, straight down from a height. `$3` is Lua that adds the water.
# From 10 m, a metre on the ground is 10 pixels.
shoot() {
    cat >level.lua <<END
local nadir = require "nadir"
return {
  camera = nadir.camera { update = function(self)
    self.position, self.fov_deg = nadir.vec3(0, $2, 0), 90
    self.rotation = nadir.quat.look({ 0, -1, 0 }, { 0, 0, -1 })
  end },
  build = function(world)
    world:body { type = "static", shape = nadir.box(60, 1, 60), position = { 0, -0.5, 0 }, color = "#ffffff" }
    $3
  end,
}
END
    nadir 0 run level.lua --screenshot "$1" --seconds 0 --size 200x200
}

POND='world:water { volume = nadir.box(8, 2, 8), color = "#0000ff" }'

test_water_tints_what_is_under_it_and_only_once() {
    shoot one.png 10 "$POND"
    pixel one.png 115 115 'b > r + 0.3 && r > 0.2' || fail "the ground does not show through blue water"
    pixel one.png 175 115 'b < r + 0.1' || fail "the ground beside the water is tinted"
    shoot two.png 10 "$POND $POND"
    cmp one.png two.png || fail "two waters in one place look different from one"
}

test_a_camera_under_water_sees_a_haze() {
    shoot shot.png 0.8 "$POND"
    pixel shot.png 115 115 'b > r + 0.1 && r > 0.2' || fail "no haze"
}

# The waves have a crest at x = 0 and troughs at x = -4 and 4. The plate is at the mean level.
test_crests_cover_what_troughs_leave_dry() {
    shoot shot.png 10 'world:body { type = "static", shape = nadir.box(20, 2, 20), color = "#ffffff" }
    world:water { volume = nadir.box(16, 2, 16), color = "#0000ff", wave_height = 1, wave_length = 8, wave_chop = 0 }'
    pixel shot.png 104 115 'b > r + 0.2' || fail "no water at the crest"
    pixel shot.png 141 115 'b < r + 0.1' || fail "water in the trough"
}

run_tests
