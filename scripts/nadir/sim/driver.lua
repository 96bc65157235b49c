-- Who runs a world's scripts. A play drives its own world. A world that a script makes with
-- `nadir.world` has no driver, and its scripts run in the scope of whoever steps it.

local environment = require "nadir.loader.environment"
local native = require "nadir.native"
local world_storage = require "nadir.sim.world_storage"

---@class nadir.internal.Driver
---@field before_tick fun() runs the step functions, before the physics
---@field call fun(fn: function, ...: any) runs other script code, such as event handlers

local driver = {}

local state_of = world_storage.slot(function()
  ---@type { driver: nadir.internal.Driver? }
  return {}
end)

---@param world nadir.World
---@param own nadir.internal.Driver
function driver.attach(world, own)
  state_of(world).driver = own
  native.on_before_tick(world, own.before_tick)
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
