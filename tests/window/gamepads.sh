#!/usr/bin/env bash
# Tests gamepads and their mappings through the real GLFW, with the devices of mock_gamepads.c.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/support.sh"

MOCK=$(dirname "$NADIR")/tests/libmock_gamepads.so
unset SDL_GAMECONTROLLERCONFIG

# guid MODEL: prints the GUID of a model of mock: its bus, vendor, product and version.
guid() {
    echo "03000000fefe00000${1}00000001000000"
}

# mapping MODEL [PLATFORM] [AXIS]: prints a mapping in which that axis is the left stick's X.
mapping() {
    echo "$(guid "$1"),Mock,a:b0,leftx:a${3:-0},platform:${2:-Linux},"
}

plug() {
    mkfifo "pads/event$1"
}

unplug() {
    rm "pads/event$1"
}

# tilt DEVICE PERCENT: moves a device's axis 0. The event is of the type EV_ABS, which is 3. Opening
# the pipe waits until GLFW has found the device.
tilt() {
    timeout 60 python3 -c 'import struct, sys
with open(sys.argv[1], "wb") as pipe:
    pipe.write(struct.pack("llHHi", 0, 0, 3, 0, int(sys.argv[2])))' "pads/event$1" "$2" ||
        fail "nothing reads the device $1"
}

# start_level PLAYERS [ARGUMENT...]: runs a level that prints each player's "steer", in percent.
start_level() {
    mkdir -p pads game/levels
    cat >game/levels/probe.lua <<END
return {
  dead_zone = 0,
  build = function() end,
  step = function(_, _, _, input)
    local values = {}
    for number = 1, $1 do
      values[number] = math.floor(100 * input:player(number):value "steer" + 0.5)
    end
    print(table.concat(values, " "))
  end,
}
END
    MOCK_GAMEPADS=$PWD/pads LD_PRELOAD=$MOCK start run game/levels/probe.lua --size 160x100 "${@:2}"
    focus
}

steers() {
    eventually last_line "/^$1$/"
}

test_with_one_player_all_pads_act_as_one() {
    SDL_GAMECONTROLLERCONFIG=$(mapping 1 && mapping 2) start_level 1
    plug 10 && plug 20
    tilt 20 30 && steers 30
    tilt 10 -60 && steers -60
    unplug 10 && steers 30
    [ ! -s err ] || fail "it complained"
}

test_each_player_keeps_a_pad_as_others_come_and_go_and_all_is_recorded() {
    SDL_GAMECONTROLLERCONFIG=$(mapping 1 && mapping 2) start_level 3 --record a.rec
    plug 10 && tilt 10 10 && steers '10 0 0'
    plug 11 && tilt 11 20 && steers '10 20 0'
    plug 20 && tilt 20 30 && steers '10 20 30'
    unplug 10 && steers '0 20 30'
    unplug 20 && steers '0 20 0'
    plug 21 && tilt 21 40 && steers '0 20 40'
    plug 12 && tilt 12 50 && steers '50 20 40'
    xdotool key Escape
    wait "$PID"
    mv out expected
    nadir 0 replay a.rec --headless
    cmp out expected || fail "the replay differs"
}

test_a_pad_with_no_mapping_is_named_once_and_works_after_the_mend() {
    SDL_GAMECONTROLLERCONFIG=$(mapping 2) start_level 1
    plug 10
    eventually grep -q "'Mock 100% pad 1' has no mapping" err
    holds err "$(guid 1)" && holds err gamecontrollerdb.txt && holds err SDL_GAMECONTROLLERCONFIG
    unplug 10 && plug 11 && plug 20 && tilt 20 10 && steers 10
    [ "$(grep -c 'no mapping' err)" = 1 ] || fail "it was not said once"
    mapping 1 >game/gamecontrollerdb.txt
    xdotool key F5
    tilt 11 70 && steers 70
}

test_a_file_is_read_as_users_save_it_and_the_environment_wins() {
    mkdir game
    {
        printf '\357\273\277' && mapping 1 && printf '# Windows\n\n' && mapping 1 Windows 1
        echo "xinput,Another platform's,a:b0,platform:Windows," && mapping 4 'Mac OS X'
        mapping 2 Linux 1 && printf '  %s' "$(mapping 3)"
    } | sed 's/$/\r/' >game/gamecontrollerdb.txt
    SDL_GAMECONTROLLERCONFIG=$(mapping 2) start_level 3
    plug 10 && tilt 10 10 && steers '10 0 0'
    plug 20 && tilt 20 20 && steers '10 20 0'
    plug 30 && tilt 30 30 && steers '10 20 30'
    [ ! -s err ] || fail "it complained"
    plug 40
    eventually grep -q 'Line 6 of game/gamecontrollerdb.txt has its GUID' err
}

test_a_file_in_utf_16_is_named() {
    mapping 1 | iconv -t UTF-16 >gamecontrollerdb.txt
    start_level 1
    eventually grep -q 'gamecontrollerdb.txt is not UTF-8' err
}

run_tests
