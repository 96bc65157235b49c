#!/usr/bin/env bash
# Tests of `nadir sweep`: ranking, sampling, resuming and merging.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# Writes a scenario in which a ball thrown at speed v and angle a lands v^2 sin(2a) / g away. Each trial
# adds a line to the file `tried`. With HOLD in the environment, trials at 60 degrees or more never end.
write_throw() {
    cat >throw.lua <<'END'
local t, nadir = require "nadir.test", require "nadir"
local angle = math.rad(nadir.tune("angle", 10, { min = 0, max = 90 }))
t.scenario("other", error)
t.scenario("throw", { sweep = { angle = { min = 15, max = 75, count = 5 }, speed = { 5, 10 } } }, function(world)
  io.open("tried", "a"):write("once\n"):close()
  while os.getenv "HOLD" and angle > 1 do end
  local speed = nadir.tune("speed", 1)
  local ball = world:body { shape = nadir.sphere(1), velocity = nadir.vec3(math.cos(angle), math.sin(angle), 0) * speed }
  repeat world:step() until ball.position.y < 0
  return ball.position.x
end)
END
}

test_the_furthest_throw_is_at_45_degrees() {
    write_throw
    nadir 0 sweep throw.lua --rate 240
    holds out '^ +1 +10\.[12][0-9]* +45 +10$'
    holds out 'highest score is with --set angle=45 --set speed=10'
    last_line '/^10 scored, 0 failed, of 10 trials; see sweep-throw.csv$/' || fail "wrong count"
    nadir 0 sweep throw.lua --vary angle=30,45,100 --set speed=10 --best lowest --out deep/b.csv
    holds out 'lowest score is with --set angle=30$'
    holds out 'Trial 3 failed: .*angle must be at most 90'
    on_terminal TERM=xterm "$NADIR" sweep throw.lua --out c.csv
    grep -qP '\[[# ]{30}\] \d+ of 10' out || fail "no progress bar"
}

test_a_sample_is_within_its_ranges_and_follows_the_seed() {
    write_throw
    nadir 0 sweep throw.lua --samples 40 --out a.csv
    nadir 0 sweep throw.lua --samples 40 --out b.csv --jobs 1
    nadir 0 sweep throw.lua --samples 40 --out c.csv --seed 1
    cmp a.csv b.csv || fail "it is not repeatable"
    python3 - <<'END' || fail "wrong sample"
import csv
a, c = (list(csv.DictReader(open(name))) for name in ("a.csv", "c.csv"))
angles = {float(row["angle"]) for row in a}
assert len(angles) == 40 and 15 <= min(angles) < 25 and 65 < max(angles) <= 75
assert {row["speed"] for row in a} == {"5", "10"} and not angles & {float(row["angle"]) for row in c}
END
}

# has_rows COUNT: whether the results have that many rows so far.
has_rows() {
    [ "$(grep -c '^1,' sweep-throw.csv 2>/dev/null)" = "$1" ]
}

test_an_interrupted_sweep_resumes_to_the_same_file() {
    write_throw
    nadir 0 sweep throw.lua --out whole.csv
    local signal
    for signal in INT KILL; do
        rm -f sweep-throw.csv
        HOLD=1 start sweep throw.lua --jobs 2
        eventually has_rows 6
        kill -$signal "$PID" && wait "$PID" 2>/dev/null
        printf '1,p12' >>sweep-throw.csv
        : >tried
        nadir 0 sweep throw.lua
        holds err '4 trials are left'
        [ "$(wc -l <tried)" = 5 ] || fail "it ran more than the rest, and one as a check"
        cmp sweep-throw.csv whole.csv || fail "the results differ"
    done
}

# save_again PYTHON-ARGUMENTS DIGITS: writes whole.csv to again.csv as a spreadsheet would. The scores
# are rounded, the rows are sorted by score, and an empty row follows them.
save_again() {
    python3 - <<END
import csv
header, *rows = csv.reader(open("whole.csv"))
for row in rows:
    row[4] = "%.$2G" % float(row[4])
with open("again.csv", "w", newline="", encoding="utf-8-sig") as file:
    csv.writer(file, $1).writerows([header, *sorted(rows, key=lambda row: row[4]), [""] * len(header)])
END
}

test_results_that_a_spreadsheet_saved_again_resume() {
    write_throw
    nadir 0 sweep throw.lua --out whole.csv
    local digits options
    while read -r digits options; do
        save_again "$options" "$digits"
        nadir 0 sweep throw.lua --out again.csv
        holds err '^nadir: 0 trials are left'
        cmp <(cut -d, -f1-4,6- again.csv) <(cut -d, -f1-4,6- whole.csv) || fail "the rows differ"
    done <<'END'
15 quoting=csv.QUOTE_MINIMAL
17 quoting=csv.QUOTE_ALL
6 lineterminator="\r"
END
    head -c -1 whole.csv >again.csv
    nadir 0 sweep throw.lua --out again.csv
    holds err '^nadir: 0 trials are left'

    # Two digits cannot rank the trials, so they are run again.
    save_again '' 2
    nadir 0 sweep throw.lua --out again.csv
    holds err 'no longer give'
}

test_results_with_another_separator_are_refused_by_name_and_left() {
    write_throw
    nadir 0 sweep throw.lua --out whole.csv
    local separator
    for separator in 'semicolon ;' 'tab \t'; do
        save_again "delimiter='${separator#* }'" 15
        cp again.csv before
        nadir 1 sweep throw.lua --out again.csv
        holds err "again.csv has a ${separator% *}.* as its separator"
        cmp again.csv before || fail "the file was changed"
    done
    sed -E '2s/,([0-9]+)\.([0-9]+),/,"\1,\2",/' whole.csv >again.csv
    nadir 1 sweep throw.lua --out again.csv
    holds err 'again.csv:2: the score .*decimal point'
}

test_results_of_other_scripts_are_set_aside_and_other_files_are_left() {
    write_throw
    nadir 0 sweep throw.lua
    cp sweep-throw.csv before
    sed -i 's/return ball/return -ball/' throw.lua
    nadir 0 sweep throw.lua
    cmp before sweep-throw-001.csv || fail "the old results are lost"
    holds out 'with --set angle=[17]5 --set speed=5'
    sed 's/^1,/2,/' before >newer.csv
    local message
    for message in 'throw.lua is not a sweep' 'newer.csv.*version 2'; do
        nadir 1 sweep throw.lua --out "$(grep -oE '^[a-z]+\.[a-z]+' <<<"$message")"
        holds err "$message"
    done
    nadir 1 sweep throw.lua --vary sped=1,2
    holds err "did you mean 'speed'"
    nadir 2 sweep throw.lua --filter other
    holds err 'nothing to vary'
    nadir 2 sweep throw.lua --vary speed=5:1
}

test_a_resume_notices_a_module_that_only_some_trials_read_and_retries_a_timeout() {
    echo 'return 1' >a.lua && echo 'while os.getenv "HOLD" do end return 2' >b.lua
    echo 'require("nadir.test").scenario("x", function() return require(require("nadir").tune("car", "a")) end)' >x.lua
    HOLD=1 nadir 0 sweep x.lua --vary car=a,b --timeout 0.2
    holds out '^1 scored, 1 failed'
    nadir 0 sweep x.lua --vary car=a,b
    holds out 'with --set car=b'
    echo 'return 0' >b.lua
    nadir 0 sweep x.lua --vary car=a,b
    holds out 'with --set car=a'
    cp sweep-x.csv before
    nadir 1 sweep x.lua --vary car=a,b --set cra=1
    cmp before sweep-x.csv || fail "a mistyped name moved the results"
}

test_shards_under_gnu_parallel_merge_to_one_run() {
    write_throw
    nadir 0 sweep throw.lua --samples 25 --out whole.csv
    sed '$d' out >expected
    parallel --will-cite "$NADIR" sweep throw.lua --samples 25 --jobs 1 --shard {}/3 ::: 1 2 3 >/dev/null
    : >tried
    nadir 0 sweep throw.lua --samples 25 sweep-throw-*-of-3.csv
    { cmp sweep-throw.csv whole.csv && sed '$d' out | cmp - expected; } || fail "the merge differs"
    [ "$(wc -l <tried)" = 3 ] || fail "the shards' trials were run again"
    nadir 1 sweep throw.lua sweep-throw-1-of-3.csv --out other.csv
    holds err 'of another sweep'
}

test_the_sample_of_version_1_still_opens_whole() {
    cp "$ROOT/tests/samples/sweep-1.csv" .
    nadir 0 sweep "$ROOT/tests/samples/sweep.lua" --out sweep-1.csv
    holds err '^nadir: 0 trials are left'
    holds out 'with --set mode=wild --set x=2$'
    holds out 'failed: .*calm, and "zero"'
}

# Release 0.1.0 wrote sweep-1-shipped.csv. The shipped scripts that its trials read have since changed.
test_results_of_an_earlier_release_resume_and_merge_unless_the_users_script_or_a_score_differs() {
    cp "$ROOT"/tests/samples/sweep-{shipped.lua,1-shipped.csv} .
    head -n 3 sweep-1-shipped.csv >resumed.csv
    nadir 0 sweep sweep-shipped.lua --out resumed.csv
    holds err '^nadir: 1 trials are left'
    nadir 0 sweep sweep-shipped.lua --out resumed.csv
    holds err '^nadir: 0 trials are left'
    nadir 0 sweep sweep-shipped.lua sweep-1-shipped.csv --out merged.csv
    cmp merged.csv sweep-1-shipped.csv || fail "the merge differs"

    awk -F, -v OFS=, 'NR > 1 { $5 += 1 } 1' sweep-1-shipped.csv >other-scores.csv
    nadir 0 sweep sweep-shipped.lua other-scores.csv --out refused.csv
    holds err 'other-scores.csv has scores that its scripts no longer give.*nothing is run'
    holds out '3 scored, 0 failed, of 3 trials; see other-scores.csv'
    [ ! -e refused.csv ] || fail "outdated scores were merged"
    cp other-scores.csv before.csv
    nadir 0 sweep sweep-shipped.lua --out other-scores.csv
    holds err 'no longer give.*it is now other-scores-001.csv'
    cmp before.csv other-scores-001.csv || fail "the outdated results were lost"

    echo '-- An edit.' >>sweep-shipped.lua
    nadir 1 sweep sweep-shipped.lua sweep-1-shipped.csv --out refused.csv
    holds err 'of other scripts'
}

run_tests
