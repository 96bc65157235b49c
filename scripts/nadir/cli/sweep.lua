-- nadir sweep: runs one scenario with many values of its tunables, and ranks them by its score.

local Plan = require "nadir.testing.sweep_plan"
local Pool = require "nadir.testing.worker_pool"
local STATUS = require "nadir.app.status"
local Sweep = require "nadir.testing.sweep"
local check = require "nadir.util.check"
local host = require "nadir.host"
local output = require "nadir.util.output"
local print_ranking = require "nadir.testing.sweep_ranking"
local system = require "nadir.system"

-- How many trials the ranking lists, unless --top is given.
local DEFAULT_TOP = 10

---The tunables to vary. --vary wins over the scenario's `sweep`, and --set holds one of those
---fixed.
---@param scenario nadir.internal.SweptScenario
---@param options nadir.internal.Options
---@return table<string, nadir.internal.Axis>
local function axes_of(scenario, options)
  local axes = check.merge(scenario.sweep, options.vary)
  for name in pairs(options.set) do
    axes[name] = options.vary[name]
  end
  return axes
end

---@param path string the scenario file
---@param shard integer[]?
---@return string
local function default_results_path(path, shard)
  local suffix = shard and ("-%d-of-%d"):format(table.unpack(shard)) or ""
  return ("sweep-%s%s.csv"):format(path:match("[^/]*$"):gsub("%.lua$", ""), suffix)
end

---@param options nadir.internal.Options the paths are the scenario file, then any results to merge
---@return integer status
return function(options)
  local path = options.paths[1]
  if not system.is_file(path) then
    local cause = system.is_folder(path) and "name one file in it" or "there is no such file"
    output.say("cannot open %s: %s", path, cause)
    return STATUS.USAGE
  end
  if not options.given.threads then
    options.threads = 1 -- The trials keep every core busy.
  end
  local pool = Pool.new(options)
  local scenario = Sweep.choose_scenario(pool, path)
  local axes = axes_of(scenario, options)
  if not next(axes) then
    output.say "there is nothing to vary: give --vary NAME=A,B,C, or the scenario a 'sweep'"
    return STATUS.USAGE
  end

  local sweep = Sweep.new {
    pool = pool,
    path = path,
    scenario = scenario,
    plan = Plan.new(axes, options, scenario.name),
    results_path = options.out or default_results_path(path, options.shard),
  }
  local outdated = nil
  for i = 2, #options.paths do
    if not sweep:merge(options.paths[i]) then
      outdated = options.paths[i]
    end
  end
  if outdated then -- New scores could not be compared with these.
    output.say("%s %s. It is ranked as it is, and nothing is run", outdated, Sweep.OUTDATED)
    sweep.results_path = table.concat(options.paths, ", ", 2)
  else
    sweep:resume()
    host.catch_interrupt()
    sweep:run(options.jobs or host.count_processors(), options.shard or { 1, 1 })
  end

  local best = options.best or scenario.best or "highest"
  local all_failed = print_ranking(sweep, best, options.top or DEFAULT_TOP)
  return host.is_interrupted() and STATUS.INTERRUPTED or all_failed and STATUS.FAILED or STATUS.OK
end
