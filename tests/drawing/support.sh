# shellcheck shell=bash
# Shared by the tests that draw the models of models.lua. Source tests/cli/support.sh first.

# Writes the models of models.lua, and their images. Each image is 2 by 2 pixels.
make_files() {
    nadir 0 run "$ROOT/tests/drawing/models.lua" --trusted --headless --seconds 0
    image quarters.png red lime blue '#808080'
    image checks.png black white white black
    image holes.png white '#ffffff40' '#ffffffc0' none
}

# image FILE TOP_LEFT TOP_RIGHT BOTTOM_LEFT BOTTOM_RIGHT
image() {
    convert \( "xc:$2" "xc:$3" +append \) \( "xc:$4" "xc:$5" +append \) -append "PNG32:$1"
}

# write_level LUA: the camera is 10 m from the plane z = 0, in which a metre is 10 pixels. A black
# wall stands behind it. In LUA, `show(name, fields)` makes a body that shows a model in the file's
# own axes.
write_level() {
    cat >level.lua <<END
local nadir = require "nadir"
return {
  camera = { mode = "static", position = { 0, 0, 10 }, fov_deg = 90 },
  build = function(world)
    local function add(fields)
      fields.type, fields.shape = "static", fields.shape or nadir.sphere(3)
      return world:body(fields)
    end
    local function show(name, fields)
      fields = fields or {}
      fields.visual = nadir.load_model(name .. ".glb", { rotation = nadir.quat.identity })
      return add(fields)
    end
    add { shape = nadir.box(60, 60, 1), position = { 0, 0, -3 }, color = "#000000" }
    $1
  end,
}
END
}

# shoot LUA [SECONDS]
shoot() {
    write_level "$1"
    nadir 0 run level.lua --screenshot shot.png --seconds "${2:-0}" --size 200x200
}

# expect X Y R G B WHAT: the point X, Y of the plane z = 0 must have this sRGB colour. The tolerance
# covers the fog, which adds up to 0.027 to black at these distances.
expect() {
    local x y
    read -r x y < <(awk "BEGIN { print int(100 + 10 * $1), int(100 - 10 * $2) }")
    pixel shot.png "$x" "$y" "abs(r - $3) < 0.03 && abs(g - $4) < 0.03 && abs(b - $5) < 0.03" ||
        fail "$6: expected $3 $4 $5, got $(convert shot.png -format "%[pixel:p{$x,$y}]" info:)"
}
