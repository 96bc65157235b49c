#!/usr/bin/env bash
# Tests of `nadir run --headless --watch`, which reloads files as they are saved.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# level STATEMENT: prints a level whose `step` runs the statement, and then prints the tick and the
# string that word.lua returns.
level() {
    echo "return { build = function() end, step = function(world) $1 print(require 'word', world.tick) end }"
}

# Starts a run that watches level.lua and word.lua, and waits until it is playing.
start_watching() {
    level "" >level.lua
    echo 'return "one"' >word.lua
    start run level.lua --headless --watch
    eventually last_line '/^one/'
}

test_every_way_of_saving_reloads() {
    start_watching
    echo 'return "two"' >word.lua
    eventually last_line '/^two/'
    echo 'return "renamed"' >new && mv new word.lua
    eventually last_line '/^renamed/'
    rm word.lua && sleep 1 && echo 'return "recreated"' >word.lua
    eventually last_line '/^recreated/'
    : >word.lua && sleep 0.3 && echo 'return "truncated"' >>word.lua
    eventually last_line '/^truncated/'
    cp -p word.lua stamp && echo 'return "same_size"' >word.lua && touch -r stamp word.lua
    eventually last_line '/^same_size/'
    echo 'return "first"' >word.lua && sleep 0.02 && echo 'return "again"' >word.lua
    eventually last_line '/^again/'
    printf '\357\273\277return\r\n"windows"\r\n' >word.lua
    eventually last_line '/^windows/'
    [ "$(grep -cv '^nadir: reloaded word.lua$' err)" = 0 ] || fail "a save in progress was loaded"
    awk '$2 != NR - 1 { exit 1 }' out || fail "a reload lost or repeated a tick"
}

test_a_syntax_error_leaves_the_old_code_running() {
    start_watching
    level "if" >level.lua
    eventually grep -q '^level.lua:1:' err
    eventually last_line "/^one/ && \$2 > $(wc -l <out) + 5"
    level "print 'fixed'" >level.lua
    eventually grep -q fixed out
}

test_an_error_in_step_pauses_until_a_good_save() {
    start_watching
    level "require 'later'" >level.lua
    eventually grep -q "module 'later' not found" err
    local ticks
    ticks=$(wc -l <out)
    sleep 0.3
    [ "$(wc -l <out)" = "$ticks" ] || fail "play went on"
    echo 'return 1' >later.lua
    eventually last_line "\$2 > $ticks"
}

test_files_that_are_saved_together_load_together() {
    start_watching
    rm word.lua
    level "assert(require 'word' == 'both')" >level.lua
    sleep 0.5
    echo 'return "both"' >word.lua
    eventually last_line '/^both/'
    [ "$(cat err)" = "nadir: reloaded level.lua, word.lua" ] || fail "one was loaded without the other"
}

# Each bad save moves the ball and marks the state before it fails. Neither change may ever be printed.
test_no_failure_leaves_a_trace_in_the_world() {
    local good='local nadir = require "nadir"
return { build = function(world, state) state.ball = world:body { shape = nadir.sphere(1), gravity_scale = 0 } --[[build]] end,
  step = function(world, state) --[[step]] print(state.ball.position.y, state.mark, world.tick) end }'
    local harm='state.ball.position, state.mark = { 0, 5, 0 }, 1' place code message
    echo "$good" >level.lua
    start run level.lua --headless --watch --time-limit 0.5
    while IFS='|' read -r place code message; do
        eventually last_line "\$3 > $(wc -l <out) + 3"
        echo "${good/--\[\[$place\]\]/$harm $code}" >level.lua
        eventually grep -q "$message" err
        echo "$good" >level.lua
    done <<'END'
build|error "half-way"|^level.lua:2: half-way
build|while true do end|^level.lua:2: stopped after
step|local function deep() error "in step" end deep()|at level.lua:3, in deep
step|while true do end|^level.lua:3: stopped after
END
    eventually last_line "\$3 > $(wc -l <out) + 3"
    awk '$1 != 0 || $2 != "nil" || $3 != NR - 1 { exit 1 }' out || fail "a failure left a trace"
}

run_tests
