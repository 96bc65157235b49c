-- Loads the scenarios that a file declares, and runs a scenario in a fresh world.

local check = require "nadir.util.check"
local core = require "nadir.core"
local host = require "nadir.host"
local module_set = require "nadir.loader.module_set"
local native = require "nadir.native"
local output = require "nadir.util.output"
local format_error = require "nadir.util.format_error"
local scope = require "nadir.loader.scope"
local system = require "nadir.system"
local trust = require "nadir.sandbox.trust"

---@class nadir.internal.Scenario
---@field name string
---@field options nadir.ScenarioOptions
---@field run fun(world: nadir.World): any
---@field location string "file:line: " of the declaration
---@field modules nadir.internal.ModuleSet? the set that its file was loaded into

---The state of a scenario while it runs.
---@class nadir.internal.ScenarioRun
---@field scenario nadir.internal.Scenario
---@field world nadir.World? the world that was stepped last
---@field after_tick fun(world: nadir.World)[] called after each tick of any world
---@field at_end fun()[] called when the scenario's function has returned
---@field traces table<string|integer, nadir.internal.Trace> by name, and also as a list
---@field skip_reason string? what was passed to `t.skip`

---@class nadir.internal.Trace
---@field name string
---@field samples string[] each is a time and a value, packed as two doubles

---A scenario's outcome. It holds only plain values, so that a worker can send it to its parent.
---@class nadir.internal.Result
---@field name string
---@field status "passed"|"failed"|"skipped"
---@field seconds number the real time that it took
---@field message string? why it failed or was skipped
---@field tick integer? the tick at which it failed
---@field time number? the simulated time at which it failed
---@field score number? the finite number that it returned
---@field traces { name: string, samples: string }[]? with --plots: each trace's samples, joined

local runner = {
  ---@type nadir.internal.ScenarioRun? nil unless a scenario is running
  current = nil,
  -- How many checks, such as `t.equal`, this process has made.
  check_count = 0,
  -- The error value that `t.skip` raises.
  SKIP = {},
  -- The types of a scenario's own options. Any other option is passed to `nadir.world`.
  OPTIONS = {
    rates = "table",
    skip = "string or boolean",
    timeout = "number",
    sweep = "table",
    best = "string",
  },
}

---@type nadir.internal.Scenario[]? what the file that is loading has declared so far
local collected = nil

---@param scenario nadir.internal.Scenario
function runner.add(scenario)
  if not collected then
    check.fail(
      "scenario",
      "scenarios are declared at the top of a file, which is run with 'nadir test'"
    )
  end
  table.insert(collected --[[@as table]], scenario)
end

---Makes a copy of a scenario for each of its `rates`, and numbers scenarios that share a name.
---@param declared nadir.internal.Scenario[]
---@param default_rates number[]? from --rates, for scenarios that state no rate
---@return nadir.internal.Scenario[]
local function expand(declared, default_rates)
  local scenarios, counts = {}, {}
  for _, scenario in ipairs(declared) do
    local options = scenario.options
    for _, rate in ipairs(options.rates or not options.rate and default_rates or { false }) do
      local name = rate and ("%s, at %g Hz"):format(scenario.name, rate) or scenario.name
      counts[name] = (counts[name] or 0) + 1
      scenarios[#scenarios + 1] = check.merge(scenario, {
        name = counts[name] > 1 and ("%s (%d)"):format(name, counts[name]) or name,
        options = check.merge(options, { rate = rate or nil }),
      })
    end
  end
  return scenarios
end

---Runs a scenario file, under the timeout, and returns the scenarios that it declares.
---@param path string
---@param options nadir.internal.Options
---@return nadir.internal.Scenario[]?
---@return string? failure
function runner.load(path, options)
  trust.add_project(path)
  for _, given in ipairs(options.paths) do
    trust.add_folder(system.is_folder(given) and given or nil)
  end
  local declared, modules = {}, module_set.new(path)
  collected = declared
  local loaded, message, traceback =
    scope.run(modules, native.try, host.limit, options.timeout, modules.load, modules, path)
  collected = nil
  for _, scenario in ipairs(declared) do
    scenario.modules = modules
  end
  if not loaded then
    return nil, format_error(message, traceback)
  end
  return expand(declared, options.rates)
end

---@param run nadir.internal.ScenarioRun
---@return any score
local function call_scenario(run)
  local scenario, options = run.scenario, check.merge(run.scenario.options)
  for name in pairs(runner.OPTIONS) do
    options[name] = nil
  end
  native.swap_random((native.get_defaults())) -- Each scenario starts from the seed.
  local made, world = pcall(core.world, options)
  if not made then
    error(scenario.location .. tostring(world), 0)
  end
  local score = scenario.run(world)
  for _, callback in ipairs(run.at_end) do
    callback()
  end
  return score
end

---@param scenario nadir.internal.Scenario
---@param options nadir.internal.Options
---@return number seconds --timeout if it was given, or else the scenario's own, or the default
function runner.timeout_of(scenario, options)
  return not options.given.timeout and scenario.options.timeout or options.timeout
end

---Makes the function that calls a run's `after_tick` callbacks. It ignores a tick that is run again
---(by a rewind or a ghost), and a tick that one of the callbacks causes.
---@param run nadir.internal.ScenarioRun
---@return fun(world: nadir.World)
local function tick_listener(run)
  local is_in_callback = false
  return function(world)
    if output.muted or is_in_callback then
      return
    end
    run.world, is_in_callback = world, true
    for i = 1, #run.after_tick do
      local ok, message = pcall(run.after_tick[i], world)
      if not ok then
        is_in_callback = false
        error(message, 0)
      end
    end
    is_in_callback = false
  end
end

---@param scenario nadir.internal.Scenario
---@param options nadir.internal.Options
---@param after_tick fun(world: nadir.World)?
---@return nadir.internal.Result
function runner.run(scenario, options, after_tick)
  local skip = scenario.options.skip
  if skip then
    return {
      name = scenario.name,
      status = "skipped",
      seconds = 0,
      message = skip ~= true and skip or nil,
    }
  end
  local run = {
    scenario = scenario,
    after_tick = { after_tick },
    at_end = {},
    traces = {},
  }
  local start, timeout = system.clock(), runner.timeout_of(scenario, options)
  runner.current = run
  native.on_any_tick(tick_listener(run))
  local ok, value, traceback =
    scope.run(scenario.modules, native.try, host.limit, timeout, call_scenario, run)
  native.on_any_tick(nil)
  runner.current = nil

  local result = { name = scenario.name, status = "passed", seconds = system.clock() - start }
  if value == runner.SKIP then
    result.status, result.message = "skipped", run.skip_reason
  elseif not ok then
    local world = run.world and run.world.valid and run.world
    result.status, result.message = "failed", format_error(value, traceback)
    result.tick, result.time = world and world.tick or nil, world and world.time or nil
  elseif type(value) == "number" and math.abs(value) < math.huge then
    result.score = value
  end
  for i, trace in ipairs(options.plots and run.traces or {}) do
    result.traces = result.traces or {}
    result.traces[i] = { name = trace.name, samples = table.concat(trace.samples) }
  end
  return result
end

return runner
