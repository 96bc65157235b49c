-- A planet shaped as a flat disc with a rounded rim. Each side has a uniform field, and a ring of
-- capsule fields covers the rim.
-- In `build`: require "planets.disc"(world, { radius = 10, thickness = 3 })

local Builder = require "planets.builder"
local nadir = require "nadir"

local quat = nadir.quat

local SIDES = 28 -- of the polygon that stands in for the disc's circle
local RIM_POINTS = 9 -- on the half circle of the rim's cross-section

---@param world nadir.World
---@param options planets.Options? also `radius` and `thickness`
---@return nadir.Planet
---@return nadir.Body ground
return function(world, options)
  local builder, size = Builder.new(world, options, { radius = 10, thickness = 3 })
  local rim_radius = size.thickness / 2
  local flat_radius, extent = size.radius - rim_radius, rim_radius + size.reach
  if flat_radius <= 0 then
    error("planet: radius must be more than half the thickness", 2)
  end
  local points, field_points = {}, {}
  for side = 1, SIDES do
    local turn = quat.axis_angle({ 0, 1, 0 }, 2 * math.pi * side / SIDES)
    for i = 0, RIM_POINTS - 1 do
      local spoke = quat.axis_angle({ 0, 0, 1 }, math.pi * i / (RIM_POINTS - 1))
        * { 0, -rim_radius, 0 }
      table.insert(points, turn * (spoke + { flat_radius, 0, 0 }))
    end
    table.insert(field_points, turn * { flat_radius, 0, 0 })
    table.insert(field_points, turn * { flat_radius, extent, 0 })
  end
  builder:ground(nadir.hull(points))
  builder:field("uniform", nadir.hull(field_points))
  builder:field("uniform", nadir.hull(field_points), nil, quat.axis_angle({ 1, 0, 0 }, math.pi))
  builder:ring(flat_radius, SIDES, flat_radius, flat_radius + extent, extent)
  return builder.planet, builder.body
end
