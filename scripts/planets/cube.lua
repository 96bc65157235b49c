-- A planet shaped as a cube. Each face has a uniform field, each edge a capsule field and each
-- corner a spherical field, so gravity turns smoothly from one face to the next.
-- In `build`: require "planets.cube"(world, { size = 14, rounding = 1.5 })

local Builder = require "planets.builder"
local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

---Returns a box shape with these opposite corners.
---@param low nadir.Vector
---@param high nadir.Vector
---@return nadir.Shape
local function box_between(low, high)
  local size = vec3(high) - low
  return nadir.compound { { shape = nadir.box(size), position = low + size / 2 } }
end

---@param world nadir.World
---@param options planets.Options? also `size`, and `rounding`: the edges' radius, which may be 0
---@return nadir.Planet
---@return nadir.Body ground
return function(world, options)
  local builder, size = Builder.new(world, options, { size = 14, rounding = 1.5 })
  -- The shape is an inner cube of half-size `core`, grown outward by the radius `round`.
  local core, round = size.size / 2 - size.rounding, size.rounding
  if core <= 0 then
    error("planet: size must be more than twice the rounding", 2)
  end
  local extent = round + size.reach
  local face = box_between({ -core, 0, -core }, { core, extent, core })
  local edge = box_between({ 0, -core, 0 }, { extent, core, extent })
  local corner = box_between({ 0, 0, 0 }, { extent, extent, extent })

  -- For each axis: a box of the ground, the fields of two faces, and the rounding and the fields of
  -- four edges. A third of a turn about the cube's diagonal takes one axis to the next.
  local parts, fields = {}, {}
  for axis = 0, 2 do
    local upright = quat.axis_angle({ 1, 1, 1 }, axis * 2 * math.pi / 3)
    table.insert(parts, { shape = nadir.box(2 * core, size.size, 2 * core), rotation = upright })
    for half = 0, 1 do
      local turn = upright * quat.axis_angle({ 1, 0, 0 }, half * math.pi)
      table.insert(fields, { "uniform", face, turn * { 0, core, 0 }, turn })
    end
    for quarter = 0, 3 do
      local turn = upright * quat.axis_angle({ 0, 1, 0 }, quarter * math.pi / 2)
      local place = turn * { core, 0, core }
      table.insert(fields, { "capsule", edge, place, turn })
      if round > 0 then
        local rod = nadir.capsule(round, size.size)
        table.insert(parts, { shape = rod, position = place, rotation = turn })
      end
    end
  end
  for i = 0, 7 do -- The eight corners.
    local turn = quat.axis_angle({ 1, 0, 0 }, i // 4 * math.pi)
      * quat.axis_angle({ 0, 1, 0 }, i * math.pi / 2)
    table.insert(fields, { "spherical", corner, turn * { core, core, core }, turn })
  end

  builder:ground(round > 0 and nadir.compound(parts) or parts[1].shape)
  for _, field in ipairs(fields) do
    builder:field(table.unpack(field))
  end
  return builder.planet, builder.body
end
