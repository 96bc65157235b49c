#!/usr/bin/env bash
# The frozen project passes its scenarios, and the files that 0.1.0 stored in it open whole.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../../../cli/support.sh"

PROJECT=$(realpath "$(dirname "$0")/../project")

# Sweeps write beside their results, so each test has a copy.
copy_project() {
    cp -r "$PROJECT/." . && chmod -R u+w .
}

# replays RECORDING LINE...: plays it, and checks what its console lines print, the last of which is
# in its last tick. A later physics may give other hashes, so "differs" is the one complaint allowed.
replays() {
    "$NADIR" replay "recordings/$1" --headless --time-limit 0 >out 2>err
    local status=$? verdict='matches the recording'
    [ $status = 0 ] || verdict='differs from the recording'
    { [ $status -le 1 ] && [ "$(wc -l <err)" = 1 ] && grep -q "$verdict" err; } || fail "$1 does not open whole"
    [ "$(tr '\t' ' ' <out)" = "$(printf '%s\n' "${@:2}")" ] || fail "$1 does not play as it was recorded"
}

test_the_scenarios_pass() {
    copy_project
    nadir 0 test --jobs 1 --timeout 900 --time-limit 0
    last_line '/^27 passed, 0 failed$/' || fail "wrong summary"
}

# A headless run calls `draw` once if --set names a tunable that nothing else has asked for. These
# two are asked for at the end of their levels' `draw`.
test_the_levels_draw() {
    copy_project
    nadir 0 run yard --headless --seconds 0.1 --set trail_seconds=1
    nadir 0 run moon --headless --seconds 0.1 --set show_field=true
}

# It was started with --set top_speed=14, and with a reward of 3 in the level's file. It holds keys,
# a slider (20), "pay 100", an edit of the reward to 10, a second honk that was rewound away, and a
# crate that was put down. The columns are the tick, reward, money, honks, top speed and throttle.
test_a_recording_of_a_projects_level() {
    copy_project
    replays yard.rec "5 3 0 0 14 0" "35 3 100 1 20 1" "125 10 110 1 20 0" "crate at 40"
}

test_a_recording_of_each_shipped_level() {
    copy_project
    replays crates.rec "9 true vehicle"
    replays galaxy.rec "9 true character"
    replays gym.rec "9 true character"
    replays race.rec "9 true vehicle"
    replays testlab.rec "9 true nil"
}

# It holds two versions of levels/crates.lua, vehicles/hover_car.lua and console/player.lua, under
# "shipped:" keys. The columns are the tick, and a value that the edit of each file changed.
test_a_recording_in_which_shipped_scripts_were_edited() {
    copy_project
    replays edited-crates.rec "3 first 21 nil" "9 second 12 respawned"
}

test_a_saved_tuning() {
    copy_project
    echo 'local tune = require("nadir").tune
print(tune("drag", 2), tune("planet", "earth"), tune("show_field", false), require("vehicles.racer").settings.grip)
return { build = function() end }' >show.lua
    nadir 0 run show.lua --headless --seconds 0 --tuning tuning-001.lua
    [ "$(cat out)" = $'4.5\tmars\ttrue\t9' ] || fail "the tuning was not applied"
}

# The columns that say what a sweep found, without its digests.
findings() {
    tail -q -n +2 "$@" | cut -d, -f4- | sort -n
}

test_a_sweep_opens_and_resumes() {
    copy_project
    nadir 0 sweep scenarios/parachute.lua --out results/grid.csv
    holds err ' 0 trials are left to run'
    holds out 'lowest score is with --set drag=6 --set planet=mars'
    head -n 5 "$PROJECT/results/grid.csv" >interrupted.csv
    nadir 0 sweep scenarios/parachute.lua --out interrupted.csv
    holds err ' 2 trials are left to run'
    [ "$(findings interrupted.csv)" = "$(findings "$PROJECT/results/grid.csv")" ] || fail "other results"
}

test_the_shards_of_a_sampled_sweep_merge() {
    copy_project
    nadir 0 sweep scenarios/parachute.lua --samples 5 --seed 3 results/samples-{1,2}-of-2.csv --out all.csv
    holds err ' 0 trials are left to run'
    [ "$(findings all.csv)" = "$(findings results/samples-*.csv)" ] || fail "other results"
}

# Its digest covers shipped scripts. Once one of those has changed, it is set aside and run again.
test_a_sweep_that_read_shipped_scripts_is_never_lost() {
    copy_project
    nadir 0 sweep scenarios/cruise.lua --out results/cruise.csv --timeout 900
    [ "$(findings results/cruise.csv)" = "$(findings "$PROJECT/results/cruise.csv")" ] || fail "other results"
    grep -q ' 0 trials are left to run' err || cmp results/cruise-001.csv "$PROJECT/results/cruise.csv" ||
        fail "the old results are gone"
}

run_tests
