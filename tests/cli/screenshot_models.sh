#!/usr/bin/env bash
# Checks how models and translucent things are drawn, against colours and places worked out by hand.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"
# shellcheck source=tests/drawing/support.sh
source "$ROOT/tests/drawing/support.sh"

# The sRGB value of a linear 0.5 is 0.735, and that of a linear 0.2 is 0.485.
test_a_texture_is_upright_in_srgb_and_follows_its_sampler() {
    make_files
    shoot 'show "textured"'
    expect -6 6 1 0 0 "top left"
    expect -4 6 0 1 0 "top right"
    expect -6 4 0 0 1 "bottom left"
    expect -4 4 0.502 0.502 0.502 "grey is unchanged"
    # These three span two widths of the image, and are read in the third column of four.
    expect 0.5 6.5 1 0 0 "repeat"
    expect 5.5 6.5 0 1 0 "clamp"
    expect -4.5 1.5 0 1 0 "mirror"
    expect -3.5 1.5 1 0 0 "mirror, in the last column"
    # This pixel's centre is 0.525 of the way from the red texel's to the green one's.
    expect 0 1.5 0.719 0.752 0 "filtering in linear colour"
    expect 5 0 0.735 0.735 0.735 "the mipmap of black and white checks"
    expect 5.3 0.4 0.735 0.735 0.735 "the mipmap, elsewhere"
}

# A face toward +Z gets 0.423 of the sun's (1, 0.93, 0.8), and an ambient (0.24, 0.26, 0.3). Half of
# their sum is (0.332, 0.327, 0.319), which in sRGB is this.
LIT_GREY="0.611 0.607 0.600"

test_each_material_has_its_light_vertex_colour_emission_and_mask() {
    make_files
    shoot 'show "materials"'
    # shellcheck disable=SC2086
    expect -4 4 $LIT_GREY "lit grey"
    expect 0 5 0.735 0.485 0 "a vertex colour times the material's"
    expect 4 6 0.735 0 0 "emission times its texture"
    expect -6 1 1 0 0 "alpha 1 passes the mask"
    expect -4 1 0 0 0 "alpha 0.25 is cut out"
    expect -6 -1 1 0 0 "alpha 0.75 is opaque"
    expect 0 0 1 0 0 "an opaque material ignores alpha"
    expect 0 -2.5 0 0 0 "the body's own shape is not drawn"
}

test_a_back_side_is_drawn_only_if_asked_for_and_a_mirrored_node_keeps_its_front() {
    make_files
    shoot 'show "sides"'
    expect -5 -5 0 0 0 "the back of a one-sided face"
    # shellcheck disable=SC2086
    expect 0 5 $LIT_GREY "the back of a two-sided face"
    # shellcheck disable=SC2086
    expect 5 5 $LIT_GREY "a mirrored face"
}

# Green over black gives (0, 0.5, 0), and red over that (0.5, 0.25, 0).
test_blended_materials_are_drawn_from_far_to_near() {
    make_files
    shoot 'show "blended"'
    expect 0 0 0.5 0.25 0 "red over green"
}

test_a_translucent_model_shows_only_its_nearest_surface() {
    make_files
    shoot 'show("layered", { color = { 1, 1, 1, 0.4 } })'
    expect 0 0 0.4 0 0 "red alone"
}

# A white face toward +Z is (0.663, 0.653, 0.638), or in sRGB (0.834, 0.828, 0.820). The blue pane
# at alpha 0.25 gives a blue of 0.205. The red one halves that, and adds half of 0.834.
test_translucent_shapes_are_drawn_from_far_to_near() {
    local near='add { shape = nadir.box(5, 5, 0.01), color = "#ff000080" }'
    local far='add { shape = nadir.box(5, 5, 0.01), position = { 0, 0, -0.1 }, color = { 0, 0, 1, 0.25 } }'
    shoot "$near $far"
    expect 0.5 0.5 0.419 0 0.102 "red over blue"
    mv shot.png first.png
    shoot "$far $near"
    cmp shot.png first.png || fail "the picture depends on the order in which bodies were made"
}

# The water's front is at z = -1. Through 0.1 m of it, 0.55 * exp(-0.1 / 4) = 0.536 of a pane shows.
test_water_dims_only_the_translucent_things_that_are_in_it() {
    make_files
    local water='world:water { volume = nadir.box(30, 30, 1.4), position = { 0, 0, -1.7 }, color = "#000000" }'
    local pane='show("layered", { color = { 1, 1, 1, 0.5 }, position = { 0, 0, Z } })'
    shoot "$water"
    local red
    red=$(convert shot.png -format '%[fx:p{100,100}.r]' info:)
    shoot "$water ${pane/Z/0}"
    pixel shot.png 100 100 "abs(r - (0.5 + 0.5 * $red)) < 0.02" || fail "a pane before the water is dimmed"
    shoot "$water ${pane/Z/-2.1}"
    pixel shot.png 100 100 "abs(r - (0.268 + 0.732 * $red)) < 0.02" || fail "a pane in the water is wrong"
}

# The elbow is at (2, 0). A quarter turn takes the green piece's centre from (5, 0) to (2, 3). The
# blue one's goes half way from (8, 0) to (2, 6), and it shrinks to a diamond that reaches 1 m.
test_a_skin_follows_its_joints_by_their_weights() {
    make_files
    shoot 'show "skinned"'
    expect 5 0 0 1 0 "the forearm at rest"
    shoot 'show("skinned"):animate("bend", { loop = false, fade = 0 })' 1.5
    expect -1 0 1 0 0 "the upper arm"
    expect 5 0 0 0 0 "where the forearm was"
    expect 1.2 2.2 0 1 0 "one corner of the forearm"
    expect 2.8 3.8 0 1 0 "the opposite corner"
    expect 2 4.3 0 0 0 "beyond the forearm"
    expect 5 3.7 0 0 1 "the top of the diamond"
    expect 5.7 3.7 0 0 0 "beside the top of the diamond"
}

# The weights move the square by 1,000 m to the origin, and raise its top edge from 2 m to 6 m.
test_morph_targets_add_up_by_their_weights() {
    make_files
    shoot 'show "morphed"'
    expect -1.8 -1.8 1 0 0 "the bottom left corner"
    expect 1.8 5.8 1 0 0 "the top right corner"
    expect 0 6.2 0 0 0 "above the square"
    expect 2.2 0 0 0 0 "beside the square"
}

# The sun is toward (-0.55, 0.72, 0.423), so a shadow 2 m behind a face is 2.6 m to its right and
# 3.4 m below it. At z = -2, that is seen at 10 / 12 of its place. Ambient light alone is this.
test_a_models_shadow_has_the_holes_of_its_mask() {
    make_files
    shoot 'show "materials"
    add { shape = nadir.box(40, 40, 0.2), position = { 0.5, 0.5, -2.1 }, color = "#ffffff" }'
    expect -2.5 -3.3 0.527 0.547 0.584 "the shadow of the point -5.6, -0.56"
    expect -0.83 -3.3 0.834 0.828 0.820 "the light through the point -3.6, -0.56"
}

# A texture is shared by its contents, so the two files have quarters.png between them only once.
test_copies_share_draw_calls_and_textures_are_freed_when_unused() {
    make_files
    cat >level.lua <<'END'
local host, nadir, native = require "nadir.host", require "nadir", require "nadir.native"
return { build = function(world)
  local view <close> = assert(host.open_view(16, 16, nil, host.shader_folder, 1))
  local camera = { position = nadir.vec3(0, 0, -10), rotation = nadir.quat.look { 0, 0, 1 }, fov_deg = 90, blend = 1 }
  local function report(label, frames)
    for _ = 1, frames do
      assert(view:draw(world, camera, native.new_draw()))
    end
    local info = view:describe()
    print(("%s: %d textures, %d calls"):format(label, info.textures, info.draw_calls))
  end
  local function show(name, z)
    local visual = nadir.load_model(name .. ".glb")
    return world:body { type = "static", shape = nadir.sphere(1), visual = visual, position = { 0, 0, z } }
  end
  show("textured", -1000)
  report("behind", 1)
  local first = show("materials", 0)
  report("one", 1)
  local second = show("materials", 1)
  report("two", 1)
  show("textured", 2)
  report("both files", 1)
  first:destroy()
  second:destroy()
  report("destroyed", 121)
end }
END
    nadir 0 run level.lua --trusted --headless --seconds 0
    # The sky takes one call, and each of a model's five or six primitives two.
    holds out '^behind: 0 textures, 1 calls'
    holds out '^one: 2 textures, 11 calls'
    holds out '^two: 2 textures, 11 calls'
    holds out '^both files: 3 textures, 23 calls'
    holds out '^destroyed: 2 textures, 13 calls'
}

test_a_damaged_texture_is_magenta() {
    make_files
    # Spoils the header of the compressed pixels, which loading the model does not read.
    perl -0777 -pi -e 's/IDAT../IDAT\xff\xff/s' quarters.png
    shoot 'show "textured"'
    expect -6 6 1 0 1 "the damaged texture"
    expect 5 0 0.735 0.735 0.735 "the sound one"
}

run_tests
