#!/usr/bin/env bash
# nadir run --profile: which functions it names, how it counts their calls, and what it leaves alone.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

write_level() {
    cat >level.lua <<'LUA'
local nadir = require "nadir"
local function quick() end
local function slow()
  for _ = 1, 20000 do quick() end
end
local function in_task() end
return {
  build = function(world)
    world:body { shape = nadir.sphere(1) }
    world:task(function()
      while true do
        in_task()
        nadir.wait(0.05)
      end
    end)
  end,
  step = function()
    slow()
    slow()
  end,
}
LUA
}

test_it_names_each_function_with_its_line_and_counts_its_calls() {
    write_level
    nadir 0 run level.lua --headless --seconds 1 --profile
    holds out '^Scripts took [0-9.]+ ms a tick, over 60 ticks$'
    # The watchdog borrows the hook for an instruction now and then, so a call can go uncounted.
    holds out ' (2\.00|1\.9[0-9])  .*level.lua:3 slow$'
    holds out ' (40000\.00|39999\.[0-9]+)  .*level.lua:2 quick$'
    holds out ' 0\.3[0-9]  .*level.lua:6 in_task$'
    ! grep -q '\[nadir' out || fail "the library's own functions are listed"
}

test_it_changes_no_hash() {
    nadir 0 run race --headless --seconds 1 --hash
    local plain
    plain=$(tail -n 1 out)
    nadir 0 run race --headless --seconds 1 --hash --profile
    holds out 'driver.lua:'
    [ "$(tail -n 1 out)" = "$plain" ] || fail "the hash differs"
}

test_the_time_limit_still_stops_a_runaway() {
    echo 'local function f() end return { build = type, step = function() while true do f() end end }' >level.lua
    nadir 1 run level.lua --headless --profile --time-limit 0.3
    holds err 'level.lua:1: .*--time-limit'
}

run_tests
