-- A planet shaped as a capsule along Y, with one capsule field.
-- In `build`: require "planets.capsule"(world, { radius = 5, height = 24 })

local Builder = require "planets.builder"
local nadir = require "nadir"

---@param world nadir.World
---@param options planets.Options? also `radius`, and `height`, which includes both caps
---@return nadir.Planet
---@return nadir.Body ground
return function(world, options)
  local builder, size = Builder.new(world, options, { radius = 5, height = 24 })
  builder:ground(nadir.capsule(size.radius, size.height))
  builder:field("capsule", nadir.capsule(size.radius + size.reach, size.height + 2 * size.reach))
  return builder.planet, builder.body
end
