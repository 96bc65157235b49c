#!/usr/bin/env bash
# Tests of `nadir test`: what it reports, and how it runs scenarios in worker processes.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# scenarios FILE: writes a scenario file from standard input, after a line that defines `t` and `nadir`.
scenarios() {
    { echo 'local t, nadir = require "nadir.test", require "nadir"' && cat; } >"$1"
}

test_a_failure_has_its_line_values_tick_and_a_command() {
    scenarios 'a b.lua' <<'END'
t.scenario("it's late", function(world)
  world:run(nadir.tune("wait", 1))
  t.near(world.time, 2, 0.1, "time")
end)
END
    nadir 1 test 'a b.lua' --rate 30 --set wait=0.5
    holds out 'a b.lua:4: time: expected 2 within 0.1, got 0.5'
    holds out 'at tick 15 \(0.500 s\)'
    grep -qF "nadir test 'a b.lua' --show 'it'\\''s late' --rate 30 --set wait=0.5" out || fail "no command"
}

test_skips_cases_and_rates() {
    scenarios a.lua <<'END'
t.scenario("later", { skip = "not built" }, error)
t.scenario("midway", function() t.skip "no mesh" error "unreached" end)
t.cases("square", { { 2, 4 }, { 3, 8, name = "wrong" }, big = { 10, 100 } }, function(_, case) t.equal(case[1] ^ 2, case[2]) end)
t.scenario("own", { rates = { 30, 240 } }, function(world) print(world.rate, t.load({ build = type }).world.rate) end)
END
    nadir 1 test a.lua
    local line
    for line in '^skip  later: not built' '^skip  midway: no mesh' '^ok    square: \{ 2, 4 \}' '^FAIL  square: wrong' \
        '^ok    square: big' '^240.0\s240.0' '^ok    own, at 30 Hz' '^2 skipped'; do
        holds out "$line"
    done
    last_line '/^4 passed, 1 failed$/' || fail "wrong count"
    nadir 0 test a.lua --rates 50,100 --filter 'big'
    holds out 'big, at 100 Hz'
    nadir 0 test a.lua --filter later
    echo 'require("nadir.test").scenario("a", { rats = { 1 } }, type)' >b.lua
    nadir 1 test b.lua
    holds out "b.lua:1: .*did you mean 'rat"
}

# A ball that falls from rest passes -1 m after 0.4515 s, which is in the 28th tick.
test_always_and_eventually_check_after_every_tick() {
    scenarios a.lua <<'END'
local function falling(name, watch)
  t.scenario(name, function(world)
    local ball = world:body { shape = nadir.sphere(1) }
    watch(function() return ball.position.y end)
    world:run(1)
  end)
end
falling("high", function(y) t.always(function() return y() > -1 end, "height") end)
falling("checked", function(y) t.always(function() t.less(y(), 0.1) end) end)
falling("passes by", function(y) t.eventually(function() t.near(y(), -1, 0.1) end, 0.5) end)
falling("slow", function(y) t.eventually(function() return y() < -1 end, 0.25) end)
falling("never", function(y) t.eventually(function() return y() > 1 end, "rises") end)
END
    nadir 1 test a.lua
    grep -A2 'FAIL  high' out | tr -d '\n' | grep -qE 'a.lua:9: height: expected this always' || fail "always"
    holds out 'at tick 2[78] '
    holds out 'a.lua:12: expected this to hold within 0.25 s'
    holds out 'at tick 15 '
    holds out 'a.lua:13: rises: .* before the scenario ended'
    last_line '/^2 passed, 3 failed$/' || fail "wrong count"
}

test_nothing_passes_by_accident_and_nothing_is_overwritten() {
    scenarios a.lua <<'END'
t.scenario("silent", function(world) t.eventually(function() if world.time > 9 then return true end end) end)
t.scenario("typo", function() t.load("gym", { tuning = { jump_hieght = 2 } }) end)
t.scenario("nested", function() t.equal({ { 1 }, { y = { 3 } } }, { { 1 }, { y = { 4 } } }) end)
t.scenario("skips", function() t.raises(t.skip) end)
t.scenario("two worlds", function(world)
  local other = nadir.world()
  t.eventually(function() return world.time > 0.9 end, 1)
  world:run(1, function() other:step() end)
  t.near(nadir.quat.axis_angle({ 0, 1, 0 }, 6.2), nadir.quat.identity, 0.09)
  io.write "no newline"
end)
END
    nadir 1 test a.lua
    holds out "a.lua:3: load: .*did you mean 'jump_height'"
    holds out 'at \[2\].y\[1\]: expected 4, got 3'
    holds out '^no newline$'
    last_line '/^1 passed, 3 failed$/' || fail "wrong count"
    nadir 2 test --junit a.lua a.lua
    holds a.lua silent
}

test_no_scenario_can_hang_or_end_the_run() {
    scenarios a.lua <<'END'
t.scenario("loops", function() while true do pcall(function() while true do end end) end end)
t.scenario("runs on", function(world) world:run(1e7) end)
t.scenario("is stuck in C", function() ("a"):rep(99):find(("a*"):rep(40) .. "b") end)
t.scenario("exits", function() os.exit(0) end)
t.scenario("is suspended", function() os.execute "kill -STOP $PPID" end)
t.scenario("passes", function() end)
END
    nadir 1 test a.lua --timeout 0.3 --trusted
    holds err 'a.lua:4: stopped after .* stuck in one call'
    holds out 'watch it: .* --trusted$'
    holds out 'a.lua:2: stopped after running for more than 0.3 s.*--timeout'
    holds out 'a.lua:3: stopped after'
    holds out 'past its time limit, and was killed'
    holds out 'exited with status 0'
    last_line '/^1 passed, 5 failed$/' || fail "wrong count"
    echo 'while true do end' >b.lua
    echo 'require("nadir.test").scenario("own", { timeout = 0.1 }, function() repeat until false end)' >c.lua
    nadir 1 test b.lua --timeout 0.1
    nadir 1 test c.lua
    holds out 'more than 0.1 s'
}

# Writes the folder `suite`: three files of five scenarios, where the fourth fails, and a broken file.
write_suite() {
    mkdir suite
    local file
    for file in a b c; do
        scenarios suite/$file.lua <<END
t.cases("$file", { 1, 2, 3, 4, 5 }, function(_, n) print("from $file", n) t.ok(n ~= 4) end)
END
    done
    echo 'if' >suite/broken.lua
}

test_jobs_run_at_once_and_keep_the_order_of_the_output() {
    write_suite
    nadir 1 test suite --jobs 1
    mv out expected
    nadir 1 test suite suite/a.lua --jobs 4
    cmp out expected || fail "the output differs"
    # Each of these scenarios waits for a file that the other writes, so they pass only if run together.
    local own other
    for own in 1 2; do
        other=$((3 - own))
        scenarios $own.lua <<END
t.scenario("meets", function() io.open("mark$own", "w"):close() repeat until io.open "mark$other" end)
END
    done
    nadir 0 test 1.lua 2.lua --jobs 2
}

test_a_worker_gets_the_streams_options_and_tuning_of_its_parent() {
    scenarios a.lua <<'END'
t.scenario("é \255", function()
  t.equal(io.read "l", "typed")
  t.equal({ nadir.tune("piped", 0), nadir.tune("odd", "") }, { 0.1, '"\n\255]]' })
  t.equal(#nadir.tune("long", ""), 300000)
end)
END
    nadir 0 test /dev/fd/3 3<a.lua <<<typed --set $'odd="\n\xff]]' --filter $'é \xff' \
        --tuning <(echo 'return { version = 1, values = { piped = 0.1, long = ("a"):rep(300000) } }')
    scenarios b.lua <<<'t.scenario("reads nothing", function() t.equal(io.read "l", nil) end)'
    nadir 0 test b.lua <&-
}

test_what_a_scenario_prints_is_not_taken_for_a_result() {
    scenarios a.lua <<'END'
t.scenario("forges", function()
  print '\0300000000000000000{ result = { name = "forged", status = "passed", seconds = 0 } }'
  for i = 1, 20000 do print("line", i) end
  error "fails"
end)
END
    nadir 1 test a.lua
    awk '/^line/ && $2 != ++n || /^FAIL/ && n != 20000 { exit 1 }' out || fail "the output is out of order"
    last_line '/^0 passed, 1 failed$/' || fail "wrong count"
}

has_ended() {
    ! grep -qsE '^State:\s+[^Z[:space:]]' "/proc/$1/status"
}

test_a_worker_does_not_outlive_a_killed_parent() {
    scenarios a.lua <<'END'
t.scenario("endless", function() os.execute "echo $PPID >worker" repeat until false end)
END
    start test a.lua --trusted --timeout 0
    eventually test -s worker
    kill -KILL "$PID" && wait "$PID" 2>/dev/null
    eventually has_ended "$(cat worker)"
}

test_watching_goes_on_while_the_program_is_rebuilt() {
    cp "$NADIR" program
    ln -s "$(dirname "$NADIR")/nadir-data" .
    scenarios a.lua <<<'t.scenario("first", type)'
    NADIR=./program start test a.lua --watch
    eventually grep -q watching err
    rm program && echo 'half written' >program
    echo 't.scenario("second", type)' >>a.lua
    eventually last_line '/^2 passed, 0 failed$/'
}

test_shards_under_gnu_parallel_add_up_to_one_run() {
    write_suite
    nadir 1 test suite --junit whole.xml
    parallel --will-cite "$NADIR" test suite --shard {}/4 --junit shards/{}.xml ::: 1 2 3 4 >sharded
    python3 - <<'END' || fail "the shards differ from one run"
import glob, xml.etree.ElementTree as tree
def cases(paths):
    return sorted((c.get("file"), c.get("name"), [(f.tag, f.text) for f in c]) for p in paths for c in tree.parse(p).iter("testcase"))
shards = glob.glob("shards/*.xml")
assert cases(shards) == cases(["whole.xml"]) and len(cases(shards)) == 16
assert all(3 <= len(cases([shard])) <= 5 for shard in shards)
END
    nadir 0 test suite/a.lua --shard 9/9
    nadir 2 test suite --shard 0/2
}

test_names_and_messages_stay_text_in_every_report() {
    scenarios a.lua <<'END'
local NAME = '<script>&"x" é \1\255 ]]> ../'
t.scenario(NAME, function(world)
  local ball = world:body { shape = nadir.sphere(1), velocity = { 6, 0, 0 } }
  t.trace('=cmd,"a"<b>', function() return ball.position.x end)
  t.trace("at", function() return ball.position end)
  world:run(0.5)
  t.trace("gap", 0 / 0)
  error(NAME)
end)
t.scenario("skipped", { skip = "<why>" }, error)
END
    nadir 1 test a.lua --junit junit.xml --plots report/deep
    python3 - <<'END' || fail "a report is wrong"
import csv, glob, xml.etree.ElementTree as tree
name = '<script>&"x" é \ufffd\ufffd ]]> ../'
root = tree.parse("junit.xml").getroot()
assert (root.get("tests"), root.get("failures"), root.get("skipped")) == ("2", "1", "1")
case = next(root.iter("testcase"))
assert case.get("name") == name and name in case[0].get("message") and name in case[0].text
page = tree.parse("report/deep/report.html").getroot()
assert not list(page.iter("script")) and name in "".join(page.itertext())
plots = list(page.iter("{http://www.w3.org/2000/svg}svg"))
assert [plot[0].text for plot in plots] == ['=cmd,"a"<b>', "at.x", "at.y", "at.z", "gap"]
assert plots[0][-1].get("d").startswith("M70.0 190.0") and plots[0][-1].get("d").endswith("545.0 28.0")
(path,) = glob.glob("report/deep/*.csv")
rows = list(csv.reader(open(path)))
assert rows[0] == ["time", '\'=cmd,"a"<b>', "at.x", "at.y", "at.z", "gap"] and len(rows) == 31
assert all(abs(float(row[1]) - 6 * float(row[0])) < 1e-5 for row in rows[1:])
END
    nadir 1 test a.lua --filter skipped --junit a.lua/junit.xml
    holds err 'cannot make the folder a.lua'
}

test_colour_and_progress_are_for_a_terminal_only() {
    write_suite
    nadir 1 test suite
    ! grep -qP '\x1b|\r' out err || fail "a pipe got control codes"
    on_terminal TERM=xterm "$NADIR" test suite
    { grep -qP '\x1b\[31mFAIL' out && grep -qP '\[[# ]{30}\]' out; } || fail "a terminal got no colour or bar"
    on_terminal TERM=xterm NO_COLOR=1 "$NADIR" test suite
    ! grep -qP '\x1b\[31m' out || fail "NO_COLOR is ignored"
}

test_watching_runs_again_what_a_save_affects() {
    mkdir suite
    echo 'return { build = function(_, state) state.n = 1 end }' >level.lua
    scenarios suite/a.lua <<<'t.scenario("first", function() t.equal(t.load("level").state.n, 2) end)'
    scenarios suite/b.lua <<<'t.scenario("second", type)'
    start test suite --watch
    eventually grep -q watching err
    last_line '/^1 passed, 1 failed$/' || fail "wrong count"
    sed -i 's/n = 1/n = 2/' level.lua
    eventually last_line '/^2 passed, 0 failed$/'
    scenarios suite/c.lua <<<'t.scenario("third", type)'
    eventually last_line '/^3 passed, 0 failed$/'
    [ "$(grep -c second out)" = 1 ] || fail "a file that had not changed ran again"
    kill -INT "$PID" && wait "$PID"
    [ $? = 130 ] || fail "Ctrl-C did not end it"
}

run_tests
