-- Drives the shipped racer for three seconds. Run it with: lua5.4 racer.lua
local nadir = require "nadir"

local world = nadir.world()
world:body { type = "static", shape = nadir.box(2000, 1, 2000), position = { 0, -0.5, 0 } }
local racer = world:spawn("vehicles.racer", { position = nadir.vec3(0, 1.5, 0) })

racer:drive { throttle = 1 }
for tick = 1, 180 do
  world:step()
  if tick % 60 == 0 then
    print(("%.0f s: %.0f m/s"):format(world.time, racer.body.velocity:length()))
  end
end
