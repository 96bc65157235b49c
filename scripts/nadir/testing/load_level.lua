-- Implements `t.load`, which starts a play of a level from a scenario.

local environment = require "nadir.loader.environment"
local level_globals = require "nadir.testing.level_globals"
local load_play = require "nadir.play.load"
local native = require "nadir.native"
local runner = require "nadir.testing.runner"
local tunable_names = require "nadir.app.tunable_names"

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
  local run = runner.current
  local scenario = run and run.scenario.options or {}
  -- A level that is a table is part of the scenario's own code, and has its folders and globals.
  local is_file = type(source) == "string"
  local started = load_play(modules, source, options, {
    world = { rate = scenario.rate, seed = scenario.seed, threads = scenario.threads },
    globals = environment.globals,
    folders = not is_file and modules.folders or nil,
    on_activate = is_file and level_globals.activate or nil,
    clear_globals = is_file and level_globals.clear or nil,
  })
  if run then
    check_names_at_end(run, options and options.tuning or {})
  end
  return started
end
