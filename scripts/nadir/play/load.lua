-- Starts a play from the arguments that a script gives to `t.load`, or a stock Lua to `nadir.load`.

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local level = require "nadir.level.level"
local play = require "nadir.play"
local tuning = require "nadir.tuning.tunables"

---@param modules nadir.internal.ModuleSet the calling script's
---@param source any a level's name or path, or the level itself
---@param options any options for the world, and also `tuning` and `rewind`
---@param defaults nadir.internal.PlayOptions the script's options win over its `world`
---@return nadir.internal.Play
return function(modules, source, options, defaults)
  check.type("load", "the level", source, "string or table")
  check.type("load", "the world's options", options, "table or nil")
  if type(source) == "string" then
    local path, complaint = level.find(modules, source)
    source = path or check.fail("load", "%s", complaint)
  end
  local world = check.merge(defaults.world, options)
  local values, rewind = world.tuning, world.rewind
  world.tuning, world.rewind = nil, nil
  check.type("load", "tuning", values, "table or nil")
  check.type("load", "rewind", rewind, "number or nil")

  local overrides = tuning.extend(environment.overrides, values or {}, "load")
  local started = play.start(source, check.merge(defaults, { world = world, tuning = overrides }))
  if rewind and rewind > 0 then
    play.keep_history(started, rewind)
  end
  return started
end
