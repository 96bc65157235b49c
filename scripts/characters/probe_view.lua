-- Debug drawing for a character: its ground probe, the normals of its ground and walls, and its
-- velocity.
-- In `draw`: require "characters.probe_view"(draw, state.player)

local nadir = require "nadir"

local GROUNDED, AIRBORNE, WALL, MOTION = "#3ddc6a", "#ffb020", "#ff4d4d", "#ffffff"
local SEGMENTS = 24

---Draws a circle around `axis`.
---@param draw nadir.Draw
---@param center nadir.Vec3
---@param axis nadir.Vec3
---@param spoke nadir.Vec3 the offset from the centre to any point on the circle
---@param color nadir.Color
local function draw_circle(draw, center, axis, spoke, color)
  local turn = nadir.quat.axis_angle(axis, 2 * math.pi / SEGMENTS)
  for _ = 1, SEGMENTS do
    local next_spoke = turn * spoke
    draw:line(center + spoke, center + next_spoke, color)
    spoke = next_spoke
  end
end

---@param draw nadir.Draw
---@param character nadir.Character
return function(draw, character)
  local metrics, up, right = character.metrics, character.up, character.right
  local color = character.grounded and GROUNDED or AIRBORNE
  local radius = metrics.radius * 1.03 -- Just outside the capsule, where it can be seen.
  local foot = character.position + up * metrics.radius

  -- The sphere at the base of the capsule, then circles at the step height and at the feet.
  draw_circle(draw, foot, right, up * radius, color)
  draw_circle(draw, foot, character.forward, up * radius, color)
  draw_circle(draw, character.position + up * metrics.step_height, up, right * radius * 1.5, color)
  draw_circle(draw, character.position, up, right * radius * 1.5, color)

  local point, normal = character.ground_point, character.ground_normal
  if point then
    draw:arrow(point, point + normal * (character.height + 0.5), color)
  end
  for _, wall in ipairs(character.walls) do
    draw:arrow(wall.point, wall.point + wall.normal * (2 * radius + 0.5), WALL)
  end
  local center, velocity = character.body.position, character.velocity - character.ground_velocity
  draw:arrow(center, center + velocity * 0.25, MOTION)

  local slope = math.deg(math.acos(math.min(normal:dot(up), 1)))
  local ground_text = point and ("on %s, %.0f°"):format(character.ground, slope) or "in the air"
  draw:text(("%s: %s, %.2f m/s"):format(character.model, ground_text, velocity:length()), color)
end
