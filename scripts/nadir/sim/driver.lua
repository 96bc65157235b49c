-- Who runs a world's scripts. A play drives its own world. A world that a script makes with
-- `nadir.world` has no driver, and its scripts run in the scope of whoever steps it.

local environment = require "nadir.loader.environment"
local native = require "nadir.native"
local world_storage = require "nadir.sim.world_storage"

---@class nadir.internal.Driver
---@field play nadir.internal.Play
---@field before_tick fun() runs the step functions, before the physics
---@field after_physics fun() runs the `after_step` functions, after the physics and its events
---@field after_tick fun(): nadir.World ends the tick, and gives the world that the play now has
---@field call fun(fn: function, ...: any) runs other script code, such as event handlers

local driver = {}

---@type table<nadir.World, true> every world that a play drives
driver.worlds = setmetatable({}, { __mode = "k" })

local state_of = world_storage.slot(function()
  ---@type { driver: nadir.internal.Driver? }
  return {}
end)

---@param world nadir.World
---@param own nadir.internal.Driver
function driver.attach(world, own)
  state_of(world).driver, driver.worlds[world] = own, true
  native.on_before_tick(world, own.before_tick)
  native.on_after_physics(world, own.after_physics)
  native.on_after_tick(world, own.after_tick)
end

---@param world nadir.World
---@return nadir.internal.Play? play the one whose world it is
function driver.play_of(world)
  local own = state_of(world).driver
  return own and own.play
end

---@param world nadir.World
---@return boolean
function driver.is_attached(world)
  return state_of(world).driver ~= nil
end

---Calls script code on behalf of a world.
---@param world nadir.World
---@param fn function
---@param ... any
function driver.call(world, fn, ...)
  local own = state_of(world).driver
  local call = own and own.call or environment.guard
  call(fn, ...)
end

return driver
