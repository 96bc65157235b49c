-- The standard hull and its layouts, and measuring it without the rig's help.

local nadir = require "nadir"

local hovering = { RATES = { 30, 60, 120, 240 } }

-- stylua: ignore
hovering.LAYOUTS = {
  { { 0, 0 } },
  { { 0, -1.6 }, { 0, 1.6 } },
  { { 0, -1.6 }, { -0.8, 1.6 }, { 0.8, 1.6 } },
  { { -0.8, -1.6 }, { 0.8, -1.6 }, { -0.8, 1.6 }, { 0.8, 1.6 } },
  { { -0.8, -1.6 }, { 0.8, -1.6 }, { -0.8, 1.6 }, { 0.8, 1.6 }, { -0.8, 0 }, { 0.8, 0 } },
}
hovering.CORNERS = hovering.LAYOUTS[4]

-- A 2 x 0.5 x 4 m box of 400 kg, with its underside at `position`.
function hovering.craft(world, layout, position, fields, body_fields)
  body_fields = body_fields or {}
  body_fields.shape, body_fields.mass = nadir.box(2, 0.5, 4), body_fields.mass or 400
  body_fields.position = nadir.vec3(position) + { 0, 0.25, 0 }
  local craft = { body = world:body(body_fields), thrusters = {} }
  for i, place in ipairs(layout) do
    craft.thrusters[i] = craft.body:thruster { at = { place[1], -0.25, place[2] } }
  end
  fields = fields or {}
  fields.thrusters = craft.thrusters
  craft.hover = craft.body:hover(fields)
  return craft
end

local GROUND = { layers = "ground" }

-- From rays at the corners and the middle: the mean gap, the least, and the tilt in degrees.
function hovering.measure(body)
  local dx, dy, dz = (-body.up):unpack()
  local function gap(x, z)
    local px, py, pz = body:to_world_xyz(x, 0.25, z)
    local hit, distance = body.world:raycast_xyz(px, py, pz, dx, dy, dz, 50, GROUND)
    return hit and distance - 0.5 or math.huge
  end
  local a, b, c, d, middle = gap(-1, -2), gap(1, -2), gap(-1, 2), gap(1, 2), gap(0, 0)
  local roll, pitch = (b + d - a - c) / 4, (c + d - a - b) / 8
  return (a + b + c + d + 2 * middle) / 6,
    math.min(a, b, c, d, middle),
    math.deg(math.atan(math.sqrt(roll * roll + pitch * pitch)))
end

-- Holds the horizontal velocity, and the heading.
function hovering.hold(body, x, z)
  body.velocity = { x or 0, body.velocity.y, z or 0 }
end

return hovering
