-- What the ready-made planets share: their common options, and placing their parts.

local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

---@class planets.Options
---@field name string?
---@field position nadir.Vector?
---@field rotation nadir.Quat?
---@field reach number? how far its gravity goes above its ground; 8 m by default
---@field strength number?
---@field priority number?
---@field color nadir.Color?
---@field camera nadir.CameraSettings?
---@field type ("static"|"kinematic")? of its ground. Its fields ride on that, wherever it is moved
---@field [string] any

---@class planets.Builder
---@field world nadir.World
---@field options table
---@field planet nadir.Planet
---@field body nadir.Body
---@field count integer
local Builder = {}
Builder.__index = Builder

local COMMON = {
  name = false,
  position = false,
  rotation = false,
  reach = 8,
  strength = 9.81,
  priority = 0,
  color = false,
  camera = false,
  type = "static",
}

---@param world nadir.World
---@param options planets.Options?
---@param sizes table the planet's own options, with their defaults
---@return planets.Builder
---@return table options all of them
function Builder.new(world, options, sizes)
  local all, known = {}, {}
  for _, defaults in ipairs { COMMON, sizes } do
    for name, value in pairs(defaults) do
      all[name], known[#known + 1] = value or nil, name
    end
  end
  for name, value in pairs(options or {}) do
    if COMMON[name] == nil and sizes[name] == nil then
      error(
        ("planet: unknown option '%s' (it takes %s)"):format(name, table.concat(known, ", ")),
        3
      )
    elseif type(all[name]) == "number" and type(value) ~= "number" then
      error(("planet: %s must be a number, got %s"):format(name, nadir.type(value)), 3)
    elseif type(all[name]) == "number" and all[name] > 0 and name ~= "seed" and value < 0 then
      error(("planet: %s must not be negative, got %g"):format(name, value), 3)
    end
    all[name] = value
  end
  local planet = world:planet { name = all.name, camera = all.camera }
  return setmetatable({ world = world, options = all, planet = planet, count = 0 }, Builder), all
end

---@param shape nadir.Shape
function Builder:ground(shape)
  local options = self.options
  self.body = self.world:body {
    name = options.name and options.name .. " ground",
    type = options.type,
    shape = shape,
    position = options.position,
    rotation = options.rotation,
    color = options.color,
    planet = self.planet,
  }
end

---@param kind nadir.FieldKind
---@param volume nadir.Shape
---@param position nadir.Vector? in the ground's frame
---@param rotation nadir.Quat?
function Builder:field(kind, volume, position, rotation)
  local options = self.options
  self.count = self.count + 1
  self.world:field {
    name = options.name and ("%s field %d"):format(options.name, self.count),
    kind = kind,
    volume = volume,
    body = self.body,
    local_position = position,
    local_rotation = rotation,
    strength = options.strength,
    priority = options.priority,
    planet = self.planet,
  }
end

---Capsule fields round the Y axis, each toward one side of a polygon. Their volumes are wedges that
---meet without overlapping, from `inner` to `outer` from the axis and `height` either side.
---@param radius number to the polygon's corners
---@param sides integer
---@param inner number
---@param outer number
---@param height number
function Builder:ring(radius, sides, inner, outer, height)
  local half = quat.axis_angle({ 0, 0, 1 }, math.pi / sides) * vec3(1, 0, 0)
  local middle, points = radius * half.x, {}
  for _, distance in ipairs { inner, outer } do
    for corner = 0, 3 do
      local along, across = corner % 2 * 2 - 1, corner // 2 * 2 - 1
      points[#points + 1] =
        { distance * half.x - middle, along * distance * half.y, across * height }
    end
  end
  local wedge, lying = nadir.hull(points), quat.axis_angle({ 1, 0, 0 }, math.pi / 2)
  for side = 1, sides do
    local turn = quat.axis_angle({ 0, 1, 0 }, 2 * math.pi * (side - 0.5) / sides)
    self:field("capsule", wedge, turn * { middle, 0, 0 }, turn * lying)
  end
end

return Builder
