-- Draws a field's volume and its field lines. Call it from a level's `draw`.

local nadir = require "nadir"

local COLORS = { spherical = "#58b7ff", uniform = "#ffc94d", capsule = "#c88bff" }
local SPACING = 5 -- m between lines
local MOST_ACROSS = 6

---Places in a volume's frame, in a grid over the box around it.
---@param volume nadir.Shape
---@param scale number
---@return nadir.Vec3[]
local function grid(volume, scale)
  local size, counts, places = volume.max - volume.min, {}, {}
  for axis, length in ipairs { (size * scale):unpack() } do
    counts[axis] = math.min(math.ceil(length / SPACING), MOST_ACROSS)
  end
  for i = 0, counts[1] * counts[2] * counts[3] - 1 do
    local cell = nadir.vec3(i % counts[1], i // counts[1] % counts[2], i // (counts[1] * counts[2]))
    places[#places + 1] = (volume.min + size * (cell + { 0.5, 0.5, 0.5 }) / counts) * scale
  end
  return places
end

---Each arrow is as long as the pull there is strong: 2 m for 9.81 m/s².
---@param draw nadir.Draw
---@param field nadir.Field
---@param color nadir.Color? by default, one for each kind
return function(draw, field, color)
  color = color or COLORS[field.kind]
  local position, rotation, scale = field.position, field.rotation, field.scale
  draw:shape(
    field.volume,
    { position = position, rotation = rotation, scale = scale, color = color }
  )
  for _, place in ipairs(grid(field.volume, scale)) do
    local from = position + rotation * place
    local gravity = field:gravity_at(from)
    if gravity then
      draw:arrow(from, from + gravity * (2 / 9.81), color)
    end
  end
end
