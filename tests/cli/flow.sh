#!/usr/bin/env bash
# Tests of pausing, quitting and changing level in the whole program: headless runs, recordings,
# sweeps, the sandbox, and saving files while a level is playing.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# Writes a project of two levels. The first pauses for 10 ticks, and leaves at its tick 20. The
# second runs at 120 Hz, restarts once, and quits at its tick 60.
write_project() {
    mkdir -p game/levels/later
    echo 'return "from the project"' >game/word.lua
    cat >game/levels/one.lua <<'END'
local nadir = require "nadir"
return {
  build = function(world, state)
    state.player, state.steps = world:body { shape = nadir.sphere(1) }, 0
  end,
  step = function(world, state)
    state.steps = state.steps + 1
    world.paused = state.steps > 5 and state.steps <= 15
  end,
  after_step = function(world, state)
    if world.tick == 20 then nadir.load_level("later/two", state) end
  end,
}
END
    cat >game/levels/later/two.lua <<'END'
local nadir = require "nadir"
return {
  world = { rate = 120 },
  build = function(world, state)
    local speed = nadir.tune("speed", 1)
    state.player = world:body { shape = nadir.sphere(1), velocity = { speed, 0, 0 } }
  end,
  after_step = function(world, state)
    print(require "word", state.steps, state.again, world.tick)
    if world.tick == 60 then (state.again and nadir.quit or nadir.restart) { again = true } end
  end,
}
END
}

test_a_headless_run_goes_through_the_levels_and_its_recording_replays() {
    write_project
    nadir 0 run game/levels/one.lua --headless --record play.rec --hash
    holds out $'^from the project\t30\tnil\t60$'
    [ "$(wc -l <out)" = 121 ] || fail "it did not quit at the second level's tick 60"
    mv out recorded
    nadir 0 replay play.rec --headless --hash
    holds err "matches the recording for 150 ticks"
    cmp out recorded || fail "the replay printed something else"

    # 30 ticks at 60 Hz, and then a quarter of a second at 120 Hz.
    nadir 0 run game/levels/one.lua --headless --seconds 0.75
    last_line '/\t30$/' || fail "--seconds did not follow the tick rate"
}

test_a_replay_that_quits_early_differs_and_is_not_updated() {
    write_project
    nadir 0 run game/levels/one.lua --headless --record play.rec
    cp play.rec before.rec
    sed -i 's/world.tick == 20 then/world.tick == 9 then nadir.quit() elseif false then/' game/levels/one.lua
    nadir 1 replay play.rec --headless
    holds err "differs from the recording at tick 18 "
    nadir 1 replay play.rec --headless --update
    holds err "did not play to its end"
    cmp play.rec before.rec || fail "the recording was replaced"
}

test_a_sweep_tunes_a_later_level() {
    write_project
    cat >game/far.lua <<'END'
local t = require "nadir.test"
t.scenario("far", { best = "highest" }, function()
  local play = t.load "one"
  play:run(10)
  return play.state.player.position.x
end)
END
    nadir 0 sweep game/far.lua --vary speed=2,6
    grep -A1 -m1 speed out | tail -n 1 | grep -qE '\b6\b.*\b3(\.0*)?\b|\b3(\.0*)?\b.*\b6\b' ||
        fail "6 m/s for half a second did not win with 3 m"
}

test_a_level_outside_the_project_is_refused() {
    mkdir game other
    echo 'print "ran" return { build = function() end }' | tee other/two.lua >game/.hidden.lua
    cd game || fail "no folder"
    for name in ../other/two.lua .hidden.lua; do
        echo "return { build = function() end, step = function() require('nadir').load_level '$name' end }" >one.lua
        nadir 1 run one.lua --headless
        holds err "^one.lua:1: .*without --trusted"
        [ ! -s out ] || fail "$name was run"
    done
    nadir 0 run one.lua --headless --trusted
    holds out ran
}

test_play_waits_for_a_missing_or_broken_level_and_then_follows_its_saves() {
    cat >one.lua <<'END'
return { build = function() end, after_step = function(world)
  if world.tick == 5 then require("nadir").load_level("two", { left_at = world.tick }) end
end }
END
    start run one.lua --headless --watch --record play.rec
    eventually grep -q "one.lua:2: load_level: no level 'two'" err
    echo 'return { build = function() error "no floor" end }' >two.lua
    eventually grep -q "one.lua:2: load_level: two.lua:1: no floor" err
    echo 'return { build = function() end, step = function(_, state) print("old", state.left_at) end }' >two.lua
    eventually last_line '/^old\t5$/'
    sed -i 's/print("old", state.left_at)/print "new" require("nadir").quit()/' two.lua
    wait "$PID" || fail "it did not quit with status 0"
    last_line '/^new$/' || fail "the save was not reloaded"
    mv out recorded
    nadir 0 replay play.rec --headless
    holds err "matches the recording"
    cmp out recorded || fail "the replay printed something else"
}

run_tests
