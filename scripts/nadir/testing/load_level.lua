-- Implements `t.load`, which starts a play of a level from a scenario.

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local level = require "nadir.level.level"
local level_globals = require "nadir.testing.level_globals"
local native = require "nadir.native"
local play = require "nadir.play"
local runner = require "nadir.testing.runner"
local tunable_names = require "nadir.app.tunable_names"
local tuning = require "nadir.tuning.tunables"

---Fails the scenario if no script declares one of the tunables. A script may declare one at any
---time, so this is known only at the scenario's end.
---@param run nadir.internal.ScenarioRun
---@param values table<string, any> by the tunable's name
local function check_names_at_end(run, values)
  local location = native.location()
  table.insert(run.at_end, function()
    for name in pairs(values) do
      if tunable_names.unknown(name) then
        error(location .. "load: " .. tunable_names.unknown(name), 0)
      end
    end
  end)
end

---@param modules nadir.internal.ModuleSet the calling script's
---@param source any a level's name or path, or the level itself
---@param options any options for the world, and also `tuning` and `rewind`
---@return nadir.internal.Play
return function(modules, source, options)
  check.type("load", "the level", source, "string or table")
  check.type("load", "the world's options", options, "table or nil")
  if type(source) == "string" then
    local path, complaint = level.find(modules, source)
    source = path or check.fail("load", "%s", complaint)
  end
  local run = runner.current
  local scenario = run and run.scenario.options or {}
  local inherited = { rate = scenario.rate, seed = scenario.seed, threads = scenario.threads }
  local world = check.merge(inherited, options)
  local values, rewind = world.tuning, world.rewind
  world.tuning, world.rewind = nil, nil
  check.type("load", "tuning", values, "table or nil")
  check.type("load", "rewind", rewind, "number or nil")

  -- A level that is a table is part of the scenario's own code, and has its folders and globals.
  local is_file = type(source) == "string"
  local started = play.start(source, {
    world = world,
    tuning = tuning.extend(environment.overrides, values or {}, "load"),
    globals = environment.globals,
    folders = not is_file and modules.folders or nil,
    on_activate = is_file and level_globals.activate or nil,
    clear_globals = is_file and level_globals.clear or nil,
  })
  if rewind and rewind > 0 then
    play.keep_history(started, rewind)
  end
  if run then
    check_names_at_end(run, values or {})
  end
  return started
end
