#!/usr/bin/env bash
# Tests --wav, compressed sound files, the sandbox and recordings with sounds, and the shipped levels'
# sounds.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# encode FILE FORMAT: has libsndfile write 1 s of stereo at 44.1 kHz, with 440 Hz on the left and
# 1,000 Hz on the right, at an amplitude of 0.5. FORMAT is a sum of its SF_FORMAT_ numbers.
encode() {
    python3 - "$@" <<'END'
import ctypes, math, sys
library = ctypes.CDLL("libsndfile.so.1")
library.sf_open.restype = ctypes.c_void_p
info = (ctypes.c_int32 * 8)(0, 0, 44100, 2, int(sys.argv[2], 16))
file = ctypes.c_void_p(library.sf_open(sys.argv[1].encode(), 0x20, info))
samples = [0.5 * math.sin(2 * math.pi * f * i / 44100) for i in range(44100) for f in (440, 1000)]
library.sf_writef_float(file, (ctypes.c_float * len(samples))(*samples), ctypes.c_int64(44100))
library.sf_close(file)
END
}

# measures FILE CONDITION: fails unless a Python expression is true of a WAV file. It can use
# `seconds`, `peak`, and `level(channel, frequency)`, the amplitude from 0.2 s to 0.4 s.
measures() {
    python3 - "$@" <<'END' || fail "$1 does not have $2"
import array, cmath, sys, wave
with wave.open(sys.argv[1]) as file:
    rate, seconds = file.getframerate(), file.getnframes() / file.getframerate()
    samples = array.array("h", file.readframes(file.getnframes()))
peak = max(map(abs, samples)) / 32767
def level(channel, frequency):
    part = samples[channel::2][rate // 5 : 2 * rate // 5]
    total = sum(x * cmath.exp(2j * cmath.pi * frequency * i / rate) for i, x in enumerate(part))
    return 2 * abs(total) / len(part) / 32767
sys.exit(not eval(sys.argv[2]))
END
}

# write_level FILE: writes level.lua, which plays the file once.
write_level() {
    echo "return { build = function(world) world:sound(require('nadir').load_sound '$1') end }" >level.lua
}

BOTH_TONES='abs(level(0, 440) - 0.5) < 0.02 and abs(level(1, 1000) - 0.5) < 0.02 and level(0, 1000) < 0.01'

test_ogg_vorbis_and_compressed_wav_files_play() {
    local format
    # Ogg Vorbis; WAV with mu-law, A-law, IMA ADPCM and Microsoft ADPCM; RF64.
    for format in 200060 10010 10011 10012 10013 220002; do
        encode sound $format
        write_level sound
        nadir 0 run level.lua --seconds 0.5 --wav heard.wav
        measures heard.wav "seconds == 0.5 and $BOTH_TONES"
    done
}

test_a_cut_off_ogg_file_is_refused() {
    encode whole.ogg 200060
    write_level cut.ogg
    local size
    for size in 100 3000 -200; do
        head -c "$size" whole.ogg >cut.ogg
        nadir 1 run level.lua --headless
        holds err 'level.lua:1: load_sound: cut.ogg: it (is damaged|has no samples)'
    done
}

test_a_sound_outside_the_project_is_refused() {
    encode secret.wav 10002
    mkdir project
    cd project || return
    write_level ../secret.wav
    nadir 1 run level.lua --headless
    holds err 'secret.wav.*--trusted'
}

test_a_replay_has_the_sound_of_its_run() {
    encode sound.ogg 200060
    write_level sound.ogg
    nadir 0 run level.lua --seconds 0.5 --wav run.wav --record play.txt
    nadir 0 replay play.txt --wav replay.wav
    cmp run.wav replay.wav || fail "the two sounds differ"
}

test_a_wav_file_that_cannot_be_written_is_an_error() {
    nadir 1 run gym --seconds 0.1 --wav missing/heard.wav
    holds err '^nadir: cannot write missing/heard.wav: No such file'
    nadir 2 run gym --wav heard.wav --watch
}

test_a_shipped_level_is_heard_and_gives_the_same_hash() {
    nadir 0 run race --seconds 2 --headless --hash
    [ ! -s err ] || fail "a headless run printed something"
    mv out expected
    nadir 0 run race --seconds 2 --wav heard.wav --hash
    cmp out expected || fail "the hash differs"
    measures heard.wav '0.1 < peak < 1'
}

run_tests
