-- The functions of nadir.test that act on the running scenario: `always`, `eventually` and `trace`,
-- which go on after each tick, and `skip`.

local check = require "nadir.util.check"
local driver = require "nadir.sim.driver"
local native = require "nadir.native"
local runner = require "nadir.testing.runner"
local describe = require "nadir.util.describe"

local monitors = {}

---@param where string the name of the calling function, for the error
---@return nadir.internal.ScenarioRun
local function current_run(where)
  return runner.current or check.fail(where, "must be called within a scenario") --[[@as any]]
end

---A condition holds if it returns a true value. It also holds if it returns nothing at all, but has
---made checks and they passed. Failed checks raise.
---@param condition function
---@return boolean
local function holds(condition)
  local checks = runner.check_count
  local results = table.pack(condition())
  return results.n == 0 and runner.check_count > checks or results[1] and true or false
end

---@param label any
---@return string prefix the start of a failure's message: the calling script's line, and the label
local function message_prefix(label)
  return native.location() .. (label ~= nil and tostring(label) .. ": " or "")
end

function monitors.always(condition, label)
  check.type("always", "the condition", condition, "function")
  local run, prefix = current_run "always", message_prefix(label)
  local function check_condition()
    if not holds(condition) then
      error(prefix .. "expected this always to hold, and it did not return a true value", 0)
    end
  end
  check_condition()
  table.insert(run.after_tick, check_condition)
  table.insert(run.at_end, check_condition)
end

function monitors.eventually(condition, seconds, label)
  check.type("eventually", "the condition", condition, "function")
  if type(seconds) == "string" and label == nil then
    seconds, label = nil, seconds
  end
  check.type("eventually", "seconds", seconds, "number or nil")
  local run, prefix = current_run "eventually", message_prefix(label)
  -- A scenario may step several worlds, so the time is counted separately for each. The worlds
  -- of one play share a count, which goes on through a change of level.
  local has_held, last_error, seconds_waited = false, nil, {}
  local function test_condition()
    if not has_held then
      local ok, result = pcall(holds, condition)
      has_held, last_error = ok and result, not ok and result
    end
  end
  local function fail(when)
    error(
      ("%sexpected this to hold %s, and it never did%s"):format(
        prefix,
        when,
        last_error and ": " .. tostring(last_error) or ""
      ),
      0
    )
  end
  test_condition()
  table.insert(run.after_tick, function(world)
    test_condition()
    local clock = driver.play_of(world) or world
    seconds_waited[clock] = (seconds_waited[clock] or 0) + world.dt
    -- Half a tick of slack rounds the limit to the nearest tick.
    if not has_held and seconds and seconds_waited[clock] > seconds - world.dt / 2 then
      fail(("within %g s"):format(seconds))
    end
  end)
  table.insert(run.at_end, function()
    test_condition()
    return has_held or fail "before the scenario ended"
  end)
end

---A world's own time stops in a pause and starts again with each level, so a play's is used once
---it is ahead.
---@param world nadir.World?
---@return number seconds
local function time_of(world)
  if not (world and world.valid) then
    return 0
  end
  local play = driver.play_of(world)
  return play and play.tick > world.tick and play.time or world.time
end

---Adds a value to a trace. A vec3 goes into three traces, one for each axis.
---@param run nadir.internal.ScenarioRun
---@param name string
---@param value any
local function add_sample(run, name, value)
  if native.type(value) == "vec3" then
    for _, axis in ipairs { "x", "y", "z" } do
      add_sample(run, name .. "." .. axis, value[axis])
    end
    return
  elseif type(value) ~= "number" and type(value) ~= "boolean" then
    check.fail("trace", "'%s' must be a number, a boolean or a vec3, got %s", name, describe(value))
  end
  if not run.traces[name] then
    run.traces[name] = { name = name, samples = {} }
    table.insert(run.traces, run.traces[name])
  end
  local time = time_of(run.world)
  table.insert(run.traces[name].samples, ("dd"):pack(time, value == true and 1 or value or 0))
end

function monitors.trace(name, value)
  check.type("trace", "the name", name, "string")
  local run = current_run "trace"
  if type(value) ~= "function" then
    return add_sample(run, name, value)
  end
  table.insert(run.after_tick, function()
    add_sample(run, name, value())
  end)
end

function monitors.skip(reason)
  check.type("skip", "the reason", reason, "string or nil")
  current_run("skip").skip_reason = reason
  error(runner.SKIP)
end

return monitors
