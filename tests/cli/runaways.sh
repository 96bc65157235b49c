#!/usr/bin/env bash
# Tests that no script can hang the program, crash it, or take all the memory.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# level CODE [FILE]: writes a level whose `build` is the code, on line 2.
level() {
    printf 'return { build = function(world, state)\n%s\nend }\n' "$1" >"${2:-a.lua}"
}

# each_fails PATTERN OPTION...: runs each line of standard input as a level's `build`, all at once.
# Each must exit with status 1, and print an error that matches the pattern.
each_fails() {
    local code runs=() codes=() i
    while read -r code; do
        i=${#runs[@]}
        level "$code" "$i.lua"
        timeout -s KILL 60 "$NADIR" run "$i.lua" --headless --seconds 0.1 "${@:2}" >"$i.err" 2>&1 &
        runs+=($!) codes+=("$code")
    done
    for i in "${!runs[@]}"; do
        wait "${runs[i]}"
        { [ $? = 1 ] && grep -qE -- "$1" "$i.err"; } || fail "${codes[i]}: $(head -c 500 "$i.err")"
    done
}

test_a_loop_is_stopped_wherever_it_hides() {
    each_fails 'lua:[23]: stopped after .* endless loop.*--time-limit' --time-limit 0.2 <<'END'
xpcall(function() repeat until false end, function() repeat until false end)
repeat pcall(coroutine.wrap(function() repeat until false end)) until false
local _ <close> = setmetatable({}, { __close = function() repeat until false end }) repeat until false
table.sort({ 1, 2 }, function() repeat until false end)
load(function() repeat until false end) repeat until false
world:task(function() require("nadir").wait(0.05) repeat until false end)
world:task(function() local _ <close> = setmetatable({}, { __close = function() repeat until false end }) repeat until false end)
world:task(function() repeat require("nadir").wait_for(world:task(function() end)) until false end)
world:every(0.05, function() repeat until false end)
world:tween { target = { x = 0 }, to = { x = 1 }, seconds = 1, ease = function() repeat until false end }
END
}

test_a_loop_in_a_task_is_reported_at_its_own_line() {
    level 'world:task(function()
repeat until false end)'
    nadir 1 run a.lua --headless --time-limit 0.2
    holds err 'a.lua:3: stopped after'
}

test_a_metamethod_that_the_library_calls_is_stopped() {
    level 'error(setmetatable({}, { __tostring = function() repeat pcall(type, 1) until false end }))'
    nadir 1 run a.lua --headless --time-limit 0.2
    holds err 'an error that cannot be printed'
    echo 'return setmetatable({ build = function(_, state) built = true end }, { __index = function() repeat until not built end })' >a.lua
    nadir 1 run a.lua --headless --time-limit 0.2
    holds err 'a.lua:1: stopped after'
}

test_a_script_that_is_stuck_in_one_call_ends_the_program() {
    mkfifo pipe
    each_fails 'lua:2: stopped after .*--time-limit' --time-limit 0.2 <<'END'
("a"):rep(99):find(("a*"):rep(40) .. "b")
("a"):rep(99):gsub(("a-"):rep(40) .. "b", "")
("").rep("", math.maxinteger)
table.move({}, 1, math.maxinteger - 1, 2)
table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 1)
table.concat(setmetatable({}, { __index = table.concat, __len = rawlen }), "", 1, math.maxinteger)
io.open "pipe"
pcall(coroutine.wrap(function() local _ <close> = setmetatable({}, { __close = function() repeat until false end }) repeat until false end))
error(setmetatable({}, { __tostring = function() return (("a"):rep(99):match(("a*"):rep(40) .. "b")) end }))
END
    each_fails 'stopped after .* stuck' --time-limit 0.2 --trusted <<'END'
setmetatable({}, { __gc = function() repeat until false end }) collectgarbage()
kept = setmetatable({}, { __gc = function() repeat until false end })
END
}

# Lua runs these loops with hooks disabled, and they call functions, so their stacks never stand still.
test_a_stuck_script_whose_stack_keeps_changing_ends_the_program_cleanly() {
    local churn='local function f(n) if n > 0 then return f(n - 1) + 1 end return 0 end'
    each_fails 'lua:2: stopped after .* stuck' --time-limit 0.5 --memory-limit 5 <<END
$churn pcall(coroutine.wrap(function() local _ <close> = setmetatable({}, { __close = function() repeat f(9) until false end }) repeat until false end))
$churn xpcall(function() local _ = ("a"):rep(1 << 10):rep(6 << 10) end, function() repeat f(9) until false end)
END
    each_fails 'stopped after .* stuck' --time-limit 0.2 --trusted <<END
$churn setmetatable({}, { __gc = function() repeat f(9) until false end }) collectgarbage()
$churn setmetatable({}, { __gc = function() repeat f(9999) collectgarbage() local _ = {} until false end }) collectgarbage()
END
}

# The watchdog's thread sets a hook while these loops build and free stack frames and coroutines. Each
# is stopped many times in one process, and must get the error every time.
test_the_watchdog_stops_a_script_at_any_moment_without_harm() {
    cat >a.lua <<'END'
local t = require "nadir.test"
local function dive(depth) if depth > 0 then return dive(depth - 1) + 1 end return 0 end
local function pause(depth) if depth > 0 then pause(depth - 1) else coroutine.yield() end end
local loops = {
  calls = function() dive(50) end,
  recursion = function() dive(20000) collectgarbage() end,
  garbage = function(i) local _ = { tostring(i), {}, function() return i end, ("a"):rep(i % 999) } end,
  coroutines = function(i) coroutine.wrap(pause)(i % 99) coroutine.close(coroutine.create(pause)) end,
  ["protected calls"] = function() dive(3) pcall(dive, 3) dive(3) pcall(error) xpcall(error, type) end,
}
for name, loop in pairs(loops) do
  for round = 1, 6 do
    t.scenario(name, function()
      local function forever() for i = 1, math.huge do loop(i) end end
      if round % 2 == 0 then coroutine.wrap(forever)() else forever() end
    end)
  end
end
END
    nadir 1 test a.lua --timeout 0.001
    [ "$(grep -c 'a.lua:.* stopped after .* endless loop' out)" = 30 ] || fail "some were not stopped by the error"
    [ ! -s err ] || fail "something went wrong in a worker"
}

# Reading the tuning starts the watchdog. Then the library blocks on a pipe, with no script running, for
# longer than the limit and the 2 s after it.
test_the_time_limit_does_not_apply_to_the_library() {
    mkfifo report.xml
    echo 'return { version = 1 }' >tuning.lua
    echo 'require("nadir.test").scenario("a", type)' >a.lua
    (sleep 3 && timeout 60 cp /dev/null report.xml) &
    nadir 0 test a.lua --junit report.xml --time-limit 0.2 --tuning tuning.lua
}

test_deep_recursion_is_an_error() {
    each_fails 'overflow|too complex|too many|error in error handling' --time-limit 0 <<'END'
local function f() return 1 + f() end f()
local function f() return ("a"):gsub(".", f) end f()
local function f() coroutine.wrap(f)() end f()
local function f() world:run(1, f) end f()
local t = setmetatable({}, {}) getmetatable(t).__index = function(t, k) return t[k + 1] end print(t[1])
local function f() return 1 + f() end error(select(2, xpcall(f, f)))
assert(load(("("):rep(1e5)))
("a"):rep(1e6):find(("a?"):rep(1e6))
local last for _ = 1, 1e5 do local inner = last last = coroutine.create(function() local _ <close> = setmetatable({}, { __close = function() if inner then local ok, why = coroutine.close(inner) assert(ok, why) end end }) coroutine.yield() end) coroutine.resume(last) end assert(coroutine.close(last))
END
}

test_the_collector_and_metatables_give_no_way_to_crash() {
    level 'local nadir = require "nadir"
        for _, value in ipairs { world, nadir.box(1, 1, 1), world:snapshot(), nadir.vec3(1, 2, 3), io.stdout } do
          assert(type(getmetatable(value)) == "string" and not pcall(setmetatable, value, {}))
        end
        for _, mode in ipairs { "generational", "step", "stop", "incremental", "restart", "collect" } do
          for _, amount in ipairs { 0, 1, -1, 1000, math.maxinteger } do
            collectgarbage(mode, amount, amount, amount)
            nadir.world { threads = 1 }:body { shape = nadir.box(1, 1, 1) }.world:step()
          end
        end'
    nadir 0 run a.lua --headless --seconds 0.1 --time-limit 0
}

test_pcall_and_xpcall_are_as_in_lua() {
    level 'local function count(...) return select("#", ...), ... end
        assert(count(pcall(type, 1)) == 2 and count(xpcall(table.unpack, error, { 1, 2 })) == 3)
        assert(select(2, xpcall(error, string.upper, "a", 0)) == "A" and not pcall(xpcall, type))
        local resume = coroutine.wrap(function()
          local _, given = pcall(coroutine.yield, 1)
          return xpcall(function(more) error(coroutine.yield(given) + more) end, math.abs, -9)
        end)
        assert(resume() == 1 and resume(2) == 2)
        local n, ok, value = count(resume(3))
        assert(n == 2 and ok == false and value == 6)'
    nadir 0 run a.lua --headless --seconds 0
}

test_too_much_memory_is_an_error_that_names_the_limit() {
    each_fails 'lua:2: not enough memory: scripts may use 20 MB \(--memory-limit' --memory-limit 20 --time-limit 0 <<'END'
for i = 1, 1e9 do state[i] = {} end
for i = 1, 1e9 do state[i] = i end
local text = "a" repeat text = text .. text until false
("a"):rep(1 << 30)
coroutine.wrap(function() local list repeat list = { list } until false end)()
error(select(2, pcall(string.rep, "a", 1 << 30)), 0)
END
    each_fails 'may use 2048 MB' --time-limit 0 <<<'load("local s = ... return s" .. (" .. s"):rep(150))(("a"):rep(1 << 24))'
    level 'assert(#("a"):rep(1 << 26) > 0)'
    nadir 0 run a.lua --headless --seconds 0 --memory-limit 0
    nadir 2 run a.lua --memory-limit -1
}

test_play_goes_on_after_memory_runs_out_and_garbage_does_not_count() {
    cat >a.lua <<'END'
local t = require "nadir.test"
t.scenario("hoards", function() local list = {} for i = 1, 1e9 do list[i] = {} end end)
t.scenario("catches", function(world)
  t.raises(function() return ("a"):rep(1 << 30) end, "a.lua:4: .*20 MB")
  collectgarbage "stop"
  for _ = 1, 200 do local _ = ("a"):rep(1 << 20) end
  world:step()
end)
END
    nadir 1 test a.lua --memory-limit 20
    holds out 'a.lua:2: not enough memory'
    holds out '^ok    catches'
    echo 'return { build = type, step = function(_, state) for i = 1, 1e9 do state[i] = {} end end }' >b.lua
    start run b.lua --headless --watch --memory-limit 20 --time-limit 0
    eventually grep -q 'b.lua:1: not enough memory' err
    echo 'return { build = type, step = function() print "fixed" end }' >b.lua
    eventually grep -q fixed out
}

run_tests
