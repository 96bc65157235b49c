-- Builds the things that moves act on: blocks, ladders, rails and grapple anchors. A move knows
-- each by a field of its body's `data`, so any shape will do.

local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

local props = {}

local RUNG_SPACING = 0.4 -- m
local RAIL_RADIUS = 0.08 -- m

---A static box.
---@param world nadir.World
---@param base nadir.Vec3 the middle of its underside
---@param size number[]
---@param color nadir.Color?
---@return nadir.Body
function props.block(world, base, size, color)
  return world:body {
    type = "static",
    shape = nadir.box(table.unpack(size)),
    position = base + { 0, size[2] / 2, 0 },
    color = color,
  }
end

---A ladder that is climbed on its +Z side.
---@param world nadir.World
---@param base nadir.Vec3 the middle of its foot
---@param height number
---@return nadir.Body
function props.ladder(world, base, height)
  local upright, rung = nadir.box(0.08, height, 0.1), nadir.box(0.8, 0.06, 0.06)
  local parts = {
    { shape = upright, position = { -0.4, 0, 0 } },
    { shape = upright, position = { 0.4, 0, 0 } },
  }
  for y = RUNG_SPACING, height, RUNG_SPACING do
    parts[#parts + 1] = { shape = rung, position = { 0, y - height / 2, 0 } }
  end
  return world:body {
    type = "static",
    sensor = true,
    shape = nadir.box(0.9, height, 0.1),
    visual = nadir.compound(parts),
    position = base + { 0, height / 2, 0 },
    color = "#f2c230",
    data = { ladder = true },
  }
end

---A rail whose top passes through the points.
---@param world nadir.World
---@param origin nadir.Vec3
---@param points nadir.Vec3[] relative to `origin`
---@return nadir.Body
function props.rail(world, origin, points)
  local parts = {}
  for i = 2, #points do
    local from, to = points[i - 1], points[i]
    parts[i - 1] = {
      shape = nadir.capsule(RAIL_RADIUS, from:distance(to) + 2 * RAIL_RADIUS),
      position = from:lerp(to, 0.5) - vec3(0, RAIL_RADIUS, 0),
      rotation = quat.between({ 0, 1, 0 }, to - from),
    }
  end
  return world:body {
    type = "static",
    shape = nadir.compound(parts),
    position = origin,
    color = "#f2c230",
    data = { rail = points },
  }
end

---A point for the grapple.
---@param world nadir.World
---@param position nadir.Vec3
---@return nadir.Body
function props.anchor(world, position)
  return world:body {
    type = "static",
    shape = nadir.sphere(0.35),
    position = position,
    color = "#f2c230",
    data = { grapple = true },
  }
end

return props
