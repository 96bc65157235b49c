#!/usr/bin/env bash
# Recordings that another revision of the simulation made, `nadir replay --update`, and the scenarios
# that F10 saves.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# write_level SPEED [FIELD]: a ball flies along X at SPEED, and the level prints each tick's number.
# It is kept in `state.FIELD`, which is `player` by default.
write_level() {
    cat >level.lua <<END
local nadir = require "nadir"
return {
  world = { gravity = { 0, 0, 0 } },
  build = function(world, state)
    state.${2:-player} = world:body { shape = nadir.sphere(1), velocity = { $1, 0, 0 } }
  end,
  step = function(world)
    print(world.tick)
    assert(world.tick ~= tonumber(os.getenv "FAIL_AT"), "told to fail")
  end,
}
END
}

# rewrite FILE SED-SCRIPT: edits a recording, and gives it a correct checksum (64-bit FNV-1a).
rewrite() {
    grep -v '^check' "$1" | sed "$2" >body
    python3 - "$1" <<'END'
import sys
text = open("body", "rb").read()
digest = 0xcbf29ce484222325
for byte in text:
    digest = (digest ^ byte) * 0x100000001b3 % 2 ** 64
open(sys.argv[1], "wb").write(text + b"check\t%016x\n" % digest)
END
}

AS_REVISION_1='s/^revision\t.*/revision\t1/'
AS_VERSION_1='1s/3$/1/; /^revision/d; /^path/d'

# record SPEED [FIELD]: records two seconds to a.rec.
record() {
    write_level "$@"
    nadir 0 run level.lua --headless --seconds 2 --record a.rec
}

# A speed that is 2 cm/s off is 4 cm off after two seconds. One that is 0.2 m/s off passes 0.1 m in
# half a second, and the path's next sample is after tick 30.
test_another_revision_is_compared_by_its_path() {
    local field
    for field in player ball; do
        record 1 $field
        rewrite a.rec "$AS_REVISION_1"
        write_level 1.02 $field
        nadir 0 replay a.rec --headless
        holds err 'matches the recording for 120 ticks, to within 0.038 m: the engine has changed since'
        nadir 1 replay a.rec --headless --tolerance 0.01

        write_level 1.2 $field
        nadir 1 replay a.rec --headless
        holds err "differs from the recording at tick 30 .* by more than 0.1 m: the engine has changed.*'nadir replay a.rec --update'"
        last_line '/^119$/' || fail "it did not play to its end"
    done
}

test_the_sample_with_a_path_is_followed_and_can_be_missed() {
    cp "$ROOT"/tests/samples/{falling.lua,recording-2-path.txt} .
    nadir 0 replay recording-2-path.txt --headless
    rewrite recording-2-path.txt "$AS_REVISION_1"
    sed -i 's/{ 3, 0, 0 }/{ 4, 0, 0 }/' falling.lua
    nadir 1 replay recording-2-path.txt --headless
    holds err 'at tick 6 '
}

test_this_revision_is_compared_by_its_hashes() {
    record 1
    write_level 1.0001
    nadir 1 replay a.rec --headless
    holds err 'differs from the recording at tick 0 \(0.00 s\)$'
}

test_a_later_revision_is_named_as_later() {
    record 1
    rewrite a.rec 's/^revision\t.*/revision\t999/'
    write_level 2
    nadir 1 replay a.rec --headless
    holds err 'recorded by a later engine \(simulation revision 999'
}

test_a_thing_that_is_missing_is_a_difference() {
    record 1 ball
    rewrite a.rec "$AS_REVISION_1"
    sed -i 's/world:body {/world:body { type = "kinematic",/' level.lua
    nadir 1 replay a.rec --headless
    holds err 'differs from the recording at tick 0'
}

test_version_1_plays_to_its_end_and_updates_with_the_original_kept() {
    record 1
    rewrite a.rec "$AS_VERSION_1"
    nadir 0 replay a.rec --headless
    holds err 'matches the recording for 120 ticks$'

    write_level 1.0001
    cp a.rec before
    nadir 1 replay a.rec --headless
    holds err 'differs from the recording at tick 0 .*the engine has changed since.*--update'
    last_line '/^119$/' || fail "it did not play to its end"

    nadir 0 replay a.rec --update
    cmp before a.rec.orig || fail "the original was not kept"
    holds a.rec '^nadir-recording 3$'
    nadir 0 replay a.rec --headless
    holds err 'matches the recording for 120 ticks$'

    cp a.rec updated
    nadir 0 replay a.rec --update
    holds err 'a.rec is up to date'
    write_level 3
    nadir 0 replay a.rec --update
    { cmp before a.rec.orig && cmp updated a.rec-001.orig; } || fail "an earlier original was lost"
    [ "$(echo a.rec*)" = "a.rec a.rec-001.orig a.rec.orig" ] || fail "files were left: $(echo a.rec*)"
}

test_an_update_keeps_every_edit_command_and_input() {
    cp "$ROOT"/tests/samples/{level.lua,recording-1.txt} .
    nadir 0 replay recording-1.txt --update
    mv out expected
    nadir 0 replay recording-1.txt --headless
    cmp out expected || fail "the updated recording plays differently"
}

test_an_update_that_stops_early_changes_nothing() {
    record 1
    rewrite a.rec "$AS_VERSION_1"
    cp a.rec before
    FAIL_AT=50 nadir 1 replay a.rec --update
    holds err 'a.rec was not updated'
    { cmp before a.rec && [ "$(echo a.rec*)" = a.rec ]; } || fail "the files were changed"
    nadir 2 replay <(cat a.rec) --update
    holds err 'is a pipe'
}

test_a_recording_that_ends_in_an_error_updates() {
    write_level 1
    export FAIL_AT=50
    nadir 1 run level.lua --headless --record a.rec
    rewrite a.rec "$AS_VERSION_1"
    nadir 0 replay a.rec --update
    holds a.rec $'^fail\t50$'
    holds a.rec '^nadir-recording 3$'
}

# export.lua plays a level for a second as a window would, and then does what F10 does.
export_scenario() {
    cat >export.lua <<'END'
local Export, Session = require "nadir.window.scenario_export", require "nadir.app.session"
return { build = function()
  local session = Session.new { live = true }
  assert(session:start "level.lua")
  for tick = 1, 60 do
    assert(session:tick())
    if session.play.state.give_input then
      session.play.state.give_input(session.play.input, tick)
    end
    if session.play.modules.tunables.wind and tick % 20 == 0 then
      assert(session:edit("tune", "wind", tick == 20 or nil))
    end
  end
  Export.new(session.play):advance(math.huge)
end }
END
    nadir 0 run export.lua --headless --trusted --seconds 0
}

test_a_saved_scenario_with_no_player_checks_positions_and_not_a_hash() {
    write_level 1 ball
    export_scenario
    ! grep -q hash played-001.lua || fail "it rests on a hash"
    write_level 1.001 ball
    nadir 0 test played-001.lua
    write_level 1.1 ball
    nadir 1 test played-001.lua
    holds out 'body 1: position'
}

# The wind adds 0.1 m/s in each of the 20 ticks for which it is on.
test_a_saved_scenario_puts_a_tunable_back_to_a_default_of_false() {
    write_level 0
    sed -i 's/step = function(world)/step = function(world, state)\
    state.player:add_force({ nadir.tune("wind", false) and 0.1 or 0, 0, 0 }, "velocity_change")/' level.lua
    export_scenario
    holds played-001.lua 'velocity, \{ 2\.000, 0\.000, 0\.000 \}'
}

test_a_saved_scenario_gives_each_player_their_input_and_checks_them_all() {
    cat >level.lua <<'END'
local nadir = require "nadir"
return { build = function(world, state)
  world:body { type = "static", shape = nadir.box(99, 1, 99), position = { 0, -0.5, 0 } }
  state.player = world:spawn("characters.player", { player = true })
  world:spawn("characters.player", { name = "third", player = 3, position = { 5, 0, 0 } })
  function state.give_input(input, tick)
    input:set("move_y", tick < 20)
    input:player(3):set("move_x", tick >= 10 and tick < 50 and 0.5)
    input:player(4):set("move_x", 1)
  end
end }
END
    export_scenario
    holds played-001.lua 'tick = 10, player = 3, set = \{ move_x = 0.5 \}'
    holds played-001.lua 'tick = 50, player = 3, set = \{ move_x = 0 \}'
    ! grep -q 'player = 4' played-001.lua || fail "it keeps input that nothing reads"
    nadir 0 test played-001.lua
    sed -i '/player = 3/d' played-001.lua
    nadir 1 test played-001.lua
    holds out 'third: position'
}

run_tests
