#!/usr/bin/env bash
# Tests frame pacing, interpolation between ticks, the display's scale, and reloading shaders.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/support.sh"

# shellcheck disable=SC2016 # These name the awk fields of the level's output.
time='$1' x='$2' tick='$3' dt='$4'

# write_level STATEMENT: writes a level with a body that moves at 1 m/s, and whose `step` runs the
# statement. Each frame prints the fields above: `time` is the camera's, and `x` is as drawn.
write_level() {
    cat >level.lua <<END
local nadir = require "nadir"
local time = 0
return {
  camera = nadir.camera { update = function(self, body, dt)
    time = time + dt
    print(time, body.position.x, self.world.tick, dt)
  end },
  build = function(world, state)
    state.player = world:body { type = "kinematic", shape = nadir.sphere(1), velocity = { 1, 0, 0 } }
  end,
  step = function(world, state) $1 end,
}
END
}

# Interpolation draws the body exactly one tick behind the camera's clock, in every frame.
test_motion_is_even_at_rates_above_and_below_the_frames() {
    local rate
    write_level ""
    for rate in 13 60 240; do
        nadir 0 run level.lua --size 64x64 --rate $rate --seconds 0.7
        sed '$d' out | awk "$tick > 0 { n++; if (($time - 1 / $rate - $x) ^ 2 > 1e-8) exit 1 } END { exit n < 2 }" ||
            fail "uneven at $rate Hz"
    done
}

test_a_teleport_is_not_smeared() {
    write_level "if world.tick == 3 then state.player.position = { 100, 0, 0 } end"
    nadir 0 run level.lua --size 64x64 --rate 10 --seconds 0.7
    awk "$x > 1 && $x < 100 { exit 1 }" out || fail "it was drawn on the way"
    last_line "$x > 100" || fail "it did not arrive"
}

test_after_a_stall_play_goes_on_from_where_it_was() {
    write_level "if world.tick == 3 then os.execute 'sleep 2' end"
    nadir 0 run level.lua --size 64x64 --seconds 1 --trusted
    awk "$tick - last > 16 || $dt > 0.25 { exit 1 } { last = $tick }" out || fail "it raced to catch up"
}

# Xvfb has no vertical sync. A slow machine only makes frames longer.
test_with_no_vsync_frames_are_spaced_out() {
    write_level ""
    nadir 0 run level.lua --size 16x16 --seconds 0.5
    awk "NR > 1 && $dt < 0.014 { exit 1 }" out || fail "it spins"
}

# Xvfb has no window manager, so this test sets WM_STATE to iconic itself, as a window manager would.
test_a_minimised_window_plays_on_and_draws_nothing() {
    write_level "io.stderr:write(world.tick, '\\n')"
    start run level.lua --size 64x64
    focus
    eventually last_line "$tick > 3"
    python3 - "$WINDOW" <<'END'
import ctypes, sys
x = ctypes.CDLL("libX11.so.6")
x.XOpenDisplay.restype, x.XInternAtom.restype = ctypes.c_void_p, ctypes.c_ulong
display = ctypes.c_void_p(x.XOpenDisplay(None))
state = ctypes.c_ulong(x.XInternAtom(display, b"WM_STATE", 0))
iconic = (ctypes.c_long * 2)(3, 0)
x.XChangeProperty(display, ctypes.c_ulong(int(sys.argv[1])), state, state, 32, 0, iconic, 2)
x.XCloseDisplay(display)
END
    eventually frames_lag_ticks
}

# Whether the last frame is over 60 ticks older than the last tick, which `step` prints to `err`.
frames_lag_ticks() {
    last_line "$tick < $(tail -n 1 err) - 60"
}

test_a_display_of_twice_the_density_gets_twice_the_pixels() {
    echo 'return { build = type, draw = function(_, _, draw) draw:text("████", 100, 100, "#ff0000") end }' >level.lua
    xprop -root -f RESOURCE_MANAGER 8s -set RESOURCE_MANAGER 'Xft.dpi: 192'
    start run level.lua --size 320x200
    focus
    xprop -root -remove RESOURCE_MANAGER
    eventually shows 80x24+204+206 'r - g > 0.5' '> 0.85'
    [ "$(identify -format %wx%h shot.png)" = 640x400 ] || fail "the window is not twice the size"
}

test_a_saved_shader_is_used_and_a_broken_one_is_not() {
    cp -r "$ROOT/shaders" mine
    echo 'return { build = type }' >level.lua
    start run level.lua --size 400x300 --shaders mine
    focus
    eventually shows 50x20+150+60 'b > r' '== 1'
    sed -i 's/vec4(to_srgb(light), 1.0)/vec4(0.0, 1.0, 0.0, 1.0)/' mine/sky.frag
    eventually shows 50x20+150+60 'g > 0.9 && b < 0.1' '== 1'
    echo 'oops' >>mine/sky.frag
    eventually shows 8x8+390+290 'r > 0.4 && g < 0.2' '== 1'
    holds err 'sky.frag: .*error'
    shows 50x20+150+60 'g > 0.9 && b < 0.1' '== 1' || fail "the last good shader is gone"
    cp "$ROOT/shaders/sky.frag" mine
    eventually shows 8x8+390+290 'b > r' '== 1'
}

run_tests
