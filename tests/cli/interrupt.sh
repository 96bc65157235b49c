#!/usr/bin/env bash
# Tests that Ctrl-C leaves recordings, reports and a sweep's results whole.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# Starts the program as the leader of a process group. On a terminal, Ctrl-C signals the whole group.
start_group() {
    set -m
    start "$@"
    set +m
}

press_ctrl_c() {
    kill -INT -- "-$PID"
    wait "$PID"
    [ $? = 130 ] || fail "it did not end with status 130"
    ! kill -0 -- "-$PID" 2>/dev/null || fail "a child is still running"
    [ -z "$(find . -name '*.partial*')" ] || fail "a partial file is left"
}

test_a_recording_at_full_speed_has_every_tick() {
    echo 'return { build = type, step = function(world) print(world.tick) end }' >level.lua
    start_group run level.lua --headless --seconds 1e6 --record a.rec
    eventually test -s out
    press_ctrl_c
    mv out expected
    nadir 0 replay a.rec --headless
    { cmp out expected && ! grep -q 'cut off' err; } || fail "the recording is not whole"
}

test_reports_have_all_that_finished() {
    cat >a.lua <<'END'
local t = require "nadir.test"
t.scenario("first", function(world) t.trace("time", function() return world.time end) world:run(1) end)
t.scenario("endless", function() io.open("begun", "w"):close() repeat until false end)
END
    start_group test a.lua --junit junit.xml --plots plots --timeout 0
    eventually grep -qs '^ok' out
    eventually test -e begun
    press_ctrl_c
    python3 - <<'END' || fail "a report is not whole"
import csv, glob, xml.etree.ElementTree as tree
cases = {case.get("name"): [part.tag for part in case] for case in tree.parse("junit.xml").iter("testcase")}
assert cases == {"first": [], "endless": ["failure"]}, cases
assert "first" in "".join(tree.parse("plots/report.html").getroot().itertext())
(path,) = glob.glob("plots/*.csv")
assert len(list(csv.reader(open(path)))) == 61
END
}

test_a_sweep_keeps_the_trials_that_finished_and_no_others() {
    cat >a.lua <<'END'
require("nadir.test").scenario("a", function()
  local x = require("nadir").tune("x", 0)
  repeat until x < 3
  return x
end)
END
    start_group sweep a.lua --vary x=1,2,3,4,5 --jobs 2 --timeout 0
    eventually awk 'END { exit NR != 3 }' sweep-a.csv 2>/dev/null
    press_ctrl_c
    [ "$(cut -d, -f4- sweep-a.csv)" = $'trial,score,x,error\n1,1,1,\n2,2,2,' ] || fail "wrong rows: $(cat sweep-a.csv)"
    holds out '^2 scored, 0 failed, of 5 trials'
}

# These trials are so short that Ctrl-C often finds a worker which is still starting up.
test_a_worker_that_is_starting_up_is_not_recorded_as_a_failure() {
    echo 'require("nadir.test").scenario("a", function() return require("nadir").tune("x", 0) end)' >a.lua
    for _ in 1 2 3 4 5; do
        rm -f sweep-a.csv
        start_group sweep a.lua --vary x=0:1:100000 --jobs 8
        eventually grep -qs '^1,' sweep-a.csv
        kill -INT -- "-$PID" && wait "$PID"
        holds out ' scored, 0 failed'
    done
}

# Sends one more Ctrl-C, and succeeds if the program has already ended.
has_ended_at_ctrl_c() {
    ! kill -INT "$PID" 2>/dev/null
}

test_a_second_ctrl_c_ends_an_endless_tick() {
    echo 'return { build = type, step = function() print "begun" repeat until false end }' >level.lua
    start_group run level.lua --headless --time-limit 0
    eventually test -s out
    eventually has_ended_at_ctrl_c
    wait "$PID"
    [ $? = 130 ] || fail "it did not end by the signal"
}

run_tests
