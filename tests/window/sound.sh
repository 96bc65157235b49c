#!/usr/bin/env bash
# Tests what a window plays on the sound device, with the device of mock_portaudio.c.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/support.sh"

LD_LIBRARY_PATH=$(dirname "$NADIR")/tests/mock_sound
[ -f "$LD_LIBRARY_PATH/libportaudio.so.2" ] || fail "the mock of PortAudio has not been built"
export LD_LIBRARY_PATH
unset NADIR_MUTE

# write_tone FREQUENCY: writes tone.wav, with an amplitude of 0.5.
write_tone() {
    python3 - "$1" <<'END'
import math, struct, sys, wave
with wave.open("tone.wav", "wb") as file:
    file.setparams((1, 2, 48000, 0, "NONE", ""))
    step = 2 * math.pi * float(sys.argv[1]) / 48000
    file.writeframes(b"".join(struct.pack("<h", round(16384 * math.sin(i * step))) for i in range(4800)))
END
}

# Writes a level in which a tone loops to the right of the camera.
write_level() {
    write_tone 1000
    cat >level.lua <<'END'
local nadir = require "nadir"
return {
  camera = nadir.camera {
    update = function(self)
      self.position, self.rotation = nadir.vec3(0, 0, 0), nadir.quat.identity
    end,
  },
  build = function(world)
    world:sound(nadir.load_sound "tone.wav", { position = { 2, 0, 0 }, loop = true })
    world:body { shape = nadir.sphere(1) }
  end,
}
END
}

# hears FREQUENCY: whether the device's last 0.2 s were that tone in the right ear alone, or for 0,
# silence.
hears() {
    [ -f heard ] && python3 - "$1" <<'END'
import array, sys
with open("heard", "rb") as file:
    heard = file.read()
samples = array.array("f", heard[: len(heard) // 8 * 8][-8 * 8820 :])
left, right, wanted = samples[0::2], samples[1::2], float(sys.argv[1])
frequency = sum(a < 0 <= b for a, b in zip(right, right[1:])) / 0.2
is_right = len(right) == 8820 and abs(frequency - wanted) <= 5 and max(left) < 1e-3
sys.exit(not (is_right and abs(max(right) - (0.5 if wanted else 0)) < 0.01))
END
}

test_the_device_follows_pause_slow_motion_rewind_and_saves() {
    write_level
    MOCK_SOUND=heard start run level.lua --size 320x240
    focus
    eventually hears 1000
    xdotool key F6
    eventually hears 0
    xdotool key F6
    eventually hears 1000
    xdotool keydown BackSpace
    eventually hears 0
    xdotool keyup BackSpace key F6
    eventually hears 1000
    write_tone 2000
    eventually hears 2000
    xdotool key F8
    eventually hears 500
}

test_with_no_device_play_goes_on_after_one_line_and_gives_the_same_hash() {
    write_level
    local run=(run level.lua --size 320x240 --seconds 0.3 --hash)
    MOCK_SOUND=heard nadir 0 "${run[@]}"
    [ -s heard ] || fail "the device played nothing"
    [ ! -s err ] || fail "a run with a device printed something"
    mv out expected
    nadir 0 "${run[@]}"
    [ "$(cat err)" = "nadir: playing without sound: there is no sound device" ] || fail "not one line"
    cmp out expected || fail "the hash differs"
    MOCK_SOUND=missing/heard nadir 0 "${run[@]}"
    holds err 'without sound: the sound device cannot be opened: Device unavailable$'
}

test_no_device_is_opened_when_headless_or_muted_or_with_no_sounds() {
    write_level
    echo 'return { build = function() end }' >quiet.lua
    local arguments
    for arguments in "level.lua --headless" "level.lua --headless --watch" "level.lua --mute" quiet.lua; do
        # shellcheck disable=SC2086
        MOCK_SOUND=heard nadir 0 run $arguments --size 320x240 --seconds 0.2
        if [ -e heard ] || [ -s err ]; then
            fail "nadir run $arguments opened the device, or printed something"
        fi
    done
}

run_tests
