#!/usr/bin/env bash
# Each command and flag of 0.1.0 that needs no graphics has its documented effect and exit status.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../../../cli/support.sh"

# Writes level.lua, whose build and step functions have these bodies.
write_level() {
    echo "local nadir = require 'nadir'
return { build = function(world) $1 end, step = function(world) ${2:-} end }" >level.lua
}

# Writes its standard input to a file, after the line that a scenario file starts with.
write_scenarios() {
    mkdir -p "$(dirname "$1")"
    { echo 'local nadir, t = require "nadir", require "nadir.test"' && cat; } >"$1"
}

printed() {
    [ "$(cat out)" = "$1" ] || fail "expected the output: $1"
}

test_help_and_version() {
    nadir 0 --version
    holds out '^nadir [0-9]+\.[0-9]+\.[0-9]+'
    nadir 0 -h
    nadir 0 --help
    local word
    for word in run replay test sweep new gym; do
        holds out "nadir $word "
    done
    for word in headless seconds screenshot frames size ui-scale shaders hash watch record filter jobs \
        shard timeout rates junit plots show vary samples best top out json set tuning threads simd \
        rate seed time-limit memory-limit trusted; do
        holds out "--$word\\b"
    done
}

test_wrong_usage_gives_2_and_a_failed_script_gives_1() {
    write_level "" "error 'the cause'"
    nadir 1 run level.lua --headless
    holds err '^level.lua:2: the cause'
    local words
    for words in no-such-command --no-such-flag "run no_such_level --headless" "run --seconds" \
        "run --headless --json" "run --headless --rate 1" "replay missing.rec --headless" replay test \
        "test missing.lua" sweep new "gym missing.lua"; do
        # shellcheck disable=SC2086 # Each entry is a list of arguments.
        nadir 2 $words
        [ -s err ] || fail "nadir $words: no message"
    done
}

test_run_finds_each_shipped_level_by_each_form_of_its_name() {
    nadir 0 run --headless --seconds 0 --hash
    local crates name
    crates=$(cat out)
    for name in crates levels.crates levels/crates levels/crates.lua; do
        nadir 0 run "$name" --headless --seconds 0 --hash
        printed "$crates"
    done
    for name in galaxy gym race testlab; do
        nadir 0 run "$name" --headless --seconds 0 --hash
        [ "$(cat out)" != "$crates" ] || fail "$name is the default level"
    done
}

test_a_projects_files_come_before_the_shipped_ones() {
    mkdir levels vehicles
    echo 'return "my racer"' >vehicles/racer.lua
    write_level "print(require 'vehicles.racer')"
    mv level.lua levels/crates.lua
    nadir 0 run crates --headless --seconds 0
    printed "my racer"
}

test_seconds_rate_seed_threads_and_simd() {
    write_level "print(world.rate // 1 | 0, world.seed, world.threads)" "print(world.tick)"
    nadir 0 run level.lua --headless --threads 1
    holds out $'^60\t0\t1$'
    last_line '/^599$/' || fail "a headless run lasts 10 s"
    nadir 0 run --headless --seconds=0.02 --rate 100 --seed -7 --threads 3 --simd auto -- level.lua
    printed $'100\t-7\t3\n0\n1'
    write_level "world:body { shape = nadir.sphere(1), position = { math.random(), 0, 0 } }"
    nadir 0 run level.lua --headless --seconds 1 --seed 1 --hash
    holds out '^[0-9a-f]{16}$'
    local hash width
    hash=$(cat out)
    for width in 4 8 16; do
        "$NADIR" run level.lua --headless --seconds 1 --seed 1 --hash --simd $width >out 2>err ||
            { [ $width != 4 ] && holds err 'not supported' && continue; }
        printed "$hash"
    done
    nadir 0 run level.lua --headless --seconds 1 --seed 2 --hash
    [ "$(cat out)" != "$hash" ] || fail "--seed does not reach math.random"
}

test_set_wins_over_tuning() {
    write_level "print(nadir.tune('a', 1, { max = 9 }), nadir.tune('b', false), nadir.tune('c', 'x'))"
    echo 'return { version = 1, values = { a = 2, c = "y" } }' >saved.lua
    nadir 0 run level.lua --headless --set a=3 --set b=true --tuning saved.lua
    printed $'3\ttrue\ty'
    nadir 1 run level.lua --headless --set a=10
    nadir 2 run level.lua --headless --set unknown=1
}

test_limits_and_trust() {
    write_level "repeat until false"
    nadir 1 run level.lua --headless --time-limit 0.05
    holds err '0\.05 s'
    write_level "local _ = ('x'):rep(30e6)"
    nadir 1 run level.lua --headless --memory-limit 20
    holds err 'memory'
    nadir 0 run level.lua --headless --memory-limit 0 --time-limit 0
    write_level "print(debug.getinfo(1).currentline)"
    nadir 1 run level.lua --headless
    holds err '--trusted'
    nadir 0 run level.lua --headless --trusted
    printed 2
}

test_record_and_replay() {
    write_level "world:body { shape = nadir.sphere(1), drag = nadir.tune('drag', 1) }" "print(world.tick)"
    nadir 0 run level.lua --headless --seconds 0.1 --set drag=2 --record a.rec --hash
    mv out expected
    nadir 0 replay a.rec --headless --hash
    cmp out expected || fail "the replay is another run"
    nadir 0 replay a.rec --headless --seconds 0.05
    printed $'0\n1\n2'
    nadir 1 replay a.rec --headless --set drag=3
    holds err 'differs from the recording at tick 0'
}

test_watch_reloads_a_run_and_ctrl_c_gives_130() {
    write_level "print 'first'"
    set -m # Without job control, a background job ignores Ctrl-C.
    start run level.lua --headless --watch
    set +m
    eventually grep -q first out
    write_level "" "print 'second'"
    eventually grep -q second out
    kill -INT "$PID"
    wait "$PID"
    [ $? = 130 ] || fail "Ctrl-C does not give 130"
}

test_watch_runs_scenarios_again() {
    write_scenarios a.lua <<<'t.scenario("first", function() t.ok(true) end)'
    start test a.lua --watch
    eventually grep -q 'watching' err
    write_scenarios a.lua <<<'t.scenario("the second", function() t.ok(true) end)'
    eventually grep -q 'the second' out
}

test_test_filters_shards_and_reports() {
    write_scenarios scenarios/a.lua <<'END'
t.scenario("passes", function(world)
  t.trace("time", function() return world.time end)
  t.trace("flag", true)
  world:step(3)
  t.ok(print("rate", world.rate // 1 | 0) == nil)
end)
t.scenario("never always", function(world) t.always(function() return world.tick < 2 end) world:step(3) end)
t.scenario("never eventually", function(world) t.eventually(function() return false end, "soon") world:step() end)
t.scenario("skipped by option", { skip = "no reason" }, error)
t.scenario("skipped by call", function() t.skip "no reason" end)
END
    nadir 1 test --jobs 2 --junit report/junit.xml --plots plots
    last_line '/^1 passed, 2 failed$/' || fail "wrong summary"
    holds report/junit.xml '<testsuites tests="5" failures="2" errors="0" skipped="2"'
    holds report/junit.xml '<testcase .*name="passes"'
    holds plots/report.html 'passes'
    cat plots/*.csv >traces
    holds traces '(^|,)0\.05(,|$)'
    nadir 0 test scenarios/a.lua --filter passes --rates 30,120
    holds out $'rate\t30$'
    holds out $'rate\t120$'
    last_line '/^2 passed, 0 failed$/' || fail "wrong summary"
    nadir 0 test scenarios --shard 1/3
    last_line '/^1 passed, 0 failed$/' || fail "wrong summary"
    nadir 1 test scenarios --shard 2/3
    nadir 1 test scenarios --filter "no such name"
}

test_timeout_wins_over_a_scenarios_own() {
    write_scenarios a.lua <<<'t.scenario("endless", { timeout = 0 }, function() repeat until false end)'
    nadir 1 test a.lua --timeout 0.05 --time-limit 0
    last_line '/^0 passed, 1 failed$/' || fail "wrong summary"
}

test_sweep_ranks_and_writes_its_trials() {
    write_scenarios a.lua <<'END'
t.scenario("other", error)
t.scenario("product", function() return nadir.tune("x", 1) * nadir.tune("y", 1) end)
END
    nadir 0 sweep a.lua --filter product --vary x=1:3:3 --vary y=10,20 --jobs 2 --timeout 900
    holds out 'highest score is with --set x=3 --set y=20'
    [ "$(cut -d, -f1,4- sweep-a.csv | tr '\n' ' ')" = "nadir_sweep,trial,score,x,y,error \
1,1,10,1,10, 1,2,20,1,20, 1,3,20,2,10, 1,4,40,2,20, 1,5,30,3,10, 1,6,60,3,20, " ] || fail "wrong rows"
    nadir 0 sweep a.lua --filter product --vary x=1,2,3 --set y=5 --best lowest --top 2 --out b.csv
    [ "$(awk '/^ +[0-9]/ { printf "%s ", $2 }' out)" = "5 10 " ] || fail "wrong ranking"
    [ -s b.csv ] || fail "--out was not written"
    nadir 0 sweep a.lua --filter product --vary x=0:1 --samples 7 --shard 2/3
    [ "$(cut -d, -f4 sweep-a-2-of-3.csv | tr '\n' ' ')" = "trial 2 5 " ] || fail "wrong shard"
    nadir 1 sweep a.lua --filter other --vary x=1,2
}

test_new_makes_a_project_that_passes_its_tests() {
    nadir 0 new game
    cd game || exit
    ls README.md .luarc.json levels/main.lua vehicles/ship.lua cameras/follow_ship.lua >out || fail "a file is missing"
    nadir 0 test --timeout 900
    nadir 0 run main --headless --seconds 0.1 --set thrust=20 --set grip=2 --set turn_rate=1
    echo mine >README.md
    nadir 0 new .
    holds README.md '^mine$'
}

test_gym_measures_a_sheet() {
    echo 'return { jump_height = 2 }' >sheet.lua
    nadir 0 gym sheet.lua --filter "held jump"
    holds out '^held jump: height +2\.00 m'
    last_line '/^3 passed, 0 failed, at 60 Hz$/' || fail "wrong summary"
    nadir 0 gym sheet.lua --filter "held jump" --json --rate 120
    python3 - <<'END' || fail "wrong JSON"
import json
report = json.load(open("out"))
assert report["version"] >= 1 and report["rate"] == 120 and report["metrics"]["jump_height"] == 2
assert report["totals"]["passed"] == 3 and report["totals"]["failed"] == 0
(trial,) = report["trials"]
assert trial["name"] == "held jump: height" and trial["unit"] == "m"
for model in ("dynamic", "force", "kinematic"):
    result = trial["models"][model]
    assert result["ok"] and result["sheet"] == 2 and abs(result["measured"] - 2) <= result["tolerance"]
END
}

run_tests
