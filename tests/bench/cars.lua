-- The `lua_cars` benchmark: 1,000 of `vehicles.car` drive in circles on the
-- terrain. Each runs its class's `step`, and a driver that calls `drive` in every tick.
-- nadir-bench runs this file as a level.

local case = require "case"
local nadir = require "nadir"
local terrain = require "terrain"

local TICKS, COUNT = 500, 1000

return {
  build = function()
    local world = nadir.world { sleep = false }
    world:body { type = "static", shape = terrain.mesh() }
    world:set_collision("default", "default", false)
    local cars = {}
    for i = 0, COUNT - 1 do
      local x, z = 2.5 * (i % 40 - 19.5) - 6, 3.5 * (i // 40 - 12)
      cars[i + 1] = world:spawn("vehicles.car", { position = { x, terrain.height(x, z) + 1.5, z } })
    end
    local ms_per_tick = case.time_ticks(TICKS, function()
      for _, car in ipairs(cars) do
        car:drive { throttle = math.max((6 - car.speed) / 2, 0), steer = 0.6 }
      end
      world:step()
    end)
    local driving, speed = 0, 0
    for _, car in ipairs(cars) do
      driving, speed = driving + (car.up.y > 0.5 and 1 or 0), speed + car.velocity:length() / COUNT
    end
    case.report("lua_cars", ms_per_tick, {
      case.figure(driving >= 0.99 * COUNT, "%d on their wheels", driving),
      case.figure(speed > 3, "mean speed %.1f m/s", speed),
    })
  end,
}
