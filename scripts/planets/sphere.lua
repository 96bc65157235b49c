-- A planet shaped as a ball, with one spherical field.
-- In `build`: require "planets.sphere"(world, { radius = 10 })

local Builder = require "planets.builder"
local nadir = require "nadir"

---@param world nadir.World
---@param options planets.Options? also `radius`
---@return nadir.Planet
---@return nadir.Body ground
return function(world, options)
  local builder, size = Builder.new(world, options, { radius = 10 })
  builder:ground(nadir.sphere(size.radius))
  builder:field("spherical", nadir.sphere(size.radius + size.reach))
  return builder.planet, builder.body
end
