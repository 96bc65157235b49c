#!/usr/bin/env bash
# The command line: what each command prints, and its exit status.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

test_help_prints_the_usage_and_version_prints_the_version() {
    nadir 0 --help
    holds out '^Usage: nadir run'
    nadir 0 --version
    holds out '^nadir [0-9]+\.[0-9]+\.[0-9]+$'
}

test_wrong_usage_is_status_2_and_names_the_cause() {
    local cause words
    while IFS='|' read -r cause words; do
        # shellcheck disable=SC2086 # $words is split into arguments on purpose.
        nadir 2 $words
        holds err "$cause"
    done <<'END'
unknown command 'fly'|fly
unknown option '--fast'|run crates --fast
--seconds needs a value|run crates --seconds --headless
--seconds must be a number|run crates --seconds=nan
--threads must be a whole number|run crates --threads 0
--simd must be auto, 4, 8 or 16|run crates --simd 5
--rate must be a number from 10|test . --rate 0
--hash is not an option of 'nadir test'|test . --hash
no level 'absent.lua'|run absent.lua --headless
takes one level|run crates crates
needs a scenario file|test
cannot open absent|test absent
no sheet 'absent.lua'|gym absent.lua
--json is not an option of 'nadir run'|run --json
END
}

test_a_level_runs_for_the_seconds_and_rate_given() {
    cat >'my level.lua' <<'END'
return { build = function() print(math.random(1000000)) end, step = function(world) print(world.tick) end }
END
    nadir 0 run 'my level.lua' --headless --seconds 0.5 --rate 30 --seed 1 --hash
    [ "$(wc -l <out)" = 17 ] || fail "expected one line from build, 15 ticks and the hash"
    last_line '/^[0-9a-f]+$/ && length == 16' || fail "the hash is not last"
    local first
    first=$(head -n 1 out)
    nadir 0 run 'my level.lua' --headless --seconds 0 --seed 1
    holds out "^$first$"
    nadir 0 run 'my level.lua' --headless --seconds 0 --seed 2
    [ "$(cat out)" != "$first" ] || fail "the seed changed nothing"
}

test_a_script_error_is_status_1_with_file_and_line() {
    printf 'return { build = function() end,\nstep = function(world) world:body { mas = 1 } end }' >level.lua
    nadir 1 run level.lua --headless --hash
    holds err "^level.lua:2: body: unknown field 'mas'"
    [ ! -s out ] || fail "a failed run printed a hash"
    echo 'return { build = function() error {} end }' >level.lua
    nadir 1 run level.lua --headless
    holds err 'level.lua:1'
    echo 'local function f() return 1 + f() end return { build = f }' >level.lua
    nadir 1 run level.lua --headless
    holds err 'level.lua:1: stack overflow'
}

test_an_endless_loop_is_stopped_even_inside_pcall_or_a_coroutine() {
    local code
    while read -r code; do
        printf 'local function spin() while true do end end\nreturn { build = function(world) %s end }' "$code" >level.lua
        nadir 1 run level.lua --headless --time-limit 0.1
        holds err 'level.lua:[12]: stopped after running for more than 0.1 s'
    done <<'END'
spin()
while true do pcall(spin) end
coroutine.wrap(spin)()
while true do coroutine.resume(coroutine.create(spin)) end
world:step(1e10)
END
}

test_with_no_display_a_window_is_refused_in_one_line() {
    nadir 1 run crates
    holds err '^nadir: cannot open .*--headless'
}

test_scenarios_are_found_counted_and_isolated() {
    mkdir -p suite/deeper
    cat >suite/a.lua <<'END'
local t = require "nadir.test"
LEAK = true
t.scenario("first passes", function(world) world:step() end)
t.scenario("second fails", function() t.near(1, 2, 0.5, "height") end)
t.scenario("third is fresh", function(world) t.equal(world.tick, 0) end)
END
    echo 'require("nadir.test").scenario("isolated", function() assert(not LEAK) end)' >suite/deeper/b.lua
    nadir 1 test suite
    holds out 'suite/a.lua:4: height: expected 2 within 0.5, got 1'
    last_line '/^3 passed, 1 failed$/' || fail "wrong count"
    nadir 0 test suite --filter fresh
    last_line '/^1 passed, 0 failed$/' || fail "wrong count"
    nadir 1 test suite --filter absent
    echo 'if' >suite/a.lua
    nadir 1 test suite
    last_line '/^1 passed, 1 failed$/' || fail "a broken file must count as a failure"
}

test_a_scenario_may_have_the_name_of_the_level_that_it_loads() {
    echo 'local t = require "nadir.test" t.scenario("loads", function() t.ok(t.load("gym").state.player) end)' >gym.lua
    nadir 0 test gym.lua
}

test_loading_a_level_by_name_never_loads_a_scenario_file() {
    mkdir levels scenarios checks
    echo 'return { build = function(_, state) state.player = true end }' >levels/mine.lua
    local path
    for path in scenarios/{mine,gym,other}.lua checks/{mine,other}.lua; do
        echo 'local t = require "nadir.test" t.scenario("loads", function()
            t.ok(t.load("mine").state.player and t.load("gym").state.player) end)' >"$path"
    done
    nadir 0 test scenarios checks
}

test_finding_no_scenario_is_a_failure() {
    nadir 1 test .
    holds err 'found no scenarios'
}

test_the_gym_measures_a_users_character_metrics() {
    echo 'return { jump_height = 2.25 }' >sheet.lua
    nadir 0 gym sheet.lua --filter 'held jump' --rate 30
    holds out '^Trial +Sheet +dynamic +force +kinematic$'
    holds out '^held jump: height( +2.2[45] m){4}$'
    last_line '/^3 passed, 0 failed, at 30 Hz$/' || fail "wrong count"
    nadir 0 gym sheet.lua --json --filter ramp
    python3 -c 'import json; r = json.load(open("out")); m = r["trials"][0]["models"]["force"]
assert r["version"] == 1 and m["ok"] is True and abs(m["measured"] - 2.25) < 0.02' || fail "wrong JSON"

    # With no ground acceleration, the force model cannot reach its sprint speed.
    echo 'return require("nadir").character { metrics = { ground_acceleration = 0 } }' >class.lua
    nadir 1 gym class.lua --filter sprint
    holds out '0.00 m/s MISSED'
    echo 'return { jump_hieght = 2 }' >sheet.lua
    nadir 1 gym sheet.lua
    holds err "sheet.lua: .*did you mean 'jump_height'"
    echo 'return 2' >sheet.lua
    nadir 1 gym sheet.lua
    holds err 'sheet.lua: a sheet must return a table'
}

test_the_gym_measures_a_vehicle_class() {
    mkdir vehicles
    echo 'local nadir = require "nadir"
return nadir.vehicle { extends = "vehicles.hauler", settings = { top_speed = nadir.tune("top", 20) } }' >vehicles/van.lua
    local name
    for name in van vehicles.van vehicles/van.lua; do
        nadir 0 gym "$name" --filter 'top speed' --set top=15 --rate 30
        holds out '^top speed +15.00 m/s +54 km/h$'
    done
    nadir 1 gym van --filter jump
    holds err "no trial's name contains"
    echo 'return require("nadir").vehicle { extends = "vehicles.van", init = function() while true do end end }' >stuck.lua
    nadir 1 gym stuck.lua --time-limit 0.2
    holds err '^stuck.lua:1: stopped after'
    nadir 2 gym lorry
    holds err 'no such file or vehicle class'

    # The JSON has the sample's fields and units, and a null where the sample has one.
    nadir 0 gym hauler --json
    python3 -c 'import json, sys
def form(value):
    if isinstance(value, dict):
        return {key: item if key in ("unit", "version") else form(item) for key, item in value.items()}
    return "number" if isinstance(value, (int, float)) else type(value)
assert form(json.load(open("out"))) == form(json.load(open(sys.argv[1])))' \
        "$ROOT/tests/samples/proving-ground-1.json" || fail "the JSON differs from version 1"
}

run_tests
