-- Shared code for the ready-made planets. It reads their options, and creates their ground and
-- gravity fields. To make a planet of another shape, copy sphere.lua, which shows the calls.

local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

---The options that every ready-made planet takes. Each adds its own, such as `radius`.
---@class planets.Options
---@field name string?
---@field position nadir.Vector? the planet's centre
---@field rotation nadir.Quat?
---@field reach number? how far gravity extends above the ground; 8 m by default
---@field strength number? the acceleration of gravity; 9.81 m/s² by default
---@field priority number? the priority of the planet's fields; 0 by default
---@field color nadir.Color?
---@field data table? your own values for the ground body's `data`
---@field camera nadir.CameraSettings? the camera to use once the player lands on the planet
---@field type ("static"|"kinematic")? the ground body's type. The fields move with that body
---@field [string] any

---@class planets.Builder
---@field world nadir.World
---@field options table every option, with the defaults filled in
---@field planet nadir.Planet
---@field body nadir.Body the ground, once `ground` has been called
---@field count integer how many fields have been made, which numbers their names
local Builder = {}
Builder.__index = Builder

-- The defaults of the common options. `false` marks an option that has no default.
local COMMON = {
  name = false,
  position = false,
  rotation = false,
  reach = 8,
  strength = 9.81,
  priority = 0,
  color = false,
  data = false,
  camera = false,
  type = "static",
}

---Checks the options, and creates a planet that has no ground or fields yet.
---@param world nadir.World
---@param options planets.Options?
---@param own_defaults table the options that this kind of planet adds, with their defaults
---@return planets.Builder
---@return table options every option, with the defaults filled in
function Builder.new(world, options, own_defaults)
  local all, known = {}, {}
  for _, defaults in ipairs { COMMON, own_defaults } do
    for name, value in pairs(defaults) do
      all[name], known[#known + 1] = value or nil, name
    end
  end
  for name, value in pairs(options or {}) do
    if COMMON[name] == nil and own_defaults[name] == nil then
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

---Creates the ground body. Call this before `field` and `ring`, which attach fields to it.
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
    data = options.data,
    planet = self.planet,
  }
end

---Adds a gravity field that is attached to the ground body.
---@param kind nadir.FieldKind
---@param volume nadir.Shape
---@param position nadir.Vector? in the ground's local space
---@param rotation nadir.Quat? in the ground's local space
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

---Adds gravity that pulls toward a ring around the Y axis. The ring is a regular polygon, with one
---capsule field for each side. The fields' volumes are wedges that meet without overlapping.
---@param radius number the distance from the Y axis to the polygon's corners
---@param sides integer
---@param inner number the distance from the Y axis at which the wedges start
---@param outer number the distance from the Y axis at which the wedges end
---@param height number how far the wedges extend above and below the ring
function Builder:ring(radius, sides, inner, outer, height)
  -- `half` holds the cosine (x) and sine (y) of half the angle that one side spans.
  local half = quat.axis_angle({ 0, 0, 1 }, math.pi / sides) * vec3(1, 0, 0)
  local middle, points = radius * half.x, {}
  for _, distance in ipairs { inner, outer } do
    for corner = 0, 3 do
      local along, across = corner % 2 * 2 - 1, corner // 2 * 2 - 1
      points[#points + 1] =
        { distance * half.x - middle, along * distance * half.y, across * height }
    end
  end
  -- A capsule field's axis is its local Y, so each wedge is built upright and then laid flat.
  local wedge, lay_flat = nadir.hull(points), quat.axis_angle({ 1, 0, 0 }, math.pi / 2)
  for side = 1, sides do
    local turn = quat.axis_angle({ 0, 1, 0 }, 2 * math.pi * (side - 0.5) / sides)
    self:field("capsule", wedge, turn * { middle, 0, 0 }, turn * lay_flat)
  end
end

return Builder
