-- The Lua side of test_script_runtime.c. Each function runs in a new Lua state, and raises if it
-- fails. There is no "nadir.test" here, since that is part of the program.

local environment = require "nadir.loader.environment"
local levels = require "nadir.level.level"
local native = require "nadir.native"
local play = require "nadir.play"
local tunables = require "nadir.tuning.tunables"

local LEVEL = ... .. "/level.lua"

local tests = {}

local function assert_equal(actual, expected)
  if actual ~= expected then
    error(("expected %s, got %s"):format(expected, actual), 2)
  end
end

local function start(throttle, wind)
  local started = play.start(LEVEL, { tuning = tunables.extend({}, { wind = wind }, "the test") })
  play.keep_history(started, 10)
  started.input:set("throttle", throttle)
  return started
end

-- The world's hash, and all that the level's scripts have counted.
local function describe(running)
  return running.world:hash() .. "  " .. running:console "counts"
end

local function after_two_seconds_alone(throttle, wind)
  local alone = start(throttle, wind)
  alone:run(2)
  return describe(alone)
end

function tests.every_shipped_level_plays_with_no_module_of_the_program()
  for _, name in ipairs { "crates", "galaxy", "gym", "race", "testlab" } do
    local running = play.start(assert(levels.find_named(name)), {})
    play.keep_history(running, 1)
    running:run(0.2)
    play.frame(running, 1 / 60, 1, native.new_draw())
    running:reload()
    running:rewind(0.1)
    assert_equal(running.world.tick, 6)
  end
  for name in pairs(package.loaded) do
    local folder = name:match "^nadir%.(%a+)"
    assert(
      not (" app cli host sandbox test testing window "):find(" " .. tostring(folder) .. " "),
      name
    )
  end
end

function tests.two_plays_that_take_turns_each_go_as_they_would_alone()
  local expected = { after_two_seconds_alone(1, 2), after_two_seconds_alone(-1, 5) }
  assert(expected[1] ~= expected[2], "the two plays must differ for this to show anything")
  local plays = { start(1, 2), start(-1, 5) }
  for _ = 1, 120 do
    plays[1].world:step()
    math.random() -- The host's own use of the generator must not reach a play either.
    plays[2].world:step()
  end
  assert_equal(describe(plays[1]), expected[1])
  assert_equal(describe(plays[2]), expected[2])
  assert_equal(plays[1]:console "TICKS", "120")
  assert_equal(rawget(_G, "TICKS"), nil)
end

function tests.tuning_reloading_and_rewinding_one_play_leaves_the_other_alone()
  local expected = after_two_seconds_alone(1, 2)
  local quiet, busy = start(1, 2), start(1, 2)
  for _ = 1, 4 do
    busy:run(1)
    quiet:run(0.5)
    busy:tune("wind", 50)
    busy:reload()
    busy:console "TICKS = -1"
    busy:rewind(0.75)
    busy:ghost()
  end
  assert_equal(describe(quiet), expected)
end

function tests.an_error_in_one_play_has_its_line_and_leaves_the_other_running()
  local expected = after_two_seconds_alone(1, 2)
  local good, bad = start(1, 2), start(1, 2)
  good:run(1)
  bad.state.should_fail = true
  local ok, message = pcall(bad.run, bad, 1)
  assert(not ok and message:find "level%.lua:%d+: asked to fail", message)
  good:run(1)
  assert_equal(describe(good), expected)
end

function tests.the_host_decides_what_scripts_may_read()
  function environment.permissions.check(path)
    assert(not path:find "racer", "no racers here")
  end
  local ok, message = pcall(start, 0, 0)
  assert(not ok and message:find "no racers here", message)
end

function tests.hash_of_race()
  local running = play.start(assert(levels.find_named "race"), { world = { threads = 1 } })
  running:run(5)
  return running.world:hash()
end

return tests
