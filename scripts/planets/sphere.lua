-- A ball with one spherical field.

local Builder = require "planets.builder"
local nadir = require "nadir"

---@param world nadir.World
---@param options planets.Options? with `radius`
---@return nadir.Planet
---@return nadir.Body ground
return function(world, options)
  local build, size = Builder.new(world, options, { radius = 10 })
  build:ground(nadir.sphere(size.radius))
  build:field("spherical", nadir.sphere(size.radius + size.reach))
  return build.planet, build.body
end
