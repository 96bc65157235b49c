-- A flat disc with a round rim. Each side has a uniform field, and a ring of fields goes round it.

local Builder = require "planets.builder"
local nadir = require "nadir"

local quat = nadir.quat

local SIDES, RIM_POINTS = 28, 9

---@param world nadir.World
---@param options planets.Options? with `radius` and `thickness`
---@return nadir.Planet
---@return nadir.Body ground
return function(world, options)
  local build, size = Builder.new(world, options, { radius = 10, thickness = 3 })
  local rim = size.thickness / 2
  local flat, out = size.radius - rim, rim + size.reach
  if flat <= 0 then
    error("planet: radius must be more than half the thickness", 2)
  end
  local points, prism = {}, {}
  for side = 1, SIDES do
    local turn = quat.axis_angle({ 0, 1, 0 }, 2 * math.pi * side / SIDES)
    for i = 0, RIM_POINTS - 1 do
      local spoke = quat.axis_angle({ 0, 0, 1 }, math.pi * i / (RIM_POINTS - 1)) * { 0, -rim, 0 }
      table.insert(points, turn * (spoke + { flat, 0, 0 }))
    end
    table.insert(prism, turn * { flat, 0, 0 })
    table.insert(prism, turn * { flat, out, 0 })
  end
  build:ground(nadir.hull(points))
  build:field("uniform", nadir.hull(prism))
  build:field("uniform", nadir.hull(prism), nil, quat.axis_angle({ 1, 0, 0 }, math.pi))
  build:ring(flat, SIDES, flat, flat + out, out)
  return build.planet, build.body
end
