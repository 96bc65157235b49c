-- The part of `require "nadir"` in a stock Lua that runs in Nadir's private state. It serves the
-- ordinary API, with a few functions that only such a host needs. See docs/plain-lua.md.

local Connection = require "nadir.remote.connection"
local check = require "nadir.util.check"
local host = require "nadir.host"
local load_play = require "nadir.play.load"
local module_set = require "nadir.loader.module_set"
local nadir = require "nadir"
local scope = require "nadir.loader.scope"
local script_require = require("nadir.loader.require").for_scripts

-- A C module would call the host's Lua with this state.
package.cpath = ""

-- The set that `nadir.require` and `world:spawn` load into, outside a play.
local modules = module_set.new()
modules.globals = setmetatable({ require = script_require }, { __index = modules.globals })
modules.globals._G = modules.globals

local additions = { require = script_require, math = math }

---@param name string
---@return string? path
function additions.locate(name)
  return (modules:locate(name))
end

---@param source any a level's name or path, or the level itself
---@param options any options for the world, and also `tuning` and `rewind`
---@return nadir.internal.Play
function additions.load(source, options)
  return load_play(modules, source, options, {})
end

---@param limits any
function additions.set_limits(limits)
  local setters = { time_limit = host.set_time_limit, memory_limit = host.set_memory_limit }
  check.fields("set_limits", limits, { time_limit = "number", memory_limit = "number" })
  for name, value in pairs(limits) do
    if not pcall(setters[name], value) then
      local unit = name == "time_limit" and "seconds" or "whole megabytes"
      check.fail("set_limits", "%s must be in %s, or 0 for no limit, got %g", name, unit, value)
    end
  end
end

---@param send function
---@return function answer
return function(send)
  local connection, is_answering = Connection.new(send, false, pcall), false

  local function leave(ok, ...)
    is_answering = false
    if not ok then
      error(..., 0)
    end
    return ...
  end

  -- A request from one of the host's callbacks stays in the scope of whatever called that.
  return function(name, ...)
    if name == "open" then
      return connection:reply(true, check.merge(nadir, additions))
    elseif is_answering then
      return connection:answer(name, ...)
    end
    is_answering = true
    return leave(scope.run(modules, pcall, connection.answer, connection, name, ...))
  end
end
