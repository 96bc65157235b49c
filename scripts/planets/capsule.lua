-- A capsule along Y with one capsule field.

local Builder = require "planets.builder"
local nadir = require "nadir"

---@param world nadir.World
---@param options planets.Options? with `radius`, and `height` including both caps
---@return nadir.Planet
---@return nadir.Body ground
return function(world, options)
  local build, size = Builder.new(world, options, { radius = 5, height = 24 })
  build:ground(nadir.capsule(size.radius, size.height))
  build:field("capsule", nadir.capsule(size.radius + size.reach, size.height + 2 * size.reach))
  return build.planet, build.body
end
