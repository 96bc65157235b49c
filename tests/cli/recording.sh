#!/usr/bin/env bash
# Recording a headless run and replaying it, damaged recordings, and saved tunings.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

SAMPLES=$ROOT/tests/samples

# write_level POWER: writes a level that pushes a ball at random, and prints the tick and the push's
# strength. From tick 100 on, the strength is the tunable `power`, whose default is POWER.
write_level() {
    cat >level.lua <<END
local nadir = require "nadir"
return {
  build = function(world, state) state.player = world:body { shape = nadir.sphere(1) } end,
  step = function(world, state)
    local power = world.tick >= 100 and nadir.tune("power", $1, { max = 50 }) or 1
    state.player:add_force({ power * math.random(), 0, 0 }, "velocity_change")
    print(world.tick, power)
  end,
}
END
}

test_the_sample_of_each_version_still_loads_in_full() {
    printf '%s\n' '0 0 false 0 0 0 nil' '1 1.5 false 0 0 0 nil' '2 1.5 true 7 0.8 0 nil' \
        '3 6 false 0 0.8 0 nil' $'4 20 false 0 0.8 0 50%\t!' $'5 2 false 0 0.8 4 50%\t!' >expected
    local version
    for version in 1 2; do
        nadir 0 replay "$SAMPLES/recording-$version.txt" --headless
        cmp out expected || fail "the recording of version $version does not play as it did"
    done
    write_level 1
    nadir 0 run level.lua --headless --seconds 2 --tuning "$SAMPLES/tuning-1.lua"
    last_line '/\t2.5$/' || fail "the tuning was not applied"
}

test_the_sample_of_version_3_gives_each_player_its_input() {
    nadir 0 replay "$SAMPLES/recording-3.txt" --headless
    printf '%s\t%s\t%s\n' '1 false' '-0.5 false' '0 false' '1 false' '-0.5 false' '0 true' \
        '0 false' '-0.5 false' '0 false' '0 true' '0 false' '0 false' >expected
    cmp out expected || fail "the players' input is not what was recorded"
}

test_a_replay_keeps_its_seed_rate_and_tuning_after_the_project_moves() {
    mkdir project elsewhere && cd project && write_level 1 || exit
    nadir 0 run level.lua --headless --seconds 2 --rate 120 --seed 7 --set power=3 --record "a b.rec" --hash
    cd ../elsewhere && mv ../project ../moved && mv ../moved/out expected || exit
    nadir 0 replay "../moved/a b.rec" --headless --hash
    cmp out expected || fail "the replay's output differs from the run's"
    holds err 'matches the recording for 240 ticks'
    { printf '\357\273\277' && sed 's/$/\r/' "../moved/a b.rec"; } >../moved/windows.rec
    nadir 0 replay ../moved/windows.rec --headless
    rm ../moved/level.lua
    nadir 1 replay ../moved/windows.rec --headless
    holds err 'its level, level.lua, is missing'
}

# The tick has 100,000 actions, so a reader that copied the whole set for each one would take hours.
# The Python code ends the file with its checksum, which is 64-bit FNV-1a.
test_a_tick_with_very_many_actions_is_read() {
    echo 'return { build = type, step = function(_, _, _, input) print(input:value "a99999") end }' >level.lua
    python3 - <<'END'
text = 'nadir-recording 1\nlevel\t"level.lua\t"level.lua\nrate\t60\nseed\t0\n'
text += "".join('action\t"a%d\t1\npress\t"a%d\t1\n' % (i, i) for i in range(100000))
text += 'tick\t0\t"\naction\t"a99999\t-1\ntick\t1\t"\nend\n'
digest = 0xcbf29ce484222325
for byte in text.encode():
    digest = (digest ^ byte) * 0x100000001b3 % 2 ** 64
open("a.rec", "w").write(text + "check\t%016x\n" % digest)
END
    nadir 0 replay a.rec --headless
    [ "$(cat out)" = $'1\n-1' ] || fail "the actions were not played"
}

test_a_replay_names_the_first_tick_that_an_edit_changes() {
    write_level 1
    nadir 0 run level.lua --headless --seconds 3 --record a.rec
    write_level 2
    nadir 1 replay a.rec --headless
    holds err 'differs from the recording at tick 100 \(1.67 s\)'
    nadir 0 replay a.rec --headless --set power=1
}

test_a_file_that_is_cut_off_damaged_or_newer_gets_a_clear_message() {
    write_level 1
    nadir 0 run level.lua --headless --seconds 5 --record a.rec
    head -c "$(($(wc -c <a.rec) / 2))" a.rec >cut.rec
    nadir 0 replay cut.rec --headless
    holds err 'cut off; playing the [12]\.[0-9]+ s that are whole'
    sed 's/^tick\t200\t".\{4\}/tick\t200\t"zzzz/' a.rec >damaged.rec
    nadir 1 replay damaged.rec --headless
    holds err 'damaged at line [0-9]+.*--seconds [23]\.[0-9]+ plays them'
    nadir 0 replay damaged.rec --headless --seconds "$(sed 's/.*--seconds \([0-9.]*\).*/\1/' err)"
    local message
    sed '1s/3$/4/' a.rec >newer.rec && : >empty.rec && head -c 30 a.rec >short.rec
    for message in 'newer.rec: .*version 4.*update' 'empty.rec: .*empty' 'short.rec: .*cut off' 'level.lua: .*not a recording'; do
        nadir 1 replay "${message%%:*}" --headless
        holds err "$message"
    done
    nadir 2 replay absent.rec
    nadir 1 run level.lua --headless --record absent/a.rec
    holds err 'cannot write absent/a.rec'
    nadir 1 run level.lua --headless --record /dev/full
    holds err 'cannot write /dev/full: No space'
}

test_a_killed_run_loses_under_a_second_and_an_interrupted_one_nothing() {
    write_level 1
    start run level.lua --headless --watch --record a.rec
    eventually last_line "\$1 > 90"
    kill -KILL "$PID" && wait "$PID" 2>/dev/null
    local ticks
    ticks=$(wc -l <out)
    nadir 0 replay a.rec --headless
    last_line "\$1 >= $ticks - 60" || fail "only $(wc -l <out) of $ticks ticks were kept"

    start run level.lua --headless --watch --record b.rec
    eventually last_line "\$1 > 5 && \$1 < 30"
    kill -INT "$PID" && wait "$PID"
    [ $? = 130 ] || fail "Ctrl-C did not give status 130"
    mv out expected
    nadir 0 replay b.rec --headless
    { cmp out expected && ! grep -q 'cut off' err; } || fail "the recording is incomplete"
}

test_edits_and_errors_during_a_run_are_replayed() {
    write_level 1
    start run level.lua --headless --watch --rate 120 --record a.rec --hash --seconds 4
    eventually last_line "\$1 > 100"
    sed -i 's/print(/state.player:add_force { 0, 1e4, 0 } error(/' level.lua
    eventually grep -q 'at level.lua:7' err
    write_level 9
    wait "$PID" || fail "the run did not recover from the error"
    holds out '\s9$'
    mv out expected
    nadir 0 replay a.rec --headless --hash
    cmp out expected || fail "the replay's output differs from the run's"
}

test_a_module_that_was_renamed_during_a_run_is_replayed() {
    echo 'return { build = type, step = function(world) print((require "first"), world.tick) end }' >level.lua
    echo 'return "one"' >first.lua
    start run level.lua --headless --watch --record a.rec
    eventually last_line '/^one/'
    rm first.lua && echo 'return "two"' >second.lua && sed -i s/first/second/ level.lua
    eventually last_line '/^two/'
    kill -INT "$PID" && wait "$PID"
    mv out expected
    nadir 0 replay a.rec --headless
    cmp out expected || fail "the replay's output differs from the run's"
    nadir 1 run level.lua --headless --record second.lua
    holds err 'second.lua is not a recording'
    holds second.lua two
}

test_a_wrong_setting_or_tuning_gets_an_error_that_names_it() {
    write_level 1
    nadir 2 run level.lua --headless --set powr=2
    holds err "did you mean 'power'"
    nadir 1 run level.lua --headless --set power=99
    holds err 'level.lua:5: tune: power must be at most 50, got 99, from --set'
    nadir 1 run level.lua --headless --set power=1,5
    holds err 'power must be a number, got 1,5'
    nadir 2 run level.lua --set power
    local text message
    while IFS='|' read -r text message; do
        echo "$text" >saved.lua
        nadir 1 run level.lua --headless --tuning saved.lua --time-limit 0.2
        holds err "saved.lua.*$message"
    done <<'END'
return { version = 2, values = {} }|version 2.*update
return { power = 2 }|must return
return { version = 1, values = { power = {} } }|power must be a number
return { version = 1, values = { power = 2|expected
while true do end|endless loop
END
}

run_tests
