-- Checks and traces that go on after each tick of a scenario.

local check = require "nadir.util.check"
local native = require "nadir.native"
local runner = require "nadir.testing.runner"
local show = require "nadir.util.describe"

local monitors = {}

---@param where string
---@return nadir.internal.Trial
local function current(where)
  return runner.trial or check.fail(where, "must be called within a scenario") --[[@as any]]
end

---A condition that only makes checks of its own returns nothing, and holds if they pass.
---@param condition function
---@return boolean
local function holds(condition)
  local checks = runner.checks
  local results = table.pack(condition())
  return results.n == 0 and runner.checks > checks or results[1] and true or false
end

---@param label any
---@return string prefix with the user's line
local function heading(label)
  return native.location() .. (label ~= nil and tostring(label) .. ": " or "")
end

function monitors.always(condition, label)
  check.type("always", "the condition", condition, "function")
  local trial, prefix = current "always", heading(label)
  local function observe()
    if not holds(condition) then
      error(prefix .. "expected this always to hold, and it did not return a true value", 0)
    end
  end
  observe()
  table.insert(trial.observers, observe)
  table.insert(trial.endings, observe)
end

function monitors.eventually(condition, seconds, label)
  check.type("eventually", "the condition", condition, "function")
  if type(seconds) == "string" and label == nil then
    seconds, label = nil, seconds
  end
  check.type("eventually", "seconds", seconds, "number or nil")
  local trial, prefix, met, last, waited = current "eventually", heading(label), false, nil, {}
  local function look()
    if not met then
      local ok, result = pcall(holds, condition)
      met, last = ok and result, not ok and result
    end
  end
  local function give_up(when)
    error(
      ("%sexpected this to hold %s, and it never did%s"):format(
        prefix,
        when,
        last and ": " .. tostring(last) or ""
      ),
      0
    )
  end
  look()
  table.insert(trial.observers, function(world)
    look()
    waited[world] = (waited[world] or 0) + world.dt
    if not met and seconds and waited[world] > seconds - world.dt / 2 then
      give_up(("within %g s"):format(seconds))
    end
  end)
  table.insert(trial.endings, function()
    look()
    return met or give_up "before the scenario ended"
  end)
end

---@param trial nadir.internal.Trial
---@param name string
---@param value any
local function sample(trial, name, value)
  if native.type(value) == "vec3" then
    for _, axis in ipairs { "x", "y", "z" } do
      sample(trial, name .. "." .. axis, value[axis])
    end
    return
  elseif type(value) ~= "number" and type(value) ~= "boolean" then
    check.fail("trace", "'%s' must be a number, a boolean or a vec3, got %s", name, show(value))
  end
  if not trial.traces[name] then
    trial.traces[name] = { name = name, samples = {} }
    table.insert(trial.traces, trial.traces[name])
  end
  local time = trial.world and trial.world.valid and trial.world.time or 0
  table.insert(trial.traces[name].samples, ("dd"):pack(time, value == true and 1 or value or 0))
end

function monitors.trace(name, value)
  check.type("trace", "the name", name, "string")
  local trial = current "trace"
  if type(value) ~= "function" then
    return sample(trial, name, value)
  end
  table.insert(trial.observers, function()
    sample(trial, name, value())
  end)
end

function monitors.skip(reason)
  check.type("skip", "the reason", reason, "string or nil")
  current("skip").skipped = reason
  error(runner.SKIP)
end

return monitors
