-- Runs a play's scripts: under the time limit, with its modules and its random numbers.

local host = require "nadir.host"
local modules = require "nadir.modules"
local native = require "nadir.native"

---@param play nadir.internal.Play
---@param fn fun(play: nadir.internal.Play, ...: any): any
---@param ... any
---@return any result
return function(play, fn, ...)
  if play.entered then
    return fn(play, ...)
  end
  local outer_modules, outer_random = modules.current, native.swap_random(play.random)
  modules.current, play.entered, play.input.inside = play.modules, true, true
  local ok, result = pcall(host.guard, fn, play, ...)
  modules.current, play.entered, play.input.inside = outer_modules, false, false
  play.random = native.swap_random(outer_random)
  if not ok then
    error(result, 0)
  end
  return result
end
