-- The scripts that a world runs in each tick that is not paused: its instances' and its jobs'.

local driver = require "nadir.sim.driver"
local environment = require "nadir.loader.environment"
local idle_input = require("nadir.input.input").idle
local instances = require "nadir.sim.instances"
local native = require "nadir.native"
local scheduler = require "nadir.sim.scheduler"

local world_scripts = {}

---@param world nadir.World
---@param input nadir.internal.Input
function world_scripts.before_physics(world, input)
  instances.step(world, input)
  scheduler.before_physics(world)
end

---@param world nadir.World
function world_scripts.after_physics(world)
  scheduler.after_physics(world)
  instances.after_step(world)
end

---@param world nadir.World
---@return boolean whether `after_physics` has anything to do in this tick
function world_scripts.are_waiting(world)
  return instances.records(world)[1] ~= nil or scheduler.is_due(world)
end

---A play calls the functions above for its world. This makes any other world call them itself.
---@param world nadir.World
function world_scripts.enable(world)
  if driver.is_attached(world) then
    return
  end
  native.on_before_tick(world, function()
    if native.tick_advances(world) then
      environment.guard(world_scripts.before_physics, world, idle_input)
    end
  end)
  native.on_after_physics(world, function()
    if world_scripts.are_waiting(world) then
      environment.guard(world_scripts.after_physics, world)
    end
  end)
end

return world_scripts
