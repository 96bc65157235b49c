#!/usr/bin/env bash
# Importing through the program: heightmap images, the warning about degenerate triangles, and mesh
# files that change during play.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# write_heightmap_level FILE: writes a level that loads a 3 by 3 heightmap, and prints its height at
# the far left corner, the middle and the near right corner. The heights span 65535 m from -5 m, so
# a 16-bit value v is v - 5 m high, and an 8-bit value is 257 v - 5 m.
write_heightmap_level() {
    cat >level.lua <<END
local nadir = require "nadir"
return { build = function(world)
  world:body { type = "static", shape = nadir.load_heightfield("$1", { cell = 2, low = -5, high = 65530 }) }
  for _, at in ipairs { -1.999999, 0, 1.999999 } do
    io.write(("%.0f "):format(world:raycast({ at, 7e4, at }, { 0, -1, 0 }, 8e4).point.y))
  end
end }
END
}

test_heights_come_from_8_and_16_bit_pictures() {
    echo 'P2 3 3 65535  0 0 0  0 1001 65535  0 65535 65535' >deep.pgm
    echo 'P2 3 3 255  0 0 0  0 100 255  0 255 255' >shallow.pgm
    convert deep.pgm -depth 16 'Höhe 16.PNG' && convert shallow.pgm -depth 8 grey.png && convert shallow.pgm PNG24:rgb.png
    local file middle
    while read -r middle file; do
        write_heightmap_level "$file"
        nadir 0 run level.lua --headless --seconds 0
        holds out "^-5 $middle 65530 $"
    done <<'END'
996 Höhe 16.PNG
25695 grey.png
25695 rgb.png
END
    head -c 60 grey.png >cut.png
    for file in 'cut.png: .*cut off' 'deep.pgm: .*not a PNG'; do
        write_heightmap_level "${file%%:*}"
        nadir 1 run level.lua --headless
        holds err "level.lua:3: load_heightfield: $file"
    done
}

# write_ground HEIGHT: writes ground.obj, with one triangle at that height and two degenerate ones.
write_ground() {
    printf 'v -9 %s 9\nv 9 %s 9\nv 0 %s -9\nf 1 2 3\nf 1 1 2\nf 3 3 3\n' "$1" "$1" "$1" >ground.obj
}

test_an_edited_mesh_is_reloaded_and_recorded_and_warns_only_once() {
    write_ground 1
    cat >level.lua <<'END'
local nadir = require "nadir"
return {
  build = function(world) for _ = 1, 2 do world:body { type = "static", shape = nadir.load_mesh "ground.obj" } end end,
  step = function(world) print(world:raycast({ 0, 9, 0 }, { 0, -1, 0 }, 99).point.y) end,
}
END
    start run level.lua --headless --watch --record a.rec
    eventually last_line '/^1/'
    echo >>level.lua
    eventually grep -q reloaded err
    [ "$(grep -c 'warning: ground.obj: dropped 2 degenerate triangles' err)" = 1 ] || fail "expected exactly one warning"
    write_ground nan
    eventually grep -q 'ground.obj: line 1' err
    write_ground 2
    eventually last_line '/^2/'
    kill -INT "$PID" && wait "$PID"
    mv out expected
    nadir 0 replay a.rec --headless
    cmp out expected || fail "the replay's output differs from the run's"
}

test_the_parsers_are_loaded_only_when_they_are_needed() {
    write_ground 1
    cat >level.lua <<'END'
local function has(name) return tostring(io.open("/proc/self/maps"):read("a"):find(name) ~= nil) end
return { build = function()
  io.write(has "libassimp", " ")
  require("nadir").load_mesh "ground.obj"
  io.write(has "libassimp", " ", has "libcjson", " ", has "libb64", "\n")
end }
END
    nadir 0 run level.lua --headless --seconds 0 --trusted
    holds out '^false true false false$'
}

run_tests
