-- Runs the scenarios of one file, each in a fresh world, and prints what became of them.

local check = require "nadir.check"
local core = require "nadir.core"
local modules = require "nadir.modules"
local native = require "nadir.native"
local report = require "nadir.report"

---@class nadir.internal.Scenario
---@field name string
---@field options table
---@field run fun(world: nadir.World)
---@field location string

local runner = {
  ---@type table? the world options of the scenario that is running
  options = nil,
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

---@param scenario nadir.internal.Scenario
local function run_scenario(scenario)
  native.swap_random((native.defaults()))
  local made, world = pcall(core.world, scenario.options)
  if not made then
    error(scenario.location .. tostring(world), 0)
  end
  scenario.run(world)
end

---@param name string
---@param message any
---@param traceback string
local function print_failure(name, message, traceback)
  print(("FAIL  %s\n      %s"):format(name, (report(message, traceback):gsub("\n", "\n      "))))
end

---@param path string
---@param filter string?
---@return integer passed
---@return integer failed
function runner.run_file(path, filter)
  local scenarios = {} ---@type nadir.internal.Scenario[]
  local set = modules.new(path)
  modules.current, collected = set, scenarios
  local loaded, message, traceback = native.try(set.load, set, path)
  collected = nil
  if not loaded then
    print_failure(path, message, traceback)
    return 0, 1
  end

  local passed, failed = 0, 0
  for _, scenario in ipairs(scenarios) do
    if scenario.name:find(filter or "", 1, true) then
      if passed + failed == 0 then
        print(path)
      end
      local ok
      runner.options = scenario.options
      ok, message, traceback = native.try(run_scenario, scenario)
      if ok then
        passed = passed + 1
        print("ok    " .. scenario.name)
      else
        failed = failed + 1
        print_failure(scenario.name, message, traceback)
      end
      collectgarbage() -- Ends the threads of its worlds.
    end
  end
  return passed, failed
end

return runner
