-- A worker's task for `nadir sweep`: loads a file, and tells the parent which scenario to sweep.

local Plan = require "nadir.testing.sweep_plan"
local check = require "nadir.util.check"
local runner = require "nadir.testing.runner"

---What the parent needs to know of the scenario that it sweeps.
---@class nadir.internal.SweptScenario
---@field name string
---@field timeout number in seconds, or 0 for none
---@field sweep table<string, nadir.internal.Axis>? the scenario's own option
---@field best "highest"|"lowest"|nil the scenario's own option

---Chooses the scenario whose name is the filter. Failing that, it chooses the only one whose name
---contains the filter, or the only one of those that has a `sweep` option.
---@param scenarios nadir.internal.Scenario[]
---@param filter string?
---@return nadir.internal.Scenario?
---@return string? complaint why none was chosen, to follow the file's name
local function choose(scenarios, filter)
  local matching, with_sweep, names = {}, {}, {}
  for _, scenario in ipairs(scenarios) do
    if scenario.name == filter then
      return scenario
    elseif scenario.name:find(filter or "", 1, true) then
      matching[#matching + 1], names[#names + 1] = scenario, scenario.name
      with_sweep[#with_sweep + 1] = scenario.options.sweep and scenario
    end
  end
  if #matching == 1 or #with_sweep == 1 then
    return with_sweep[1] or matching[1]
  elseif not matching[1] then
    return nil, "has no such scenario"
  end
  return nil, "has several scenarios; choose one with --filter:\n  " .. table.concat(names, "\n  ")
end

---@param input { path: string }
---@param options nadir.internal.Options
---@param send fun(message: nadir.internal.SweptScenario|{ failure: string })
return function(input, options, send)
  local scenarios, failure = runner.load(input.path, options)
  local scenario, complaint = choose(scenarios or {}, options.filter)
  if not scenario then
    return send { failure = failure or input.path .. " " .. complaint }
  end
  -- Making a plan checks the scenario's `sweep` option here, where its line is known. One sample is
  -- enough for that, and is never too many trials.
  local axes = scenario.options.sweep
  local ok, message = pcall(Plan.new, axes or {}, check.merge(options, { samples = 1 }), "")
  if not ok then
    return send { failure = scenario.location .. tostring(message) }
  end
  send {
    name = scenario.name,
    timeout = runner.timeout_of(scenario, options),
    sweep = axes --[[@as table?]],
    best = scenario.options.best,
  }
end
