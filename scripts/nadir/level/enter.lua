-- Calls into a play's scripts: under the host's limits, and with the play's own modules and random
-- numbers. All script code of a play runs through this.

local environment = require "nadir.loader.environment"
local native = require "nadir.native"
local scope = require "nadir.loader.scope"

---@param play nadir.internal.Play
---@param fn fun(play: nadir.internal.Play, ...: any): any
---@param ... any
---@return any result
return function(play, fn, ...)
  if play.entered then
    return fn(play, ...)
  elseif play.on_activate then
    play:on_activate()
  end
  local outer_random = native.swap_random(play.random)
  play.entered, play.input.in_level = true, true
  local ok, result = scope.run(play.modules, pcall, environment.guard, fn, play, ...)
  play.entered, play.input.in_level = false, false
  play.random = native.swap_random(outer_random)
  if not ok then
    error(result, 0)
  end
  return result
end
