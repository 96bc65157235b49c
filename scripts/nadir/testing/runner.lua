-- Loads the scenarios of one file, and runs one in a fresh world.

local check = require "nadir.util.check"
local core = require "nadir.core"
local host = require "nadir.host"
local module_set = require "nadir.loader.module_set"
local native = require "nadir.native"
local output = require "nadir.util.output"
local report = require "nadir.util.format_error"
local scope = require "nadir.loader.scope"
local system = require "nadir.system"
local trust = require "nadir.sandbox.trust"

---@class nadir.internal.Scenario
---@field name string
---@field options nadir.ScenarioOptions
---@field run fun(world: nadir.World): any
---@field location string
---@field modules nadir.internal.ModuleSet? the set that its file was loaded into

---The scenario that is running.
---@class nadir.internal.Trial
---@field scenario nadir.internal.Scenario
---@field world nadir.World? that was stepped last
---@field observers fun(world: nadir.World)[] run after each tick
---@field endings fun()[] run at its end
---@field traces table<string|integer, nadir.internal.Trace> by name, and in order
---@field plays table<nadir.World, nadir.internal.Play>
---@field skipped string? why

---@class nadir.internal.Trace
---@field name string
---@field samples string[] each a packed time and value

---It holds only plain values, so that it can be sent to another process.
---@class nadir.internal.Result
---@field name string
---@field status "passed"|"failed"|"skipped"
---@field seconds number
---@field message string?
---@field tick integer? at which it failed
---@field time number?
---@field score number? what it returned
---@field traces { name: string, samples: string }[]?

local runner = {
  ---@type nadir.internal.Trial?
  trial = nil,
  -- How many checks have been made.
  checks = 0,
  -- Raised to end a scenario that is skipped.
  SKIP = {},
  -- The options that are not the world's.
  OPTIONS = {
    rates = "table",
    skip = "string or boolean",
    timeout = "number",
    sweep = "table",
    best = "string",
  },
}

---@type nadir.internal.Scenario[]? those of the file that is loading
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

---Has one for each rate of a scenario that names several, and tells those of one name apart.
---@param declared nadir.internal.Scenario[]
---@param rates number[]? for those that state none
---@return nadir.internal.Scenario[]
local function expand(declared, rates)
  local scenarios, counts = {}, {}
  for _, scenario in ipairs(declared) do
    local options = scenario.options
    for _, rate in ipairs(options.rates or not options.rate and rates or { false }) do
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
    return nil, report(message, traceback)
  end
  return expand(declared, options.rates)
end

---@param trial nadir.internal.Trial
---@return any score
local function run_trial(trial)
  local scenario, options = trial.scenario, check.merge(trial.scenario.options)
  for name in pairs(runner.OPTIONS) do
    options[name] = nil
  end
  native.swap_random((native.defaults()))
  local made, world = pcall(core.world, options)
  if not made then
    error(scenario.location .. tostring(world), 0)
  end
  local score = scenario.run(world)
  for _, ending in ipairs(trial.endings) do
    ending()
  end
  return score
end

---@param scenario nadir.internal.Scenario
---@param options nadir.internal.Options
---@return number seconds
function runner.timeout_of(scenario, options)
  return not options.given.timeout and scenario.options.timeout or options.timeout
end

---@param scenario nadir.internal.Scenario
---@param options nadir.internal.Options
---@param observer fun(world: nadir.World)?
---@return nadir.internal.Result
function runner.run(scenario, options, observer)
  local skip = scenario.options.skip
  if skip then
    return {
      name = scenario.name,
      status = "skipped",
      seconds = 0,
      message = skip ~= true and skip or nil,
    }
  end
  local plays = setmetatable({}, { __mode = "k" })
  local trial =
    { scenario = scenario, observers = { observer }, endings = {}, traces = {}, plays = plays }
  local start, observing = system.clock(), false
  runner.trial = trial
  native.on_any_tick(function(world)
    if not output.muted and not observing then -- A tick that is run again is not the scenario's.
      trial.world, observing = world, true
      local ok, message = true, nil
      for i = 1, #trial.observers do
        ok, message = pcall(trial.observers[i], world)
        if not ok then
          break
        end
      end
      observing = false
      if not ok then
        error(message, 0)
      end
    end
  end)
  local ok, value, traceback = scope.run(
    scenario.modules,
    native.try,
    host.limit,
    runner.timeout_of(scenario, options),
    run_trial,
    trial
  )
  native.on_any_tick(nil)
  runner.trial = nil

  local result = { name = scenario.name, status = "passed", seconds = system.clock() - start }
  if value == runner.SKIP then
    result.status, result.message = "skipped", trial.skipped
  elseif not ok then
    local world = trial.world and trial.world.valid and trial.world
    result.status, result.message = "failed", report(value, traceback)
    result.tick, result.time = world and world.tick or nil, world and world.time or nil
  elseif type(value) == "number" and value - value == 0 then
    result.score = value
  end
  for i, trace in ipairs(options.plots and trial.traces or {}) do
    result.traces = result.traces or {}
    result.traces[i] = { name = trace.name, samples = table.concat(trace.samples) }
  end
  return result
end

return runner
