#!/usr/bin/env bash
# Works a pause menu with real keys, a real mouse and a mock gamepad, and replays what they did.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/support.sh"

# start_level [ARGUMENT...]: starts a level whose camera takes the mouse, and whose menu pushes a
# ball. It prints each choice, and each change of the selected row. The second row is in the middle.
start_level() {
    cat >level.lua <<'END'
local nadir = require "nadir"
return {
  camera = "third_person",
  actions = { pause = { "escape", "pad_x" } },
  build = function(world, state)
    state.player = world:body { shape = nadir.sphere(1), gravity_scale = 0 }
  end,
  step = function(world, state, dt, input)
    if state.menu then
      local choice = state.menu:update(input, dt)
      if choice or state.row ~= state.menu.selected then print(choice or "row " .. state.menu.selected) end
      state.row = state.menu.selected
      if choice == "Push" then state.player.velocity = state.player.velocity + { 1, 0, 0 } end
      if choice == "Resume" then state.menu, state.row = nil, nil end
      if choice == "Quit" then nadir.quit() end
    elseif input:pressed "pause" then
      state.menu = nadir.menu { items = { "Resume", "Push", "Quit" }, back = "Resume", color = "#ff0000" }
    elseif world.tick == 5 then
      print "playing"
    end
    world.paused = state.menu ~= nil
  end,
  draw = function(_, state, draw)
    if state.menu then state.menu:draw(draw) end
  end,
}
END
    start run level.lua --size 500x400 --record a.rec --hash "$@"
    focus
    says playing
}

says() {
    eventually last_line "/^$1$/"
}

# Waits for the program to quit, and checks that its recording replays alike with no window, and in
# a window of another size.
replays() {
    wait "$PID" || fail "it did not quit"
    mv out expected
    nadir 0 replay a.rec --headless --hash
    cmp out expected || fail "the headless replay differs"
    nadir 0 replay a.rec --size 200x90 --hash
    cmp out expected || fail "the replay in a small window differs"
}

test_keys_work_the_menu() {
    start_level
    xdotool key Escape && says 'row 1'
    xdotool key Down && says 'row 2'
    eventually shows 40x20+320+190 'r > 0.9 && g < 0.1' '== 1'
    xdotool key Return && says Push
    xdotool key Down && says 'row 3'
    xdotool key Return
    replays
}

# At a UI scale of 2 the screen is 250 by 200 units, so the menu is half size: 38 pixels a row.
test_the_mouse_works_the_menu_though_the_camera_had_captured_it() {
    start_level --ui-scale 2
    xdotool click 1 key Escape && says 'row 1'
    xdotool mousemove --window "$WINDOW" 20 20 sleep 0.5 mousemove --window "$WINDOW" 250 200 click 1
    says Push
    xdotool click 5 && says 'row 3'
    xdotool mousemove --window "$WINDOW" 250 162 click 1 mousemove --window "$WINDOW" 5 5
    says Resume
    xdotool key Escape && says 'row 1'
    xdotool mousemove --window "$WINDOW" 250 238 click 1
    replays
}

# send TYPE CODE VALUE: writes an event to the gamepad. Type 1 is a button, and 3 is an axis.
send() {
    timeout 60 python3 -c 'import struct, sys
with open("pads/event10", "wb") as pipe:
    pipe.write(struct.pack("llHHi", 0, 0, *map(int, sys.argv[1:])))' "$@" || fail "nothing reads the pad"
}

test_a_gamepad_works_the_menu() {
    local a=304 b=305 x=306
    mkdir pads && mkfifo pads/event10
    SDL_GAMECONTROLLERCONFIG='03000000fefe00000100000001000000,Mock,a:b0,b:b1,x:b2,lefty:a1,platform:Linux,' \
        MOCK_GAMEPADS=$PWD/pads LD_PRELOAD=$(dirname "$NADIR")/tests/libmock_gamepads.so start_level
    send 1 $x 1 && says 'row 1'
    send 1 $x 0
    send 1 $a 1 && says Resume
    send 1 $a 0
    send 1 $x 1 && says 'row 1'
    send 1 $x 0
    send 3 1 100 && eventually grep -q 'row 2' out
    send 3 1 0
    send 1 $b 1 && says Resume
    xdotool key Escape && says 'row 1'
    xdotool key Up && says 'row 3'
    send 1 $a 1
    replays
}

run_tests
