-- Helpers for the scenarios about hovering: a standard hull, its thruster layouts, and a
-- measurement of its height and tilt that is independent of the hover rig.

local nadir = require "nadir"

local hovering = { RATES = { 30, 60, 120, 240 } }

-- The x and z of each thruster, in layouts of 1, 2, 3, 4 and 6 thrusters.
-- stylua: ignore
hovering.LAYOUTS = {
  { { 0, 0 } },
  { { 0, -1.6 }, { 0, 1.6 } },
  { { 0, -1.6 }, { -0.8, 1.6 }, { 0.8, 1.6 } },
  { { -0.8, -1.6 }, { 0.8, -1.6 }, { -0.8, 1.6 }, { 0.8, 1.6 } },
  { { -0.8, -1.6 }, { 0.8, -1.6 }, { -0.8, 1.6 }, { 0.8, 1.6 }, { -0.8, 0 }, { 0.8, 0 } },
}
hovering.CORNERS = hovering.LAYOUTS[4]

-- Makes a hovering 2 x 0.5 x 4 m box, of 400 kg by default, with its underside at `position`.
-- `rig_fields` are for `body:hover`, and `body_fields` for `world:body`. Returns a table of the
-- `body`, its `thrusters` and its `hover` rig.
function hovering.craft(world, layout, position, rig_fields, body_fields)
  body_fields = body_fields or {}
  body_fields.shape, body_fields.mass = nadir.box(2, 0.5, 4), body_fields.mass or 400
  body_fields.position = nadir.vec3(position) + { 0, 0.25, 0 }
  local craft = { body = world:body(body_fields), thrusters = {} }
  for i, mount in ipairs(layout) do
    craft.thrusters[i] = craft.body:thruster { at = { mount[1], -0.25, mount[2] } }
  end
  rig_fields = rig_fields or {}
  rig_fields.thrusters = craft.thrusters
  craft.hover = craft.body:hover(rig_fields)
  return craft
end

local GROUND = { layers = "ground" }

-- Casts rays down from the hull's four corners and its middle. Returns the mean gap under the hull
-- and the smallest gap, in metres, and the hull's tilt to the ground, in degrees.
function hovering.measure(body)
  local dx, dy, dz = (-body.up):unpack()
  local function gap(x, z)
    local px, py, pz = body:to_world_xyz(x, 0.25, z)
    local hit, distance = body.world:raycast_xyz(px, py, pz, dx, dy, dz, 50, GROUND)
    return hit and distance - 0.5 or math.huge
  end
  local a, b, c, d, middle = gap(-1, -2), gap(1, -2), gap(-1, 2), gap(1, 2), gap(0, 0)
  -- Each slope is the mean difference in gap over the hull's width of 2 m, or its length of 4 m.
  local roll, pitch = (b + d - a - c) / 4, (c + d - a - b) / 8
  return (a + b + c + d + 2 * middle) / 6,
    math.min(a, b, c, d, middle),
    math.deg(math.atan(math.sqrt(roll * roll + pitch * pitch)))
end

-- Sets a body's horizontal velocity, to zero by default. A hover rig has no sideways grip, so the
-- scenarios call this before each tick to keep a hull from drifting.
function hovering.set_horizontal_velocity(body, x, z)
  body.velocity = { x or 0, body.velocity.y, z or 0 }
end

return hovering
