#!/usr/bin/env bash
# Saving files while a headless run watches them.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# level STATEMENT: a level that prints the module's word and the tick.
level() {
    echo "return { build = function() end, step = function(world) $1 print(require 'word', world.tick) end }"
}

begin() {
    level "" >level.lua
    echo 'return "one"' >word.lua
    start run level.lua --headless --watch
    eventually last_line '/^one/'
}

test_every_way_of_saving_reloads() {
    begin
    echo 'return "two"' >word.lua
    eventually last_line '/^two/'
    echo 'return "renamed"' >new && mv new word.lua
    eventually last_line '/^renamed/'
    rm word.lua && sleep 0.3 && echo 'return "recreated"' >word.lua
    eventually last_line '/^recreated/'
    : >word.lua && sleep 0.3 && echo 'return "truncated"' >>word.lua
    eventually last_line '/^truncated/'
    [ "$(grep -cv '^nadir: reloaded word.lua$' err)" = 0 ] || fail "a save in progress was loaded"
    awk '$2 != NR - 1 { exit 1 }' out || fail "a reload lost or repeated a tick"
}

test_a_syntax_error_leaves_the_old_code_running() {
    begin
    level "if" >level.lua
    eventually grep -q '^level.lua:1:' err
    eventually last_line "/^one/ && \$2 > $(wc -l <out) + 5"
    level "print 'mended'" >level.lua
    eventually grep -q mended out
}

test_an_error_in_step_pauses_until_a_good_save() {
    begin
    level "require 'later'" >level.lua
    eventually grep -q "module 'later' not found" err
    local ticks
    ticks=$(wc -l <out)
    sleep 0.3
    [ "$(wc -l <out)" = "$ticks" ] || fail "play went on"
    echo 'return 1' >later.lua
    eventually last_line "\$2 > $ticks"
}

run_tests
