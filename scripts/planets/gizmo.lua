-- Debug drawing for a gravity field: the outline of its volume, and arrows that show its pull.
-- In `draw`: require "planets.gizmo"(draw, field)

local nadir = require "nadir"

local COLORS = { spherical = "#58b7ff", uniform = "#ffc94d", capsule = "#c88bff" }
local SPACING = 5 -- m between arrows
local MAX_PER_AXIS = 6 -- A larger volume spreads this many arrows further apart.

---Returns a grid of points that fills a volume's bounding box, in the volume's local space.
---@param volume nadir.Shape
---@param scale number
---@return nadir.Vec3[]
local function grid(volume, scale)
  local size, counts, points = volume.max - volume.min, {}, {}
  for axis, length in ipairs { (size * scale):unpack() } do
    counts[axis] = math.min(math.ceil(length / SPACING), MAX_PER_AXIS)
  end
  for i = 0, counts[1] * counts[2] * counts[3] - 1 do
    local cell = nadir.vec3(i % counts[1], i // counts[1] % counts[2], i // (counts[1] * counts[2]))
    points[#points + 1] = (volume.min + size * (cell + { 0.5, 0.5, 0.5 }) / counts) * scale
  end
  return points
end

---An arrow's length is in proportion to the gravity there: 2 m for 9.81 m/s².
---@param draw nadir.Draw
---@param field nadir.Field
---@param color nadir.Color? by default, each kind of field has a colour of its own
return function(draw, field, color)
  color = color or COLORS[field.kind]
  local position, rotation, scale = field.position, field.rotation, field.scale
  draw:shape(
    field.volume,
    { position = position, rotation = rotation, scale = scale, color = color }
  )
  for _, point in ipairs(grid(field.volume, scale)) do
    local from = position + rotation * point
    local gravity = field:gravity_at(from)
    if gravity then
      draw:arrow(from, from + gravity * (2 / 9.81), color)
    end
  end
end
