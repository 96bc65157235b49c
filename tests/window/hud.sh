#!/usr/bin/env bash
# Tests the pixels of a HUD and of a split screen.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/support.sh"

RED='r > 0.9 && g < 0.1 && b < 0.1' GREEN='r < 0.1 && g > 0.9 && b < 0.1'
BLUE='r < 0.1 && g < 0.1 && b > 0.9' BLACK='r + g + b < 0.1'

# write_hud CODE: writes a level whose `draw` blacks out the screen, and then runs the code.
write_hud() {
    cat >level.lua <<END
local nadir = require "nadir"
return { build = type, draw = function(_, _, draw) draw:rect { color = "#000000" } $1 end }
END
}

# shoot CODE [ARGUMENT...]: draws such a level into shot.png, which is 400 by 200.
shoot() {
    write_hud "$1"
    nadir 0 run level.lua --seconds 0 --size 400x200 --screenshot shot.png "${@:2}"
}

# ink: prints the box round all that is not black, as WIDTHxHEIGHT+X+Y.
ink() {
    convert shot.png -bordercolor black -border 1 -threshold 50% -trim -format '%wx%h+%[fx:page.x-1]+%[fx:page.y-1]' info:
}

test_a_rectangle_goes_by_its_anchor_at_any_scale() {
    local fields expected
    while read -r expected fields; do
        shoot "draw:rect { width = 40, height = 20, $fields }"
        [ "$(ink)" = "$expected" ] || fail "$fields: expected $expected, got $(ink)"
    done <<'END'
40x20+180+90 anchor = "center"
40x20+350+170 anchor = "bottom_right", margin = 10
40x20+60+40 anchor = "right", x = 100, y = 50
END
    shoot 'draw:rect { width = 40, height = 20, anchor = "bottom" }' --ui-scale 2
    [ "$(ink)" = 80x40+160+160 ] || fail "at twice the scale: $(ink)"
}

test_alpha_blends_and_corners_are_round() {
    shoot 'draw:rect { width = 100, color = "#0000ff" } draw:rect { width = 200, color = { 1, 0, 0, 0.25 } }
      draw:rect { x = 250, y = 50, width = 100, height = 100, radius = 50 }'
    pixel shot.png 50 50 'abs(r - 0.25) < 0.01 && abs(b - 0.75) < 0.01' || fail "wrong blend"
    share 100x100+250+50 g '> 0.78 && mean < 0.79' || fail "a circle does not fill pi / 4 of its square"
}

# An H is symmetric. The font's capitals are 1493 units high, of 2384 from ascender to descender.
test_a_title_is_centred_has_its_size_and_is_sharp() {
    local width height x
    shoot 'draw:text("HH", { anchor = "center", size = 160 })'
    IFS='x+' read -r width height x _ <<<"$(ink)"
    ((height >= 99 && height <= 101)) || fail "it is $height high, and not 100"
    ((2 * x + width >= 398 && 2 * x + width <= 402)) || fail "it is off centre: $(ink)"
    share 400x1+0+70 'g > 0.05 && g < 0.95' '<= 8 / 400' || fail "its eight edges are blurred"
}

test_more_large_text_than_the_atlas_holds_is_all_drawn() {
    shoot 'for size = 400, 500 do draw:text("█", { size = size, color = "#000000" }) end
      draw:text("█", { size = 501, y = -50, color = "#ff0000" })'
    share 100x100+50+50 "$RED" '== 1' || fail "the last glyph is missing"
}

test_an_image_is_upright_tinted_and_clear_where_its_file_is() {
    convert -size 20x10 xc:red xc:'#00ff0000' -append PNG32:a.png
    convert -size 16x16 xc:white a.jpg
    shoot 'draw:rect { color = "#0000ff", width = 200 } draw:image(nadir.load_image "a.png", { width = 200 })
      draw:image(nadir.load_image "a.jpg", { anchor = "top_right", color = "#00ff00" })'
    share 200x90+0+0 "$RED" '== 1' || fail "the top is not red"
    share 200x90+0+110 "$BLUE" '== 1' || fail "the clear half hides what is under it"
    share 200x200+0+0 'g > 0.02' '== 0' || fail "the clear pixels' colour bleeds"
    share 200x200+200+0 "$GREEN" '> 0.0063 && mean < 0.0065' || fail "the JPEG is not 16 by 16"
}

test_a_saved_image_is_shown_and_a_damaged_one_is_named() {
    convert -size 8x8 xc:red a.png
    write_hud 'draw:image(nadir.load_image "a.png", { width = 200 })'
    start run level.lua --size 400x300
    focus
    eventually shows 20x20+20+80 "$RED" '== 1'
    convert -size 8x8 xc:blue b.png && mv b.png a.png
    eventually shows 20x20+20+80 "$BLUE" '== 1'
    convert -size 64x64 xc: +noise random PNG24:- | head -c 2000 >b.png && mv b.png a.png
    eventually shows 20x20+20+80 'r > 0.9 && g < 0.1 && b > 0.9' '== 1'
    shows 4x4+394+294 'r > 0.4 && g < 0.2' '== 1' || fail "there is no alert"
}

# write_split COUNT: each player's camera faces a ball of their own colour, and each HUD has a white
# corner.
write_split() {
    cat >level.lua <<END
local nadir = require "nadir"
return {
  split_screen = true,
  camera = nadir.camera { update = function(self, ball)
    self.position, self.rotation = ball.position + { 0, 0, 4 }, nadir.quat.identity
  end },
  build = function(world, state)
    state.players = {}
    for i = 1, $1 do
      local color = ({ "#ff0000", "#00ff00", "#0000ff", "#ffff00" })[i]
      state.players[i] = world:body { shape = nadir.sphere(1), position = { 99 * i, 0, 0 }, color = color, gravity_scale = 0 }
    end
  end,
  draw = function(_, _, draw) draw:rect { anchor = "bottom_right", width = 10 * draw.player, height = 10 } end,
  draw_screen = function(_, _, draw) draw:rect { anchor = "center", width = 8, height = 8, color = "#ff00ff" } end,
  step = function(_, state) print(state.players[1].position.x, state.players[2].position.x) end,
}
END
}

test_each_player_has_a_camera_and_a_hud() {
    local white='r + g + b > 2.99'
    write_split 4
    nadir 0 run level.lua --seconds 0 --size 400x200 --screenshot shot.png
    share 8x8+96+46 'r > 2 * g' '== 1' || fail "player 1 does not see red"
    share 8x8+296+46 'g > 2 * r' '== 1' || fail "player 2 does not see green"
    share 8x8+96+146 'b > 2 * r' '== 1' || fail "player 3 does not see blue"
    share 8x8+296+146 'r > 2 * b && g > 2 * b' '== 1' || fail "player 4 does not see yellow"
    share 100x1+300+95 "$white" '== 0.2' || fail "player 2's HUD is wrong"
    share 100x1+300+195 "$white" '== 0.4' || fail "player 4's HUD is wrong"
    share 8x8+196+96 'r > 0.9 && g < 0.1' '== 1' || fail "draw_screen is not on top"
    write_split 3
    nadir 0 run level.lua --seconds 0 --size 400x200 --screenshot shot.png
    share 190x90+210+110 "$BLACK" '== 1' || fail "the fourth quarter is not empty"
}

test_in_a_window_a_drag_moves_the_body_in_that_viewport() {
    write_split 2
    start run level.lua --size 400x400
    focus
    eventually shows 8x8+196+296 'g > 2 * r' '== 1'
    xdotool mousemove --window "$WINDOW" 200 300 mousedown 1 mousemove --window "$WINDOW" 230 300
    # shellcheck disable=SC2016 # These name awk fields.
    eventually last_line '$1 == 99 && $2 > 198.2'
    xdotool mouseup 1
}

run_tests
