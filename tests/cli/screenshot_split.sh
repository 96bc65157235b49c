#!/usr/bin/env bash
# Checks that each viewport of a split screen has its own camera, shadows, water and overlay.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# shoot COUNT LAYOUT SIZE: each player is a slab of its own colour, 4 m above white ground and 1 km
# from the next. Its camera looks straight down from 10 m with a field of view of 90 degrees, so in a
# viewport that is 200 pixels high, a metre of ground is 10 pixels.
shoot() {
    cat >level.lua <<END
local nadir = require "nadir"
local COLORS = { "#ff0000", "#00ff00", "#0000ff", "#ffff00" }
return {
  split_screen = "$2",
  camera = nadir.camera { update = function(self, target)
    self.position, self.fov_deg = target.position + { 0, 6, 0 }, 90
    self.rotation = nadir.quat.look({ 0, -1, 0 }, { 0, 0, -1 })
  end },
  build = function(world, state)
    state.players = {}
    for i = 1, $1 do
      local function add(shape, y, color)
        return world:body { type = "static", shape = shape, position = { 1000 * i, y, 0 }, color = color }
      end
      add(nadir.box(60, 1, 60), -0.5, "#ffffff")
      state.players[i] = add(nadir.box(2, 0.1, 2), 4, COLORS[i])
    end
    world:water { volume = nadir.box(3, 2, 3), position = { 1994, 0, 6 }, color = "#0000ff" }
  end,
  draw = function(_, _, draw)
    draw:rect { anchor = "bottom_right", width = 20, height = 20, color = COLORS[draw.player] }
  end,
  draw_screen = function(_, state, draw)
    draw:rect { anchor = "center", width = 20, height = 20, color = "#ff00ff" }
    for _, player in ipairs(state.players) do
      draw:label("MM", player.position + { -3, 0, -2 }, "#ff00ff")
    end
  end,
}
END
    nadir 0 run level.lua --screenshot shot.png --seconds 0.1 --size "$3"
}

IS_COLOR=('' 'r > 0.7 && g + b < 0.4' 'g > 0.7 && r + b < 0.4' 'b > 0.7 && r + g < 0.4' 'r + g > 1.4 && b < 0.2')

# check_viewport PLAYER X Y HALF_WIDTH: X and Y are the viewport's centre. The sun is toward
# (-0.55, 0.72, 0.423), so the slab's shadow is centred 3.06 m to the right and 2.35 m up.
check_viewport() {
    pixel shot.png $(($2 + 5)) $(($3 + 5)) "${IS_COLOR[$1]}" || fail "player $1 is not in its viewport"
    pixel shot.png $(($2 + 35)) $(($3 - 25)) 'r < 0.65' || fail "player $1 has no shadow"
    pixel shot.png $(($2 - 35)) $(($3 + 25)) 'r > 0.85' || fail "player $1's ground is dark"
    pixel shot.png $(($2 + $4 - 15)) $(($3 + 85)) "${IS_COLOR[$1]}" || fail "player $1 has no HUD"
    share "40x30+$(($2 - 70))+$(($3 - 63))" 'r - g > 0.5' '> 0.03' || fail "player $1 sees no label"
}

test_four_players_have_a_quarter_each() {
    shoot 4 rows 400x400
    check_viewport 1 100 100 100
    check_viewport 2 300 100 100
    check_viewport 3 100 300 100
    check_viewport 4 300 300 100
    pixel shot.png 235 165 'b > r + 0.3 && r > 0.2' || fail "player 2's ground does not show through its water"
    pixel shot.png 35 165 'b < r + 0.1' || fail "player 1 sees player 2's water"
    pixel shot.png 205 205 'r + b > 1.9 && g < 0.1' || fail "nothing is drawn over the whole screen"
}

test_three_players_leave_a_black_quarter() {
    shoot 3 rows 400x400
    check_viewport 3 100 300 100
    share 180x180+220+220 'r + g + b == 0' '== 1' || fail "the last quarter is not black"
}

test_two_players_have_rows_or_columns_and_neither_is_stretched() {
    shoot 2 rows 400x400
    check_viewport 1 200 100 200
    check_viewport 2 200 300 200
    shoot 2 columns 400x200
    check_viewport 1 100 100 100
    check_viewport 2 300 100 100
}

run_tests
