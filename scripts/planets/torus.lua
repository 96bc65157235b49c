-- A ring about Y, with a ring of capsule fields inside its tube.

local Builder = require "planets.builder"
local nadir = require "nadir"

local SIDES = 48

---@param world nadir.World
---@param options planets.Options? with `radius` to the middle of the tube, and `tube`
---@return nadir.Planet
---@return nadir.Body ground
return function(world, options)
  local build, size = Builder.new(world, options, { radius = 12, tube = 4 })
  local out = size.tube + size.reach
  build:ground(nadir.torus { radius = size.radius, tube = size.tube, segments = SIDES, sides = 48 })
  build:ring(size.radius, SIDES, math.max(size.radius - out, 0), size.radius + out, out)
  return build.planet, build.body
end
