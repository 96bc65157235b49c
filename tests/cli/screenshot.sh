#!/usr/bin/env bash
# Checks the renderer through screenshots and frame sequences, which are drawn with no display.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# The camera looks straight down from 10 m with a field of view of 90 degrees, so a metre on the
# ground is 720 / 20 = 36 pixels. The sun is toward (-0.55, 0.72, 0.42), so a shadow falls 0.76 m
# along x and -0.59 m along z for each metre of height.
test_bodies_are_lit_and_placed_and_cast_shadows() {
    cat >level.lua <<'END'
local nadir = require "nadir"
local far = nadir.vec3(100000, 0, 0)
return {
  camera = nadir.camera { update = function(self)
    self.position, self.fov_deg = far + { 0, 10, 0 }, 90
    self.rotation = nadir.quat.look({ 0, -1, 0 }, { 0, 0, -1 })
  end },
  build = function(world)
    local function add(shape, x, y, z, color)
      world:body { type = "static", shape = shape, position = far + { x, y, z }, color = color }
    end
    add(nadir.box(24, 1, 24), 0, -0.5, 0, "#c0c0c0")
    add(nadir.box(2, 0.1, 2), 0, 4, 0, "#ff0000")
    add(nadir.sphere(1), -6, 0, -6, "#00ff00")
    add(nadir.capsule(1, 2.2), -6, 0, 6, "#0000ff")
    add(nadir.hull { { -2, 0, 2 }, { 2, 0, 2 }, { 0, 0, -2 }, { 0, 0.3, 0 } }, 6, 0, 6, "#ffff00")
  end,
  draw = function(_, _, draw)
    draw:text("MMMM", 1100, 300, "#ff00ff")
    draw:arrow(far + { 13, 0, 5 }, far + { 16, 0, 5 }, "#ff00ff")
  end,
}
END
    nadir 0 run level.lua --screenshot shot.png --seconds 0
    [ "$(identify -format %wx%h shot.png)" = 1280x720 ] || fail "wrong size"
    pixel shot.png 650 370 'r > 0.7 && g < 0.3' || fail "no red slab in the middle"
    pixel shot.png 428 148 'g > 0.6 && r < 0.4' || fail "no green ball at the top left"
    pixel shot.png 428 570 'b > 0.6 && r < 0.4' || fail "no blue capsule at the bottom left"
    pixel shot.png 845 590 'r > 0.6 && g > 0.6 && b < 0.4' || fail "no yellow hull at the bottom right"
    pixel shot.png 755 272 'r < 0.5' || fail "no shadow where the slab's should be"
    pixel shot.png 520 448 'r > 0.65' || fail "the ground on the sunny side is dark"
    pixel shot.png 20 700 'b > r + 0.05' || fail "no sky beyond the ground"
    local region
    for region in 70x24+1100+300 60x8+1120+536; do
        [ "$(convert shot.png -crop "$region" -fx 'r - g > 0.25' -format '%[fx:mean > 0.05]' info:)" = 1 ] ||
            fail "nothing was drawn in $region"
    done
}

test_a_screenshot_shows_the_car_and_does_not_change_the_hash() {
    nadir 0 run crates --headless --seconds 1 --hash
    mv out expected
    nadir 0 run crates --seconds 1 --hash --screenshot shot.png
    cmp out expected || fail "drawing changed the simulation"
    pixel shot.png 650 510 'r > 2 * g' || fail "the car is not in front of the camera"
}

test_a_plot_shows_its_values_and_an_outline_its_shape() {
    cat >level.lua <<'END'
local nadir = require "nadir"
return {
  camera = { mode = "static", position = { 0, 0, 10 }, fov_deg = 90 },
  build = function() end,
  draw = function(world, _, draw)
    draw:plot("step", world.time < 4 and 0 or 1, { color = "#ff0000" })
    draw:shape(nadir.box(2, 2, 2), { position = { 0, 0, -1 }, color = "#ff0000" })
  end,
}
END
    nadir 0 run level.lua --seconds 8 --screenshot shot.png
    # The chart's lines are at y = 706 and y = 609. The box's near face is 36 pixels from the middle.
    local region wanted
    while read -r region wanted; do
        [ "$(convert shot.png -crop "$region" -fx 'r - g > 0.25' -format '%[fx:mean > 0.02]' info:)" = "$wanted" ] ||
            fail "expected $wanted for red in $region"
    done <<'END'
100x10+420+701 1
100x10+580+604 1
100x10+420+604 0
100x10+580+701 0
4x40+674+340 1
40x40+620+340 0
END
}

test_a_picture_that_cannot_be_written_is_an_error() {
    nadir 1 run crates --seconds 0 --screenshot absent/shot.png
    holds err 'cannot write absent/shot.png: No such file'
}

# from_above FIELDS: takes shot.png of a level with these Lua fields and a floor. The camera looks
# straight down from 10 m, so a metre on the floor is 36 pixels. A field `add(world, state)` can add
# bodies. The level runs for $SECONDS_TO_RUN, or else for 0.017 s.
from_above() {
    cat >level.lua <<END
local nadir = require "nadir"
local level = { $1 }
level.camera = nadir.camera { update = function(self)
  self.position, self.fov_deg = nadir.vec3(0, 10, 0), 90
  self.rotation = nadir.quat.look({ 0, -1, 0 }, { 0, 0, -1 })
end }
function level.build(world, state)
  world:body { type = "static", shape = nadir.box(24, 1, 24), position = { 0, -0.5, 0 }, color = "#c0c0c0" }
  if level.add then level.add(world, state) end
end
return level
END
    nadir 0 run level.lua --screenshot shot.png --seconds "${SECONDS_TO_RUN:-0.017}"
}

# Two black slabs have the same size on screen. The left one is 5 m away, and the right one 500 m.
test_haze_fades_distant_bodies_under_a_day_sky_but_not_under_stars() {
    cat >level.lua <<'END'
local nadir = require "nadir"
return {
  camera = { mode = "static", position = { 0, 0, 0 }, pivot = { 0, 0, -1 }, fov_deg = 90 },
  build = function(world)
    for side, far in pairs { [-1] = 5, [1] = 500 } do
      world:body { type = "static", shape = nadir.box(far / 2, far / 2, 0.1),
        position = { side * far / 2, 0, -far }, color = "#000000" }
    end
  end,
}
END
    nadir 0 run level.lua --screenshot shot.png --seconds 0
    pixel shot.png 460 370 'b < 0.1' || fail "the near slab is hazy"
    pixel shot.png 820 370 'b > 0.4 && b > r' || fail "the far slab has none of the sky's colour"
    pixel shot.png 820 370 'b < 0.8' || fail "the far slab is lost in the haze"
    sed -i 's/^return {/& sky = "stars",/' level.lua
    nadir 0 run level.lua --screenshot shot.png --seconds 0
    pixel shot.png 820 370 'b < 0.1' || fail "there is haze in space"
}

# Only a pixel that is partly on each slab has both red and green. Their slanting border crosses all
# 100 rows of the region, so about one pixel in 100 is on it.
test_edges_are_antialiased() {
    from_above 'add = function(world)
      world:body { type = "static", shape = nadir.box(20, 0.2, 20), color = "#00ff00" }
      world:body { type = "static", shape = nadir.box(8, 0.24, 16), position = { 4, 0, 0 },
        rotation = nadir.quat.look({ 0.3, 0, -1 }, { 0, 1, 0 }), color = "#ff0000" }
    end'
    share 100x100+590+310 'r > 0.2 && g > 0.2' '> 0.005' || fail "the edge is jagged"
    share 100x100+590+310 'r > 0.2 && g > 0.2' '< 0.02' || fail "the edge is blurred"
}

# The red heightfield is under the floor in frame 1. Its right half rises through the floor in frame
# 2, and its left half in frame 3.
test_ground_is_drawn_as_it_morphs() {
    from_above 'add = function(world, state)
      state.ground = nadir.heightfield { columns = 9, rows = 9, heights = function() return -0.5 end }
      world:body { type = "static", shape = state.ground, color = "#ff0000" }
    end, step = function(world, state)
      local side = ({ 1, -1 })[world.tick] or 0
      state.ground:set_heights(function(x) return side * x > 0 and 1 or -0.5 end)
    end'
    nadir 0 run level.lua --frames film --seconds 0.05
    local frame left right
    while read -r frame left right; do
        pixel "film/00000$frame.png" 540 370 "(r > 2 * g) == $left" || fail "frame $frame is wrong on the left"
        pixel "film/00000$frame.png" 740 370 "(r > 2 * g) == $right" || fail "frame $frame is wrong on the right"
    done <<'END'
1 0 0
2 0 1
3 1 0
END
}

test_the_player_has_a_soft_shadow_along_its_gravity() {
    local add='add = function(world, state)
      state.player = world:body { shape = nadir.sphere(1), position = { 0.5, 4, 0.5 } }
    end'
    from_above "$add, world = { gravity = { -1, -1, 0 } }"
    pixel shot.png 514 378 'r < 0.6' || fail "no shadow 4 m along -x"
    pixel shot.png 442 378 'r > 0.65' || fail "the shadow is too wide"
    from_above "$add, world = { gravity = { 0, 0, 0 } }"
    pixel shot.png 514 378 'r > 0.65' || fail "a shadow with no gravity"
}

# The slab is above and behind the camera. Its shadow falls 15.3 m along x and -11.8 m along z.
test_a_body_out_of_sight_still_casts_its_shadow() {
    from_above 'add = function(world)
      world:body { type = "static", shape = nadir.box(3, 0.1, 3), position = { -15.3, 20, 11.8 } }
    end'
    pixel shot.png 658 378 'r < 0.5' || fail "no shadow in the middle"
}

# Each box has a thruster to its right, at x = 1.5 m, where a metre is 40 pixels.
test_a_flame_shows_force_and_damage() {
    from_above 'world = { gravity = { 0, 0, 0 } }, add = function(world)
      for z, fields in pairs { [-5] = { 1, 1 }, [0] = { 0, 1 }, [5] = { 1, 0.1 } } do
        world:body { shape = nadir.box(1.8, 1.8, 3), position = { 0, 1, z } }:thruster {
          at = { 1.5, 0, 0 }, direction = { -1, 0, 0 }, throttle = fields[1], health = fields[2] }
      end
    end'
    share 70x20+690+150 'b > r + 0.1' '> 0.2' || fail "no blue flame at full force"
    share 70x20+690+350 'b > r + 0.1 && r > 0.5' '== 0' || fail "a flame with no force"
    share 70x20+690+550 'r > b + 0.2' '> 0.05' || fail "no red flame on a damaged thruster"
}

test_stars_labels_and_bars_appear() {
    from_above 'sky = "stars", draw = function(_, _, draw)
      draw:bar("", 0.5, "#ff0000")
      draw:label("MMMM", { 5, 0, 5 }, "#ff0000")
      draw:label("MMMM", { 0, 20, 0 }, "#ff0000")
    end'
    share 190x600+0+100 'b < 0.3' '> 0.95' || fail "the sky is not dark"
    share 190x600+0+100 'g > 0.3' '> 0' || fail "no stars"
    pixel shot.png 100 24 'r > 0.9' || fail "the first half of the bar is empty"
    pixel shot.png 108 24 'r < 0.5' || fail "the second half of the bar is full"
    share 28x22+792+517 'r - g > 0.25' '> 0.1' || fail "the label's left half is missing"
    share 28x22+820+517 'r - g > 0.25' '> 0.1' || fail "the label's right half is missing"
    share 200x200+540+260 'r - g > 0.25' '== 0' || fail "a label from behind the camera"
    sed -i 's/"stars"/"star"/' level.lua
    nadir 1 run level.lua --headless
    holds err "did you mean 'stars'"
}

test_a_body_is_drawn_as_its_visual_or_not_at_all() {
    from_above 'add = function(world)
      local function add(x, fields)
        fields.type, fields.shape, fields.position, fields.color = "static", nadir.sphere(0.5), { x, 0, 0 }, "#ff0000"
        world:body(fields)
      end
      add(-6, { visual = nadir.box(1, 0.1, 8) })
      add(0, { visible = false })
      add(3, { sensor = true })
      add(6, { sensor = true, visual = nadir.sphere(1) })
    end'
    pixel shot.png 424 480 'r > 2 * g' || fail "the visual is not drawn"
    share 200x200+590+260 'r > 2 * g || r < 0.45' '== 0' || fail "a hidden body, or its shadow, is drawn"
    pixel shot.png 856 360 'r > 2 * g' || fail "the sensor's visual is not drawn"
}

# The ball moves along x at 4 m/s, and after 1 s is teleported 4 m along z.
test_a_trail_follows_its_subject_and_skips_a_teleport() {
    SECONDS_TO_RUN=2 from_above 'add = function(world, state)
      state.ball = world:body { type = "kinematic", shape = nadir.sphere(0.1), position = { -4, 0.1, 0 }, velocity = { 4, 0, 0 } }
    end, step = function(world, state)
      if world.tick == 60 then state.ball.position = { 0, 0.1, 4 } end
    end, draw = function(_, state, draw) draw:trail(state.ball, { seconds = 1.5, color = "#ff0000" }) end'
    share 50x4+580+358 'r - g > 0.2' '> 0.2' || fail "no trail before the teleport"
    share 100x4+660+503 'r - g > 0.2' '> 0.2' || fail "no trail after it"
    share 20x100+630+380 'r - g > 0.2' '== 0' || fail "the teleport is drawn"
    share 50x4+500+358 'r - g > 0.2' '== 0' || fail "the trail is too long"
}

# The full block character is about 12 pixels wide. A missing glyph would be drawn as a hollow box,
# which fills much less of the region.
test_text_has_any_glyph_of_the_font_at_any_scale() {
    from_above 'draw = function(_, _, draw) draw:text("████", 100, 100, "#ff0000") draw:text("\xff\xf4\x90 漢", 100, 200) end'
    share 40x12+102+103 'r - g > 0.5' '> 0.85' || fail "no blocks"
    nadir 0 run level.lua --screenshot shot.png --seconds 0 --ui-scale 2
    share 80x24+204+206 'r - g > 0.5' '> 0.85' || fail "the blocks are not twice the size"
}

test_frames_writes_one_picture_of_the_given_size_for_each_tick() {
    local options=(run crates --size 161x90 --rate 30)
    nadir 0 "${options[@]}" --seconds 0.1 --frames film --hash
    [ "$(echo film/*)" = "film/000001.png film/000002.png film/000003.png" ] || fail "wrong files"
    [ "$(identify -format %wx%h film/000003.png)" = 161x90 ] || fail "wrong size"
    ! cmp -s film/000001.png film/000003.png || fail "nothing moves"
    mv out filmed
    nadir 0 "${options[@]}" --seconds 0.1 --headless --hash
    cmp out filmed || fail "drawing frames changed the simulation"

    nadir 1 "${options[@]}" --frames nowhere/film
    holds err 'cannot make the folder nowhere/film: No such file'
    nadir 2 run crates --frames film --watch
    holds err 'leave out --watch'
    for size in 640 640x x480 0x0 640x480x2 99999999999x480; do
        nadir 2 run crates --size "$size"
        holds err "size must be like 1920x1080.*'$size'"
    done
}

# The ball's radius of 5.093 m makes a quarter turn 8 m long, so a line lies every 11.25 degrees. One
# is at 45 degrees, where the surface turns from facing +Z to facing +X. A grid that broke there would
# have none. The camera looks straight at that line, which is 24 mm or 12 pixels wide.
test_the_grid_on_a_ball_has_a_line_every_metre_around_it() {
    local degrees
    for degrees in 33.75 45 56.25; do
        cat >level.lua <<END
local nadir = require "nadir"
local angle = math.rad($degrees)
local out = nadir.vec3(math.sin(angle), 0.1, math.cos(angle)):normalized()
return {
  camera = { mode = "static", position = 5.293 * out, rotation = nadir.quat.look(-out), fov_deg = 90 },
  build = function(world)
    world:body { type = "static", shape = nadir.sphere(5.093), color = "#ffffff" }
  end,
}
END
        nadir 0 run level.lua --screenshot shot.png --seconds 0 --size 200x200
        [ "$(convert shot.png -format '%[fx:p{100,100}.r < 0.9 * min(p{85,100}.r, p{115,100}.r)]' info:)" = 1 ] ||
            fail "no line at $degrees degrees"
    done
}

run_tests
