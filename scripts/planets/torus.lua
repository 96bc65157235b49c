-- A planet shaped as a ring around Y. A ring of capsule fields pulls toward the middle of its tube.
-- In `build`: require "planets.torus"(world, { radius = 12, tube = 4 })

local Builder = require "planets.builder"
local nadir = require "nadir"

local SIDES = 48

---@param world nadir.World
---@param options planets.Options? also `radius` to the tube's middle, and `tube`, the tube's radius
---@return nadir.Planet
---@return nadir.Body ground
return function(world, options)
  local builder, size = Builder.new(world, options, { radius = 12, tube = 4 })
  local extent = size.tube + size.reach
  builder:ground(
    nadir.torus { radius = size.radius, tube = size.tube, segments = SIDES, sides = 48 }
  )
  builder:ring(size.radius, SIDES, math.max(size.radius - extent, 0), size.radius + extent, extent)
  return builder.planet, builder.body
end
